"""Naming comparisons and splits in the protocol."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from codenames_core import limits
from codenames_core.game import GAMES_WON, measure_called
from codenames_core.protocol import Comparison
from codenames_core.study import Study, StudyRow
from pages.widgets import actions, forms, text

_ADD = "Add the comparison"


def show(study: Study, loaded: StudyRow) -> None:
    plan = loaded.protocol.analysis
    st.caption("Optional. Comparisons that you name here lead the results, and are corrected among themselves only.")
    if study.has_answers():
        text.notice("warning", "There are answers already, so whatever you change now is marked as exploratory.")
    for place, comparison in enumerate(plan.comparisons):
        with text.row(comparison.name or f"Comparison {place + 1}", _described(comparison)):
            if actions.button("Remove", f"remove-comparison-{place}", about=plan.comparisons):
                kept = [other.model_dump() for other in plan.comparisons if other is not comparison]
                actions.apply(study, _storing(study, kept), "Removed the comparison.")
    _add(study, loaded)
    _splits(study, loaded)


def _add(study: Study, loaded: StudyRow) -> None:
    names, key = study.condition_names(), actions.fresh_key(_ADD)
    measure = GAMES_WON if study.is_of_games() else loaded.protocol.main_measure
    left, right = st.columns(2)
    new = {
        "conditions": left.multiselect("Compare", names, key=f"{key}-a", placeholder="Each other condition in turn"),
        "against": right.multiselect(
            "Against", names, key=f"{key}-b", placeholder="One condition, or the mean of several"
        ),
        "name": left.text_input("Name of the comparison", max_chars=limits.NAME_CHARS, key=f"{key}-name"),
        "margin": right.number_input(
            "Margin for equivalence",
            0.0,
            value=None,
            step=0.05,
            format="%g",
            key=f"{key}-margin",
            placeholder="No test of equivalence",
            help=f"The largest difference in {measure.in_sentence} that would not matter.",
        ),
    }
    if actions.button(_ADD):
        if not new["against"]:
            text.notice("error", "Choose what to compare against.")
            return
        stored = [comparison.model_dump() for comparison in study.load().protocol.analysis.comparisons]
        with text.errors_shown():
            actions.carry_out(_storing(study, [*stored, new]), "Saved the comparison.")


def _splits(study: Study, loaded: StudyRow) -> None:
    protocol = loaded.protocol
    asked = [column for question in protocol.questions if not question.each_word for column in question.parts()]
    of_boards = list(dict.fromkeys(column for board in study.boards_by_row().values() for column in board.columns))
    named = list(protocol.analysis.split_by)
    options = list(dict.fromkeys([*asked, *protocol.factors, *of_boards, "trial", "number", *named]))
    form = forms.Form("Planned analysis", loaded)
    splits = partial(
        st.multiselect, options=options, accept_new_options=True, placeholder="Questions, factors or columns"
    )
    form.field(splits, "analysis.split_by", "Planned splits", named)
    if not study.is_of_games():
        measures = partial(st.selectbox, options=protocol.measures, format_func=lambda name: measure_called(name).label)
        form.setting(measures, "analysis.measure", "Headline measure")
    form.save(study, "Save splits and measure", f"Saved. The results of '{loaded.name}' follow this plan.")


def _storing(study: Study, comparisons: list[dict[str, Any]]) -> Callable[..., None]:
    changes = {"analysis": {"comparisons": comparisons}}
    return partial(forms.edit_protocol, study, changes, {"analysis.comparisons": "Comparisons"})


def _described(comparison: Comparison) -> str:
    margin = f", equivalent within {comparison.margin:g}" if comparison.margin else ""
    return f"{' + '.join(comparison.conditions) or 'each condition'} against {' + '.join(comparison.against)}{margin}"
