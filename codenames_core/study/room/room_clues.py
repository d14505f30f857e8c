"""Which of a room's clues are used: those that the host has not struck out, on boards where all can be compared."""

from collections.abc import Collection

from codenames_core.errors import LabError
from codenames_core.flow.assignment import places
from codenames_core.language import normalise
from codenames_core.store import ClueRow, Database, StudyRow, clue_changes, clues, rooms
from codenames_core.store.clues import STRUCK_OUT, ClueStatus
from codenames_core.study.clues import collecting

_BOARD_NOT_USED = "Not used, because another condition had no clue on this board when the room began to guess."
_ANSWER_NOT_USED = "another condition had no clue on this board"
_NOT_READ = "Not used, because it was still held back when the room began to guess."
_STATUS_IF_NOBODY_ANSWERS: dict[str, ClueStatus] = {
    _BOARD_NOT_USED: "approved",
    _NOT_READ: "pending",
    STRUCK_OUT: "rejected",
}


def check_prepared(db: Database, study: StudyRow) -> None:
    """Refuse to open a room that lacks typed or uploaded clues. A model can make its own while the room is open."""
    bare = collecting.coverage(db, study).gaps
    conditions = study.protocol.conditions
    gaps = [bare.get(condition.name, "") for condition in conditions if condition.takes_uploads]
    gaps += [study.protocol.lack_of_vectors(condition) for condition in conditions if condition.name in bare]
    if any(gaps):
        raise LabError(" ".join(["The room cannot open yet.", *filter(None, gaps)]))


def why_too_few(db: Database, study: StudyRow) -> str:
    """Why there are too few clues to start guessing. Empty if there are enough."""
    approved = clues.approved(db, study.id)
    for condition in study.protocol.conditions:
        if not any(row.condition == condition.name for row in approved):
            return f"Guessing can start once '{condition.name}' has a clue."
    return "" if _complete_boards(study, approved) else "Guessing can start once a board has a clue of each condition."


def settle(db: Database, study: StudyRow) -> None:
    """Reject the clues that the room will not guess on. Call it as guessing starts.

    A small room does not clue every board, so the other conditions lose those boards too. If one person gave all the
    room's clues, those boards stay as spares, since that person has no others to guess on. Nobody else gets them.
    """
    approved = clues.approved(db, study.id)
    complete = _complete_boards(study, approved)
    givers = {row.participant for row in approved if row.participant and row.board in complete}
    unused = [row.id for row in approved if row.board not in complete] if len(givers) != 1 else []
    held_back = [row.id for row in clues.of_study(db, study.id) if row.status == "pending" and not row.flag]
    _mark(db, study, unused, "rejected", _BOARD_NOT_USED)
    _mark(db, study, held_back, "rejected", _NOT_READ)
    breaking_a_rule = [row.id for row in clues.of_study(db, study.id) if row.status == "pending"]
    clue_changes.set_status(db, study.id, breaking_a_rule, "rejected")


def spare_clues(db: Database, study: StudyRow) -> list[ClueRow]:
    """The clues on spare boards, whose answers would make the comparison unfair.

    There are none until a shared board has an answer, so a host who tries the room alone still sees a chart.
    """
    given = [row for row in clues.of_study(db, study.id) if row.status in ("approved", "excluded")]
    complete, answered = _complete_boards(study, given), rooms.answered_clues(db, study.id)
    is_compared = any(row.id in answered for row in given if row.board in complete)
    if study.protocol.guessing.allow_empty_cells or not is_compared:
        return []
    return [row for row in given if row.board not in complete]


def drop_spare_clues(db: Database, study: StudyRow) -> None:
    """Reject the clues on spare boards, and leave their answers out of the results. Call it as guessing stops."""
    if spare := [row.id for row in spare_clues(db, study)]:
        rooms.leave_out_answers_to(db, study.id, spare, _ANSWER_NOT_USED)
        _mark(db, study, spare, "rejected", _BOARD_NOT_USED)


def unsettle(db: Database, study: StudyRow) -> None:
    """Put back the clues that `settle` rejected. Call it once the study is a draft again."""
    rows = clues.of_study(db, study.id)
    for flag, status in _STATUS_IF_NOBODY_ANSWERS.items():
        _mark(db, study, [row.id for row in rows if row.flag == flag], status, "")


def strike_out(db: Database, study: StudyRow, words: Collection[str]) -> None:
    """Take these clues out of use. Once guessing has started they may have answers, so they are only flagged."""
    wanted = {normalise(word, study.protocol.language) for word in words}
    rows = [row for row in clues.approved(db, study.id) if normalise(row.clue.word, study.protocol.language) in wanted]
    if study.editable:
        clue_changes.set_status(db, study.id, [row.id for row in rows if row.participant], "rejected")
    else:
        _mark(db, study, [row.id for row in rows], "approved", STRUCK_OUT)


def _complete_boards(study: StudyRow, approved: list[ClueRow]) -> set[int]:
    return places.shared_boards(study.protocol, [(row.board, row.condition) for row in approved])


def _mark(db: Database, study: StudyRow, ids: list[int], status: ClueStatus, flag: str) -> None:
    if ids:
        clue_changes.set_flags(db, study.id, dict.fromkeys(ids, flag))
        clue_changes.set_status(db, study.id, ids, status)
