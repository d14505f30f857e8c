"""Planning a protocol or a stored study, and giving a study the size that was chosen for it."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import isfinite, nan
from typing import Any, NamedTuple

from codenames_core.analysis.planning import cost, plans, sizing
from codenames_core.analysis.planning.design import Design
from codenames_core.analysis.planning.paradigms import design_for
from codenames_core.analysis.planning.plans import Plan
from codenames_core.errors import LabError
from codenames_core.game import Board
from codenames_core.game.board import count_boards
from codenames_core.protocol import Protocol, Role, changed
from codenames_core.protocol import file as protocol_file
from codenames_core.recruiting import RECRUITERS
from codenames_core.store import Database, StudyRow, boards, clues, participants, rooms, settings, studies
from codenames_core.study import dealing, design
from codenames_core.study.clues import collecting
from codenames_core.tables import Source

_WEAK_POWER = 0.5

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Request:
    """What the planner is asked. With a `budget` or a `power` it chooses the size, and otherwise it judges it.

    `assuming` holds changes to the protocol, as `Study.edit` takes them.
    """

    budget: float | None = None
    difference: float | None = None
    power: float | None = None
    assuming: Mapping[str, Any] | None = None

    def __post_init__(self) -> None:
        for name, value in (("budget", self.budget), ("difference", self.difference)):
            if value is not None and not (isfinite(value) and value > 0):
                raise LabError(f"The {name} must be a number above 0.")
        if self.power is not None and not 0.5 <= self.power <= 0.99:
            raise LabError("The power must be between 0.5 and 0.99, such as 0.9.")

    def applied_to(self, protocol: Protocol) -> Protocol:
        """The protocol with the assumptions and the difference. A margin that equalled the old one follows it."""
        if self.assuming:
            protocol = changed(protocol, self.assuming)
        if self.difference is None:
            return protocol
        comparisons = [comparison.model_dump() for comparison in protocol.analysis.comparisons]
        for comparison in comparisons:
            if comparison["margin"] and comparison["margin"] == protocol.plan.difference:
                comparison["margin"] = self.difference
        return changed(protocol, {"plan": {"difference": self.difference}, "analysis": {"comparisons": comparisons}})

    def answer(self, planned: Design, bounds: sizing.Bounds) -> Plan:
        if self.budget is None and self.power is None:
            return plans.judge(planned)
        return sizing.choose(planned, bounds, self.budget, self.power)


def plan_of_protocol(
    protocol: Source | Mapping[str, Any] | Protocol,
    *,
    budget: float | None = None,
    difference: float | None = None,
    power: float | None = None,
    assuming: Mapping[str, Any] | None = None,
) -> Plan:
    """The plan for a preset's name, a TOML file or a dict of the same shape, without a database.

    With a `budget` or a `power` it chooses the size. Without either, it judges the size that the protocol gives.
    """
    request = Request(budget, difference, power, assuming)
    if isinstance(protocol, Mapping):
        protocol = protocol_file.build(protocol)
    elif not isinstance(protocol, Protocol):
        protocol = protocol_file.read_protocol(protocol)
    listed = count_boards([board.board() for board in protocol.board])
    return request.answer(
        design_for(request.applied_to(protocol)), sizing.Bounds(listed, listed) if listed else sizing.Bounds()
    )


class Assumptions(NamedTuple):
    """What the planner takes for a protocol unless it is told otherwise. It may know no difference, or no pay."""

    difference: float | None
    hourly_pay: float
    fee: float


def usual_assumptions(protocol: Protocol, currency: str = "") -> Assumptions:
    """What the planner assumes for this protocol. With another `currency`, the hourly pay is the usual one in that."""
    try:
        difference = plans.difference_of(protocol)
    except LabError:
        difference = None
    if currency and currency != protocol.recruiting.currency:
        hourly_pay = cost.USUAL_HOURLY.get(currency, nan)
    else:
        hourly_pay = cost.hourly_pay(protocol)
    return Assumptions(difference, hourly_pay, float(cost.fee_percent(protocol, "guesser")))


def protocol_text(plan: Plan, kept_boards: Sequence[Board] = ()) -> str:
    """A plan's protocol as TOML. It lists the `kept_boards`, or its own, if the plan has just as many."""
    listed = kept_boards or [board.board() for board in plan.protocol.board]
    return protocol_file.to_toml(plan.protocol, listed if count_boards(listed) == plan.boards else [])


def of_study(db: Database, study: int, request: Request) -> Plan:
    """A study's plan counts the clues and the clue-givers that it really has, once every board has its clues."""
    try:
        return _of_study(db, study, request)
    except LabError:
        raise
    except Exception as error:  # Launch and the preregistration go on without a plan, whatever the reason
        _log.exception("The planner failed.")
        raise LabError("The planner failed on this design. The app's log has the details.") from error


def _of_study(db: Database, study: int, request: Request) -> Plan:
    with db.snapshot():
        row = studies.get(db, study)
        if row.kind == "imported":
            raise LabError(f"'{row.name}' was imported from a file, so it has no design to plan.")
        protocol = request.applied_to(_with_places_on_prolific(db, row))
        planned = design_of(db, row, protocol)
        bounds = _bounds(db, row)
    return request.answer(planned, bounds)


def design_of(db: Database, study: StudyRow, protocol: Protocol) -> Design:
    """The study's boards under this protocol, with its clues once it has all that it needs."""
    coverage = collecting.coverage(db, study)
    may_have_gaps = protocol.guessing.allow_empty_cells or not study.editable or bool(rooms.of_study(db, study))
    is_clued = not coverage.gaps or (coverage.is_partial and may_have_gaps)
    return design_for(protocol, boards.of_study(db, study.id), clues.approved(db, study.id) if is_clued else ())


def _with_places_on_prolific(db: Database, study: StudyRow) -> Protocol:
    """In a study with no planned size, the places of its draft on Prolific are how many guessers will come."""
    record = settings.prolific_record(db, study.link_for("guesser"))
    if study.protocol.guessing.quota or study.protocol.plan.guessers or not (record and record.places):
        return study.protocol
    return changed(study.protocol, {"plan": {"guessers": record.places}})


def _bounds(db: Database, study: StudyRow) -> sizing.Bounds:
    """A study keeps every board that has a clue, and the task of anyone who has begun."""
    count = study.protocol.boards.count
    kept: set[Role] = set() if study.editable else {"giver", "guesser"}
    if participants.count_started(db, study.id, "giver"):
        kept.add("giver")
    if not (study.editable and dealing.has_dealt_boards(db, study)):
        return sizing.Bounds(count, count, frozenset(kept))
    keeps_boards = bool(kept or clues.of_study(db, study.id))
    return sizing.Bounds(fewest_boards=count if keeps_boards else 1, kept_tasks=frozenset(kept))


def risks_wasting_money(plan: Plan, role: Role) -> bool:
    """Whether people of this role would be paid for a study that misses a real difference more often than not."""
    recruiting = plan.protocol.recruiting_for(role)
    is_paid = RECRUITERS[recruiting.recruiter].costs_money or bool(recruiting.pay)
    return is_paid and plan.power < _WEAK_POWER


def adopt(db: Database, study: int, plan: Plan) -> None:
    """Give a study the size, the pay and the assumptions of one of its plans. No clue is lost."""
    sized = plan.protocol
    with db.transaction():
        current = studies.get(db, study)
        bounds = _bounds(db, current)
        if not bounds.fewest_boards <= plan.boards <= bounds.most_boards:
            raise LabError(f"'{current.name}' can no longer have {plan.boards:,} boards. Plan it again.")
        design.set_number_of_boards(db, study, plan.boards)
        of_recruiting = {"pay", "currency", "fee_percent"}
        keys: dict[str, Any] = {
            "plan": True,
            "guessing": {"quota", "boards_per_person"},
            "clues": {"boards_per_giver"},
            "analysis": {"comparisons"},
            "recruiting": of_recruiting,
            "giver_recruiting": of_recruiting,
        }
        design.edit(db, study, sized.model_dump(include=keys))
