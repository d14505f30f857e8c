"""A table of answers in, results out."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from codenames_core import limits
from codenames_core.analysis import game_results
from codenames_core.analysis.comparisons import Contrast, Mean, against_chance, codes_of, contrasts_of, means_of
from codenames_core.analysis.game_results import GameCondition
from codenames_core.analysis.inference import FEWEST_BOARDS, Fit, Floats, Sample
from codenames_core.analysis.scoring import check_measure, replies, scores
from codenames_core.errors import LabError, count
from codenames_core.game import guessing_rules
from codenames_core.game.measures import MEASURES, Measure, measure_called
from codenames_core.tables import rule_columns, shared_answers

ENOUGH_BOARDS = 10
ENOUGH_GUESSERS = 10
STOPPING_NOTE = (
    "A miss ended the answer. Chance stands for a guesser who picks at random until a miss or the most guesses "
    "allowed, and never stops by choice."
)


@dataclass(frozen=True)
class ConditionResult:
    answers: int
    boards: int
    clue_givers: int
    clue_origin: str
    measures: Mapping[str, Mean]


@dataclass(frozen=True)
class Results:
    """The answers of one origin. `others` holds the results of any other origins, which never mix with it."""

    origin: str = "human"
    guesser: str = ""
    measure: str = "correct"
    answers: int = 0
    participants: int = 0
    boards: int = 0
    excluded: Mapping[str, int] = field(default_factory=dict)
    conditions: Mapping[str, ConditionResult] = field(default_factory=dict)
    contrasts: tuple[Contrast, ...] = ()
    notes: tuple[str, ...] = ()
    others: tuple["Results", ...] = ()
    games: Mapping[str, GameCondition] = field(default_factory=dict)
    game_contrasts: tuple[Contrast, ...] = ()
    game_notes: tuple[str, ...] = ()

    @property
    def who(self) -> str:
        """The guessers, as charts and tables name them."""
        if self.origin == "human":
            return "People"
        label = "Simulated guessers" if self.origin == "simulated" else "Model guesser"
        return f"{label} ({self.guesser})" if self.guesser else label

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def by_origin(answers: pd.DataFrame) -> Iterator[tuple[str, str, pd.DataFrame]]:
    """People's answers, then each simulation's, then each model's. Previews are no result."""
    people = answers[answers["origin"] == "human"]
    if len(people):
        yield "human", "", people
    for origin in ("simulated", "model"):
        for guesser, rows in answers[answers["origin"] == origin].groupby("guesser"):
            yield origin, str(guesser), rows


def analyse(answers: pd.DataFrame, measure: str = "correct", *, with_excluded: bool = False) -> Results:
    """Every measure for each condition, and the differences between conditions in `measure`."""
    check_measure(answers, measure)
    measures = {**MEASURES, measure: measure_called(measure)}.values()
    each = []
    for origin, guesser, rows in by_origin(answers):
        counted = _is_given(rows) if with_excluded else rows["excluded"] == ""
        reasons = shared_answers.once(rows)["excluded"][~counted]
        left_out = {str(reason): int(n) for reason, n in sorted(reasons.value_counts().items())}
        each.append(_analyse(rows[counted], Results(origin, guesser, measure, excluded=left_out), measures))
    each = each or [Results(measure=measure)]
    for place, found in enumerate(game_results.by_origin(answers, with_excluded)):
        if place:
            each.append(_with_games(Results(found.origin, measure=measure), found))
        else:
            each[0] = _with_games(each[0], found)
    return replace(each[0], others=tuple(each[1:]))


def _with_games(results: Results, found: game_results.GameResults) -> Results:
    return replace(results, games=found.conditions, game_contrasts=found.contrasts, game_notes=found.notes)


def headline_with_excluded(answers: pd.DataFrame, measure: str) -> Results:
    """The first origin's results with nobody left out, for one measure only."""
    origin, guesser, rows = next(by_origin(answers))
    return _analyse(rows[_is_given(rows)], Results(origin, guesser, measure), [measure_called(measure)])


def _is_given(answers: pd.DataFrame) -> "pd.Series[bool]":
    return (answers["guesses"] != "") | (answers["rule"] == guessing_rules.RATING)


def condition_order(answers: pd.DataFrame) -> list[str]:
    """People's clues before models', so that a difference reads human minus model; then by name."""
    by_model = (answers["clue_origin"] == "model").groupby(answers["condition"]).all()
    return sorted(map(str, by_model.index), key=lambda name: (by_model[name], name.lower()))


def _analyse(answers: pd.DataFrame, results: Results, measures: Iterable[Measure]) -> Results:
    if answers.empty:
        return results
    names = condition_order(answers)
    if len(names) > limits.CONDITIONS:
        raise LabError(f"There are {len(names):,} conditions; at most {limits.CONDITIONS} can be compared.")
    condition = pd.Index(names).get_indexer(pd.Index(answers["condition"])).astype(np.int64)
    board, giver, guesser = (codes_of(answers[column]) for column in ("board_id", "clue_giver", "participant"))
    answer = shared_answers.codes(answers)
    scored = scores(answers)
    most_guesses = _most_guesses(answers)
    samples: dict[bytes, Sample] = {}
    means: dict[str, list[Mean]] = {}
    contrasts: tuple[Contrast, ...] = ()
    for measure in measures:
        column = replies(answers, measure.column) if measure.is_reply else scored[measure.column]
        values: Floats = np.asarray(column, np.float64)
        defined = ~np.isnan(values)
        if not defined.any():
            means[measure.name] = [Mean()] * len(names)
            continue
        key = defined.tobytes()
        if key not in samples:
            people = None if results.origin == "model" else guesser[defined]
            samples[key] = Sample(
                condition[defined], board[defined], people, giver[defined], len(names), answer[defined]
            )
        sample = samples[key]
        fit = Fit(sample, values[defined])
        each = means_of(measure.bounds(most_guesses), sample, fit)
        if not measure.is_reply:
            chance = scored[f"chance_{measure.column}"].to_numpy()
            each = against_chance(each, sample, fit, values[defined], chance[defined])
        means[measure.name] = each
        if measure.name == results.measure:
            contrasts = contrasts_of(measure.name, names, sample, fit)

    conditions = {}
    clue_origin = answers["clue_origin"].to_numpy()
    for index, name in enumerate(names):
        in_condition = condition == index
        origins = set(clue_origin[in_condition])
        conditions[name] = ConditionResult(
            answers=len(np.unique(answer[in_condition])),
            boards=len(np.unique(board[in_condition])),
            clue_givers=len(np.unique(giver[in_condition & (giver >= 0)])),
            clue_origin=origins.pop() if len(origins) == 1 else "",
            measures={measure: each[index] for measure, each in means.items()},
        )
    unnamed = len(np.unique(answer[guesser < 0])) if results.origin != "model" else 0
    results = replace(
        results,
        answers=len(np.unique(answer)),
        participants=0 if results.origin == "model" else len(np.unique(guesser[guesser >= 0])) + unnamed,
        boards=int(board.max()) + 1,
        conditions=conditions,
        contrasts=contrasts,
    )
    is_rated = bool((answers["rule"] == guessing_rules.RATING).all())
    return replace(results, notes=(*_notes(results, unnamed, is_rated), *_notes_on_rules(answers, results.measure)))


def _most_guesses(answers: pd.DataFrame) -> int:
    stopping = answers.loc[answers["rule"] == guessing_rules.STOP_AT_MISS, ["max_guesses", "number"]]
    caps = [
        guessing_rules.cap(most, number, limits.BOARD_WORDS) for most, number in stopping.drop_duplicates().to_numpy()
    ]
    return max([int(answers["guesses"].str.count(r"\|").max()) + 1, *caps])


def _notes(results: Results, unnamed: int, is_rated: bool) -> tuple[str, ...]:
    conditions = results.conditions
    notes = []
    if results.origin != "human":
        notes.append(
            f"These answers are {'simulated' if results.origin == 'simulated' else 'from a model'}, not from people."
        )
    if unnamed:
        notes.append(
            f"No participant is given for {count(unnamed, 'answer')}, so each is counted as a person of its own. "
            "If people answered more than once, the intervals may be too narrow."
        )
    fewest = min((condition.boards for condition in conditions.values()), default=0)
    if all(condition.measures[results.measure].mean is None for condition in conditions.values()):
        label = measure_called(results.measure).label
        lacking = "the boards lack the part of the key that it needs"
        if results.measure not in MEASURES:
            lacking = "these answers have no such reply"
        elif is_rated:
            lacking = "these are ratings, without guesses. Choose a reply as the measure"
        notes.append(f"'{label}' is undefined, because {lacking}.")
    elif FEWEST_BOARDS <= fewest < ENOUGH_BOARDS:
        notes.append(f"Caution: a condition has only {fewest} boards. With fewer than ten, intervals are rough.")
    elif fewest < FEWEST_BOARDS:
        notes.append("A condition has answers on fewer than three boards, which is too few for an interval.")
    if 0 < results.participants < ENOUGH_GUESSERS:
        notes.append("Caution: with fewer than ten guessers, intervals are rough.")
    return tuple(notes)


def _notes_on_rules(answers: pd.DataFrame, measure: str) -> list[str]:
    notes = [*rule_columns.cautions(answers), *shared_answers.note(answers)]
    if measure in MEASURES and (answers["rule"] == guessing_rules.STOP_AT_MISS).any():
        notes.append(STOPPING_NOTE)
    return notes
