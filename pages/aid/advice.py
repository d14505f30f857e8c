"""What the models say in the aid: each one's settings and best clues, and their view of your own clue."""

import re
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import TypeVar

import pandas as pd
import streamlit as st

from codenames_core import limits
from codenames_core.game import Board, Clue
from codenames_core.language import as_typed, clue_fault, normalise, shown
from codenames_core.players import (
    GRAPH_FEATURES,
    GUESSERS,
    SPYMASTERS,
    Context,
    Listener,
    NoMoveError,
    Player,
    Somers,
    Spymaster,
    Utility,
    Weights,
    make_guesses,
)
from codenames_core.tools import aid
from pages.panels import methods
from pages.widgets import board_html, text

_T = TypeVar("_T")
_REMEMBERED = 64


def tuned_spymaster(name: str, board: Board, graph: str) -> Spymaster:
    kind = SPYMASTERS[name]
    if not kind.model_fields:
        return SPYMASTERS.build(name)
    with st.expander(f"Tune {name}", icon=":material/tune:"):
        curve = st.container()
        weighted = issubclass(kind, Somers)
        listens = issubclass(kind, Weights)
        skipped = ["weights"] * weighted + ["graph", *(() if graph else GRAPH_FEATURES)] * listens
        parameters = methods.parameters(kind, f"aid-{name}", {"graph": graph} if listens else None, skipped)
        if weighted:
            parameters["weights"] = _weights(name, board.targets)
        method = SPYMASTERS.build(name, parameters)
        if isinstance(method, Utility):
            about = "The chance that a word is picked, against its distance to the clue."
            curve.plotly_chart(aid.logistic_curve(method), config={"staticPlot": True}, alt=about, key=f"curve-{name}")
    return method


def _weights(name: str, targets: Sequence[str]) -> dict[str, float]:
    text.plain(
        "Raise a target's weight to move the clues towards it." if targets else "Choose targets to weight them.",
        quiet=True,
    )
    weights = {}
    with methods.grid(f"weights-{name}"):
        for word in targets:
            title = re.sub(r"([!-/:-@[-`{-~])", r"\\\1", shown(word))  # escaped, because a label is Markdown
            weights[word] = st.slider(f"Weight of {title}", 0.5, 2.0, 1.0, 0.05, key=f"aid-{name}-weight-{word}")
    return {word: weight for word, weight in weights.items() if weight != 1}


def _remembered(method: Player, context: Context, about: Hashable, compute: Callable[[], _T]) -> _T | None:
    """A method's answer, remembered so that a rerun costs nothing. A costly method waits for a click each time."""
    memory = st.session_state.setdefault("aid-answers", {})
    key = (type(method), method.model_dump_json(), context.space.identity, context.language, about)
    if key not in memory:
        wanted = "clues" if isinstance(method, Spymaster) else "guesses"
        if method.costly:
            method.check_complete()
            label = f"Ask {method.name} for {wanted}"
            if not methods.agreed(label, [method.spending(1)], f"aid-{hash(key)}", primary=False):
                return None
        with st.spinner("Thinking"):
            memory[key] = compute()
        if len(memory) > _REMEMBERED:
            del memory[next(iter(memory))]
    answer: _T = memory[key]
    return answer


def best_clues(
    method: Spymaster, board: Board, number: int | None, context: Context, top: int, graph: str
) -> Sequence[Clue]:
    advice = _remembered(
        method, context, (board, number, top), partial(aid.advise, method, board, number, context, top)
    )
    if advice is None:
        return ()
    board_html.ranked(advice.clues, partial(aid.reasons, graph=graph))
    for note in advice.notes:
        text.plain(f"{note[0].upper()}{note[1:]}.", quiet=True)
    return advice.clues


def typed_clue(
    position: aid.Position, chosen: Sequence[Spymaster], number: int | None, context: Context, graph: str
) -> list[Clue]:
    left, right = st.columns(2, gap="medium")
    typed = left.text_input("Your clue", max_chars=limits.WORD_CHARS, key="aid-clue", persist_state="session")
    word = as_typed(typed, context.language)
    name = right.selectbox("Model guesser", GUESSERS.free(), key="aid-guesser")
    if not word:
        return []
    board = position.view()
    guesser = GUESSERS.build(name, {"graph": graph} if name == Listener.name else None)
    if fault := clue_fault(word, board.words, language=context.language):
        text.notice("warning", fault)
        return []
    picks = len(board.targets) or number or min(3, len(board.team))
    if context.space.unknown([normalise(word)]):
        text.notice("warning", f"The vectors do not know {shown(word)}, so it cannot be ranked.")
    else:
        with left:
            rankers = [method for method in chosen if method.uses_vectors and not method.costly]
            ranks = [_rank(word, method, board, number, context) for method in rankers]
            text.table(pd.DataFrame(ranks, columns=["Method", "Rank", "Score", "For"]))
        with right, text.errors_shown():
            guess = partial(make_guesses, guesser, board.words, word, picks, context, lambda _: None)
            guesses = None
            if methods.ready([(guesser, context)], "guesser"):
                guesses = _remembered(guesser, context, (board.words, word, picks), guess)
            if guesses:
                board_html.chips(position.board, guesses, f"The model {name} would pick:")
                text.plain("\n".join(aid.reasons(Clue(word, picks, board.targets or guesses), graph)), quiet=True)
                if isinstance(guesser, Listener):
                    rating = guesser.rate(board, Clue(word, picks, board.targets), picks, context)
                    text.plain(f"Its prediction for people: {rating.text()}.", quiet=True)
    if not board.targets:
        with right:
            text.plain("To send your clue to a study, choose its targets on the board.", quiet=True)
    return [Clue(word, picks, board.targets, "researcher", "human", {"aided": True})]


def _rank(word: str, method: Spymaster, board: Board, number: int | None, context: Context) -> tuple[str, ...]:
    try:
        found = _remembered(
            method, context, (board, number, word), partial(aid.rank_of, word, method, board, number, context)
        )
    except NoMoveError:
        found = None
    if found is None:
        return method.name, "not on its list", "", ""
    rank, proposal = found
    place = f"about {rank:,}" if rank > aid.EXACT_RANKS else f"{rank:,}"
    if proposal.fallback:
        place += ", a fallback"
    score = "" if proposal.score is None else f"{proposal.score:.3f}"
    return method.name, place, score, ", ".join(proposal.targets)
