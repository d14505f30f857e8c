"""Having a model guesser answer a study's clues."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from codenames_core.errors import LabError, count
from codenames_core.players import GUESSERS, judging, tokens
from codenames_core.protocol import Analysis
from codenames_core.study import Study, judges
from pages.panels import methods
from pages.widgets import actions, forms, jobs, text


def offer(study: Study, guesser: str, label: str, unasked: bool = False) -> None:
    """A button, while it has clues to answer or to try again. `unasked` starts it at once, if that costs nothing."""
    job = ("guesser", study.id, guesser)
    with text.errors_shown():
        settings = study.load().protocol.analysis
        method = settings.guesser(guesser)
        judge = study.judge()
        context = study.load().protocol.context(judge.vectors)
        stored = study.unscored_model_answers()
        own = stored[stored["guesser"] == method.label]
        failures = _costly_results(own, method.label) if method.costly else 0
        outdated = int((own["excluded"] == judges.OWN_VECTORS).sum())
        if guesser == settings.model_guesser and method.contexts(context):
            _explain_vectors(study, judge, outdated)
        has_work = failures or outdated or study.has_clues_left_for(method.label)
        if has_work and not jobs.is_running(job):
            try:
                method.check_complete()
            except LabError as error:
                text.plain(f"To run this guesser, set it up under Explore, Models: {error}", quiet=True)
                return
            free = unasked and not (method.costly or outdated) and method.is_ready(context) and not jobs.has_failed(job)
            costs = [method.spending(int((study.clues()["status"] == "approved").sum()))] if method.costly else []
            downloads = methods.downloads(method.downloads(context))
            if free or methods.agreed(label, costs, f"answer-{guesser}-{label}", primary=False, note=downloads):
                jobs.start(job, lambda progress: study.run_model_guesser(guesser, progress=progress))
    jobs.watch(job)


def _explain_vectors(study: Study, judge: judging.Judge, outdated: int) -> None:
    protocol = study.load().protocol
    if judge.is_last_resort:
        lack = judging.lack_of_vectors(protocol.language, "under Explore, Models")
        text.notice("warning", f"The models' clues have no score here, because {lack}.")
    elif outdated:
        left_out = f"{count(outdated, 'stored answer is', 'stored answers are')} left out, because {judges.OWN_VECTORS}"
        text.plain(f"{left_out}. Run the guesser again to answer on {' and '.join(judge.vectors)}.")
    elif judge.vectors != protocol.analysis.vectors:
        text.plain(f"The model guesser reads {' and '.join(judge.vectors)}, which no spymaster read.", quiet=True)


def _costly_results(own: pd.DataFrame, guesser_label: str) -> int:
    """Shows the tokens used and the failures, and returns how many of those there are."""
    text.plain(tokens.in_records(own["guesser_details"]), quiet=True)
    reasons = own.loc[own["guesses"] == "", "guesser_note"]
    if len(reasons):
        text.notice("warning", f"{guesser_label} has no answer to {count(len(reasons), 'clue')}: {reasons.iloc[0]}")
    return len(reasons)


def choose(study: Study) -> None:
    """The guesser that the Results page shows beside people."""
    settings = study.load().protocol.analysis
    key = f"guesser-{study.id}"
    names = list(GUESSERS)
    start = names.index(settings.model_guesser) if settings.model_guesser in names else 0
    name = st.selectbox("Model guesser", names, start, lambda option: methods.label(GUESSERS[option]), key=key)
    given = settings.parameters if name == settings.model_guesser else {}
    parameters = methods.parameters(GUESSERS[name], f"{key}-{name}-{hash(repr(settings))}", given)
    vectors = _vector_fields(settings, key)
    if actions.button("Save guesser", about=settings):
        chosen = {"model_guesser": name, "parameters": parameters, **vectors}
        _save(study, chosen, f"Saved. The model guesser of '{study.name}' is {name}.")


def choose_vectors(study: Study) -> None:
    """Those of every model that judges the study's clues, for a study that has no results yet."""
    settings = study.load().protocol.analysis
    vectors = _vector_fields(settings, f"judge-{study.id}")
    if actions.button("Save vectors", about=settings):
        _save(study, vectors, f"Saved. They also serve the ratings and the model guesser of '{study.name}'.")


def _vector_fields(settings: Analysis, key: str) -> dict[str, Any]:
    vectors = methods.vectors("Vectors", f"{key}-vectors-{hash(settings.vectors)}", settings.vectors)
    text.plain("If a spymaster read the default vectors, others take their place.", quiet=True)
    same_vectors = st.checkbox(
        "Keep the default even then",
        settings.same_vectors,
        key=f"{key}-same-{settings.same_vectors}",
        help="On the spymaster's own vectors, a guesser finds nearly every target.",
    )
    return {"vectors": vectors, "same_vectors": same_vectors}


def _save(study: Study, changes: dict[str, Any], done: str) -> None:
    actions.carry_out(partial(forms.edit_protocol, study, {"analysis": changes}, {"analysis": "The guesser"}), done)
