"""Clues for the rehearsal of a study that still waits for its crowd. They are stored in the rehearsal only.

A free model makes its own clues. A simple one stands in for the crowd and for every other source.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import ceil

from codenames_core.errors import LabError
from codenames_core.game import Board, Clue
from codenames_core.players import Context, Listener, NoMoveError, Spymaster, judging, registry
from codenames_core.players.hutson import Hutson
from codenames_core.players.moves import give_clues
from codenames_core.progress import Progress, silent
from codenames_core.protocol import Condition, Protocol
from codenames_core.store import ClueRow
from codenames_core.store.clues import STAND_IN, STAND_IN_GIVER
from codenames_core.study.clues import judges


def _lacking(protocol: Protocol, boards: Mapping[int, Board], given: Sequence[ClueRow]) -> dict[str, dict[int, int]]:
    """For each source that is short of clues: how many it lacks on each board."""
    have = Counter((row.condition, row.board) for row in given)
    lacking = {}
    for source in protocol.clue_sources:
        wanted = protocol.clues.per_board if source.source == "crowd" else 1
        short = {key: wanted - have[source.name, key] for key in boards if have[source.name, key] < wanted}
        if short and not source.copy_of:
            lacking[source.name] = short
    return lacking


def _player(protocol: Protocol, source: Condition, progress: Progress = silent) -> tuple[Spymaster, Context, bool]:
    """The spymaster that clues for a source, its context, and whether it is the source's own.

    A stand-in reads the vectors of the study's model, which leaves the others to the simulated guessers.
    """
    if source.spymaster and not (own := registry.spymaster(source.spymaster, source.parameters)).costly:
        return own, protocol.context(source.vectors, progress), True
    with_vectors = next((other for other in protocol.conditions if other.spymaster and other.vectors), source)
    return Hutson(), protocol.context(with_vectors.vectors, progress), False


def downloads(protocol: Protocol, boards: Mapping[int, Board], given: Sequence[ClueRow]) -> dict[str, str]:
    """What making these clues would download, and what guessing on them would."""
    sizes: dict[str, str] = {}
    for name in _lacking(protocol, boards, given):
        method, context, _ = _player(protocol, protocol.condition(name))
        sizes |= method.downloads(context)
        if not judges.has_chosen_vectors(protocol):
            judge = judging.choose(judging.read_by(method, context), protocol.language)
            sizes |= Listener().downloads(protocol.context(judge.vectors))
    return sizes


def make(
    protocol: Protocol, boards: Mapping[int, Board], given: Sequence[ClueRow], progress: Progress
) -> list[ClueRow]:
    """The clues that are missing from `given` on these boards."""
    made = []
    for name, short in _lacking(protocol, boards, given).items():
        source = protocol.condition(name)
        method, context, is_own = _player(protocol, source, progress)
        number = protocol.clue_rules(name).fixed_number
        rows = []
        for done, (key, wanted) in enumerate(short.items(), start=1):
            try:
                found = give_clues(method, boards[key], number, context, lambda _: None, top=wanted)
            except NoMoveError as error:
                raise LabError(f"The study cannot be rehearsed, because on board {boards[key].id} {error}.") from None
            rows += [ClueRow(key, name, clue) for clue in found]
            progress(done / len(short), f"Finding clues to rehearse '{name}' with")
        if not is_own:
            givers = 1
            if source.source == "crowd":
                givers = ceil(len(rows) / protocol.clues.boards_each(len(boards)))
            rows = [replace(row, clue=_as_stand_in(row.clue, place % givers)) for place, row in enumerate(rows)]
        copies = [other.name for other in protocol.conditions if (other.copy_of or "").lower() == name.lower()]
        made += [replace(row, condition=condition) for condition in (name, *copies) for row in rows]
    return made


def _as_stand_in(clue: Clue, giver: int) -> Clue:
    """Its origin stays that of a model's clue."""
    return replace(clue, giver=f"{STAND_IN_GIVER}{giver + 1:02}", details={**clue.details, STAND_IN: True})
