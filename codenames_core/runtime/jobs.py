"""Slow work that outlives the page that started it."""

import logging
import threading
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass

from codenames_core.errors import LabError
from codenames_core.progress import Progress

Work = Callable[[Progress], Sequence[str] | None]
"""Returns its warnings, if it has any."""


@dataclass
class Job:
    share: float = 0
    stage: str = "Starting"
    running: bool = True
    warnings: Sequence[str] = ()
    error: str = ""

    def report(self, share: float, stage: str) -> None:
        self.share, self.stage = share, stage


class Jobs:
    """The latest job under each key; a key runs one at a time."""

    def __init__(self) -> None:
        self._jobs: dict[Hashable, Job] = {}
        self._lock = threading.Lock()

    def get(self, key: Hashable) -> Job | None:
        return self._jobs.get(key)

    def start(self, key: Hashable, work: Work) -> None:
        with self._lock:
            if (current := self._jobs.get(key)) and current.running:
                return
            job = self._jobs[key] = Job()
        threading.Thread(target=_run, args=(job, work), daemon=True).start()


def _run(job: Job, work: Work) -> None:
    try:
        job.warnings = work(job.report) or ()
    except LabError as error:
        job.error = str(error)
    except Exception:
        logging.getLogger(__name__).exception("A background job failed")
        job.error = "Something went wrong. The server's terminal shows what."
    finally:
        job.running = False
