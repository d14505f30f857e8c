"""Collecting the clues of each condition."""

import pandas as pd
import streamlit as st

from codenames_core.players import SPYMASTERS
from codenames_core.protocol import Condition
from codenames_core.study import Coverage, Study, StudyRow, model_work
from pages.clues import reviewing, typing_in, uploading
from pages.panels import crowd, methods
from pages.widgets import jobs, session, text

_SOURCES = {"researcher": "typed by you", "file": "uploaded", "crowd": "from the crowd"}
_CARDS = 6
"""With more conditions than this, they are summed up."""


def show(study: Study) -> None:
    loaded = study.load()
    if loaded.protocol.games:
        st.write("In a study of whole games, the partners give their clues as they play. There are none to collect.")
        session.link_to("launch", "Next: launch")
        return
    clues = study.clues()
    conditions = loaded.protocol.conditions
    coverage = study.clue_coverage()
    done, total = coverage.clued, coverage.needed
    if len(conditions) > _CARDS:
        _summary(study, loaded, done, total)
    else:
        for condition in conditions:
            _overview(study, loaded, condition, coverage)
    if loaded.editable and min(done.values()) == total:
        session.link_to("launch", "Next: launch")

    names = [condition.name for condition in conditions]
    choosers = st.container(horizontal=True)
    condition = loaded.protocol.condition(choosers.selectbox("Condition", names, key=f"condition-{study.id}"))
    its_clues = clues[clues["condition"] == condition.name]
    others_typed = [other for other in conditions if other.source == "researcher" and other != condition]
    unwritten = any(done[other.name] < total for other in others_typed)
    if condition.source == "researcher" and loaded.editable:
        typing_in.show(study, condition.name, choosers)
    if condition.takes_uploads and loaded.editable:
        uploading.show(study, loaded, condition, hides_clues=unwritten)
    hidden = unwritten and len(its_clues) > 0
    any_unapproved = (its_clues["status"] != "approved").any()
    if hidden and not st.toggle("Show these clues now", key=f"peek-{study.id}-{condition.name}"):
        st.caption("They stay hidden until you have typed yours, so that they cannot influence you.")
    elif condition.source == "crowd" or (condition.takes_uploads and any_unapproved):
        if condition.source == "crowd" and loaded.editable:
            crowd.approval(study, loaded)
        reviewing.show_for_approval(study, loaded, its_clues)
    elif len(its_clues):
        reviewing.show_table(loaded, its_clues)


def _source(condition: Condition) -> str:
    if condition.copy_of:
        return f"the same as '{condition.copy_of}'"
    return _SOURCES.get(condition.source) or f"from the model {condition.spymaster}"


def _summary(study: Study, loaded: StudyRow, done: dict[str, int], total: int) -> None:
    conditions = loaded.protocol.conditions
    job = ("clues", study.id)
    lacking = [condition for condition in conditions if done[condition.name] < total]
    with st.container(border=True), text.errors_shown():
        with st.container(horizontal=True, vertical_alignment="center"):
            text.named(
                f"{len(conditions) - len(lacking)} of {len(conditions)} conditions", "have a clue on every board"
            )
            wanted = loaded.editable and any(c.spymaster for c in lacking) and not jobs.is_running(job)
            costs = [model_work.spending(c, total - done[c.name]) for c in lacking]
            if wanted and methods.agreed("Generate model clues", costs, "make-all"):
                jobs.start(job, lambda progress: study.make_model_clues(progress=progress))
        jobs.watch(job)
        rows = [(c.name, f"{done[c.name]:,} of {total:,}", _source(c)) for c in conditions]
        with st.expander("Each condition"):
            text.table(pd.DataFrame(rows, columns=["Condition", "Boards clued", "Clues"]))


def _overview(study: Study, loaded: StudyRow, condition: Condition, coverage: Coverage) -> None:
    done, total = coverage.clued[condition.name], coverage.needed
    job = ("clues", study.id, condition.name)
    source = _source(condition)
    with st.container(border=True), text.errors_shown():
        with st.container(horizontal=True, vertical_alignment="center"):
            text.named(
                condition.name,
                f"{'✓ ' if done == total else ''}{done} of {coverage.counted(total)} clued, {source}",
            )
            wanted = condition.spymaster and loaded.editable and done < total and not jobs.is_running(job)
            lack = loaded.protocol.lack_of_vectors(condition) if wanted else ""
            costs = [model_work.spending(condition, total - done)]
            if wanted and not lack and methods.agreed("Generate model clues", costs, f"make-{condition.name}"):
                jobs.start(job, lambda progress: study.make_model_clues(condition.name, progress=progress))
        if lack:
            text.notice("warning", f"{lack} Either is set under Design, Conditions.")
        elif wanted:
            method = SPYMASTERS.build(condition.spymaster or "", condition.parameters)
            text.plain(methods.downloads(method.downloads(loaded.protocol.context(condition.vectors))), quiet=True)
        jobs.watch(job)
