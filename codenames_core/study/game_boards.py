"""Fitting a study's boards to the rules of its games."""

from collections.abc import Sequence

import numpy as np

from codenames_core.errors import LabError
from codenames_core.game.board import Board
from codenames_core.game.rules import duet
from codenames_core.game.rules.connector import Connector, pairs_of
from codenames_core.game.rules.duet import Duet
from codenames_core.protocol.model import Protocol


def fitted(protocol: Protocol, listed: Sequence[Board], rng: np.random.Generator) -> list[Board]:
    """With a second key drawn where Duet lacks one; an error if a board cannot be played."""
    rules = protocol.games.rules if protocol.games else ""
    if rules == Duet.rules:
        return [duet.with_second_key(board, rng) for board in listed]
    if rules == Connector.rules:
        if len({len(pairs_of(board)) for board in listed}) > 1:
            raise LabError(
                "In Connector every board needs the same number of pairs, so that everyone plays as many games."
            )
    elif rules and (bare := [board.id for board in listed if not board.assassin]):
        raise LabError(f"A solo game needs an assassin, and board '{bare[0]}' has none.")
    return list(listed)
