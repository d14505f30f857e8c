"""What there is to analyse, and the variables in it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import pandas as pd

from codenames_core import limits
from codenames_core.analysis.factors import Factors, of_table
from codenames_core.analysis.levels import Variable, variable
from codenames_core.errors import LabError, did_you_mean
from codenames_core.protocol.analysis_plan import AnalysisPlan
from codenames_core.tables import columns, game_columns
from codenames_core.tables.sheet import column_name

_OUTCOMES = (*columns.SCORES, *columns.CHANCES)
_NOT_OWN = {*columns.OURS, *map(columns.of_factor, columns.OURS), *columns.TURN}
_OFFERED = (
    "number",
    "trial",
    "seconds",
    "board_id",
    "clue_giver",
    "clue_origin",
    "source_label",
    "rule",
    "flags",
    "condition",
)
_OFFERED_OF_GAMES = ("rules", "game_number", "turn")


@dataclass(frozen=True)
class Range:
    low: float
    high: float


@dataclass(frozen=True)
class Dataset:
    name: str
    answers: pd.DataFrame
    replies: pd.DataFrame
    """For each row of `answers`: what its people replied before or after the task."""
    plan: AnalysisPlan = field(default_factory=AnalysisPlan)
    identities: Mapping[str, str] = field(default_factory=dict)
    """By pseudonym: what someone has in common with themselves in another study. Never shown."""
    notes: tuple[str, ...] = ()
    is_as_planned: bool = True
    """False once it is pooled or filtered."""
    whole: "Dataset | None" = None
    """What this is a part of. A part may have too few conditions to show the factors."""

    @cached_property
    def factors(self) -> Factors:
        return self.whole.factors if self.whole else of_table(self.answers)

    def rows(self, kept: "pd.Series[bool]") -> "Dataset":
        return replace(self, answers=self.answers[kept], replies=self.replies[kept], whole=self)

    def variable(self, name: str) -> Variable:
        known = [column for column in map(str, (*self.answers, *self.replies)) if column not in _OUTCOMES]
        alike = [column for column in known if column_name(column) == column_name(name)]
        if not alike:
            for factor, levels in self.factors.items():
                if column_name(factor) == column_name(name):
                    return variable(factor, self.answers["condition"].map(levels))
            if column_name(name) in _OUTCOMES:
                raise LabError(f"'{name}' is a score, so it cannot also choose the answers.")
            hint = (
                did_you_mean(name, [*known, *self.factors])
                or f" Choose from {', '.join(self.offered()) or 'condition'}."
            )
            raise LabError(f"There is no column or question '{name}'.{hint}")
        column = name if name in alike else alike[0]
        return variable(column, (self.answers if column in self.answers else self.replies)[column])

    def offered(self) -> dict[str, Range | list[str]]:
        """The variables that a split would make sense for, with their values. The study's own come first."""
        own = [column for column in map(str, self.answers) if column not in _NOT_OWN]
        ours = [column for column in (*_OFFERED, *_OFFERED_OF_GAMES) if column in self.answers]
        found: dict[str, Range | list[str]] = {}
        for name in dict.fromkeys([*map(str, self.replies), *self.factors, *own, *ours]):
            of = self.variable(name)
            if of.number is not None and of.is_continuous:
                found[name] = Range(float(of.number.min()), float(of.number.max()))
            elif 2 <= len(of.levels) <= limits.CONDITIONS:
                found[name] = of.levels
        return found

    def cuts_games(self, by: "pd.Series[str] | pd.Series[bool]") -> bool:
        """Whether some game's turns differ in it."""
        return game_columns.has_games(self.answers) and bool((by.groupby(self.answers["game"]).nunique() > 1).any())

    def as_single_turns(self) -> "Dataset":
        return replace(self, answers=self.answers.drop(columns=["game", "rules"]))


def replies_by_row(answers: pd.DataFrame, people: pd.DataFrame) -> pd.DataFrame:
    """`people` has a column for each reply, and pseudonyms as its index.

    A clue-giver's replies have columns that end in `_giver`. A game's are those of both its players, as 'no + yes'.
    """
    people = people[~people.index.duplicated()]
    found = {}
    for question in map(str, people.columns):
        guessers, givers = (
            answers[column].map(people[question]).astype(object).fillna("") for column in ("participant", "clue_giver")
        )
        name = f"{question}_reply" if question in answers else question
        if game_columns.has_games(answers):
            both = [" + ".join(sorted(set(seats) - {""})) for seats in zip(guessers, givers, strict=True)]
            found[name] = pd.Series(both, answers.index, dtype=object)
            continue
        if (guessers != "").any() or not (givers != "").any():
            found[name] = guessers
        if (givers != "").any():
            found[f"{question}_giver"] = givers
    return pd.DataFrame(found, answers.index)
