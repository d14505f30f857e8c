"""Anything that is asked beside the game. docs/reference/questions.md has examples."""

import re
from collections.abc import Collection, Sequence
from itertools import count
from typing import Annotated, Literal, Self, TypeVar

from pydantic import AfterValidator, Field, ValidationInfo, model_validator

from codenames_core import limits
from codenames_core.errors import LabError
from codenames_core.game import MEASURES
from codenames_core.protocol.fields import Keyword, Line, Section, Text, first_repeat
from codenames_core.tables import columns

When = Literal["before", "after", "after_guess", "after_clue", "after_game"]
Kind = Literal["choice", "several", "scale", "grid", "number", "text"]
DEFAULT_IDS = {"comprehension": "check_{}", "questions": "q{}"}
MOST_POINTS = 21
_USUAL_SCALE = 1, 5
KINDS_WITH: dict[str, tuple[Kind, ...]] = {
    "options": ("choice", "several"),
    "rows": ("grid",),
    "labels": ("scale", "grid"),
    "min": ("scale", "grid", "number"),
    "max": ("scale", "grid", "number"),
    "accept": ("choice", "several"),
    "accept_min": ("scale", "number"),
    "accept_max": ("scale", "number"),
}


def _id(text: str) -> str:
    if not re.fullmatch(r"([A-Za-z][A-Za-z0-9_]{0,39})?", text):
        raise LabError("must be up to 40 letters, digits and underscores, starting with a letter")
    if text.lower() in columns.PARTICIPANT:
        raise LabError(f"'{text}' is already a column of the participants table")
    return text


class BaseQuestion(Section):
    """What checks and questions share. Replies are kept under `id`, so that two questions may be worded alike."""

    id: Annotated[str, AfterValidator(_id)] = ""
    """The heading of the reply's column: letters, digits and underscores. If empty, questions are numbered `q1`, `q2`
    and so on, and checks `check_1`, `check_2`."""
    text: Line
    """The question, as plain text."""
    options: tuple[Line, ...] = Field(default=(), max_length=limits.OPTIONS)
    """The options to choose from."""


class CheckQuestion(BaseQuestion):
    """A question of the comprehension check, with its right option."""

    answer: Text
    """The right option."""

    def as_question(self) -> "Question":
        options = tuple(dict.fromkeys(self.options))
        return Question.model_construct(id=self.id, text=self.text, options=options, kind="choice")

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if len(set(self.options)) < 2 or self.answer not in self.options:
            raise LabError("a check needs two or more options, and an answer that is one of them")
        return self


class Question(BaseQuestion):
    when: Annotated[When, Keyword] = "after"
    """When it is asked: before or after the whole task, or after each guess, clue or game."""
    kind: Annotated[Kind, Keyword] = Field(default_factory=lambda given: "choice" if given.get("options") else "text")
    """How people reply. If unset, it is `"choice"` for a question with options, and otherwise `"text"`."""
    required: bool = True
    """Whether people must reply to go on."""
    only_for: Annotated[Literal["guesser", "giver"], Keyword] | None = None
    """Limits a question before or after the task to one role. If unset, both roles are asked."""
    each_word: bool = False
    """Whether a question after a guess or a clue is asked once for each picked word, or each target."""
    rows: tuple[Line, ...] = Field(default=(), max_length=limits.GRID_ROWS)
    """The rows of a grid."""
    min: float | None = None
    """The lowest value of a number, a scale or a grid. If unset, a scale or a grid starts at 1."""
    max: float | None = None
    """The highest value of a number, a scale or a grid. If unset, a scale or a grid ends at 5."""
    labels: tuple[Text, ...] = ()
    """The labels of a scale or a grid: two for the ends, or one for each point."""
    accept: tuple[Line, ...] = ()
    """For screening: the options that let someone take part."""
    accept_min: float | None = None
    """For screening: the lowest reply that lets someone take part."""
    accept_max: float | None = None
    """For screening: the highest reply that lets someone take part."""

    @property
    def points(self) -> range:
        """The values of a scale or a grid."""
        lowest = _USUAL_SCALE[0] if self.min is None else int(self.min)
        highest = _USUAL_SCALE[1] if self.max is None else int(self.max)
        return range(lowest, highest + 1)

    @property
    def screens(self) -> bool:
        return bool(self.accept) or self.accept_min is not None or self.accept_max is not None

    @property
    def is_on_trial(self) -> bool:
        return self.when in ("after_guess", "after_clue", "after_game")

    @property
    def can_be_measure(self) -> bool:
        return self.when == "after_guess" and self.kind in ("scale", "grid", "number") and not self.each_word

    def parts(self, words: Sequence[str] = ()) -> dict[str, str]:
        """The column of each of its replies, with the row or the word that it is about, if any."""
        about = words if self.each_word else self.rows
        if not (self.each_word or self.rows):
            return {self.id: ""}
        return {f"{self.id}_{place}": subject for place, subject in enumerate(about, start=1)}

    def columns_among(self, given: Collection[str]) -> list[str]:
        """The question's columns. If it is asked for each word: the first, and any others that are `given`."""
        possible = self.parts([""] * limits.BOARD_WORDS)
        return [column for place, column in enumerate(possible) if column in given or not (self.each_word and place)]

    def accepts(self, reply: str) -> bool:
        """Whether a reply passes the screening. Of several chosen options, one that is accepted is enough."""
        if self.accept:
            chosen = reply.split("|") if self.kind == "several" else [reply]
            return not set(self.accept).isdisjoint(chosen)
        is_too_low = self.accept_min is not None and float(reply) < self.accept_min
        is_too_high = self.accept_max is not None and float(reply) > self.accept_max
        return not (is_too_low or is_too_high)

    @model_validator(mode="after")
    def _fits(self) -> Self:
        for key, kinds in KINDS_WITH.items():
            if self.kind not in kinds and getattr(self, key) not in (None, ()):
                raise LabError(f"'{key}' is for the kind {' or '.join(kinds)}, and this question's is {self.kind}")
        if self.kind in ("choice", "several"):
            self._check_options()
        if self.kind in ("scale", "grid"):
            self._check_scale()
        for low, high in ((self.min, self.max), (self.accept_min, self.accept_max)):
            if low is not None and high is not None and low > high:
                raise LabError(f"the lowest value, {low:g}, is above the highest, {high:g}")
        if self.screens and not (self.when == "before" and self.required):
            raise LabError("a question that screens must be required, and asked before the task")
        if self.each_word and (self.when not in ("after_guess", "after_clue") or self.kind == "grid"):
            raise LabError("only a question after a guess or a clue can be asked for each word, and not a grid")
        if self.only_for and self.is_on_trial:
            raise LabError("'only_for' is for questions before or after the task")
        return self

    def _check_options(self) -> None:
        if not self.options:
            raise LabError("it needs options")
        if twice := first_repeat(self.options):
            raise LabError(f"the option '{twice[:60]}' is there twice")
        if self.kind == "several" and any("|" in option for option in self.options):
            raise LabError("an option cannot hold |, which joins the chosen ones in exports")
        if strangers := [option for option in self.accept if option not in self.options]:
            raise LabError(f"'{strangers[0][:60]}' is accepted, but is not one of the options")

    def _check_scale(self) -> None:
        if any(end is not None and not (end.is_integer() and abs(end) <= 1000) for end in (self.min, self.max)):
            raise LabError("a scale's ends are whole numbers from -1000 to 1000")
        if not 2 <= len(self.points) <= MOST_POINTS:
            raise LabError(f"a scale has 2 to {MOST_POINTS} points; for more, ask for a number")
        if len(self.labels) not in (0, 2, len(self.points)):
            raise LabError(f"give two labels, for the ends, or one for each of the {len(self.points)} points")
        if self.kind == "grid" and not self.rows:
            raise LabError("a grid needs rows")


_Q = TypeVar("_Q", bound=BaseQuestion)


def with_ids(questions: tuple[_Q, ...], info: ValidationInfo) -> tuple[_Q, ...]:
    """Questions that have no id are numbered."""
    taken = [question.id for question in questions if question.id]
    if twice := first_repeat(taken):
        raise LabError(f"two questions have the id '{twice}'")
    numbered = map(DEFAULT_IDS[info.field_name or ""].format, count(1))
    unused = (name for name in numbered if name not in taken)
    return tuple(question.model_copy(update={"id": question.id or next(unused)}) for question in questions)


def check_columns(questions: Sequence[Question], factor_columns: Collection[str]) -> None:
    """Every reply must have a column to itself."""
    most_words = [""] * limits.BOARD_WORDS
    headed = [column for question in questions for column in {question.id, *question.parts(most_words)}]
    if twice := first_repeat(headed):
        raise LabError(f"the replies to two questions would both be in the column '{twice}'")
    taken = {*columns.OURS, *columns.GUESS, *MEASURES, *factor_columns}
    for question in questions:
        if question.is_on_trial and not taken.isdisjoint({question.id.lower(), *question.parts(most_words)}):
            raise LabError(f"'{question.id}' is already a column of the exports, so a question needs another id")


class Quality(Section):
    comprehension: Annotated[tuple[CheckQuestion, ...], AfterValidator(with_ids)] = Field(default=(), max_length=10)
    """Questions about the instructions, which people must answer rightly to begin."""
    comprehension_attempts: int = Field(default=2, ge=2, le=10)
    """How many tries people get before they leave by the `failed_comprehension` exit."""
    attention_checks: int = Field(default=0, ge=0, le=10)
    """How many extra boards tell the guesser which words to pick."""
    attention_failures: int = Field(default=2, ge=1)
    """How many failed attention checks end the study for someone."""
    fast_seconds: float = Field(default=2, ge=0)
    """An answer that takes less time than this gets the flag `fast`."""
