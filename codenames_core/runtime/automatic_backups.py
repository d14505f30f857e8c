"""Backing up while the app runs."""

import logging
import threading
from typing import Self

from codenames_core.errors import LabError
from codenames_core.store import backups, studies
from codenames_core.store.database import Database

EVERY_SECONDS = 600


class AutomaticBackups:
    """One at the start, one every ten minutes and one at the end, each only if something has changed."""

    def __init__(self, db: Database, every: float = EVERY_SECONDS) -> None:
        self.error = ""
        """Why the last attempt failed, if it did."""
        self._db, self._every = db, every
        self._saved_version = -1
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._thread.join()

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
                backups.make_and_rotate(self._db)
            self._saved_version, self.error = version, ""
        except (LabError, OSError) as error:
            self.error = f"The last automatic backup failed. {error}"
            logging.getLogger(__name__).error(self.error)
