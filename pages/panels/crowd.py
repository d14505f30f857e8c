"""The first stage of a study with crowd clues: how many have come in, and who approves them."""

from functools import partial

import streamlit as st

from codenames_core.protocol import can_tell_offensive_clues
from codenames_core.study import Study, StudyRow
from pages.widgets import actions, text

AUTOMATIC = "Approve legal, inoffensive clues automatically"
ABOUT_AUTOMATIC = (
    "An illegal clue is refused as it is typed. One that is on our list of offensive words still waits for you. "
    "Outside English that list is short. You can reject any clue until guessing opens."
)


def progress(study: Study) -> None:
    so_far = study.crowd_progress()
    waiting = f", and {so_far.waiting:,} to review" if so_far.waiting else ""
    st.progress(so_far.approved / so_far.wanted, f"{so_far.approved:,} of {so_far.wanted:,} clues approved{waiting}")


def approval(study: Study, loaded: StudyRow) -> None:
    """The button that turns automatic approval on or off."""
    if not can_tell_offensive_clues(loaded.protocol):
        text.plain("We have no list of offensive words in this language, so every clue waits for you.", quiet=True)
        return
    is_on = loaded.protocol.clues.auto_approve
    with st.container(horizontal=True, vertical_alignment="center"):
        if is_on:
            st.write("Legal, inoffensive clues are approved automatically.")
        if actions.button("Review every clue myself" if is_on else AUTOMATIC, about=is_on, help=ABOUT_AUTOMATIC):
            done = "New clues wait for your review." if is_on else "Harmless clues are now approved automatically."
            actions.carry_out(partial(study.edit, {"clues": {"auto_approve": not is_on}}), done)
