"""Forms whose unsaved fields outlast a change of page or a reload. Streamlit's own forms would drop them.

A form saves only the fields that were changed, so a stale tab never puts old values back. It saves all of them or
none.
"""

from collections.abc import Callable, Mapping
from functools import partial
from operator import attrgetter
from typing import Any, TypeVar

import streamlit as st

from codenames_core.errors import LabError
from codenames_core.protocol import ProtocolError
from codenames_core.study import Study, StudyRow
from codenames_core.web import server
from pages.widgets import actions, session, text
from pages.widgets.tab import Notice, this_tab

_T = TypeVar("_T")
Changes = Mapping[str, Any]
"""New values by the protocol's keys, such as `guessing.quota`."""


class Form:
    def __init__(self, title: str, loaded: StudyRow) -> None:
        self._title = title
        self._loaded = loaded
        self._unsaved = _of_this_study().setdefault(title, {})
        self._labels: dict[str, str] = {}
        self._too_late: list[str] = []
        self._out_of_range: list[str] = []

    def setting(self, widget: Callable[..., Any], key: str, label: str, **options: Any) -> Any:
        """A field that shows the protocol's value at `key` as it is."""
        return self.field(widget, key, label, attrgetter(key)(self._loaded.protocol), **options)

    def until_opened(self, widget: Callable[..., Any], key: str, label: str, **options: Any) -> Any:
        """A setting that is fixed once the study has opened."""
        return self.setting(widget, key, label, disabled=not self._loaded.editable, **options)

    def field(self, widget: Callable[..., Any], key: str, label: str, stored: Any, **options: Any) -> Any:
        """Draws `widget` with what was typed into it last, or else with what is stored."""
        self._labels[key] = label
        settings = {**getattr(widget, "keywords", {}), **options}
        if isinstance(settings.get("step"), float) and stored is not None:
            stored = float(stored)  # a default may be a whole number, and Streamlit wants the type of the step
        if key in self._unsaved and self._unsaved[key] == stored:
            del self._unsaved[key]
        is_fixed = options.get("disabled")
        if is_fixed and key in self._unsaved:
            self._too_late.append(key)
        value = stored if is_fixed else self._unsaved.get(key, stored)
        state = f"field-{this_tab().study}-{self._title}-{key}"
        if state not in st.session_state or st.session_state[state] != value:
            st.session_state[state] = value
        if bounds := [settings[end] for end in ("min_value", "max_value") if settings.get(end) is not None]:
            # The browser keeps a number that is out of bounds to itself, and the rest would be saved without it.
            options = {**options, "min_value": None, "max_value": None}
            if isinstance(bounds[0], int):
                options["step"] = settings.get("step", 1)  # without bounds, only this says that it is a whole number
            if value != stored:
                self._check_range(label, value, settings.get("min_value"), settings.get("max_value"))
        widget(label, key=state, on_change=lambda: self._unsaved.update({key: st.session_state[state]}), **options)
        return value

    def _check_range(self, label: str, value: float | None, lowest: float | None, highest: float | None) -> None:
        if value is None:
            return
        if lowest is not None and value < lowest:
            self._out_of_range.append(f"{label}: must be at least {lowest:,g}.")
        if highest is not None and value > highest:
            self._out_of_range.append(f"{label}: must be at most {highest:,g}.")

    def save(
        self,
        study: Study,
        label: str,
        done: actions.Done,
        edit: Callable[[Changes], Changes] | None = None,
        **options: Any,
    ) -> None:
        """The button. `edit` turns the changed fields into changes to the protocol, where they differ."""
        typed = {key: value for key, value in self._unsaved.items() if key not in self._too_late}
        with st.container(horizontal=True, vertical_alignment="center"):
            clicked = actions.button(label, self._title, **{"type": "primary", **options})
            if self._unsaved:
                mark_unsaved()
                st.button("Discard", key=f"discard-{self._title}", type="tertiary", on_click=self._unsaved.clear)
        for key in self._too_late:
            text.notice("warning", f"{self._labels[key]} can no longer change. You had put: {self._unsaved[key]}")
        if not clicked:
            return
        if self._out_of_range:
            raise LabError("\n".join([*self._out_of_range, "Nothing was saved."]))
        if typed and self._too_late:
            for key in self._too_late:  # the warnings above still show what had been typed
                del self._unsaved[key]
            raise LabError(f"Nothing was saved. Press {label} again to save the fields that can still change.")
        if not typed:
            actions.carry_out(lambda: None, lambda _: Notice("No field was changed, so nothing was saved.", "warning"))

        def change(**confirmed: bool) -> None:
            edited = edit(typed) if edit else typed
            edit_protocol(study, _nested(edited), self._labels, **confirmed)
            for key in typed:
                self._unsaved.pop(key, None)

        actions.apply(study, change, done)


def one_of(labels: Mapping[str, str], place: Any = st) -> Callable[..., Any]:
    """A widget for a field: a list in `place` that shows the labels, and gives the chosen one's key."""
    return partial(place.selectbox, options=list(labels), format_func=labels.__getitem__)


def edit_protocol(study: Study, changes: Mapping[str, Any], labels: Mapping[str, str], **confirmed: bool) -> None:
    with_plain_errors(partial(study.edit, changes, **confirmed), labels)


def with_plain_errors(change: Callable[[], _T], labels: Mapping[str, str]) -> _T:
    """A fault in the protocol is named as the form names its field, and not by its key."""
    try:
        return change()
    except ProtocolError as error:
        raise LabError(error.on_form(labels)) from None


def lines(typed: str) -> list[str]:
    return [line.strip() for line in typed.splitlines() if line.strip()]


def mark_unsaved() -> None:
    st.html('<span class="state unsaved">Not saved yet</span>', width="content")


def unsaved_forms() -> list[str]:
    return [title for title, fields in _of_this_study().items() if fields]


def _of_this_study() -> dict[str, dict[str, Any]]:
    return server().unsaved.setdefault((session.researcher() or "", this_tab().study), {})


def _nested(flat: Changes) -> dict[str, Any]:
    sections: dict[str, Any] = {}
    for key, value in flat.items():
        section, _, name = key.partition(".")
        if name:
            sections[section] = {**sections.get(section, {}), name: value}
        else:
            sections[section] = value
    return sections
