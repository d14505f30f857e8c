"""A document as text for a terminal, as Markdown, or as one HTML file that needs no network.

pages/results.py shows it in the app.
"""

import re
from collections.abc import Iterable
from html import escape

from plotly.offline import get_plotlyjs

from codenames_core.reporting.parts import Chart, Controls, Folded, Part, Section, SideBySide, Table, Text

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


def as_text(sections: Iterable[Section]) -> str:
    paragraphs = []
    for section in sections:
        if shown := list(filter(None, map(_text, section.parts))):
            paragraphs += [f"== {section.title} ==", *shown] if section.title else shown
    return "\n\n".join(paragraphs)


def _text(part: Part) -> str:
    match part:
        case Text(text):
            return text
        case Table(rows, caption) if len(rows):
            return f"{caption}\n{rows.to_string(index=False)}".lstrip("\n")
        case Folded(title, is_in_json=True):
            return f"{title}: see --json."
    return ""


def as_markdown(title: str, sections: Iterable[Section]) -> str:
    """A document as Markdown. It may have only headings and text."""
    paragraphs = [f"# {markdown_text(title)}"]
    for section in sections:
        paragraphs += [f"## {markdown_text(section.title, starts_line=False)}"] if section.title else []
        paragraphs += [markdown_text(_text(part)) for part in section.parts]
    return "\n\n".join(paragraphs) + "\n"


def markdown_text(text: str, *, starts_line: bool = True) -> str:
    """Users' text on one line, with nothing in it that Markdown would act on."""
    escaped = re.sub(r"[\\`*_\[\]<>|~$&#]", r"\\\g<0>", " ".join(text.split()))
    return re.sub(r"^(\d*)([-+=.)])(?= |$|[-=])", r"\1\\\2", escaped) if starts_line else escaped


def as_html(title: str, sections: Iterable[Section]) -> str:
    body = [f"<h1>{escape(title)}</h1>\n"]
    for section in sections:
        if shown := "".join(map(_html, section.parts)):
            body.append(f"<h2>{escape(section.title)}</h2>\n{shown}" if section.title else shown)
    has_charts = any("<figure>" in html for html in body)
    library = f"<script>{get_plotlyjs()}</script>" if has_charts else ""
    return (
        '<!doctype html><html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escape(title)}</title><style>{_STYLE}</style>{library}</head>\n"
        f"<body>{''.join(body)}<script>{_SAVE}</script></body></html>\n"
    )


def _html(part: Part) -> str:
    match part:
        case Text(text, "caution"):
            return f'<p class="warning">{escape(text)}</p>\n'
        case Text(text):
            return f"<p>{escape(text)}</p>\n"
        case Table(rows, caption):
            title = f"<p><b>{escape(caption)}</b></p>" if caption else ""
            return f'{title}<div class="table">{rows.to_html(index=False, border=0)}</div>\n' if len(rows) else ""
        case Chart(name, draw=draw, caption=caption):
            plot = draw().to_html({"displayModeBar": False}, include_plotlyjs=False, full_html=False, div_id=name)
            buttons = '<button value="svg">Save SVG</button> <button value="png">Save PNG</button>'
            return f"<figure>{plot}{buttons}</figure>\n" + (_html(Text(caption)) if caption else "")
        case SideBySide(charts):
            return "".join(map(_html, charts))
        case Folded(title, inside):
            return f"<details><summary>{escape(title)}</summary>{''.join(map(_html, inside))}</details>\n"
        case Controls():
            return ""
