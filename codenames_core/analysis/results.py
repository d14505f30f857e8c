"""What an analysis finds. A figure that is undefined is None. `reporting/serialising.py` makes the JSON of it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import ClassVar

from codenames_core.analysis.notes import Note, Unit
from codenames_core.game import GAME_MEASURES, measure_called
from codenames_core.game.measures import Measure
from codenames_core.protocol.preregistration import Standing


@dataclass(frozen=True)
class Mean:
    """One measure in one condition: its 95% interval, and its test against chance."""

    mean: float | None = None
    low: float | None = None
    high: float | None = None
    chance: float | None = None
    effect_size: float | None = None
    p: float | None = None
    p_uncorrected: float | None = None
    note: Note | None = None
    is_near_end: bool = False

    def to_dict(self) -> dict[str, float | None]:
        """The mean and its interval alone, as the JSON of a tournament or the benchmark has them."""
        return {"mean": self.mean, "low": self.low, "high": self.high}


@dataclass(frozen=True)
class Equivalence:
    """The test that a difference is within `margin` of zero, and the 90% interval that goes with it."""

    margin: float
    low: float | None = None
    high: float | None = None
    p: float | None = None
    p_uncorrected: float | None = None


@dataclass(frozen=True)
class Contrast:
    """`a` minus `b`, which are conditions, sets of them, or levels of `factor`.

    With `by` it is an interaction: that difference in the first of the `groups`, minus that in the second.
    `p` is corrected for the size of its family; the interval is not.
    """

    a: str
    b: str
    measure: str
    difference: float | None = None
    low: float | None = None
    high: float | None = None
    effect_size: float | None = None
    p: float | None = None
    p_uncorrected: float | None = None
    note: Note | None = None
    name: str = ""
    factor: str = ""
    by: str = ""
    groups: tuple[str, ...] = ()
    weights: Mapping[str, float] = field(default_factory=dict)
    family: int = 1
    equivalence: Equivalence | None = None


@dataclass(frozen=True)
class AnswerCondition:
    answers: int
    boards: int
    clue_givers: int
    clue_origin: str
    measures: Mapping[str, Mean]


@dataclass(frozen=True)
class AtGameNumber:
    """Plain means over the pairs' first games, or their second, and so on."""

    game_number: int
    games: int
    won: float
    turns: float


@dataclass(frozen=True)
class GameCondition:
    """`games` were played to their end, and are analysed. The next four fields count the games that are not."""

    origin: str
    rules: str
    games: int
    abandoned: int
    model_failed: int
    unfinished: int
    excluded: int
    pairs: int
    boards: int
    measures: Mapping[str, Mean]
    by_game_number: tuple[AtGameNumber, ...]


@dataclass(frozen=True)
class Slope:
    """The change in a measure for each unit of a variable."""

    slope: float | None = None
    low: float | None = None
    high: float | None = None
    p: float | None = None
    note: Note | None = None


@dataclass(frozen=True)
class Trend(Slope):
    """The mean of the conditions' slopes. `interactions` are differences between them."""

    conditions: Mapping[str, Slope] = field(default_factory=dict)
    interactions: tuple[Contrast, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Analysis:
    """The conditions compared, on the answers or on the games of one origin. `measure` is that of the headline.

    Its contrasts are every pair of conditions, the protocol's comparisons, and the factors' effects.
    """

    unit: ClassVar[Unit]
    origin: str = "human"
    measure: str
    conditions: Mapping[str, AnswerCondition | GameCondition] = field(default_factory=dict)
    pairs: tuple[Contrast, ...] = ()
    planned: tuple[Contrast, ...] = ()
    effects: tuple[Contrast, ...] = ()
    notes: tuple[Note, ...] = ()

    def means(self, measure: str = "") -> dict[str, Mean]:
        """Each condition's mean of a measure, by default the headline's."""
        return {name: condition.measures[measure or self.measure] for name, condition in self.conditions.items()}

    def has_means(self, measure: str = "") -> bool:
        return any(mean.mean is not None for mean in self.means(measure).values())

    def on_headline(self, contrasts: Iterable[Contrast]) -> list[Contrast]:
        """The contrasts on the headline's measure. Games are compared on their other measures too."""
        return [contrast for contrast in contrasts if contrast.measure == self.measure]

    def definition(self, measure: str = "") -> Measure:
        """The label and scale of a measure, by default the headline's."""
        name = measure or self.measure
        return GAME_MEASURES[name] if self.unit == "game" else measure_called(name)


@dataclass(frozen=True, kw_only=True)
class AnswerAnalysis(Analysis):
    """In a study of games, each turn is an answer. `excluded` counts the answers that were left out, by reason."""

    unit = "answer"
    conditions: Mapping[str, AnswerCondition] = field(default_factory=dict)
    guesser: str = ""
    answers: int = 0
    participants: int = 0
    boards: int = 0
    excluded: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class GameAnalysis(Analysis):
    unit = "game"
    measure: str = "won"
    conditions: Mapping[str, GameCondition] = field(default_factory=dict)


@dataclass(frozen=True)
class GroupTests:
    """Whether a split's groups differ: in the conditions' differences, over all conditions, and along a line."""

    interactions: tuple[Contrast, ...] = ()
    differences: tuple[Contrast, ...] = ()
    trend: Trend | None = None


@dataclass(frozen=True)
class Split:
    """Results for each level of a column.

    It `is_factor` if each condition lies in one group. Its contrasts are then weights on whole conditions.
    """

    column: str
    exploratory: bool
    is_factor: bool
    groups: Mapping[str, "Results"]
    tests: Mapping[Unit, GroupTests]
    notes: tuple[Note, ...]

    def tests_of(self, unit: Unit) -> GroupTests:
        return self.tests.get(unit, GroupTests())

    @property
    def unit(self) -> Unit:
        """What the groups are shown in: games, unless there are none or the split cuts through them."""
        return "game" if any(group.of_games for group in self.groups.values()) else "answer"


@dataclass(frozen=True)
class Results:
    """An analysis for each unit and each origin, people's first. Origins never mix. `notes` hold for them all.

    `of_answers` is never empty, even without answers.
    """

    of_answers: tuple[AnswerAnalysis, ...]
    of_games: tuple[GameAnalysis, ...] = ()
    notes: tuple[Note, ...] = ()
    by: Split | None = None
    planned_splits: tuple[Split, ...] = ()
    standing: Standing = field(default_factory=Standing)

    @property
    def main(self) -> Analysis:
        """The analysis that leads: that of the first origin's games, or else of its answers."""
        return self.first("game" if self.of_games else "answer")

    def first(self, unit: Unit) -> Analysis:
        """The first origin's analysis of one unit. It is people's if there are any."""
        return self.of_answers[0] if unit == "answer" else next(iter(self.of_games), GameAnalysis())

    @property
    def splits(self) -> list[Split]:
        """The split that was asked for, and then the protocol's others."""
        asked = [self.by] if self.by else []
        return [*asked, *(split for split in self.planned_splits if split is not self.by)]
