"""Showing users' text as text. Streamlit's own alerts, headings and tables would read it as Markdown."""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from html import escape
from pathlib import Path
from typing import Literal

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from codenames_core.errors import LabError
from codenames_core.study import StudyRow, lifecycle
from codenames_core.tables import cell_text
from codenames_core.web import static_files

Tone = Literal["success", "warning", "error"]
_SHORT_WORD = 16
_TABLE_ROWS = 400


@cache
def asset(name: str) -> str:
    return (Path(__file__).parents[1] / "assets" / name).read_text(encoding="utf-8")


ICON = static_files.source("icon.svg")
LOGO = asset("logo.svg")


def styles(*names: str) -> None:
    st.html(f"<style>{''.join(map(asset, names))}</style>")


def plain(text: str, *, lead: bool = False, quiet: bool = False) -> None:
    if not text:
        return
    style = ""
    if lead:
        style = "lead"
    elif quiet:
        style = "quiet"
    st.html(f'<p class="plain {style}">{escape(text)}</p>')


def heading(text: str) -> None:
    st.html(f'<h2 class="plain">{escape(text)}</h2>')


def named(name: str, detail: str = "") -> None:
    st.html(f'<p class="named"><strong>{escape(name)}</strong> <span class="quiet">{escape(detail)}</span></p>')


def row(name: str, detail: str = "") -> DeltaGenerator:
    """A bordered row that starts with a name. Its buttons go inside it, by `with`."""
    with (container := st.container(border=True, horizontal=True, vertical_alignment="center")):
        named(name, detail)
    return container


def study_line(study: StudyRow, detail: str = "") -> None:
    state = {"collected": lifecycle.LABELS[study.status], "imported": "imported", "demo": "simulated"}[study.kind]
    st.html(
        f'<p class="named"><strong>{escape(study.name)}</strong> <span class="state {state}">{state}</span> '
        f'<span class="quiet">{escape(detail)}</span></p>'
    )


def notice(tone: Tone, text: str) -> None:
    st.html(f'<div class="notice {tone}" role="{"alert" if tone == "error" else "status"}">{escape(text)}</div>')


@contextmanager
def errors_shown() -> Iterator[None]:
    try:
        yield
    except LabError as error:
        notice("error", str(error))


def tabs(bodies: Mapping[str, Callable[..., None]], *arguments: object) -> None:
    """A tab for each title. Its body is called with the arguments, and an error there leaves the other tabs whole."""
    for tab, body in zip(st.tabs(list(bodies)), bodies.values(), strict=True):
        with tab, errors_shown():
            body(*arguments)


def tab_script(signed_in: bool) -> None:
    given = json.dumps({"signedIn": signed_in, "streamlitVersion": st.__version__})
    script = f"{{ const {{ signedIn, streamlitVersion }} = {given}; {asset('tab.js')} }}"
    with st.container(key="tab-script"):
        st.html(f"<script>{script}</script>", unsafe_allow_javascript=True)


def checklist(items: Sequence[tuple[bool, str]]) -> None:
    rows = "".join(
        f'<li class="{"done" if done else "todo"}"><b>{"Done" if done else "To do"}</b> '
        f"<span>{escape(line)}</span></li>"
        for done, line in items
    )
    st.html(f'<ul class="checklist">{rows}</ul>')


def figures(values: Mapping[str, str]) -> None:
    cards = "".join(f"<div><dt>{escape(name)}</dt><dd>{escape(value)}</dd></div>" for name, value in values.items())
    st.html(f'<dl class="figures">{cards}</dl>')


def table(frame: pd.DataFrame, caption: str = "") -> None:
    if len(frame) > _TABLE_ROWS:
        plain(caption)
        st.dataframe(frame, hide_index=True)
    elif len(frame):
        head = "".join(f'<th scope="col">{escape(str(column))}</th>' for column in frame.columns)
        body = "".join(map(_table_row, frame.astype(object).to_numpy()))
        title = f"<caption>{escape(caption)}</caption>" if caption else ""
        st.html(
            f'<div class="table" tabindex="0"><table>{title}<thead><tr>{head}</tr></thead>'
            f"<tbody>{body}</tbody></table></div>"
        )


def _table_row(values: Iterable[object]) -> str:
    return f"<tr>{''.join(_table_cell(cell_text(value)) for value in values)}</tr>"


def _table_cell(text: str) -> str:
    """A short word, such as a pseudonym, is not broken at its hyphen."""
    style = ' class="word"' if " " not in text and len(text) <= _SHORT_WORD else ""
    return f"<td{style}>{escape(text)}</td>"
