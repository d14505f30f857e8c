"""One HTML file that needs no network: headings, paragraphs, tables and Plotly figures."""

from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from typing import TypeAlias

import pandas as pd
import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1b2230; background: #fff; max-width: 52rem; margin: 2rem auto;
       padding: 0 1rem; overflow-wrap: break-word; }
h2 { margin-top: 2.2rem; }
.warning { background: #fff3d6; border-left: 4px solid #e0a100; padding: 0.6rem 1rem; }
.table { overflow-x: auto; }
table { border-collapse: collapse; width: 100%; margin: 1rem 0; font-size: 0.92rem; }
th, td { text-align: left; padding: 0.3rem 1rem 0.3rem 0; border-bottom: 1px solid #d8dde6; }
figure { margin: 1rem 0; break-inside: avoid; }
@media print { button { display: none; } }
"""
_SAVE = """
for (const button of document.querySelectorAll("button")) button.onclick = () => Plotly.downloadImage(
  button.closest("figure").querySelector(".js-plotly-plot"),
  { format: button.value, filename: "figure", scale: button.value === "png" ? 3 : 1 });
"""


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Caution:
    text: str


Part: TypeAlias = str | Heading | Caution | pd.DataFrame | go.Figure | None


def page(title: str, parts: Iterable[Part]) -> str:
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{_STYLE}</style><script>{get_plotlyjs()}</script></head>\n"
        f"<body><h1>{escape(title)}</h1>\n{''.join(map(_html, parts))}<script>{_SAVE}</script></body></html>\n"
    )


def _html(part: Part) -> str:
    if isinstance(part, str):
        return f"<p>{escape(part)}</p>\n"
    if isinstance(part, Heading):
        return f"<h2>{escape(part.text)}</h2>\n"
    if isinstance(part, Caution):
        return f'<p class="warning">{escape(part.text)}</p>\n'
    if isinstance(part, pd.DataFrame):
        return f'<div class="table">{part.to_html(index=False, border=0)}</div>\n' if len(part) else ""
    if part is None:
        return ""
    plot = part.to_html(include_plotlyjs=False, full_html=False, config={"displayModeBar": False})
    return f'<figure>{plot}<button value="svg">Save SVG</button> <button value="png">Save PNG</button></figure>\n'
