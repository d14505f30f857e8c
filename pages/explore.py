"""What guessers picked, and what else may have moved them."""

from collections.abc import Sequence
from functools import partial

import pandas as pd
import streamlit as st

from codenames_core.analysis import View
from codenames_core.game import measure_called
from codenames_core.players import GUESSERS, Listener
from codenames_core.progress import Progress
from codenames_core.reporting import explore, explore_figures
from codenames_core.study import Study
from codenames_core.tools import calibration
from codenames_core.web import server
from pages.panels import methods, model_guessers, view_choice
from pages.widgets import charts, jobs, session, text
from pages.widgets.tab import Choice

_ROWS = 10
_VIEWS_OF_SCORES = ("Clues", "Times and order", "Models")


def show(study: Study) -> None:
    if not session.has_answers(study):
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        view = st.segmented_control(
            "View", ["Boards", "Clues", "Times and order", "Models", "Listener"], default="Boards", required=True
        )
        measure = view_choice.pick_measure(study)
    under_results = view_choice.current(study)
    choice = view_choice.followed(study, Choice(View(where=under_results.view.where), under_results.pooled_with))
    stored = session.guessers(study, measure, choice)
    if not stored:
        st.write("No answer counts yet: everyone so far is unfinished or excluded.")
        return
    guessers = stored[0]
    if guessers.origin != "human":
        text.notice("warning", f"These answers are not from people, but from: {guessers.who}.")
    if view in _VIEWS_OF_SCORES and (lack := _lack_of_scores(guessers)):
        text.notice("warning", lack)
    if guessers.picks.empty and view not in ("Clues", "Times and order"):
        st.write("These people rated clues, and picked no words. See the views Clues, and Times and order.")
    elif view == "Boards":
        _boards(guessers)
    elif view == "Clues":
        _clues(guessers, measure_called(measure).in_sentence)
    elif view == "Times and order":
        _times(guessers, measure_called(measure).label)
    elif view == "Models":
        _models(study, stored, measure, choice)
    else:
        _listener(study, choice)


def _has_scores(guessers: explore.Guessers) -> bool:
    return bool(guessers.answers["score"].notna().any())


def _lack_of_scores(guessers: explore.Guessers) -> str:
    """Why the tables and figures of the measure are missing; empty if they are not."""
    if _has_scores(guessers):
        return ""
    measure = measure_called(guessers.measure)
    if measure.is_reply:
        why = "nobody has replied to that question"
    else:
        why = "they lack the picks, the targets or the part of the key that it counts"
    return f"'{measure.label}' is undefined for these answers, since {why}. Choose another measure."


def _boards(guessers: explore.Guessers) -> None:
    rows = guessers.answers
    with st.container(horizontal=True, vertical_alignment="bottom"):
        names = sorted(rows["board_id"].unique(), key=lambda name: (len(name), name))
        board = st.selectbox("Board", names, format_func=lambda name: f"Board {name}", width=240)
        maps = explore.board_groups(guessers, board, each_clue=st.toggle("A map for each clue"))
    st.caption(explore_figures.LEGEND)
    with st.container(key="cards"):
        for place, (title, answers) in enumerate(session.one_page(maps, 8, "Maps")):
            with st.container():
                figure = explore_figures.board_heat_map(answers, title, guessers.origin)
                charts.show(figure, f"board-{place + 1}", "The share of answers that picked each word.")


def _clues(guessers: explore.Guessers, measure: str) -> None:
    fewest = st.number_input("Clues with at least this many answers", 1, None, 1, width=300)
    st.caption(f"By mean {measure}. Clues with few answers reach either end by luck.")
    best = explore.ranked_clues(guessers, fewest)
    if best.empty and _has_scores(guessers):
        st.write("No clue has that many answers with a score.")
    text.table(best.head(_ROWS), "Best clues")
    text.table(explore.ranked_clues(guessers, fewest, worst_first=True).head(_ROWS), "Worst clues")
    wrong = explore.wrong_picks(guessers)
    if wrong.empty and not guessers.picks.empty:
        st.write("No pick is known to be outside the team's words, so there is no table of wrong picks.")
    text.table(wrong.head(2 * _ROWS), "The commonest wrong picks")


def _times(guessers: explore.Guessers, measure: str) -> None:
    for name, figure, description in (
        ("times", explore_figures.times(guessers), "How long answers took in each condition."),
        ("places", explore_figures.positions(guessers), "How often each place on the screen was picked."),
        ("trials", explore_figures.trials(guessers, measure), "The mean score at each trial."),
    ):
        if figure:
            charts.show(figure, name, description)
        elif name != "trials" or _has_scores(guessers):
            st.caption(f"These answers do not record their {name}.")


def _models(study: Study, stored: Sequence[explore.Guessers], measure: str, choice: Choice) -> None:
    models = list(stored[1:])
    if choice.is_whole:
        models += explore.guessers_of(study.unscored_model_answers(), measure)
    else:
        st.caption("Model guessers answer all of a study's clues, so they are not shown under a filter or a pool.")
    text.table(explore.source_by_guesser([stored[0], *models]), f"Mean {measure_called(measure).in_sentence}")
    models = [model for model in models if model.origin == "model"]
    table = explore.agreement_table(stored[0], models) if models else pd.DataFrame()
    text.table(table, f"Agreement with {stored[0].who}: the share of their guesses among a model's top words")
    for name in dict.fromkeys([study.load().protocol.analysis.model_guesser, *GUESSERS.free()]):
        model_guessers.offer(study, name, f"Run the {name} guesser")
    with st.expander("The model guesser on the Results page", icon=":material/tune:"), text.errors_shown():
        model_guessers.choose(study)


def _listener(study: Study, choice: Choice) -> None:
    st.write("Refit the model of human guessers on this study's answers, and see how well it predicts them.")
    protocol = study.load().protocol
    vectors = protocol.analysis.vectors
    key = f"calibrate-{study.id}"
    if not methods.ready([(Listener(), protocol.context(vectors))], "calibrate"):
        return
    if st.button("Calibrate the listener", type="primary"):
        st.session_state[key] = st.session_state.get(key, 0) + 1
    if key not in st.session_state:
        return
    lab = server().lab

    def refit(progress: Progress) -> calibration.Calibration:
        answers = study.chosen_answers(choice.view, choice.pooled_with)
        task = partial(calibration.calibrate, answers, vectors, language=protocol.language)
        refitted: calibration.Calibration = lab.runner(task, progress)
        return refitted

    found = jobs.result(key, (st.session_state[key], vectors, choice), refit)
    if found:
        text.plain(" ".join([found.summary(), *found.notes]), lead=True)
        if len(found.clues):
            charts.show(found.figure(), "calibration", "Each clue's observed mean against its predicted mean.")
        text.table(found.band_table(), "Words, by how likely the listener found them")
        text.table(
            pd.DataFrame([found.weights]),
            "The refitted weights, as parameters of listener and (all but intent) pragmatic",
        )
