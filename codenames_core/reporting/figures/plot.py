"""A description of a figure that belongs to no drawing library.

`on_screen.py` draws it with Plotly for the page and the report, and `in_print.py` with Matplotlib for a paper.
All text in it is plain. Each of those two keeps it safe from its library's markup.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

Values: TypeAlias = Sequence[float | None]
"""The values along one axis. None leaves a gap."""
Dash: TypeAlias = Literal["solid", "dash", "dot", "dashdot"]
Symbol: TypeAlias = Literal["circle", "square", "diamond", "cross", "triangle-up", "x"]

LEGEND_WIDTH = 60
"""The characters in a line of a legend's entry, or of an axis's title."""


@dataclass(frozen=True)
class Axis:
    """An axis of numbers, or of `categories`, which stand at 0, 1, 2 and so on."""

    title: str = ""
    categories: Sequence[str] = ()
    category_width: int = 18
    """The characters in a line of a category's name."""
    limits: tuple[float, float] | None = None
    """Without them, an axis of numbers reaches from zero, or below, to its highest value."""
    is_share: bool = False
    tick_step: int | None = None


@dataclass(frozen=True)
class Intervals:
    """Error bars along one axis: how far each reaches `below` and `above` its value."""

    along: Literal["x", "y"]
    below: Values
    above: Values
    colour: str
    has_caps: bool = False


@dataclass(frozen=True, kw_only=True)
class Series:
    """Values under one name in the legend. `hover` has a text for each, which only a screen shows."""

    name: str
    x: Values
    y: Values
    colour: str
    intervals: Intervals | None = None
    hover: Sequence[str] = ()


@dataclass(frozen=True, kw_only=True)
class Bars(Series):
    width: float
    hatch: str = ""
    """One of / \\ x and a full stop, which both libraries understand."""


@dataclass(frozen=True, kw_only=True)
class Points(Series):
    """A series of points. With a `dash` a line joins them, and with a `symbol` each is marked."""

    dash: Dash | None = None
    symbol: Symbol | None = None
    is_hollow: bool = False


@dataclass(frozen=True)
class Plot:
    """`warnings` stand under the title, because a saved figure travels without the cautions round it."""

    title: str
    warnings: Sequence[str]
    x: Axis
    y: Axis
    series: Sequence[Bars | Points]
    height: int = 440
    """In pixels, for a width of about 720."""

    def with_warnings(self, further: Sequence[str]) -> "Plot":
        return replace(self, warnings=[*self.warnings, *further])
