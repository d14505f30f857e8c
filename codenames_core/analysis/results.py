"""A table of answers in, results out."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from codenames_core import limits
from codenames_core.analysis.inference import FEWEST_BOARDS, Codes, Fit, Floats, Sample, holm
from codenames_core.analysis.scoring import scores
from codenames_core.errors import LabError, count, did_you_mean
from codenames_core.game.measures import MEASURES, Measure

ENOUGH_BOARDS = 10
ENOUGH_GUESSERS = 10


@dataclass(frozen=True)
class Mean:
    """One measure in one condition: its 95% interval, and its test against chance. None is undefined."""

    mean: float | None = None
    low: float | None = None
    high: float | None = None
    chance: float | None = None
    effect_size: float | None = None
    p: float | None = None
    p_uncorrected: float | None = None
    note: str = ""


@dataclass(frozen=True)
class ConditionResult:
    answers: int
    boards: int
    clue_givers: int
    clue_origin: str
    measures: Mapping[str, Mean]


@dataclass(frozen=True)
class Contrast:
    """`a` minus `b`. `p` is corrected for the number of contrasts; the interval is not."""

    a: str
    b: str
    measure: str
    difference: float | None = None
    low: float | None = None
    high: float | None = None
    effect_size: float | None = None
    p: float | None = None
    p_uncorrected: float | None = None
    note: str = ""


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
    if measure not in MEASURES:
        hint = did_you_mean(measure, MEASURES) or f" Choose from {', '.join(MEASURES)}."
        raise LabError(f"There is no measure '{measure}'.{hint}")
    each = []
    for origin, guesser, rows in by_origin(answers):
        counted = rows["guesses"] != "" if with_excluded else rows["excluded"] == ""
        left_out = {str(reason): int(n) for reason, n in sorted(rows["excluded"][~counted].value_counts().items())}
        each.append(_analyse(rows[counted], Results(origin, guesser, measure, excluded=left_out)))
    return replace(each[0], others=tuple(each[1:])) if each else Results(measure=measure)


def headline_with_excluded(answers: pd.DataFrame, measure: str) -> Results:
    """The first origin's results with nobody left out, for one measure only."""
    origin, guesser, rows = next(by_origin(answers))
    return _analyse(rows[rows["guesses"] != ""], Results(origin, guesser, measure), [MEASURES[measure]])


def condition_order(answers: pd.DataFrame) -> list[str]:
    """People's clues before models', so that a difference reads human minus model; then by name."""
    by_model = (answers["clue_origin"] == "model").groupby(answers["condition"]).all()
    return sorted(map(str, by_model.index), key=lambda name: (by_model[name], name.lower()))


def _codes(labels: "pd.Series[str]") -> Codes:
    return np.where(labels == "", -1, pd.factorize(labels)[0]).astype(np.int64)


def _analyse(answers: pd.DataFrame, results: Results, measures: Iterable[Measure] = MEASURES.values()) -> Results:
    if answers.empty:
        return results
    names = condition_order(answers)
    if len(names) > limits.ANALYSED_CONDITIONS:
        raise LabError(f"There are {len(names):,} conditions; at most {limits.ANALYSED_CONDITIONS} can be compared.")
    condition = pd.Index(names).get_indexer(pd.Index(answers["condition"])).astype(np.int64)
    board, giver, guesser = (_codes(answers[column]) for column in ("board_id", "clue_giver", "participant"))
    scored = scores(answers)
    most_guesses = int(answers["guesses"].str.count(r"\|").max()) + 1
    samples: dict[bytes, Sample] = {}
    means: dict[str, list[Mean]] = {}
    contrasts: tuple[Contrast, ...] = ()
    for measure in measures:
        values = scored[measure.column].to_numpy()
        chance = scored[f"chance_{measure.column}"].to_numpy()
        defined = ~np.isnan(values)
        if not defined.any():
            means[measure.name] = [Mean()] * len(names)
            continue
        key = defined.tobytes()
        if key not in samples:
            people = None if results.origin == "model" else guesser[defined]
            samples[key] = Sample(condition[defined], board[defined], people, giver[defined], len(names))
        sample = samples[key]
        fit = Fit(sample, values[defined])
        means[measure.name] = _means(measure.ceiling(most_guesses), sample, fit, values[defined], chance[defined])
        if measure.name == results.measure:
            contrasts = _contrasts(measure, names, sample, fit)

    conditions = {}
    clue_origin = answers["clue_origin"].to_numpy()
    for index, name in enumerate(names):
        in_condition = condition == index
        origins = set(clue_origin[in_condition])
        conditions[name] = ConditionResult(
            answers=int(in_condition.sum()),
            boards=len(np.unique(board[in_condition])),
            clue_givers=len(np.unique(giver[in_condition & (giver >= 0)])),
            clue_origin=origins.pop() if len(origins) == 1 else "",
            measures={measure: each[index] for measure, each in means.items()},
        )
    unnamed = int((guesser < 0).sum()) if results.origin != "model" else 0
    results = replace(
        results,
        answers=len(answers),
        participants=0 if results.origin == "model" else len(np.unique(guesser[guesser >= 0])) + unnamed,
        boards=int(board.max()) + 1,
        conditions=conditions,
        contrasts=contrasts,
    )
    return replace(results, notes=_notes(results, unnamed))


def _means(ceiling: int, sample: Sample, fit: Fit, values: Floats, chance: Floats) -> list[Mean]:
    same_chance = np.ptp(chance) == 0
    above = fit if same_chance else Fit(sample, values - chance)
    means = []
    for index, answers in enumerate(sample.counts):
        if not answers:
            means.append(Mean())
            continue
        estimate = fit.estimate(index)
        level = float(chance[0] if same_chance else chance[sample.condition == index].mean())
        lead = replace(estimate if same_chance else above.estimate(index), value=estimate.value - level)
        low, high = estimate.interval() or (None, None)
        means.append(
            Mean(
                mean=estimate.value,
                low=None if low is None else max(low, 0.0),
                high=None if high is None else min(high, float(ceiling)),
                chance=level,
                effect_size=_standardised(lead.value, above.spread(index)),
                p_uncorrected=lead.p(),
                note=estimate.why_not,
            )
        )
    corrected = holm([mean.p_uncorrected for mean in means])
    return [replace(mean, p=p) for mean, p in zip(means, corrected, strict=True)]


def _contrasts(measure: Measure, names: list[str], sample: Sample, fit: Fit) -> tuple[Contrast, ...]:
    found = []
    for a, b in combinations(range(len(names)), 2):
        contrast = Contrast(names[a], names[b], measure.name, note="the measure is undefined for one of them")
        if sample.counts[a] and sample.counts[b]:
            estimate = fit.estimate(a, minus=b)
            low, high = estimate.interval() or (None, None)
            contrast = replace(
                contrast,
                difference=estimate.value,
                low=low,
                high=high,
                effect_size=_standardised(estimate.value, fit.spread(a, b)),
                p_uncorrected=estimate.p(),
                note=estimate.why_not,
            )
        found.append(contrast)
    corrected = holm([contrast.p_uncorrected for contrast in found])
    return tuple(replace(contrast, p=p) for contrast, p in zip(found, corrected, strict=True))


def _standardised(difference: float, spread: float) -> float | None:
    return difference / spread if spread > 1e-9 else None


def _notes(results: Results, unnamed: int) -> tuple[str, ...]:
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
        label = MEASURES[results.measure].label
        notes.append(f"'{label}' is undefined, because the boards lack the part of the key that it needs.")
    elif FEWEST_BOARDS <= fewest < ENOUGH_BOARDS:
        notes.append(f"Caution: a condition has only {fewest} boards. With fewer than ten, intervals are rough.")
    elif fewest < FEWEST_BOARDS:
        notes.append("A condition has answers on fewer than three boards, which is too few for an interval.")
    if 0 < results.participants < ENOUGH_GUESSERS:
        notes.append("Caution: with fewer than ten guessers, intervals are rough.")
    return tuple(notes)
