"""Having a model guesser answer a study's clues."""

from functools import partial

import streamlit as st

from codenames_core.app_api import AppStudy
from codenames_core.players.llm import tokens
from codenames_core.players.registry import GUESSERS
from pages.widgets import actions, forms, jobs, methods, text


def offer(study: AppStudy, guesser: str, label: str, unasked: bool = False) -> None:
    """A button, while the guesser has clues left to answer. `unasked` starts it at once, if that costs nothing."""
    job = ("guesser", study.id, guesser)
    with text.errors_shown():
        settings = study.load().protocol.analysis
        method = settings.guesser(guesser)
        context = study.load().protocol.context(settings.vectors)
        if study.has_clues_left_for(method.label) and not jobs.is_running(job):
            free = unasked and not method.costly and method.is_ready(context) and not jobs.has_failed(job)
            costs = [method.spending(int((study.clues()["status"] == "approved").sum()))] if method.costly else []
            downloads = methods.downloads(method.downloads(context))
            if free or methods.agreed(label, costs, f"answer-{guesser}-{label}", primary=False, note=downloads):
                jobs.start(job, lambda progress: study.run_model_guesser(guesser, progress=progress))
        if method.costly:
            stored = study.unscored_model_answers()
            text.plain(tokens.in_records(stored.loc[stored["guesser"] == method.label, "guesser_details"]), quiet=True)
    jobs.watch(job)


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
