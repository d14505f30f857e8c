"""A model partner at play: its moves, and the pace that it keeps when people must not tell it from a person.

`warm_up` and `work_out` touch no database, so that another process can run them.
"""

import json
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from functools import partial
from math import log
from random import Random
from typing import Any

from codenames_core.errors import LabError
from codenames_core.flow.games import moves
from codenames_core.flow.games.partnership import GameInPlay, Partnership
from codenames_core.game import Clue, Connector, Game
from codenames_core.players import Context, registry, seats
from codenames_core.protocol import Condition
from codenames_core.protocol.conditions import Clues
from codenames_core.tables.turns import MODEL_FAILED

Ask = Callable[[Callable[[], Any]], "Future[Any]"]
"""Starts a task somewhere else, and returns at once."""
_SPREAD = 0.4
"""The standard deviation of the logarithm of a move's delay."""
_LATER_PICK = 1 / 3
_MOST_OF_A_TURN = 0.8
_USUAL_WAIT = 20.0
_SHORTEST_WAIT = 5.0
_ENOUGH_REAL_WAITS = 5
_LAST_OF_THE_WAIT = 0.7, 0.9
_SECONDS_TO_START = 1.0, 6.0


@dataclass(frozen=True)
class ModelMove:
    """A clue, or all the picks of a turn; and the cells that record how it was made."""

    clue: Clue | None
    picks: tuple[str, ...]
    recorded: dict[str, Any]


def warm_up(condition: Condition, language: str) -> None:
    for method, context in condition.players(language):
        method.prepare(context)


def work_out(condition: Condition, clue_rules: Clues, language: str, game: Game, seed: int) -> ModelMove:
    """Raises LabError if the model cannot move. After a restart mid-turn, the picks are those not yet made."""
    context = Context(condition.vectors, seed, proper_nouns=clue_rules.proper_nouns, language=language)
    notes: list[str] = []
    if game.clue is None:
        spymaster = registry.spymaster(condition.spymaster or "", condition.parameters)
        (clue,) = seats.clues_in(game, spymaster, context, notes.append, clue_rules.fixed_number)
        return ModelMove(clue, (), {"clue_details": _json(clue.details), "note": "; ".join(notes)})
    guesser = registry.guesser(condition.guesser or "", condition.guesser_parameters)
    made = game.turns[-1].guesses
    unanswered = replace(game, turns=game.turns[:-1]).give_unchecked(game.clue)
    ranking = seats.guesses_in(unanswered, guesser, context, notes.append)
    picks = [word for word in ranking.words if word not in made][: max(len(ranking.words) - len(made), 0)]
    details = {"parameters": guesser.parameters(), "vectors": guesser.vectors_used(context), **ranking.details}
    return ModelMove(None, tuple(picks), {"guesser_details": _json(details), "note": "; ".join(notes)})


def _json(details: object) -> str:
    return json.dumps(details, ensure_ascii=False)


class ModelTurn:
    """A model's clue or guesses, from being asked for to being stored. Delayed guesses are revealed one by one."""

    def __init__(self, paired: Partnership, playing: GameInPlay, ask: Ask, rng: Random) -> None:
        condition, protocol = paired.condition, paired.study.protocol
        task = partial(work_out, condition, protocol.clues, protocol.language, playing.game, playing.plan.id % 2**31)
        self.future: Future[ModelMove] = ask(task)
        self._rng = rng
        self._has_picked = bool(playing.game.clue and playing.game.turns[-1].guesses)
        self._delay = condition.mean_delay
        self._is_disguised = condition.is_disguised
        self._people_explain_picks = bool(protocol.questions_with_picks)
        self._turn_seconds = paired.settings.turn_seconds
        self._clock_began_at = self._moved_at = time.monotonic()
        self._not_before = self._after(1)

    @property
    def due_at(self) -> float | None:
        """None while the model is at work."""
        if not self.future.done():
            return None
        if self._is_disguised and self._does_not_know_clue():  # a person who is stumped lets the time run out
            return self._clock_began_at + self._turn_seconds
        return self._not_before

    def _does_not_know_clue(self) -> bool:
        if self.future.cancelled() or self.future.exception():
            return False
        move = self.future.result()
        return not (move.clue or move.picks or self._has_picked)

    def play(self, paired: Partnership, playing: GameInPlay) -> None:
        try:
            move = self.future.result()
        except Exception as error:  # whatever a plug-in raises
            fail(paired, playing, str(error) if isinstance(error, LabError) else repr(error))
            return
        seconds = time.monotonic() - self._moved_at
        if move.clue:
            paired.store(
                playing, playing.game.give_unchecked(move.clue), {**move.recorded, "clue_seconds": round(seconds, 3)}
            )
        else:
            self._guess(paired, playing, move, seconds)
        self._moved_at = time.monotonic()
        if self._people_explain_picks:  # then each pick takes a person as long as the first, and has a clock of its own
            self._clock_began_at = self._moved_at
        self._not_before = self._after(1 if self._people_explain_picks else _LATER_PICK)

    def _guess(self, paired: Partnership, playing: GameInPlay, move: ModelMove, seconds: float) -> None:
        made = playing.game.turns[-1].guesses
        stages = list(seats.played(playing.game, [word for word in move.picks if word not in made]))
        after = stages[0] if self._delay and not isinstance(playing.game, Connector) else stages[-1]
        picked_at = [seconds] * (len(after.turns[-1].guesses) - len(made))
        paired.store(playing, after, {**move.recorded, **moves.with_times(playing.recorded, picked_at, seconds)})

    def _after(self, share: float) -> float:
        pause = self._delay * share * self._rng.lognormvariate(-(_SPREAD**2) / 2, _SPREAD)
        return min(time.monotonic() + pause, self._clock_began_at + _MOST_OF_A_TURN * self._turn_seconds)


def fail(paired: Partnership, playing: GameInPlay, why: str) -> None:
    """The game ends. No other move is made in the model's place."""
    paired.store(playing, playing.game, {"note": why}, cut_short=MODEL_FAILED)


def seconds_to_arrive(real_waits: Sequence[float], longest_wait: float, rng: Random) -> float:
    """One of the waits that people have had for a person, or a likely one while there are too few of those."""
    noticeable = [seconds for seconds in real_waits if seconds >= _SHORTEST_WAIT]
    if len(noticeable) >= _ENOUGH_REAL_WAITS:
        drawn = rng.choice(noticeable)
    else:
        drawn = max(rng.lognormvariate(log(_USUAL_WAIT), 0.6), _SHORTEST_WAIT)
    return min(drawn, seconds_to_step_in(longest_wait, rng))


def seconds_to_step_in(longest_wait: float, rng: Random) -> float:
    """When it takes the place of a person who has not come. Nobody would believe in one who came at 0:00."""
    return longest_wait * rng.uniform(*_LAST_OF_THE_WAIT)


def seconds_to_start(rng: Random) -> float:
    """How much later than the person it presses Start."""
    return rng.uniform(*_SECONDS_TO_START)
