"""Collecting a study's clues: typed or made by a model; and reviewing the crowd's."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from codenames_core.errors import LabError, count
from codenames_core.game import Board, Clue
from codenames_core.language import messages, shown
from codenames_core.protocol import Condition
from codenames_core.protocol.clue_checks import checked_clue
from codenames_core.store import ClueRow, Database, StudyRow, boards, clue_changes, clues, studies
from codenames_core.study.dealing import row_for_targets, rows_called


def add_typed(db: Database, study: int, condition: str, board_id: str, word: str, targets: Sequence[str]) -> None:
    """Store the researcher's clue for a board, in place of any that the condition had there."""
    protocol = studies.get_editable(db, study).protocol
    rows = rows_called(boards.of_study(db, study), board_id)
    key = row_for_targets(rows, targets)
    board = rows[key]
    chosen = protocol.condition(condition)
    if not chosen.takes_uploads:
        raise LabError(f"The clues of '{chosen.name}' come from {chosen.origin_of_clues}, so they cannot be typed.")
    clue = checked_clue(protocol, chosen.name, board, word, targets, "researcher", messages.english())
    replace_clues(db, study, [ClueRow(key, chosen.name, clue)], {key: board})


def add_from_model(db: Database, study: int, condition: Condition, made: Mapping[Board, Clue]) -> None:
    """Store a model's clues, each for the board that it was made for, unless the design has since changed."""
    with db.transaction():
        protocol = studies.get(db, study).protocol
        numbers = {clue.number for clue in made.values() if clue.word}
        is_kept = condition.clue_settings in [current.clue_settings for current in protocol.conditions]
        number = protocol.clue_rules(condition.name).fixed_number if is_kept else None
        if not is_kept or (number and numbers - {number}):
            raise LabError("The design changed while the model was working, so nothing was stored. Try again.")
        stored = boards.of_study(db, study)
        rows = [ClueRow(key, condition.name, made[board]) for key, board in stored.items() if board in made]
        replace_clues(db, study, [row if row.clue.word else _as_failure(row) for row in rows], stored)


def _as_failure(row: ClueRow) -> ClueRow:
    return replace(row, status="rejected", flag=f"No clue, because {row.clue.details['failure']}.")


def boards_without_clue(db: Database, study: int, condition: str) -> list[Board]:
    covered = {row.board for row in clues.approved(db, study) if row.condition == condition}
    return [board for key, board in boards.of_study(db, study).items() if key not in covered]


def review(db: Database, study: int, ids: Collection[int], decision: str) -> None:
    """Once guessing has opened, only clues that came in late are left to decide on."""
    if decision not in ("approved", "rejected"):
        raise LabError(f"A clue is approved or rejected, not '{decision}'.")
    status: clues.ClueStatus = "approved" if decision == "approved" else "rejected"
    with db.transaction():
        wanted = set(ids)
        chosen = [row for row in clues.of_study(db, study) if row.id in wanted]
        reverses_a_decision = any(row.status not in ("pending", status) for row in chosen)
        if studies.get(db, study).kind != "collected" or reverses_a_decision:
            studies.get_editable(db, study)
        if len(chosen) < len(wanted):
            raise LabError("The study no longer has all of these clues, so none was changed.")
        if any(not row.clue.word for row in chosen):
            raise LabError("That row records a model's failure to give a clue, so it cannot be reviewed.")
        if excluded := [row.clue for row in chosen if row.status == "excluded"]:
            raise LabError(
                f"{shown(excluded[0].word)} is from {excluded[0].giver}, who is excluded. Take them back in first."
            )
        for condition in studies.get(db, study).protocol.conditions:
            if condition.copy_of and any(row.condition == condition.name for row in chosen):
                raise LabError(f"The clues of '{condition.name}' are copies. Review those of '{condition.copy_of}'.")
        clue_changes.set_status(db, study, ids, status)


def replace_clues(db: Database, study: int, rows: Sequence[ClueRow], checked_on: Mapping[int, Board]) -> None:
    """Store clues in place of those that their conditions had on the same boards."""
    with db.transaction():
        protocol = studies.get_editable(db, study).protocol
        stored = boards.of_study(db, study)
        if any(stored.get(row.board) != checked_on[row.board] for row in rows):
            raise LabError("The boards changed meanwhile, so nothing was stored. Try again.")
        places = {(row.board, protocol.condition(row.condition).name) for row in rows}
        replaced = [old.id for old in clues.of_study(db, study) if (old.board, old.condition) in places]
        clue_changes.add(db, study, rows, replacing=replaced)


@dataclass(frozen=True)
class Coverage:
    """How many clues each condition needs, and for how many of those it has an approved one."""

    clued: dict[str, int]
    needed: int
    nouns: tuple[str, str]
    """What is counted, in the singular and the plural: boards, or sets of targets where a board has several."""

    def counted(self, number: int) -> str:
        return count(number, *self.nouns)

    @property
    def is_partial(self) -> bool:
        """Whether every condition has clues, and some have gaps."""
        return bool(self.gaps) and all(self.clued.values())

    @property
    def gaps(self) -> dict[str, str]:
        """For each condition that lacks a clue somewhere: a sentence that says so."""
        return {
            name: f"'{name}' has no clue on {self.counted(self.needed - clued)}."
            for name, clued in self.clued.items()
            if clued < self.needed
        }


def coverage(db: Database, study: StudyRow) -> Coverage:
    """Each condition needs a clue for every set of targets, unless the sets are what tells the conditions apart.

    That is so where each set has clues of one condition only and each board has them all, as with an easy, a medium
    and a hard pair.
    """
    board_of = boards.first_rows_of(db, study.id)
    sources = study.protocol.clue_sources
    cells = {(row.board, row.condition) for row in clues.approved(db, study.id)}
    on_boards = {(board_of[row], name) for row, name in cells}
    board_count = len(set(board_of.values()))
    one_condition_each = sorted(row for row, _ in cells) == sorted(board_of)
    if board_count == len(board_of) or (one_condition_each and len(on_boards) == board_count * len(sources)):
        cells, needed, nouns = on_boards, board_count, ("board", "boards")
    else:
        needed, nouns = len(board_of), ("set of targets", "sets of targets")
    clued = Counter(name for _, name in cells)
    return Coverage({source.name: clued[source.name] for source in sources}, needed, nouns)


@dataclass(frozen=True)
class CrowdProgress:
    """How many clues a study wants from the crowd, how many of those are approved, and how many wait for review."""

    wanted: int
    approved: int
    waiting: int


def crowd_progress(db: Database, study: StudyRow) -> CrowdProgress:
    crowds, per_board = study.protocol.crowd_conditions, study.protocol.clues.per_board
    rows = [row for row in clues.of_study(db, study.id) if row.condition in crowds]
    approved = Counter((row.board, row.condition) for row in rows if row.status == "approved")
    return CrowdProgress(
        wanted=per_board * len(crowds) * len(boards.words_of(db, study.id)),
        approved=sum(min(number, per_board) for number in approved.values()),
        waiting=sum(row.status == "pending" for row in rows),
    )
