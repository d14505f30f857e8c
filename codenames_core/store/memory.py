"""What the writer remembers of the database, so that an answer need read nothing. No other process can write."""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from typing import Any

Row = Mapping[str, Any]
_MOST_ROWS = 20_000


class Memory:
    """For each table: queries' results by their text and values, and single rows by their id.

    `derived` holds what callers have worked out. They keep it true through inserts and updates of single rows,
    and any other write empties it.
    """

    def __init__(self) -> None:
        self.results: defaultdict[str, dict[object, list[tuple[Any, ...]]]] = defaultdict(dict)
        self.rows: defaultdict[str, dict[int, Row | None]] = defaultdict(dict)
        self.derived: dict[Hashable, Any] = {}

    def note_statement(self, sql: str) -> None:
        self.derived.clear()
        for by_table in (self.results, self.rows):
            for table in [table for table in by_table if table in sql]:
                del by_table[table]

    def note_insert(self, table: str) -> None:
        """Other rows stay as they are, and no id is asked for before its row exists."""
        self.results.pop(table, None)
        if len(self.rows.get(table, ())) > _MOST_ROWS:
            del self.rows[table]

    def note_update(self, table: str, key: int, changes: Row) -> None:
        self.results.pop(table, None)
        if row := self.rows[table].get(key):
            self.rows[table][key] = {column: changes.get(column, cell) for column, cell in row.items()}
