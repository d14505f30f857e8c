"""Models' moves in live games, worked out in one lasting child process of low priority.

Each move has a thread of its own there, so a slow server or a hung plug-in holds up only its own game.
"""

import os
import pickle
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from itertools import count
from queue import SimpleQueue
from typing import IO, Any, Self

from codenames_core.errors import LabError
from codenames_core.runtime.worker import pipe_to_parent, start_child

_Task = Callable[[], Any]


class ModelPartners:
    """The child starts with the first task, and again if it has died."""

    def __init__(self) -> None:
        self._tasks: SimpleQueue[tuple[_Task, Future[Any]] | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._hand_over, name="model partners", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._tasks.put(None)
        self._thread.join(timeout=5)

    def ask(self, task: _Task) -> "Future[Any]":
        future: Future[Any] = Future()
        self._tasks.put((task, future))
        return future

    def _hand_over(self) -> None:
        child = None
        while waiting := self._tasks.get():
            try:
                child = child if child and child.is_alive else _Child()
                child.give(*waiting)
            except OSError as error:
                waiting[1].set_exception(LabError(f"the model's process could not be reached: {error}"))
        if child:
            child.stop()


class _Child:
    def __init__(self) -> None:
        self._process = start_child(__name__)
        self._numbers = count()
        self._unanswered: dict[int, Future[Any]] = {}
        threading.Thread(target=self._listen, daemon=True).start()

    @property
    def is_alive(self) -> bool:
        return self._process.poll() is None

    def give(self, task: _Task, future: "Future[Any]") -> None:
        assert self._process.stdin
        number = next(self._numbers)
        self._unanswered[number] = future
        with suppress(BrokenPipeError):  # `_listen` fails it
            pickle.dump((number, task), self._process.stdin)
            self._process.stdin.flush()

    def stop(self) -> None:
        self._process.kill()

    def _listen(self) -> None:
        assert self._process.stdout
        with suppress(BrokenPipeError), self._process, suppress(EOFError, pickle.UnpicklingError):
            while True:
                number, result, failure = pickle.load(self._process.stdout)
                if failure is None:
                    self._unanswered.pop(number).set_result(result)
                else:
                    self._unanswered.pop(number).set_exception(LabError(failure))
        for future in list(self._unanswered.values()):
            future.set_exception(LabError("the model's process stopped; the server's terminal shows why"))


def _serve(parent: IO[bytes]) -> None:
    sending = threading.Lock()

    def carry_out(number: int, task: _Task) -> None:
        try:
            answer = pickle.dumps((number, task(), None))
        except Exception as error:
            answer = pickle.dumps((number, None, str(error) if isinstance(error, LabError) else repr(error)))
        with sending:
            parent.write(answer)
            parent.flush()

    with suppress(EOFError, KeyboardInterrupt):
        while True:
            threading.Thread(target=carry_out, args=pickle.load(sys.stdin.buffer), daemon=True).start()
    os._exit(0)  # whatever its threads are doing


if __name__ == "__main__":
    _serve(pipe_to_parent(niceness=10))
