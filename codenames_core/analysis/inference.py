"""Standard errors for condition means that treat boards, guessers and clue-givers as samples.

The variance of a contrast of means is the cluster-robust variance over boards (CR2), plus what answers on
different boards share through a guesser or a clue-giver. docs/methods.md gives the formulas.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit

Codes = NDArray[np.int64]
Floats = NDArray[np.float64]

FEWEST_BOARDS = 3
ALL_ALIKE = "every answer has the same score"
_NOTHING = 1e-20


@dataclass(frozen=True)
class Estimate:
    """A mean or a difference. Where the data cannot give an error, `why_not` says why."""

    value: float
    error: float | None = None
    df: float | None = None
    why_not: str = ""

    def interval(self) -> tuple[float, float] | None:
        if self.error is None:
            return None
        half = float(stdtrit(self.df, 0.975)) * self.error
        return self.value - half, self.value + half

    def share_interval(self) -> tuple[float, float] | None:
        """For a mean of zeros and ones: Wilson's, at the sample size that would give this error.

        It reaches further towards one half, where a share's error is larger than it looks from near either end.
        """
        if self.error is None:
            return None
        return wilson(self.value, self.value * (1 - self.value) / self.error**2, float(stdtrit(self.df, 0.975)))

    def p(self) -> float | None:
        """Two-sided, against zero."""
        return None if self.error is None else float(2 * stdtr(self.df, -abs(self.value) / self.error))


class _Factor:
    """How one kind of person is spread over boards and conditions. A unit is a person on a board."""

    def __init__(self, person: Codes, board: Codes, condition: Codes, shape: tuple[int, int]) -> None:
        boards, conditions = shape
        person = np.unique(person, return_inverse=True)[1]
        units, unit = np.unique(person * boards + board, return_inverse=True)
        self.board_of, self.person_of = units % boards, units // boards
        self.slot = unit * conditions + condition
        self.counts = _table(self.slot, None, len(units), conditions)
        self.people = _add_rows(self.counts, self.person_of)
        # One person is not a sample: their condition's mean is about them.
        self.sampled = (self.people > 0).sum(axis=0) > 1
        self.repeats = len(units) > len(self.people)

    def terms(self, residuals: Floats, cell_means: Floats, cell_counts: Floats) -> tuple[Floats, Floats]:
        """Covariances of the condition means from sums over people, and from sums over units."""
        totals = np.maximum(cell_counts.sum(axis=0), 1)
        sums = _table(self.slot, residuals, *self.counts.shape)
        share = self.counts / np.maximum(cell_counts[self.board_of], 1)
        # Comparing someone with the others on the same board and condition removes the noise that boards
        # add. Someone who is alone there is compared with the whole condition.
        alone = share == 1
        sums = np.where(alone, sums, sums - self.counts * cell_means[self.board_of])
        share = np.where(alone, self.people[self.person_of] / totals, share)
        scaled = _unshrink(sums, share) / totals * self.sampled
        by_person = _add_rows(scaled, self.person_of)
        return by_person.T @ by_person, scaled.T @ scaled


class Sample:
    """Who answered what, as integer codes with one entry for each answer.

    `guesser` is None where a model guessed. A negative code is an unknown person, taken to appear once.
    Entries with the same `answer` are one answer, credited to several conditions.
    """

    def __init__(
        self,
        condition: Codes,
        board: Codes,
        guesser: Codes | None,
        giver: Codes,
        conditions: int,
        answer: Codes | None = None,
    ) -> None:
        board = np.unique(board, return_inverse=True)[1]
        answer = np.arange(len(board)) if answer is None else np.unique(answer, return_inverse=True)[1]
        self.condition = condition
        self.shape = (int(board.max(initial=0)) + 1, conditions)
        self.cell = board * conditions + condition
        self.cell_counts = _table(self.cell, None, *self.shape)
        self.counts = self.cell_counts.sum(axis=0)
        self._board, self._answer = board, answer
        self._has_shared = answer.max(initial=-1) + 1 < len(answer)
        self._rows_of = [np.flatnonzero(condition == index) for index in range(conditions) if self._has_shared]

        def factor(person: Codes) -> _Factor:
            return _Factor(person, board, condition, self.shape)

        giver = _each_unknown_once(giver, answer)
        givers = factor(giver)
        if guesser is not None:
            guesser = _each_unknown_once(guesser, answer)
        self.guessers = None if guesser is None else factor(guesser)
        self.factors = [f for f in (self.guessers, givers) if f and f.repeats and f.sampled.any()]
        # Answers that share both their guesser and their giver would otherwise be counted twice.
        self.pairs = None
        if guesser is not None and len(self.factors) == 2:
            self.pairs = factor(guesser * (giver.max() + 1) + giver)
            self.pairs.sampled &= givers.sampled

    def unshared_counts(self, first: int, second: int) -> Floats | None:
        """For each board, the answers in each of two conditions that the other lacks. None if they share none."""
        if not self._has_shared:
            return None
        ours, theirs = self._rows_of[first], self._rows_of[second]
        only_ours = ours[~np.isin(self._answer[ours], self._answer[theirs])]
        only_theirs = theirs[~np.isin(self._answer[theirs], self._answer[ours])]
        if len(only_ours) == len(ours):
            return None
        counts = [np.bincount(self._board[rows], minlength=self.shape[0]) for rows in (only_ours, only_theirs)]
        return np.stack(counts, axis=1).astype(float)


class Fit:
    """The condition means of one measure, and their covariance."""

    def __init__(self, sample: Sample, values: Floats) -> None:
        self._sample = sample
        totals = np.maximum(sample.counts, 1)
        self.means = np.bincount(sample.condition, values, len(totals)) / totals
        residuals = values - self.means[sample.condition]
        self._squares = np.bincount(sample.condition, residuals**2, len(totals))
        sums = _table(sample.cell, residuals, *sample.shape)
        scaled = _unshrink(sums, sample.cell_counts / totals) / totals
        self._boards = scaled.T @ scaled
        cells = (sums / np.maximum(sample.cell_counts, 1), sample.cell_counts)
        self._people = [factor.terms(residuals, *cells) for factor in sample.factors]
        self._pairs = sample.pairs.terms(residuals, *cells) if sample.pairs else None

    def spread(self, *conditions: int) -> float:
        """The pooled standard deviation of single answers."""
        used = list(conditions)
        return float(np.sqrt(self._squares[used].sum() / max(self._sample.counts[used].sum() - len(used), 1)))

    def estimate(self, first: int, minus: int | None = None) -> Estimate:
        """One condition's mean, or the difference between two."""
        sample, used = self._sample, [first] if minus is None else [first, minus]
        weights = np.zeros(sample.shape[1])
        weights[used] = (1, -1)[: len(used)]
        value = float(weights @ self.means)
        if (sample.cell_counts[:, used] > 0).sum(axis=0).min() < FEWEST_BOARDS:
            return Estimate(value, why_not="fewer than three boards have answers")
        if sample.guessers and not sample.guessers.sampled[used].all():
            return Estimate(value, why_not="only one guesser has answered")
        unshared = None if minus is None else sample.unshared_counts(first, minus)
        if unshared is not None and unshared.any(axis=1).sum() < FEWEST_BOARDS:
            return Estimate(value, why_not="their answers differ on fewer than three boards")

        def variance(matrix: Floats) -> float:
            return float(weights @ matrix @ weights)

        over_boards = variance(self._boards)
        board_df = _degrees(sample.cell_counts[:, used])
        shared = []
        for factor, (by_person, by_unit) in zip(sample.factors, self._people, strict=True):
            sampled = [c for c in used if factor.sampled[c]]
            if not sampled:
                continue
            extra = variance(by_person) - variance(by_unit)
            if extra > _NOTHING:
                # The smaller a share of the people's scatter the term is, the less surely it is known.
                shared.append((extra, _degrees(factor.people[:, sampled]) * extra / variance(by_person)))
        if len(shared) == 2 and self._pairs:
            twice = np.clip(variance(self._pairs[0]) - variance(self._pairs[1]), 0, min(shared)[0])
            larger, smaller = max(shared), min(shared)
            shared = [larger, (smaller[0] - twice, smaller[1])]
        # Centring the boards' sums removed one board's worth of whatever all boards share.
        restore = (board_df + 1) / board_df
        if unshared is not None:  # a board on which both have the same answers says nothing of how a difference varies
            board_df = min(board_df, _degrees(unshared.sum(axis=1, keepdims=True)) + 1)
        total = over_boards + restore * sum(extra for extra, _ in shared)
        if total > _NOTHING:
            unsteadiness = over_boards**2 / board_df + sum((restore * extra) ** 2 / df for extra, df in shared)
            return Estimate(value, float(np.sqrt(total)), max(total**2 / unsteadiness, 1.0))
        # Every board has the same mean, by luck. The answers' own scatter is then the least there can be.
        counts = sample.counts[used]
        total = float((self._squares[used] / counts / (counts - 1)).sum())
        if total > _NOTHING:
            return Estimate(value, float(np.sqrt(total)), board_df)
        return Estimate(value, why_not=ALL_ALIKE)


def wilson(share: float, size: float, quantile: float) -> tuple[float, float]:
    pull = quantile**2 / size
    half = float(np.sqrt(pull * share * (1 - share) + pull**2 / 4))
    return max((share + pull / 2 - half) / (1 + pull), 0.0), min((share + pull / 2 + half) / (1 + pull), 1.0)


def holm(p_values: list[float | None]) -> list[float | None]:
    """Holm's correction for testing several things. A missing p-value is no test."""
    ranked = sorted((p, index) for index, p in enumerate(p_values) if p is not None)
    corrected, highest = list(p_values), 0.0
    for rank, (p, index) in enumerate(ranked):
        corrected[index] = highest = min(1.0, max(highest, p * (len(ranked) - rank)))
    return corrected


def _table(slots: Codes, values: Floats | None, rows: int, columns: int) -> Floats:
    return np.bincount(slots, values, rows * columns).reshape(rows, columns).astype(float)


def _add_rows(table: Floats, groups: Codes) -> Floats:
    return np.stack([np.bincount(groups, column) for column in table.T], axis=1).astype(float)


def _unshrink(sums: Floats, share: Floats) -> Floats:
    """Residuals are small where their cluster pulled the mean towards itself; this is the CR2 correction."""
    return sums / np.sqrt(np.where(share < 1, 1 - share, np.inf))


def _degrees(counts: Floats) -> float:
    """The effective number of clusters (rows), less the means that were estimated from separate ones."""
    weight = ((counts / counts.sum(axis=0)) ** 2).sum(axis=1)
    separate = 1 if (counts > 0).all(axis=1).any() else counts.shape[1]
    return max(float(weight.sum() ** 2 / (weight**2).sum()) - separate, 1.0)


def _each_unknown_once(codes: Codes, answer: Codes) -> Codes:
    return np.where(codes < 0, codes.max(initial=0) + 1 + answer, codes)
