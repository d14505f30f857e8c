"""One HTML file that needs no network: headings, paragraphs, tables and Plotly figures."""

from collections.abc import Iterable
from html import escape

from plotly.offline import get_plotlyjs

from codenames_core.reporting.parts import Aside, Caution, Chart, Finding, Folded, Heading, Part, SideBySide, Table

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
for (const folded of document.querySelectorAll("details")) folded.ontoggle = () =>
  folded.querySelectorAll(".js-plotly-plot").forEach(Plotly.Plots.resize);
"""


def page(title: str, parts: Iterable[Part]) -> str:
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{_STYLE}</style><script>{get_plotlyjs()}</script></head>\n"
        f"<body><h1>{escape(title)}</h1>\n{''.join(map(_html, parts))}<script>{_SAVE}</script></body></html>\n"
    )


def _html(part: Part) -> str:
    match part:
        case str():
            return f"<p>{escape(part)}</p>\n"
        case Heading(text):
            return f"<h2>{escape(text)}</h2>\n"
        case Caution(text):
            return f'<p class="warning">{escape(text)}</p>\n'
        case Finding(text) | Aside(text):
            return _html(text)
        case Table(rows, caption):
            title = f"<p><b>{escape(caption)}</b></p>" if caption else ""
            return f'{title}<div class="table">{rows.to_html(index=False, border=0)}</div>\n' if len(rows) else ""
        case Chart(draw=draw):
            plot = draw().to_html(include_plotlyjs=False, full_html=False, config={"displayModeBar": False})
            buttons = '<button value="svg">Save SVG</button> <button value="png">Save PNG</button>'
            return f"<figure>{plot}{buttons}</figure>\n"
        case SideBySide(charts):
            return "".join(map(_html, charts))
        case Folded(title, inside):
            return f"<details><summary>{escape(title)}</summary>{''.join(map(_html, inside))}</details>\n"
