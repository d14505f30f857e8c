"""The places that a study has for guessers and clue-givers, and who holds them.

A tally of each clue's places is kept up as guessers come and go. Counting afresh was a third of an arrival's cost.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from codenames_core import clock
from codenames_core.flow.assignment.slots import Slot
from codenames_core.protocol import Protocol, Role
from codenames_core.store import Database, StudyRow, boards, clues, participants, rooms
from codenames_core.store.participants import Participant

_USUAL_CLUES_IN_A_ROOM = 2


def active_since(protocol: Protocol) -> datetime:
    """Someone unfinished who was last seen before this has dropped out, and holds no place."""
    return clock.now() - timedelta(minutes=protocol.guessing.idle_minutes)


def _slots(db: Database, study: StudyRow, role: Role) -> list[Slot]:
    since = active_since(study.protocol)
    if role == "guesser":
        return tallied(db, study.id, since)
    filled = participants.giver_places(db, study.id, since)
    return [
        Slot(None, board, (condition,), *filled.get((row, condition), (0, 0)), targets_row=row)
        for row, board in boards.first_rows_of(db, study.id).items()
        for condition in study.protocol.crowd_conditions
    ]


def quota(protocol: Protocol, role: Role) -> int | None:
    return protocol.guessing.quota if role == "guesser" else protocol.clues.per_board


def boards_each(db: Database, study: StudyRow, role: Role) -> int | None:
    """None for every board. A room's clue-givers go on to guess, so each may see half the boards' keys at most."""
    protocol = study.protocol
    if role == "guesser":
        return protocol.guessing.boards_per_person
    if rooms.of_study(db, study):
        half = max(protocol.boards.count // 2, 1)
        return min(protocol.clues.boards_per_giver or _USUAL_CLUES_IN_A_ROOM, half)
    return protocol.clues.boards_per_giver


def has_place(db: Database, study: StudyRow, role: Role, identities: Collection[str]) -> bool:
    """Whether `open_to` would offer anything. Without a quota, that needs no counting of places."""
    if quota(study.protocol, role) is None and not _barred_boards(db, study, role, identities):
        return clues.any_approved(db, study.id)
    return bool(open_to(db, study, role, identities))


def open_to(db: Database, study: StudyRow, role: Role, identities: Collection[str]) -> list[Slot]:
    """The slots that one newcomer may be given; none if the study has no place for them."""
    offered = _slots(db, study, role)
    with_slots = len({slot.board for slot in offered})
    if barred := _barred_boards(db, study, role, identities):
        words = boards.words_of(db, study.id)
        offered = [slot for slot in offered if frozenset(words[slot.board]) not in barred]
    if rooms.of_study(db, study):
        # Nobody in a room is turned away, whatever the quota and however few boards are left.
        return (_on_shared_boards(study.protocol, offered) or offered) if role == "guesser" else offered
    full_set = study.protocol.guessing.boards_each(with_slots)
    if role == "guesser" and len({slot.board for slot in offered}) < full_set:
        return []  # they would get everyone's pay for a part of the work
    limit = quota(study.protocol, role)
    wanting = [slot for slot in offered if limit is None or slot.fill < limit]
    # Guessers all get a full set of boards for their pay, even if that takes some clues past the quota.
    # A spare clue, though, would need a quota of paid answers of its own.
    return offered if wanting and role == "guesser" else wanting


def _on_shared_boards(protocol: Protocol, slots: list[Slot]) -> list[Slot]:
    """The slots whose board and targets have a clue in every condition. All of them, if cells may be empty."""
    if protocol.guessing.allow_empty_cells:
        return slots
    shared = shared_boards(protocol, [(slot.row, name) for slot in slots for name in slot.conditions])
    return [slot for slot in slots if slot.row in shared]


def shared_boards(protocol: Protocol, clued: Collection[tuple[int, str]]) -> set[int]:
    """The rows of the boards that have a clue in every condition. `clued` has each clue's row and condition."""
    rows_of_each = [{row for row, name in clued if name == condition.name} for condition in protocol.conditions]
    return set.intersection(*rows_of_each)


def _barred_boards(db: Database, study: StudyRow, role: Role, identities: Collection[str]) -> set[frozenset[str]]:
    """Nobody guesses on a board whose targets they have been shown, in this study or any other."""
    barred = participants.keys_shown(db, identities) if role == "guesser" else set()
    if role == "giver" or study.protocol.guessing.task == "rate":
        barred |= participants.boards_left_to_guess(db, identities) | participants.boards_left_to_play(db, identities)
    return barred


@dataclass
class _Tally:
    """It holds while `active_since` lies between `counted_from` and `counted_to`, since nobody drops out until then."""

    slots: dict[int | None, Slot]
    counted_from: datetime
    counted_to: datetime


def counted_afresh(db: Database, study: int, active_since: datetime) -> list[Slot]:
    """How full each clue is, counted afresh from the tables."""
    rows = participants.guesser_places(db, study, active_since)
    board_of = boards.first_rows_of(db, study)
    return [
        Slot(clue, board_of[row], tuple(dict.fromkeys(names)), finished, held, targets_row=row)
        for clue, row, names, finished, held in rows
    ]


def tallied(db: Database, study: int, active_since: datetime) -> list[Slot]:
    """How full each clue is, from memory. Each `fill` is exact, though a finished place may still show as held."""
    tally: _Tally | None = db.derived().get(_tally_key(study))
    if not (tally and tally.counted_from <= active_since <= tally.counted_to):
        slots = {slot.clue: slot for slot in counted_afresh(db, study, active_since)}
        counted_to = participants.longest_unseen(db, study, active_since) or clock.now()
        tally = db.derived()[_tally_key(study)] = _Tally(slots, active_since, counted_to)
    return list(tally.slots.values())


def note_assigned(db: Database, study: int, slots: Sequence[Slot]) -> None:
    """Note that a newcomer holds these places. Call it after `tallied`, in the same transaction."""
    tally: _Tally = db.derived()[_tally_key(study)]
    tally.slots.update({slot.clue: replace(slot, held=slot.held + 1) for slot in slots})


def note_reply(db: Database, study: int, before: Participant, outcome: str) -> None:
    """Going on, or completing, keeps a person's places. After anything else, the tally is dropped."""
    tally: _Tally | None = db.derived().get(_tally_key(study))
    if tally is None:
        return
    was_holding = before.seen_at is not None and before.seen_at >= tally.counted_from
    keeps_places = not before.started_at or (was_holding and outcome in ("", "completed"))
    if before.excluded or not keeps_places:
        del db.derived()[_tally_key(study)]


def _tally_key(study: int) -> tuple[str, int]:
    return "tally", study
