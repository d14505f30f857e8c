"""Whole games by condition. Pairs and boards are the samples, as guessers and boards are for single answers."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from codenames_core import limits
from codenames_core.analysis import comparisons, game_table
from codenames_core.analysis.comparisons import Design, Family
from codenames_core.analysis.findings import AtGameNumber, Contrast, GameCondition, Mean, Results
from codenames_core.analysis.game_table import MEASURES, PLAYED_OUT, UNREADABLE
from codenames_core.analysis.inference import ALL_ALIKE, NORMAL_QUANTILE, Fit, Floats, wilson
from codenames_core.analysis.measured import Observations, codes_of, places_in
from codenames_core.errors import LabError, count
from codenames_core.game.match import STUCK
from codenames_core.tables import game_columns
from codenames_core.tables.turns import ABANDONED, MODEL_FAILED, UNFINISHED

_ENOUGH = 10


def by_origin(answers: pd.DataFrame, with_excluded: bool = False) -> Iterator[tuple[str, pd.DataFrame]]:
    """Games with a person in them, then simulated ones, then those between models."""
    games = game_table.of_turns(answers)
    for origin in ("human", "simulated", "model"):
        of_origin = games[games["origin"] == origin]
        if len(of_origin):
            yield origin, of_origin.assign(excluded="") if with_excluded else of_origin


def that_count(games: pd.DataFrame) -> pd.DataFrame:
    return games[(games["excluded"] == "") & games["outcome"].isin(PLAYED_OUT)]


def observations(games: pd.DataFrame, names: Sequence[str]) -> Observations:
    """A pair takes the place of a guesser. It holds the clue-giver too, so that needs no term of its own."""
    pair = None if (games["origin"] == "model").all() else codes_of(games["pair"])
    condition, each = places_in(names, games["condition"]), np.arange(len(games))
    return Observations(names, condition, codes_of(games["board_id"]), pair, np.full(len(games), -1), each)


def values_of(games: pd.DataFrame, measure: str) -> tuple[Floats, Floats | None]:
    """Each game's value, and the best that it could have had."""
    return games[measure].to_numpy(float), None if measure == "turns" else np.ones(len(games))


def added_to(results: Results, games: pd.DataFrame, design: Design) -> Results:
    """The games are of one origin."""
    names = sorted(games["condition"].unique(), key=str.lower)
    if len(names) > limits.CONDITIONS:
        raise LabError(f"There are {len(names):,} conditions; at most {limits.CONDITIONS} can be compared.")
    counted = that_count(games)
    observed = observations(counted, names)
    means: dict[str, list[Mean]] = {measure: [Mean()] * len(names) for measure in MEASURES}
    families: list[list[Contrast]] = [[], [], []]
    for measure in MEASURES:
        if measured := observed.measured(*values_of(counted, measure)):
            means[measure] = means_of(
                observed, measure, *(counted[c].to_numpy(float) for c in (measure, f"chance_{measure}"))
            )
            for family, tested in zip(families, comparisons.tested(design, measured, names, measure), strict=True):
                family += tested
    conditions = {}
    for index, name in enumerate(names):
        measures = {measure: each[index] for measure, each in means.items()}
        conditions[name] = _condition(
            games[games["condition"] == name], counted[counted["condition"] == name], measures
        )
    contrasts, planned, effects = map(worded_for_games, families)
    notes = tuple(_notes(games, counted, conditions, games["origin"].iloc[0]))
    return replace(
        results,
        games=conditions,
        game_contrasts=contrasts,
        game_planned=planned,
        game_effects=effects,
        game_notes=notes,
    )


def means_of(observed: Observations, measure: str, values: Floats, chance: Floats) -> list[Mean]:
    measured = observed.measured(values)
    assert measured
    has_chance = not np.isnan(chance[~np.isnan(values)]).any()
    means = measured.means((1, limits.TURNS) if measure == "turns" else (0, 1), chance if has_chance else None)
    if measure != "turns":
        means = [_as_share(mean, measured.fit, cell) for cell, mean in enumerate(means)]
    return [replace(mean, note=_of_games(mean.note)) for mean in means]


def _as_share(mean: Mean, fit: Fit, cell: int) -> Mean:
    """With Wilson's interval. Where all games ended alike, nothing shows how far they are independent, so the fewer of
    pairs and boards is taken as the sample's size."""
    if mean.mean is None:
        return mean
    interval = fit.estimate({cell: 1}).share_interval()
    if mean.note == ALL_ALIKE:
        size, pairs = fit.sample.boards_in_cell[cell], fit.sample.guessers
        interval = wilson(mean.mean, float(min(size, pairs.people_in_cell[cell]) if pairs else size), NORMAL_QUANTILE)
    return replace(mean, low=interval[0], high=interval[1], note="") if interval else mean


def worded_for_games(contrasts: Sequence[Contrast]) -> Family:
    return tuple(replace(contrast, note=_of_games(contrast.note)) for contrast in contrasts)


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


def notes_on_random_moves(answers: pd.DataFrame) -> list[str]:
    """A tournament plays on where a model cannot move."""
    if "note" not in answers or not game_columns.has_games(answers):
        return []
    is_stuck = answers["note"].astype(str).str.contains(STUCK, regex=False)
    return [
        f"Caution: in '{name}', {int(turns.sum()):,} of {count(len(turns), 'turn')} had a move made at random, "
        "because the model gave none. The column note says why."
        for name, turns in is_stuck.groupby(answers["condition"])
        if turns.any()
    ]


def _notes(
    games: pd.DataFrame, counted: pd.DataFrame, conditions: Mapping[str, GameCondition], origin: str
) -> Iterator[str]:
    if origin != "human":
        yield f"These games are {'simulated' if origin == 'simulated' else 'between models'}: no person played."
    if unreadable := int((games["outcome"] == UNREADABLE).sum()):
        yield f"Left out {count(unreadable, 'game')} whose turns do not follow the rules, or are not all there."
    if cut_short := sum(condition.abandoned for condition in conditions.values()):
        yield (
            f"{count(cut_short, 'game was', 'games were')} cut short, and only games that were played to their end "
            "count. If people give up more often when they are losing, the share won is too high."
        )
    if failed := sum(condition.model_failed for condition in conditions.values()):
        yield (
            f"Left out {count(failed, 'game')} in which the model made no move. If it fails more often in hard "
            "positions, the share won is too high."
        )
    played = [condition for condition in conditions.values() if condition.games]
    if any(condition.boards < _ENOUGH for condition in played):
        yield "Caution: a condition has fewer than ten boards, so intervals are rough. Under three there are none."
    if origin != "model" and (counted["pair"] == "").any():
        yield "Some games name no players, so each counts as a pair of its own. The intervals may be too narrow."
    elif origin != "model" and any(condition.pairs < _ENOUGH for condition in played):
        yield "Caution: a condition has fewer than ten pairs, so intervals are rough."
