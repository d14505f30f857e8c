"""One measure's means by condition, with their tests against chance and against each other."""

from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np
import pandas as pd

from codenames_core.analysis.inference import Codes, Fit, Floats, Sample, holm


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


def codes_of(labels: "pd.Series[str]") -> Codes:
    return np.where(labels == "", -1, pd.factorize(labels)[0]).astype(np.int64)


def means_of(bounds: tuple[float, float], sample: Sample, fit: Fit) -> list[Mean]:
    def mean_of(condition: int) -> Mean:
        estimate = fit.estimate(condition)
        if interval := estimate.interval():
            return Mean(estimate.value, max(interval[0], bounds[0]), min(interval[1], bounds[1]))
        return Mean(estimate.value, note=estimate.why_not)

    return [mean_of(condition) if answers else Mean() for condition, answers in enumerate(sample.counts)]


def against_chance(means: list[Mean], sample: Sample, fit: Fit, values: Floats, chance: Floats) -> list[Mean]:
    same_chance = np.ptp(chance) == 0
    above = fit if same_chance else Fit(sample, values - chance)
    tested = list(means)
    for index, mean in enumerate(means):
        if mean.mean is None:
            continue
        level = float(chance[0] if same_chance else chance[sample.condition == index].mean())
        lead = replace(above.estimate(index), value=mean.mean - level)
        effect_size = _standardised(lead.value, above.spread(index))
        tested[index] = replace(mean, chance=level, effect_size=effect_size, p_uncorrected=lead.p())
    corrected = holm([mean.p_uncorrected for mean in tested])
    return [replace(mean, p=p) for mean, p in zip(tested, corrected, strict=True)]


def contrasts_of(measure: str, names: list[str], sample: Sample, fit: Fit) -> tuple[Contrast, ...]:
    found = []
    for a, b in combinations(range(len(names)), 2):
        contrast = Contrast(names[a], names[b], measure, note="the measure is undefined for one of them")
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
