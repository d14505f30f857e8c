"""Uploading a table of clues."""

from functools import partial

import streamlit as st

from codenames_core.errors import LabError, count
from codenames_core.protocol import Condition
from codenames_core.study import Study, StudyRow, clue_uploads
from pages.panels import clue_origins
from pages.widgets import actions, session, text, uploads
from pages.widgets.tab import Notice

_FLAGS_SHOWN = 50


def show(study: Study, loaded: StudyRow, condition: Condition, hides_clues: bool) -> None:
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
