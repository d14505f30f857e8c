"""Erasing a person at their request, from the database and from every copy that the app made of it."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from codenames_core.errors import count
from codenames_core.store import answers, backup_folders, pairs, participants, studies
from codenames_core.store.database import Database, copies
from codenames_core.store.database.connection import StoreError, read_other_file
from codenames_core.store.erasure import erasures, scrubbing

_COLUMNS = "id, study, role, outcome, identity, recruiter_id, pseudonym"


@dataclass(frozen=True)
class Erased:
    done: str
    cautions: Sequence[str]
    holders: scrubbing.Holders

    @property
    def backups(self) -> Sequence[Path]:
        """The backups that still hold someone who was erased, because they could not be rewritten."""
        return self.holders.backups

    def __str__(self) -> str:
        return "\n".join([self.done, *self.cautions, *self.holders.advice()])


def erase(db: Database, study: int, name: str) -> Erased:
    """`name` is their pseudonym, their recruiter's id or their completion code."""
    with db.file_work:  # so that no backup with them in it is finished after the backups have been cleaned
        is_here = participants.called(db, study, name)
        from_copies = [] if is_here else _rows_in_copies(db, study, name.strip())
        with db.transaction():
            for row in from_copies:  # so that they can be erased like anyone else
                db.execute(f"INSERT OR IGNORE INTO participants ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)", *row)
            theirs = participants.in_every_role(db, participants.require_called(db, study, name))
            done = _described(db, study, theirs) if is_here else "Erased. They were only in backups."
            elsewhere = _names_of_studies(db, _namesakes(db, theirs).difference(erasures.with_copies(db, theirs)))
            erasures.erase(db, theirs)
        left = []
        if elsewhere:
            left.append(f"The same id is in {_quoted(elsewhere)}. If that is them, erase them there too.")
        try:
            if cleaned := scrubbing.finish(db):
                done += f" Cleaned {count(len(cleaned), 'backup')}."
        except StoreError as error:
            left.append(str(error))
        holders = scrubbing.holders(db)
    return Erased(done, left, holders)


def _rows_in_copies(db: Database, study: int, name: str) -> list[tuple[Any, ...]]:
    """The rows of someone whom a restore took out of the database, and whom its copies still hold."""
    if not (db.path and name):
        return []
    files = copies.beside(db.path)
    for folder in backup_folders.every(db):
        if backup_folders.is_reachable(db, folder):
            files += backup_folders.copies_in(folder)
    sql = f"""SELECT {_COLUMNS} FROM participants WHERE study = $1
              AND (pseudonym = $2 OR lower(recruiter_id) = lower($2) OR upper($2) IN (code, pseudonym))"""
    found = {}
    for file in sorted(set(files) - {db.path}):  # oldest first, so that their latest exit is the one kept
        with suppress(StoreError):
            found.update({row[0]: row for row in read_other_file(file, sql, study, name)})
    return [found[row_id] for row_id in found.keys() - erasures.recorded(db)]


def _namesakes(db: Database, theirs: Collection[int]) -> set[int]:
    """Rows in other studies with the same identity, recruiter's id or pseudonym."""
    found = db.rows(
        """SELECT other.id FROM participants p JOIN participants other ON other.study != p.study
           AND (other.pseudonym = p.pseudonym OR (other.identity = p.identity AND p.identity != '')
                OR (lower(other.recruiter_id) = lower(p.recruiter_id) AND p.recruiter_id != ''))
           WHERE p.id IN (SELECT unnest(?::BIGINT[]))""",
        list(theirs),
    )
    return {key for (key,) in found}


def _names_of_studies(db: Database, people: Collection[int]) -> list[str]:
    sql = """SELECT DISTINCT s.name || CASE WHEN s.deleted_at IS NULL THEN '' ELSE ' (in the bin)' END
             FROM participants p JOIN studies s ON s.id = p.study WHERE p.id IN (SELECT unnest(?::BIGINT[]))"""
    return sorted(name for (name,) in db.rows(sql, list(people)))


def _described(db: Database, study: int, theirs: Sequence[int]) -> str:
    pseudonyms = " and ".join(participants.pseudonym(db, row) for row in theirs)
    given = sum(sum(answers.left_out_by_reason(db, row).values()) for row in theirs)
    in_imports = set(erasures.with_copies(db, theirs)).difference(theirs)
    names = [studies.get(db, study).name, *_names_of_studies(db, in_imports)]
    if played := sum(pairs.count_turns_of_person(db, row) for row in theirs):
        kept = "Their moves stay in the games of their human partners, with no name or times."
        return f"Erased. {pseudonyms}, who played {count(played, 'turn')}, is gone from {_quoted(names)}. {kept}"
    return f"Erased. {pseudonyms}, with {count(given, 'answer')}, is gone from {_quoted(names)}."


def _quoted(names: Sequence[str]) -> str:
    return ", ".join(f"'{name}'" for name in names)
