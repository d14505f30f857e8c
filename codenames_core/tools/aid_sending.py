"""Sending a clue from the cluer's aid to a draft study."""

from dataclasses import dataclass, replace

from codenames_core import limits
from codenames_core.errors import LabError
from codenames_core.game import Board, BoardError, Clue
from codenames_core.language import ENGLISH, listed, shown
from codenames_core.protocol import Protocol, changed
from codenames_core.protocol.clue_checks import check_targets, fault_in
from codenames_core.store import ClueRow, boards, clue_changes, clues, participants, studies
from codenames_core.study import Lab, Study, dealing
from codenames_core.study.clues import collecting

CONDITION = "aid"


@dataclass(frozen=True)
class Sent:
    study: Study
    condition: str
    board_id: str
    added_board: bool
    replaced: list[str]

    def message(self, clue: Clue) -> str:
        lines = [
            f"Stored {shown(clue.word)} in '{self.study.name}': condition '{self.condition}', board {self.board_id}."
        ]
        if self.replaced:
            lines.append(f"It took the place of {listed(self.replaced)}.")
        if self.added_board:
            lines.append("The board is new to the study, so its other conditions need a clue for it too.")
        return " ".join(lines)


def conditions_for(protocol: Protocol, clue: Clue) -> list[str]:
    """Where a clue may go; the last may be new. A model's clue never goes among those that the researcher typed."""
    sources = ("file",) if clue.origin == "model" else ("researcher", "file")
    fitting = [condition.name for condition in protocol.conditions if condition.source in sources]
    taken = {condition.name.lower() for condition in protocol.conditions}
    names = (CONDITION, *(f"{CONDITION}-{n}" for n in range(2, limits.CONDITIONS + 2)))
    return [*fitting, next(name for name in names if name not in taken)]


def send(
    lab: Lab,
    study: Study | None,
    condition: str,
    board: Board,
    clue: Clue,
    *,
    overwrite: bool = False,
    language: str = ENGLISH,
) -> Sent:
    """Store a clue, with its board and its condition if the study lacks them. Without a study, a draft is made."""
    with lab.db.transaction():
        if study is None:
            fields = {
                "name": "from the aid",
                "language": language,
                "clues": {"number": "any"},
                "conditions": [{"name": condition, "source": "file"}],
                "board": [vars(replace(board, id="1", targets=()))],
            }
            study = lab.create(fields)
        protocol = studies.get_editable(lab.db, study.id).protocol
        if condition not in conditions_for(protocol, clue):
            raise LabError(f"This clue cannot go into the condition '{condition}'.")
        if fault := fault_in(protocol, clue.word, board.words):
            raise LabError(fault)
        stored = boards.of_study(lab.db, study.id)
        alike = [key for key, known in stored.items() if _key(known) == _key(board)]
        key = min(alike, key=lambda key: stored[key].aim != set(clue.targets), default=None)
        added = key is None
        is_new = condition not in [existing.name for existing in protocol.conditions]
        in_study = replace(board, targets=()) if key is None else stored[key]
        try:
            check_targets(protocol.clues if is_new else protocol.clue_rules(condition), in_study, clue.targets)
        except BoardError as error:
            raise LabError(f"The clue does not fit the study's rules: {error}.") from None
        if key is None:
            key = _add_board(study, protocol, list(stored.values()), board, clue)
        if is_new:
            study.edit({"conditions": [*protocol.model_dump()["conditions"], {"name": condition, "source": "file"}]})
        old = [row for row in clues.of_study(lab.db, study.id) if (row.board, row.condition) == (key, condition)]
        if old and not overwrite:
            raise LabError(f"'{condition}' already has the clue {shown(old[0].clue.word)} for this board.")
        collecting.replace_clues(lab.db, study.id, [ClueRow(key, condition, clue)], {key: boards.get(lab.db, key)})
        return Sent(study, condition, boards.get(lab.db, key).id, added, [row.clue.word for row in old])


def _key(board: Board) -> list[set[str]]:
    return [set(words) for words in (board.words, board.team, board.opponent, board.assassin)]


def _add_board(study: Study, protocol: Protocol, stored: list[Board], board: Board, clue: Clue) -> int:
    if participants.count_started(study.db, study.id, "giver"):
        raise LabError("Clue-givers have worked on this study's boards, so none can be added. Clone the study.")
    taken = {known.id for known in stored}
    numbers = range(len(stored) + 1, 2 * len(stored) + 2)
    name = next(str(number) for number in numbers if str(number) not in taken)
    targets = clue.targets if protocol.clues.targets == "assigned" else ()
    new = replace(board, id=name, targets=targets)
    listed = [vars(known) for known in (*stored, new)]
    protocol, fitted = dealing.prepare(changed(protocol, {"board": listed}))
    clue_changes.set_protocol(study.db, study.id, protocol)
    return boards.add(study.db, study.id, fitted[-1:])[0]
