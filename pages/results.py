"""Which clues worked, against chance."""

from collections.abc import Sequence

import streamlit as st

from codenames_core.analysis.results import Results
from codenames_core.app_api import AppStudy
from codenames_core.errors import count
from codenames_core.game.measures import MEASURES
from codenames_core.protocol.loaded import Loaded
from codenames_core.reporting import figures, prose
from codenames_core.reporting.overview import model_results
from pages import game_results
from pages.widgets import charts, model_guessers, session, text

_model_results = st.cache_resource(max_entries=8, show_spinner=False)(model_results)


def show(study: AppStudy) -> None:
    if not session.has_answers(study):
        return
    loaded = study.load()
    if study.is_of_games():
        _skipped(study, loaded)
        game_results.show(study, loaded)
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        measure = session.measure_picker(study)
        session.csv_button("Download answers (CSV)", study.answers, loaded, "answers", primary=True)
        st.button("Refresh", icon=":material/refresh:")
    found = session.cached(("results", study.id, measure), lambda: study.overview(measure))
    results = found.results
    models = _model_results(study.unscored_model_answers(), measure)
    text.plain(prose.totals(results))
    _skipped(study, loaded)
    for note in results.notes:
        text.notice("warning", note)
    if results.conditions:
        _headline(results, models)
    st.header("Who was analysed", anchor=False)
    text.table(found.flow)
    if found.with_excluded:
        text.table(prose.exclusions_table(results, found.with_excluded), "With and without exclusions (95% intervals)")
    has_guesses = any(condition.measures["correct"].mean is not None for condition in results.conditions.values())
    if measure in MEASURES and loaded.protocol.guessing.task == "guess":
        _models(study, loaded, models)
    if has_guesses:
        st.header("Every measure", anchor=False)
        text.table(prose.measures_table(results), results.who)
        with st.expander("What the measures mean"):
            text.table(prose.meanings_table())
    for other in results.others:
        text.heading(other.who)
        text.plain(" ".join([prose.totals(other), *other.notes]))
        text.table(prose.headline_table(other))


def _skipped(study: AppStudy, loaded: Loaded) -> None:
    skipped = study.skipped_rows()
    if len(skipped):
        with st.expander(f"The import skipped {count(len(skipped), 'row')}", True, icon=":material/warning:"):
            with st.container(height=220 if len(skipped) > 5 else "content", border=False):
                text.table(skipped.rename(columns=str.capitalize))
            session.csv_button("Download the list", study.skipped_rows, loaded, "skipped-rows")


def _headline(results: Results, models: Sequence[Results]) -> None:
    description = "Each condition's mean against chance. The table below has the figures."
    charts.show(figures.against_chance(results, models), "results", description)
    for contrast in results.contrasts[:3]:
        text.plain(prose.difference(results, contrast), lead=True)
    text.plain(prose.scope(results), quiet=True)
    text.table(prose.headline_table(results), results.who)
    text.table(prose.contrast_table(results), "Comparisons, with p corrected for their number")


def _models(study: AppStudy, loaded: Loaded, models: Sequence[Results]) -> None:
    settings = loaded.protocol.analysis
    st.header("A model on the same clues", anchor=False)
    model_guessers.offer(study, settings.model_guesser, "Run the model guesser", unasked=True)
    for model in models:
        text.plain(f"{prose.totals(model)} It answers each clue once.")
        text.table(prose.headline_table(model), model.who)
    if models:
        by_models = [condition for condition in loaded.protocol.conditions if condition.spymaster]
        if any(set(condition.vectors) & set(settings.vectors) for condition in by_models):
            st.caption("A guesser that uses the same vectors as the model that gave the clues flatters those clues.")
        session.csv_button("Download the model's answers", study.model_answers, loaded, "model-answers")
