"""Collecting the clues of each condition."""

import json
from collections.abc import Mapping
from functools import cache, partial
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from codenames_core.errors import LabError, count
from codenames_core.flow import GivenClue, clue_form
from codenames_core.language import listed, messages, shown, split
from codenames_core.players import SPYMASTERS, Listener, tokens
from codenames_core.protocol import Condition
from codenames_core.study import Coverage, Study, StudyRow, clue_summary, clue_uploads, model_work
from codenames_core.tools import ratings
from codenames_core.web import server, static_files
from pages.panels import clue_origins, crowd, methods
from pages.widgets import actions, board_html, jobs, session, text, uploads
from pages.widgets.tab import Notice

_SOURCES = {"researcher": "typed by you", "file": "uploaded", "crowd": "from the crowd"}
_FLAGS_SHOWN = 50
_CARDS = 6
"""With more conditions than this, they are summed up."""
_PER_PAGE = 25
_BEFORE_OPENING = "A rejected clue's place goes to another clue-giver."
_AFTER_OPENING = "They came in after guessing opened, so an approved one reaches later guessers only. This is final."
_FORM = "clue-form"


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
        _type_clues(study, condition.name, choosers)
    if condition.takes_uploads and loaded.editable:
        _upload(study, loaded, condition, hides_clues=unwritten)
    hidden = unwritten and len(its_clues) > 0
    any_unapproved = (its_clues["status"] != "approved").any()
    if hidden and not st.toggle("Show these clues now", key=f"peek-{study.id}-{condition.name}"):
        st.caption("They stay hidden until you have typed yours, so that they cannot influence you.")
    elif condition.source == "crowd" or (condition.takes_uploads and any_unapproved):
        if condition.source == "crowd" and loaded.editable:
            crowd.approval(study, loaded)
        _review_clues(study, loaded, its_clues)
    elif len(its_clues):
        _listing(loaded, its_clues)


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


def _upload(study: Study, loaded: StudyRow, condition: Condition, hides_clues: bool) -> None:
    with st.expander("Upload a table of clues", expanded=condition.source == "file"), text.errors_shown():
        st.write(
            "It needs the columns `board_id` and `clue`, and may have `targets` and `condition`. "
            "You are asked before it replaces any clue."
        )
        session.csv_button("Download a table to fill in", study.clue_template, loaded, "clues-to-fill")
        upload = uploads.Upload("Clues (CSV or Excel)", f"clues-{condition.name}")
        # What the file means depends on these, so it is read again when another tab changes them.
        state = hash((loaded.protocol_json, study.boards().to_csv(), tuple(study.clues()["clue_id"])))
        to_fill = _condition_to_fill(study, upload, state, condition.name)
        found = clue_origins.read_and_ask(
            upload.id,
            read=partial(_read, study, upload, state, to_fill),
            of_unknown_origin=lambda clues: clues.of_unknown_origin,
            show=partial(_show_upload, hides_clues=hides_clues),
        )
        if upload.button("Store these clues", about=state, is_waiting=found is None) and found:
            actions.apply(study, partial(_store, study, found), lambda _: _stored(loaded, found))


def _show_upload(upload: clue_uploads.Upload, hides_clues: bool) -> None:
    uploads.show(upload.reading, fold_sample=hides_clues)
    if upload.flagged:
        text.notice("warning", _flags(upload))


def _store(study: Study, upload: clue_uploads.Upload, discard_clues: bool = False) -> None:
    if not discard_clues:
        upload.check_loses_nothing()
    study.store_clues(upload)


def _read(
    study: Study, upload: uploads.Upload, state: int, condition: str | None, origins: dict[str, str]
) -> clue_uploads.Upload | None:
    return upload.read(partial(study.read_clues, condition, clue_origin=origins), (state, condition, *origins.items()))


def _condition_to_fill(study: Study, upload: uploads.Upload, state: int, condition: str) -> str | None:
    """None if the researcher wants to fill every condition that the file names."""
    try:
        found = _read(study, upload, state, condition, {})
    except LabError:
        return condition  # shown when the file is read for it
    if not (found and found.other_conditions):
        return condition
    try:
        for_all = _read(study, upload, state, None, {})
    except LabError:
        for_all = None  # shown if the box is ticked
    harms_no_other = for_all is not None and set(for_all.lost) <= {condition}
    return None if st.checkbox("Fill the other conditions that the file names too", harms_no_other) else condition


def _flags(upload: clue_uploads.Upload) -> str:
    lines = ["These break a rule, and are flagged:", *map(str, upload.flagged[:_FLAGS_SHOWN])]
    if len(upload.flagged) > _FLAGS_SHOWN:
        lines.append(f"and {len(upload.flagged) - _FLAGS_SHOWN:,} more")
    return "\n".join(lines)


def _stored(loaded: StudyRow, upload: clue_uploads.Upload) -> Notice:
    conditions = ", ".join(f"'{name}'" for name in dict.fromkeys(row.condition for row in upload.rows))
    lines = [f"Stored {count(upload.stored, 'clue')} in '{loaded.name}', for {conditions}."]
    lines += upload.reading.skipped_lines(_FLAGS_SHOWN)
    if upload.flagged:
        lines.append(_flags(upload))
    return Notice("\n".join(lines), "warning" if lines[1:] else "success")


def _listing(loaded: StudyRow, clues: pd.DataFrame) -> None:
    text.table(clue_summary(clues, _offered_ratings(loaded, clues)))
    text.plain(tokens.in_records(clues["clue_details"]), quiet=True)
    session.csv_button("Download these clues", lambda: clues, loaded, "clues")


def _offered_ratings(study: StudyRow, clues: pd.DataFrame) -> "pd.Series[str] | None":
    """The listener's prediction for each row of `clues`, once they have been asked for and worked out."""
    wanted = st.toggle(
        "Rate these clues",
        key=f"rate-{study.id}",
        help="A model's prediction, not a measurement. Clues that you revise by it are no longer unaided human clues.",
    )
    if not wanted:
        return None
    task = ratings.Ratings.of(study.protocol, clues)
    if not methods.ready([(Listener(), study.protocol.context(vectors)) for vectors in task.vectors], "ratings"):
        return None
    rated = jobs.result(("ratings", study.id), task, lambda progress: server().lab.runner(task, progress))
    if rated is None:
        return None
    lines, assumed = rated
    read = ", or ".join(" and ".join(vectors) for vectors in task.vectors)
    about = "Ratings are the listener's predictions for people who make the most guesses allowed."
    text.plain(f"{about} It reads {read}. {assumed}".strip(), quiet=True)
    return pd.Series(lines, clues.index)


# Approving or rejecting clues before guessers see them


def _review_clues(study: Study, loaded: StudyRow, clues: pd.DataFrame) -> None:
    if clues.empty:
        st.write("No clues have come in yet.")
        session.link_to("launch", "Get the link for clue-givers")
        return
    rated = _offered_ratings(loaded, clues)
    rows = clues.assign(rating="" if rated is None else rated)
    if not loaded.editable:
        text.table(clue_summary(clues, rated).assign(Giver=clues["clue_giver"], Status=clues["status"]))
        rows = rows[rows["status"] == "pending"]
        if rows.empty or loaded.kind != "collected":
            return
    pending = rows.loc[rows["status"] == "pending", "clue_id"].tolist()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.write(f"{count(len(pending), 'clue')} to review. {_BEFORE_OPENING if loaded.editable else _AFTER_OPENING}")
        # Clues that come in after the page was drawn stay unapproved.
        drawn = st.session_state.get(f"pending-{study.id}", pending)
        if actions.button("Approve all waiting", type="primary", disabled=not pending):
            seen = [key for key in pending if key in drawn]
            done = f"Approved {count(len(seen), 'clue')} in '{loaded.name}'."
            actions.carry_out(partial(study.review_clues, seen, "approved"), done)
        st.session_state[f"pending-{study.id}"] = pending
    for row in session.one_page(rows.to_dict("records"), _PER_PAGE, "Clues"):
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            text.named(shown(row["clue"]), _about(row))
            with st.container(horizontal=True, width="content"):
                for label, status in (("Approve", "approved"), ("Reject", "rejected")):
                    disabled = row["status"] in (status, "excluded")
                    if actions.button(label, f"{label}-{row['clue_id']}", disabled=disabled):
                        actions.carry_out(partial(study.review_clues, [row["clue_id"]], status), "")


def _about(row: Mapping[Any, Any]) -> str:
    targets = f"for {listed(split(row['targets']))} " if row["targets"] else ""
    giver = f", by {row['clue_giver']}" if row["clue_giver"] else ""
    sentences = [f"{targets}on board {row['board_id']}{giver}: {row['status']}", row["clue_flag"].removesuffix(".")]
    if row["rating"]:
        sentences.append(f"Predicted: {row['rating']}")
    return ". ".join(filter(None, sentences))


# The researcher's own clues: click the targets, type a word


def _type_clues(study: Study, condition: str, choosers: DeltaGenerator) -> None:
    """Shows one board, and none of the other conditions' clues."""
    stored = study.boards_by_row()
    typed = study.clues_by_board(condition)
    choice = f"board-{study.id}-{condition}"
    if st.session_state.get(choice) not in stored:
        st.session_state[choice] = next((key for key in stored if key not in typed), next(iter(stored)))
    key = choosers.selectbox("Board", list(stored), format_func=board_html.titles(stored).__getitem__, key=choice)
    board, old = stored[key], typed.get(key)
    step = f"{key}:{hash((condition, board))}:{old.id if old else ''}"

    def save() -> None:
        message = st.session_state[_FORM].get("reply")
        if message is None:
            return
        reply = GivenClue.model_validate(message)
        if reply.step != step or session.researcher() is None:
            return
        try:
            study.add_clue(condition, board.id, reply.clue, reply.picks or board.targets)
        except LabError as error:
            st.session_state["clue_trouble"] = {"nonce": reply.nonce, "text": str(error)}
            return
        bare = set(study.boards_without_clue(condition))
        waiting = [other for other in stored if stored[other] in bare]
        st.session_state[choice] = next((other for other in waiting if other > key), [*waiting, key][0])

    protocol = study.load().protocol
    say = messages.english(protocol.language)
    screen = {
        **clue_form(say, protocol.clue_rules(condition), board, board.words),
        "step": step,
        "embedded": True,
        "submit": "Save clue",
        "saved": {"clue": old.clue.word, "picks": old.clue.targets} if old else None,
        "trouble": st.session_state.get("clue_trouble"),
    }
    # As bytes, which Streamlit passes on without searching them for data frames.
    data = json.dumps({"screen": screen, "texts": say.for_browser}).encode()
    _clue_givers_view()(data=data, key=_FORM, on_reply_change=save)


@cache
def _clue_givers_view() -> Any:
    """The participant's own script and style, as a component."""
    script = static_files.display_script() + static_files.source("embedded.js")
    return st.components.v2.component("screen", js=script, css=static_files.display_style())
