"""The Results page of a study of whole games."""

import streamlit as st

from codenames_core.analysis.game_table import MEASURES
from codenames_core.analysis.results import Results
from codenames_core.app_api import AppStudy
from codenames_core.protocol.loaded import Loaded
from codenames_core.reporting import game_figures, game_prose, prose
from pages import game_replay
from pages.widgets import charts, session, text


def show(study: AppStudy, loaded: Loaded) -> None:
    of_turns = loaded.protocol.analysis.measure
    found = session.cached(("results", study.id, of_turns), lambda: study.overview(of_turns))
    results = found.results
    with st.container(horizontal=True, vertical_alignment="bottom"):
        measure = st.selectbox(
            "Measure", game_prose.measures_of(results) or ["won"], format_func=MEASURES.__getitem__, width=240
        )
        session.csv_button("Download games (CSV)", lambda: study.table("games"), loaded, "games", primary=True)
        session.csv_button("Download turns (CSV)", study.answers, loaded, "turns")
        st.button("Refresh", icon=":material/refresh:")
    for place, of_origin in enumerate(each for each in (results, *results.others) if each.games):
        _games(of_origin, measure, f"games-{place + 1}")
    text.table(found.players, "People")
    st.header("Replay a game", anchor=False)
    game_replay.show(study)
    with st.expander("Single turns"):
        _turns(results)


def _games(results: Results, measure: str, name: str) -> None:
    text.plain(game_prose.totals(results))
    for note in results.game_notes:
        text.notice("warning", note)
    if game_prose.measures_of(results):
        description = "Each condition's mean beside a random guesser's. The table below has the figures."
        charts.show(game_figures.by_condition(results, measure), name, description)
        for sentence in game_prose.headlines(results):
            text.plain(sentence, lead=True)
        text.table(game_prose.measures_table(results))
        text.plain(f"{game_prose.RANDOM_GUESSER} The intervals generalise to other such pairs and boards.", quiet=True)
        text.table(game_prose.contrast_table(results), "Comparisons, with p corrected within each measure")
    if figure := game_figures.learning(results, "turns" if measure == "turns" else "won"):
        st.header("Learning", anchor=False)
        charts.show(figure, f"{name}-learning", "The mean of the pairs' first games, of their second, and so on.")
        st.caption("Plain means. Pairs who leave early are missing from the later ones.")
    st.header("What became of the games", anchor=False)
    text.table(game_prose.attrition_table(results))


def _turns(results: Results) -> None:
    st.caption("Each turn taken as one answer, with people's and models' guesses apart. Explore has more.")
    for by_guesser in (results, *results.others):
        if by_guesser.conditions:
            text.plain(prose.totals(by_guesser))
            text.table(prose.headline_table(by_guesser), f"{by_guesser.who}: {by_guesser.measure}")
