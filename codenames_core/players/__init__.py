"""Spymasters and guessers, one file a method.

The names in `__all__` are what a researcher's own method may rely on. docs/models.md describes them.
"""

from codenames_core.game.board import Board
from codenames_core.players.base import Context, Guesser, NoMoveError, PastTurn, Proposal, Spymaster
from codenames_core.players.scoring import Table, best_first

__all__ = ["Board", "Context", "Guesser", "NoMoveError", "PastTurn", "Proposal", "Spymaster", "Table", "best_first"]
