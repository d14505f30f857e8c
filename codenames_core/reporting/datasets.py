"""A study or a file as a dataset."""

from pathlib import Path

import pandas as pd

from codenames_core.analysis.dataset import Dataset, replies_by_row
from codenames_core.errors import count
from codenames_core.language.codes import ENGLISH
from codenames_core.protocol.file import plan_of
from codenames_core.protocol.loaded import Loaded
from codenames_core.store import participants, responses, skipped_rows
from codenames_core.store.database import Database
from codenames_core.study import answer_tables, cautions
from codenames_core.tables.rule_columns import RuleOption
from codenames_core.tables.source import Source
from codenames_core.tables.study_file import read_for_analysis

_ORDINAL_DIGITS = 3


def of_study(db: Database, study: Loaded) -> Dataset:
    with db.snapshot():
        answers = answer_tables.of_people(db, study)
        given = responses.replies(db, study.id, responses.QUESTIONNAIRE)
        recruiter_ids = participants.recruiter_ids(db, study.id)
        notes = cautions.of_givers(db, study)
        skipped = len(skipped_rows.table(db, study.id))
    asked = [column for q in study.protocol.every_question if not q.is_on_trial for column in q.parts()]
    people = pd.DataFrame(list(given.values()), [name for name, _ in given], asked, dtype=object)
    identities = {name: given_id.lower() for name, given_id in recruiter_ids.items() if not _is_ordinal(given_id)}
    replies = replies_by_row(answers, people)
    return Dataset(study.name, answers, replies, study.protocol.analysis, identities, (*_of_skipped(skipped), *notes))


def of_file(source: Source, option: RuleOption | None = None, name: str = "", language: str = ENGLISH) -> Dataset:
    """A table of answers, or a study's zip."""
    answers, people, analysis = read_for_analysis(source, option, language)
    name = name or ("file" if isinstance(source, bytes) else Path(source).stem)
    return Dataset(name, answers, replies_by_row(answers, people), plan_of(analysis))


def _is_ordinal(recruiter_id: str) -> bool:
    """Someone who numbers their participants starts again at 1 in the next study."""
    return recruiter_id.isdecimal() and len(recruiter_id) <= _ORDINAL_DIGITS


def _of_skipped(rows: int) -> list[str]:
    return [f"The import skipped {count(rows, 'row')} that could not be used."] if rows else []
