"""A finished study to look at before running one: model clues, and guessers that are simulated."""

from dataclasses import dataclass

from codenames_core.game import Board, Clue
from codenames_core.players import Context, Listener, judging
from codenames_core.players.hutson import Hutson
from codenames_core.progress import Progress
from codenames_core.protocol import Protocol, changed
from codenames_core.protocol.file import build
from codenames_core.store import ClueRow, Database
from codenames_core.study import dealing, design
from codenames_core.study.clues import collecting, model_work
from codenames_core.study.rehearsal import turn_rehearsal

_BOARDS = 24
_GUESSERS = 40


@dataclass(frozen=True)
class Demo:
    protocol: Protocol
    clues: dict[str, dict[Board, Clue]]
    answers: list[turn_rehearsal.Simulated]


def downloads() -> dict[str, str]:
    """The size of each set of vectors that making the demo would download: its spymaster's, and its guessers'."""
    spymasters = Context()
    guessers = Context(judging.choose(spymasters.vectors, spymasters.language).vectors)
    return Hutson().downloads(spymasters) | Listener().downloads(guessers)


def simulate(progress: Progress) -> Demo:
    conditions = [{"name": name, "source": "model", "spymaster": name} for name in ("hutson", "random")]
    description = "Clues from a model and from a random control. The guessers are simulated, not people."
    fields = {"name": "demo", "description": description, "seed": 2017, "boards": {"count": _BOARDS}}
    protocol, dealt = dealing.prepare(build({**fields, "conditions": conditions}))
    made = {
        condition.name: model_work.make_clues(protocol, condition, dealt, progress).clues
        for condition in protocol.conditions
    }
    # By board and then by condition, which is the order that the store gives them back in.
    rows = [
        ClueRow(place, name, by_board[board]) for place, board in enumerate(dealt) for name, by_board in made.items()
    ]
    answers = turn_rehearsal.simulate(protocol, dict(enumerate(dealt)), rows, _GUESSERS, progress)
    with_boards = changed(protocol, {"board": [vars(board) for board in dealt]})
    return Demo(with_boards, made, answers)


def store(db: Database, demo: Demo) -> int:
    with db.transaction():
        study = design.create(db, demo.protocol)
        for condition, made in demo.clues.items():
            collecting.add_from_model(db, study, demo.protocol.condition(condition), made)
        turn_rehearsal.store(db, study, demo.answers)
    return study
