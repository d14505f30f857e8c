"""What a document is made of. The page, the report and the terminal each show these parts in their own way."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import pandas as pd
import plotly.graph_objects as go


@dataclass(frozen=True)
class Text:
    text: str
    style: Literal["plain", "finding", "aside", "caution"] = "plain"


@dataclass(frozen=True)
class Table:
    """A table with its caption. It is not shown if it has no rows."""

    rows: pd.DataFrame
    caption: str = ""


@dataclass(frozen=True)
class Chart:
    """It is drawn only where it is shown. `name` is that of its file, and no other chart in the document has it."""

    name: str
    description: str
    draw: Callable[[], go.Figure]
    caption: str = ""
    for_measures: Sequence[str] = ()
    """If there are any, the page shows it only while one of these measures of games is chosen."""


@dataclass(frozen=True)
class SideBySide:
    charts: Sequence[Chart]


@dataclass(frozen=True)
class Folded:
    """Too long to show unasked. A terminal refers to the JSON if its figures are there, and otherwise leaves it out."""

    title: str
    parts: Sequence["Part"]
    is_in_json: bool = True


@dataclass(frozen=True)
class Controls:
    """A place for some of the page's widgets. The report and the terminal leave it out."""

    name: Literal["run the model", "download the model's answers", "replay"]


Part: TypeAlias = Text | Table | Chart | SideBySide | Folded | Controls


@dataclass(frozen=True)
class Section:
    """Where it has nothing to show, its title is left out too. The page folds one that `is_secondary`."""

    title: str
    parts: Sequence[Part]
    is_secondary: bool = False
