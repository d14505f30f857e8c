"""Rows of `participants`, with their steps and their responses to steps that are not trials."""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from codenames_core import clock
from codenames_core.language.words import join, split
from codenames_core.store import counting, erased_people
from codenames_core.store.database import Database

Role = Literal["guesser", "giver"]
_GIVERS = "givers by identity"
_HOLDS_PLACES = "p.outcome = '' AND p.excluded = '' AND p.seen_at >= $2"


@dataclass(frozen=True)
class Step:
    """One screen. `word` and `number` are those of its clue, and are filled in on reading."""

    kind: str
    board: int | None = None
    clue: int | None = None
    condition: str = ""
    shown: tuple[str, ...] = ()
    expected: tuple[str, ...] = ()
    word: str = ""
    number: int = 0


@dataclass(frozen=True)
class Participant:
    """What a visit needs to know of someone. `code` is their personal completion code."""

    code: str
    position: int
    outcome: str
    excluded: str
    admitted_at: datetime | None
    started_at: datetime | None
    seen_at: datetime | None


_COLUMNS = tuple(Participant.__annotations__)


def add(db: Database, study: int, role: Role, people: Sequence[Mapping[str, object]]) -> range:
    with db.transaction():
        ids = db.new_ids(len(people))
        rows = [{"id": key, "study": study, "role": role, **p} for key, p in zip(ids, people, strict=True)]
        db.insert("participants", rows)
        if role == "giver":
            db.derived().pop(_GIVERS, None)
    return ids


def find(db: Database, study: int, role: Role, identity: str) -> int | None:
    rows = db.rows("SELECT id FROM participants WHERE study = ? AND role = ? AND identity = ?", study, role, identity)
    return rows[0][0] if rows else None


def get(db: Database, participant: int) -> Participant | None:
    row = db.remembered_rows("participants", _COLUMNS, [participant])[participant]
    return Participant(**row) if row else None


def pseudonym(db: Database, participant: int) -> str:
    return str(db.rows("SELECT pseudonym FROM participants WHERE id = ?", participant)[0][0])


def read_ahead(db: Database, participants: Collection[int]) -> None:
    """One query in place of one for each later `get`."""
    db.remembered_rows("participants", _COLUMNS, participants)


def update(db: Database, participant: int, **changes: object) -> None:
    assignments = ", ".join(f"{column} = ?" for column in changes)
    db.execute(f"UPDATE participants SET {assignments} WHERE id = ?", *changes.values(), participant)


def note_progress(db: Database, participant: int, changes: Mapping[str, object]) -> None:
    """An `update` after which the writer need read nothing again. The caller sees to `db.derived()`."""
    db.update("participants", participant, changes)


def stop_working(db: Database, study: int, active_since: datetime) -> None:
    """Record that closing the study stopped those who were part-way through it."""
    db.execute(
        """UPDATE participants SET outcome = 'closed'
           WHERE study = ? AND outcome = '' AND started_at IS NOT NULL AND seen_at >= ?""",
        study,
        active_since,
    )


def let_go_on(db: Database, study: int) -> None:
    """Undo `stop_working`."""
    db.execute(
        "UPDATE participants SET outcome = '' WHERE study = ? AND outcome = 'closed' AND started_at IS NOT NULL", study
    )


def add_steps(db: Database, participant: int, steps: Sequence[Step]) -> None:
    rows = [
        {
            "participant": participant,
            "position": position,
            "kind": step.kind,
            "board": step.board,
            "clue": step.clue,
            "condition": step.condition,
            "shown": join(step.shown),
            "expected": join(step.expected),
        }
        for position, step in enumerate(steps)
    ]
    db.insert("steps", rows)


def steps(db: Database, study: int, participant: int) -> list[Step]:
    given = db.remembered("clues", "SELECT id, clue, number FROM clues WHERE study = ?", study)
    clues = {key: (word, number) for key, word, number in given}
    rows = db.rows(
        "SELECT position, kind, board, clue, condition, shown, expected FROM steps WHERE participant = ?", participant
    )
    return [
        Step(kind, board, clue, condition, split(shown), split(expected), *clues.get(clue, ("", 0)))
        for _, kind, board, clue, condition, shown, expected in sorted(rows)
    ]


def forget_steps(db: Database, study: int) -> None:
    """Send a study's guessers back to its start. Only for a study without answers."""
    guessers = "SELECT id FROM participants WHERE study = ? AND role = 'guesser' AND outcome = ''"
    with db.transaction():
        for table in ("steps", "responses"):
            db.execute(f"DELETE FROM {table} WHERE participant IN ({guessers})", study)
        db.execute(
            f"UPDATE participants SET position = 0, started_at = NULL, admitted_at = NULL WHERE id IN ({guessers})",
            study,
        )


def add_replies(db: Database, replies: Mapping[int, Mapping[str, str]]) -> None:
    """Imported people's replies to a questionnaire."""
    shared = {"position": 0, "kind": "questionnaire", "flags": "", "responded_at": clock.now()}
    rows = [{**shared, "participant": k, "value": json.dumps(v, ensure_ascii=False)} for k, v in replies.items()]
    db.insert("responses", rows)


def add_response(
    db: Database,
    participant: int,
    position: int,
    kind: str,
    value: object,
    passed: bool | None = None,
    flags: Collection[str] = (),
) -> None:
    row = {
        "participant": participant,
        "position": position,
        "kind": kind,
        "passed": passed,
        "value": json.dumps(value, ensure_ascii=False),
        "flags": join(flags),
        "responded_at": clock.now(),
    }
    db.insert("responses", [row])


def failures(db: Database, participant: int, kind: str) -> int:
    sql = "SELECT count(*) FROM responses WHERE participant = ? AND kind = ? AND NOT passed"
    return int(db.rows(sql, participant, kind)[0][0])


def responses(db: Database, study: int, kind: str) -> dict[str, Any]:
    """Each pseudonym's last response of one kind."""
    rows = db.rows(
        """SELECT p.pseudonym, r.value FROM responses r JOIN participants p ON p.id = r.participant
           WHERE p.study = ? AND r.kind = ? ORDER BY r.responded_at""",
        study,
        kind,
    )
    return {pseudonym: json.loads(value) for pseudonym, value in rows}


def guesser_places(db: Database, study: int, active_since: datetime) -> list[tuple[int, int, str, int, int]]:
    """For each approved clue: its id, board and condition, and its places finished and held."""
    return db.rows(
        f"""SELECT c.id, c.board, c.condition, coalesce(f.finished, 0), coalesce(f.held, 0)
           FROM clues c LEFT JOIN (
               SELECT s.clue,
                      count(*) FILTER ({counting.WHY_PERSON_IS_LEFT_OUT} IS NULL) AS finished,
                      count(*) FILTER ({_HOLDS_PLACES}) AS held
               FROM steps s JOIN participants p ON p.id = s.participant
               WHERE p.study = $1 GROUP BY s.clue
           ) f ON f.clue = c.id
           WHERE c.study = $1 AND c.status = 'approved' ORDER BY c.board, c.id""",
        study,
        active_since,
    )


def longest_unseen(db: Database, study: int, active_since: datetime) -> datetime | None:
    """When the holder of places who has been quiet for longest was last seen."""
    sql = f"SELECT min(seen_at) FROM participants p WHERE study = $1 AND started_at IS NOT NULL AND {_HOLDS_PLACES}"
    seen_at: datetime | None = db.rows(sql, study, active_since)[0][0]
    return seen_at


def giver_places(db: Database, study: int, active_since: datetime) -> dict[tuple[int, str], tuple[int, int]]:
    """For each board and condition: the clues given and not rejected, and those still being worked on."""
    rows = db.rows(
        f"""SELECT board, condition, sum(given), sum(1 - given) FROM (
               SELECT board, condition, 1 AS given FROM clues WHERE study = $1 AND status IN ('pending', 'approved')
               UNION ALL
               SELECT s.board, s.condition, 0 FROM steps s JOIN participants p ON p.id = s.participant
               WHERE p.study = $1 AND s.kind = 'clue' AND s.position >= p.position AND {_HOLDS_PLACES}
           ) GROUP BY ALL""",
        study,
        active_since,
    )
    return {(board, condition): (given, held) for board, condition, given, held in rows}


def keys_shown(db: Database, identities: Collection[str]) -> set[frozenset[str]]:
    """The words of every board, in any study, that these identities were given to clue, even if since erased."""
    keys = {key for person in erased_people.known_as(db, identities) for key in person.keys_shown}
    givers = _givers_by_identity(db)
    for identity in set(identities):
        for giver in givers.get(identity, ()):
            rows = db.rows("SELECT shown FROM steps WHERE participant = ? AND kind = 'clue'", giver)
            keys.update(frozenset(split(shown)) for (shown,) in rows)
    return keys


def _givers_by_identity(db: Database) -> dict[str, list[int]]:
    derived = db.derived()
    if _GIVERS not in derived:
        derived[_GIVERS] = dict(db.rows("SELECT identity, list(id) FROM participants WHERE role = 'giver' GROUP BY 1"))
    givers: dict[str, list[int]] = derived[_GIVERS]
    return givers


def count_started(db: Database, study: int, role: Role) -> int:
    sql = "SELECT count(started_at) FROM participants WHERE study = ? AND role = ?"
    return int(db.rows(sql, study, role)[0][0])


def set_rule_exclusions(db: Database, reasons: Mapping[int, str]) -> None:
    db.execute(
        """UPDATE participants SET excluded_by_rule = new.reason
           FROM (SELECT unnest(?::BIGINT[]) AS id, unnest(?::VARCHAR[]) AS reason) new
           WHERE participants.id = new.id""",
        list(reasons),
        list(reasons.values()),
    )


def called(db: Database, study: int, name: str) -> list[int]:
    """Everyone in a study with this pseudonym, or failing that this recruiter's id or completion code."""
    for match in ("pseudonym = $2", "identity = 'id:' || lower($2) OR upper($2) IN (code, pseudonym)"):
        if name and (rows := db.rows(f"SELECT id FROM participants WHERE study = $1 AND ({match})", study, name)):
            return [key for (key,) in rows]
    return []


def in_every_role(db: Database, participants: Collection[int]) -> list[int]:
    """These rows, and any other that the same people have in the same study."""
    rows = db.rows(
        """SELECT DISTINCT other.id FROM participants p JOIN participants other
           ON other.id = p.id OR (other.study = p.study AND other.identity = p.identity AND p.identity != '')
           WHERE p.id IN (SELECT unnest(?::BIGINT[]))""",
        list(participants),
    )
    return [key for (key,) in rows]


def studies_of(db: Database, participants: Collection[int]) -> dict[int, str]:
    """The name of each row's study, in the bin or not."""
    sql = """SELECT p.id, s.name || CASE WHEN s.deleted_at IS NULL THEN '' ELSE ' (in the bin)' END
             FROM participants p JOIN studies s ON s.id = p.study WHERE p.id IN (SELECT unnest(?::BIGINT[]))"""
    return dict(db.rows(sql, list(participants)))


def namesakes(db: Database, participants: Collection[int]) -> list[int]:
    """Rows in other studies with the same identity or pseudonym."""
    rows = db.rows(
        """SELECT other.id FROM participants p JOIN participants other ON other.study != p.study
           AND (other.pseudonym = p.pseudonym OR (other.identity = p.identity AND p.identity != ''))
           WHERE p.id IN (SELECT unnest(?::BIGINT[]))""",
        list(participants),
    )
    return [key for (key,) in rows]
