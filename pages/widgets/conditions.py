"""Adding, tuning and removing a study's conditions."""

from functools import partial
from typing import Any

import streamlit as st

from codenames_core import limits
from codenames_core.app_api import AppStudy
from codenames_core.players.base import Context
from codenames_core.players.registry import SPYMASTERS
from codenames_core.protocol.loaded import Loaded
from codenames_core.protocol.model import Condition
from pages.widgets import actions, changes, forms, methods, text
from pages.widgets.forms import Changes, Form

_SOURCES = {"researcher": "Typed by me", "file": "Uploaded", "crowd": "Crowdworkers"}


def show(study: AppStudy, loaded: Loaded) -> None:
    current = [condition.model_dump() for condition in loaded.protocol.conditions]
    methods.plugin_problems()
    for place, condition in enumerate(loaded.protocol.conditions):
        before, after = current[:place], current[place + 1 :]
        with st.container(border=True), text.errors_shown():
            with st.container(horizontal=True, vertical_alignment="center"):
                text.named(condition.name, _SOURCES.get(condition.source) or _described(condition))
                removable = loaded.editable and len(current) > 1
                remove = removable and actions.button("Remove", f"remove-{condition.name}", about=condition)
            if remove:
                _edit(study, [*before, *after], f"Removed the condition '{condition.name}' from '{loaded.name}'.")
            tuned = _tuned(study, condition) if condition.spymaster and loaded.editable else None
            if tuned:
                done = f"Saved. '{condition.name}' in '{loaded.name}' has these parameters."
                _edit(study, [*before, current[place] | tuned, *after], done)
    if loaded.editable:
        with st.container(border=True):
            _add(study, loaded, current)


def _edit(study: AppStudy, conditions: list[dict[str, Any]], done: str) -> None:
    def change(**confirmed: bool) -> None:
        edit = partial(study.edit, {"conditions": conditions}, **confirmed)
        forms.with_plain_errors(edit, {"conditions": "This condition"})

    changes.apply(study, change, done)


def _add(study: AppStudy, loaded: Loaded, current: list[dict[str, Any]]) -> None:
    form = Form("Design, New condition")
    left, right = st.columns(2)
    names = partial(left.text_input, max_chars=limits.NAME_CHARS, placeholder="Its name")
    sources = partial(right.selectbox, options=[*_SOURCES, *SPYMASTERS], format_func=_source_label)
    typed_name = form.field(names, "conditions.name", "New condition", "")
    source = form.field(sources, "conditions.source", "Its clues", "researcher")
    name = typed_name.strip() or source

    def with_new(_: Changes) -> Changes:
        kind = {"source": source} if source in _SOURCES else {"source": "model", "spymaster": source}
        return {"conditions": [*current, {"name": name, **kind}]}

    form.save(study, "Add condition", f"Added the condition '{name}' to '{loaded.name}'.", with_new, type="secondary")


def _source_label(source: str) -> str:
    return _SOURCES.get(source) or f"Model: {methods.label(SPYMASTERS[source])}"


def _described(condition: Condition) -> str:
    method = SPYMASTERS.get(condition.spymaster or "")
    settings = [f"{key} = {value}" for key, value in condition.parameters.items() if len(str(value)) <= 60]
    vectors = [f"on {' + '.join(condition.vectors)}"] if method is None or method.uses_vectors else []
    return ", ".join([f"Model: {condition.spymaster}", *settings, *vectors])


def _tuned(study: AppStudy, condition: Condition) -> dict[str, Any] | None:
    """A model condition's parameters and vectors, once they are saved."""
    method = SPYMASTERS.build(condition.spymaster or "", condition.parameters)
    uses_vectors = any(context.vectors for context in method.contexts(Context(condition.vectors)))
    text.plain(methods.downloads(method.downloads(Context(condition.vectors))), quiet=True)
    if not (type(method).model_fields or uses_vectors):
        return None
    key = f"tune-{study.id}-{hash(condition.model_dump_json())}"
    with st.expander("Parameters and vectors", icon=":material/tune:"):
        text.plain(methods.summary(type(method)), quiet=True)
        fields = st.container()
        vectors = condition.vectors
        if uses_vectors:
            vectors = methods.vectors("Vectors", f"{key}-vectors", condition.vectors)
        row = st.container(horizontal=True, vertical_alignment="center")
        with row:
            saved = actions.button("Save parameters", f"tune-{condition.name}", about=condition, type="primary")
        with fields:
            parameters = methods.parameters(type(method), key, condition.parameters)
        if (parameters, vectors) != (condition.parameters, condition.vectors):
            with row:
                forms.mark_unsaved()
    return {"parameters": parameters, "vectors": vectors} if saved else None
