"""What the kinds of step that ask questions share."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from codenames_core import limits
from codenames_core.errors import LabError
from codenames_core.flow.step_kind import Reply, Screen
from codenames_core.protocol.model import Question

_Typed = Annotated[str, Field(max_length=limits.FREE_ANSWER_CHARS)]
_MISFIT = "These answers do not fit the questions. Please reload the page."


class Choices(Reply):
    """For each question: an option's place, typed text, or None."""

    choices: list[int | _Typed | None] = Field(default=[], max_length=10)


def shown(questions: Sequence[Question]) -> Screen:
    listed = [{"text": question.text, "options": list(question.options)} for question in questions]
    return {"questions": listed, "maxLength": limits.FREE_ANSWER_CHARS}


def chosen(questions: Sequence[Question], reply: Choices) -> dict[str, str | None]:
    """Each question's reply as text, under its id; None where it was left blank."""
    if len(reply.choices) != len(questions):
        raise LabError(_MISFIT)
    return {question.id: _as_text(question, choice) for question, choice in zip(questions, reply.choices, strict=True)}


def _as_text(question: Question, choice: int | str | None) -> str | None:
    if choice is None:
        return None
    if isinstance(choice, int) and 0 <= choice < len(question.options):
        return question.options[choice]
    if isinstance(choice, str) and not question.options:
        encodable = choice.encode(errors="replace").decode()
        printable = "".join(character for character in encodable if character >= " " or character == "\n")
        return printable.strip() or None
    raise LabError(_MISFIT)
