"""Two full teams, by the rules on the box."""

from dataclasses import dataclass

from codenames_core.errors import LabError
from codenames_core.game.board import Board
from codenames_core.game.match import SIDES, Game, Outcome, Side, other


def words_of(board: Board, side: Side) -> tuple[str, ...]:
    return board.team if side == "blue" else board.opponent


def seen_by(board: Board, side: Side, played: frozenset[str] = frozenset()) -> Board:
    """The words still in play, with that side's as the team."""
    turned = Board(board.id, board.words, words_of(board, side), words_of(board, other(side)), board.assassin)
    return turned.without(played)


@dataclass(frozen=True)
class Teams(Game):
    rules = "teams"

    def __post_init__(self) -> None:
        if not (self.board.team and self.board.opponent):
            raise LabError("A game needs a board with words for both teams.")

    @property
    def side(self) -> Side:
        return SIDES[self.turns_ended % 2]

    @property
    def winner(self) -> Side | None:
        """A side wins when its last word is found, by either side, or when the other side finds the assassin."""
        if self.hit_assassin:
            return other(self.turns[-1].side)
        return next((side for side in SIDES if not self.left(side)), None)

    @property
    def outcome(self) -> Outcome:
        return self.outcome_for("blue")

    def outcome_for(self, side: Side) -> Outcome:
        if self.winner is None:
            return ""
        if self.winner == side:
            return "won"
        return "assassin" if self.hit_assassin else "lost"

    def key(self, side: Side) -> Board:
        return seen_by(self.board, side, self.played)

    def left(self, side: Side) -> tuple[str, ...]:
        return tuple(word for word in words_of(self.board, side) if word not in self.played)
