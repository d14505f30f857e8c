"""Which clues worked, against chance: the document of results, with the controls that only a page can have."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from codenames_core.analysis import Results
from codenames_core.errors import count
from codenames_core.reporting import replays
from codenames_core.study import Study, StudyRow
from pages.panels import analysis_plan, model_guessers, view_choice
from pages.widgets import board_html, documents, session, text
from pages.widgets.tab import Choice


def show(study: Study) -> None:
    if not session.has_answers(study):
        return
    loaded = study.load()
    controls = st.container(horizontal=True, vertical_alignment="bottom")
    with controls:
        measure = view_choice.pick_game_measure() if study.is_of_games() else view_choice.pick_measure(study)
    choice = view_choice.pick_the_rest(study)
    with text.errors_shown():
        results, sections = view_choice.results(study, choice)
        with controls:
            _downloads(study, choice, results)
        if any(games.has_means() and not games.has_means(measure) for games in results.of_games):
            text.notice("warning", "These games have no assassin, so there is no chart of that.")
        documents.Renderer(measure, _widgets(study, loaded, choice)).sections(sections)
    controls.button("Refresh", icon=":material/refresh:")
    _skipped(study, loaded)
    if loaded.kind == "imported":  # it has no Design page
        session.link_to("benchmark", "Set your own model beside real people")
        with st.expander("Comparisons and splits to keep with this study"):
            analysis_plan.show(study, loaded)


def _widgets(study: Study, loaded: StudyRow, choice: Choice) -> dict[str, Callable[[], object]]:
    guesser = loaded.protocol.analysis.model_guesser
    return {
        "run the model": partial(model_guessers.offer, study, guesser, "Run the model guesser", unasked=True),
        "download the model's answers": partial(
            session.export_button, "Download the model's answers", study, Choice(), ".csv", "model_answers"
        ),
        "replay": partial(_replay, study, choice),
    }


def _downloads(study: Study, choice: Choice, results: Results) -> None:
    if results.of_games:
        session.export_button("Download games (CSV)", study, choice, ".csv", "games", primary=True)
        session.export_button("Download turns (CSV)", study, choice, ".csv", "answers")
    else:
        session.export_button("Download answers (CSV)", study, choice, ".csv", "answers", primary=True)


def _replay(study: Study, choice: Choice) -> None:
    """Any game, turn by turn."""
    games = session.cached(
        ("games", study.id, choice), lambda: replays.listed(study.chosen_answers(choice.view, choice.pooled_with))
    )
    if not games:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox("Game", list(games), format_func=lambda name: games[name].title, key=f"game-{study.id}")
        game = games[name]
        turn = st.number_input("Turn", 1, len(game.rows), key=f"turn-{study.id}-{name}", width=160)
    shown = game.turn(turn)
    text.plain(shown.clue, lead=True)
    text.plain(shown.guesses)
    text.plain(shown.ending)
    board_html.legend(game.owners)
    board_html.key_grid(shown.board, shown.marks)


def _skipped(study: Study, loaded: StudyRow) -> None:
    skipped = study.skipped_rows()
    if len(skipped):
        with st.expander(f"The import skipped {count(len(skipped), 'row')}", True, icon=":material/warning:"):
            with st.container(height=220 if len(skipped) > 5 else "content", border=False):
                text.table(skipped.rename(columns=str.capitalize))
            session.csv_button("Download the list", study.skipped_rows, loaded, "skipped-rows")
