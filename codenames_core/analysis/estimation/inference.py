"""Standard errors for means that treat boards, guessers and clue-givers as samples.

The variance of a contrast of means is the cluster-robust variance over boards (CR2), plus what answers on
different boards share through a guesser or a clue-giver. docs/evidence/methods.md gives the formulas.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.special import stdtr, stdtrit

from codenames_core.analysis.notes import WhyNot

Codes = NDArray[np.int64]
Floats = NDArray[np.float64]
Weights = Mapping[int, float]
"""The weight of each cell that enters an estimate."""

FEWEST_BOARDS = 3
STEADY_SAMPLE = 10
"""With fewer boards, guessers or pairs than this, the results call their intervals rough."""
SIGNIFICANT = 0.05
NORMAL_QUANTILE = 1.959964
_NOTHING = 1e-20


@dataclass(frozen=True)
class Estimate:
    """A mean or a difference. Where the data cannot give an error, `why_not` says why."""

    value: float
    error: float | None = None
    df: float | None = None
    why_not: WhyNot | None = None

    def interval(self, level: float = 0.95) -> tuple[float, float] | None:
        if self.error is None:
            return None
        half = float(stdtrit(self.df, (1 + level) / 2)) * self.error
        return self.value - half, self.value + half

    def share_interval(self) -> tuple[float, float] | None:
        """Wilson's interval for a mean of zeros and ones, at the sample size that would give this error.

        It reaches further towards one half, where a share's error is larger than it looks from near either end.
        """
        if self.error is None:
            return None
        return wilson(self.value, self.value * (1 - self.value) / self.error**2, float(stdtrit(self.df, 0.975)))

    def p(self) -> float | None:
        """The two-sided p-value against zero."""
        return None if self.error is None else float(2 * stdtr(self.df, -abs(self.value) / self.error))

    def p_within(self, margin: float) -> float | None:
        """Schuirmann's two one-sided tests, against its being `margin` or more from zero on either side."""
        return None if self.error is None else float(stdtr(self.df, (abs(self.value) - margin) / self.error))


class _Clusters:
    """`counts` has the answers of each cluster (a row) in each cell (a column)."""

    def __init__(self, counts: Floats) -> None:
        squares = (counts / np.maximum(counts.sum(axis=0), _NOTHING)) ** 2
        self._influence = squares.sum(axis=0)
        self._overlap = squares.T @ squares

    def degrees(self, cells: Codes, weights: Floats) -> float:
        """Degrees of freedom: the effective number of clusters, less one for each set of cells that shares none."""
        squared, overlap = weights**2, self._overlap[cells[:, None], cells]
        effective = float((self._influence[cells] @ squared) ** 2 / (squared @ overlap @ squared))
        return max(effective - _separate_sets(overlap > 0), 1.0)


class _Factor:
    """How one kind of person is spread over boards and cells. A unit is a person on a board.

    `rows` says which observation each entry of `person` belongs to, where an observation can have two people.
    """

    def __init__(
        self, person: Codes, board: Codes, cell: Codes, shape: tuple[int, int], rows: Codes | None = None
    ) -> None:
        boards, cells = shape
        self._rows = slice(None) if rows is None else rows
        board, cell = board[self._rows], cell[self._rows]
        person = np.unique(person, return_inverse=True)[1]
        units, unit = np.unique(person * boards + board, return_inverse=True)
        # A slot is a unit in a cell. Most units fill one, so a table of all units by all cells would be nearly empty.
        slots, self._slot, self._counts = np.unique(unit * cells + cell, return_inverse=True, return_counts=True)
        self._unit, self._cell = slots // cells, slots % cells
        self._board, self._person = units[self._unit] % boards, units[self._unit] // boards
        self._shape = (int(person.max(initial=0)) + 1, cells)
        self._person_in_cell = self._person * cells + self._cell
        self.people_in_cell = np.bincount(np.unique(self._person_in_cell) % cells, minlength=cells)
        # One person is not a sample: their cell's mean is about them.
        self.sampled = self.people_in_cell > 1
        self.repeats = len(units) > self._shape[0]

    @cached_property
    def people(self) -> Floats:
        """Each person's answers in each cell."""
        return _table(self._person_in_cell, self._counts.astype(float), *self._shape)

    @cached_property
    def clusters(self) -> _Clusters:
        return _Clusters(self.people)

    def terms(
        self, residuals: Floats, board_means: Floats, board_counts: Floats, board_weights: Floats
    ) -> tuple[Floats, Floats]:
        """Covariances of the cells' means from sums over people, and from sums over units."""
        totals = board_counts.sum(axis=0)[self._cell]
        sums = np.bincount(self._slot, residuals[self._rows]).astype(float)
        share = self._counts / board_counts[self._board, self._cell]
        # Comparing someone with the others on the same board and cell removes the noise that boards
        # add. Someone who is alone there is compared with the whole cell.
        alone = share == 1
        sums = np.where(alone, sums, sums - self._counts * board_means[self._board, self._cell])
        share = np.where(alone, self.people[self._person, self._cell] / totals, share)
        scaled = _unshrink(sums, share) * board_weights[self._board, self._cell] / totals * self.sampled[self._cell]
        by_person = _table(self._person_in_cell, scaled, *self._shape)
        by_unit = csr_array((scaled, (self._unit, self._cell)), (self._unit[-1] + 1, self._shape[1]))
        return by_person.T @ by_person, (by_unit.T @ by_unit).toarray()


class Sample:
    """Who answered what, as integer codes with one entry for each answer.

    A cell is a condition, or its part in one group of a split. `guesser` is None where a model guessed. A negative
    code is an unknown person, taken to appear once. Entries with the same `answer` are one answer, credited to
    several conditions. For games, `guesser` is the pair, and `players` has a column for each of its two seats.
    With `equal_boards`, each board has the same weight in a cell's mean. Otherwise each answer has.
    """

    def __init__(
        self,
        cell: Codes,
        board: Codes,
        guesser: Codes | None,
        giver: Codes,
        cells: int,
        answer: Codes | None = None,
        players: Codes | None = None,
        *,
        equal_boards: bool = False,
    ) -> None:
        board = np.unique(board, return_inverse=True)[1]
        answer = np.arange(len(board)) if answer is None else np.unique(answer, return_inverse=True)[1]
        self.cell = cell
        self.shape = (int(board.max(initial=0)) + 1, cells)
        self.board_in_cell = board * cells + cell
        self.board_counts = _table(self.board_in_cell, None, *self.shape)
        self.counts = self.board_counts.sum(axis=0)
        self.boards_in_cell = (self.board_counts > 0).sum(axis=0)
        # The weight of one answer on each board in each cell. A cell's answers have a mean weight of 1.
        self.board_weights = np.ones(self.shape)
        if equal_boards:
            self.board_weights = self.counts / np.maximum(self.boards_in_cell * self.board_counts, 1)
        self.boards = _Clusters(self.board_counts * self.board_weights)
        self._board, self._answer = board, answer
        self._has_shared = answer.max(initial=-1) + 1 < len(answer)
        self._rows_of = [np.flatnonzero(cell == index) for index in range(cells) if self._has_shared]

        def factor(person: Codes) -> _Factor:
            return _Factor(person, board, cell, self.shape)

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
        # Someone who plays with several partners ties their pairs together. The second factor is each person in
        # each pair, which the pairs' own term has covered.
        self.players: list[_Factor] = []
        if guesser is not None and players is not None:
            rows, seats = np.nonzero(players >= 0)
            person = players[rows, seats]
            in_pair = person * (guesser.max() + 1) + guesser[rows]
            if len(np.unique(in_pair)) > len(np.unique(person)):
                self.players = [_Factor(codes, board, cell, self.shape, rows) for codes in (person, in_pair)]

    def means(self, values: Floats) -> Floats:
        """Each cell's mean, which is 0 if it has no answer."""
        weights = self.board_weights.ravel()[self.board_in_cell]
        sums = np.bincount(self.cell, values * weights, len(self.counts))
        return np.asarray(sums / np.maximum(self.counts, 1), np.float64)

    def why_too_few(self, used: list[int]) -> WhyNot | None:
        """Why one of these cells is too small for a standard error. None if all are large enough."""
        if self.boards_in_cell[used].min() < FEWEST_BOARDS:
            return WhyNot.FEW_BOARDS
        if self.guessers and not self.guessers.sampled[used].all():
            return WhyNot.ONE_GUESSER
        return None

    def unshared_counts(self, used: list[int], weights: Floats) -> Floats | None:
        """Each board's answers that do not cancel by being on both sides of a contrast. None if no answer cancels."""
        if not self._has_shared:
            return None
        rows = np.concatenate([self._rows_of[cell] for cell in used])
        of_row = np.repeat(weights, self.counts[used].astype(int))
        _, first_row, answer = np.unique(self._answer[rows], return_index=True, return_inverse=True)
        left = np.abs(np.bincount(answer, of_row)).round(9)
        if np.isclose(left.sum(), np.abs(of_row).sum()):
            return None
        return np.bincount(self._board[rows[first_row]], left, self.shape[0]).astype(float)


class Fit:
    """The cells' means of one measure, and their covariance."""

    def __init__(self, sample: Sample, values: Floats) -> None:
        self.sample = sample
        totals, weights = np.maximum(sample.counts, 1), sample.board_weights
        self.means = sample.means(values)
        residuals = values - self.means[sample.cell]
        self._squares = np.bincount(sample.cell, residuals**2, len(totals))
        sums = _table(sample.board_in_cell, residuals, *sample.shape)
        scaled = _unshrink(sums * weights, sample.board_counts * weights / totals) / totals
        on_boards = (sums / np.maximum(sample.board_counts, 1), sample.board_counts, weights)
        factors = [*sample.factors, *([sample.pairs] if sample.pairs else []), *sample.players]
        # Covariances of the cells' means: over boards, and then over each factor's people and over its units.
        self._terms = np.array([scaled.T @ scaled, *(term for f in factors for term in f.terms(residuals, *on_boards))])

    def spread(self, *cells: int) -> float:
        """The pooled standard deviation of single answers."""
        squares, answers = (sum(of_cell[cell] for cell in cells) for of_cell in (self._squares, self.sample.counts))
        return math.sqrt(squares / max(answers - len(cells), 1))

    def estimate(self, weighted: Weights) -> Estimate:
        """A weighted sum of the cells' means."""
        sample, used = self.sample, list(weighted)
        weights = np.array(list(weighted.values()), float)
        value = float(weights @ self.means[used])
        if why_not := sample.why_too_few(used):
            return Estimate(value, why_not=why_not)
        unshared = sample.unshared_counts(used, weights) if len(used) > 1 else None
        if unshared is not None and np.count_nonzero(unshared) < FEWEST_BOARDS:
            return Estimate(value, why_not=WhyNot.FEW_BOARDS_DIFFER)
        places = np.array(used)
        over_boards, *of_people = (self._terms[:, places[:, None], places] @ weights @ weights).tolist()
        terms = zip(of_people[::2], of_people[1::2], strict=True)
        board_df = sample.boards.degrees(places, weights)
        shared = []
        for factor in sample.factors:
            by_person, by_unit = next(terms)
            extra = by_person - by_unit
            if extra > _NOTHING:
                is_sampled = factor.sampled[places]
                people_df = factor.clusters.degrees(places[is_sampled], weights[is_sampled])
                # The smaller a share of the people's scatter the term is, the less surely it is known.
                shared.append((extra, people_df * extra / by_person))
        if len(shared) == 2:
            by_pair, by_unit = next(terms)
            twice = min(max(by_pair - by_unit, 0), min(shared)[0])
            larger, smaller = max(shared), min(shared)
            shared = [larger, (smaller[0] - twice, smaller[1])]
        if sample.players:
            (by_person, by_unit), (in_pairs, in_pairs_by_unit) = list(terms)[-2:]
            across_pairs = (by_person - by_unit) - (in_pairs - in_pairs_by_unit)
            if across_pairs > _NOTHING:
                # A game is in two people's sums, so they tell only as much as half as many separate people would.
                people_df = max(sample.players[0].clusters.degrees(places, weights) / 2, 1)
                shared.append((across_pairs * (people_df + 1) / people_df, people_df * across_pairs / by_person))
        # Centring the boards' sums removed one board's worth of whatever all boards share.
        restore = (board_df + 1) / board_df
        if unshared is not None:  # a board on which both have the same answers says nothing of how a difference varies
            board_df = min(board_df, _Clusters(unshared[:, None]).degrees(np.zeros(1, np.intp), np.ones(1)) + 1)
        total = over_boards + restore * sum(extra for extra, _ in shared)
        if total > _NOTHING:
            unsteadiness = over_boards**2 / board_df + sum((restore * extra) ** 2 / df for extra, df in shared)
            return Estimate(value, float(np.sqrt(total)), max(total**2 / unsteadiness, 1.0))
        # Every board has the same mean, by luck. The answers' own scatter is then the least there can be.
        counts = sample.counts[used]
        total = float((weights**2 * self._squares[used] / counts / (counts - 1)).sum())
        if total > _NOTHING:
            return Estimate(value, float(np.sqrt(total)), board_df)
        return Estimate(value, df=board_df, why_not=WhyNot.ALL_ALIKE)


def needs_equal_boards(condition: Codes, board: Codes, answer: Codes) -> bool:
    """Whether each board, rather than each answer, must have the same weight in a condition's mean.

    Where conditions share a clue, a board's guessers are split fewer ways, so each condition can get more answers
    there. Those are the boards on which conditions cannot differ, and plain means would shrink every difference.
    If conditions have no answer on most boards, a board has too few answers for weights to even anything out.
    """
    if len(np.unique(answer)) == len(answer):
        return False
    answered = np.unique(np.stack([condition, board]), axis=1).shape[1]
    return bool(answered > len(np.unique(condition)) * len(np.unique(board)) / 2)


def wilson(share: float, size: float, quantile: float = NORMAL_QUANTILE) -> tuple[float, float]:
    """Wilson's 95% interval for a share of `size` independent observations."""
    pull = quantile**2 / size
    half = float(np.sqrt(pull * share * (1 - share) + pull**2 / 4))
    low, high = (share + pull / 2 - half) / (1 + pull), (share + pull / 2 + half) / (1 + pull)
    return max(low, 0.0), 1.0 if share == 1 else min(high, 1.0)


def holm(p_values: list[float | None]) -> list[float | None]:
    """Holm's correction for testing several things. A missing p-value is no test."""
    ranked = sorted((p, index) for index, p in enumerate(p_values) if p is not None)
    corrected, highest = list(p_values), 0.0
    for rank, (p, index) in enumerate(ranked):
        corrected[index] = highest = min(1.0, max(highest, p * (len(ranked) - rank)))
    return corrected


def _table(slots: Codes, values: Floats | None, rows: int, columns: int) -> Floats:
    return np.bincount(slots, values, rows * columns).reshape(rows, columns).astype(float)


def _unshrink(sums: Floats, share: Floats) -> Floats:
    """The CR2 correction, which enlarges the residuals of a cluster that pulled the mean towards itself."""
    return sums / np.sqrt(np.where(share < 1, 1 - share, np.inf))


def _separate_sets(linked: NDArray[np.bool_]) -> int:
    """Into how many sets the cells fall, when those that share a cluster go together."""
    while not linked.all() and ((further := linked @ linked) != linked).any():
        linked = further
    return len(set(linked.argmax(axis=1).tolist()))


def _each_unknown_once(codes: Codes, answer: Codes) -> Codes:
    """The codes, with a new person for each answer that names nobody."""
    return np.where(codes < 0, codes.max(initial=0) + 1 + answer, codes)
