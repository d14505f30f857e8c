"""Showing the parts that results are told in."""

from collections.abc import Iterable

import streamlit as st

from codenames_core.reporting.parts import Aside, Caution, Chart, Finding, Folded, Heading, Part, SideBySide, Table
from pages.widgets import charts, text


def show(parts: Iterable[Part], place: str = "") -> None:
    """`place` tells apart several lists of parts on one page."""
    for index, part in enumerate(parts):
        match part:
            case str():
                text.plain(part)
            case Heading(title):
                text.heading(title)
            case Caution(note):
                text.notice("warning", note)
            case Finding(sentence):
                text.plain(sentence, lead=True)
            case Aside(sentence):
                text.plain(sentence, quiet=True)
            case Table(rows, caption):
                text.table(rows, caption)
            case Chart(name, description, draw):
                charts.show(draw(), name, description)
            case SideBySide(several):
                for first in range(0, len(several), 2):
                    for column, chart in zip(st.columns(2), several[first : first + 2], strict=False):
                        with column:
                            show([chart])
            case Folded(title, inside):
                folded = st.expander(title, key=f"folded-{place}-{index}-{title}", on_change="rerun")
                if folded.open:  # nothing is drawn for those who never look
                    with folded:
                        show(inside)
