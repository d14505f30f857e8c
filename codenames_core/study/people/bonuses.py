"""Bonuses, and which of the recruiter's studies pays each. Amounts are in hundredths.

One id that is not in the recruiter's study fails a whole bonus file, so doubtful ids are left out and listed.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal

import pandas as pd

from codenames_core.protocol import Role
from codenames_core.recruiting.recruiters import PROLIFIC_ID
from codenames_core.study.people.records import Record
from codenames_core.tables.reading.recruiter_export import Submission
from codenames_core.tables.writing.files import csv_lines

_PREVIEW_SESSION = re.compile(r"0[0-9a-z]{8,12}")
"""Prolific's preview makes up a short SESSION_ID such as this. A real one is a submission's id."""


@dataclass(frozen=True)
class Bonus:
    """`batch` is the Prolific study that pays it. `left_out` says why what they are owed is in no file."""

    row: int
    participant: str
    recruiter_id: str
    earned: int
    paid: int
    role: Role = "guesser"
    batch: str = ""
    left_out: str = ""

    @property
    def owed(self) -> int:
        return max(self.earned - self.paid, 0)


@dataclass(frozen=True)
class File:
    """Lines of `id,amount`, with no header, byte-order mark or zero amount, for one of the recruiter's studies."""

    batch: str
    role: Role
    text: str


def from_hundredths(hundredths: int) -> Decimal:
    return (Decimal(hundredths) / 100).quantize(Decimal("0.01"))


def table(bonuses: Sequence[Bonus]) -> pd.DataFrame:
    rows = [
        (
            one.participant,
            one.recruiter_id,
            *map(from_hundredths, (one.earned, one.paid, one.owed)),
            one.left_out,
            one.batch,
        )
        for one in bonuses
    ]
    headings = ["participant", "recruiter_id", "earned", "paid", "owed", "left_out", "prolific_study"]
    return pd.DataFrame(rows, columns=headings)


def is_owed(bonuses: Sequence[Bonus], amounts: Mapping[int, int]) -> bool:
    """False once any of them has been marked as paid. Of someone erased since, only a payment is known."""
    known = {bonus.row: bonus.owed for bonus in bonuses}
    return all(amount <= known.get(row, amount) for row, amount in amounts.items())


@dataclass(frozen=True)
class Place:
    """`batch` is the id of a study on Prolific, if it is known. `left_out` says why someone is in no file."""

    batch: str = ""
    left_out: str = ""


def places(records: Sequence[Record], recruiter: str, submissions: Collection[Submission] | None) -> list[Place]:
    """Which of the recruiter's studies pays each person of one role, by its `submissions` or else by their links."""
    found = _by_links(records, recruiter) if submissions is None else _by_submissions(records, submissions)
    return [
        Place(left_out=unusable) if (unusable := _why_unusable(record.recruiter_id)) else place
        for record, place in zip(records, found, strict=True)
    ]


def _why_unusable(name: str) -> str:
    if not name:
        return "came without a recruiter's id"
    return "" if csv_lines([[name]]) == f"{name}\n" else "has an id that a bonus file cannot hold"


def _by_submissions(records: Sequence[Record], submissions: Collection[Submission]) -> list[Place]:
    by_person = defaultdict(list)
    for entry in submissions:
        if not entry.is_only_reserved:
            by_person[entry.id.lower()].append(entry)
    listed = [record for record in records if record.recruiter_id.lower() in by_person]
    commonest = Counter(filter(None, map(_came_from, listed))).most_common(1)

    def place(record: Record) -> Place:
        theirs = by_person.get(record.recruiter_id.lower())
        if not theirs:
            return Place(left_out="is not among the recruiter's submissions")
        entry = max(theirs, key=lambda entry: (entry.is_claimed, entry.study == _came_from(record)))
        if entry.is_rejected:
            return Place(left_out="was rejected by you on the recruiter's site")
        if entry.is_screened_out and record.state == "screened_out":
            return Place(left_out="was paid for the screening by the recruiter")
        return Place(entry.study or _came_from(record) or (commonest[0][0] if commonest else ""))

    return list(map(place, records))


def _by_links(records: Sequence[Record], recruiter: str) -> list[Place]:
    has_batches = any(map(_came_from, records))
    has_usual_ids = recruiter == "prolific" and any(PROLIFIC_ID.fullmatch(one.recruiter_id) for one in records)
    has_real_sessions = any(PROLIFIC_ID.fullmatch(one.link.get("SESSION_ID", "")) for one in records)

    def place(record: Record) -> Place:
        session = record.link.get("SESSION_ID", "")
        if _PREVIEW_SESSION.fullmatch(session) or (
            has_real_sessions and session and not PROLIFIC_ID.fullmatch(session)
        ):
            return Place(left_out="came through Prolific's preview")
        if has_batches and not _came_from(record):
            return Place(left_out="came without Prolific's STUDY_ID, as a trial run does")
        if has_usual_ids and not has_batches and not PROLIFIC_ID.fullmatch(record.recruiter_id):
            return Place(left_out="has an id unlike Prolific's, as a trial run does")
        return Place(_came_from(record))

    return list(map(place, records))


def _came_from(record: Record) -> str:
    return record.link.get("STUDY_ID", "")
