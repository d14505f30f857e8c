"""The rows that an import left out, kept with its study."""

from collections.abc import Sequence

import pandas as pd

from codenames_core.errors import RowProblem
from codenames_core.store.database import Database


def add(db: Database, study: int, problems: Sequence[tuple[RowProblem, int | None]]) -> None:
    """Each with the participant whose row it was, if they are in the study."""
    rows = [
        {"study": study, "row_number": p.row, "column_name": p.column, "cause": p.cause, "participant": person}
        for p, person in problems
    ]
    db.insert("skipped_rows", rows)


def table(db: Database, study: int) -> pd.DataFrame:
    sql = """SELECT row_number AS "row", column_name AS "column", cause FROM skipped_rows
             WHERE study = ? ORDER BY row_number"""
    return db.frame(sql, study)
