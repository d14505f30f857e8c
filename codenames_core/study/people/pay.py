"""Paying participants: who is owed what, the files that pay them, and checking the recruiter's list against ours."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import ROUND_HALF_UP, Decimal
from typing import Any

import pandas as pd

from codenames_core.analysis.scoring import with_scores
from codenames_core.errors import LabError, count
from codenames_core.protocol import Role
from codenames_core.protocol.recruiting import ROLES
from codenames_core.recruiting import recruiters, screening
from codenames_core.store import Database, StudyRow, bonus_lines, erased_people, pairs, studies
from codenames_core.store.bonus_lines import BonusFile
from codenames_core.study import listings
from codenames_core.study.people import bonuses
from codenames_core.study.people.bonuses import Bonus, File, from_hundredths, is_owed
from codenames_core.study.people.records import Record, Records
from codenames_core.tables import Reading, Source, shared_answers
from codenames_core.tables.reading.recruiter_export import Submission, read_submissions
from codenames_core.tables.writing.files import csv_lines

_AMOUNT = re.compile(r"[0-9]{1,9}\.[0-9]{2}")
_GONE = "has been erased, or is not in the backup that was restored"


class Pay:
    """Amounts are in hundredths. Being left out of the analysis costs nobody pay."""

    def __init__(self, db: Database, study: int) -> None:
        self._db = db
        self._study = study

    def _load(self) -> StudyRow:
        return studies.get(self._db, self._study)

    def earned(self, recruiter_export: Source | None = None) -> list[Bonus]:
        """The bonus of everyone who has earned or been paid one. The export, if given, lists the guessers."""
        listed = None if recruiter_export is None else read_submissions(recruiter_export)[0]
        with self._db.snapshot():
            study = self._load()
            records = Records(self._db, study).present
            amounts = self._amounts(study, records)
            paid = self._paid()
        found = []
        for role in ROLES:
            earners = [one for one in records if one.role == role and (amounts[one.row] or paid[one.row])]
            recruiter = study.protocol.recruiting_for(role).recruiter
            places = bonuses.places(earners, recruiter, listed if role == "guesser" else None)
            found += [
                Bonus(one.row, one.pseudonym, one.recruiter_id, amounts[one.row], paid[one.row], role, **vars(place))
                for one, place in zip(earners, places, strict=True)
            ]
        gone = paid.keys() - amounts.keys()
        return found + [Bonus(row, "", "", paid[row], paid[row], left_out=_GONE) for row in sorted(gone)]

    def files(self, earned: Sequence[Bonus]) -> list[File]:
        """What is still owed, with a limited number of people in each file."""
        due = defaultdict(list)
        for bonus in earned:
            if bonus.owed and not bonus.left_out:
                due[bonus.batch, bonus.role].append((bonus.recruiter_id, from_hundredths(bonus.owed)))
        size = self._load().protocol.recruiting.bonus_file_rows
        return [
            File(batch, role, csv_lines(lines[start : start + size]))
            for (batch, role), lines in due.items()
            for start in range(0, len(lines), size)
        ]

    def downloaded_files(self) -> list[BonusFile]:
        """Oldest first."""
        return bonus_lines.of_study(self._db, self._study)

    def note_download(self, file: File) -> bool:
        """Keep what a file held, to be marked as paid later. False, keeping nothing, if it is no longer owed."""
        try:
            earned = self.earned()
            amounts = self._amounts_in(earned, file.text, file.role)
            if not is_owed(earned, amounts):
                return False
            self._keep(earned, amounts)
        except LabError:
            return False
        return True

    def mark_paid(self, file_text: str) -> None:
        earned = self.earned()
        file = self._keep(earned, self._amounts_in(earned, file_text))
        bonus_lines.set_paid(self._db, file, True)

    def set_paid(self, file: BonusFile, paid: bool) -> None:
        bonus_lines.set_paid(self._db, file.id, paid)

    def mismatches(self, recruiter_export: Source, role: Role) -> tuple[pd.DataFrame, Reading]:
        """Where the recruiter's record of who finished differs from ours, and what was read from their file."""
        study = self._load()
        theirs, reading = read_submissions(recruiter_export)
        records = Records(self._db, study)
        in_role = [record for record in records.present if record.role == role]
        listed = {entry.id.lower(): records.find(role, entry.id) for entry in theirs}
        has_ids = any(listed.values()) or any(record.recruiter_id for record in in_role)
        if not has_ids and any(record.has_started for record in in_role):
            raise LabError("Nobody came with a recruiter's id, so there is nothing to match. Compare codes instead.")
        settings = study.protocol.recruiting_for(role)
        code_for_too_early = None
        if "closed" in settings.exits_set:
            code_for_too_early = recruiters.exit_code(settings, "closed", "", study.protocol.language)
        claimed = {entry.id.lower() for entry in theirs if entry.is_claimed}
        found = []
        seen: set[str] = set()
        for entry in theirs:
            key = entry.id.lower()
            if not entry.is_claimed and key in claimed:
                continue  # an earlier attempt of someone who then submitted
            is_repeat = key in seen and key in claimed
            problem = (
                "Listed twice by the recruiter." if is_repeat else _problem(entry, listed[key], code_for_too_early)
            )
            seen.add(key)
            if problem:
                found.append((entry.id, entry.status, _our_record(self._db, listed[key]), problem))
        found += [
            (record.recruiter_id, "not listed", record.state, "Finished here, but is not in the recruiter's file.")
            for record in in_role
            if record.has_finished and record.recruiter_id and record.recruiter_id.lower() not in seen
        ]
        if erased := sum(record.is_erased and record.has_finished for record in listed.values() if record):
            who = count(erased, "person", "people")
            note = f"{who} in the file finished here and had their data erased. Pay them as usual."
            reading = replace(reading, notes=[*reading.notes, note])
        return pd.DataFrame(found, columns=["recruiter_id", "recruiter_says", "our_record", "problem"]), reading

    def _amounts(self, study: StudyRow, records: Sequence[Record]) -> dict[int, int]:
        """What each person has earned, by their row."""
        answers = shared_answers.once(listings.answer_table(self._db, study, recorded=False))
        correct: Mapping[Any, float] = with_scores(answers).groupby("participant")["correct"].sum().to_dict()
        wins = pairs.wins(self._db, study.id)

        def amount(record: Record) -> int:
            rates = study.protocol.recruiting_for(record.role)
            parts = [(rates.waiting_rate, record.seconds_waited_in_vain / 60)]
            if record.has_finished:
                parts.append((rates.bonus_per_correct, correct.get(record.pseudonym, 0)))
                parts.append((rates.bonus_per_win, wins.get(record.pseudonym, 0)))
            total = sum(Decimal(str(rate)) * Decimal(str(times)) for rate, times in parts)
            if record.state == "screened_out":
                total += screening.bonus_owed(self._db, study, record.role, record.minutes, record.was_promised_bonus)
            return int(Decimal(100 * total).to_integral_value(ROUND_HALF_UP))

        return {record.row: amount(record) for record in records}

    def _paid(self) -> Counter[int]:
        paid: Counter[int] = Counter()
        for file in self.downloaded_files():
            if file.paid:
                paid.update(file.amounts)
        return paid

    def _keep(self, earned: Sequence[Bonus], amounts: Mapping[int, int]) -> int:
        """Store what a file held, so that exactly that can be marked as paid later. Returns its id."""
        with self._db.transaction():
            same = [known for known in self.downloaded_files() if known.amounts == amounts]
            unpaid = [known for known in same if not known.paid]
            if is_owed(earned, amounts):
                return unpaid[0].id if unpaid else bonus_lines.add(self._db, self._study, amounts)
            if same:
                return same[-1].id
        raise LabError("This file holds more than is still owed: some of it has been marked as paid already.")

    def _amounts_in(self, earned: Sequence[Bonus], file_text: str, role: Role | None = None) -> dict[int, int]:
        """A file's amounts by people's rows, also for those who have been erased since the file was made.

        A file is for one role, and the people in it may have had both. Without `role`, it is the one that fits best.
        """
        lines = list(filter(None, csv.reader(file_text.splitlines())))
        if not lines:
            raise LabError("The bonus file is empty.")
        records = Records(self._db, self._load())
        owed = {bonus.row: bonus.owed for bonus in earned}

        def row_of(cells: Sequence[str], role: Role) -> int | None:
            record = records.find(role, cells[0])
            is_line = len(cells) == 2 and _AMOUNT.fullmatch(cells[1])
            return record.row if record and is_line and (record.is_erased or record.row in owed) else None

        readings, strays = [], []
        for candidate in [role] if role else ROLES:
            rows = [(row_of(cells, candidate), cells) for cells in lines]
            strays.append([cells for row, cells in rows if row is None])
            if not strays[-1]:
                readings.append({row: int(cells[1].replace(".", "")) for row, cells in rows if row is not None})
        if not readings:
            stray = ",".join(min(strays, key=len)[0])
            raise LabError(f"'{stray[:60]}' is not a line of this study's bonus files.")
        downloaded = [known.amounts for known in self.downloaded_files()]

        def fit(amounts: Mapping[int, int]) -> tuple[bool, bool, bool]:
            is_all_that_is_owed = amounts.items() <= owed.items()
            return is_all_that_is_owed, amounts in downloaded, is_owed(earned, amounts)

        return max(readings, key=fit)


def _our_record(db: Database, record: Record | None) -> str:
    if record is None:
        return "never arrived, or was erased" if erased_people.count_unrecognisable(db) else "never arrived"
    return f"{record.state}, then erased" if record.is_erased else record.state


def _problem(entry: Submission, record: Record | None, code_for_too_early: str | None) -> str:
    """How a submission differs from our record, if it does. Those who came too early have a code but no record."""
    has_finished = bool(record and record.has_finished)
    if not entry.is_claimed:
        return "Finished here, but the recruiter will not pay them unless you act." if has_finished else ""
    if entry.code and record and record.was_shown(entry.code):
        return ""
    if entry.code and entry.code == code_for_too_early and not (record and (record.has_started or has_finished)):
        return ""
    if record and record.is_erased and record.state == "no_partner" and not record.code:
        return ""  # their code was their own, and was erased with them
    if not (record and has_finished):
        return "Submitted there, but did not finish here."
    can_be_checked = entry.code is not None and record.code
    return f"Finished here, but gave the code '{entry.code}'." if can_be_checked else ""
