"""Backing up while the app runs."""

import logging

from codenames_core.errors import LabError
from codenames_core.runtime.background import Background
from codenames_core.store import backups, studies
from codenames_core.store.database import Database

EVERY_SECONDS = 600


class AutomaticBackups(Background):
    """One at the start, one every ten minutes and one at the end, each only if something has changed."""

    def __init__(self, db: Database, every: float = EVERY_SECONDS) -> None:
        super().__init__()
        self.error = ""
        """Why the last attempt failed, if it did."""
        self._db, self._every = db, every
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
                backups.make_and_rotate(self._db)
            self._saved_version, self.error = version, ""
        except (LabError, OSError) as error:
            self.error = f"The last automatic backup failed. {error}"
            logging.getLogger(__name__).error(self.error)
