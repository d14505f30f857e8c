"""What a reader should know about some results, as values. `reporting/prose/notes.py` has their wording."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import ClassVar, Literal, dataclass_transform

Unit = Literal["answer", "game"]
"""What one observation is."""


class WhyNot(Enum):
    """Why an estimate has no error."""

    FEW_BOARDS = auto()
    ONE_GUESSER = auto()
    ALL_ALIKE = auto()
    FEW_BOARDS_DIFFER = auto()


@dataclass_transform(frozen_default=True)
class Note:
    """Every subclass is a frozen dataclass of the facts that its sentence needs."""

    is_in_methods: ClassVar[bool] = False
    """Whether the methods paragraph ends with it."""

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True)(cls)


class Quoted(Note):
    """A sentence that came with the answers: from a zip's manifest, or from the reading of a file or a study."""

    text: str


class Credit(Quoted):
    """The citation and the terms of published data that the answers draw on."""


# On one mean, contrast or slope


class NoInterval(Note):
    """In a split, `cell` is the condition and the group that have too little."""

    why: WhyNot
    unit: Unit
    cell: tuple[str, str] | None = None


class NoScores(Note):
    condition: str


class AcrossStudies(Note):
    """No pooled study has enough of both sides of a contrast."""


class OnSharedBoards(Note):
    """The contrast uses only `shared` of the `boards`, on which all its conditions have answers."""

    shared: int
    boards: int


class AcrossBoards(Note):
    """`condition` has no answers on some boards of the contrast, and those boards are in it all the same."""

    condition: str


class PartlyCrossed(Note):
    """Only `matched` of a main effect's conditions have a counterpart at the other level."""

    matched: int
    conditions: int


class ThinConditions(Note):
    """A difference between two groups leaves out these conditions."""

    conditions: tuple[str, ...]
    unit: Unit


# On the answers, or the games, of one origin


class NotPeople(Note):
    origin: str
    unit: Unit


class StandInClues(Note):
    """In a rehearsal, a model gave clues in place of these conditions' real sources."""

    conditions: tuple[str, ...]


class Unnamed(Note):
    """Some answers or games do not say who gave or played them."""

    number: int
    unit: Unit


class Undefined(Note):
    measure: str
    lacking: Literal["reply", "guesses", "key", "part of key"]


class SmallSample(Note):
    """The smallest condition has only `number` boards, or there are only so many people, so intervals are rough."""

    of: Literal["boards", "people"]
    unit: Unit
    number: int | None = None


class TooFewBoards(Note):
    """A condition has too few for any interval."""


class EqualBoards(Note):
    """Clues were shared, so each board had the same weight in a condition's mean."""

    is_in_methods = True


class StoppedAtMiss(Note):
    """A miss ended the answers, which changes what chance stands for."""


class UnreadableGames(Note):
    games: int


class CutShort(Note):
    games: int


class WithinStudies(Note):
    """The conditions draw unevenly on the pooled studies, so differences are taken within each."""

    is_in_methods = True


# On a view


class Filtered(Note):
    is_in_methods = True
    kept: int
    answers: int
    filters: str


class FilterCutsGames(Note):
    """The filter keeps some turns of a game and not others."""


class PlanChangedLate(Note):
    is_in_methods = True


class NotPlannedMeasure(Note):
    is_in_methods = True
    planned: str


class UnknownCondition(Note):
    """A planned comparison names it, but no answer is in it."""

    name: str
    known: tuple[str, ...]


class SplitFailed(Note):
    column: str
    error: str


# On a split


class Unplanned(Note):
    """The protocol did not name it in advance."""


class SplitCutsGames(Note):
    column: str


class WithoutValue(Note):
    answers: int
    column: str


class CutAtQuartiles(Note):
    column: str


class NothingToCompare(Note):
    column: str
    groups: int


class NoInteraction(Note):
    """No comparison can be made in two of the groups."""


# On a pool


class Pooled(Note):
    """`boards` and `guessers` count those that are in more than one of the studies."""

    is_in_methods = True
    studies: tuple[str, ...]
    boards: int
    guessers: int


class QuotedPool(Quoted):
    """The sentence for `Pooled`, as a pool's zip recorded it."""

    is_in_methods = True


class OfStudy(Note):
    study: str
    note: Note


class QuestionKeptApart(Note):
    """`is_known` says whether we have the wording of both questions that share the id."""

    id: str
    study: str
    new_id: str
    is_known: bool


class CountedOnce(Note):
    answers: int


class PossibleCopy(Note):
    first: str
    second: str


class ZipFilterDropped(Note):
    study: str
