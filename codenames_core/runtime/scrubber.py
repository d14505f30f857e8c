"""Finishing the erasures that participants ask for, away from the engine, which must not wait for files."""

import logging
import threading
from typing import Self

from codenames_core.errors import LabError
from codenames_core.store import scrubbing
from codenames_core.store.database import Database

_LOOK_SECONDS = 2
_REST_SECONDS = 60
"""Rewriting the file keeps writers waiting, so erasures that come close together share one."""


class Scrubber:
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
