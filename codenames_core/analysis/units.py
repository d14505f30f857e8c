"""The two units of analysis: single answers, and whole games. Each says what is observed, measured and counted.

`analyse.py` treats them alike, through `Cases`.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import ClassVar, Generic, Literal, TypeVar

import numpy as np
import pandas as pd

from codenames_core import limits
from codenames_core.analysis import game_table, notes, scoring
from codenames_core.analysis.estimation.inference import FEWEST_BOARDS, STEADY_SAMPLE, Codes, Fit, Floats, wilson
from codenames_core.analysis.estimation.measured import Measured, Observations, codes_of, places_in, uneven_studies
from codenames_core.analysis.game_table import CUT_SHORT, PLAYED_OUT, UNPLAYED, UNREADABLE
from codenames_core.analysis.notes import Unit, WhyNot
from codenames_core.analysis.results import (
    Analysis,
    AnswerAnalysis,
    AnswerCondition,
    AtGameNumber,
    GameAnalysis,
    GameCondition,
    Mean,
)
from codenames_core.errors import LabError
from codenames_core.game import GAME_MEASURES, MEASURES, guessing_rules, measure_called
from codenames_core.game.measures import WON_OF_BEGUN
from codenames_core.language.words import join, split
from codenames_core.store.clues import STAND_IN_GIVER
from codenames_core.tables import shared_answers
from codenames_core.tables.turns import ABANDONED, MODEL_FAILED, UNFINISHED

AnalysisT = TypeVar("AnalysisT", bound=Analysis, covariant=True)
MeansByCondition = Mapping[str, Mapping[str, Mean]]


class Cases(ABC, Generic[AnalysisT]):
    """The answers, or the games, of one origin."""

    unit: ClassVar[Unit]
    observed: Observations
    measures: Sequence[str]
    """The measures that get a mean in every condition."""
    compared: Sequence[str]
    """The measures on which conditions and groups are compared. The headline's is first."""
    answer_rows: "pd.Index[int]"
    """For each observation, a row of the table of answers that says which group of a split it is in."""

    @abstractmethod
    def values(self, measure: str) -> tuple[Floats, Floats | None]:
        """Each observation's value, and the best that it could have had, if the measure has a limit."""

    @abstractmethod
    def means(self, measure: str, measured: Measured) -> list[Mean]:
        """Each condition's mean, with its interval and its test against chance."""

    @abstractmethod
    def described(self, means: MeansByCondition) -> AnalysisT:
        """The analysis with its counts, its notes and these means, but no contrasts yet."""


def _check_number_of(conditions: Sequence[str]) -> None:
    if len(conditions) > limits.CONDITIONS:
        raise LabError(f"There are {len(conditions):,} conditions; at most {limits.CONDITIONS} can be compared.")


# Single answers


def answers_by_origin(answers: pd.DataFrame) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """The origin, guesser and rows of people's answers, then of each simulation's and model's. Never previews."""
    people = answers[answers["origin"] == "human"]
    if len(people):
        yield "human", "", people
    for origin in ("simulated", "model"):
        for guesser, rows in answers[answers["origin"] == origin].groupby("guesser"):
            yield origin, str(guesser), rows


def condition_order(answers: pd.DataFrame) -> list[str]:
    """People's clues before models', so that a difference reads human minus model; then by name."""
    by_model = (answers["clue_origin"] == "model").groupby(answers["condition"]).all()
    return sorted(map(str, by_model.index), key=lambda name: (by_model[name], name.lower()))


def _tasks(answers: pd.DataFrame) -> Codes:
    """Each answer's board with its team, or its board alone where the teams are what tells the conditions apart."""
    teams = answers["team"].where(answers["team"] != "", answers["targets"])
    in_order = {team: join(sorted(split(team))) for team in teams.unique()}
    tasks = codes_of(answers["board_id"].astype(str) + "\n" + teams.map(in_order).astype(str))
    is_any_shared = (answers["condition"].groupby(tasks).nunique() > 1).any()
    return tasks if is_any_shared else codes_of(answers["board_id"])


class Answers(Cases[AnswerAnalysis]):
    unit = "answer"

    def __init__(self, origin: str, guesser: str, rows: pd.DataFrame, measure: str, with_excluded: bool) -> None:
        counts = rows["excluded"] == ""
        if with_excluded:
            counts = (rows["guesses"] != "") | (rows["rule"] == guessing_rules.RATING)
        reasons = shared_answers.once(rows)["excluded"][~counts]
        self._excluded = {str(reason): int(n) for reason, n in sorted(reasons.value_counts().items())}
        self._origin, self._guesser, self._measure = origin, guesser, measure
        self._rows = rows = rows[counts]
        self._scores = scoring.scores(rows)
        self.measures, self.compared = list(dict.fromkeys([*MEASURES, measure])), [measure]
        self.answer_rows = rows.index
        names = condition_order(rows)
        _check_number_of(names)
        self.observed = Observations(
            names,
            condition=places_in(names, rows["condition"]),
            board=codes_of(rows["board_id"]),
            guesser=None if origin == "model" else codes_of(rows["participant"]),
            giver=codes_of(rows["clue_giver"]),
            answer=shared_answers.codes(rows),
            study=uneven_studies(rows),
            task=_tasks(rows),
        )

    def values(self, measure: str) -> tuple[Floats, Floats | None]:
        if measure not in MEASURES:
            return np.asarray(scoring.replies(self._rows, measure), np.float64), None
        column = MEASURES[measure].column
        return self._scores[column].to_numpy(), self._scores[f"best_{column}"].to_numpy()

    def means(self, measure: str, measured: Measured) -> list[Mean]:
        definition = measure_called(measure)
        chance = None if definition.is_reply else self._scores[f"chance_{definition.column}"].to_numpy()
        return measured.means(definition.bounds(self._most_guesses), chance)

    @cached_property
    def _most_guesses(self) -> int:
        rows = self._rows
        stopping = rows.loc[rows["rule"] == guessing_rules.STOP_AT_MISS, ["max_guesses", "number"]].drop_duplicates()
        caps = [guessing_rules.cap(most, number, limits.BOARD_WORDS) for most, number in stopping.to_numpy()]
        return max([int(rows["guesses"].str.count(r"\|").max()) + 1, *caps])

    def described(self, means: MeansByCondition) -> AnswerAnalysis:
        observed = self.observed
        named = unnamed = 0
        if observed.guesser is not None:
            is_named = observed.guesser >= 0
            named, unnamed = len(np.unique(observed.guesser[is_named])), len(np.unique(observed.answer[~is_named]))
        analysis = AnswerAnalysis(
            origin=self._origin,
            guesser=self._guesser,
            measure=self._measure,
            conditions={name: self._condition(place, means[name]) for place, name in enumerate(observed.conditions)},
            answers=len(np.unique(observed.answer)),
            participants=named + unnamed,
            boards=int(observed.board.max(initial=-1)) + 1,
            excluded=self._excluded,
        )
        return replace(analysis, notes=tuple(self._notes(analysis, unnamed))) if analysis.conditions else analysis

    def _condition(self, place: int, means: Mapping[str, Mean]) -> AnswerCondition:
        observed = self.observed
        within = observed.condition == place
        origins = set(self._rows["clue_origin"][within])
        return AnswerCondition(
            answers=len(np.unique(observed.answer[within])),
            boards=len(np.unique(observed.board[within])),
            clue_givers=len(np.unique(observed.giver[within & (observed.giver >= 0)])),
            clue_origin=origins.pop() if len(origins) == 1 else "",
            measures=means,
        )

    def _notes(self, analysis: AnswerAnalysis, unnamed: int) -> Iterator[notes.Note]:
        if self._origin != "human":
            yield notes.NotPeople(self._origin, self.unit)
        stood_in = self._rows["condition"][self._rows["clue_giver"].str.startswith(STAND_IN_GIVER)]
        if self._origin != "human" and len(stood_in):
            yield notes.StandInClues(tuple(sorted(stood_in.unique())))
        if unnamed:
            yield notes.Unnamed(unnamed, self.unit)
        fewest = min(condition.boards for condition in analysis.conditions.values())
        if not analysis.has_means():
            yield notes.Undefined(self._measure, self._what_is_lacking())
        elif fewest < FEWEST_BOARDS:
            yield notes.TooFewBoards()
        elif fewest < STEADY_SAMPLE:
            yield notes.SmallSample("boards", self.unit, fewest)
        if 0 < analysis.participants < STEADY_SAMPLE:
            yield notes.SmallSample("people", self.unit)
        yield from map(notes.Quoted, shared_answers.note(self._rows))
        if self.observed.has_equal_boards:
            yield notes.EqualBoards()
        if self._measure in MEASURES and (self._rows["rule"] == guessing_rules.STOP_AT_MISS).any():
            yield notes.StoppedAtMiss()

    def _what_is_lacking(self) -> Literal["reply", "guesses", "key", "part of key"]:
        if self._measure not in MEASURES:
            return "reply"
        if (self._rows["rule"] == guessing_rules.RATING).all():
            return "guesses"
        return "part of key" if (self._rows[["team", "targets"]] != "").any(axis=None) else "key"


# Whole games


def games_by_origin(answers: pd.DataFrame) -> Iterator[tuple[str, pd.DataFrame]]:
    """The origin and rows of the games with a person in them, then of simulated ones, then of those between models."""
    games = game_table.of_turns(answers)
    games = games[games["outcome"] != UNPLAYED]
    for origin in ("human", "simulated", "model"):
        if len(of_origin := games[games["origin"] == origin]):
            yield origin, of_origin


class Games(Cases[GameAnalysis]):
    """A pair takes the place of a guesser. It holds the clue-giver too, so that needs no term of its own."""

    unit = "game"

    def __init__(self, origin: str, games: pd.DataFrame, answers: pd.DataFrame, with_excluded: bool) -> None:
        self._origin = origin
        self._games = games = games.assign(excluded="") if with_excluded else games
        self._begun = begun = games[(games["excluded"] == "") & games["outcome"].isin([*PLAYED_OUT, *CUT_SHORT])]
        self._cut_short = int(begun["outcome"].isin(CUT_SHORT).sum())
        # People may give up when they are losing, so where games were cut short the share won is taken both ways.
        self.measures = self.compared = [name for name in GAME_MEASURES if name != WON_OF_BEGUN or self._cut_short]
        self.answer_rows = game_table.first_turns(answers, begun)
        names = sorted(games["condition"].unique(), key=str.lower)
        _check_number_of(names)
        seats = [name for people in begun["people"] for name in people.partition("|")[::2]]
        self.observed = Observations(
            names,
            condition=places_in(names, begun["condition"]),
            board=codes_of(begun["board_id"]),
            guesser=None if origin == "model" else codes_of(begun["pair"]),
            giver=np.full(len(begun), -1),
            answer=np.arange(len(begun)),
            unit=self.unit,
            players=codes_of(pd.Series(seats, dtype=object)).reshape(len(begun), 2),
            study=uneven_studies(begun),
        )

    def values(self, measure: str) -> tuple[Floats, Floats | None]:
        values = self._begun["won"].fillna(0) if measure == WON_OF_BEGUN else self._begun[measure]
        return values.to_numpy(float), np.ones(len(values)) if GAME_MEASURES[measure].is_share else None

    def means(self, measure: str, measured: Measured) -> list[Mean]:
        chance = None if measure == WON_OF_BEGUN else self._begun[f"chance_{measure}"].to_numpy(float)
        return means_of_games(self.observed, measure, self.values(measure)[0], chance)

    def described(self, means: MeansByCondition) -> GameAnalysis:
        games = self._games
        conditions = {name: self._condition(games[games["condition"] == name], means[name]) for name in means}
        return GameAnalysis(origin=self._origin, conditions=conditions, notes=tuple(self._notes(conditions)))

    def _condition(self, games: pd.DataFrame, means: Mapping[str, Mean]) -> GameCondition:
        counted = games[game_table.that_count(games)]
        outcomes = games["outcome"].value_counts()
        numbered = counted.assign(game_number=pd.to_numeric(counted["game_number"], errors="coerce"))
        return GameCondition(
            origin=self._origin,
            rules=", ".join(sorted(games["rules"].unique())),
            games=len(counted),
            abandoned=int(outcomes.get(ABANDONED, 0)),
            model_failed=int(outcomes.get(MODEL_FAILED, 0)),
            unfinished=int(outcomes.get(UNFINISHED, 0)),
            excluded=int(games["outcome"].isin([*PLAYED_OUT, UNREADABLE]).sum()) - len(counted),
            pairs=counted.loc[counted["pair"] != "", "pair"].nunique(),
            boards=counted["board_id"].nunique(),
            measures=means,
            by_game_number=tuple(
                AtGameNumber(int(rows["game_number"].iloc[0]), len(rows), rows["won"].mean(), rows["turns"].mean())
                for _, rows in numbered.groupby("game_number")
            ),
        )

    def _notes(self, conditions: Mapping[str, GameCondition]) -> Iterator[notes.Note]:
        games = self._games
        if self._origin != "human":
            yield notes.NotPeople(self._origin, self.unit)
        if unreadable := int((games["outcome"] == UNREADABLE).sum()):
            yield notes.UnreadableGames(unreadable)
        if self._cut_short:
            yield notes.CutShort(self._cut_short)
        played = [condition for condition in conditions.values() if condition.games]
        if any(condition.boards < STEADY_SAMPLE for condition in played):
            yield notes.SmallSample("boards", self.unit)
        if self._origin == "model":
            return
        if unnamed := int((game_table.that_count(games) & (games["pair"] == "")).sum()):
            yield notes.Unnamed(unnamed, self.unit)
        elif any(condition.pairs < STEADY_SAMPLE for condition in played):
            yield notes.SmallSample("people", self.unit)


def means_of_games(observed: Observations, measure: str, values: Floats, chance: Floats | None = None) -> list[Mean]:
    """Each condition's mean of one of `GAME_MEASURES`. A share gets Wilson's interval, however near an end it lies."""
    measured = observed.measured(values)
    assert measured
    if chance is not None and np.isnan(chance[~np.isnan(values)]).any():
        chance = None
    if not GAME_MEASURES[measure].is_share:
        return measured.means((1, limits.TURNS) if measure == "turns" else (0, np.inf), chance)
    return [_as_share(mean, measured.fit, cell) for cell, mean in enumerate(measured.means((0, 1), chance))]


def _as_share(mean: Mean, fit: Fit, cell: int) -> Mean:
    """The mean with Wilson's interval.

    If all games ended alike, nothing shows how far they are independent. The sample's size is then taken to be the
    number of pairs, people or boards, whichever is smallest. Games that share no board and name no person, such as
    a tournament's, are independent.
    """
    if mean.mean is None:
        return mean
    estimate, sample = fit.estimate({cell: 1}), fit.sample
    boards = sample.boards_in_cell[cell]
    people = [factor.people_in_cell[cell] for factor in (sample.guessers, *sample.players) if factor]
    are_independent = not any(people) and boards == sample.counts[cell]
    interval = estimate.share_interval()
    if are_independent or estimate.why_not is WhyNot.ALL_ALIKE:
        interval = wilson(mean.mean, float(min([boards, *filter(None, people)])))
    return replace(mean, low=interval[0], high=interval[1], note=None) if interval else mean
