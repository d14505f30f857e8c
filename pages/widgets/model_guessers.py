"""Having a model guesser answer a study's clues."""

from functools import partial

import streamlit as st

from codenames_core.app_api import AppStudy
from codenames_core.errors import LabError, count
from codenames_core.players.llm import tokens
from codenames_core.players.registry import GUESSERS
from pages.widgets import actions, forms, jobs, methods, text


def offer(study: AppStudy, guesser: str, label: str, unasked: bool = False) -> None:
    """A button, while it has clues to answer or to try again. `unasked` starts it at once, if that costs nothing."""
    job = ("guesser", study.id, guesser)
    with text.errors_shown():
        settings = study.load().protocol.analysis
        method = settings.guesser(guesser)
        context = study.load().protocol.context(settings.vectors)
        failures = _costly_results(study, method.label) if method.costly else 0
        if (failures or study.has_clues_left_for(method.label)) and not jobs.is_running(job):
            try:
                method.check_complete()
            except LabError as error:
                text.plain(f"To run this guesser, set it up under Explore, Models: {error}", quiet=True)
                return
            free = unasked and not method.costly and method.is_ready(context) and not jobs.has_failed(job)
            costs = [method.spending(int((study.clues()["status"] == "approved").sum()))] if method.costly else []
            downloads = methods.downloads(method.downloads(context))
            if free or methods.agreed(label, costs, f"answer-{guesser}-{label}", primary=False, note=downloads):
                jobs.start(job, lambda progress: study.run_model_guesser(guesser, progress=progress))
    jobs.watch(job)


def _costly_results(study: AppStudy, guesser_label: str) -> int:
    """Shows the tokens used and the failures, and returns how many of those there are."""
    stored = study.unscored_model_answers()
    own = stored[stored["guesser"] == guesser_label]
    text.plain(tokens.in_records(own["guesser_details"]), quiet=True)
    reasons = own.loc[own["guesses"] == "", "guesser_note"]
    if len(reasons):
        text.notice("warning", f"{guesser_label} has no answer to {count(len(reasons), 'clue')}: {reasons.iloc[0]}")
    return len(reasons)


def choose(study: AppStudy) -> None:
    """The guesser that the Results page shows beside people."""
    settings = study.load().protocol.analysis
    key = f"guesser-{study.id}"
    names = list(GUESSERS)
    start = names.index(settings.model_guesser) if settings.model_guesser in names else 0
    name = st.selectbox("Model guesser", names, start, lambda option: methods.label(GUESSERS[option]), key=key)
    given = settings.parameters if name == settings.model_guesser else {}
    parameters = methods.parameters(GUESSERS[name], f"{key}-{name}-{hash(repr(settings))}", given)
    vectors = methods.vectors("Vectors", f"{key}-vectors-{hash(settings.vectors)}", settings.vectors)
    if actions.button("Save guesser", about=settings):
        chosen = {"model_guesser": name, "parameters": parameters, "vectors": vectors}
        edit = partial(forms.with_plain_errors, partial(study.edit, {"analysis": chosen}), {"analysis": "The guesser"})
        actions.carry_out(edit, f"Saved. The model guesser of '{study.name}' is {name}.")
