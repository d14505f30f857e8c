"""Models in the seats of a whole game."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypeVar

from codenames_core.game.board import Clue
from codenames_core.game.match import Game
from codenames_core.game.rules.connector import Connector
from codenames_core.game.rules.duet import Duet
from codenames_core.language.clue_rules import clue_fault
from codenames_core.language.words import normalise
from codenames_core.players.base import Context, Guesser, NoMoveError, PastTurn, Ranking, Spymaster
from codenames_core.players.controls import RandomGuesser, RandomSpymaster
from codenames_core.players.moves import Warn, give_clues, ranked_guesses

_G = TypeVar("_G", bound=Game)
Part = Literal["giver", "guesser"]
STUCK = "at random, because"
"""In the note on a move that the model could not make, in Play or a tournament. A study records a failure instead."""


@dataclass(frozen=True)
class Team:
    """A spymaster and a guesser, each with its own vectors."""

    spymaster: Spymaster
    guesser: Guesser
    spymaster_context: Context
    guesser_context: Context

    def seeded(self, seed: int) -> "Team":
        contexts = self.spymaster_context.but(seed=seed), self.guesser_context.but(seed=seed)
        return replace(self, spymaster_context=contexts[0], guesser_context=contexts[1])

    def take_turn(self, game: _G) -> _G:
        *_, after = model_guesses(
            model_clue(game, self.spymaster, self.spymaster_context), self.guesser, self.guesser_context
        )
        return after

    @property
    def shares_vectors(self) -> bool:
        seats = ((self.spymaster, self.spymaster_context), (self.guesser, self.guesser_context))
        first, second = (
            {source.identity for used in method.contexts(context) for source in used.space.sources}
            for method, context in seats
        )
        return bool(first & second)


def model_clue(game: _G, method: Spymaster, context: Context) -> _G:
    notes: list[str] = []
    try:
        (clue,) = clues_in(game, method, context, notes.append)
    except NoMoveError as error:
        notes = [f"the clue was drawn {STUCK} {error}"]
        (clue,) = clues_in(game, RandomSpymaster(), context, notes.append, number=1)
    if clue.details["fallback"]:
        notes.append("no clue met the method's standard, so this one is a fallback")
    return game.give(clue, language=context.language).noting(*notes)


def model_guesses(game: _G, method: Guesser, context: Context) -> Iterator[_G]:
    """The game after each guess of this turn. The model makes as many as the clue's number, and then passes."""
    notes: list[str] = []
    try:
        picks = guesses_in(game, method, context, notes.append).words
    except NoMoveError as error:
        notes = [f"the guess was made {STUCK} {error}"]
        picks = guesses_in(game, RandomGuesser(), context, notes.append).words[: len(game.board.targets) or 1]
    yield from played(game.noting(*notes), picks)


def played(game: _G, picks: Sequence[str]) -> Iterator[_G]:
    """The game after each of these picks until the turn ends, or after the pass that follows the last.

    A guesser has no picks at all only for a clue that it does not know.
    """
    for pick in picks:
        game = game.guess(pick)
        yield game
        if game.clue is None:
            return
    yield game.pass_turn() if game.may_pass else game.forfeit("unknown_clue")


def clues_in(
    game: Game, method: Spymaster, context: Context, warn: Warn, number: int | None = None, top: int = 1
) -> list[Clue]:
    """The best clues for the turn that is due. A fixed `number` gives way when fewer words are left."""
    key = game.key(game.side)
    out_of_play = set(game.visible).difference(key.words)

    def allows(word: str) -> bool:
        return normalise(word) not in game.spent_clues and not clue_fault(word, out_of_play, language=context.language)

    told = context.told(history(game, "giver"))
    return give_clues(method, key, number and min(number, len(key.team)), told, warn, top, allows)


def guesses_in(game: Game, method: Guesser, context: Context, warn: Warn) -> Ranking:
    assert game.clue
    number = min(max(game.clue.number, 1), len(game.in_play))
    told = context.told(history(game, "guesser"))
    return ranked_guesses(method, game.in_play, game.clue.word, number, told, warn, game.unfinished(game.side))


def history(game: Game, part: Part) -> list[PastTurn]:
    """As the player who has this part in the present turn knows it."""
    other_part: Literal["giver", "guesser", "none"] = "none"
    if isinstance(game, Duet):
        other_part = "guesser" if part == "giver" else "giver"
    past = []
    for turn in game.turns[: game.turns_ended]:
        mine = part if turn.side == game.side else other_part
        clue = turn.clue or Clue("", 0)
        targets = clue.targets if mine == "giver" else ()
        colours = () if isinstance(game, Connector) and mine != "giver" else turn.colours
        past.append(PastTurn(clue.word, clue.number, targets, turn.guesses, colours, turn.ended, mine))
    return past
