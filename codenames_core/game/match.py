"""A whole game, by the rules on the box. Each move gives a new `Game`."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from codenames_core.errors import LabError
from codenames_core.game.board import Board, Clue
from codenames_core.language.clue_rules import clue_fault
from codenames_core.language.words import normalise

Side = Literal["blue", "red"]
"""Blue has the board's team words and starts; red has its opponent words."""
SIDES: tuple[Side, Side] = ("blue", "red")


def other(side: Side) -> Side:
    return "red" if side == "blue" else "blue"


def words_of(board: Board, side: Side) -> tuple[str, ...]:
    return board.team if side == "blue" else board.opponent


def seen_by(board: Board, side: Side, played: frozenset[str] = frozenset()) -> Board:
    """The words still in play, with that side's as the team."""
    lists = (board.words, words_of(board, side), words_of(board, other(side)), board.assassin)
    return Board(board.id, *(tuple(word for word in words if word not in played) for words in lists))


@dataclass(frozen=True)
class Turn:
    """A turn without a clue is the dummy opponent's, in a game for one team."""

    side: Side
    clue: Clue | None
    guesses: tuple[str, ...] = ()
    ended: bool = False
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Game:
    board: Board
    turns: tuple[Turn, ...] = ()

    def __post_init__(self) -> None:
        if not (self.board.team and self.board.opponent):
            raise LabError("A game needs a board with words for both teams.")

    @cached_property
    def played(self) -> frozenset[str]:
        return frozenset(word for turn in self.turns for word in turn.guesses)

    @property
    def clue(self) -> Clue | None:
        """The clue that is being answered; None while one is awaited."""
        return self.turns[-1].clue if self.turns and not self.turns[-1].ended else None

    @property
    def side(self) -> Side:
        """Whose move it is."""
        return SIDES[sum(turn.ended for turn in self.turns) % 2]

    @property
    def hit_assassin(self) -> bool:
        return not self.played.isdisjoint(self.board.assassin)

    @property
    def winner(self) -> Side | None:
        """A side wins when its last word is found, by either side, or when the other side finds the assassin."""
        if self.hit_assassin:
            return other(self.turns[-1].side)
        return next((side for side in SIDES if not self.left(side)), None)

    @property
    def in_play(self) -> tuple[str, ...]:
        return tuple(word for word in self.board.words if word not in self.played)

    @property
    def guesses_left(self) -> int | None:
        """One more than the clue's number, less those made. A clue for 0 sets no limit, and gives None."""
        if self.clue is None:
            return 0
        return self.clue.number + 1 - len(self.turns[-1].guesses) if self.clue.number else None

    @property
    def may_pass(self) -> bool:
        return self.clue is not None and bool(self.turns[-1].guesses)

    def left(self, side: Side) -> tuple[str, ...]:
        return tuple(word for word in words_of(self.board, side) if word not in self.played)

    def unfinished(self, side: Side) -> list[str]:
        """The side's earlier clues that found fewer words than their number, as far as its guessers can tell.

        A correct guess beyond a clue's number is put down to the oldest unfinished clue.
        """
        owed: list[str] = []
        for turn in self.turns:
            if turn.side == side and turn.ended and turn.clue:
                short = turn.clue.number - len(set(turn.guesses) & set(words_of(self.board, side)))
                owed = owed + [turn.clue.word] * short if short >= 0 else owed[-short:]
        return list(dict.fromkeys(owed))

    def give(self, clue: Clue) -> "Game":
        """A word that has been covered no longer rules a clue out."""
        self._expect(guess=False)
        if fault := clue_fault(clue.word, self.in_play):
            raise LabError(fault)
        if not 0 <= clue.number <= len(self.left(self.side)):
            raise LabError(f"The number must be from 0 to {len(self.left(self.side))}, the words that are left.")
        return replace(self, turns=(*self.turns, Turn(self.side, clue)))

    def guess(self, word: str) -> "Game":
        self._expect(guess=True)
        word = normalise(word)
        if word not in self.in_play:
            raise LabError(f"{word.upper()} is not in play.")
        team_words = self.left(self.side)
        goes_on = word in team_words and len(team_words) > 1 and self.guesses_left != 1
        return self._with_last(guesses=(*self.turns[-1].guesses, word), ended=not goes_on)

    def pass_turn(self) -> "Game":
        self._expect(guess=True)
        if not self.may_pass:
            raise LabError("A team must make one guess before it may pass.")
        return self._with_last(ended=True)

    def cover(self, word: str) -> "Game":
        """The dummy opponent's turn: one of its own words is covered."""
        self._expect(guess=False)
        if word not in self.left(self.side):
            raise LabError(f"{word.upper()} is not one of {self.side}'s words in play.")
        return replace(self, turns=(*self.turns, Turn(self.side, None, (word,), ended=True)))

    def noting(self, *notes: str) -> "Game":
        """With remarks on the latest turn."""
        return self._with_last(notes=tuple(dict.fromkeys((*self.turns[-1].notes, *notes))))

    def _expect(self, guess: bool) -> None:
        if self.winner:
            raise LabError("The game is over.")
        if guess != (self.clue is not None):
            raise LabError(f"It is the turn of the {self.side} {'spymaster' if guess else 'guesser'}.")

    def _with_last(self, **changes: object) -> "Game":
        return replace(self, turns=(*self.turns[:-1], replace(self.turns[-1], **changes)))  # type: ignore[arg-type]
