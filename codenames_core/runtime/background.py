"""Work in a thread of its own, for as long as a `with` block lasts."""

import threading
from abc import ABC, abstractmethod
from typing import Self


class Background(ABC):
    def __init__(self) -> None:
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
