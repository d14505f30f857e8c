"""Getting deleted data out of files. DuckDB's DELETE leaves the bytes where they were."""

import glob
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from codenames_core.errors import LabError
from codenames_core.store import backup_folders, backups, drafts, erasures, settings
from codenames_core.store.connection import StoreError, read_other_file
from codenames_core.store.database import Database
from codenames_core.store.erased_people import Marks

_BEFORE_UPGRADE = "before-schema-*[0-9]"


@dataclass(frozen=True)
class Holders:
    """Where erased people may still be found."""

    backups: list[Path]
    unchecked: list[Path]
    """Files that cannot be opened, and folders that cannot be reached."""


def rewrite_if_due(db: Database) -> None:
    """A deletion marks the rewriting as due in its own transaction, so a crash only puts it off to the next start."""
    if not db.path:
        return
    with db.file_work:
        drafts.sweep(db.path.parent, db.path.name)
        if not settings.get(db, "rewrite_due"):
            return
        backups.sweep(db)
        try:
            with db.alone():
                db.rewrite()
                settings.put(db, "rewrite_due", "")
        except StoreError as error:
            raise StoreError(
                "The data are deleted, but their bytes are still in the database's file, which could not be "
                f"rewritten. That is tried again at the next start. {error}"
            ) from error


def finish_withdrawals(db: Database) -> bool:
    """Someone who erased their own data was told that it is gone, so the backups are cleaned without asking."""
    due = settings.get(db, "cleaning_due")
    if not due:
        return False
    rewrite_if_due(db)
    clean_backups(db)
    with db.transaction():
        if settings.get(db, "cleaning_due") == due:  # nobody has withdrawn meanwhile
            settings.put(db, "cleaning_due", "")
    return True


def holders(db: Database) -> Holders:
    erased = erasures.marks(db)
    if not erased.rows:
        return Holders([], [])
    with db.file_work:
        found = Holders([], [f for f in backup_folders.every(db) if not backup_folders.is_reachable(db, f)])
        for path in _copies(db):
            try:
                if _holds(path, path.stat().st_mtime_ns, erased):
                    found.backups.append(path)
            except FileNotFoundError:  # rotated away meanwhile
                continue
            except (StoreError, OSError):
                found.unchecked.append(path)
    return found


def clean_backups(db: Database) -> list[Path]:
    """Erase everyone from the backups that hold them. Each keeps its name, its schema and all else."""
    with db.file_work:
        holding = holders(db).backups
        for path in holding:
            with scratch_copy(path, beside=path) as copy, Database(copy, migrate=False) as backup:
                erasures.delete_marked(backup, erasures.marks(db))
                backup.execute("DELETE FROM settings WHERE key = 'rewrite_due'")
                backup.copy_to(path)
            Path(f"{path}.wal").unlink(missing_ok=True)
    return holding


@contextmanager
def scratch_copy(backup: Path, beside: Path) -> Iterator[Path]:
    """A copy to open in a backup's stead, so that the backup is never opened for writing."""
    try:
        backup.open("rb").close()
    except OSError as error:
        raise LabError(f"{backup} cannot be read: {error.strerror}.") from None
    except ValueError:
        raise LabError(f"{str(backup)[:80]!r} is not a file's name.") from None
    with drafts.beside(beside) as copy:
        shutil.copyfile(backup, copy)
        if (log := Path(f"{backup}.wal")).exists():
            shutil.copyfile(log, f"{copy}.wal")
        yield copy


def _copies(db: Database) -> list[Path]:
    """Every copy that the app has made of this database, or of one before it, in the places that it knows."""
    assert db.path
    patterns = (backup_folders.BACKUPS, f"{backup_folders.BACKUPS}.{_BEFORE_UPGRADE}")
    found = [path for folder in backup_folders.every(db) for pattern in patterns for path in folder.glob(pattern)]
    for ending in (_BEFORE_UPGRADE, "damaged-*Z", "damaged-*Z.wal"):
        found += db.path.parent.glob(f"{glob.escape(db.path.name)}.{ending}")
    return sorted({path.resolve() for path in found} - {db.path})


@lru_cache(maxsize=512)
def _holds(backup: Path, changed_at: int, erased: Marks) -> bool:
    return bool(read_other_file(backup, *erased.query()))
