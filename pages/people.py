"""Who took part: their flags, exclusions, pay and erasure."""

from collections.abc import Sequence
from functools import partial
from itertools import cycle

import streamlit as st

from codenames_core import limits
from codenames_core.errors import LabError, count, money
from codenames_core.protocol import REASON_PREFIX
from codenames_core.study import BonusFile, Erased, Role, Study, StudyRow, bonuses, cautions
from codenames_core.tables import FLAGS
from pages.panels import deleted, prolific
from pages.widgets import actions, session, text, uploads
from pages.widgets.forms import Form
from pages.widgets.tab import Notice, this_tab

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
_AGREES = "The recruiter's record agrees with ours."
_STALE_FILE = "Do not upload the file that was just downloaded: this page was out of date, and it is no longer owed."


def show(study: Study) -> None:
    loaded = study.load()
    bodies = {"Everyone": _everyone, "Exclusions": _exclusions, "Pay": _pay, "Erase": _erase}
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


# Pay: the check of the recruiter's lists, and bonuses


def _pay(study: Study, loaded: StudyRow) -> None:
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
