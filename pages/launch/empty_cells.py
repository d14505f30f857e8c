"""The researcher's choice to open a study in which some condition has no clue on some board."""

from functools import partial

import streamlit as st

from codenames_core.study import Study, StudyRow
from pages.widgets import actions


def offer(study: Study, loaded: StudyRow) -> None:
    if not (loaded.editable and study.clue_coverage().is_partial):
        return
    is_allowed = loaded.protocol.guessing.allow_empty_cells
    label = "Require every clue" if is_allowed else "Allow the missing clues"
    done = "can open only when it has every clue" if is_allowed else "can open without the missing clues"
    with st.container(horizontal=True, vertical_alignment="center"):
        if actions.button(label, "empty-cells", about=is_allowed):
            change = {"guessing": {"allow_empty_cells": not is_allowed}}
            actions.carry_out(partial(study.edit, change), f"'{loaded.name}' {done}.")
        st.caption("Where a condition has no clue, guessers get another condition's.")
