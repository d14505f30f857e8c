"""Recognising an erased person who comes back or is listed by a recruiter, without keeping their id."""

import json
from collections.abc import Collection
from dataclasses import dataclass

from codenames_core.language.words import split
from codenames_core.store.database import Database
from codenames_core.store.identities import digest, hashed
from codenames_core.store.pairs import BOARDS_GIVEN


@dataclass(frozen=True)
class ErasedPerson:
    study: int
    role: str
    outcome: str
    keys_shown: frozenset[frozenset[str]]
    """The words of each board whose targets they were shown."""


@dataclass(frozen=True)
class Marks:
    """What picks erased people out of a backup. After a restore, one person may have had two rows."""

    rows: frozenset[int]
    hashes: frozenset[str]

    def query(self) -> tuple[str, list[int], list[str]]:
        """For their rows' ids, in any schema."""
        sql = """SELECT id FROM participants WHERE id IN (SELECT unnest($1::BIGINT[]))
                 OR sha256(study::VARCHAR || ':' || identity) IN (SELECT unnest($2::VARCHAR[]))
                 OR identity IN (SELECT 'hash:' || unnest($2::VARCHAR[]))
                 OR sha256(pseudonym) IN (SELECT unnest($2::VARCHAR[]))"""
        return sql, list(self.rows), list(self.hashes)


def add(db: Database, participants: Collection[int]) -> None:
    """Before their rows are deleted. Only someone who came through a link has names that mean one person."""
    rows = db.rows(
        """SELECT id, study, role, outcome, identity, pseudonym,
                  (SELECT list(shown) FROM steps WHERE participant = p.id AND kind IN ('clue', 'rate'))
           FROM participants p WHERE id IN (SELECT unnest(?::BIGINT[]))""",
        list(participants),
    )
    has_games = "pairs" in db.tables()
    for key, study, role, outcome, identity, pseudonym, shown in rows:
        played = [words for (words,) in db.rows(BOARDS_GIVEN.format(participant="?"), key)] if has_games else []
        boards = json.dumps([sorted(split(words)) for words in (*(shown or ()), *played)])
        hashes = (hashed(study, identity), digest(pseudonym)) if identity else ("", "")
        values = (key, study, role, outcome, *hashes, boards)
        db.execute("INSERT OR IGNORE INTO erased_people VALUES (?, ?, ?, ?, ?, ?, ?)", *values)


def hashes(db: Database) -> frozenset[str]:
    rows = db.rows("SELECT identity_hash, pseudonym_hash FROM erased_people WHERE identity_hash != ''")
    return frozenset(cell for row in rows for cell in row)


def known_as(db: Database, identities: Collection[str]) -> list[ErasedPerson]:
    """The erased people, of any study, who had one of these identities."""
    rows = db.remembered("erased_people", "SELECT study, role, outcome, identity_hash, keys_shown FROM erased_people")
    studies = {study for study, *_ in rows}
    wanted = {hashed(study, identity) for study in studies for identity in identities}
    return [
        ErasedPerson(study, role, outcome, frozenset(map(frozenset, json.loads(boards))))
        for study, role, outcome, identity_hash, boards in rows
        if identity_hash in wanted
    ]


def among(db: Database, pseudonyms: Collection[str]) -> set[str]:
    known = hashes(db)
    return {pseudonym for pseudonym in pseudonyms if digest(pseudonym) in known} if known else set()


def count_unrecognisable(db: Database) -> int:
    """Schema 1 kept nothing by which to know someone again."""
    sql = "SELECT count(*) FROM erasures WHERE participant NOT IN (SELECT participant FROM erased_people)"
    return int(db.rows(sql)[0][0])
