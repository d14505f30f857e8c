"""What a study can find at its size, and choosing a size for a difference or a budget."""

from functools import partial
from typing import Any

import streamlit as st

from codenames_core import limits
from codenames_core.analysis import Plan
from codenames_core.protocol import Protocol, presets, read_protocol
from codenames_core.study import Study, plan_of_protocol
from codenames_core.web import server
from pages.panels import planning
from pages.widgets import actions, session, text


def show() -> None:
    st.title("Plan", anchor=False)
    study = session.current_study()
    if study and study.load().kind == "collected":
        text.study_line(study.load())
        _of_study(study)
    else:
        _of_preset()


def _of_study(study: Study) -> None:
    loaded = study.load()
    goal = planning.goal(loaded.protocol, study.id)
    st.header("As it stands", anchor=False)
    current = _as_it_stands(study.plan, loaded.protocol, goal, study.id)
    people = current.protocol.plan.guessers
    is_unsaved = loaded.protocol.guessing.quota is None and people != loaded.protocol.plan.guessers
    if is_unsaved and actions.button("Save this number", about=people):
        done = f"'{loaded.name}' now plans for {people:,} {loaded.protocol.paradigm.participants}."
        actions.carry_out(partial(study.edit, {"plan": {"guessers": people}}), done)
    st.header("A size for the question", anchor=False)
    if not loaded.editable:
        st.write("The study has been opened, so only its quota can change.")
        goal |= {"difference": None, "assuming": None}
    chosen = planning.asked(study.plan, goal)
    planning.summary(chosen)
    is_in_use = chosen.protocol == loaded.protocol
    if actions.button("Use this size", about=(loaded, chosen.protocol), type="primary", disabled=is_in_use):
        planning.adopt(study, chosen)
    planning.details(chosen, None if is_in_use else current)


def _of_preset() -> None:
    names = list(presets())
    name = st.selectbox("Preset to plan", names, names.index("people-vs-model"), **session.kept("plan-preset"))
    protocol = read_protocol(presets()[name])
    planner = partial(plan_of_protocol, protocol)
    goal = planning.goal(protocol, name)
    st.header("As it stands", anchor=False)
    current = _as_it_stands(planner, protocol, goal, name)
    st.header("A size for the question", anchor=False)
    chosen = planning.asked(planner, goal)
    planning.summary(chosen)
    if actions.button("Create this study", about=chosen.protocol, type="primary"):
        actions.carry_out(
            partial(server().lab.create, chosen.protocol),
            lambda study: f"Created '{study.name}'.",
            then_page="boards",
            then_study=lambda study: study.id,
        )
    planning.details(chosen, current)


def _as_it_stands(planner: planning.Planner, protocol: Protocol, goal: dict[str, Any], key: object) -> Plan:
    """The plan at the protocol's own size. If that has no quota, the researcher says how many people will come."""
    judge = partial(planner, difference=goal["difference"], assuming=goal["assuming"])
    current = planning.asked(judge, {})
    if protocol.guessing.quota is None:
        label, usual = protocol.paradigm.participants.capitalize(), current.guessers
        people = st.number_input(label, 1, limits.AMOUNT, usual, width=200, **session.kept("plan", key, usual))
        current = judge(assuming={**goal["assuming"], "plan": {**goal["assuming"]["plan"], "guessers": people}})
    planning.summary(current)
    return current
