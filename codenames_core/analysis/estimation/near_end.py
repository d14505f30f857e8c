"""Intervals for means near an end of their scale, such as the assassin's rate.

A study that happens to see few hits also sees little scatter, so a t interval is narrowest when it is most wrong.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import betainc, betaincinv, stdtrit

from codenames_core.analysis.estimation.inference import (
    NORMAL_QUANTILE,
    Estimate,
    Fit,
    Floats,
    Weights,
)
from codenames_core.analysis.notes import WhyNot

_NEAR = 0.15
"""A mean within this share of its scale from an end is near it."""
_ENOUGH_EVENTS = 25
"""From this many independent hits or misses on, the t interval is right."""
_LEAST_CORRELATION = 0.03
"""The correlation that is assumed between answers on one board, since a few hits cannot show their clusters."""


@dataclass(frozen=True)
class NearEnd:
    """Korn and Graubard's interval: Clopper and Pearson's, for as many independent answers as these are worth."""

    share: float
    size: float
    best: float

    @property
    def _hits(self) -> float:
        return self.share * self.size

    @property
    def _misses(self) -> float:
        return (1 - self.share) * self.size

    def interval(self) -> tuple[float, float]:
        low = betaincinv(self._hits, self._misses + 1, 0.025) if self._hits else 0
        high = betaincinv(self._hits + 1, self._misses, 0.975) if self._misses else 1
        return float(low * self.best), float(high * self.best)

    def p(self, against: float) -> float:
        """The p-value against a level. It is under 0.05 exactly when the interval leaves that level out."""
        level = min(against / self.best, 1)
        as_many = betainc(self._hits, self._misses + 1, level) if self._hits else 1
        as_few = betainc(self._misses, self._hits + 1, 1 - level) if self._misses else 1
        return float(min(2 * as_many, 2 * as_few, 1))


def of_cell(fit: Fit, cell: int, estimate: Estimate, best: float) -> NearEnd | None:
    """The interval for a cell's mean on a scale from 0 to `best`. None if its t interval will do."""
    if estimate.df is None or not best > 0:
        return None
    share = float(np.clip(round(estimate.value / best, 12), 0, 1))
    from_end = min(share, 1 - share)
    if from_end > (0 if estimate.why_not is WhyNot.ALL_ALIKE else _NEAR):
        return None
    sample, df = fit.sample, estimate.df
    answers = sample.counts[cell]
    cluster = (sample.board_counts[:, cell] ** 2).sum() / answers
    if sample.guessers:
        cluster = max(cluster, answers / sample.guessers.people_in_cell[cell])
        df = min(df, sample.guessers.people_in_cell[cell] - 1) if not from_end else df
    size = answers / (1 + (cluster - 1) * _LEAST_CORRELATION)
    if estimate.error and from_end:
        variance = max(estimate.error**2, fit.spread(cell) ** 2 / size)
        size = share * (1 - share) * best**2 / variance
    if size * from_end > _ENOUGH_EVENTS:
        return None
    return NearEnd(share, float(size * (NORMAL_QUANTILE / stdtrit(df, 0.975)) ** 2), best)


def difference(fit: Fit, weights: Weights, best: Floats) -> Estimate:
    """A contrast's estimate. A side without any scatter takes its error from its means' intervals."""
    estimate = fit.estimate(weights)
    unseen = 0.0
    for sign in (1, -1):
        side = [cell for cell, weight in weights.items() if weight * sign > 0]
        if side and not fit.spread(*side) > 1e-9:
            unseen += sum((weights[cell] * _width(fit, cell, best[cell])) ** 2 for cell in side)
    if not unseen or estimate.df is None:
        return estimate
    error = np.sqrt((estimate.error or 0) ** 2 + unseen / stdtrit(estimate.df, 0.975) ** 2)
    return replace(estimate, error=float(error), why_not=None)


def _width(fit: Fit, cell: int, best: float) -> float:
    found = of_cell(fit, cell, fit.estimate({cell: 1}), best)
    return float(np.ptp(found.interval())) if found else 0.0
