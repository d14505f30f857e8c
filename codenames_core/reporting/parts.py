"""The pieces that results are told in. The page, the report and the terminal each show them in their own way."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import pandas as pd
import plotly.graph_objects as go


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Caution:
    text: str


@dataclass(frozen=True)
class Finding:
    text: str


@dataclass(frozen=True)
class Aside:
    text: str


@dataclass(frozen=True)
class Table:
    rows: pd.DataFrame
    caption: str = ""


@dataclass(frozen=True)
class Chart:
    """It is drawn only where it is shown. `name` is that of its file, and no other chart on the page has it."""

    name: str
    description: str
    draw: Callable[[], go.Figure]


@dataclass(frozen=True)
class SideBySide:
    charts: Sequence[Chart]


@dataclass(frozen=True)
class Folded:
    """Too long to show unasked."""

    title: str
    parts: Sequence["Part"]


Part: TypeAlias = str | Heading | Caution | Finding | Aside | Table | Chart | SideBySide | Folded


def as_text(parts: Iterable[Part]) -> Iterator[str]:
    """Paragraphs for a terminal."""
    for part in parts:
        match part:
            case str():
                yield part
            case Heading(text):
                yield f"== {text} =="
            case Caution(text) | Finding(text) | Aside(text):
                yield text
            case Table(rows, caption) if len(rows):
                yield f"{caption}\n{rows.to_string(index=False)}".lstrip("\n")
            case Folded(title, inside) if not all(isinstance(each, SideBySide) for each in inside):
                yield f"{title}: see --json."
