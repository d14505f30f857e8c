"""Erasing a person at their request, and saying where they may still be found."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from codenames_core.errors import count
from codenames_core.protocol import loaded
from codenames_core.store import answers, erasures, participants, scrubbing, turns
from codenames_core.store.connection import StoreError
from codenames_core.store.database import Database
from codenames_core.study import people


@dataclass(frozen=True)
class Erased:
    done: str
    cautions: Sequence[str]
    holders: scrubbing.Holders

    @property
    def backups(self) -> Sequence[Path]:
        """Those that still hold this person, or anyone erased earlier."""
        return self.holders.backups

    def __str__(self) -> str:
        return "\n".join([self.done, *self.cautions, *still_held(self.holders)])


def erase(db: Database, study: int, name: str) -> Erased:
    with db.file_work:  # so that no backup with them in it is finished after the backups have been looked through
        with db.alone():
            rows = participants.in_every_role(db, people.find(db, study, name))
            done = _described(db, study, rows)
            namesakes = set(participants.namesakes(db, rows)).difference(erasures.with_copies(db, rows))
            elsewhere = sorted(set(participants.studies_of(db, namesakes).values()))
            erasures.erase(db, rows)
        left = []
        if elsewhere:
            left.append(f"The same id is in {_quoted(elsewhere)}. If that is them, erase them there too.")
        try:
            scrubbing.rewrite_if_due(db)
        except StoreError as error:
            left.append(str(error))
        holders = scrubbing.holders(db)
    return Erased(done, left, holders)


def still_held(holders: scrubbing.Holders) -> list[str]:
    lines = []
    if holders.backups:
        heading = f"{count(len(holders.backups), 'backup still holds', 'backups still hold')} someone who was erased:"
        lines.append("\n  ".join([heading, *map(str, holders.backups)]))
    if holders.unchecked:
        heading = "These could not be looked into, and may hold them. Connect or delete them:"
        lines.append("\n  ".join([heading, *map(str, holders.unchecked)]))
    return lines


def _described(db: Database, study: int, rows: Sequence[int]) -> str:
    pseudonyms = " and ".join(participants.pseudonym(db, row) for row in rows)
    given = sum(sum(answers.left_out_by_reason(db, row).values()) for row in rows)
    copies = set(erasures.with_copies(db, rows)).difference(rows)
    copied_to = set(participants.studies_of(db, copies).values())
    names = [loaded.load(db, study).name, *sorted(copied_to)]
    if played := sum(turns.count_of_person(db, row) for row in rows):
        kept = "Moves that a person played on with them stay in that partner's games, with no name or times."
        return f"Erased. {pseudonyms}, who played {count(played, 'turn')}, is gone from {_quoted(names)}. {kept}"
    return f"Erased. {pseudonyms}, with {count(given, 'answer')}, is gone from {_quoted(names)}."


def _quoted(names: Sequence[str]) -> str:
    return ", ".join(f"'{name}'" for name in names)
