"""A whole game, with a person or a model in each seat."""

import secrets
import time
from collections.abc import Callable, Mapping
from functools import partial
from html import escape

import streamlit as st

from codenames_core import limits
from codenames_core.errors import LabError, count
from codenames_core.game import SIDES, Side, Teams, Turn
from codenames_core.language import listed, shown
from codenames_core.players import GUESSERS, SPYMASTERS, Context, Player, judging
from codenames_core.tools import LocalGame, Seat, local_game
from codenames_core.vectors import catalogue
from pages.panels import board_sources, languages, methods
from pages.widgets import board_html, cards, session, text

_PERSON = "A person"
_AT_FIRST = dict(zip(local_game.SEATS, ("utility", _PERSON, "hutson", "nearest"), strict=True))
_OWNERS = {"blue": "team", "red": "opponent"}
_SECONDS_A_MOVE = 0.8

_local_games: dict[str, LocalGame] = {}
"""Each signed-in browser's game, so that a reload does not lose it."""


def show() -> None:
    st.title("Play", anchor=False)
    st.write("A whole game at this screen, with a person or a model in each seat.")
    text.styles("models.css")
    local = _local_games.get(session.researcher() or "")
    if local is None:
        _set_up()
        return
    left, right = st.columns([2, 1], gap="medium")
    with right:
        _leave(local)
        _log(local)
    with left:
        players = [(method, local.contexts[part]) for (_, part), method in local.models.items()]
        if methods.ready(players, "play"):
            _table(local)


def _set_up() -> None:
    methods.plugin_problems()
    models: dict[Seat, Player] = {}
    for column, side in zip(st.columns(2), SIDES, strict=True):
        with column.container(border=True):
            st.html(_side(side, f"{side} team"))
            for seat in local_game.SEATS:
                method = _seat(seat) if seat[0] == side else None
                if method:
                    models[seat] = method
    first, left, middle, right = st.columns([2, 3, 3, 2])
    with first:
        language = languages.chosen("play-language")
    with left:
        for_clues = methods.vectors_for(language, "Spymasters' vectors", "play-clue-vectors")
    with middle:
        read = _read_for_models(models, Context(for_clues, language=language))
        judge = judging.choose(read, language, preferred=[for_clues] if for_clues else [])
        key = f"play-guess-vectors-{language}"
        for_guesses = methods.vectors(
            "Guessers' vectors", key, judge.vectors, catalogue.names_for(language), starts_empty=True
        )
    seed = right.number_input(
        "Seed", 0, 2**53 - 1, None, placeholder="Random", help="The same seed deals the same board."
    )
    for method in models.values():
        method.check_vectors(Context(for_clues, language=language))
    if judge.is_last_resort and not st.session_state[key]:
        lack = judging.lack_of_vectors(language, "under Guessers' vectors")
        raise LabError(f"These models cannot play together yet, because {lack}.")
    for method in models.values():
        method.check_complete()
    costs = [f"{side.title()} {part}: {cost}" for (side, part), m in models.items() if (cost := m.spending(None))]
    if methods.agreed("Start the game", costs, "play", icon=":material/play_arrow:"):
        seed = secrets.randbelow(10**9) if seed is None else seed
        contexts: dict[local_game.Part, Context] = {
            "spymaster": Context(for_clues, seed, language=language),
            "guesser": Context(for_guesses, seed, language=language),
        }
        _local_games[session.researcher() or ""] = LocalGame(
            Teams(board_sources.dealt(seed, language)), models, contexts
        )
        st.rerun()
    text.plain("Blue has nine words and starts; red has eight. Games are not stored.", quiet=True)


def _read_for_models(models: Mapping[Seat, Player], giving: Context) -> list[str]:
    """The vectors of the spymasters whose guesser reads vectors too."""
    read = []
    for side in SIDES:
        spymaster, guesser = models.get((side, "spymaster")), models.get((side, "guesser"))
        if spymaster and guesser and guesser.contexts(giving):
            read += judging.read_by(spymaster, giving)
    return read


def _seat(seat: Seat) -> Player | None:
    registry = SPYMASTERS if seat[1] == "spymaster" else GUESSERS
    options = [_PERSON, *registry]
    title = f"{seat[0].title()} {seat[1]}"
    name = st.selectbox(
        title,
        options,
        options.index(_AT_FIRST[seat]),
        lambda option: option if option == _PERSON else f"Model: {methods.label(registry[option])}",
        key=f"seat-{title}",
        persist_state="session",
    )
    if name == _PERSON:
        return None
    if not registry[name].model_fields:
        return registry.build(name)
    with st.expander(f"Tune {name}", icon=":material/tune:"):
        return registry.build(name, methods.parameters(registry[name], f"seat-{title}-{name}"))


def _leave(local: LocalGame) -> None:
    def leave() -> None:
        _local_games.pop(session.researcher() or "", None)
        st.session_state.pop("play-trouble", None)

    if local.is_over:
        st.button("New game", type="primary", icon=":material/replay:", on_click=leave)
        return
    with st.popover("New game", icon=":material/replay:"):
        st.button("Give this game up", on_click=leave)


def _table(local: LocalGame) -> None:
    game = local.game
    side, part = local.seat
    by_person = not (local.is_over or local.waits_for_model)
    step = f"{id(local)}-{len(game.turns)}-{part}"
    _banner(local)
    board, controls = st.container(), st.container()
    with controls:
        key_shown = local.is_over or not local.people_guess
        if by_person and part == "spymaster":
            key_shown = key_shown or st.toggle("Show the key (guessers, look away)", key=f"key-{step}")
            _clue_form(local, side, step)
        elif by_person:
            hint = "A team must make one guess first." if not game.may_pass else None
            passing = partial(_move, local.pass_turn)
            st.button("End the turn", disabled=not game.may_pass, help=hint, on_click=passing, key=f"pass-{step}")
        if trouble := st.session_state.get("play-trouble"):
            text.notice("error", trouble)
        if local.waits_for_model and trouble:
            st.button("Try again", on_click=lambda: st.session_state.pop("play-trouble"))
        elif local.waits_for_model:
            _model_moves(local, game, time.monotonic())
        cards.legend()
        if unknown := local.unknown_words():
            text.notice("warning", f"The models' vectors do not know {listed(unknown)}.")
    drawn = [
        cards.Card(
            word,
            game.board.owner(word) if key_shown or word in game.played else "",
            played=word in game.played,
            clickable=by_person and part == "guesser" and word not in game.played,
        )
        for word in game.board.words
    ]
    with board:
        cards.show(
            drawn,
            step,
            lambda _, word: _move(partial(local.guess, word)),
            "play-board",
            local.contexts["guesser"].language,
        )


def _move(move: Callable[[], None]) -> None:
    st.session_state.pop("play-trouble", None)
    try:
        move()
    except LabError as error:
        st.session_state["play-trouble"] = str(error)


@st.fragment(run_every=_SECONDS_A_MOVE)
def _model_moves(local: LocalGame, shown: Teams, since: float) -> None:
    """One move a beat, so that people can follow. The run that draws the page only starts the clock."""
    session.require_researcher()
    if time.monotonic() - since > _SECONDS_A_MOVE / 2:
        _move(partial(local.step, shown))
        st.rerun()


def _clue_form(local: LocalGame, side: Side, step: str) -> None:
    with st.form(f"clue-{step}", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        word = st.text_input("Your clue", max_chars=limits.WORD_CHARS, key=f"word-{step}")
        most = len(local.game.left(side))
        number = st.number_input("Number", 0, most, min(2, most), help="0 allows any number of guesses.", width=130)
        if st.form_submit_button("Give the clue", type="primary"):
            _move(partial(local.give, word, number))
            st.rerun()


def _side(side: Side, words: str) -> str:
    return f'<span class="chip cell {_OWNERS[side]}">{escape(words)}</span>'


def _banner(local: LocalGame) -> None:
    game = local.game
    side, part = local.seat
    detail = f"{side.title()} {part}: {local.who(local.seat)}"
    if game.winner:
        headline = f"{game.winner.title()} wins"
        loser = game.turns[-1].side.title()
        detail = f"{loser} picked the assassin." if game.hit_assassin else "All its words have been found."
    elif local.failure:
        headline = "Nobody wins"
        detail += f" could not move, because {local.failure}."
    elif game.clue:
        headline = f"{shown(game.clue.word)} {game.clue.number}"
        left = game.guesses_left
        if left is None:
            detail += ", with no limit on guesses"
        else:
            detail += f", with up to {count(left, 'guess', 'guesses')} left"
    else:
        headline = f"{side.title()}'s clue"
    scores = "".join(_side(team, f"{team}: {len(game.left(team))} left") for team in SIDES)
    st.html(
        f'<div class="banner" role="status"><div><strong>{escape(headline)}</strong>{escape(detail)}</div>'
        f'<p class="chips">{scores}</p></div>'
    )


def _log(local: LocalGame) -> None:
    game = local.game
    no_secrets = local.is_over or not local.people_guess

    def entry(turn: Turn) -> str:
        assert turn.clue
        given, guessed = (local.who((turn.side, part)) for part in ("spymaster", "guesser"))
        lines = [f"From {given}, to {guessed}."]
        if no_secrets and turn.clue.targets:
            lines.append(f"Meant for {', '.join(turn.clue.targets)}.")
        if no_secrets:  # a note may name the team's words
            lines += [f"{note[0].upper()}{note[1:]}." for note in turn.notes]
        else:
            if turn.ended == "unknown_clue":
                lines.append("The guesser did not know the clue, and lost the turn.")
            if turn.clue.details.get("fallback"):
                lines.append("A fallback clue.")
        guesses = "".join(board_html.chip(game.board, word) for word in turn.guesses)
        return (
            f"<li><b>{turn.side.title()}: {escape(shown(turn.clue.word))} {turn.clue.number}</b>"
            f'<p class="chips">{guesses}</p><span class="quiet">{escape(" ".join(lines))}</span></li>'
        )

    entries = "".join(map(entry, reversed(game.turns)))
    st.html(f'<ol class="log" tabindex="0" aria-label="Turns, latest first">{entries}</ol>')
