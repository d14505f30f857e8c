"""A board with its key, for the researcher to look at."""

import math
from html import escape

import streamlit as st

from codenames_core.game.board import Board


def legend() -> None:
    items = "".join(f'<span class="cell {role}">{role}</span>' for role in ("team", "opponent", "neutral", "assassin"))
    st.html(f'<div class="legend">{items}</div>')


def key_grid(board: Board) -> None:
    cells = "".join(
        f'<li class="cell {board.owner(word)} {"target" if word in board.targets else ""}" title="{board.owner(word)}">'
        f'{escape(word)}<span class="unseen">, {board.owner(word)}</span></li>'
        for word in board.words
    )
    st.html(f'<div class="key"><ul style="--columns: {math.ceil(len(board.words) ** 0.5)}">{cells}</ul></div>')
