"""Asking what a study should find, and showing the plan that answers it."""

from collections.abc import Callable
from functools import partial
from math import isfinite
from typing import Any, NoReturn

import streamlit as st

from codenames_core import limits
from codenames_core.analysis import Plan, variances_of_pilot
from codenames_core.errors import LabError
from codenames_core.protocol import Protocol, Variances
from codenames_core.reporting import plan as wording
from codenames_core.study import GOOD_POWER, Study, planning
from codenames_core.web import server
from pages.widgets import actions, charts, forms, session, text
from pages.widgets.tab import Choice

_AS_IT_IS, _PUBLISHED = -1, 0
_STEADY_BOARDS = 20
_LABELS = {"recruiting.currency": "Currency", "giver_recruiting.currency": "Currency"}
Planner = Callable[..., Plan]
"""`Study.plan`, or `plan_of_protocol` for one protocol."""


def goal(protocol: Protocol, key: object) -> dict[str, Any]:
    """The fields for a difference, a budget and the assumptions. Returns them as the planner's arguments."""
    kept = partial(session.kept, "plan", key)
    amount = partial(st.number_input, max_value=float(limits.AMOUNT), format="%g")
    usual = planning.usual_assumptions(protocol)
    left, right = st.columns(2)
    with left:
        difference = amount(
            "Smallest difference that matters",
            min_value=0.001,
            value=usual.difference and max(usual.difference, 0.001),
            step=0.05,
            help="Matthew Hutson's clues and his model's differed by 0.3 correct guesses out of two.",
            **kept("difference", usual.difference),
        )
        text.plain(f"In {protocol.main_measure.in_sentence}.", quiet=True)
    budget_place = right.empty()
    with st.expander("Pay, fee and variances"):
        left, middle, right = st.columns(3)
        currency = left.text_input("Currency", protocol.recruiting.currency, max_chars=3, **kept("currency")).upper()
        money: dict[str, Any] = {"currency": currency}
        rate = planning.usual_assumptions(protocol, currency).hourly_pay
        with middle:
            hourly = amount(
                "Pay for an hour", 0.01, value=rate if isfinite(rate) else None, step=0.5, **kept("hourly", rate)
            )
        fee = right.number_input("Recruiter's fee and tax (%)", 0.0, 1000.0, usual.fee, 5.0, "%g", **kept(usual.fee))
        if fee != usual.fee:
            money["fee_percent"] = fee
        variances = _variances(protocol, kept("pilot"))
    with budget_place:
        label = f"Budget in {currency}, with fees"
        budget = amount(label, 1.0, value=None, step=10.0, placeholder="What it needs", **kept("budget"))
    plan = {"variances": variances and variances.model_dump(), "hourly_pay": hourly}
    return {
        "difference": difference,
        "budget": budget,
        "power": None if budget else GOOD_POWER,
        "assuming": {"plan": plan, "recruiting": money, "giver_recruiting": money},
    }


def _variances(protocol: Protocol, options: dict[str, Any]) -> Variances | None:
    """None stands for those of the published data. A pilot must be of the same kind: of turns, or of whole games."""
    lab = server().lab
    with_answers = lab.answer_counts()
    names = {_AS_IT_IS: "The protocol"} if protocol.plan.variances else {}
    names[_PUBLISHED] = "Published data of people"
    names |= {row.id: row.name for row in lab.study_rows() if row.id in with_answers}
    chosen = st.selectbox("Variances from", list(names), format_func=names.__getitem__, **options)
    if chosen in (_AS_IT_IS, _PUBLISHED):
        return protocol.plan.variances if chosen == _AS_IT_IS else None
    pilot, measure = lab.by_id(chosen), protocol.analysis.measure
    if pilot.is_of_games() != bool(protocol.games):
        raise LabError(f"'{names[chosen]}' cannot be the pilot: one study is of whole games, and the other is not.")
    stored = session.guessers(pilot, measure, Choice())
    if not stored:
        raise LabError(f"No answer in '{names[chosen]}' counts yet.")
    answers = pilot.answers() if protocol.games else stored[0].answers
    found = session.cached(("variances", chosen, measure), lambda: variances_of_pilot(answers, measure))
    listed = ", ".join(f"{cause} {variance:g}" for cause, variance in found)
    text.plain(f"{stored[0].who} gave the answers of '{names[chosen]}'. Its variances are: {listed}.", quiet=True)
    if (boards := answers["board_id"].nunique()) < _STEADY_BOARDS:
        text.notice("warning", f"With {boards} boards, a pilot's variances can be far out, and the power with them.")
    return found


def asked(planner: Planner, arguments: dict[str, Any]) -> Plan:
    """The planner's answer. A fault in an assumption is named as its field is."""
    return forms.with_plain_errors(partial(planner, **arguments), _LABELS)


def summary(plan: Plan) -> None:
    with st.container():  # so that panels below keep their place, and stay open, when the findings come and go
        text.plain(wording.headline(plan), lead=True)
        text.plain(" ".join(wording.findings(plan)))


def details(plan: Plan, current: Plan | None = None) -> None:
    charts.show(wording.chart(plan, current), "power", "The chance of finding the difference, for each cost.")
    text.plain(" ".join(wording.tasks(plan)))
    text.plain(" ".join(wording.assumptions(plan)), quiet=True)


def on_new_boards(study: Study, plan: Plan) -> str:
    """What the researcher must do if the plan has more boards than the study. Empty if nothing."""
    protocol = study.load().protocol
    return "The new boards need their clues." if plan.boards > protocol.boards.count and protocol.clue_sources else ""


def adopt(study: Study, plan: Plan) -> NoReturn:
    """Give the study the plan's size, after a click on an action's button."""
    done = f"'{study.name}' now has {wording.size(plan)}, with their quota and pay. {on_new_boards(study, plan)}"
    actions.carry_out(partial(study.adopt_plan, plan), done.strip())
