"""A preregistration as a document, and as a Markdown or an HTML file."""

from codenames_core.errors import LabError
from codenames_core.protocol.preregistration import Preregistration
from codenames_core.reporting.parts import Section, Text
from codenames_core.reporting.renderers import as_html, as_markdown

MARKDOWN = ".md"


def sections(text: Preregistration) -> list[Section]:
    answers = (
        Section(f"{number}) {answer.question}", [Text(paragraph) for paragraph in answer.paragraphs])
        for number, answer in enumerate(text.answers, start=1)
    )
    return [Section("", [Text(text.introduction, "aside")]), *answers]


def contents(text: Preregistration, ending: str) -> bytes:
    """The preregistration as a file with this ending, or as Markdown if there is none."""
    if ending.lower() not in ("", MARKDOWN, ".html"):
        raise LabError(f"The preregistration is written as {MARKDOWN} or .html, not as {ending}.")
    render = as_html if ending.lower() == ".html" else as_markdown
    return render(f"Preregistration: {text.title}", sections(text)).encode()
