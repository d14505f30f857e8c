"""A file is read as soon as it is chosen, and shown, before a button stores it."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import pandas as pd
import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from codenames_core.errors import LabError
from codenames_core.tables import Reading
from pages.widgets import actions, text

_T = TypeVar("_T")


class Upload:
    """`name` is that of the action which stores the file, and then empties the uploader, unless another does."""

    def __init__(self, label: str, name: str, *, emptied_by: str = "", is_kept: bool = False, **options: Any) -> None:
        self._name = name
        key = f"file-{name}-{actions.fresh_key(emptied_by or name)}"
        uploader = kept_file if is_kept else st.file_uploader
        self.file: UploadedFile | None = uploader(label, key=key, **options)
        self.id = self.file.file_id if self.file else None
        kept = st.session_state.get(f"read-{name}")
        if kept is None or kept[0] != self.id:
            kept = st.session_state[f"read-{name}"] = self.id, {}
        self._outcomes: dict[Hashable, Any] = kept[1]

    def read(self, reader: Callable[[bytes], _T], inputs: Hashable = None) -> _T | None:
        """None until there is a file. It is read once for each value of `inputs`."""
        if not self.file:
            return None
        if inputs not in self._outcomes:
            with st.spinner("Reading the file"):
                try:
                    self._outcomes[inputs] = reader(self.file.getvalue())
                except LabError as error:
                    self._outcomes[inputs] = error
        outcome: _T | LabError = self._outcomes[inputs]
        if isinstance(outcome, LabError):
            raise outcome
        return outcome

    def shown(
        self, reader: Callable[[bytes], _T], reading: Callable[[_T], Reading], inputs: Hashable = None
    ) -> _T | None:
        """Reads the file, and shows what was read or why it cannot be."""
        value = None
        with st.container(), text.errors_shown():
            value = self.read(reader, inputs)
            if value is not None:
                show(reading(value))
        return value

    def required(self) -> UploadedFile:
        if self.file is None:
            raise LabError("Choose a file first.")
        return self.file

    def button(self, label: str, about: object = None, *, is_waiting: bool = False) -> bool:
        """`is_waiting` keeps it disabled until the file can be stored, as while a question about it has no answer."""
        disabled = is_waiting or not self.file
        return actions.button(label, self._name, about=(self.id, about), type="primary", disabled=disabled)


def kept_file(label: str, key: str, **options: Any) -> UploadedFile | None:
    """An uploader whose file outlasts a visit to another page, where Streamlit would empty it."""
    slot = f"kept-{key}"

    def forget() -> None:
        st.session_state.pop(slot, None)

    if chosen := st.file_uploader(label, key=key, on_change=forget, **options):
        st.session_state[slot] = chosen
    kept: UploadedFile | None = st.session_state.get(slot)
    if kept and not chosen:
        with st.container(horizontal=True, vertical_alignment="center"):
            text.plain(f"Using {kept.name}, chosen earlier.")
            st.button("Remove", key=f"forget-{key}", on_click=forget)
    return kept


def show(reading: Reading, *, fold_sample: bool = False) -> None:
    with st.container(border=True):
        first, *others = reading.summary()
        text.named(first)
        text.plain("\n".join(others), quiet=True)
        with st.expander("Show a sample") if fold_sample else st.container():
            text.table(reading.sample, "A sample")
        if reading.skipped:
            skipped = pd.DataFrame(map(vars, reading.skipped)).rename(columns=str.capitalize)
            text.table(skipped, reading.skipped_lines(1)[0].removesuffix(":"))
