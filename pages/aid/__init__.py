"""The cluer's aid: the models' clues for a board, side by side, and your own beside them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import streamlit as st

from codenames_core.game import SIDES, Board, Clue
from codenames_core.language import codes, listed
from codenames_core.players import (
    SPYMASTERS,
    Context,
    Listener,
    Nearest,
    Spymaster,
)
from codenames_core.tools import aid
from pages.aid import advice, aid_tools
from pages.panels import board_sources, methods
from pages.widgets import cards, session, text

_AT_FIRST = [aid.BEST_METHOD, "somers", "utility"]
_IN_A_ROW = 3
_YOURS = "your clue"

_latest: dict[str, tuple[aid.Position, str]] = {}
"""Each signed-in browser's board and its language, so that a reload does not lose them."""
_set_aside: dict[str, tuple[aid.Position, str]] = {}
"""Each signed-in browser's last board that had been worked on when another replaced it."""


def show() -> None:
    st.title("Cluer's aid", anchor=False)
    st.write("The models' best clues for a board, side by side, and how your own compares.")
    text.styles("models.css")
    methods.plugin_problems()
    if "aid" not in st.session_state:
        _resume()
    language = board_sources.offer(_use)
    if (session.researcher() or "") in _set_aside:
        st.button("Back to the earlier board", type="tertiary", icon=":material/undo:", on_click=_go_back)
    if language != st.session_state.get("aid-dealt-in", language) and st.session_state["aid"].is_as_dealt:
        _use(board_sources.dealt(language=language))
    st.session_state["aid-dealt-in"] = language
    left, right = st.columns([5, 3], gap="medium")
    with right:
        names, number, top, context = _choices(language)
        graph = _graph(context)
    with left:
        position = _board(language)
    if st.session_state.get("aid-kept") != (position, language):  # an older tab must not put its board back
        _latest[session.researcher() or ""] = st.session_state["aid-kept"] = position, language
    board = position.view()
    names = _able_to_play(names, context)
    if not methods.ready([(Nearest(), context)], "vectors"):
        return
    if unknown := context.space.unknown(board.words):
        text.notice("warning", f"The vectors do not know {listed(unknown)}. No clue takes account of these words.")

    chosen: list[Spymaster] = []
    groups: dict[str, Sequence[Clue]] = {}
    for start in range(0, len(names), _IN_A_ROW):
        for column, name in zip(st.columns(_IN_A_ROW, gap="medium"), names[start:], strict=False):
            with column, text.errors_shown():
                st.subheader(name, anchor=False, help=methods.summary(SPYMASTERS[name]) or None)
                listing = st.container()
                method = advice.tuned_spymaster(name, board, graph)
                with listing:
                    if methods.ready([(method, context)], f"spymaster-{name}"):
                        chosen.append(method)
                        groups[name] = advice.best_clues(method, board, number, context, top, graph)

    st.subheader("Your own clue", anchor=False)
    with st.container(), text.errors_shown():
        groups = {_YOURS: advice.typed_clue(position, chosen, number, context, graph), **groups}
    tabs = st.tabs(["Closeness", "Look up", "Map", "Send to a study"], key="aid-tab", on_change="rerun")
    bodies = (
        partial(aid_tools.closeness, position, groups, context),
        partial(aid_tools.look_up, context.space),
        partial(aid_tools.draw_map, position, groups, context.space),
        partial(aid_tools.send, board, groups, language, _first_choice(names, groups)),
    )
    for tab, body in zip(tabs, bodies, strict=True):
        if tab.open:
            with tab, text.errors_shown():
                body()


def _able_to_play(names: Sequence[str], context: Context) -> list[str]:
    """The methods that have the vectors they need. For the others, one notice asks for some."""
    lacks = {name: SPYMASTERS.build(name).lack_of_vectors(context) for name in names}
    if lack := next(filter(None, lacks.values()), ""):
        text.notice("warning", lack)
    return [name for name in names if not lacks[name]]


def _first_choice(names: Sequence[str], groups: Mapping[str, Sequence[Clue]]) -> Clue | None:
    """The clue that Send to a study offers: your own if it has targets, or else the leading method's best."""
    own = [clue for clue in groups.get(_YOURS, ()) if clue.targets]
    leading = groups.get(names[0], ()) if names else ()
    return next(iter([*own, *leading]), None)


def _resume() -> None:
    if latest := _latest.get(session.researcher() or ""):
        _return_to(*latest)
    else:
        _return_to(aid.Position(board_sources.dealt()), codes.ENGLISH)


def _return_to(position: aid.Position, language: str) -> None:
    st.session_state.update(
        {"aid": position, "aid-side": position.side, board_sources.LANGUAGE: language, "aid-dealt-in": language}
    )


def _set_work_aside() -> None:
    position = st.session_state.get("aid")
    if position and not position.is_as_dealt:
        _set_aside[session.researcher() or ""] = position, st.session_state["aid-dealt-in"]


def _go_back() -> None:
    if earlier := _set_aside.pop(session.researcher() or "", None):
        _set_work_aside()
        _return_to(*earlier)


def _use(board: Board) -> None:
    _set_work_aside()
    position = aid.Position(replace(board, targets=()), "blue" if board.team else "red", targets=board.targets)
    st.session_state["aid"] = position
    st.session_state["aid-side"] = position.side


def _choices(language: str) -> tuple[list[str], int | None, int, Context]:
    position = st.session_state["aid"]
    with st.container(horizontal=True):
        side = st.segmented_control(
            "Your team", SIDES, format_func=str.title, required=True, key="aid-side", persist_state="session"
        )
        if side != position.side:
            position = st.session_state["aid"] = replace(position, side=side, targets=())
        number = st.selectbox(
            "Number",
            range(len(position.team_words) + 1),
            format_func=lambda n: str(n or "Any"),
            key="aid-number",
            disabled=bool(position.targets),
            help="How many words a clue is for, while no targets are chosen.",
            width=120,
            persist_state="session",
        )
    names = st.multiselect(
        "Methods",
        list(SPYMASTERS),
        _AT_FIRST,
        lambda name: methods.label(SPYMASTERS[name]),
        key="aid-methods",
        select_all=False,
        persist_state="session",
    )
    names = sorted(names, key=lambda name: name != aid.BEST_METHOD)
    context = Context(methods.vectors_for(language, "Vectors", "aid-vectors"), language=language)
    top = st.slider("Clues from each method", 1, 20, 5, key="aid-top", persist_state="session")
    return names, None if position.targets or not number else number, top, context


def _graph(context: Context) -> str:
    """The folder of the word graph, once it is ready to be used."""
    with st.expander("Knowledge graph"), text.errors_shown():
        about = "With it, the aid says why a clue fits a word, and pragmatic and the listener use it too."
        folder = st.text_input(
            "WordNet's folder", placeholder="/usr/share/wordnet", help=about, key="aid-graph", persist_state="session"
        ).strip()
        if folder and methods.ready([(Listener(graph=folder), context)], "graph"):
            return folder
    return ""


def _board(language: str) -> aid.Position:
    def act(kind: str, word: str) -> None:
        now = st.session_state["aid"]
        if kind == "click":
            st.session_state["aid"] = now.aiming(word)
        elif (kind == "untick") != (word in now.played):
            st.session_state["aid"] = now.ticking(word)

    position: aid.Position = st.session_state["aid"]
    board = position.board
    team_words = position.team_words
    drawn = [
        cards.Card(
            word,
            board.owner(word),
            played=word in position.played,
            clickable=word in team_words,
            tickable=True,
            target=word in position.targets if word in team_words else None,
        )
        for word in board.words
    ]
    cards.show(drawn, str(hash(board)), act, "aid-board", language)
    text.plain("Click your team's words to make them targets. Untick words once played.", quiet=True)
    return position
