"""The open DuckDB file: handing out cursors, and swapping the file for another while nobody holds one."""

import os
import shutil
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import duckdb
from filelock import FileLock

from codenames_core.errors import LabError
from codenames_core.store.database.private_files import beside, owner_only

_CONFIG: dict[str, Any] = {
    "storage_compatibility_version": "v1.0.0",  # the oldest on offer, so that researchers' own clients open the file
    "autoinstall_known_extensions": False,
    "threads": 1,
}
_REOPEN_SECONDS = 10
_LOCK_SECONDS = 30
LOCK_SUFFIX = "lock"


class StoreError(LabError):
    """The database could not be read or written. A failed write has changed nothing."""


class InUseError(StoreError):
    """Another process has the file open."""


class DamagedError(StoreError):
    """DuckDB cannot open the file."""


class Connection:
    """`path` None keeps everything in memory."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._turn = threading.Condition()
        self._cursors = 0
        self._swapping = False
        self._broken = False
        self._plain_cursor: duckdb.DuckDBPyConnection | None = None
        with self._one_opener():
            self._duckdb = self._connect()

    def close(self) -> None:
        self._broken = False
        with owner_only:
            self._duckdb.close()

    @contextmanager
    def cursor(self) -> Iterator[duckdb.DuckDBPyConnection]:
        """A new cursor. A thread must hold one at a time."""
        with self._in_use(), self._duckdb.cursor() as cursor:
            yield cursor

    @contextmanager
    def plain_cursor(self) -> Iterator[duckdb.DuckDBPyConnection]:
        """The one cursor that is kept open, for the writer's small statements.

        It skips the optimiser, which takes a third of their time. A join would be very slow on it.
        """
        with self._in_use():
            if self._plain_cursor is None:
                cursor = self._duckdb.cursor()
                cursor.execute("SET SESSION enable_optimizer = false")
                self._plain_cursor = cursor
            yield self._plain_cursor

    @contextmanager
    def _in_use(self) -> Iterator[None]:
        """Keeps the file from being swapped, and turns DuckDB's errors into ours."""
        with self._turn:
            self._turn.wait_for(lambda: not self._swapping)
            if self._broken:
                with self._one_opener():
                    self._duckdb.close()
                    self._duckdb = self._connect()
                self._broken = False
            self._cursors += 1
        try:
            with owner_only:
                yield
        except duckdb.Error as error:
            raise self._failure(error) from error
        finally:
            with self._turn:
                self._cursors -= 1
                self._turn.notify_all()

    def swap_for(self, copy: Path) -> None:
        """Go on with a copy in the file's place. A crash at any point leaves one whole file or the other."""
        with self._turn, owner_only:
            self._swapping = True
            try:
                self._turn.wait_for(lambda: not self._cursors)
                with self._one_opener():
                    self._swap_for(copy)
            except duckdb.Error as error:
                raise self._failure(error) from error
            finally:
                self._swapping = False
                self._turn.notify_all()

    def _swap_for(self, copy: Path) -> None:
        assert self._path
        self._duckdb.execute("CHECKPOINT")  # the old file's log must never be replayed onto the copy
        self._broken = True  # so that, should anything below fail, the next cursor opens whichever file is there
        if os.name == "nt":  # Windows replaces no open file. Elsewhere, its lock keeps others from the old one.
            self._duckdb.close()
        copy.replace(self._path)
        _flush_names(self._path.parent)
        self._duckdb.close()
        shutil.rmtree(f"{self._path}.tmp", ignore_errors=True)  # rows that DuckDB moved out of memory before a crash
        self._duckdb = self._connect_when_free()
        self._broken = False

    @contextmanager
    def _one_opener(self) -> Iterator[None]:
        """Makes our other processes wait with opening the file. DuckDB's own lock lapses while we reopen it.

        A lock that cannot be had, say because a suspended command holds it, must not keep anyone from their data.
        """
        with ExitStack() as held:
            if self._path:
                with suppress(OSError, NotImplementedError), owner_only:
                    held.enter_context(FileLock(beside(self._path, LOCK_SUFFIX), _LOCK_SECONDS, mode=0o600))
            yield

    def _connect_when_free(self) -> duckdb.DuckDBPyConnection:
        """A researcher's own DuckDB client may have taken the file in the moment that it was closed."""
        deadline = time.monotonic() + _REOPEN_SECONDS
        while True:
            try:
                return self._connect()
            except InUseError:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.05)

    def _connect(self) -> duckdb.DuckDBPyConnection:
        self._plain_cursor = None  # it was closed with the connection before
        if self._path is None:
            return duckdb.connect(config=_CONFIG)
        try:
            if self._path.is_file() and not self._path.stat().st_size:
                self._path.unlink()
            with owner_only:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                return duckdb.connect(self._path, config=_CONFIG)
        except (duckdb.Error, OSError, UnicodeDecodeError) as error:
            if _is_locked(self._path, error):
                raise InUseError(f"{self._path} is open in another program. Close it there first.") from error
            raise DamagedError(f"{self._path} cannot be opened as a database: {_first_line(error)}") from error

    def _failure(self, error: duckdb.Error) -> StoreError:
        # After a failed checkpoint (a full disk, say) DuckDB refuses everything until it is reopened.
        self._broken |= isinstance(error, duckdb.FatalException) and self._path is not None
        return StoreError(f"The database could not be read or written: {_first_line(error)}")


def read_other_file(path: Path, sql: str, *values: object) -> list[tuple[Any, ...]]:
    """Rows from a database that this process does not have open. The file is left as it is."""
    try:
        with duckdb.connect(path, read_only=True, config=_CONFIG) as other:
            return other.execute(sql, values).fetchall()
    except (duckdb.Error, UnicodeDecodeError) as error:
        raise StoreError(f"{path} cannot be read: {_first_line(error)}") from error


def _is_locked(path: Path, error: Exception) -> bool:
    """Whether another process has the file. Only DuckDB's words are read: the system's are in the user's language."""
    words = error.object.decode("ascii", "ignore") if isinstance(error, UnicodeDecodeError) else str(error)
    # Windows does not lock the file, but refuses to open one that we have every right to.
    refused = "Cannot open file" in words and path.is_file() and os.access(path, os.R_OK | os.W_OK)
    return refused or "Could not set lock" in words


def _flush_names(folder: Path) -> None:
    """Make a renaming outlast a power cut. Windows has no such call."""
    if os.name != "nt":
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def _first_line(error: Exception) -> str:
    return str(error).partition("\n")[0]
