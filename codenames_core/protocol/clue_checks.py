"""Checking a person's clue against a protocol's rules."""

from collections.abc import Sequence

from codenames_core.errors import LabError, count
from codenames_core.game import Board, BoardError, Clue
from codenames_core.language import Messages, as_typed, clue_fault, listed, normalise, offensive
from codenames_core.language.messages import RefusalError
from codenames_core.language.words import among
from codenames_core.protocol.conditions import Clues
from codenames_core.protocol.model import Protocol


def check_targets(clue_rules: Clues, board: Board, targets: Sequence[str]) -> None:
    board.check_targets(targets)
    if board.targets and set(targets) != set(board.targets):
        raise BoardError("targets", f"this board's targets are {listed(board.targets)}")
    wanted = clue_rules.fixed_number
    if wanted and len(targets) != wanted:
        raise BoardError("targets", f"choose {count(wanted, 'target')}")
    if not targets:
        raise BoardError("targets", "choose at least one target")


def check_chosen_targets(clue_rules: Clues, board: Board, targets: Sequence[str]) -> None:
    """The same, with the fault as a sentence for the person who chose them."""
    try:
        check_targets(clue_rules, board, targets)
    except BoardError as error:
        raise LabError(f"The targets do not fit: {error}.") from None


def checked_clue(
    protocol: Protocol, condition: str, board: Board, word: str, targets: Sequence[str], giver: str, say: Messages
) -> Clue:
    """A person's clue, or an error that tells them which rule it breaks."""
    clue_rules, language = protocol.clue_rules(condition), protocol.language
    chosen = tuple(among(normalise(target, language), board.words) for target in targets) or board.targets
    check_chosen_targets(clue_rules, board, chosen)
    if fault := fault_in(protocol, word, board.words, say):
        raise RefusalError(fault)
    return Clue(as_typed(word, language), len(chosen), chosen, giver, "human")


def fault_in(protocol: Protocol, clue: str, words: Sequence[str], say: Messages | None = None) -> str:
    """The rule of this study that a clue breaks; empty if it is legal."""
    return clue_fault(clue, words, proper_nouns=protocol.clues.proper_nouns, language=protocol.language, say=say) or ""


def can_tell_offensive_clues(protocol: Protocol) -> bool:
    return offensive.has_list(protocol.language)


def needs_review(protocol: Protocol, clue: str, *, in_room: bool = False) -> bool:
    """Whether the researcher must read a legal clue from the crowd before any guesser sees it.

    A room cannot wait for that, so it approves clues automatically whatever the protocol says.
    """
    may_approve = (in_room or protocol.clues.auto_approve) and can_tell_offensive_clues(protocol)
    return not may_approve or offensive.may_offend(clue, protocol.language)
