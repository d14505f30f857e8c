"""A board with its key, and the aid's ranked lists and heat map, as HTML in which every word is escaped."""

import math
from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from html import escape
from typing import get_args

import numpy as np
import streamlit as st

from codenames_core.game import Board, Clue, Owner
from codenames_core.language import codes, listed, normalise, shown
from codenames_core.tools import aid
from codenames_core.vectors import Space
from pages.widgets.cards import COLOURS


def legend(owners: Collection[Owner] = get_args(Owner)) -> None:
    items = "".join(f'<span class="cell {owner}">{owner}</span>' for owner in get_args(Owner) if owner in owners)
    st.html(f'<div class="legend">{items}</div>')


def key_grid(board: Board, marks: Mapping[str, str] | None = None, language: str = codes.ENGLISH) -> None:
    """A word's mark is its place among the guesses, or 'out' if it is out of play."""
    cells = "".join(_cell(board, word, (marks or {}).get(word, ""), language) for word in board.words)
    columns = math.ceil(len(board.words) ** 0.5)
    st.html(f'<div class="key"><ul style="--columns: {columns}">{cells}</ul></div>')


def face(word: str, language: str = codes.ENGLISH) -> str:
    """HTML. Cards are put in capitals by the browser, except where its capitals would make another word."""
    capitals = shown(word, language)
    return escape(word) if capitals == word.upper() else f'<bdi class="as-given">{escape(capitals)}</bdi>'


def _cell(board: Board, word: str, mark: str, language: str) -> str:
    fitted = f'style="--letters: {max(map(len, word.split()), default=1)}"'
    if mark == "out":
        return f'<li class="cell out" {fitted}>{face(word, language)}<span class="unseen">, out of play</span></li>'
    badge = f'<b class="pick"><span class="unseen">, guess </span>{escape(mark)}</b>' if mark else ""
    owner = board.owner(word)
    target = "target" if word in board.targets else ""
    label = f'{face(word, language)}<span class="unseen">, {owner}</span>{badge}'
    return f'<li class="cell {owner} {target}" title="{owner}" {fitted}>{label}</li>'


def chip(board: Board, word: str) -> str:
    owner = board.owner(word)
    return f'<span class="chip cell {owner}">{face(word)}<span class="unseen">, {COLOURS[owner]}</span></span>'


def chips(board: Board, words: Sequence[str], before: str) -> None:
    st.html(f'<p class="chips">{escape(before)} {" ".join(chip(board, word) for word in words)}</p>')


def ranked(clues: Sequence[Clue], reasons: Callable[[Clue], Sequence[str]]) -> None:
    def item(clue: Clue) -> str:
        score = "" if clue.details["score"] is None else f"{clue.details['score']:.3f}"
        tag = ' <span class="tag">fallback</span>' if clue.details["fallback"] else ""
        why = "".join(f'<span class="why quiet">{escape(reason)}</span>' for reason in reasons(clue))
        return (
            f'<li><span><b>{face(clue.word)}</b> {clue.number}{tag}</span><span class="score quiet">{score}</span>'
            f'<span class="for quiet">{escape(", ".join(clue.targets))}</span>{why}</li>'
        )

    st.html(f'<ol class="advice">{"".join(map(item, clues))}</ol>')


def heat_map(position: aid.Position, groups: Mapping[str, Sequence[Clue]], space: Space) -> None:
    """A row for each clue, and a column for each word in play: the side's own first, then by danger."""
    board, view = position.board, position.view()
    order = ("team", "assassin", "opponent", "neutral")
    words = sorted(view.words, key=lambda word: (word not in view.targets, order.index(view.owner(word))))
    head = "".join(
        f'<th scope="col"><div class="cell {board.owner(word)}">{face(word)}'
        f'<span class="unseen">, {COLOURS[board.owner(word)]}</span></div></th>'
        for word in words
    )

    clues = [clue.word for group in groups.values() for clue in group]
    table = space.similarity([normalise(word) for word in clues], words)
    closeness = dict(zip(clues, table.tolist(), strict=True))
    deepest = max(float(np.quantile(np.nan_to_num(table), 0.98)), 0.25)

    def cell(word: str, similarity: float, clue: Clue) -> str:
        if np.isnan(similarity):
            return '<td title="unknown to the vectors">?</td>'
        heat = 0.04 + 0.7 * min(max(similarity, 0) / deepest, 1) ** 1.5
        aimed = " aimed" if word in clue.targets else ""
        return f'<td class="{board.owner(word)}{aimed}" style="--heat: {heat:.2f}">{round(similarity * 100)}</td>'

    def row(clue: Clue) -> str:
        similarities = zip(words, closeness[clue.word], strict=True)
        cells = "".join(cell(word, similarity, clue) for word, similarity in similarities)
        return f'<tr><th scope="row">{face(clue.word)}</th>{cells}</tr>'

    body = "".join(
        f'<tbody><tr><th scope="rowgroup" colspan="{len(words) + 1}">{escape(name)}</th></tr>'
        f"{''.join(map(row, group))}</tbody>"
        for name, group in groups.items()
        if group
    )
    st.html(
        '<div class="heat" tabindex="0" role="region" aria-label="Closeness of each clue to each word">'
        f'<table><thead><tr><th scope="col"><span class="unseen">Clue</span></th>{head}</tr></thead>'
        f"{body}</table></div>"
    )


def titles(boards: Mapping[int, Board]) -> dict[int, str]:
    """What to call each of a study's rows of boards. A board with several sets of targets has a row for each."""
    rows = Counter(board.id for board in boards.values())
    return {
        row: f"Board {board.id}: {listed(board.targets)}" if rows[board.id] > 1 else f"Board {board.id}"
        for row, board in boards.items()
    }
