"""A board with its key, for the researcher to look at."""

import math
from html import escape
from typing import get_args

import streamlit as st

from codenames_core.game.board import Board, Owner


def legend() -> None:
    items = "".join(f'<span class="cell {owner}">{owner}</span>' for owner in get_args(Owner))
    st.html(f'<div class="legend">{items}</div>')


def key_grid(board: Board) -> None:
    cells = "".join(_cell(board, word) for word in board.words)
    columns = math.ceil(len(board.words) ** 0.5)
    st.html(f'<div class="key"><ul style="--columns: {columns}">{cells}</ul></div>')


def _cell(board: Board, word: str) -> str:
    owner = board.owner(word)
    target = "target" if word in board.targets else ""
    return f'<li class="cell {owner} {target}" title="{owner}">{escape(word)}<span class="unseen">, {owner}</span></li>'
