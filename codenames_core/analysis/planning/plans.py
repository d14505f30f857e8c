"""`Plan`: what a study of one size can find, and what it costs."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from math import inf, isfinite
from typing import Any, NamedTuple

from scipy.optimize import brentq

from codenames_core.analysis.planning import variances
from codenames_core.analysis.planning.cost import Costs, Prices, Task
from codenames_core.analysis.planning.design import Design, Size
from codenames_core.analysis.planning.power import ContrastModel
from codenames_core.analysis.results import Contrast
from codenames_core.protocol import Protocol, Variances
from codenames_core.protocol.recruiting import ROLES

ENOUGH_POWER = 0.8
"""A study with less power than this is said not to answer its question."""
_MOST_SAME_CLUES = 0.5


class Option(NamedTuple):
    """A size that was considered. No cheaper one finds more."""

    size: Size
    guessers: int
    cost: float
    power: float
    equivalence_power: float | None

    @property
    def least_power(self) -> float:
        return _least(self.power, self.equivalence_power)


@dataclass(frozen=True)
class Plan:
    """A study's size, power and cost. In whole games, `guessers` are all the players, and `answers` are the games."""

    protocol: Protocol
    """The design at this size. `Lab.create` makes the study from it."""
    boards: int
    givers: int
    """How many clue-givers come from the crowd."""
    guessers: int
    answers: int
    difference: float
    """The smallest difference that matters."""
    power: float
    """The chance of finding `difference`, in the comparison where that is hardest."""
    margin: float | None
    equivalence_power: float | None
    """The chance of showing that conditions are within `margin` of each other, if they do not differ at all."""
    detectable: float
    """The difference that it finds eight times in ten. Infinite if the study is too small for a test."""
    contrast: Contrast
    """The comparison that `power` is about."""
    variances: Variances
    guesser_task: Task
    giver_task: Task | None
    costs: Costs
    budget: float | None = None
    options: tuple[Option, ...] = ()
    """If the size was chosen: the sizes that it was chosen from, cheapest first."""
    enough: "Plan | None" = None
    """If the budget is too small: the cheapest plan that would answer the question."""

    @property
    def cost(self) -> float:
        """The whole cost, with bonuses, waiting and fees."""
        return self.costs.total

    @property
    def currency(self) -> str:
        return self.protocol.recruiting.currency

    @property
    def least_power(self) -> float:
        """The lower of `power` and `equivalence_power`."""
        return _least(self.power, self.equivalence_power)

    @property
    def is_size_assumed(self) -> bool:
        """Whether the protocol leaves open how many guessers take part."""
        return self.protocol.guessing.quota is None and self.protocol.plan.guessers is None

    def to_dict(self) -> dict[str, Any]:
        """The plan with the keys of its JSON. A figure that is unknown or infinite is None."""
        return {
            "boards": self.boards,
            "givers": self.givers,
            "guessers": self.guessers,
            "answers": self.answers,
            "power": self.power,
            "cost": _if_finite(self.cost),
            "currency": self.currency,
            "costs": {part: _if_finite(round(amount, 2)) for part, amount in asdict(self.costs).items()},
            "measure": self.protocol.main_measure.name,
            "difference": self.difference,
            "detectable": _if_finite(self.detectable),
            "margin": self.margin,
            "equivalence_power": self.equivalence_power,
            "quota": self.protocol.guessing.quota,
            "guesser_task": _task_as_dict(self.guesser_task),
            "giver_task": self.giver_task and _task_as_dict(self.giver_task),
            "variances": self.variances.model_dump(),
            "budget": self.budget,
            "enough": self.enough and self.enough.to_dict(),
        }


def _least(power: float, equivalence_power: float | None) -> float:
    return power if equivalence_power is None else min(power, equivalence_power)


def _if_finite(number: float) -> float | None:
    return number if isfinite(number) else None


def _task_as_dict(task: Task) -> dict[str, float | None]:
    return {"boards": task.boards, "minutes": task.minutes, "pay": _if_finite(task.pay)}


def difference_of(protocol: Protocol) -> float:
    """The smallest difference that matters: the protocol's own, its narrowest margin, or else the usual one."""
    margins = [comparison.margin for comparison in protocol.analysis.comparisons if comparison.margin]
    return protocol.plan.difference or min(margins, default=0) or variances.usual_difference(protocol)


class Question:
    """What a design is meant to find. Of several comparisons, the hardest stands for all."""

    def __init__(self, design: Design) -> None:
        self.design = design
        self.difference = difference_of(design.protocol)
        self.variances = design.protocol.plan.variances or design.usual_variances(self.difference)
        models = [ContrastModel(design, contrast, self.variances) for contrast in design.contrasts]
        with_margins = [(model, model.contrast.equivalence.margin) for model in models if model.contrast.equivalence]
        # The comparisons are ranked at a size at which all can be tested.
        ample = design.size._replace(quota=max(design.size.quota or 0, 10))
        # Sources that give the same clue on most boards can hardly differ, so the study is not sized for them.
        testable = [model for model in models if model.error(ample, self.difference)]
        able_to_differ = [model for model in testable if model.same_clue(ample) <= _MOST_SAME_CLUES]
        self.hardest = max(able_to_differ or models, key=lambda model: _blur(model, ample, self.difference))
        self._hardest_margin = max(with_margins, key=lambda one: _blur(one[0], ample, 0) / one[1] ** 2, default=None)
        self._tests = _tests_counted(self.hardest.contrast, design.contrasts)
        self._tests_of_margins = len(with_margins)

    @property
    def margin(self) -> float | None:
        return self._hardest_margin[1] if self._hardest_margin else None

    def blur(self, size: Size) -> float:
        """A quick stand-in for power: the smaller it is, the more a study of this size finds."""
        return _blur(self.hardest, size, self.difference)

    def power(self, size: Size, difference: float) -> float:
        error = self.hardest.error(size, difference)
        return error.chance_to_find(difference, self._tests) if error else 0.0

    def equivalence_power(self, size: Size) -> float | None:
        if self._hardest_margin is None:
            return None
        model, margin = self._hardest_margin
        error = model.error(size, 0)
        return error.chance_of_equivalence(margin, self._tests_of_margins) if error else 0.0

    def detectable(self, size: Size) -> float:
        """The difference that a study of this size finds eight times in ten."""
        error = self.hardest.error(size, 0)
        if error is None or self.power(size, highest := 100 * error.blur**0.5) < ENOUGH_POWER:
            return inf
        return float(brentq(lambda difference: self.power(size, difference) - ENOUGH_POWER, 0, highest, rtol=1e-3))


def _tests_counted(contrast: Contrast, family: Sequence[Contrast]) -> float:
    """For how many tests Holm's method will correct the contrast.

    If its first side leads, so it does in the other contrasts that have that side. Half of those are taken to come out
    clearer than this one, and Holm's method then no longer counts them.
    """
    also_real = sum(contrast.a in (other.a, other.b) for other in family) - 1
    return len(family) - also_real / 2


def _blur(model: ContrastModel, size: Size, difference: float) -> float:
    error = model.error(size, difference)
    return error.blur if error else inf


def judge(design: Design) -> Plan:
    """What the design finds and costs at the size that its protocol gives."""
    question, prices, size = Question(design), Prices(design, kept_pay=ROLES), design.size
    counts = design.counts(size)
    return Plan(
        design.protocol,
        boards=size.boards,
        givers=counts.givers,
        guessers=counts.guessers,
        answers=counts.answers,
        difference=question.difference,
        power=question.power(size, question.difference),
        margin=question.margin,
        equivalence_power=question.equivalence_power(size),
        detectable=question.detectable(size),
        contrast=question.hardest.contrast,
        variances=question.variances,
        guesser_task=prices.task("guesser", size.boards_each),
        giver_task=prices.task("giver", size.boards_per_giver) if counts.givers else None,
        costs=prices.of(size),
    )
