"""The tab Pay: the check of the recruiter's lists, and bonuses."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from codenames_core.errors import count, money
from codenames_core.study import BonusFile, Role, Study, StudyRow, bonuses
from pages.panels import prolific
from pages.widgets import actions, session, text, uploads
from pages.widgets.tab import Notice, this_tab

_AGREES = "The recruiter's record agrees with ours."
_STALE_FILE = "Do not upload the file that was just downloaded: this page was out of date, and it is no longer owed."


def show(study: Study, loaded: StudyRow) -> None:
    roles: list[Role] = ["giver", "guesser"] if loaded.protocol.crowd_conditions else ["guesser"]
    with text.errors_shown():
        prolific.offer_to_fetch(study, roles)
    exports: dict[Role, bytes | None] = {}
    turnout = study.turnout()
    for role in roles:
        st.subheader(_people(loaded, role).capitalize(), anchor=False)
        text.plain(_finishers(loaded, role, turnout[role].counts["finished"]))
        with st.container(), text.errors_shown():
            exports[role] = _checked_export(study, loaded, role)
    st.subheader("Bonuses", anchor=False)
    _bonuses(study, loaded, exports.get("guesser"))


def _people(loaded: StudyRow, role: Role) -> str:
    return "clue-givers" if role == "giver" else loaded.protocol.paradigm.participants


def _finishers(loaded: StudyRow, role: Role, finished: int) -> str:
    recruiting = loaded.protocol.recruiting_for(role)
    pay = f" The pay for each is {money(recruiting.pay, recruiting.currency)}." if recruiting.pay else ""
    return f"{count(finished, 'person has', 'people have')} finished.{pay}"


def _bonuses(study: Study, loaded: StudyRow, export: bytes | None) -> None:
    handed_out = study.pay.downloaded_files()
    earned = study.pay.earned(export)
    if not (loaded.protocol.recruiting.bonus_per_correct or loaded.protocol.games or handed_out or earned):
        st.write("No bonus is set. You can set one under Launch, Recruiter and pay.")
        return
    due = [bonus.owed for bonus in earned if bonus.owed and not bonus.left_out]
    left_out = [bonus for bonus in earned if bonus.owed and bonus.left_out]
    if due:
        st.write(f"{_total(due, loaded)} still owed, before fees.")
        text.notice("warning", "Uploading a file twice pays twice. Once it has gone through, mark it as paid here.")
        _downloads(study, loaded, earned)
    else:
        st.write("No bonus file is due.")
    if left_out:
        table = bonuses.table(left_out)[["participant", "recruiter_id", "owed", "left_out"]]
        text.table(
            table.set_axis(["Pseudonym", "Id", "Owed", "Why"], axis=1),
            "Left out, because one unknown id makes Prolific refuse the file",
        )
    if due or left_out:
        advice = "Upload the recruiter's export above, and the files hold only the people in it."
        st.caption("The files hold only people in the export above." if export else advice)
    for file in handed_out:
        _handed_out(study, loaded, file, bonuses.is_owed(earned, file.amounts))


def _downloads(study: Study, loaded: StudyRow, earned: Sequence[bonuses.Bonus]) -> None:
    def note_download(file: bonuses.File) -> None:
        if session.researcher() is None:
            return
        if not study.pay.note_download(file):
            this_tab().notice = Notice(_STALE_FILE, "error")

    files = study.pay.files(earned)
    for number, file in enumerate(files, start=1):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.download_button(
                f"Bonus file {number} of {len(files)}",
                file.text,
                session.file_name(loaded, f"-bonuses-{number}.csv"),
                "text/csv",
                key=f"bonus-{hash(file)}",
                on_click=partial(note_download, file),
                icon=":material/download:",
            )
            people = _people(loaded, file.role)
            text.plain(f"For the {people}{f' in the Prolific study {file.batch}' if file.batch else ''}.", quiet=True)


def _handed_out(study: Study, loaded: StudyRow, file: BonusFile, is_owed: bool) -> None:
    if not (file.paid or is_owed):  # another file has paid these people
        return
    total = _total(list(file.amounts.values()), loaded)
    state = "paid" if file.paid else "not marked as paid"
    with text.row(total, f"downloaded {file.made_at:%Y-%m-%d %H:%M} UTC, {state}"):
        if actions.button("Not paid after all" if file.paid else "Mark as paid", f"paid-{file.id}", about=file.paid):
            done = f"{total} in '{loaded.name}' {'is owed again' if file.paid else 'is marked as paid'}."
            actions.carry_out(partial(study.pay.set_paid, file, not file.paid), done)


def _total(amounts: Sequence[int], loaded: StudyRow) -> str:
    people = count(len(amounts), "person", "people")
    return f"{money(sum(amounts) / 100, loaded.protocol.recruiting.currency)} for {people}"


def _checked_export(study: Study, loaded: StudyRow, role: Role) -> bytes | None:
    """Check the recruiter's list of one role against our record, and return that list."""
    label = f"The recruiter's list of the {_people(loaded, role)}' submissions (it is not stored)"
    uploaded = st.file_uploader(label, key=f"export-{role}-{study.id}")
    export = uploaded.getvalue() if uploaded else prolific.fetched_submissions(study, role)
    if export is None:
        return None
    found, reading = study.pay.mismatches(export, role)
    uploads.show(reading, fold_sample=True)
    if found.empty:
        text.notice("warning" if reading.notes else "success", " ".join([_AGREES, *reading.notes]))
    else:
        shown = found.rename(columns=lambda name: name.replace("_", " ").capitalize())
        text.table(shown, count(len(found), "mismatch", "mismatches"))
        session.csv_button("Download mismatches", lambda: found, loaded, f"private-mismatches-{role}s")
    return export
