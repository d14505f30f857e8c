"""A live view of a study that is running."""

from functools import partial

import streamlit as st

from codenames_core.errors import count, money
from codenames_core.study import Activity, Role, Study, StudyRow, Turnout
from codenames_core.web import server
from pages.widgets import actions, session, text

_EVERY_SECONDS = 5


@st.fragment(run_every=_EVERY_SECONDS)
def show(study: Study) -> None:
    session.require_researcher()
    if session.current_study() is None:
        st.rerun()
    loaded = study.load()
    if loaded.kind == "demo":
        st.write("The demo's guessers are simulated, so there is nobody to monitor.")
        return
    if error := server().backups.error:
        text.notice("error", error)
    turnout = study.turnout()
    if loaded.protocol.crowd_conditions:
        st.header("Clue-givers", anchor=False)
        _progress(loaded, turnout["giver"], "giver")
        st.header("Guessers", anchor=False)
    _progress(loaded, turnout["guesser"], "guesser")
    activity = study.activity()
    _model_trouble(study, activity)
    st.caption(f"Updated every {_EVERY_SECONDS} seconds. {activity.note}")
    for panel in activity.panels:
        st.header(panel.title, anchor=False)
        if panel.share_done is None:
            text.table(panel.table, panel.caption)
        else:
            st.progress(panel.share_done, panel.caption)
            text.table(panel.table)


def _model_trouble(study: Study, activity: Activity) -> None:
    for name, cause in activity.paused.items():
        text.notice(
            "error",
            f"'{name}' is paused, because its model keeps failing. Nobody new is given that condition. "
            f"Mend the cause, and then resume it.\nThe latest cause: {cause}",
        )
        if actions.button("Resume this condition", f"resume-{name}"):
            actions.carry_out(partial(study.resume_condition, name), f"'{name}' is no longer paused.")
    if (failures := activity.model_failures) and not activity.paused:
        text.notice("warning", f"The model failed in {count(len(failures), 'game')}.\nThe latest cause: {failures[-1]}")


def _progress(loaded: StudyRow, turnout: Turnout, role: Role) -> None:
    recruiting = loaded.protocol.recruiting_for(role)
    currency, minimum = recruiting.currency, recruiting.lowest_hourly
    figures = {name.capitalize(): f"{number:,}" for name, number in turnout.counts.items()}
    figures["Median time"] = "n/a" if turnout.median_minutes is None else f"{turnout.median_minutes:.1f} min"
    figures["Pay for an hour"] = "n/a" if turnout.hourly_pay is None else money(turnout.hourly_pay, currency)
    text.figures(figures)
    if turnout.hourly_pay is not None and minimum and turnout.hourly_pay < minimum:
        text.notice("warning", f"That is under the minimum of {money(minimum, currency)} an hour.")
