"""Applying a change to a study, with a question first if it would delete clues."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from codenames_core.app_api import AppStudy
from codenames_core.study.design import WouldDiscardError
from pages.widgets import actions, session, text
from pages.widgets.tab import Notice, this_tab

Done = str | Callable[[Any], str | Notice]


def apply(study: AppStudy, change: Callable[..., object], done: Done) -> None:
    """After a click on an `actions.button`. `change` takes `discard_clues`."""
    try:
        actions.carry_out(change, done)
    except WouldDiscardError as error:
        question = f"In '{study.name}': {str(error)[0].lower()}{str(error)[1:]}"
        _confirm(question, study, _state(study), this_tab().acting, partial(change, discard_clues=True), done)


def _state(study: AppStudy) -> object:
    return study.load(), study.clues()["clue_id"].tolist()


@st.dialog("Delete clues?")
def _confirm(
    question: str, study: AppStudy, state: object, action: str | None, change: Callable[[], object], done: Done
) -> None:
    session.require_researcher()
    text.plain(question)
    with st.container(horizontal=True):
        go_on = st.button("Delete them and go on", type="primary")
        if st.button("Cancel"):
            st.rerun()
    if not go_on:
        return
    with text.errors_shown():
        tab = this_tab()
        if _state(study) != state:
            tab.notice = tab.notice or Notice(f"'{study.name}' changed meanwhile, so nothing was deleted.", "warning")
            st.rerun()
        tab.acting = action
        actions.carry_out(change, done)
