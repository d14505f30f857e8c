"""Choosing a method's parameters and vectors, whatever the method; and getting the vectors ready."""

import json
import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from codenames_core.errors import LabError
from codenames_core.language import codes
from codenames_core.players import GUESSERS, SPYMASTERS, Context, Player, Preparation
from codenames_core.vectors import DEFAULT, catalogue
from codenames_core.web import server
from pages.widgets import actions, jobs, text
from pages.widgets.tab import this_tab


def label(method: type[Player]) -> str:
    return f"{method.name} (calls a server)" if method.costly else method.name


def summary(method: type[Player]) -> str:
    return (method.__doc__ or "").strip().partition("\n\n")[0]


def plugin_problems() -> None:
    if problems := dict.fromkeys([*SPYMASTERS.problems(), *GUESSERS.problems()]):
        text.notice("warning", "\n".join(problems))


@cache
def _fields(method: type[Player]) -> dict[str, dict[str, Any]]:
    """Each parameter's JSON schema, with an optional or named type written in place."""
    schema = method.model_json_schema(by_alias=False)
    definitions = schema.get("$defs", {})
    fields = {}
    for name, field in schema["properties"].items():
        kinds = [kind for kind in field.get("anyOf", [field]) if kind.get("type") != "null"]
        reference = kinds[0].get("$ref", "").rpartition("/")[2]
        only_kind = definitions.get(reference, kinds[0]) if len(kinds) == 1 else {}
        optional = len(kinds) < len(field.get("anyOf", ()))
        fields[name] = {**only_kind, **field, "optional": optional}
    return fields


def grid(key: str) -> DeltaGenerator:
    """A container that sets sliders two or three abreast. The page needs models.css."""
    return st.container(key=f"fields-{key}")


def parameters(
    method: type[Player], key: str, given: Mapping[str, Any] | None = None, skip: Collection[str] = ()
) -> dict[str, Any]:
    """A widget for each parameter. Returns `given` with whatever has been changed."""
    chosen = dict(given or {})
    with grid(key):
        for name, value in method.model_validate(chosen).model_dump(mode="json").items():
            if name in skip:
                continue
            new = _widget(name, _fields(method)[name], value, f"{key}-{name}")
            if new != value:
                chosen[name] = new
    return {name: _table(name, value) if isinstance(value, _Json) else value for name, value in chosen.items()}


class _Json(str):
    """Text that is still to be parsed, once every widget has been drawn."""


def _widget(name: str, field: Mapping[str, Any], value: Any, key: str) -> Any:
    title = name if len(name) == 1 else name.replace("_", " ").capitalize()
    common: dict[str, Any] = {"help": field.get("description"), "key": key, "persist_state": "session"}
    if "enum" in field:
        options = [*field["enum"], None] if field["optional"] else list(field["enum"])
        return st.selectbox(title, options, options.index(value), **common)
    if field.get("type") == "boolean":
        return st.checkbox(title, bool(value), **common) or (None if value is None else False)
    if field.get("type") in ("number", "integer"):
        return _number(title, field, value, common)
    if field.get("type") == "string":
        long = field.get("maxLength", 0) > 1000 or len(value or "") > 60 or "\n" in (value or "")
        if long:
            typed = st.text_area(title, value, height=200, **common)
        else:
            typed = st.text_input(title, value or "", **common)
        return typed or (None if field["optional"] else "")
    typed = st.text_input(f"{title} (JSON)", json.dumps(value, ensure_ascii=False), **common)
    return value if typed == json.dumps(value, ensure_ascii=False) else _Json(typed)


def _number(title: str, field: Mapping[str, Any], value: Any, common: Mapping[str, Any]) -> Any:
    kind: Any = int if field["type"] == "integer" else float
    low = field.get("minimum", field.get("exclusiveMinimum"))
    high = field.get("maximum", field.get("exclusiveMaximum"))
    bounded = low is not None and high is not None and high > low
    step: Any = 0.1
    if kind is int:
        step = 1
    elif bounded:
        step = 10.0 ** math.floor(math.log10((high - low) / 100))
    if low is not None:
        low = kind(low if "minimum" in field else low + step)
    if high is not None:
        high = kind(high if "maximum" in field else high - step)
    if value is not None:  # a protocol may hold a value between an open bound and the first step
        low = low and min(low, value)
        high = high and max(high, value)
    if bounded and not field["optional"] and (high or 0) <= 5000:
        return st.slider(title, low, high, kind(value), step, "%d" if kind is int else "%g", **common)
    return st.number_input(title, low, high, None if value is None else kind(value), step, **common)


def _table(name: str, typed: str) -> Any:
    try:
        return json.loads(typed)
    except ValueError:
        raise LabError(f"The parameter '{name}' is not valid JSON. A table looks like {{\"iron\": 1.5}}.") from None


def vectors(
    title: str,
    key: str,
    current: Sequence[str],
    offered: Iterable[str] = catalogue.NAMED,
    *,
    starts_empty: bool = False,
) -> tuple[str, ...]:
    """A choice of vectors. Until some are chosen, it gives the `current` ones."""
    chosen = st.multiselect(
        title,
        list(dict.fromkeys([*offered, *current])),
        [] if starts_empty else list(current),
        lambda name: (
            f"{name} ({catalogue.NAMED[name].size})" if name in catalogue.NAMED and name not in DEFAULT else name
        ),
        key=key,
        help="Choose several for a blend, or type the path of a GloVe, fastText or word2vec file on the server, "
        "or of a spaCy pipeline's folder, or a sentence-transformers model or spaCy pipeline as OWNER/NAME.",
        placeholder=current[0] if current else "Type a file's path",
        accept_new_options=True,
        select_all=False,
        persist_state="session",
    )
    return tuple(name.strip() for name in chosen) or tuple(current)


def vectors_for(language: str, title: str, key: str, current: Sequence[str] = ()) -> tuple[str, ...]:
    """A spymaster's vectors. Each language starts from its own default, which may be none."""
    offered = [name for name in catalogue.names_for(language) if not catalogue.give_poor_clues([name], language)]
    own_key = key if codes.is_english(language) else f"{key}-{language}"
    return vectors(title, own_key, current or catalogue.clue_vectors(language), offered)


def downloads(sizes: Mapping[str, str]) -> str:
    """A sentence on what a first use would download; empty if nothing."""
    files = [f"{name} ({size})" for name, size in sizes.items()]
    return f"The first use downloads {' and '.join(files)}." if files else ""


def agreed(label: str, costs: Iterable[str], key: str, *, primary: bool = True, note: str = "", **options: Any) -> bool:
    """A button that starts models' work. If that could cost anything, it first says what, and asks.

    One agreement is good once, and only for the costs that were on the screen.
    """
    kind: Any = "primary" if primary else "secondary"
    if not (lines := list(filter(None, costs))):
        return st.button(label, key=key, type=kind, help=note or None, **options)
    tab = this_tab()
    # A new key closes the pop-over, which would cover the outcome.
    with st.popover(label, type=kind, key=f"ask-{key}-{tab.clicked}", **options):
        text.plain("\n".join([*lines, note]).strip())
        has_agreed = actions.button("Go ahead", f"agree-{key}", about=lines, type="primary")
    if has_agreed:
        tab.times_done[tab.acting or ""] += 1
    return has_agreed


def ready(players: Sequence[tuple[Player, Context]], key: str) -> bool:
    """Whether these methods can move at once. If not, a child process prepares them; a download waits for a click."""
    needed = Preparation.needed_by(players)
    if needed is None:
        return True
    names = set()
    for method, context in players:
        names |= {(used.vectors, used.vocabulary, used.language) for used in method.contexts(context)}
    graphs = {getattr(method, "graph", "") for method, _ in players} - {""}
    job = ("vectors", *sorted({method.name for method, _ in players}), *sorted(names), *sorted(graphs))
    if not jobs.is_running(job):
        text.plain(downloads(needed.downloads))
        tried = server().jobs.get(job) is not None
        needs_click = bool(needed.downloads) or tried
        title = "Download and prepare" if needed.downloads else "Prepare again"
        if not needs_click or st.button(title, key=f"prepare-{key}", type="primary", icon=":material/download:"):
            jobs.start(job, lambda progress: server().lab.runner(needed, progress))
    if jobs.watch(job) and Preparation.needed_by(players) is None:
        st.rerun()
    return False
