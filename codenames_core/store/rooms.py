"""The studies that are being run in a room, and the queries that only a room needs.

A room is a setting of this database, so no export, clone or restore brings one along.
"""

import json
from dataclasses import asdict, dataclass
from typing import Literal

from codenames_core.language import split
from codenames_core.protocol import Role
from codenames_core.store import counting, settings
from codenames_core.store.database import Database
from codenames_core.store.studies import Status, StudyRow

Stage = Literal["lobby", "clues", "guessing", "result"]


@dataclass(frozen=True)
class RoomRow:
    """`code` is what people type to join. The room `has_begun` once the host has let it out of the lobby.

    The study goes back to `status_before` if the room ends without an answer.
    """

    code: str
    status_before: Status = "draft"
    has_begun: bool = False


def every(db: Database) -> dict[str, RoomRow]:
    """By the token of the study's link for guessers, which is the room's one link."""
    rows = db.remembered("settings", "SELECT value FROM settings WHERE key = 'rooms'")
    stored = json.loads(rows[0][0]) if rows else {}
    return {link: RoomRow(**fields) for link, fields in stored.items()}


def of_study(db: Database, study: StudyRow) -> RoomRow | None:
    return every(db).get(study.guesser_link)


def put(db: Database, study: StudyRow, room: RoomRow | None) -> None:
    """None ends the study's room."""
    with db.transaction():
        changed = {**every(db), study.guesser_link: room}
        settings.put(db, "rooms", json.dumps({link: asdict(row) for link, row in changed.items() if row}))


def stage_of(db: Database, study: StudyRow) -> Stage | None:
    """None if the study is not in a room. After the lobby, the stage follows from the study's status."""
    room = of_study(db, study)
    if room is None:
        return None
    if study.status == "closed":
        return "result"
    if study.status == "draft" or not room.has_begun:
        return "lobby"
    return "clues" if study.status == "collecting" else "guessing"


def count_joined(db: Database, study: int) -> int:
    """How many people have agreed to take part. Someone who has had both roles counts once."""
    sql = "SELECT count(DISTINCT identity) FROM participants WHERE study = ? AND started_at IS NOT NULL"
    return int(db.rows(sql, study)[0][0])


def count_completed(db: Database, study: int, role: Role) -> int:
    sql = "SELECT count(*) FROM participants WHERE study = ? AND role = ? AND outcome = 'completed'"
    return int(db.rows(sql, study, role)[0][0])


def at_work(db: Database, study: int, role: Role) -> list[tuple[int, int, int]]:
    """For everyone who is part-way through: their id, how many steps they have, and how many boards they have done."""
    return db.rows(
        """SELECT p.id, count(*), count(*) FILTER (s.kind IN ('clue', 'guess') AND s.position < p.position)
           FROM participants p JOIN steps s ON s.participant = p.id
           WHERE p.study = ? AND p.role = ? AND p.outcome = '' GROUP BY p.id""",
        study,
        role,
    )


def leave_out_open_answers(db: Database, study: int) -> None:
    """An answer that stops at a miss is stored a pick at a time. One that is still on a screen must not count."""
    db.execute(
        """UPDATE answers SET excluded = $2 WHERE study = $1 AND excluded = '' AND (participant, clue) IN (
               SELECT (p.id, s.clue) FROM participants p JOIN steps s ON s.participant = p.id
               WHERE p.study = $1 AND p.outcome = '' AND s.kind = 'guess' AND s.position = p.position)""",
        study,
        counting.UNFINISHED,
    )


def answered_clues(db: Database, study: int) -> set[int]:
    return {clue for (clue,) in db.rows("SELECT DISTINCT clue FROM answers WHERE study = ?", study)}


def leave_out_answers_to(db: Database, study: int, clues: list[int], reason: str) -> None:
    sql = "UPDATE answers SET excluded = ? WHERE study = ? AND excluded = '' AND list_contains(?, clue)"
    db.execute(sql, reason, study, clues)


@dataclass(frozen=True)
class Score:
    """Of so many `guesses`, those that were the team's words are `right`."""

    right: int
    guesses: int


def score_as_guesser(db: Database, participant: int) -> Score:
    return _score(db, "a.participant = ?", participant)


def score_as_giver(db: Database, participant: int) -> Score:
    """Over the answers that count in the results."""
    return _score(db, f"c.participant = ? AND {counting.WHY_ANSWER_IS_LEFT_OUT} = ''", participant)


def _score(db: Database, condition: str, participant: int) -> Score:
    rows = db.rows(
        f"""SELECT any_value(a.guesses), any_value(b.team)
            FROM answers a JOIN clues c ON coalesce(c.shown_as, c.id) = a.clue JOIN boards b ON b.id = c.board
            JOIN participants p ON p.id = a.participant WHERE {condition} GROUP BY a.id""",
        participant,
    )
    is_right = [guess in split(team) for guesses, team in rows for guess in split(guesses)]
    return Score(sum(is_right), len(is_right))
