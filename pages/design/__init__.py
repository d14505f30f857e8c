"""A study's conditions, rules, texts, questions, checks and planned analysis."""

from functools import partial

import streamlit as st

from codenames_core import limits
from codenames_core.errors import count
from codenames_core.study import Study, StudyRow
from pages.design import conditions, questions, rules, texts
from pages.panels import analysis_plan, deleted
from pages.widgets import actions, forms, session, text


def show(study: Study) -> None:
    loaded = study.load()
    text.styles("models.css")
    text.plain(loaded.protocol.description)
    with st.container(horizontal=True):
        session.file_button("Download protocol", lambda: study.protocol().encode(), session.file_name(loaded, ".toml"))
        _clone(study, loaded)
        deleted.offer_deleting(study)
    with st.container():  # always there, so that the tabs keep their place when the study is opened elsewhere
        if not loaded.editable:
            st.caption("What participants see is fixed once a study has opened. Clone it to change more.")
    first = {"Partners": conditions.show_partners} if loaded.protocol.games else {"Conditions": conditions.show}
    bodies = {
        **first,
        "Rules": rules.show,
        "Texts": texts.show,
        "Questions": questions.show,
        "Checks": questions.show_checks,
        "Analysis": analysis_plan.show,
    }
    text.tabs(bodies, study, loaded)


def _clone(study: Study, loaded: StudyRow) -> None:
    with st.popover("Clone", icon=":material/content_copy:"), text.errors_shown():
        name = st.text_input("Name of the copy", max_chars=limits.NAME_CHARS, key=f"copy-{study.id}")
        with_clues = st.checkbox("Copy the clues too", value=True)
        has_had_people = loaded.kind == "collected" and loaded.status != "draft"
        new_people = has_had_people and st.checkbox(
            "Refuse people who took this study, since they know its boards", True
        )
        if actions.button("Create the copy", type="primary"):
            clone = partial(study.clone, name=name.strip() or None, with_clues=with_clues, new_people=new_people)
            actions.carry_out(
                partial(forms.with_plain_errors, clone, {"name": "Name of the copy"}),
                partial(_cloned, study, with_clues),
                then_page="boards",
                then_study=lambda copy: copy.id,
            )


def _cloned(original: Study, with_clues: bool, copy: Study) -> str:
    said = [f"Created '{copy.name}', a copy of '{original.name}'."]
    statuses = copy.clues()["status"]
    if waiting := int((statuses == "pending").sum()):
        said.append(f"{count(waiting, 'clue awaits', 'clues await')} your review there, under Clues.")
    left_behind = int(original.clues()["status"].isin(["rejected", "excluded"]).sum())
    if with_clues and left_behind:
        said.append(
            f"{count(left_behind, 'rejected or excluded clue was', 'rejected or excluded clues were')} not copied."
        )
    return " ".join(said)
