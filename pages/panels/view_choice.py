"""Choosing how to look at the results. The choice stays with the tab, so that Explore and Export can follow it."""

from collections.abc import Iterable
from dataclasses import replace

import pandas as pd
import streamlit as st

from codenames_core.analysis import Filter, Range, Results, View, ViewOptions
from codenames_core.game import GAME_MEASURES, GAME_SCORES, measure_called
from codenames_core.reporting import document_of, parts
from codenames_core.study import Study
from codenames_core.web import server
from pages.widgets import session, text
from pages.widgets.tab import Choice, this_tab

_MOST_FILTERS = 5


def current(study: Study) -> Choice:
    """This tab's choice for the study, without pooled studies or a measure that no longer exist."""
    choice = this_tab().choices.get(study.id, Choice(_opening(study)))
    measure = choice.view.measure if choice.view.measure in _measures(study) else None
    there = _poolable(study)
    return Choice(replace(choice.view, measure=measure), tuple(key for key in choice.pooled_with if key in there))


def results(study: Study, choice: Choice) -> tuple[Results, list[parts.Section]]:
    """The results under this choice, and their document."""

    def written() -> tuple[Results, list[parts.Section]]:
        overview = study.overview(choice.view, choice.pooled_with)
        return overview.results, document_of(overview)

    # New answers of people may wait for the cache, but those of a model that was just run must show at once.
    of_models = int(pd.util.hash_pandas_object(study.unscored_model_answers()).sum())
    return session.cached(("results", study.id, choice, of_models), written)


def followed(study: Study, choice: Choice) -> Choice:
    """On another page than Results: says what was chosen there, and offers to do without it."""
    chosen = _described(study, choice)
    if not chosen or not st.checkbox("Follow what is chosen under Results", True):
        return Choice()
    text.plain(f"Chosen: {'; '.join(chosen)}.")
    return choice


def _opening(study: Study) -> View:
    return ViewOptions().applied_to(study.load().protocol.opening_view)


def _measures(study: Study) -> list[str]:
    return list(dict.fromkeys([*study.load().protocol.measures, *filter(None, [_opening(study).measure])]))


def _described(study: Study, choice: Choice) -> list[str]:
    view, names = choice.view, _poolable(study)
    return [
        *([f"the measure '{measure_called(view.measure).label}'"] if view.measure else []),
        *([f"split by {view.by}"] if view.by else []),
        *(f"only where {one}" for one in view.where),
        *(f"pooled with '{names[key]}'" for key in choice.pooled_with),
    ]


def pick_game_measure(among: Iterable[str] = GAME_SCORES) -> str:
    """The measure of whole games to chart. The tables have them all."""
    return st.selectbox("Measure", list(among), format_func=lambda name: GAME_MEASURES[name].label, width=240)


def pick_measure(study: Study) -> str:
    planned, measures, choice = study.load().protocol.analysis.measure, _measures(study), current(study)
    key = _started(f"measure-{study.id}-{planned}", choice.view.measure or planned, measures)
    measure: str = st.selectbox("Measure", measures, format_func=_label, key=key, width=240)
    this_tab().choices[study.id] = replace(
        choice, view=replace(choice.view, measure=None if measure == planned else measure)
    )
    return measure


def pick_the_rest(study: Study) -> Choice:
    choice = current(study)
    is_in_use = bool(choice.view.by or choice.view.where or choice.pooled_with)
    if st.toggle("Split, filter or pool", key=_started(f"choosing-{study.id}", is_in_use)):
        with st.container(border=True):
            choice = _picked(study, choice)
    else:
        choice = Choice(View(choice.view.measure))
    this_tab().choices[study.id] = choice
    return choice


def _picked(study: Study, choice: Choice) -> Choice:
    left, middle, right = st.columns(3)
    others = _poolable(study)
    key = _started(f"pool-{study.id}", list(choice.pooled_with), list(others))
    pooled = tuple(
        right.multiselect("Pool with", list(others), format_func=others.__getitem__, key=key, placeholder="No study")
    )
    variables = session.cached(("variables", study.id, pooled), lambda: study.variables(pooled))
    names = list(variables)
    opening = _opening(study)
    splits = [name for name in dict.fromkeys([*names, opening.by]) if name and name != "condition"]
    by = left.selectbox(
        "Split by", splits, None, key=_started(f"by-{study.id}", choice.view.by, splits), placeholder="Nothing"
    )
    earlier = tuple(one for one in choice.view.where if one not in opening.where)
    key = _started(f"filter-{study.id}", list(dict.fromkeys(one.column for one in earlier)), names)
    filtered = middle.multiselect("Filter by", names, key=key, max_selections=_MOST_FILTERS, placeholder="Nothing")
    where = [one for name in filtered for one in _filters(study, name, variables[name], earlier)]
    if opening.where:
        label = f"Keep the zip's filter: {_unformatted(' and '.join(map(str, opening.where)))}"
        if st.checkbox(label, key=_started(f"brought-{study.id}", opening.where[0] in choice.view.where)):
            where = [*opening.where, *(one for one in where if one not in opening.where)]
    return Choice(View(choice.view.measure, by, tuple(where)), pooled)


def _filters(study: Study, name: str, values: Range | list[str], earlier: tuple[Filter, ...]) -> list[Filter]:
    key, label = f"where-{study.id}-{name}", _unformatted(name)
    before = {one.relation: one.values for one in earlier if one.column == name}
    if isinstance(values, list):
        key = _started(key, list(before.get("=", ())), values)
        kept = st.multiselect(f"Keep answers where {label} is", values, key=key, placeholder="Anything")
        return [Filter(name, "=", tuple(kept))] if kept else []
    found = []
    ends = ((">=", "Lowest", values.low), ("<=", "Highest", values.high))
    for column, (relation, end, unbounded) in zip(st.columns(2), ends, strict=True):
        start = _started(f"{key}{relation}", float(before[relation][0]) if relation in before else None)
        bound = column.number_input(
            f"{end} {label}", value=None, step=1.0, format="%g", key=start, placeholder=f"{unbounded:g}"
        )
        if bound is not None:
            found.append(Filter(name, relation, (f"{bound:.15g}",)))
    return found


def _started(key: str, value: object, options: list[str] | list[int] | None = None) -> str:
    """A field that was off the screen starts with what was chosen before, less what is no longer on offer."""
    held = st.session_state.get(key, value)
    if options is not None and isinstance(held, list):
        held = [item for item in held if item in options]
    elif options is not None and held not in options:
        held = value if value in options else None
    if key not in st.session_state or st.session_state[key] != held:
        st.session_state[key] = held
    return key


def _poolable(study: Study) -> dict[int, str]:
    answered = server().lab.answer_counts()
    return {row.id: row.name for row in server().lab.study_rows() if row.id in answered and row.id != study.id}


def _label(measure: str) -> str:
    return measure_called(measure).label


def _unformatted(name: str) -> str:
    """Labels are read as Markdown, and a column's name is the user's."""
    return f"`{name.replace('`', '')}`"
