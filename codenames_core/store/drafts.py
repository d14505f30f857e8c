"""Copies of a database that are still being written or checked. Their names show what a crash has left behind."""

import glob
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from codenames_core.store.connection import StoreError


@contextmanager
def beside(target: Path) -> Iterator[Path]:
    """A path to work at. It is removed afterwards, with whatever DuckDB put beside it."""
    draft = target.with_name(f"{target.name}.{uuid4().hex[:8]}.partial")
    try:
        yield draft
    except OSError as error:
        raise StoreError(f"{target} cannot be written: {error.strerror}.") from error
    finally:
        _remove(target.parent, f"{glob.escape(draft.name)}*")


def sweep(folder: Path, prefix: str) -> None:
    """Remove abandoned drafts of the files whose names start with `prefix`."""
    _remove(folder, f"{glob.escape(prefix)}*.{'[0-9a-f]' * 8}.partial*")


def _remove(folder: Path, pattern: str) -> None:
    with suppress(OSError):
        for path in list(folder.glob(pattern)):
            with suppress(OSError):
                path.unlink()
