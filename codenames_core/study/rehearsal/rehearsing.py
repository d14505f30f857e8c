"""A rehearsal: a closed copy of a study, taken by simulated people."""

import typing
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from codenames_core.errors import LabError
from codenames_core.game import Board
from codenames_core.players.listener.origins import with_likely_origins
from codenames_core.progress import Progress, Runner
from codenames_core.protocol import Protocol
from codenames_core.store import ClueRow, Database, boards, clue_changes, clues, studies
from codenames_core.study import design
from codenames_core.study.launch import readiness
from codenames_core.study.rehearsal import game_rehearsal, stand_in_clues, turn_rehearsal

MOST_PEOPLE = 1_000


class _Simulator(typing.Protocol):
    """What `turn_rehearsal` and `game_rehearsal` both offer. `given` are the approved clues: games have none."""

    def downloads(self, protocol: Protocol, given: Sequence[ClueRow]) -> dict[str, str]: ...

    def simulate(
        self, protocol: Protocol, boards: Mapping[int, Board], given: Sequence[ClueRow], people: int, progress: Progress
    ) -> Any:
        """It touches no database, so that another process can do it."""

    def store(self, db: Database, study: int, made: Any) -> None: ...


def _simulator(protocol: Protocol) -> _Simulator:
    return game_rehearsal if protocol.games else turn_rehearsal


def downloads(db: Database, study: int) -> dict[str, str]:
    """The size of each set of vectors that the simulated people would download."""
    protocol, dealt, given = _material(db, study)
    for_stand_ins = stand_in_clues.downloads(protocol, dealt, given) if _awaits_its_crowd(db, study) else {}
    return _simulator(protocol).downloads(protocol, given) | for_stand_ins


def _awaits_its_crowd(db: Database, study: int) -> bool:
    """Whether it is in the first of two stages, and still lacks clues."""
    row = studies.get(db, study)
    return bool(row.editable and row.protocol.crowd_conditions and readiness.missing_clues(db, study))


def rehearse(db: Database, study: int, people: int, runner: Runner, progress: Progress) -> tuple[int, str]:
    """Returns the copy's id, and a line about any clues of unknown origin that were taken for a model's.

    The study itself is untouched, and one with a crowd needs no clues yet.
    """
    with db.snapshot():
        protocol, dealt, given = _material(db, study)
        needs_stand_ins = _awaits_its_crowd(db, study)
        gaps = [] if needs_stand_ins else readiness.missing_clues(db, study)
        if studies.get(db, study).kind != "collected" or gaps:
            raise LabError(" ".join(["Only a study that could open can be rehearsed.", *gaps]))
    if not 1 <= people <= MOST_PEOPLE:
        raise LabError(f"A rehearsal has 1 to {MOST_PEOPLE:,} {protocol.paradigm.participants}.")
    stand_ins, made, assumed = runner(partial(_simulate, protocol, dealt, given, needs_stand_ins, people), progress)
    with db.transaction():
        if _material(db, study) != (protocol, dealt, given):
            raise LabError("The study changed meanwhile, so nothing was stored. Try again.")
        copy = design.clone(db, study, studies.unused_name(db, f"{protocol.name} rehearsal"))
        in_copy = dict(zip(dealt, boards.of_study(db, copy), strict=True))
        clue_changes.add(db, copy, [replace(row, board=in_copy[row.board]) for row in stand_ins])
        _simulator(protocol).store(db, copy, made)
    return copy, assumed


def _simulate(
    protocol: Protocol,
    dealt: Mapping[int, Board],
    given: Sequence[ClueRow],
    needs_stand_ins: bool,
    people: int,
    progress: Progress,
) -> tuple[list[ClueRow], Any, str]:
    """The clues that stand in for missing ones, what the simulated people did, and which clues passed for a model's."""
    stand_ins = stand_in_clues.make(protocol, dealt, given, progress) if needs_stand_ins else []
    placed = [(dealt[row.board], row.clue, row.condition) for row in given]
    likely, assumed = with_likely_origins(placed, protocol.context(protocol.analysis.vectors, progress))
    as_taken = [replace(row, clue=clue) for row, clue in zip(given, likely, strict=True)]
    in_stored_order = sorted([*as_taken, *stand_ins], key=lambda row: row.board)
    made = _simulator(protocol).simulate(protocol, dealt, in_stored_order, people, progress)
    return stand_ins, made, assumed if as_taken != list(given) else ""


def _material(db: Database, study: int) -> tuple[Protocol, dict[int, Board], list[ClueRow]]:
    """All that a simulation depends on."""
    return studies.get(db, study).protocol, boards.of_study(db, study), clues.approved(db, study)
