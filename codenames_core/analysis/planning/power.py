"""The chance that a study's analysis finds a difference, or shows that there is none that matters.

The analysis estimates its standard error from the boards and from the people, and with few of either that estimate
is unsteady. So the power is averaged over the errors that it may arrive at, by the rules of `estimation/inference.py`.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from scipy.special import chdtri, ndtr, stdtrit

from codenames_core.analysis.estimation.inference import FEWEST_BOARDS, SIGNIFICANT, Floats
from codenames_core.analysis.planning.design import ClueLayout, Design, Size
from codenames_core.analysis.results import Contrast
from codenames_core.protocol import Variances

_POINTS = 233
_QUANTILES = (np.outer([1, 89, 53], np.arange(_POINTS)) % _POINTS + 0.5) / _POINTS
"""Evenly spread points in a cube, with a row each for the boards, the guessers and the clue-givers."""


class PeopleTerm(NamedTuple):
    """The expected variances over one kind of person: from sums over people, and over people on single boards."""

    by_person: float
    by_unit: float
    df: float


@dataclass(frozen=True)
class Error:
    """The true `variance` of a contrast's estimate, and the parts from which the analysis will estimate it."""

    variance: float
    over_boards: float
    board_df: float
    people: tuple[PeopleTerm, ...]

    @property
    def blur(self) -> float:
        """A quick stand-in for power, by which sizes are ranked: the smaller it is, the more a study finds."""
        extras = [(max(term.by_person - term.by_unit, 0), term) for term in self.people]
        total = self.over_boards + sum(extra for extra, _ in extras)
        unsteadiness = self.over_boards**2 / self.board_df + sum(extra * t.by_person / t.df for extra, t in extras)
        return total + 4 * unsteadiness / total

    @cached_property
    def _estimates(self) -> tuple[Floats, Floats]:
        """Standard errors that the analysis is equally likely to arrive at, and their degrees of freedom."""
        total = self.over_boards * _chance_factors(self.board_df, 0)
        unsteadiness = total**2 / self.board_df
        restore = (self.board_df + 1) / self.board_df
        for row, term in enumerate(self.people, start=1):
            by_person = term.by_person * _chance_factors(term.df, row)
            extra = np.maximum(by_person - term.by_unit, 0)
            total = total + restore * extra
            unsteadiness = unsteadiness + restore**2 * extra * by_person / term.df
        return np.sqrt(total), np.maximum(total**2 / unsteadiness, 1)

    def chance_to_find(self, difference: float, tests: float) -> float:
        """The chance of a two-sided p under 0.05, once it is corrected for so many `tests`."""
        errors, df = self._estimates
        needed, spread = stdtrit(df, 1 - SIGNIFICANT / 2 / tests) * errors, np.sqrt(self.variance)
        return float(np.mean(ndtr((difference - needed) / spread) + ndtr((-difference - needed) / spread)))

    def chance_of_equivalence(self, margin: float, tests: int) -> float:
        """The chance that two one-sided tests place the difference within `margin`, if it is really zero."""
        errors, df = self._estimates
        room = np.maximum(margin - stdtrit(df, 1 - SIGNIFICANT / tests) * errors, 0)
        return float(np.mean(2 * ndtr(room / np.sqrt(self.variance)) - 1))


def _chance_factors(df: float, row: int) -> Floats:
    """Equally likely ratios of an estimated variance to its expectation."""
    return np.asarray(chdtri(df, _QUANTILES[row]) / df)


class _Shares:
    """How the answers on an average board fall to the conditions. They are counted in those of a typical showing.

    If they are not spread evenly over the showings, they are spread evenly over the conditions. The matrices have a
    row and a column for each condition. With a contrast's weights on both sides, they give sums of squared weights.
    """

    def __init__(self, design: Design, layout: ClueLayout, is_even: bool) -> None:
        names = list(design.originals)
        showings = [showing for kind in layout.kinds for showing in kind]
        kind_of = np.repeat(np.arange(len(layout.kinds)), [len(kind) for kind in layout.kinds])
        often = np.array(list(layout.kinds.values()), float)
        answers = np.array([1 if is_even else 1 / min(map(layout.clues_per_board.__getitem__, s)) for s in showings])
        credits = np.array([[showing.count(name) for name in names] for showing in showings], float)
        on_board = often[kind_of] * answers
        weights = credits / (on_board @ credits)
        weights_of_clues = np.zeros((len(often), len(names)))
        np.add.at(weights_of_clues, kind_of, answers[:, None] * weights)
        self.answers = float(on_board.sum())
        self.answers_in = dict(zip(names, (on_board @ credits).tolist(), strict=True))
        self.of_answers = weights.T @ (on_board[:, None] * weights)
        self.of_clues = weights_of_clues.T @ (often[:, None] * weights_of_clues)
        self._often = often
        self._gives = dict(zip(names, weights_of_clues.T > 0, strict=True))

    def given_by_all(self, conditions: Iterable[str]) -> float:
        """How many of a board's clues every one of these conditions gave."""
        return float(self._often[np.all([self._gives[name] for name in conditions], axis=0)].sum())


_shares = lru_cache(maxsize=8)(_Shares)


class _Leverage(NamedTuple):
    """How one contrast weighs an average board."""

    shares: _Shares
    of_answers: float
    """The sum of its answers' squared weights."""
    of_clues: float
    """The sum of its clues' squared weights."""
    same_clue: float
    """The share of the clues that the sources on both sides gave alike."""


class ContrastModel:
    """The error of one contrast of a design, at any size."""

    def __init__(self, design: Design, contrast: Contrast, variances: Variances) -> None:
        self.contrast = contrast
        self._design = design
        self._variances = variances
        self._leverages: dict[_Shares, _Leverage] = {}
        by_source: dict[str, float] = defaultdict(float)
        for name, weight in contrast.weights.items():
            by_source[design.originals[name].name] += weight
        self._weights_of_sources = {name: weight for name, weight in by_source.items() if abs(weight) > 1e-9}
        self._weight_of_boards = sum(contrast.weights.values()) ** 2

    def same_clue(self, size: Size) -> float:
        """The share of the clues that the sources on both sides gave alike."""
        return self._leverage(size).same_clue

    def error(self, size: Size, difference: float) -> Error | None:
        """The error if the contrast's true value is `difference`. None if the study is too small for a test."""
        design, variances = self._design, self._variances
        counts, leverage = design.counts(size), self._leverage(size)
        if leverage.of_answers < 1e-12:  # both sides are credited with the very same answers
            return None
        answering = design.answerers(size)
        per_showing = min(counts.answers / size.boards / leverage.shares.answers, design.most_answers_per_showing(size))
        credits = sum(leverage.shares.answers_in.values())
        in_condition = {
            name: answering * leverage.shares.answers_in[name] / credits if design.is_between else answering
            for name in self.contrast.weights
        }
        least_answers = per_showing * min(leverage.shares.answers_in[name] for name in self.contrast.weights)
        answered_boards = size.boards * min(least_answers, 1)
        if answered_boards * (1 - leverage.same_clue) < FEWEST_BOARDS - 1e-9 or min(in_condition.values()) < 2:
            return None

        of_answers = leverage.of_answers / per_showing / size.boards
        # Where some clues get no answer, the conditions are not on the same boards, whose difficulty then counts.
        unanswered = max(1 - per_showing, 0)
        of_boards = variances.board * (self._weight_of_boards / size.boards + of_answers * unanswered)
        of_clues = variances.clue * leverage.of_clues / size.boards / (1 - unanswered)
        variance = of_boards + of_clues + variances.answer * of_answers
        # If some boards have the same clue on both sides, the whole difference comes from the others. The analysis
        # counts that as scatter. The estimate does not vary by it, since those boards are known by now.
        of_unevenness = difference**2 * leverage.same_clue / (1 - leverage.same_clue) / size.boards
        over_boards = variance + of_unevenness

        guessers_on_boards = variances.guesser * of_answers * design.games_per_board
        noise = variances.answer * of_answers
        if per_showing <= 1:  # someone who is alone on a board is compared with the whole condition
            noise += (variances.clue + variances.board) * of_answers
        weights = self.contrast.weights.items()
        if design.is_between or self._weight_of_boards:
            of_guessers = variances.guesser * sum(weight**2 / in_condition[name] for name, weight in weights)
            guesser_df = sum(in_condition.values()) - len(in_condition)
            over_boards += guessers_on_boards * (1 - size.boards_each / size.boards)
        else:
            of_guessers, guesser_df = 0, answering - 1
            over_boards += guessers_on_boards
        variance += of_guessers
        people = []
        if size.boards_each > 1:
            people.append(PeopleTerm(noise + of_guessers, noise + guessers_on_boards, guesser_df))

        of_givers, givers_on_boards, giver_term = self._givers(size, per_showing)
        if giver_term:
            people.append(giver_term)
        board_df: float = answered_boards - 1
        if design.protocol.guessing.share_identical_clues:  # a board with the same answers on both sides tells nothing
            board_df = min(board_df, answered_boards * (1 - leverage.same_clue))
        return Error(variance + of_givers, over_boards + givers_on_boards, board_df, tuple(people))

    def _givers(self, size: Size, per_showing: float) -> tuple[float, float, PeopleTerm | None]:
        """What clue-givers add to the true variance and to that over boards, and their own term if they have one."""
        design, variances = self._design, self._variances
        variance = on_boards = by_person = by_unit = df = 0.0
        for name, weight in self._weights_of_sources.items():
            source = design.originals[name]
            givers = design.givers_of(source, size)
            if givers <= 1 and source.source != "crowd":
                continue  # the study is about this one model or person
            per_board = design.layout(size).clues_per_board[name]
            clues = per_board * size.boards
            variance += weight**2 * variances.giver / givers
            on_boards += weight**2 * variances.giver * max(1 / clues - 1 / (givers * size.boards), 0)
            if 1 < givers < clues:
                is_alone = per_board < 2  # then a giver is compared with the whole condition, and not on the board
                of_one_clue = variances.clue + variances.answer / per_showing + variances.board * is_alone
                enlarged = givers / max(givers - 1, 0.5) if is_alone else 1
                by_person += weight**2 * (of_one_clue / clues + variances.giver / givers)
                by_unit += weight**2 * (of_one_clue * enlarged + variances.giver) / clues
                df += max(givers - 1, 1)
        return variance, on_boards, PeopleTerm(by_person, by_unit, df) if df else None

    def _leverage(self, size: Size) -> _Leverage:
        design, layout = self._design, self._design.layout(size)
        shares = _shares(design, layout, bool(size.quota) or design.is_between)
        if shares not in self._leverages:
            weights = np.array([self.contrast.weights.get(name, 0) for name in design.originals], float)
            sources, same_clue = self._weights_of_sources, 0.0
            if len(sources) > 1:
                same_clue = shares.given_by_all(sources) / max(layout.clues_per_board[name] for name in sources)
            of_answers, of_clues = (float(weights @ each @ weights) for each in (shares.of_answers, shares.of_clues))
            self._leverages[shares] = _Leverage(shares, of_answers, of_clues, same_clue)
        return self._leverages[shares]
