"""Asking who gave the clues of a file that does not say."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import streamlit as st

from pages.widgets import text

_T = TypeVar("_T")
_ANSWERS = {"People": "human", "A model": "model", "Both, or I don't know": ""}
_ASKED_ONE_BY_ONE = 4
"""With more conditions than this, one question covers them all."""


def read_and_ask(
    file_id: str | None,
    read: Callable[[dict[str, str]], _T | None],
    of_unknown_origin: Callable[[_T], Sequence[str]],
    show: Callable[[_T], None],
) -> _T | None:
    """Show what an uploaded file holds, and ask below that who gave the clues of each condition of unknown origin.

    `read` takes the origins by condition. Its result is returned once there is a file that can be read, and every
    question has an answer.
    """
    with st.container(), text.errors_shown():
        unlabelled = read({})
        if unlabelled is None:
            return None
        summary = st.container()
        origins = _ask(of_unknown_origin(unlabelled), file_id)
        labelled = None if origins is None else read(origins)
        with summary:
            show(labelled or unlabelled)
        return labelled
    return None


def _ask(conditions: Sequence[str], file_id: str | None) -> dict[str, str] | None:
    """The origin of each of these conditions' clues, or None until every question is answered."""
    if not conditions:
        return {}
    text.plain("The file does not say who gave its clues. Ratings, rehearsals and the report depend on that.")
    is_one_by_one = 1 < len(conditions) <= _ASKED_ONE_BY_ONE
    origins: dict[str, str] = {}
    for names in [[name] for name in conditions] if is_one_by_one else [list(conditions)]:
        if is_one_by_one:
            text.named(names[0])
        key = f"origin-{file_id}-{names}"
        answer = st.radio("Who gave these clues?", _ANSWERS, index=None, key=key, horizontal=True)
        if answer:
            origins |= dict.fromkeys(names, _ANSWERS[answer])
    return origins if len(origins) == len(conditions) else None
