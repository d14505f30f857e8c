"""Whole games by condition. Pairs and boards are the samples, as guessers and boards are for single answers."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from codenames_core import limits
from codenames_core.analysis import game_table
from codenames_core.analysis.comparisons import Contrast, Mean, against_chance, codes_of, contrasts_of, means_of
from codenames_core.analysis.game_table import MEASURES, PLAYED_OUT, UNREADABLE
from codenames_core.analysis.inference import ALL_ALIKE, Codes, Fit, Sample, wilson
from codenames_core.errors import LabError, count
from codenames_core.tables.turns import ABANDONED, MODEL_FAILED, UNFINISHED

_NORMAL_QUANTILE = 1.959964
_ENOUGH = 10


@dataclass(frozen=True)
class AtGameNumber:
    """Plain means over the pairs' first games, or their second, and so on."""

    game_number: int
    games: int
    won: float
    turns: float


@dataclass(frozen=True)
class GameCondition:
    """`games` were played to their end, and count. The next four counts are those of the others."""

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
class GameResults:
    origin: str
    conditions: Mapping[str, GameCondition]
    contrasts: tuple[Contrast, ...]
    notes: tuple[str, ...]


def by_origin(answers: pd.DataFrame, with_excluded: bool = False) -> Iterator[GameResults]:
    """Games with a person in them, then simulated ones, then those between models."""
    games = game_table.of_turns(answers)
    for origin in ("human", "simulated", "model"):
        of_origin = games[games["origin"] == origin]
        if len(of_origin):
            yield _analyse(of_origin.assign(excluded="") if with_excluded else of_origin, origin)


def _analyse(games: pd.DataFrame, origin: str) -> GameResults:
    names = sorted(games["condition"].unique(), key=str.lower)
    if len(names) > limits.CONDITIONS:
        raise LabError(f"There are {len(names):,} conditions; at most {limits.CONDITIONS} can be compared.")
    counted = games[(games["excluded"] == "") & games["outcome"].isin(PLAYED_OUT)]
    means, contrasts = {}, list[Contrast]()
    for measure in MEASURES:
        means[measure], differences = _estimates(counted.dropna(subset=measure), measure, names, origin)
        contrasts += differences
    conditions = {}
    for index, name in enumerate(names):
        measures = {measure: each[index] for measure, each in means.items()}
        conditions[name] = _condition(
            games[games["condition"] == name], counted[counted["condition"] == name], measures
        )
    return GameResults(origin, conditions, tuple(contrasts), tuple(_notes(games, counted, conditions, origin)))


def sample_of(condition: Codes, board: Codes, pair: Codes | None, conditions: int) -> Sample:
    """A pair takes the place of a guesser. It holds the clue-giver too, so that needs no term of its own."""
    return Sample(condition, board, pair, np.full(len(board), -1), conditions)


def _estimates(
    games: pd.DataFrame, measure: str, names: list[str], origin: str
) -> tuple[list[Mean], tuple[Contrast, ...]]:
    if games.empty:
        return [Mean()] * len(names), ()
    condition = pd.Index(names).get_indexer(pd.Index(games["condition"])).astype(np.int64)
    pair = None if origin == "model" else codes_of(games["pair"])
    sample = sample_of(condition, codes_of(games["board_id"]), pair, len(names))
    values, chance = (games[column].to_numpy(float) for column in (measure, f"chance_{measure}"))
    fit = Fit(sample, values)
    means = means_of((1, limits.TURNS), sample, fit) if measure == "turns" else _shares(sample, fit)
    if not np.isnan(chance).any():
        means = against_chance(means, sample, fit, values, chance)
    return (
        [replace(mean, note=_of_games(mean.note)) for mean in means],
        tuple(replace(found, note=_of_games(found.note)) for found in contrasts_of(measure, names, sample, fit)),
    )


def _shares(sample: Sample, fit: Fit) -> list[Mean]:
    """Where all games ended alike, nothing shows how far they are independent, so the fewer of pairs and boards is
    taken as the sample's size."""
    sizes = (sample.cell_counts > 0).sum(axis=0)
    if sample.guessers:
        sizes = np.minimum(sizes, (sample.guessers.people > 0).sum(axis=0))
    means = []
    for condition, size in enumerate(sizes):
        estimate = fit.estimate(condition)
        interval = estimate.share_interval()
        if estimate.why_not == ALL_ALIKE:
            interval = wilson(estimate.value, float(size), _NORMAL_QUANTILE)
        with_interval = Mean(estimate.value, *interval) if interval else Mean(estimate.value, note=estimate.why_not)
        means.append(with_interval if size else Mean())
    return means


def _of_games(why_no_interval: str) -> str:
    return why_no_interval.replace("guesser has answered", "pair has played").replace("answer", "game")


def _condition(games: pd.DataFrame, counted: pd.DataFrame, measures: Mapping[str, Mean]) -> GameCondition:
    outcomes = games["outcome"].value_counts()
    numbered = counted.assign(game_number=pd.to_numeric(counted["game_number"], errors="coerce"))
    return GameCondition(
        origin=games["origin"].iloc[0],
        rules=", ".join(sorted(games["rules"].unique())),
        games=len(counted),
        abandoned=int(outcomes.get(ABANDONED, 0)),
        model_failed=int(outcomes.get(MODEL_FAILED, 0)),
        unfinished=int(outcomes.get(UNFINISHED, 0)),
        excluded=int(games["outcome"].isin([*PLAYED_OUT, UNREADABLE]).sum()) - len(counted),
        pairs=counted.loc[counted["pair"] != "", "pair"].nunique(),
        boards=counted["board_id"].nunique(),
        measures=measures,
        by_game_number=tuple(
            AtGameNumber(int(rows["game_number"].iloc[0]), len(rows), rows["won"].mean(), rows["turns"].mean())
            for _, rows in numbered.groupby("game_number")
        ),
    )


def _notes(
    games: pd.DataFrame, counted: pd.DataFrame, conditions: Mapping[str, GameCondition], origin: str
) -> Iterator[str]:
    if origin != "human":
        yield f"These games are {'simulated' if origin == 'simulated' else 'between models'}: no person played."
    if unreadable := int((games["outcome"] == UNREADABLE).sum()):
        yield f"Left out {count(unreadable, 'game')} whose turns do not follow the rules, or are not all there."
    if cut_short := sum(condition.abandoned + condition.model_failed for condition in conditions.values()):
        yield (
            f"{count(cut_short, 'game was', 'games were')} cut short, and only games that were played to their end "
            "count. If people give up more often when they are losing, the share won is too high."
        )
    played = [condition for condition in conditions.values() if condition.games]
    if any(condition.boards < _ENOUGH for condition in played):
        yield "Caution: a condition has fewer than ten boards, so intervals are rough. Under three there are none."
    if origin != "model" and (counted["pair"] == "").any():
        yield "Some games name no players, so each counts as a pair of its own. The intervals may be too narrow."
    elif origin != "model" and any(condition.pairs < _ENOUGH for condition in played):
        yield "Caution: a condition has fewer than ten pairs, so intervals are rough."
