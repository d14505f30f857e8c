"""Getting a board for the aid: dealt, typed or pasted, or picked from a study."""

from collections.abc import Callable

import numpy as np
import streamlit as st

from codenames_core.game.board import Board
from codenames_core.game.deal import Layout, deal_board
from codenames_core.language import codes
from codenames_core.resources import standard_pool
from codenames_core.tools.aid import typed_board
from codenames_core.web.server import server
from pages.widgets import languages, text
from pages.widgets.tab import this_tab


def dealt(seed: int | None = None, language: str = codes.ENGLISH) -> Board:
    return deal_board("dealt", standard_pool(codes.base(language)), Layout(), np.random.default_rng(seed))


def offer(use: Callable[[Board], None]) -> str:
    """`use` is called before the board is drawn. Each new board gives the pop-overs new keys, which closes them.

    Returns the language.
    """
    times = st.session_state.setdefault("boards-chosen", 0)

    def choose(board: Board) -> None:
        use(board)
        st.session_state["boards-chosen"] += 1
        st.rerun()

    if picked := st.session_state.pop("picked-language", None):
        st.session_state["aid-language"] = picked
    language = languages.chosen("aid-language", label_visibility="collapsed", width=150)
    if st.button("Deal", icon=":material/casino:"):
        choose(dealt(language=language))
    with st.popover("Type or paste", icon=":material/edit:", key=f"type-board-{times}"), text.errors_shown():
        _typed(choose, language)
    picker = st.popover("From a study", icon=":material/science:", key=f"pick-board-{times}", on_change="rerun")
    if picker.open:
        with picker:
            _picked(choose)
    return language


def _typed(choose: Callable[[Board], None], language: str) -> None:
    with st.form("typed-board", border=False, width=420):
        text.plain("Put commas or new lines between the words.", quiet=True)
        titles = ("Blue words", "Red words", "Assassin", "Neutral words, or the whole board")
        blue, red, assassin, words = (
            st.text_area(title, height=68, max_chars=None, key=f"typed-{title}", persist_state="session")
            for title in titles
        )
        if st.form_submit_button("Use these words", type="primary"):
            choose(typed_board(words, blue, red, assassin, language))


def _picked(choose: Callable[[Board], None]) -> None:
    lab = server().lab
    names = {row.id: row.name for row in lab.study_rows()}
    if not names:
        st.write("There is no study yet.")
        return
    current = this_tab().study
    start = list(names).index(current) if current in names else 0
    study = st.selectbox("Board from", list(names), start, names.__getitem__, width=300)
    stored = lab.by_id(study).boards_by_row()
    key = st.selectbox("Board", list(stored), format_func=lambda row: f"Board {stored[row].id}", width=300)
    if st.button("Use this board", type="primary", disabled=key is None) and key is not None:
        st.session_state["picked-language"] = lab.by_id(study).language
        choose(stored[key])
