"""The aid's tabs: closeness, looking words up, the map, and sending a clue to a study."""

from collections.abc import Mapping, Sequence
from functools import partial

import pandas as pd
import streamlit as st

from codenames_core import limits
from codenames_core.game import Board, Clue
from codenames_core.language import normalise, shown
from codenames_core.players import Context
from codenames_core.reporting import word_map
from codenames_core.tools import aid, aid_sending
from codenames_core.vectors import Space
from codenames_core.web import server
from pages.widgets import actions, board_html, charts, text
from pages.widgets.tab import this_tab


def closeness(position: aid.Position, groups: Mapping[str, Sequence[Clue]], context: Context) -> None:
    if any(groups.values()):
        board_html.heat_map(position, groups, context.space)
        text.plain(
            "Cosine similarity, times 100. The deeper the colour, the closer. A clue's targets are boxed.", quiet=True
        )
    else:
        st.write("Choose a method, or type a clue.")


def look_up(space: Space) -> None:
    left, right = st.columns(2)
    first = left.text_input("Word", max_chars=limits.WORD_CHARS, key="aid-word", persist_state="session").strip()
    second = right.text_input("Its distance to", max_chars=limits.WORD_CHARS, key="aid-other", persist_state="session")
    if first and second.strip():
        with right, text.errors_shown():
            apart = aid.distance(space, first, second)
            text.figures({"Distance": f"{apart:.3f}", "Similarity": f"{1 - apart:.3f}"})
    if first:
        with left, text.errors_shown():
            neighbours = aid.neighbours(space, first)
            rows = [(shown(word), f"{similarity:.3f}", f"{1 - similarity:.3f}") for word, similarity in neighbours]
            text.table(pd.DataFrame(rows, columns=["Neighbour", "Similarity", "Distance"]))


def draw_map(position: aid.Position, groups: Mapping[str, Sequence[Clue]], space: Space) -> None:
    if not word_map.is_available():
        text.plain(word_map.INSTALL)
        return
    words = position.view().words
    clues = [normalise(clue.word) for group in groups.values() for clue in group]
    about = (space.identity, position, tuple(clues))
    if st.session_state.get("aid-map", (None,))[0] != about:
        if not st.button("Draw the map", type="primary"):
            text.plain(
                "The words in play and the clues above, laid out by t-SNE so that similar words lie together.",
                quiet=True,
            )
            return
        with st.spinner("Laying the words out"):
            st.session_state["aid-map"] = (
                about,
                aid.board_map(space, position.board, words, clues, position.targets),
            )
        st.rerun()
    charts.show(st.session_state["aid-map"][1], "word-map", "A map of the words in play and the candidate clues.")
    text.plain("Near neighbours on a t-SNE map mean something; long distances do not.", quiet=True)


def send(board: Board, groups: Mapping[str, Sequence[Clue]], language: str, first_choice: Clue | None) -> None:
    lab = server().lab
    offered = {}
    for name, group in groups.items():
        for clue in group:
            if clue.targets:
                offered[f"{shown(clue.word)} {clue.number} ({name}): {', '.join(clue.targets)}"] = clue
    if not offered:
        st.write("There is no clue to send yet.")
        return
    loaded = (study.load() for study in lab.studies())
    drafts = {row.id: row.name for row in loaded if row.editable and row.status == "draft" and not row.protocol.games}
    names = drafts | {0: "A new draft study"}
    current = this_tab().study
    left, middle, right = st.columns([3, 2, 2])
    place = next((place for place, clue in enumerate(offered.values()) if clue is first_choice), None)
    picked = left.selectbox("Clue", list(offered), place, placeholder="Choose a clue")
    if picked is None:
        return
    clue = offered[picked]
    start = list(names).index(current if current in drafts else 0)
    chosen = middle.selectbox("Draft study", list(names), start, names.__getitem__)
    study = lab.by_id(chosen) if chosen else None
    options = aid_sending.conditions_for(study.load().protocol, clue) if study else [aid_sending.CONDITION]
    condition = right.selectbox(
        "Condition", options, format_func=lambda name: f"{name} (new)" if name == options[-1] else name
    )
    text.plain(
        "The board goes with it, as the words in play, with your side's as the team. "
        "A model's clue stays marked as a model's.",
        quiet=True,
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        pressed = actions.button("Send to the study", about=drafts, type="primary", icon=":material/send:")
        overwrite = bool(study) and st.checkbox("Replace the condition's clue for this board")
    if pressed:
        store = partial(aid_sending.send, lab, study, condition, board, clue, overwrite=overwrite, language=language)
        actions.carry_out(store, lambda sent: sent.message(clue), then_study=lambda sent: sent.study.id)
