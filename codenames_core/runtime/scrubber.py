"""Finishing the erasures that participants ask for, away from the engine, which must not wait for files."""

import logging

from codenames_core.errors import LabError
from codenames_core.runtime.background import Background
from codenames_core.store import scrubbing
from codenames_core.store.database import Database

_LOOK_SECONDS = 2
_REST_SECONDS = 60
"""Rewriting the file keeps writers waiting, so erasures that come close together share one."""


class Scrubber(Background):
    def __init__(self, db: Database) -> None:
        super().__init__()
        self._db = db

    def _run(self) -> None:
        pause = _LOOK_SECONDS
        while not self._stop.wait(pause):
            pause = _REST_SECONDS if self._scrub() else _LOOK_SECONDS
        self._scrub()

    def _scrub(self) -> bool:
        """Whether there was anything to do."""
        try:
            return scrubbing.finish_withdrawals(self._db)
        except (LabError, OSError) as error:
            logging.getLogger(__name__).error("A participant's erasure is not finished, and is tried again. %s", error)
            return True
