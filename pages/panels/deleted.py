"""Deleting a study, the bin that it waits in, and backups that still hold someone who was erased."""

from functools import partial

import streamlit as st

from codenames_core.errors import count
from codenames_core.study import Study, StudyRow
from codenames_core.web import server
from pages.widgets import actions, session, text


def offer_deleting(study: Study) -> None:
    loaded = study.load()
    with st.popover("Delete", icon=":material/delete:"), text.errors_shown():
        if reason := study.why_not_deletable():
            text.plain(reason)
            return
        text.plain(f"This puts '{loaded.name}' in the bin. You can take it out on the Studies page.")
        if loaded.kind == "collected" and loaded.status in ("collecting", "open"):
            text.notice("warning", "It is taking participants, and its links will stop working.")
        if actions.button("Delete this study", about=loaded):
            done = f"'{loaded.name}' is in the bin."
            actions.carry_out(study.delete, done, then_page="studies", then_study=lambda _: session.ANY_STUDY)


def explain(study: int | None) -> None:
    """Says why a study is not there, in place of its page."""
    binned = [row for row in server().lab.bin_rows() if row.id == study]
    if binned:
        text.plain(f"'{binned[0].name}' has been deleted, and is in the bin.")
        _offer_undoing(binned[0])
    else:
        st.write("The study that this tab was on no longer exists." if study else "There is no study yet.")
    session.link_to("studies", "See all studies" if study else "Create a study")


def show_bin() -> None:
    lab = server().lab
    binned = lab.bin_rows()
    answer_counts = lab.answer_counts()
    if not binned:
        return
    with st.expander(f"Bin: {count(len(binned), 'study', 'studies')}", icon=":material/delete:"), text.errors_shown():
        for row in binned:
            with st.container(horizontal=True, vertical_alignment="center"):
                answers = count(answer_counts.get(row.id, 0), "answer")
                text.named(row.name, f"{answers}, deleted {row.deleted_at:%Y-%m-%d %H:%M} UTC")
                _offer_undoing(row)
        ids = [row.id for row in binned]
        names = ", ".join(f"'{row.name}'" for row in binned)
        with st.popover("Empty the bin"), text.errors_shown():
            text.plain(f"This deletes {names} for good. Only backups made earlier will still hold them.")
            if actions.button("Delete for good", about=ids):
                actions.carry_out(partial(lab.delete_for_good, ids), f"Deleted {names} for good.")


def _offer_undoing(study: StudyRow) -> None:
    if actions.button("Take out of the bin", f"undelete-{study.id}"):
        undelete = partial(server().lab.take_out_of_bin, study.id)
        actions.carry_out(undelete, lambda name: f"'{name}' is back.", then_study=lambda _: study.id)


def show_uncleaned_backups() -> None:
    """List the backups that an erasure could not reach."""
    backups = server().lab.backups
    for lines in backups.advice_on_uncleaned():
        text.notice("warning", lines)
    missing = backups.missing_folders()
    if missing and actions.button("I have deleted these folders for good", about=missing):
        actions.carry_out(partial(backups.forget_folders, missing), "The app no longer looks for them.")
