"""A study's conditions, rules, texts and checks."""

from functools import partial
from typing import Any

import streamlit as st

from codenames_core import limits
from codenames_core.app_api import AppStudy
from codenames_core.flow.steps import consent, instructions
from codenames_core.protocol.loaded import Loaded
from codenames_core.protocol.questions import questions_from_text, questions_to_text
from codenames_core.study import cautions
from pages.widgets import actions, conditions, deleted, forms, session, text
from pages.widgets.forms import Changes, Form

_DESIGNS = {
    "within": "Within: each guesser gets every condition",
    "between": "Between: each guesser gets one condition",
}


def show(study: AppStudy) -> None:
    loaded = study.load()
    text.styles("models.css")
    text.plain(loaded.protocol.description)
    with st.container(horizontal=True):
        session.file_button("Download protocol", lambda: study.protocol().encode(), session.file_name(loaded, ".toml"))
        _clone(study, loaded)
        deleted.offer_deleting(study)
    if not loaded.editable:
        st.caption("What guessers see is fixed once a study has opened. Clone it to change more.")
    tabs = st.tabs(["Conditions", "Rules", "Texts", "Checks"])
    for tab, body in zip(tabs, (conditions.show, _rules, _texts, _checks), strict=True):
        with tab, text.errors_shown():
            body(study, loaded)


def _clone(study: AppStudy, loaded: Loaded) -> None:
    with st.popover("Clone", icon=":material/content_copy:"), text.errors_shown():
        name = st.text_input("Name of the copy", max_chars=limits.NAME_CHARS, key=f"copy-{study.id}")
        with_clues = st.checkbox("Copy the clues too", value=True)
        if actions.button("Create the copy", type="primary"):
            clone = partial(study.clone, name=name.strip() or None, with_clues=with_clues)
            actions.carry_out(
                partial(forms.with_plain_errors, clone, {"name": "Name of the copy"}),
                lambda copy: f"Created '{copy.name}', a copy of '{loaded.name}'.",
                then_page="boards",
                then_study=lambda copy: copy.id,
            )


def _rules(study: AppStudy, loaded: Loaded) -> None:
    clues = loaded.protocol.clues
    guessing = loaded.protocol.guessing
    form = Form("Design, Rules")
    left, right = st.columns(2)
    until_opened = partial(form.field, disabled=not loaded.editable)
    optional = partial(st.number_input, min_value=1, value=None, placeholder="All")
    with left:
        targets = partial(optional, max_value=limits.BOARD_WORDS, placeholder="The giver's choice")
        until_opened(targets, "clues.number", "Targets for each clue", clues.fixed_number)
        if loaded.protocol.crowd_conditions:
            per_board = partial(st.number_input, min_value=1, max_value=100)
            until_opened(per_board, "clues.per_board", "Crowd clues for each board", clues.per_board)
            until_opened(optional, "clues.boards_per_giver", "Boards for each clue-giver", clues.boards_per_giver)
        is_assigned = clues.targets == "assigned"
        until_opened(st.checkbox, "clues.targets", "Assign the same targets to every spymaster", is_assigned)
        until_opened(st.checkbox, "clues.proper_nouns", "Allow proper nouns as clues", clues.proper_nouns)
    with right:
        designs = partial(st.selectbox, options=list(_DESIGNS), format_func=_DESIGNS.__getitem__)
        until_opened(designs, "guessing.design", "Design", guessing.design)
        until_opened(optional, "guessing.boards_per_person", "Boards for each guesser", guessing.boards_per_person)
        form.field(optional, "guessing.quota", "Answers wanted for each clue", guessing.quota, placeholder="No limit")
        minutes = partial(st.number_input, min_value=0.0, step=1.0, format="%g")
        idle = float(guessing.idle_minutes)
        form.field(minutes, "guessing.idle_minutes", "Minutes idle before a place is released", idle)
        until_opened(st.checkbox, "guessing.practice", "Start with a practice board", guessing.practice)
    form.save(study, "Save rules", f"Saved. '{loaded.name}' has these rules.", _rule_changes)


def _rule_changes(typed: Changes) -> Changes:
    changes = dict(typed)
    if "clues.number" in typed:
        changes["clues.number"] = typed["clues.number"] or "any"
    if "clues.targets" in typed:
        changes["clues.targets"] = "assigned" if typed["clues.targets"] else "free"
    return changes


def _texts(study: AppStudy, loaded: Loaded) -> None:
    protocol = loaded.protocol
    fixed = not loaded.editable
    form = Form("Design, Texts")
    blank = protocol.model_copy(update={"texts": type(protocol.texts)()})
    fields = {
        "consent": ("Consent", consent.SAMPLE, False),
        "instructions": ("Instructions for guessers", instructions.text_for(blank, "guesser"), fixed),
        "giver_instructions": ("Instructions for clue-givers", instructions.text_for(blank, "giver"), fixed),
        "debrief": ("Debrief, shown at the end", "", False),
    }
    if not protocol.crowd_conditions:
        del fields["giver_instructions"]
    standards = {f"texts.{key}": standard for key, (_, standard, _) in fields.items()}
    for key, (label, standard, disabled) in fields.items():
        stored = getattr(protocol.texts, key) or standard
        form.field(st.text_area, f"texts.{key}", label, stored, height="content", disabled=disabled)
    asks = protocol.texts.ask_no_ai
    form.field(st.checkbox, "texts.ask_no_ai", "Ask participants not to use AI tools", asks, disabled=fixed)

    def changes(typed: Changes) -> Changes:
        return {key: "" if str(value).strip() == standards.get(key) else value for key, value in typed.items()}

    form.save(study, "Save texts", f"Saved. '{loaded.name}' has these texts.", changes)


def _checks(study: AppStudy, loaded: Loaded) -> None:
    quality = loaded.protocol.quality
    form = Form("Design, Checks")
    field = partial(form.field, disabled=not loaded.editable)
    st.caption("Write a question on one line and its options on the next lines. Leave an empty line between questions.")
    field(
        st.text_area,
        "quality.comprehension",
        "Comprehension check (put a star before the right option)",
        questions_to_text(quality.comprehension),
        placeholder="Which word should you pick first?\n* My best guess\nThe longest word",
        height=130,
    )
    field(
        st.text_area,
        "quality.questionnaire",
        "Optional questionnaire (a question without options takes free text)",
        questions_to_text(quality.questionnaire),
        placeholder="Have you played Codenames before?\nYes\nNo\n\nAny comments?",
        height=150,
    )
    left, middle, right = (column.number_input for column in st.columns(3))
    field(left, "quality.attention_checks", "Attention checks", quality.attention_checks, min_value=0, max_value=10)
    field(middle, "quality.attention_failures", "Failures that end the study", quality.attention_failures, min_value=1)
    fast = float(quality.fast_seconds)
    field(right, "quality.fast_seconds", "Flag answers under (seconds)", fast, min_value=0.0, step=0.5)
    done = f"Saved. '{loaded.name}' has these checks."
    form.save(study, "Save checks", done, _check_changes, disabled=not loaded.editable)
    for caution in cautions.of_checks(loaded.protocol):
        text.notice("warning", caution)


def _check_changes(typed: Changes) -> Changes:
    changes: dict[str, Any] = dict(typed)
    for key, marked in (("quality.comprehension", True), ("quality.questionnaire", False)):
        if key in typed:
            changes[key] = questions_from_text(typed[key], marked=marked)
    return changes
