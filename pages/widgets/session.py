"""The researcher's session: who they are, which study they are on, and moving between pages."""

import mimetypes
import re
import time
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, NoReturn, TypeVar
from urllib.parse import urlsplit

import pandas as pd
import streamlit as st

from codenames_core.analysis import View
from codenames_core.reporting import WITH_RESULTS, explore
from codenames_core.study import Study, StudyRow
from codenames_core.tables import csv_file
from codenames_core.web import server
from pages.widgets.tab import Choice, Move, this_tab

_T = TypeVar("_T")
BOARD_PARAMETER = "board"
_ADDRESS_KEY = "id"
_NO_SUCH_STUDY = 1
_CROSSING_SECONDS = 2
ANY_STUDY = 0
"""Stands in for a study's id, and means whichever study a new tab would start on."""


def researcher() -> str | None:
    return server().access.researcher(st.context.cookies)


def require_researcher() -> None:
    """Check the sign-in inside a fragment, which runs without the check that guards the pages."""
    if researcher() is None:
        st.rerun()


def remember_pages(pages: Mapping[str, Any]) -> None:
    st.session_state["pages"] = pages


def page(name: str) -> Any:
    return st.session_state["pages"][name]


def link_to(name: str, label: str) -> None:
    st.page_link(page(name), label=label, icon=":material/arrow_forward:", icon_position="right")


def go_to(page: str, study: int) -> NoReturn:
    tab = this_tab()
    tab.next_page, tab.next_study = page, study
    st.rerun()


def settle_place(page: str) -> None:
    """Puts the tab on its study, and moves to the page that an action asked for."""
    tab = this_tab()
    move = tab.last_move
    if move and move.left == page:
        tab.last_move = None
        # A second click that crossed the move on its way names the page that was left. The menu sends no query.
        if _ADDRESS_KEY in st.query_params and time.monotonic() < move.made_at + _CROSSING_SECONDS:
            tab.next_page, tab.next_study = move.page, move.study
    tab.board_sent = st.query_params.get(BOARD_PARAMETER, tab.board_sent)
    _settle_study()
    address = {_ADDRESS_KEY: str(tab.study)} if tab.study else {}
    if next_page := tab.next_page:
        destination = st.session_state["pages"][next_page]
        tab.next_page = None
        tab.last_move = Move(page, next_page, tab.study, time.monotonic()) if next_page != page else None
        st.switch_page(destination, query_params=address)
    if st.query_params.to_dict() != address:
        st.query_params.from_dict(address)


def _settle_study() -> None:
    """The tab is on the study that its address names, even one that has been deleted; never on another unasked."""
    tab = this_tab()
    in_address = st.query_params.get(_ADDRESS_KEY)
    if tab.next_study is not None:
        tab.study, tab.next_study = tab.next_study, None
    elif in_address:  # moving to another page clears it, and the tab stays on its study
        tab.study = int(in_address) if re.fullmatch("[1-9][0-9]{0,17}", in_address) else _NO_SUCH_STUDY
    tab.study = tab.study or _study_to_start_on()
    if tab.study:
        server().last_study[researcher() or ""] = tab.study


def _study_to_start_on() -> int | None:
    there = [row.id for row in server().lab.study_rows()]
    last = server().last_study.get(researcher() or "")
    return last if last in there else next(iter(there), None)


def study_picker() -> None:
    tab = this_tab()
    names = {row.id: row.name for row in server().lab.study_rows()}
    key = f"picker-{hash((tab.study, *names.items()))}"
    if names:
        st.selectbox(
            "Study",
            list(names),
            list(names).index(tab.study) if tab.study in names else None,
            names.__getitem__,
            key=key,
            placeholder="Choose a study",
            on_change=lambda: setattr(tab, "next_study", st.session_state[key]),
        )


def current_study() -> Study | None:
    """None if the tab is on no study, or on one that has been deleted."""
    return server().lab.find(this_tab().study)


def address() -> str:
    """The app's address, as the researcher's browser has it."""
    parts = urlsplit(st.context.url or "http://localhost:8501")
    return f"{parts.scheme}://{parts.netloc}/{st.get_option('server.baseUrlPath').strip('/')}"


def public_address() -> str:
    """The address in participants' links."""
    return server().lab.public_address() or address()


def kept(*name: object) -> dict[str, Any]:
    """A widget's options for keeping its value while other pages are shown."""
    return {"key": "-".join(map(str, name)), "persist_state": "session"}


def cached(key: Hashable, compute: Callable[[], _T]) -> _T:
    """Something worked out from the database, shared between researchers. Says so if it is not the latest."""
    value, as_of = server().page_cache.get(key, compute)
    if as_of:
        st.caption(f"As of {as_of:%H:%M:%S} UTC. While answers arrive, a study this large is updated less often.")
    return value


def guessers(study: Study, measure: str, choice: Choice) -> list[explore.Guessers]:
    def of_choice() -> list[explore.Guessers]:
        return explore.guessers_of(study.chosen_answers(choice.view, choice.pooled_with), measure)

    return cached(("explore", study.id, measure, choice), of_choice)


def file_name(study: StudyRow, ending: str) -> str:
    stem = re.sub(r"[^\w-]+", "-", study.name).strip("-")
    if study.kind == "demo":
        stem += "-simulated"
    return stem + ending


def csv_button(label: str, table: Callable[[], pd.DataFrame], study: StudyRow, what: str) -> None:
    file_button(label, lambda: csv_file(table()), file_name(study, f"-{what}.csv"))


def export_button(
    label: str, study: Study, choice: Choice, ending: str, table: str | None = None, primary: bool = False
) -> None:
    """One of the study's files, with the rows or the results that `choice` shows."""
    view = choice.view if ending in WITH_RESULTS else View(where=choice.view.where)
    marks = [*(["pooled"] if choice.pooled_with else []), *(["filtered"] if view.where else []), *filter(None, [table])]
    name = file_name(study.load(), "".join(f"-{mark}" for mark in marks) + ending)
    file_button(label, lambda: study.export_bytes(ending, table, view, choice.pooled_with), name, primary)


def file_button(label: str, contents: Callable[[], bytes], name: str, primary: bool = False) -> None:
    """The file is made when the button is pressed, so it is never stale."""
    st.download_button(
        label,
        contents,
        name,
        mimetypes.guess_type(name)[0] or "application/octet-stream",
        key=f"download-{label}-{name}",
        on_click="ignore",
        type="primary" if primary else "secondary",
        icon=":material/download:",
    )


def has_answers(study: Study) -> bool:
    """Whether the study has answers. If it has none, this says so on the page."""
    if study.has_answers():
        return True
    who = study.load().protocol.paradigm.participants
    st.write(f"There are no answers yet. They appear here as {who} finish.")
    link_to("launch", f"Get the link for {who}")
    return False


def one_page(items: Sequence[_T], size: int, label: str) -> Sequence[_T]:
    if len(items) <= size:
        return items
    starts = range(0, len(items), size)
    start = st.selectbox(
        label, starts, format_func=lambda first: f"{first + 1} to {min(first + size, len(items))}", width=200
    )
    return items[start : start + size]
