"""Who took part: their flags, exclusions, pay and erasure."""

from functools import partial
from itertools import cycle

import streamlit as st

from codenames_core import limits
from codenames_core.errors import LabError, count
from codenames_core.protocol import REASON_PREFIX
from codenames_core.study import Erased, Study, StudyRow, cautions
from codenames_core.tables import FLAGS
from pages.panels import deleted
from pages.people import pay
from pages.widgets import actions, session, text
from pages.widgets.forms import Form
from pages.widgets.tab import Notice

_SHOWN = {
    "participant": "Pseudonym",
    "role": "Role",
    "state": "State",
    "answers": "Answers",
    "clues": "Clues",
    "minutes": "Minutes",
    "median_seconds": "Median seconds",
    "attention_failed": "Checks failed",
    **{flag.column: flag.heading for flag in FLAGS},
    "excluded": "Excluded",
}


def show(study: Study) -> None:
    loaded = study.load()
    bodies = {"Everyone": _everyone, "Exclusions": _exclusions, "Pay": pay.show, "Erase": _erase}
    if loaded.kind != "collected":
        del bodies["Pay"]
    text.tabs(bodies, study, loaded)


def _everyone(study: Study, loaded: StudyRow) -> None:
    everyone = study.participants()
    if everyone.empty:
        st.write("Nobody has arrived yet." if loaded.kind == "collected" else "The answers name no participants.")
        return
    with st.container(horizontal=True):
        session.csv_button("Download participants", study.participants, loaded, "participants")
        if loaded.kind != "demo":
            session.csv_button("Download recruiter ids (private)", study.recruiter_ids, loaded, "private-ids")
    unraised = [flag.column for flag in FLAGS if not everyone[flag.column].any()]
    about_flags = "The last columns count flagged screens. A flag rejects nobody."
    st.caption(f"{len(everyone):,} arrived. {'Nobody is flagged.' if len(unraised) == len(FLAGS) else about_flags}")
    shown = everyone[list(_SHOWN)].drop(columns=unraised).astype({"answers": "Int64", "clues": "Int64"})
    shown["answers"] = shown["answers"].mask(shown["role"] == "giver")
    shown["clues"] = shown["clues"].mask(shown["role"] == "guesser")
    text.table(shown.dropna(axis="columns", how="all").rename(columns=_SHOWN))


def _exclusions(study: Study, loaded: StudyRow) -> None:
    st.write("Someone excluded is left out of the results and their place is released. Their answers and pay are kept.")
    with st.container(border=True), text.errors_shown():
        _rules(study, loaded)
    with st.form(actions.fresh_key("exclude")), text.errors_shown():
        st.write("**By hand.** An excluded clue-giver's clues go out of use too.")
        left, right = st.columns(2)
        name = left.text_input("Pseudonym or recruiter's id", max_chars=limits.ID_CHARS)
        reason = right.text_input("Reason", max_chars=limits.ID_CHARS)
        with st.container(horizontal=True):
            exclude = actions.button("Exclude", "exclude", about="out", in_form=True)
            take_back = actions.button("Take back in", "exclude", about="in", in_form=True)
        if exclude and not reason.strip():
            raise LabError("Give a reason. It goes into the exports.")
        if exclude or take_back:
            actions.carry_out(partial(study.exclude, name, reason if exclude else ""), str)
    for caution in study.cautions_about_givers():
        text.notice("warning", caution)
    everyone = study.participants()
    text.table(everyone.loc[everyone["excluded"] != "", ["participant", "excluded"]].rename(columns=_SHOWN))
    taken_back = everyone.loc[everyone["taken_back_in"] == 1, ["participant"]].rename(columns=_SHOWN)
    text.table(taken_back, "Taken back in by you, so no rule or file excludes them")


def _rules(study: Study, loaded: StudyRow) -> None:
    st.write("**By rule.** Empty a field to drop its rule.")
    form = Form("People, Exclusions", loaded)
    left, right = (partial(column.number_input, min_value=0, value=None) for column in st.columns(2))
    seconds = partial(left, min_value=0.1, step=0.5)
    form.setting(seconds, "exclusions.min_median_seconds", "Median seconds under")
    form.setting(right, "exclusions.max_attention_failed", "Attention checks failed, over")
    with st.expander("Rules on flags", expanded=bool(loaded.protocol.exclusions.on_flags)):
        st.caption("With 0, one flagged screen is enough. All but the first two apply to clue-givers too.")
        for flag, column in zip(FLAGS, cycle(st.columns(2))):
            most = partial(column.number_input, min_value=0, value=None)
            form.setting(most, f"exclusions.max_{flag.name}", f"{flag.counted.capitalize()}, over")

    def done(_: None) -> str:
        excluded = int(study.participants()["excluded"].str.startswith(REASON_PREFIX).sum())
        return f"Saved. Rules now exclude {count(excluded, 'person', 'people')} from '{loaded.name}'."

    form.save(study, "Save rules", done, type="secondary")
    if loaded.kind == "collected":
        for caution in cautions.of_exclusions(loaded.protocol):
            text.notice("warning", caution)


def _erase(study: Study, loaded: StudyRow) -> None:
    text.plain(
        f"On a participant's request, this deletes their answers, replies and id from '{loaded.name}' and its "
        "backups, for good. Clues that they gave stay, without their pseudonym. Pay them first."
    )
    with st.form(actions.fresh_key("erase"), border=False), text.errors_shown():
        name = st.text_input("Their pseudonym, recruiter's id or own completion code", max_chars=limits.ID_CHARS)
        sure = st.checkbox("I understand that this cannot be undone, not even from a backup")
        if actions.button("Erase this person", "erase", in_form=True):
            if not sure:
                raise LabError("Tick the box to confirm.")
            actions.carry_out(partial(study.erase, name), _erased)
    deleted.show_uncleaned_backups()


def _erased(erased: Erased) -> Notice:
    warnings = list(erased.cautions)
    if erased.holders.places:
        warnings.append("Some backups could not be cleaned yet: see below.")
    return Notice(" ".join([erased.done, *warnings]), "warning" if warnings else "success")
