"""Getting a board for the aid: dealt, typed or pasted, picked from a study, or read from an online game."""

import json
from collections.abc import Callable
from dataclasses import replace
from urllib.parse import quote

import numpy as np
import streamlit as st

from codenames_core.game import Board, Layout, deal_board
from codenames_core.language import codes
from codenames_core.resources import standard_words
from codenames_core.tools import aid, typed_boards
from codenames_core.web import server
from pages.panels import languages
from pages.widgets import session, text
from pages.widgets.tab import this_tab

LANGUAGE = "aid-language"
_TO_CONFIRM = "board-to-confirm"
_TITLES = {
    "blue": "Blue words",
    "red": "Red words",
    "assassin": "Assassin",
    "words": "Neutral words, or the whole board",
}

_typed_boxes: dict[str, dict[str, str]] = {}
"""What each signed-in browser has typed, so that a reload does not empty the boxes."""


def dealt(seed: int | None = None, language: str = codes.ENGLISH) -> Board:
    return deal_board(aid.DEALT, standard_words(codes.base(language)), Layout(), np.random.default_rng(seed))


def offer(use: Callable[[Board], None]) -> str:
    """`use` is called before the board is drawn. Each new board gives the pop-overs new keys, which closes them.

    Returns the language.
    """
    times = st.session_state.setdefault("boards-chosen", 0)

    def choose(board: Board) -> None:
        use(board)
        st.session_state["boards-chosen"] += 1
        st.session_state.pop(_TO_CONFIRM, None)
        st.rerun()

    if picked := st.session_state.pop("picked-language", None):
        st.session_state[LANGUAGE] = picked
    with st.container(horizontal=True):
        language = languages.chosen(LANGUAGE, label_visibility="collapsed", width=150)
        if st.button("Deal", icon=":material/casino:"):
            choose(dealt(language=language))
        with st.popover("Type or paste", icon=":material/edit:", key=f"type-board-{times}"), text.errors_shown():
            _typed(choose, language)
        picker = st.popover("From a study", icon=":material/science:", key=f"pick-board-{times}", on_change="rerun")
        if picker.open:
            with picker:
                _picked(choose)
        with st.popover("From an online game", icon=":material/bookmark:"):
            _bookmarklet()
    with st.container(), text.errors_shown():
        _confirm(choose, language)
    return language


def _typed(choose: Callable[[Board], None], language: str) -> None:
    kept = _typed_boxes.setdefault(session.researcher() or "", {})

    def box(name: str, title: str) -> str:
        key = f"typed-{name}"
        st.session_state.setdefault(key, kept.get(name, ""))
        return st.text_area(title, height=68, key=key, on_change=lambda: kept.update({name: st.session_state[key]}))

    with st.container(width=420):
        text.plain("Put commas or new lines between the words.", quiet=True)
        boxes = {name: box(name, title) for name, title in _TITLES.items()}
        if st.button("Use these words", type="primary"):
            choose(typed_boards.typed_board(**boxes, language=language, is_whole=False))


def _confirm(choose: Callable[[Board], None], language: str) -> None:
    """A board that is not yet used, because its key is missing or was only read off a screen."""
    tab = this_tab()
    if sent := tab.board_sent:
        tab.board_sent = ""
        asking = "This was read from the game's page. Check it against what you see there."
        st.session_state[_TO_CONFIRM] = asking, typed_boards.from_bookmarklet(sent)
    if _TO_CONFIRM not in st.session_state:
        return
    asking, given = st.session_state[_TO_CONFIRM]
    titles = _TITLES | {"words": "The whole board"}
    with st.form(f"confirm-{hash(given)}"):
        st.write(asking)
        boxes = {
            name: column.text_area(title, getattr(given, name), height=170, key=f"confirm-{name}-{hash(given)}")
            for (name, title), column in zip(titles.items(), st.columns([2, 2, 1, 4]), strict=True)
        }
        with st.container(horizontal=True):
            is_confirmed = st.form_submit_button("Use this board and key", type="primary")
            st.form_submit_button("Cancel", on_click=lambda: st.session_state.pop(_TO_CONFIRM, None))
    if is_confirmed:
        choose(typed_boards.typed_board(**boxes, language=language, is_whole=True))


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
        board = replace(stored[key], team=stored[key].team or stored[key].targets)
        if board.team or board.opponent:
            choose(board)
        asking = "That study has no key. Say whose the words are."
        st.session_state[_TO_CONFIRM] = asking, typed_boards.Boxes(typed_boards.as_box(board.words))
        st.session_state["boards-chosen"] += 1
        st.rerun()


def _bookmarklet() -> None:
    """Streamlit would strip a javascript: address, so a script puts it in."""
    link = f"{session.address().rstrip('/')}/aid?{session.BOARD_PARAMETER}="
    program = f"void (async (aid) => {{\n{text.asset('read_board.js')}}})({json.dumps(link)})"
    st.write(
        "Drag this link to your bookmarks bar. On a game's page, in the spymaster's view, click the bookmark. "
        "It opens the cards and their colours here, for you to check."
    )
    address = json.dumps(f"javascript:{quote(program)}")
    st.html(
        '<a id="bookmarklet" href="#">Read the board</a>'
        f"<script>document.getElementById('bookmarklet').href = {address};</script>",
        unsafe_allow_javascript=True,
    )
    st.caption("It has not been tried on any live game site.")
