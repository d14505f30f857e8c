"""Checking a person's clue against a protocol's rules."""

from collections.abc import Sequence

from codenames_core.errors import LabError, count
from codenames_core.game.board import Board, BoardError, Clue
from codenames_core.language.clue_rules import clue_fault
from codenames_core.language.words import listed, normalise, tidy
from codenames_core.protocol.model import Clues


def check_targets(rules: Clues, board: Board, targets: Sequence[str]) -> None:
    board.check_targets(targets)
    if board.targets and set(targets) != set(board.targets):
        raise BoardError("targets", f"this board's targets are {listed(board.targets)}")
    wanted = rules.fixed_number
    if wanted and len(targets) != wanted:
        raise BoardError("targets", f"choose {count(wanted, 'target')}")
    if not targets:
        raise BoardError("targets", "choose at least one target")


def checked_clue(rules: Clues, board: Board, word: str, targets: Sequence[str], giver: str) -> Clue:
    """A person's clue, or an error that tells them which rule it breaks."""
    chosen = tuple(map(normalise, targets)) or board.targets
    try:
        check_targets(rules, board, chosen)
    except BoardError as error:
        raise LabError(f"The targets do not fit: {error}.") from None
    if fault := clue_fault(word, board.words, proper_nouns=rules.proper_nouns):
        raise LabError(fault)
    return Clue(tidy(word), len(chosen), chosen, giver, "human")
