"""Running model work in a child process of low priority, so that it never slows participants down.

A slow job, such as making clues, has a child to itself, which frees its memory at the end. The moves of model partners
share one lasting child, so that their vectors are loaded once.
"""

import gc
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from itertools import count
from pathlib import Path
from queue import SimpleQueue
from typing import IO, Any, Self, TypeVar

from codenames_core.errors import LabError
from codenames_core.progress import Progress

_T = TypeVar("_T")
_Move = Callable[[], Any]
_NICENESS = {"job": 19, "moves": 10}


class _Pipe:
    """Either end of the line between the two processes. Any thread may send, and one receives."""

    def __init__(self, incoming: IO[bytes], outgoing: IO[bytes]) -> None:
        self._incoming, self._outgoing = incoming, outgoing
        self._sending = threading.Lock()

    def send(self, *message: object) -> None:
        data = pickle.dumps(message)
        with self._sending:
            self._outgoing.write(data)
            self._outgoing.flush()

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        """Messages, until the other process has gone."""
        with suppress(EOFError, pickle.UnpicklingError):
            while True:
                yield pickle.load(self._incoming)


def _start_child(purpose: str) -> tuple["subprocess.Popen[bytes]", _Pipe]:
    # Not multiprocessing: forking a threaded server is unsafe, and spawning re-imports Streamlit's __main__.
    folders = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH", "")]
    process = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, purpose],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, folders))},
    )
    assert process.stdin and process.stdout
    return process, _Pipe(process.stdout, process.stdin)


def in_child_process(job: Callable[[Progress], _T], progress: Progress) -> _T:
    process, pipe = _start_child("job")
    with suppress(BrokenPipeError), process:
        pipe.send(job)
        for kind, content in pipe:
            if kind == "error":
                raise LabError(content)
            if kind == "result":
                result: _T = content
                return result
            progress(*content)
    raise LabError("The model stopped unexpectedly. The server's terminal shows why.")


class ModelPartners:
    """Works out models' moves in live games. The child starts with the first move, and again if it has died."""

    def __init__(self) -> None:
        self._asked: SimpleQueue[tuple[_Move, Future[Any]] | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._hand_over, name="model partners", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._asked.put(None)
        self._thread.join(timeout=5)

    def ask(self, move: _Move) -> "Future[Any]":
        future: Future[Any] = Future()
        self._asked.put((move, future))
        return future

    def _hand_over(self) -> None:
        child = None
        while asked := self._asked.get():
            move, future = asked
            try:
                if child is None or child.process.poll() is not None:
                    child = _LastingChild()
                child.give(move, future)
            except OSError as error:
                future.set_exception(LabError(f"the model's process could not be reached: {error}"))
        if child:
            child.process.kill()


class _LastingChild:
    def __init__(self) -> None:
        self.process, self._pipe = _start_child("moves")
        self._numbers = count()
        self._unanswered: dict[int, Future[Any]] = {}
        threading.Thread(target=self._listen, daemon=True).start()

    def give(self, move: _Move, future: "Future[Any]") -> None:
        number = next(self._numbers)
        self._unanswered[number] = future
        try:
            self._pipe.send(number, move)
        except (BrokenPipeError, ValueError):  # the second, once `_listen` has closed the pipe
            self._fail(number)

    def _listen(self) -> None:
        with suppress(BrokenPipeError), self.process:
            for number, kind, content in self._pipe:
                if kind == "result":
                    self._unanswered.pop(number).set_result(content)
                else:
                    self._unanswered.pop(number).set_exception(LabError(content))
        for number in list(self._unanswered):
            self._fail(number)

    def _fail(self, number: int) -> None:
        if future := self._unanswered.pop(number, None):  # either thread may get here first
            future.set_exception(LabError("the model's process stopped; the server's terminal shows why"))


def _do_job(parent: _Pipe) -> None:
    (job,) = next(iter(parent))
    try:
        parent.send("result", job(lambda share, stage: parent.send("progress", (share, stage))))
    except LabError as error:
        parent.send("error", str(error))


def _make_moves(parent: _Pipe) -> None:
    """Each move has a thread of its own, so a slow server or a hung plug-in holds up only its own game."""

    def make(number: int, move: _Move) -> None:
        try:
            parent.send(number, "result", move())
        except Exception as error:  # whatever a plug-in raises
            parent.send(number, "error", str(error) if isinstance(error, LabError) else repr(error))

    with suppress(KeyboardInterrupt):
        for message in parent:
            threading.Thread(target=make, args=message, daemon=True).start()
    os._exit(0)  # whatever its threads are doing


def _serve(purpose: str) -> None:
    """All that a child does."""
    if hasattr(os, "nice"):
        os.nice(_NICENESS[purpose])
    gc.set_threshold(10_000)  # at the usual one, collections take a sixth of the time to import a job's libraries
    parent = _Pipe(sys.stdin.buffer, os.fdopen(os.dup(sys.stdout.fileno()), "wb"))
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # whatever a library prints must not reach the pipe
    if purpose == "job":
        _do_job(parent)
    else:
        _make_moves(parent)


if __name__ == "__main__":
    with suppress(BrokenPipeError, KeyboardInterrupt):
        _serve(sys.argv[1])
