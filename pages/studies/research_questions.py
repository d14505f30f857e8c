"""The questions that the Studies page opens on, and the way from one of them to a study of the right size."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from codenames_core import limits
from codenames_core.players import SPYMASTERS
from codenames_core.protocol import Protocol, can_tell_offensive_clues, research_questions
from codenames_core.reporting import plan as wording
from codenames_core.study import Lab, Study, model_work, plan_of_protocol
from pages.panels import crowd, methods, planning
from pages.widgets import actions, forms, session, text

_CHOSEN = "research-question"
_UPLOADED = ""
_MOST_MODELS = 8


@dataclass(frozen=True)
class _Question:
    about: str
    button: str
    usual_models: tuple[str, ...]
    protocol: Callable[[list[dict[str, Any]], str | None], Protocol]


_QUESTIONS = {
    "Are a model's clues as good as people's?": _Question(
        "Many people from the crowd give clues, and so does our best model, or yours. Others guess.",
        "Plan people against a model",
        ("pragmatic",),
        research_questions.people_against_models,
    ),
    "Which model gives the better clues?": _Question(
        "Two or more models clue the same boards. People guess, without knowing whose clue it is.",
        "Plan model against model",
        ("pragmatic", "hutson"),
        research_questions.models_against_each_other,
    ),
}


def is_chosen() -> bool:
    return st.session_state.get(_CHOSEN) in _QUESTIONS


def _choose(title: str | None) -> None:
    st.session_state[_CHOSEN] = title


def offer(create_pilot: Callable[[], None]) -> None:
    """A card for each question, and one for the pilot."""
    *for_questions, for_pilot = st.columns(len(_QUESTIONS) + 1, border=True)
    for column, (title, question) in zip(for_questions, _QUESTIONS.items(), strict=True):
        with column:
            _card(title, question.about)
            st.button(question.button, type="primary", on_click=_choose, args=(title,))
    with for_pilot, text.errors_shown():
        _card("Try it yourself", "Your clues against a model's, on ten boards. It is a pilot: too small for a paper.")
        if actions.button("Create the pilot"):
            create_pilot()


def _card(title: str, about: str) -> None:
    with st.container(height="stretch", gap="xsmall"):
        st.subheader(title, anchor=False)
        st.write(about)


def plan_and_create(lab: Lab, language: str | None) -> None:
    """The chosen question: its models, a budget or a difference, the plan, and the button that creates the study."""
    title = st.session_state[_CHOSEN]
    question = _QUESTIONS[title]
    st.button("Back to the questions", icon=":material/arrow_back:", type="tertiary", on_click=_choose, args=(None,))
    st.header(title, anchor=False)
    models = _models(question)
    protocol = forms.with_plain_errors(partial(question.protocol, models, language), {})
    goal = planning.goal(protocol, title)
    plan = planning.asked(partial(plan_of_protocol, protocol), goal)
    planning.summary(plan)
    text.plain(" ".join(model_work.spending_on(plan.protocol)))

    fields = plan.protocol.model_dump()
    if protocol.crowd_conditions and can_tell_offensive_clues(protocol):
        fields["clues"]["auto_approve"] = st.checkbox(crowd.AUTOMATIC, help=crowd.ABOUT_AUTOMATIC)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("Study name", max_chars=limits.NAME_CHARS, placeholder=protocol.name, width=280).strip()
        # Leaving a field for this button changes the plan and clicks at once, so the click is not tied to a plan.
        is_clicked = actions.button("Create this study", type="primary")
    if is_clicked:
        with text.errors_shown():
            actions.carry_out(
                partial(_create, lab, fields, name),
                lambda study: f"Created '{study.name}', with {wording.size(plan)} planned.",
                then_page="clues",
                then_study=lambda study: study.id,
            )
    planning.details(plan)


def _create(lab: Lab, fields: dict[str, Any], name: str) -> Study:
    study = forms.with_plain_errors(partial(lab.create, fields, name=name or None), {"name": "Study name"})
    _choose(None)
    return study


def _models(question: _Question) -> list[dict[str, Any]]:
    methods.plugin_problems()
    fewest, counter = len(question.usual_models), f"models-{question.button}"
    number = st.session_state.get(counter, fewest)
    models = [_model(question, place, is_alone=number == 1) for place in range(number)]
    with st.container(horizontal=True):
        change = partial(st.button, type="tertiary", on_click=st.session_state.update)
        if number < _MOST_MODELS:
            change("Add a model", icon=":material/add:", args=({counter: number + 1},))
        if number > fewest:
            change("Remove the last", icon=":material/remove:", args=({counter: number - 1},))
    return models


def _model(question: _Question, place: int, is_alone: bool) -> dict[str, Any]:
    """One model, as the fields of a condition."""
    names = [*dict.fromkeys([*question.usual_models, *SPYMASTERS]), _UPLOADED]
    key = f"{question.button}-{place}"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox(
            "Model" if is_alone else f"Model {place + 1}",
            names,
            min(place, len(names) - 1),
            lambda name: methods.label(SPYMASTERS[name]) if name else "My own model: I will upload its clues",
            width=360,
            **session.kept("model", key),
        )
        if name == _UPLOADED:
            return {"name": f"uploaded {place + 1}", "source": "file"}
        with st.popover("Settings", icon=":material/tune:", key=f"settings-{key}"):
            text.plain(methods.summary(SPYMASTERS[name]))
            parameters = methods.parameters(SPYMASTERS[name], f"{key}-{name}")
    return {"name": name, "source": "model", "spymaster": name, "parameters": parameters}
