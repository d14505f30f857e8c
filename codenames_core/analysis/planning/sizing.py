"""Choosing a study's size: the most power for a budget, or the least cost for a power."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import ceil, inf, isnan
from typing import Any

from codenames_core import limits
from codenames_core.analysis.estimation.inference import STEADY_SAMPLE
from codenames_core.analysis.planning.cost import Prices, hourly_pay
from codenames_core.analysis.planning.design import Design, Size
from codenames_core.analysis.planning.plans import ENOUGH_POWER, Option, Plan, Question, judge
from codenames_core.errors import LabError, money
from codenames_core.protocol import SECTION_OF, Role, changed

GOOD_POWER = 0.9
"""What a size is chosen for when there is no budget."""
AMPLE_POWER = 0.95
"""No more of a budget is spent once a study has this much."""
_MOST_BOARDS_TO_CLUE_BY_HAND = 60
_HIGHEST_POWER_SHOWN = 0.99

_BOARDS = (
    *range(STEADY_SAMPLE, 100, 5),
    *range(100, 200, 10),
    *range(200, 500, 25),
    *range(500, limits.BOARDS + 1, 100),
)
_BOARDS_PER_GIVER = (1, 2, 3, 5, 10)


@dataclass(frozen=True)
class Bounds:
    """What a new size must keep, because a study already has boards of its own, clues, or people."""

    fewest_boards: int = 1
    most_boards: int = limits.BOARDS
    kept_tasks: frozenset[Role] = frozenset()
    """The roles whose number of boards and pay stay as they are."""


def choose(design: Design, bounds: Bounds, budget: float | None = None, power: float | None = None) -> Plan:
    """The cheapest size that has `power`. If none has, or none within the `budget`, the one that comes nearest."""
    protocol = design.protocol
    if isnan(hourly_pay(protocol)):
        raise LabError(f"Nothing says what an hour is worth in {protocol.recruiting.currency}. Set the hourly pay.")
    if protocol.crowd_conditions and protocol.giver_recruiting.pay is not None:
        _check_one_currency(design)
    prices = Prices(design, bounds.kept_tasks)
    options = _best_options(design, bounds, prices)
    if not options:
        raise LabError("No size of this study allows a test. That needs three boards on which the clues differ.")
    affordable = [option for option in options if budget is None or option.cost <= budget]
    enough = next((option for option in options if option.least_power >= ENOUGH_POWER), None)
    if not affordable:
        currency = protocol.recruiting.currency
        advice = f" About {ceil(enough.cost):,} {currency} would be enough to answer the question." if enough else ""
        raise LabError(f"The smallest study that is worth analysing costs {money(options[0].cost, currency)}.{advice}")
    wanted = power or (GOOD_POWER if budget is None else AMPLE_POWER)
    # Where the boards allow no more, a last point of power is not worth any number of further guessers.
    reachable = max(option.least_power for option in options)
    if reachable < wanted:
        wanted = 0.98 * reachable or inf
    chosen = next((option for option in affordable if option.least_power >= wanted), affordable[-1])
    lacks_money = enough is not None and chosen.least_power < ENOUGH_POWER and enough not in affordable
    return replace(
        _plan_at(design, prices, chosen.size),
        budget=budget,
        options=tuple(options),
        enough=_plan_at(design, prices, enough.size) if enough and lacks_money else None,
    )


def _check_one_currency(design: Design) -> None:
    guessers, givers = design.protocol.recruiting.currency, design.protocol.giver_recruiting.currency
    if guessers != givers:
        raise LabError(f"Guessers are paid in {guessers} and clue-givers in {givers}. A plan needs one currency.")


def _best_options(design: Design, bounds: Bounds, prices: Prices) -> list[Option]:
    """The sizes that find more than any cheaper one, cheapest first. Where nobody is paid, time stands for cost."""
    question = Question(design)
    priced = sorted((prices.of(size).total, prices.minutes(size), size) for size in _sizes(design, bounds, prices))
    options: list[Option] = []
    least_blur, most_power = inf, 0.0
    for cost, _, size in priced:
        blur = question.blur(size)
        if blur >= least_blur * 0.995:
            continue
        least_blur = blur
        power = question.power(size, question.difference)
        option = Option(size, design.counts(size).guessers, cost, power, question.equivalence_power(size))
        if option.least_power > most_power or not most_power:
            if options and cost and options[-1].cost == cost:
                options.pop()
            options.append(option)
            most_power = option.least_power
        if most_power >= _HIGHEST_POWER_SHOWN:
            break
    return options


def _sizes(design: Design, bounds: Bounds, prices: Prices) -> Iterator[Size]:
    """The sizes worth trying: each has tasks of a tolerable length, and enough people for steady intervals."""
    protocol = design.protocol
    longest = _longest_task(design, prices, "guesser")
    longest_for_givers = _longest_task(design, prices, "giver") if protocol.crowd_conditions else 1
    fewest_guessers = STEADY_SAMPLE * (len(protocol.conditions) if design.is_between else 1)
    for boards in _numbers_of_boards(design, bounds):
        for boards_per_giver in _boards_per_giver(design, bounds, boards, longest_for_givers):
            for boards_each in _boards_each(design, bounds, boards, longest):
                for quota in design.quotas:
                    size = Size(boards, boards_each, boards_per_giver, quota)
                    if design.counts(size).guessers >= fewest_guessers:
                        yield size


def _longest_task(design: Design, prices: Prices, role: Role) -> int:
    """The most boards that one person can be asked to do. It is at least one."""
    boards = 1
    while boards < limits.BOARDS and prices.task(role, boards + 1).minutes <= design.protocol.paradigm.longest_minutes:
        boards += 1
    return boards


def _numbers_of_boards(design: Design, bounds: Bounds) -> list[int]:
    most = bounds.most_boards
    if any(condition.source == "researcher" for condition in design.protocol.conditions):
        most = min(most, max(_MOST_BOARDS_TO_CLUE_BY_HAND, bounds.fewest_boards))
    numbers = {*_BOARDS, *([bounds.fewest_boards] if bounds.fewest_boards >= min(STEADY_SAMPLE, most) else [])}
    return sorted(boards for boards in numbers if bounds.fewest_boards <= boards <= most)


def _boards_per_giver(design: Design, bounds: Bounds, boards: int, longest: int) -> list[int]:
    if "giver" in bounds.kept_tasks:
        return [design.size.boards_per_giver]
    if not design.protocol.crowd_conditions:
        return [boards]
    most = max(min(longest, boards, boards * design.protocol.clues.per_board // STEADY_SAMPLE), 1)
    return [each for each in _BOARDS_PER_GIVER if each <= most][-2:]


def _boards_each(design: Design, bounds: Bounds, boards: int, longest: int) -> list[int]:
    return [design.size.boards_each] if "guesser" in bounds.kept_tasks else design.task_lengths(boards, longest)


def _plan_at(design: Design, prices: Prices, size: Size) -> Plan:
    """The plan whose protocol has this size, with its pay and the difference that it was chosen for."""
    protocol = design.protocol
    changes: dict[str, Any] = {
        "boards": {"count": size.boards},
        "guessing": {"quota": size.quota},
        "plan": {"guessers": None},
    }
    if size.boards_each != protocol.guessing.boards_each(size.boards):
        changes["guessing"]["boards_per_person"] = size.boards_each
    tasks: dict[Role, int] = {"guesser": size.boards_each}
    if protocol.crowd_conditions:
        tasks["giver"] = size.boards_per_giver
        if size.boards_per_giver != protocol.clues.boards_each(size.boards):
            changes["clues"] = {"boards_per_giver": size.boards_per_giver}
    for role, boards in tasks.items():
        pay = prices.task(role, boards).pay or protocol.recruiting_for(role).pay
        changes[SECTION_OF[role]] = {"pay": pay, "currency": protocol.recruiting.currency}
    return judge(design.resized(changed(protocol, changes)))
