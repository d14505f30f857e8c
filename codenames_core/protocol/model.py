"""A study's design. docs/protocol.md describes every field."""

import re
from collections import Counter
from itertools import count
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo, model_validator

from codenames_core import limits
from codenames_core.errors import LabError, did_you_mean
from codenames_core.game.board import Board
from codenames_core.game.deal import Layout
from codenames_core.game.measures import MEASURES
from codenames_core.language.words import check_word, normalise, tidy
from codenames_core.players import registry
from codenames_core.players.base import Guesser
from codenames_core.protocol.upgrades import current_format
from codenames_core.tables import columns
from codenames_core.vectors.space import DEFAULT

STORED = "stored"
"""The key, in pydantic's context, that marks a protocol from the database."""
DEFAULT_QUESTION_IDS = {"comprehension": "check_{}", "questionnaire": "question_{}"}


def _name(text: str) -> str:
    name = tidy(text)
    if not 0 < len(name) <= limits.NAME_CHARS or not name.isprintable():
        raise LabError(f"must be 1 to {limits.NAME_CHARS} printable characters")
    return name


def _word(text: str) -> str:
    check_word(normalise(text))
    return normalise(text)


def _web_address(text: str) -> str:
    try:
        parts = urlsplit(text.strip())
    except ValueError:
        parts = urlsplit("")
    if parts.scheme not in ("http", "https") or not parts.hostname:
        raise LabError("must be a web address starting with https://")
    return text.strip()


def _measure(name: str) -> str:
    if name not in MEASURES:
        raise LabError(f"must be one of {', '.join(MEASURES)}.{did_you_mean(name, MEASURES)}")
    return name


def _is_stored(info: ValidationInfo) -> bool:
    return bool(info.context and info.context[STORED])


def _currency(text: str) -> str:
    if not re.fullmatch("[A-Za-z]{3}", text):
        raise LabError("must be three letters, such as GBP")
    return text.upper()


def _question_id(text: str) -> str:
    if not re.fullmatch(r"([A-Za-z][A-Za-z0-9_]{0,39})?", text):
        raise LabError("must be up to 40 letters, digits and underscores, starting with a letter")
    if text.lower() in columns.PARTICIPANT:
        raise LabError(f"'{text}' is already a column of the participants table")
    return text


def _with_ids(questions: tuple["Question", ...], info: ValidationInfo) -> tuple["Question", ...]:
    """Questions that have no id are numbered."""
    taken = Counter(question.id for question in questions if question.id)
    if twice := [name for name, times in taken.items() if times > 1]:
        raise LabError(f"two questions have the id '{twice[0]}'")
    numbered = map(DEFAULT_QUESTION_IDS[info.field_name or ""].format, count(1))
    unused = (name for name in numbered if name not in taken)
    return tuple(question.model_copy(update={"id": question.id or next(unused)}) for question in questions)


def _guesser(name: str, info: ValidationInfo) -> str:
    return name if _is_stored(info) else registry.guesser(name).name


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _without_repeats(words: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(words))


def _without_nulls(parameters: dict[str, Any]) -> dict[str, Any]:
    """TOML has no null."""
    return {name: value for name, value in parameters.items() if value is not None}


Parameters = Annotated[dict[str, Any], AfterValidator(_without_nulls)]
Keyword = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
Name = Annotated[str, AfterValidator(_name)]
Word = Annotated[str, AfterValidator(_word)]
Text = Annotated[str, Field(max_length=limits.TEXT_CHARS), AfterValidator(str.strip)]
WebAddress = Annotated[str, Field(max_length=2000), AfterValidator(_web_address)]
VectorNames = Annotated[tuple[str, ...], BeforeValidator(_as_list), Field(min_length=1)]
Outcome = Literal["completed", "no_consent", "screened_out", "failed_checks", "full", "closed"]
RecruiterName = Literal["link", "prolific", "connect", "sona", "mturk"]
ClueSource = Literal["researcher", "file", "model", "crowd"]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)


class Boards(Section):
    count: int = Field(default=10, ge=1, le=limits.BOARDS)
    team: int = Field(default=9, ge=1)
    opponent: int = Field(default=8, ge=0)
    neutral: int = Field(default=7, ge=0)
    assassin: int = Field(default=1, ge=0)
    pool: Annotated[tuple[Word, ...], AfterValidator(_without_repeats)] = Field(
        default=(), max_length=limits.POOL_WORDS
    )

    @property
    def size(self) -> int:
        return self.team + self.opponent + self.neutral + self.assassin

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if not self.team < self.size <= limits.BOARD_WORDS:
            raise LabError(f"a board needs a word that is not the team's, and {limits.BOARD_WORDS} words at most")
        return self


class ListedBoard(Section):
    id: Annotated[str, Field(min_length=1, max_length=limits.ID_CHARS)]
    words: tuple[Word, ...]
    team: tuple[Word, ...] = ()
    opponent: tuple[Word, ...] = ()
    assassin: tuple[Word, ...] = ()
    targets: tuple[Word, ...] = ()

    def board(self) -> Board:
        return Board(self.id, self.words, self.team or self.targets, self.opponent, self.assassin, self.targets)

    @model_validator(mode="after")
    def _fits(self) -> Self:
        self.board()
        return self


class Clues(Section):
    number: Annotated[int, Field(ge=1, le=limits.BOARD_WORDS)] | Literal["any"] = 2
    targets: Annotated[Literal["free", "assigned"], Keyword] = "free"
    proper_nouns: bool = True
    per_board: int = Field(default=1, ge=1, le=100)
    boards_per_giver: int | None = Field(default=None, ge=1)

    @property
    def fixed_number(self) -> int | None:
        return None if self.number == "any" else self.number

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if self.targets == "assigned" and self.number == "any":
            raise LabError("assigned targets need a fixed number")
        return self


class Condition(Section):
    name: Name
    source: Annotated[ClueSource, Keyword]
    spymaster: Annotated[str, Keyword] | None = None
    parameters: Parameters = {}
    vectors: VectorNames = DEFAULT

    @model_validator(mode="after")
    def _fits(self, info: ValidationInfo) -> Self:
        if (self.source == "model") != (self.spymaster is not None):
            raise LabError('a condition has a spymaster if, and only if, its source is "model"')
        if self.spymaster is not None and not _is_stored(info):
            registry.spymaster(self.spymaster, self.parameters)
        return self


class Guessing(Section):
    design: Annotated[Literal["within", "between"], Keyword] = "within"
    boards_per_person: int | None = Field(default=None, ge=1)
    quota: int | None = Field(default=None, ge=1)
    min_guesses: int | None = Field(default=None, ge=1)
    max_guesses: int | None = Field(default=None, ge=1)
    practice: bool = True
    idle_minutes: float = Field(default=15, gt=0, le=525_600)

    def most(self, number: int) -> int:
        """How many words a model or a simulated guesser picks."""
        return self.bounds(max(number, 1))[1]

    def bounds(self, number: int) -> tuple[int, int]:
        """The fewest and the most guesses that answer a clue for `number` words."""
        fewest = self.min_guesses or min(number, self.max_guesses or number)
        return fewest, self.max_guesses or max(number, fewest)

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if self.min_guesses and self.max_guesses and self.min_guesses > self.max_guesses:
            raise LabError("min_guesses is more than max_guesses")
        return self


class Analysis(Section):
    measure: Annotated[str, Keyword, AfterValidator(_measure)] = "correct"
    model_guesser: Annotated[str, Keyword, AfterValidator(_guesser)] = "nearest"
    parameters: Parameters = {}
    vectors: VectorNames = DEFAULT

    @model_validator(mode="after")
    def _fits(self, info: ValidationInfo) -> Self:
        if not _is_stored(info):
            self.guesser(self.model_guesser)
        return self

    def guesser(self, name: str) -> Guesser:
        """The parameters are those of `model_guesser` alone."""
        return registry.guesser(name, self.parameters if name == self.model_guesser else {})


class Texts(Section):
    """An empty text stands for the standard wording."""

    consent: Text = ""
    instructions: Text = ""
    giver_instructions: Text = ""
    debrief: Text = ""
    ask_no_ai: bool = True


class Question(Section):
    """Replies are kept under `id`, so that two questions may be worded alike."""

    id: Annotated[str, AfterValidator(_question_id)] = ""
    text: Annotated[Text, Field(min_length=1)]
    options: tuple[Annotated[Text, Field(min_length=1)], ...] = Field(default=(), max_length=20)


class CheckQuestion(Question):
    answer: Text

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if len(set(self.options)) < 2 or self.answer not in self.options:
            raise LabError("a check needs two or more options, and an answer that is one of them")
        return self


class Quality(Section):
    comprehension: Annotated[tuple[CheckQuestion, ...], AfterValidator(_with_ids)] = Field(default=(), max_length=10)
    comprehension_attempts: int = Field(default=2, ge=2, le=10)
    attention_checks: int = Field(default=0, ge=0, le=10)
    attention_failures: int = Field(default=2, ge=1)
    fast_seconds: float = Field(default=2, ge=0)
    questionnaire: Annotated[tuple[Question, ...], AfterValidator(_with_ids)] = Field(default=(), max_length=10)


class Exclusions(Section):
    """Rules that leave a finished guesser out of the results and free their place. None affects their pay."""

    min_median_seconds: float | None = Field(default=None, gt=0)
    max_attention_failed: int | None = Field(default=None, ge=0)
    max_fast: int | None = Field(default=None, ge=0)
    max_left_tab: int | None = Field(default=None, ge=0)


class Recruiting(Section):
    recruiter: Annotated[RecruiterName, Keyword] = "link"
    codes: dict[Outcome, Name] = {}
    redirects: dict[Outcome, WebAddress] = {}
    pay: float | None = Field(default=None, ge=0)
    currency: Annotated[str, AfterValidator(_currency)] = "GBP"
    minimum_hourly: float | None = Field(default=None, ge=0)
    bonus_per_correct: float = Field(default=0, ge=0)
    bonus_file_rows: int = Field(default=200, ge=1)


class Protocol(Section):
    format: int = Field(default_factory=current_format)
    name: Name = "study"
    description: Text = ""
    seed: int | None = Field(default=None, ge=0, lt=2**53)
    boards: Boards = Boards()
    clues: Clues = Clues()
    conditions: tuple[Condition, ...] = Field(min_length=1, max_length=limits.CONDITIONS)
    guessing: Guessing = Guessing()
    analysis: Analysis = Analysis()
    texts: Texts = Texts()
    quality: Quality = Quality()
    exclusions: Exclusions = Exclusions()
    recruiting: Recruiting = Recruiting()
    giver_recruiting: Recruiting = Recruiting()
    board: tuple[ListedBoard, ...] = Field(default=(), max_length=limits.BOARDS)

    @model_validator(mode="after")
    def _fits(self) -> Self:
        for kind, names in (
            ("conditions", [condition.name.lower() for condition in self.conditions]),
            ("boards", [board.id for board in self.board]),
        ):
            if twice := [name for name, times in Counter(names).items() if times > 1]:
                raise LabError(f"two {kind} are called '{twice[0]}'")
        return self

    @property
    def layout(self) -> Layout:
        assigned = self.clues.fixed_number if self.clues.targets == "assigned" else None
        boards = self.boards
        return Layout(boards.team, boards.opponent, boards.neutral, boards.assassin, assigned or 0)

    @property
    def crowd_conditions(self) -> list[str]:
        return [condition.name for condition in self.conditions if condition.source == "crowd"]

    def condition(self, name: str) -> Condition:
        for condition in self.conditions:
            if condition.name.lower() == tidy(name).lower():
                return condition
        names = [condition.name for condition in self.conditions]
        hint = did_you_mean(name, names) or f" It has: {', '.join(names)}."
        raise LabError(f"The study has no condition '{name}'.{hint}")

    def recruiting_for(self, role: str) -> Recruiting:
        return self.giver_recruiting if role == "giver" else self.recruiting
