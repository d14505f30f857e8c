"""Models in the seats of a whole game."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from codenames_core.game.match import Game, seen_by
from codenames_core.players.base import Context, Guesser, NoMoveError, Spymaster
from codenames_core.players.controls import RandomGuesser, RandomSpymaster
from codenames_core.players.moves import give_clues, make_guesses

STUCK = "at random, because"
"""In the note on a move that the model could not make. The rules allow no turn without a clue and a guess."""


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

    def take_turn(self, game: Game) -> Game:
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


def model_clue(game: Game, method: Spymaster, context: Context) -> Game:
    board, notes = seen_by(game.board, game.side, game.played), list[str]()
    try:
        clue = give_clues(method, board, None, context, notes.append)[0]
    except NoMoveError as error:
        notes = [f"the clue was drawn {STUCK} {error}"]
        clue = give_clues(RandomSpymaster(), board, 1, context, notes.append)[0]
    if clue.details["fallback"]:
        notes.append("no clue met the method's standard, so this one is a fallback")
    return game.give(clue).noting(*notes)


def model_guesses(game: Game, method: Guesser, context: Context) -> Iterator[Game]:
    """The game after each guess of this turn. The model makes as many as the clue's number, and then passes."""
    assert game.clue
    word, notes = game.clue.word, list[str]()
    try:
        number = max(game.clue.number, 1)
        picks = make_guesses(method, game.in_play, word, number, context, notes.append, game.unfinished(game.side))
    except NoMoveError as error:
        notes = [f"the guess was made {STUCK} {error}"]
        picks = make_guesses(RandomGuesser(), game.in_play, word, 1, context, notes.append)
    game = game.noting(*notes)
    for pick in picks:
        game = game.guess(pick)
        yield game
        if game.clue is None:
            return
    yield game.pass_turn()
