"""Bonuses: who is owed what, the files that pay them, and which files have been paid. Amounts are in hundredths."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

import pandas as pd

from codenames_core.errors import LabError
from codenames_core.protocol.loaded import Loaded
from codenames_core.protocol.model import Recruiting
from codenames_core.recruiting.recruiters import identity_of
from codenames_core.store import bonus_lines, erased_people, pairs
from codenames_core.store.database import Database
from codenames_core.study import monitoring, people
from codenames_core.tables.recruiter_export import Submission
from codenames_core.tables.write import csv_lines

_USUAL_PROLIFIC_ID = re.compile(r"[0-9a-f]{24}", re.IGNORECASE)
_AMOUNT = re.compile(r"[0-9]{1,9}\.[0-9]{2}")


@dataclass(frozen=True)
class Bonus:
    """`left_out` says why what they are owed is in no file."""

    row: int
    participant: str
    recruiter_id: str
    earned: int
    paid: int
    left_out: str

    @property
    def owed(self) -> int:
        return max(self.earned - self.paid, 0)


def money(hundredths: int) -> Decimal:
    return (Decimal(hundredths) / 100).quantize(Decimal("0.01"))


def earned(
    db: Database, study: Loaded, correct: Mapping[Any, float], submissions: Collection[Submission] | None = None
) -> list[Bonus]:
    """For each guesser who finished, or waited for a partner in vain. Being left out of the analysis costs nobody pay.

    One id that is not in the recruiter's study fails a whole file. Its `submissions` settle who is; without them,
    people's links must tell.
    """
    everyone = monitoring.people(db, study)
    in_vain = everyone["state"].isin(["no_partner", "closed"]) & (everyone["pair"] == "") & (everyone["waited"] > 0)
    finished = everyone[((everyone["state"] == "completed") | in_vain) & (everyone["role"] == "guesser")]
    ids = finished["recruiter_id"].tolist()
    link_fields = people.recruiter_fields(finished).reindex(columns=["STUDY_ID"], fill_value="")
    came_from = link_fields["STUDY_ID"].tolist()
    if submissions is None:
        strays = _strays_by_link(ids, came_from, study.protocol.recruiting.recruiter)
    else:
        listed = {entry.id.lower() for entry in submissions if not entry.is_only_reserved}
        strays = ["" if name.lower() in listed else "is not among the recruiter's submissions" for name in ids]
    paid, wins = _paid(db, study), pairs.wins(db, study.id)
    found = []
    for person, name, stray in zip(finished.to_dict("records"), ids, strays, strict=True):
        row, pseudonym = int(person["id"]), person["participant"]
        minutes = person["waited"] / 60 if person["state"] != "completed" else 0
        amount = _hundredths(study.protocol.recruiting, correct.get(pseudonym, 0), wins.get(pseudonym, 0), minutes)
        found.append(Bonus(row, pseudonym, name, amount, paid[row], _unusable(name) or stray))
    return [bonus for bonus in found if bonus.earned or bonus.paid]


def _hundredths(rates: Recruiting, correct: float, wins: int, minutes_waited: float) -> int:
    parts = ((rates.bonus_per_correct, correct), (rates.bonus_per_win, wins), (rates.waiting_rate, minutes_waited))
    total = sum(Decimal(str(rate)) * Decimal(str(times)) for rate, times in parts)
    return int(Decimal(100 * total).to_integral_value(ROUND_HALF_UP))


def table(bonuses: Sequence[Bonus]) -> pd.DataFrame:
    rows = [
        (
            bonus.participant,
            bonus.recruiter_id,
            money(bonus.earned),
            money(bonus.paid),
            money(bonus.owed),
            bonus.left_out,
        )
        for bonus in bonuses
    ]
    return pd.DataFrame(rows, columns=["participant", "recruiter_id", "earned", "paid", "owed", "left_out"])


def files(study: Loaded, bonuses: Sequence[Bonus]) -> list[str]:
    """Lines of `id,amount`, with no header, byte-order mark or zero amount, and a limited number in each file."""
    due = [(bonus.recruiter_id, money(bonus.owed)) for bonus in bonuses if bonus.owed and not bonus.left_out]
    size = study.protocol.recruiting.bonus_file_rows
    return [csv_lines(due[start : start + size]) for start in range(0, len(due), size)]


def is_owed(bonuses: Sequence[Bonus], amounts: Mapping[int, int]) -> bool:
    """False once any of them has been marked as paid."""
    owed = {bonus.row: bonus.owed for bonus in bonuses}
    return all(amount <= owed.get(row, 0) for row, amount in amounts.items())


def hand_out(db: Database, study: Loaded, bonuses: Sequence[Bonus], file: str) -> int:
    """Keep what a file held, so that exactly that can be marked as paid later. Returns its id."""
    amounts = amounts_in(db, bonuses, file)
    with db.transaction():
        same = [known for known in bonus_lines.of_study(db, study.id) if known.amounts == amounts]
        unpaid = [known for known in same if not known.paid]
        if is_owed(bonuses, amounts):
            return unpaid[0].id if unpaid else bonus_lines.add(db, amounts)
        if same:
            return same[-1].id
    raise LabError("This file holds more than is still owed: some of it has been marked as paid already.")


def amounts_in(db: Database, bonuses: Sequence[Bonus], file: str) -> dict[int, int]:
    """By people's rows. Anyone who has been erased since has none, and is passed over."""
    rows = {bonus.recruiter_id.lower(): bonus.row for bonus in bonuses if bonus.recruiter_id}
    amounts = {}
    for cells in filter(None, csv.reader(file.splitlines())):
        row = rows.get(cells[0].lower())
        if row is None and erased_people.known_as(db, [identity_of(cells[0])]):
            continue
        if row is None or len(cells) != 2 or not _AMOUNT.fullmatch(cells[1]):
            raise LabError(f"'{','.join(cells)[:60]}' is not a line of this study's bonus files.")
        amounts[row] = int(cells[1].replace(".", ""))
    if not amounts:
        raise LabError("The bonus file holds nobody who is in this study.")
    return amounts


def _paid(db: Database, study: Loaded) -> Counter[int]:
    paid: Counter[int] = Counter()
    for file in bonus_lines.of_study(db, study.id):
        if file.paid:
            paid.update(file.amounts)
    return paid


def _unusable(name: str) -> str:
    if not name:
        return "came without a recruiter's id"
    return "" if csv_lines([[name]]) == f"{name}\n" else "has an id that cannot stand in a bonus file"


def _strays_by_link(ids: Sequence[str], came_from: Sequence[str], recruiter: str) -> list[str]:
    """Prolific's study is taken to be the one that most people came from."""
    if commonest := Counter(filter(None, came_from)).most_common(1):
        this_study, _ = commonest[0]
        other = "came from another study on Prolific ({})"
        causes = {this_study: "", "": "came without Prolific's STUDY_ID, as a trial run does"}
        return [causes.get(source, other.format(source)) for source in came_from]
    usual = [bool(_USUAL_PROLIFIC_ID.fullmatch(name)) for name in ids]
    if recruiter == "prolific" and any(usual):
        return ["" if is_usual else "has an id unlike Prolific's, as a trial run does" for is_usual in usual]
    return [""] * len(ids)
