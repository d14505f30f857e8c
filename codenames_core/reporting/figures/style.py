"""What all figures share. Any that shows answers not given by people says so on its face."""

from collections.abc import Sequence
from html import escape
from textwrap import wrap

import plotly.graph_objects as go

# Each can be seen on a white page and on a dark one.
BLUE, GREY, AMBER, INK = "#7fb0f0", "#aab2bf", "#d9730d", "#5b6b85"
DEEP_BLUE, GREEN = "#3b7dd8", "#2f9e78"
_NOT_PEOPLE = {
    ("simulated", "answer"): "SIMULATED guessers, not people",
    ("model", "answer"): "MODEL guesser, not people",
    ("simulated", "game"): "SIMULATED players, not people",
    ("model", "game"): "MODEL players, not people",
}


def label(text: str, width: int = 18) -> str:
    """Users' text, wrapped, and safe from Plotly's markup."""
    return "<br>".join(escape(line, quote=False) for line in wrap(text, width))


def origin_warnings(origin: str, unit: str) -> list[str]:
    """What a figure or a table for print must say of these answers or games. Nothing if they are people's."""
    return [_NOT_PEOPLE[origin, unit]] if (origin, unit) in _NOT_PEOPLE else []


def new_figure(title: str, origin: str, height: int = 440) -> go.Figure:
    return blank_figure(title, origin_warnings(origin, "answer"), height)


def blank_figure(title: str, warnings: Sequence[str], height: int) -> go.Figure:
    subtitle = {"text": "<br>".join(warnings), "font": {"color": AMBER, "size": 14}}
    return go.Figure(
        layout={
            "title": {"text": title, "subtitle": subtitle, "x": 0, "xref": "container", "pad": {"l": 8}},
            "template": "none",
            "height": height,
            "margin": {"t": 56 + 24 * len(warnings), "r": 12, "b": 40, "l": 56},
            "xaxis": {"automargin": True, "fixedrange": True},
            "yaxis": {"automargin": True, "fixedrange": True},
            "legend": {"orientation": "h", "yref": "container", "y": 0, "yanchor": "bottom", "x": 0},
        }
    )


def add_labelled_shares(figure: go.Figure, **options: object) -> None:
    """A heat map of values from 0 to 1. Each cell shows its `text`, so it needs no scale."""
    figure.add_heatmap(texttemplate="%{text}", zmin=0, zmax=1, showscale=False, **options)
