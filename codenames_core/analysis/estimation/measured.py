"""One measure's means in some cells, with their tests against chance and against each other."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from codenames_core import limits
from codenames_core.analysis import notes
from codenames_core.analysis.estimation import near_end
from codenames_core.analysis.estimation.inference import (
    Codes,
    Estimate,
    Fit,
    Floats,
    Sample,
    Weights,
    holm,
    needs_equal_boards,
)
from codenames_core.analysis.notes import Unit, WhyNot
from codenames_core.analysis.results import Contrast, Equivalence, Mean
from codenames_core.errors import LabError

_UNEVEN = 0.1
"""Conditions draw unevenly on a pooled study if their shares of it differ by more than this."""
_MANY_TASKS = 0.1
"""A condition that lacks this share of the boards, or more, may owe its mean to the rest."""
_WELL_ANSWERED = 3
"""Where a condition's usual board has so many answers, a board without any is hardly luck."""


def codes_of(labels: "pd.Series[str]") -> Codes:
    """A number from 0 for each different label, and -1 for an empty one."""
    return np.where(labels == "", -1, pd.factorize(labels)[0]).astype(np.int64)


def places_in(names: Sequence[str], labels: "pd.Series[str]") -> Codes:
    """Each label's place among the names, or -1 if it is not there."""
    return pd.Index(list(names)).get_indexer(pd.Index(labels)).astype(np.int64)


def uneven_studies(rows: pd.DataFrame) -> Codes | None:
    """Each row's study as a number from 0. None if every condition has about the same share of each pooled study.

    A condition whose answers come mostly from a study with better guessers would seem better for that reason alone.
    """
    if "study" not in rows or rows["study"].nunique() < 2:
        return None
    shares = pd.crosstab(rows["study"], rows["condition"], normalize="columns")
    is_uneven = (shares.max(axis=1) - shares.min(axis=1)).max() > _UNEVEN
    return pd.factorize(rows["study"])[0].astype("int64") if is_uneven else None


@dataclass(frozen=True)
class Observations:
    """Who answered what, or played what, with an entry for each. `Sample` says what the codes mean.

    With `study`, each difference is taken within the studies and then averaged. With `plain_means`, every
    observation has the same weight even if some are shared.

    `task` is what a condition may lack a clue for: a board, or one of its sets of targets. If the study
    `has_empty_cells`, each difference is taken on the tasks that all its conditions have.
    """

    conditions: Sequence[str]
    condition: Codes
    board: Codes
    guesser: Codes | None
    giver: Codes
    answer: Codes
    groups: Sequence[str] = ("",)
    group: Codes | int = 0
    unit: Unit = "answer"
    players: Codes | None = None
    study: Codes | None = None
    plain_means: bool = False
    task: Codes | None = None
    has_empty_cells: bool = False
    _samples: dict[bytes, Sample] = field(default_factory=dict, init=False)

    @cached_property
    def has_equal_boards(self) -> bool:
        """Whether each board has the same weight in a mean. It is the same for every measure and every split."""
        return not self.plain_means and needs_equal_boards(self.condition, self.board, self.answer)

    def in_groups(self, groups: Sequence[str], labels: "pd.Series[str]") -> "Observations":
        """Divided into groups by their labels. Those whose label is no group's are left out."""
        return replace(self, groups=groups, group=places_in(groups, labels))

    def without_empty_conditions(self) -> "Observations":
        used, condition = np.unique(self.condition, return_inverse=True)
        return replace(self, conditions=[self.conditions[place] for place in used], condition=condition)

    def by_study(self) -> "Observations":
        """The same observations, with each group divided by study. `_in_study` names the new groups."""
        assert self.study is not None
        studies = int(self.study.max()) + 1
        if len(self.conditions) * len(self.groups) * studies > limits.CELLS:
            raise LabError(
                f"Conditions, groups and studies make more than {limits.CELLS:,} combinations. Pool fewer, or filter."
            )
        groups = [_in_study(group, study) for group in self.groups for study in range(studies)]
        return replace(self, groups=groups, group=self.group * studies + self.study, study=None)

    def measured(self, values: Floats, best: Floats | None = None) -> "Measured | None":
        """One measure fitted to its `values`, or None if all are NaN.

        `best` is the most that each observation could have scored, if the measure runs from 0 to a limit.
        """
        defined = ~np.isnan(values) & (self.group >= 0)
        if not defined.any():
            return None
        key = defined.tobytes()
        if key not in self._samples:
            cell = self.condition * len(self.groups) + self.group
            guesser = None if self.guesser is None else self.guesser[defined]
            cells = len(self.conditions) * len(self.groups)
            players = None if self.players is None else self.players[defined]
            self._samples[key] = Sample(
                cell[defined],
                self.board[defined],
                guesser,
                self.giver[defined],
                cells,
                self.answer[defined],
                players,
                equal_boards=self.has_equal_boards,
            )
        return Measured(self, defined, self._samples[key], values, best)


class Measured:
    """A cell is a condition, or its part in one group."""

    def __init__(
        self, observed: Observations, defined: NDArray[np.bool_], sample: Sample, values: Floats, best: Floats | None
    ) -> None:
        self._observed, self._given = observed, (values, best)
        self._defined = defined
        self._values = values[defined]
        self._sample = sample
        self.fit = Fit(sample, self._values)
        keys = [(condition, group) for condition in observed.conditions for group in observed.groups]
        self._cells = {key: cell for cell, key in enumerate(keys) if sample.counts[cell]}
        self._best = np.zeros(len(keys))
        if best is not None:
            np.fmax.at(self._best, sample.cell, best[defined])

    def has(self, condition: str, group: str = "") -> bool:
        return (condition, group) in self._cells

    def has_enough(self, condition: str, group: str = "") -> bool:
        """Whether the cell is large enough for an interval."""
        return self.has(condition, group) and not self._sample.why_too_few([self._cells[condition, group]])

    def means(self, bounds: tuple[float, float] = (-np.inf, np.inf), chance: Floats | None = None) -> list[Mean]:
        """Each cell's mean, with an interval in `bounds`. Tests against `chance` are corrected for their number."""
        levels = None if chance is None else chance[self._defined]
        above = self.fit if levels is None or np.ptp(levels) == 0 else Fit(self._sample, self._values - levels)
        means = [
            self._mean(cell, bounds, levels, above) if answers else Mean()
            for cell, answers in enumerate(self._sample.counts)
        ]
        p_values = holm([mean.p_uncorrected for mean in means])
        return [replace(mean, p=p) for mean, p in zip(means, p_values, strict=True)]

    def _mean(self, cell: int, bounds: tuple[float, float], levels: Floats | None, above: Fit) -> Mean:
        estimate = self.fit.estimate({cell: 1})
        exact = near_end.of_cell(self.fit, cell, estimate, self._best[cell])
        if interval := (exact or estimate).interval():
            low, high = max(interval[0], bounds[0]), min(interval[1], bounds[1])
            mean = Mean(estimate.value, low, high, is_near_end=exact is not None)
        else:
            mean = Mean(
                estimate.value, note=estimate.why_not and notes.NoInterval(estimate.why_not, self._observed.unit)
            )
        if levels is None:
            return mean
        level = float(levels[0] if above is self.fit else self._sample.means(levels)[cell])
        lead = replace(above.estimate({cell: 1}), value=estimate.value - level)
        p = exact.p(level) if exact else lead.p()
        return replace(mean, chance=level, effect_size=_standardised(lead.value, above.spread(cell)), p_uncorrected=p)

    def estimate(self, weights: Weights) -> Estimate:
        return near_end.difference(self.fit, weights, self._best)

    def tested(self, family: Iterable[Contrast], *, in_groups: bool = False) -> tuple[Contrast, ...]:
        """The contrasts with their figures, as one family. `in_groups` takes one group minus the other."""
        return corrected([self._contrast(contrast, in_groups) for contrast in family])

    def _contrast(self, contrast: Contrast, in_groups: bool) -> Contrast:
        signed = signed_weights(contrast, in_groups)
        if lacking := [condition for condition, group in signed if not self.has(condition, group)]:
            return replace(contrast, note=notes.NoScores(lacking[0]))
        if on_shared_tasks := self._on_shared_tasks(contrast, in_groups):
            return on_shared_tasks
        weights = {self._cells[key]: weight for key, weight in signed.items()}
        within_studies = self._within_studies(signed)
        estimate = within_studies or self.estimate(weights)
        low, high = estimate.interval() or (None, None)
        note = contrast.note
        if estimate.why_not:
            note = self._why_no_interval(estimate.why_not, signed if in_groups else ())
        elif self._by_study and not (within_studies or in_groups or note):
            note = notes.AcrossStudies()
        elif not (in_groups or note or self._by_study):
            note = self._across_boards(contrast)
        return replace(
            contrast,
            difference=estimate.value,
            low=low,
            high=high,
            effect_size=_standardised(estimate.value, self.fit.spread(*weights)),
            p_uncorrected=estimate.p(),
            note=note,
            equivalence=contrast.equivalence and _equivalence(estimate, contrast.equivalence.margin),
        )

    @cached_property
    def _answers_by_task(self) -> dict[str, Codes]:
        """For each condition, how many answers it has on each task."""
        observed = self._observed
        if observed.task is None:
            return {}
        tasks = int(observed.task.max()) + 1
        return {
            name: np.bincount(observed.task[self._defined & (observed.condition == place)], minlength=tasks)
            for place, name in enumerate(observed.conditions)
        }

    def _shared_tasks(self, contrast: Contrast) -> NDArray[np.bool_] | None:
        """Which tasks every condition of the contrast has. None if they share all their tasks, or none."""
        if not (self._answers_by_task and contrast.weights):
            return None
        has_task = np.array([self._answers_by_task[name] > 0 for name in contrast.weights])
        shared = np.asarray(has_task.all(axis=0))
        return shared if 0 < shared.sum() < has_task.any(axis=0).sum() else None

    def _on_shared_tasks(self, contrast: Contrast, in_groups: bool) -> Contrast | None:
        """The contrast without the tasks that one of its conditions lacks. None if that is not needed, or too few stay.

        A model gives no clue where the board is hard, so its mean over the other boards flatters it.
        """
        observed, (values, best) = self._observed, self._given
        shared = self._shared_tasks(contrast) if observed.has_empty_cells else None
        if shared is None or observed.task is None:
            return None
        places = [observed.conditions.index(name) for name in contrast.weights]
        is_compared = self._defined & np.isin(observed.condition, places)
        is_kept = is_compared & shared[observed.task]
        part = replace(observed, task=None).measured(np.where(is_kept, values, np.nan), best)
        if part is None or not all(part.has_enough(*key) for key in signed_weights(contrast, in_groups)):
            return None
        boards = (len(np.unique(observed.board[rows])) for rows in (is_kept, is_compared))
        found = part._contrast(contrast, in_groups)
        return replace(found, note=found.note or notes.OnSharedBoards(*boards))

    def _across_boards(self, contrast: Contrast) -> notes.AcrossBoards | None:
        """A note if a condition lacks some tasks, unless the gaps are small or may be luck."""
        if self._shared_tasks(contrast) is None:
            return None
        answers = {name: self._answers_by_task[name] for name in contrast.weights}
        thinnest = min(answers, key=lambda name: np.count_nonzero(answers[name]))
        its_answers = answers[thinnest][answers[thinnest] > 0]
        lacks_many = len(its_answers) <= (1 - _MANY_TASKS) * np.count_nonzero(sum(answers.values()))
        is_gap = self._observed.has_empty_cells or (lacks_many and np.median(its_answers) >= _WELL_ANSWERED)
        return notes.AcrossBoards(thinnest) if is_gap else None

    def _why_no_interval(self, why: WhyNot, cells: Iterable[tuple[str, str]]) -> notes.NoInterval:
        """A note that names the first of `cells` that is too small, if any is."""
        for cell in cells:
            if too_few := self._sample.why_too_few([self._cells[cell]]):
                return notes.NoInterval(too_few, self._observed.unit, cell)
        return notes.NoInterval(why, self._observed.unit)

    @cached_property
    def _by_study(self) -> "Measured | None":
        return None if self._observed.study is None else self._observed.by_study().measured(*self._given)

    def _within_studies(self, signed: Mapping[tuple[str, str], float]) -> Estimate | None:
        """The mean of each study's own difference, weighted by its precision. None if no study has one."""
        parts = self._by_study
        if parts is None or self._observed.study is None:
            return None
        weights: dict[int, float] = {}
        total = 0.0
        for study in np.unique(self._observed.study):
            keys = {(name, _in_study(group, study)): weight for (name, group), weight in signed.items()}
            if all(parts.has_enough(*key) for key in keys):
                cells = {parts._cells[key]: weight for key, weight in keys.items()}
                precision = 1 / sum(weight**2 / parts._sample.counts[cell] for cell, weight in cells.items())
                weights |= {cell: weight * precision for cell, weight in cells.items()}
                total += precision
        return parts.estimate({cell: weight / total for cell, weight in weights.items()}) if weights else None


def corrected(family: Sequence[Contrast]) -> tuple[Contrast, ...]:
    """The contrasts, with their p-values corrected for their number by Holm's method."""
    of_differences = holm([contrast.p_uncorrected for contrast in family])
    of_margins = holm([contrast.equivalence.p_uncorrected if contrast.equivalence else None for contrast in family])
    tests = max(sum(p is not None for p in of_differences), 1)
    return tuple(
        replace(
            contrast, p=p, family=tests, equivalence=contrast.equivalence and replace(contrast.equivalence, p=p_within)
        )
        for contrast, p, p_within in zip(family, of_differences, of_margins, strict=True)
    )


def _in_study(group: str, study: int) -> str:
    return f"{study}: {group}"


def signed_weights(contrast: Contrast, in_groups: bool) -> dict[tuple[str, str], float]:
    """A contrast's weight on each condition in each group. Without groups, the group's name is empty."""
    signs = dict(zip(contrast.groups, (1, -1), strict=True)) if in_groups else {"": 1}
    return {(name, group): sign * weight for group, sign in signs.items() for name, weight in contrast.weights.items()}


def _equivalence(estimate: Estimate, margin: float) -> Equivalence:
    low, high = estimate.interval(0.9) or (None, None)
    return Equivalence(margin, low, high, p_uncorrected=estimate.p_within(margin))


def _standardised(difference: float, spread: float) -> float | None:
    return difference / spread if spread > 1e-9 else None
