"""Adding, crossing, tuning and removing a study's conditions. In a study of games, they are its partners."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from codenames_core import limits
from codenames_core.errors import count
from codenames_core.flow import stand_ins
from codenames_core.players import GUESSERS, SPYMASTERS
from codenames_core.protocol import USUAL_DELAY, Condition, crossing
from codenames_core.study import Study, StudyRow
from pages.panels import methods
from pages.widgets import actions, forms, session, text
from pages.widgets.forms import Changes, Form, one_of

_ON_A_PAGE = 10
_COPY = "copy of "
_SOURCES = {"researcher": "Typed by me", "file": "Uploaded", "crowd": "Crowdworkers"}
_PERSON = ""
_PARTNERS = {"person": "Another person", "model": "A model"}
_TOLD = {"truth": "The truth", "person": "That it is a person", "model": "That it is a program", "nothing": "Nothing"}


def show(study: Study, loaded: StudyRow) -> None:
    _list_conditions(study, loaded, _described, _details)
    if loaded.editable:
        copies = [_COPY + other.name for other in loaded.protocol.conditions if not other.copy_of]
        sources = partial(st.selectbox, options=[*_SOURCES, *SPYMASTERS, *copies], format_func=_source_label)
        _add(study, loaded, sources, "Its clues", "researcher", _new_source)
        with st.expander("Cross factors"), text.errors_shown():
            _cross(study, loaded)


def _new_source(source: str) -> dict[str, Any]:
    if source.startswith(_COPY):
        return {"source": "copy", "copy_of": source.removeprefix(_COPY)}
    return crossing.with_source(source)


def _list_conditions(
    study: Study,
    loaded: StudyRow,
    described: Callable[[Condition], str],
    show_details: Callable[[Study, StudyRow, Condition], None],
) -> None:
    """A box for each condition: its name, a line about it, a button that removes it, and then its details."""
    conditions = loaded.protocol.conditions
    methods.plugin_problems()
    for condition in session.one_page(conditions, _ON_A_PAGE, "Conditions shown"):
        with st.container(border=True), text.errors_shown():
            with st.container(horizontal=True, vertical_alignment="center"):
                text.named(condition.name, described(condition))
                removable = loaded.editable and len(conditions) > 1
                remove = removable and actions.button("Remove", f"remove-{condition.name}", about=condition)
            if remove:
                others = [other.model_dump() for other in conditions if other != condition]
                _edit_conditions(study, others, f"Removed the condition '{condition.name}' from '{loaded.name}'.")
            show_details(study, loaded, condition)


def _details(study: Study, loaded: StudyRow, condition: Condition) -> None:
    if condition.spymaster and loaded.editable and (tuned := _tuned(study, condition)):
        _save_parameters(study, loaded, condition, tuned)
    with st.expander("Label, instructions and factors"):
        _framing(study, loaded, condition)


def _with_changed(loaded: StudyRow, condition: Condition, fields: dict[str, Any]) -> list[dict[str, Any]]:
    """All the study's conditions, with these fields of one of them replaced."""
    return [other.model_dump() | (fields if other == condition else {}) for other in loaded.protocol.conditions]


def _save_parameters(study: Study, loaded: StudyRow, condition: Condition, fields: dict[str, Any]) -> None:
    done = f"Saved. '{condition.name}' in '{loaded.name}' has these parameters."
    _edit_conditions(study, _with_changed(loaded, condition, fields), done)


def _edit_conditions(study: Study, conditions: list[dict[str, Any]], done: str) -> None:
    change = partial(forms.edit_protocol, study, {"conditions": conditions}, {"conditions": "This condition"})
    actions.apply(study, change, done)


def _add(
    study: Study, loaded: StudyRow, sources: Any, label: str, usual: str, fields_of: Callable[[str], dict[str, Any]]
) -> None:
    """The form for a new condition. The widget `sources` picks its source, and `fields_of` makes its fields of that."""
    with st.container(border=True), text.errors_shown():
        form = Form("Design, New condition", loaded)
        left, right = st.columns(2)
        names = partial(left.text_input, max_chars=limits.NAME_CHARS, placeholder="Its name")
        typed = form.field(names, "conditions.name", "New condition", "")
        with right:
            source = form.field(sources, "conditions.source", label, usual)
        name = typed.strip() or source

        def with_new(_: Changes) -> Changes:
            return {"conditions": [*loaded.protocol.model_dump()["conditions"], {"name": name, **fields_of(source)}]}

        done = f"Added the condition '{name}' to '{loaded.name}'."
        form.save(study, "Add condition", done, with_new, type="secondary")


def _cross(study: Study, loaded: StudyRow) -> None:
    form = Form("Design, Cross factors", loaded)
    st.caption(
        "Makes a condition for each combination. Factors called `source`, `number`, `vectors` and `source_label` "
        "also set those. Conditions that differ in their label alone get the same clues."
    )
    example = "source: researcher, hutson\nsource_label: From a person, From an AI"
    typed = form.field(partial(st.text_area, placeholder=example), "conditions", "Factors and their levels", "")
    sources = partial(st.selectbox, options=[*_SOURCES, *SPYMASTERS], format_func=_source_label)
    source = form.field(sources, "crossing.source", "Clues, unless a factor names their source", "file")
    keeps = form.field(st.checkbox, "crossing.keep", "Keep the present conditions too", False)

    def with_crossed(_: Changes) -> Changes:
        kept = loaded.protocol.model_dump()["conditions"] if keeps else []
        return {"conditions": [*kept, *crossing.crossed(crossing.factors_from_text(typed), source)]}

    def done(_: None) -> str:
        return f"'{loaded.name}' now has {count(len(study.load().protocol.conditions), 'condition')}."

    form.save(study, "Make the conditions", done, with_crossed, type="secondary")


def _framing(study: Study, loaded: StudyRow, condition: Condition) -> None:
    form = Form(f"Design, Condition {condition.name}", loaded)
    fields: dict[str, Any] = {}

    def until_opened(widget: Any, key: str, label: str) -> None:
        stored = getattr(condition, key)
        fields[key] = form.field(widget, f"conditions.{key}", label, stored, disabled=not loaded.editable)

    label = partial(st.text_input, max_chars=limits.NAME_CHARS, placeholder="From a person")
    until_opened(label, "source_label", "Label under each clue")
    until_opened(partial(st.text_area, placeholder="The study's instructions"), "instructions", "Its own instructions")
    if not condition.copy_of:
        number = partial(st.number_input, min_value=1, value=None, placeholder="The study's number")
        until_opened(number, "number", "Its own number of targets")
    stored = "\n".join(f"{factor}: {level}" for factor, level in condition.factors.items())
    levels = partial(st.text_area, placeholder="source: model")
    typed = form.field(levels, "conditions.factors", "Its level of each factor, one on each line", stored)

    def with_it(_: Changes) -> Changes:
        return {"conditions": _with_changed(loaded, condition, fields | {"factors": crossing.levels_from_text(typed)})}

    form.save(study, "Save condition", f"Saved. '{condition.name}' in '{loaded.name}' has these settings.", with_it)


def _source_label(source: str) -> str:
    if source.startswith(_COPY):
        return f"The same as '{source.removeprefix(_COPY)}'"
    return _SOURCES.get(source) or f"Model: {methods.label(SPYMASTERS[source])}"


def _described(condition: Condition) -> str:
    source = _source_label(_COPY + condition.copy_of) if condition.copy_of else _SOURCES.get(condition.source)
    number = f"for {count(condition.number, 'word')}" if condition.number else ""
    label = f'labelled "{condition.source_label}"' if condition.source_label else ""
    return ", ".join(filter(None, [source or _model(condition), number, label]))


def _model(condition: Condition) -> str:
    method = SPYMASTERS.get(condition.spymaster or "")
    settings = [f"{key} = {value}" for key, value in condition.parameters.items() if len(str(value)) <= 60]
    names = " + ".join(condition.vectors) or "no vectors yet"
    vectors = [f"on {names}"] if method is None or method.uses_vectors else []
    return ", ".join([f"Model: {condition.spymaster}", *settings, *vectors])


def _tuned(study: Study, condition: Condition) -> dict[str, Any] | None:
    """A model condition's parameters and vectors, once they are saved."""
    method = SPYMASTERS.build(condition.spymaster or "", condition.parameters)
    context = study.load().protocol.context(condition.vectors)
    uses_vectors = any(used.vectors for used in method.contexts(context))
    text.plain(methods.downloads(method.downloads(context)), quiet=True)
    if lack := method.lack_of_vectors(context):
        text.notice("warning", lack)
    if not (type(method).model_fields or uses_vectors):
        return None
    key = f"tune-{study.id}-{hash(condition.model_dump_json())}"
    with st.expander("Parameters and vectors", icon=":material/tune:"):
        text.plain(methods.summary(type(method)), quiet=True)
        fields = st.container()
        vectors = condition.vectors
        if uses_vectors:
            vectors = methods.vectors_for(context.language, "Vectors", f"{key}-vectors", condition.vectors)
        row = st.container(horizontal=True, vertical_alignment="center")
        with row:
            saved = actions.button("Save parameters", f"tune-{condition.name}", about=condition, type="primary")
        with fields:
            parameters = methods.parameters(type(method), key, condition.parameters)
        if (parameters, vectors) != (condition.parameters, condition.vectors):
            with row:
                forms.mark_unsaved()
    return {"parameters": parameters, "vectors": vectors} if saved else None


# Partners: whom people play with, and what they are told of it


def show_partners(study: Study, loaded: StudyRow) -> None:
    _list_conditions(study, loaded, _partner_described, _partner_details)
    if loaded.editable:
        _add(study, loaded, one_of(_PARTNERS), "Its partner", "person", _new_partner)


def _new_partner(source: str) -> dict[str, Any]:
    seats = {"spymaster": stand_ins.SPYMASTER, "guesser": stand_ins.GUESSER} if source == "model" else {}
    return {"source": source, **seats}


def _partner_details(study: Study, loaded: StudyRow, condition: Condition) -> None:
    if lack := loaded.protocol.lack_of_vectors(condition):
        text.notice("warning", lack)
    if loaded.editable:
        with st.expander("Change this partner"):
            _partner_settings(study, loaded, condition)
    if loaded.editable and condition.source == "model":
        with st.expander("Parameters and vectors", icon=":material/tune:"):
            _partner_tuning(study, loaded, condition)


def _partner_described(condition: Condition) -> str:
    seats = [
        f"{name} {part}"
        for name, part in ((condition.spymaster, "gives clues"), (condition.guesser, "guesses"))
        if name
    ]
    vectors = f", on {' + '.join(condition.vectors)}" if condition.vectors else ""
    partner = f"Model: {' and '.join(seats)}{vectors}" if seats else _PARTNERS["person"]
    seconds = condition.mean_delay
    delay = f"; delayed by about {seconds:g} s" if seconds else ""
    return f"{partner}{delay}. People are told: {_TOLD[condition.told].lower()}."


def _partner_settings(study: Study, loaded: StudyRow, condition: Condition) -> None:
    form = Form(f"Design, Condition {condition.name}", loaded)
    fields: dict[str, Any] = {}
    left, right = st.columns(2)
    told = one_of(_TOLD, left)
    fields["told"] = form.field(told, "conditions.told", "What people are told of their partner", condition.told)
    if condition.source == "model":
        usual = f"{USUAL_DELAY:g}, or 0 if people are told that it is a program"
        delay = partial(right.number_input, min_value=0.0, step=1.0, format="%g", value=None, placeholder=usual)
        label = "Mean delay of its moves, in seconds"
        fields["delay_seconds"] = form.field(delay, "conditions.delay_seconds", label, condition.delay_seconds)
        seats = (
            ("spymaster", "parameters", list(SPYMASTERS), "Its clues"),
            ("guesser", "guesser_parameters", list(GUESSERS), "Its guesses"),
        )
        for column, (key, parameters, known, label) in zip(st.columns(2), seats, strict=True):
            current = getattr(condition, key) or _PERSON
            options = list(dict.fromkeys([_PERSON, *known, current]))
            chooser = partial(
                column.selectbox, options=options, format_func=lambda name: name or "None: the person does this"
            )
            chosen = form.field(chooser, f"conditions.{key}", label, current)
            fields |= {} if chosen == current else {key: chosen or None, parameters: {}}
    more = partial(st.text_area, placeholder="Shown when the partner has been found")
    fields["instructions"] = form.field(more, "conditions.instructions", "Its own instructions", condition.instructions)
    done = f"Saved. '{condition.name}' in '{loaded.name}' has these settings."
    form.save(study, "Save condition", done, lambda _: {"conditions": _with_changed(loaded, condition, fields)})


def _partner_tuning(study: Study, loaded: StudyRow, condition: Condition) -> None:
    key = f"tune-{study.id}-{hash(condition.model_dump_json())}"
    vectors = methods.vectors_for(loaded.protocol.language, "Vectors", f"{key}-vectors", condition.vectors)
    tuned: dict[str, Any] = {"vectors": vectors}
    for field, method in (
        ("parameters", SPYMASTERS.get(condition.spymaster or "")),
        ("guesser_parameters", GUESSERS.get(condition.guesser or "")),
    ):
        if method and method.model_fields:
            text.named(method.name, methods.summary(method))
            tuned[field] = methods.parameters(method, f"{key}-{field}", getattr(condition, field))
    with st.container(horizontal=True, vertical_alignment="center"):
        saved = actions.button("Save parameters", f"tune-{condition.name}", about=condition, type="primary")
        if any(value != getattr(condition, field) for field, value in tuned.items()):
            forms.mark_unsaved()
    if saved:
        _save_parameters(study, loaded, condition, tuned)
