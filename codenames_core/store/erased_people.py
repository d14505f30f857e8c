"""Recognising an erased person who comes back or is listed by a recruiter, without keeping their id."""

import hashlib
import json
from collections.abc import Collection
from dataclasses import dataclass

from codenames_core.game.words import split
from codenames_core.store.database import Database


@dataclass(frozen=True)
class ErasedPerson:
    study: int
    role: str
    outcome: str
    keys_shown: frozenset[frozenset[str]]
    """The words of each board that they were given to clue."""


def add(db: Database, participants: Collection[int]) -> None:
    """Before their rows are deleted."""
    rows = db.rows(
        """SELECT id, study, role, outcome, identity,
                  (SELECT list(shown) FROM steps WHERE participant = p.id AND kind = 'clue')
           FROM participants p WHERE id IN (SELECT unnest(?::BIGINT[]))""",
        list(participants),
    )
    for key, study, role, outcome, identity, shown in rows:
        boards = json.dumps([sorted(split(words)) for words in shown or ()])
        values = (key, study, role, outcome, _fingerprint(key, identity) if identity else "", boards)
        db.execute("INSERT OR IGNORE INTO erased_people VALUES (?, ?, ?, ?, ?, ?)", *values)


def known_as(db: Database, identities: Collection[str]) -> list[ErasedPerson]:
    """The erased people, of any study, who had one of these identities."""
    rows = db.remembered("erased_people", "FROM erased_people")
    return [
        ErasedPerson(study, role, outcome, frozenset(map(frozenset, json.loads(boards))))
        for key, study, role, outcome, fingerprint, boards in rows
        if any(fingerprint == _fingerprint(key, identity) for identity in identities)
    ]


def count_unrecognisable(db: Database) -> int:
    """Schema 1 kept nothing by which to know someone again."""
    sql = "SELECT count(*) FROM erasures WHERE participant NOT IN (SELECT participant FROM erased_people)"
    return int(db.rows(sql)[0][0])


def _fingerprint(participant: int, identity: str) -> str:
    return hashlib.sha256(f"{participant}:{identity}".encode(errors="replace")).hexdigest()
