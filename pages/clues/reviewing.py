"""Looking through a condition's clues: their ratings, and approving or rejecting them before guessers see them."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from codenames_core.errors import count
from codenames_core.language import listed, shown, split
from codenames_core.players import Listener, tokens
from codenames_core.study import Study, StudyRow, clue_summary
from codenames_core.tools import ratings
from codenames_core.web import server
from pages.panels import methods
from pages.widgets import actions, jobs, session, text

_PER_PAGE = 25
_BEFORE_OPENING = "A rejected clue's place goes to another clue-giver."
_AFTER_OPENING = "They came in after guessing opened, so an approved one reaches later guessers only. This is final."


def show_table(loaded: StudyRow, clues: pd.DataFrame) -> None:
    text.table(clue_summary(clues, _offered_ratings(loaded, clues)))
    text.plain(tokens.in_records(clues["clue_details"]), quiet=True)
    session.csv_button("Download these clues", lambda: clues, loaded, "clues")


def show_for_approval(study: Study, loaded: StudyRow, clues: pd.DataFrame) -> None:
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


def _about(row: Mapping[Any, Any]) -> str:
    targets = f"for {listed(split(row['targets']))} " if row["targets"] else ""
    giver = f", by {row['clue_giver']}" if row["clue_giver"] else ""
    sentences = [f"{targets}on board {row['board_id']}{giver}: {row['status']}", row["clue_flag"].removesuffix(".")]
    if row["rating"]:
        sentences.append(f"Predicted: {row['rating']}")
    return ". ".join(filter(None, sentences))
