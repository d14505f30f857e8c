"""What a study costs: each person's time and pay, bonuses, waiting, and the recruiter's fee."""

from collections.abc import Collection
from dataclasses import dataclass
from math import ceil, nan
from typing import NamedTuple

from codenames_core.analysis.planning.design import Design, Size
from codenames_core.protocol import Protocol, Role
from codenames_core.recruiting import RECRUITERS, timing

USUAL_HOURLY = {"GBP": 9.0, "USD": 12.0, "EUR": 10.5}
_USUAL_FEE_PERCENT = 40.0
"""Prolific's academic fee of a third, with UK VAT of 20% on the fee. A plain link may yet go there, so gets it too."""


class Task(NamedTuple):
    """What one person does, and is paid for it."""

    boards: int
    minutes: int
    pay: float


@dataclass(frozen=True)
class Costs:
    """In the study's currency. An amount is NaN if nothing says what an hour is worth in that currency."""

    guessers: float
    givers: float
    bonuses: float
    waiting: float
    fees: float

    @property
    def total(self) -> float:
        return round(self.guessers + self.givers + self.bonuses + self.waiting + self.fees, 2)


def hourly_pay(protocol: Protocol) -> float:
    """NaN if the protocol names none, and we know no usual rate in its currency."""
    recruiting = protocol.recruiting
    usual = USUAL_HOURLY.get(recruiting.currency, 0)
    return protocol.plan.hourly_pay or max(usual, recruiting.minimum_hourly or 0) or nan


def fee_percent(protocol: Protocol, role: Role) -> float:
    recruiting = protocol.recruiting_for(role)
    if recruiting.fee_percent is not None:
        return recruiting.fee_percent
    return 0 if RECRUITERS[recruiting.recruiter].gives_credit else _USUAL_FEE_PERCENT


class Prices:
    """The costs of a design at any size. The roles in `kept_pay` get the pay that the protocol names, if any."""

    def __init__(self, design: Design, kept_pay: Collection[Role]) -> None:
        self._design = design
        self._kept_pay = kept_pay
        self._tasks: dict[tuple[Role, int], Task] = {}

    def task(self, role: Role, boards: int) -> Task:
        if (role, boards) not in self._tasks:
            design = self._design
            minutes = timing.minutes_for(design.protocol, role, boards * design.games_per_board, design.team_words)
            self._tasks[role, boards] = Task(boards, minutes, self._pay(role, minutes))
        return self._tasks[role, boards]

    def _pay(self, role: Role, minutes: int) -> float:
        """The hourly rate for so long, rounded up to a hundredth. It is 0 where people get credit instead."""
        protocol = self._design.protocol
        recruiting = protocol.recruiting_for(role)
        if role in self._kept_pay and recruiting.pay is not None:
            return recruiting.pay
        if RECRUITERS[recruiting.recruiter].gives_credit and not recruiting.pay:
            return 0
        hourly = hourly_pay(protocol)
        return ceil(round(hourly * minutes / 60 * 100, 6)) / 100 if hourly > 0 else nan

    def minutes(self, size: Size) -> int:
        """The time of all the people together."""
        counts = self._design.counts(size)
        of_givers = counts.givers * self.task("giver", size.boards_per_giver).minutes if counts.givers else 0
        return counts.guessers * self.task("guesser", size.boards_each).minutes + of_givers

    def of(self, size: Size) -> Costs:
        design = self._design
        counts = design.counts(size)
        guessers = counts.guessers * self.task("guesser", size.boards_each).pay
        givers = counts.givers * self.task("giver", size.boards_per_giver).pay if counts.givers else 0
        bonuses = counts.answers * design.bonus_per_answer
        waiting = design.waiting_pay(size)
        fees = (guessers + bonuses + waiting) * fee_percent(design.protocol, "guesser") / 100
        fees += givers * fee_percent(design.protocol, "giver") / 100
        return Costs(guessers, givers, bonuses, waiting, fees)
