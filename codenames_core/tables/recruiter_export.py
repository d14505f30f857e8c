"""A recruiter's list of submissions."""

from dataclasses import dataclass

import pandas as pd

from codenames_core.errors import BadRowsError, LabError, RowProblem, count
from codenames_core.language.words import tidy
from codenames_core.tables.reading import SAMPLE_ROWS, Reading
from codenames_core.tables.sheet import read_sheet
from codenames_core.tables.source import Source

_IDS = (
    "participant_id",
    "participantid",
    "prolific_pid",
    "workerid",
    "worker_id",
    "survey_code",
    "survey_id",
    "pid",
    "id",
)
_STATUSES = ("status", "assignmentstatus", "credit_type")
_CODES = ("completion_code", "completioncode", "entered_code", "answer.code", "answer.surveycode", "code")


@dataclass(frozen=True)
class Submission:
    """`code` is None if the file has no codes."""

    id: str
    status: str
    code: str | None

    @property
    def is_only_reserved(self) -> bool:
        """Prolific holds a place for ten minutes before anyone starts."""
        return self.status.lower() == "reserved"


def read_submissions(source: Source) -> tuple[list[Submission], Reading]:
    sheet = read_sheet(source, (*_IDS, *_STATUSES, *_CODES), required=[])

    def first_present(names: tuple[str, ...]) -> str:
        return next((name for name in names if name in sheet.columns), "")

    person, status, code = map(first_present, (_IDS, _STATUSES, _CODES))
    if not person:
        raise LabError("The file has no column of ids. Head that column 'Participant id'.")
    if sheet.problems:
        raise BadRowsError(sheet.problems)
    rows = sheet.rows.items()
    found = [Submission(row[person], tidy(row.get(status, "")), row.get(code)) for _, row in rows if row[person]]
    if not found:
        raise LabError(f"The column '{sheet.headings[person]}' holds no ids.")
    skipped = [RowProblem(number, person, "there is no id") for number, row in rows if not row[person]]
    notes = list(sheet.notes)
    if not code:
        notes.append("The file has no column 'Completion code', so codes were not checked.")
    if not status:
        notes.append("The file has no column 'Status', so everyone in it is taken to have submitted.")
    used = [column for column in (person, status, code) if column]
    sample = pd.DataFrame(list(sheet.rows.values())[:SAMPLE_ROWS], columns=used).rename(columns=sheet.headings)
    counts = [count(len(found), "row"), count(len({entry.id.lower() for entry in found}), "person", "people")]
    return found, Reading(counts, sample, sheet.headed(used), (), sheet.besides(used), skipped, notes)
