"""The researcher's own clues: click the targets, and type a word."""

import json
from functools import cache
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from codenames_core.errors import LabError
from codenames_core.flow import GivenClue, clue_form
from codenames_core.language import messages
from codenames_core.study import Study
from codenames_core.web import static_files
from pages.widgets import board_html, session

_FORM = "clue-form"


def show(study: Study, condition: str, choosers: DeltaGenerator) -> None:
    """Shows one board, and none of the other conditions' clues."""
    stored = study.boards_by_row()
    typed = study.clues_by_board(condition)
    choice = f"board-{study.id}-{condition}"
    if st.session_state.get(choice) not in stored:
        st.session_state[choice] = next((key for key in stored if key not in typed), next(iter(stored)))
    key = choosers.selectbox("Board", list(stored), format_func=board_html.titles(stored).__getitem__, key=choice)
    board, old = stored[key], typed.get(key)
    step = f"{key}:{hash((condition, board))}:{old.id if old else ''}"

    def save() -> None:
        message = st.session_state[_FORM].get("reply")
        if message is None:
            return
        reply = GivenClue.model_validate(message)
        if reply.step != step or session.researcher() is None:
            return
        try:
            study.add_clue(condition, board.id, reply.clue, reply.picks or board.targets)
        except LabError as error:
            st.session_state["clue_trouble"] = {"nonce": reply.nonce, "text": str(error)}
            return
        bare = set(study.boards_without_clue(condition))
        waiting = [other for other in stored if stored[other] in bare]
        st.session_state[choice] = next((other for other in waiting if other > key), [*waiting, key][0])

    protocol = study.load().protocol
    say = messages.english(protocol.language)
    screen = {
        **clue_form(say, protocol.clue_rules(condition), board, board.words),
        "step": step,
        "embedded": True,
        "submit": "Save clue",
        "saved": {"clue": old.clue.word, "picks": old.clue.targets} if old else None,
        "trouble": st.session_state.get("clue_trouble"),
    }
    # As bytes, which Streamlit passes on without searching them for data frames.
    data = json.dumps({"screen": screen, "texts": say.for_browser}).encode()
    _clue_givers_view()(data=data, key=_FORM, on_reply_change=save)


@cache
def _clue_givers_view() -> Any:
    """The participant's own script and style, as a component."""
    script = static_files.display_script() + static_files.source("embedded.js")
    return st.components.v2.component("screen", js=script, css=static_files.display_style())
