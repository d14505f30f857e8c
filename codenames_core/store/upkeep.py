"""What is put right whenever a lab is opened, and the two threads that look after the files while the app runs."""

import logging
import threading
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import Self

from codenames_core.errors import LabError
from codenames_core.store import backup_folders, studies
from codenames_core.store.backups import making
from codenames_core.store.database import Database, copies, private_files
from codenames_core.store.database.connection import LOCK_SUFFIX, StoreError
from codenames_core.store.database.identities import SECRET_SUFFIX
from codenames_core.store.erasure import erasures, scrubbing

_BESIDE_DATABASE = (SECRET_SUFFIX, LOCK_SUFFIX, "erasures", "token", "signed-out", "backups", "tmp")
_BACKUP_SECONDS = 600
_LOOK_SECONDS = 2
_REST_SECONDS = 60
"""Rewriting the file keeps writers waiting, so erasures that come close together share one."""
_log = logging.getLogger(__name__)


def at_start(db: Database) -> None:
    if db.path:
        _make_files_private(db, db.path)
    erasures.reapply(db)
    with suppress(StoreError):  # on a full disk this waits for another start, and the studies open all the same
        if not db.is_shared:
            studies.remove_unfinished(db)
        scrubbing.finish(db)


def _make_files_private(db: Database, database: Path) -> None:
    """Make the database's files their owner's alone. A backup folder that the user chose keeps its permissions."""
    databases = [database, *copies.beside(database)]
    others = [private_files.beside(database, suffix) for suffix in _BESIDE_DATABASE]
    for folder in backup_folders.every(db):
        with suppress(OSError):  # its disk is away
            databases += backup_folders.copies_in(folder)
            others += [folder / backup_folders.LEDGER, *folder.glob(f"{backup_folders.BACKUPS}*.partial*")]
    for path in (*databases, *map(copies.log_of, databases), *others):
        private_files.make_private(path)


class _Background(ABC):
    """Work in a thread of its own, for as long as a `with` block lasts."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._thread.join()

    @abstractmethod
    def _run(self) -> None:
        """Must return once `_stop` is set. The block's end waits for it."""


class AutomaticBackups(_Background):
    """Backs up at the start, every ten minutes and at the end, each time only if something has changed."""

    def __init__(self, db: Database, every: float = _BACKUP_SECONDS) -> None:
        super().__init__(db)
        self.error = ""
        """Why the last attempt failed, if it did."""
        self._every = every
        self._saved_version = -1

    def _run(self) -> None:
        self._back_up()
        while not self._stop.wait(self._every):
            self._back_up()
        self._back_up()

    def _back_up(self) -> None:
        try:
            if not studies.every(self._db) and not studies.in_bin(self._db):
                return
            version = self._db.version
            if version != self._saved_version:
                making.make_and_rotate(self._db)
            self._saved_version, self.error = version, ""
        except (LabError, OSError) as error:
            self.error = f"The last automatic backup failed. {error}"
            _log.error(self.error)


class Scrubber(_Background):
    """Finishes participants' own erasures, since the engine must not wait for files, and any erasure that failed."""

    def _run(self) -> None:
        pause = _LOOK_SECONDS
        while not self._stop.wait(pause):
            pause = _REST_SECONDS if self._scrub() else _LOOK_SECONDS
        self._scrub()

    def _scrub(self) -> bool:
        """Whether there was anything to do."""
        try:
            if not scrubbing.is_unfinished(self._db):
                return False
            scrubbing.finish(self._db)
        except (LabError, OSError) as error:
            _log.error("An erasure is not finished. The app will try again. %s", error)
        return True
