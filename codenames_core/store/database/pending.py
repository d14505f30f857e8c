"""Writes that wait for their transaction's commit, or for a read that may need them.

A statement costs DuckDB about as much for sixty rows as for one, so a crowd's rows go in together.
The statements may run without DuckDB's optimiser, so none of them has a join.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from codenames_core.store.database.memory import Row

Statement = tuple[str, list[Any]]
_MOST_IN_AN_UPDATE = 200


class Pending:
    """Tables' and columns' names must not come from users."""

    def __init__(self) -> None:
        self._inserts: defaultdict[str, list[Row]] = defaultdict(list)
        self._updates: defaultdict[str, dict[int, Row]] = defaultdict(dict)

    def __bool__(self) -> bool:
        return bool(self._inserts or self._updates)

    def insert(self, table: str, rows: Sequence[Row]) -> None:
        self._inserts[table] += rows

    def update(self, table: str, key: int, changes: Row) -> None:
        self._updates[table][key] = {**self._updates[table].get(key, {}), **changes}

    def take(self, only: str | None = None) -> Iterator[Statement]:
        """The statements for one table, or for all."""
        for table in [table for table in self._inserts if only in (None, table)]:
            for rows in _by_columns(self._inserts.pop(table)):
                yield _insert(table, rows)
        for table in [table for table in self._updates if only in (None, table)]:
            changed = [{**changes, "id": key} for key, changes in sorted(self._updates.pop(table).items())]
            for rows in _by_columns(changed):
                for start in range(0, len(rows), _MOST_IN_AN_UPDATE):
                    yield _update(table, rows[start : start + _MOST_IN_AN_UPDATE])

    def take_as_one(self) -> Statement | None:
        """All the writes as one statement, if they are as few as one reply makes. Otherwise they stay here.

        The parts of a statement do not see each other's rows. So each must write a table of its own, and no table may
        have a foreign key. An update of several rows numbers its values, so it cannot be joined to others.
        """
        tables = [*(table for table, rows in self._inserts.items() for _ in _by_columns(rows)), *self._updates]
        if len(set(tables)) < len(tables) or any(len(rows) > 1 for rows in self._updates.values()):
            return None
        statements = list(self.take())
        *earlier, last = (sql for sql, _ in statements)
        parts = ", ".join(f"write_{number} AS ({sql})" for number, sql in enumerate(earlier))
        return f"WITH {parts} {last}" if parts else last, [value for _, values in statements for value in values]


def _by_columns(rows: Sequence[Row]) -> list[list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(row)].append(row)
    return list(groups.values())


def _insert(table: str, rows: Sequence[Row]) -> Statement:
    into = f"INSERT INTO {table} ({', '.join(rows[0])})"
    if len(rows) == 1:
        return f"{into} SELECT {', '.join('?' for _ in rows[0])}", list(rows[0].values())
    return f"{into} SELECT {', '.join('unnest(?)' for _ in rows[0])}", _columns(rows)


def _update(table: str, rows: Sequence[Row]) -> Statement:
    """The last column is `id`, and the rows are in its order."""
    *changed, _ = rows[0]
    if len(rows) == 1:
        assignments = ", ".join(f"{column} = ?" for column in changed)
        return f"UPDATE {table} SET {assignments} WHERE id = ?", list(rows[0].values())
    # Each column comes as a list, and a row finds its value at the place that its id has in the list of ids.
    assignments = ", ".join(f"{column} = ${n}[list_position($1, id)]" for n, column in enumerate(changed, start=4))
    *values, ids = _columns(rows)
    sql = f"UPDATE {table} SET {assignments} WHERE id BETWEEN $2 AND $3 AND list_contains($1, id)"
    return sql, [ids, ids[0], ids[-1], *values]


def _columns(rows: Sequence[Row]) -> list[Any]:
    return [[row[column] for row in rows] for column in rows[0]]
