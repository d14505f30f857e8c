"""Queries and transactions on one connection, safe to share between threads."""

import threading
import time
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from typing import Any, TypeVar

import duckdb
import pandas as pd
import pyarrow

from codenames_core.store.database.connection import Connection, StoreError
from codenames_core.store.database.identities import Hasher
from codenames_core.store.database.memory import Memory, Row
from codenames_core.store.database.pending import Pending

Cursor = duckdb.DuckDBPyConnection
_T = TypeVar("_T")
_BULK_FROM = 100


class _ThreadState(threading.local):
    is_writing = False
    reading: Cursor | None = None
    """The cursor of the snapshot that this thread is in."""


class Writer:
    """Any thread may read at any time, with a cursor of its own. Writes take turns."""

    def __init__(self, connection: Connection, hasher: Hasher) -> None:
        self.hasher = hasher
        self.version = 0
        """Rises with every commit that wrote something."""
        self.statements = 0
        """Rises with every `execute`, which may have changed any row."""
        self._connection = connection
        self._writing = threading.RLock()
        self._local = _ThreadState()
        self._transaction_cursor: Cursor | None = None
        self._held_until_commit = ExitStack()
        self._last_id = 0
        self._parsed_statements: dict[str, duckdb.Statement] = {}
        self._memory = Memory()
        self._pending = Pending()
        self._writes = 0
        self._is_spoiled = False

    def tables(self) -> set[str]:
        return {name for (name,) in self.rows("SHOW TABLES")}

    def rows(self, sql: str, *values: object) -> list[tuple[Any, ...]]:
        self._flush()
        return self._fetch(sql, values)

    def _rows_of(self, table: str, sql: str, *values: object) -> list[tuple[Any, ...]]:
        """For a query of one table. Writes to the others go on waiting for the commit."""
        self._flush(only=table)
        return self._fetch(sql, values)

    def _fetch(self, sql: str, values: Sequence[object]) -> list[tuple[Any, ...]]:
        with self._cursor() as cursor:
            return self._run(cursor, sql, values).fetchall()

    def remembered(self, table: str, sql: str, *values: object) -> list[tuple[Any, ...]]:
        """Like `rows`, but kept until `table` is written to. The query must read no other table."""
        results = self._known().results[table]
        if (sql, values) not in results:
            results[sql, values] = self._rows_of(table, sql, *values)
        return results[sql, values]

    def remembered_rows(self, table: str, columns: Sequence[str], ids: Collection[int]) -> Mapping[int, Row | None]:
        """Rows by their id, among them those with these `ids`. Always ask a table for the same `columns`."""
        rows = self._known().rows[table]
        if missing := [key for key in ids if key not in rows]:
            sql = f"SELECT id, {', '.join(columns)} FROM {table} WHERE id BETWEEN ? AND ?"
            between = self._rows_of(table, sql, min(missing), max(missing))
            found = {key: dict(zip(columns, cells, strict=True)) for key, *cells in between}
            rows.update({key: found.get(key) for key in missing})
        return rows

    def derived(self) -> dict[Hashable, Any]:
        """A place for what callers work out from the rows. See `Memory.derived`."""
        return self._known().derived

    def _known(self) -> Memory:
        """Outside a transaction, another thread may be writing, so nothing is remembered there."""
        return self._memory if self._is_writing() else Memory()

    def frame(self, sql: str, *values: object) -> pd.DataFrame:
        self._flush()
        with self._cursor() as cursor:
            table = cursor.sql(sql, params=values).to_arrow_table()
        integers = {pyarrow.int32(): pd.Int64Dtype(), pyarrow.int64(): pd.Int64Dtype()}
        frame: pd.DataFrame = table.to_pandas(types_mapper=integers.get)
        return frame

    def execute(self, sql: str, *values: object) -> None:
        """Any write. It empties the writer's memory, so a participant's usual replies use `insert` and `update`."""
        with self.transaction():
            self._flush()
            self._memory = Memory()
            self.statements += 1
            self._writes += 1
            self._write(sql, *values)

    def update(self, table: str, key: int, changes: Row) -> None:
        """Change the row with this id. The table's and columns' names must not come from users."""
        with self.transaction():
            self._writes += 1
            self._pending.update(table, key, changes)
            self._memory.note_update(table, key, changes)

    def insert(self, table: str, rows: Sequence[Row]) -> None:
        """Rows that all have the same keys. The table's and columns' names must not come from users."""
        if not rows:
            return
        with self.transaction():
            self._memory.note_insert(table)
            self._writes += 1
            if len(rows) < _BULK_FROM:
                self._pending.insert(table, rows)
            else:
                self._flush()
                cursor = self._writing_cursor()
                cursor.register("incoming", pyarrow.Table.from_pylist(rows))
                self._write(f"INSERT INTO {table} ({', '.join(rows[0])}) FROM incoming")
                cursor.unregister("incoming")

    def insert_with_ids(self, table: str, rows: Sequence[Row]) -> range:
        """Like `insert`, but each row gets a new `id`. Returns the ids."""
        with self.transaction():
            ids = self.new_ids(len(rows))
            self.insert(table, [{"id": key, **row} for key, row in zip(ids, rows, strict=True)])
        return ids

    def remember_row(self, table: str, key: int, row: Row) -> None:
        """Spares reading a row that has just been inserted. It has the columns that `remembered_rows` is asked for."""
        self._known().rows[table][key] = row

    def _flush(self, only: str | None = None) -> None:
        if self._is_writing():
            for sql, values in self._pending.take(only):
                self._write(sql, *values)

    def _write(self, sql: str, *values: object) -> None:
        self._run(self._writing_cursor(), sql, values)

    def _run(self, cursor: Cursor, sql: str, values: Sequence[object]) -> Cursor:
        return cursor.execute(self._parsed(cursor, sql) if values else sql, values)

    def new_ids(self, count: int = 1) -> range:
        """Rising ids taken from the clock, so that none is used again after a restore. Needs a transaction."""
        first = max(time.time_ns() // 1000, self._last_id + 1)
        self._last_id = first + count - 1
        return range(first, first + count)

    def alone(self) -> AbstractContextManager[object]:
        """Keeps other writers waiting across several transactions."""
        return self._writing

    def transaction(self) -> AbstractContextManager[None]:
        """All or nothing, and alone among writers. Inside another transaction it joins that one."""
        return self._joined_transaction() if self._is_writing() else self._new_transaction()

    def share_commit(self, tasks: Sequence[Callable[[], _T]]) -> list[_T]:
        """Run tasks, each of which makes one transaction and handles its own errors, with one commit for all.

        If one fails after writing, or the commit does, all is undone and each is run again by itself.
        """
        if len(tasks) > 1:
            with suppress(Exception), self.transaction():
                self._is_spoiled = False
                results = [task() for task in tasks]
                if self._is_spoiled:
                    raise StoreError("A task failed part-way.")
                return results
        return [task() for task in tasks]

    @contextmanager
    def _new_transaction(self) -> Iterator[None]:
        """DuckDB hears of it only when a statement has to run. One that uses only the memory costs nothing."""
        with self._writing, ExitStack() as self._held_until_commit:
            self._local.is_writing = True
            writes_before = self._writes
            try:
                yield
                self._commit()
                if self._writes > writes_before:
                    self.version += 1
            except BaseException:
                if self._writes > writes_before:
                    self._memory, self._pending = Memory(), Pending()
                if self._transaction_cursor:
                    with suppress(duckdb.Error):
                        self._transaction_cursor.rollback()
                raise
            finally:
                self._local.is_writing = False
                self._transaction_cursor = None

    def _commit(self) -> None:
        """A statement that is the whole transaction commits itself, which costs less than BEGIN and COMMIT."""
        if self._pending and self._transaction_cursor is None:
            if statement := self._pending.take_as_one():
                with self._connection.plain_cursor() as cursor:
                    self._run(cursor, *statement).fetchall()
                return
            self._begin(self._connection.plain_cursor())
        if self._transaction_cursor:
            self._flush()
            self._transaction_cursor.execute(self._parsed(self._transaction_cursor, "COMMIT"))

    def _begin(self, opening: AbstractContextManager[Cursor]) -> Cursor:
        cursor = self._transaction_cursor = self._held_until_commit.enter_context(opening)
        return cursor.execute(self._parsed(cursor, "BEGIN"))

    def _writing_cursor(self) -> Cursor:
        return self._transaction_cursor or self._begin(self._connection.cursor())

    @contextmanager
    def _joined_transaction(self) -> Iterator[None]:
        """DuckDB has no savepoints, so what fails in here can be undone only with the whole."""
        writes_before = self._writes
        try:
            yield
        except BaseException as error:
            self._is_spoiled |= self._writes > writes_before or isinstance(error, duckdb.Error)
            raise

    def _is_writing(self) -> bool:
        return self._local.is_writing

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Reads in this thread see one moment, and hold no writer up."""
        if self._is_writing() or self._local.reading:
            yield
            return
        with self._cursor() as cursor:
            cursor.begin()
            self._local.reading = cursor
            try:
                yield
            finally:
                self._local.reading = None

    def _parsed(self, cursor: Cursor, sql: str) -> duckdb.Statement:
        """Parsing takes more than half the time of a small query. With values bound, the texts are few."""
        if sql not in self._parsed_statements:
            (self._parsed_statements[sql],) = cursor.extract_statements(sql)
        return self._parsed_statements[sql]

    def _cursor(self) -> AbstractContextManager[Cursor]:
        if self._is_writing():
            return nullcontext(self._writing_cursor())
        return nullcontext(self._local.reading) if self._local.reading else self._connection.cursor()
