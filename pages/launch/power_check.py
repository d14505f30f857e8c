"""What Launch says a study can find, and the second step before money is spent on one that is too small."""

from collections.abc import Sequence

import streamlit as st

from codenames_core.analysis import Plan
from codenames_core.errors import LabError
from codenames_core.reporting import plan as wording
from codenames_core.study import GOOD_POWER, Role, Study, risks_wasting_money
from pages.panels import planning
from pages.widgets import actions, session, text

_WORTH_OFFERING = 0.05
"""How much more power another size must have to be offered as the better design."""


def plan_of(study: Study) -> Plan | None:
    """None if the planner cannot judge it. The page then says why, and the study can open all the same."""
    try:
        return study.plan()
    except LabError as error:
        text.plain(f"The planner cannot say what this study can find. {error}", quiet=True)
        return None


def summary(plan: Plan) -> None:
    planning.summary(plan)
    session.link_to("plan", "Change its size")


def is_needed(study: Study, plan: Plan, role: Role) -> bool:
    """A study that cannot take these people yet is told that first."""
    return study.load().editable and risks_wasting_money(plan, role) and not study.obstacles(role)


def insists(study: Study, plan: Plan, label: str, anyway: str, costs: Sequence[str] = ()) -> bool:
    """A button that first offers a better design. True if the researcher goes on with this one."""
    with st.popover(label, type="primary"):
        chance = f"{plan.power:.0%} power"
        text.notice("warning", f"With {chance}, this study would probably miss a difference of {plan.difference:g}.")
        with text.errors_shown():
            _offer_better(study, plan)
        text.plain("\n".join(costs))
        return actions.button(anyway, about=(study.status, plan.protocol, costs))


def _offer_better(study: Study, plan: Plan) -> None:
    better = study.plan(power=GOOD_POWER)
    if better.power < plan.power + _WORTH_OFFERING:
        text.plain("More people would add little on these boards. It needs more boards: add them under Boards.")
        return
    text.plain(f"The better design: {wording.headline(better)}")
    text.plain(f"No clue is lost. {planning.on_new_boards(study, better)}", quiet=True)
    if actions.button("Use the better design", about=better.protocol, type="primary"):
        planning.adopt(study, better)
