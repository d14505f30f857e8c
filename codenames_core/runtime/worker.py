"""Running model work in a child process of low priority, so that it never slows participants down."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, TypeVar

from codenames_core.errors import LabError
from codenames_core.progress import Progress

_T = TypeVar("_T")


def start_child(module: str) -> "subprocess.Popen[bytes]":
    # Not multiprocessing: forking a threaded server is unsafe, and spawning re-imports Streamlit's __main__.
    folders = [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH", "")]
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(filter(None, folders))},
    )


def pipe_to_parent(niceness: int) -> IO[bytes]:
    """The first thing that a child does."""
    if hasattr(os, "nice"):
        os.nice(niceness)
    parent = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())  # whatever a library prints must not reach the pipe
    return parent


def in_child_process(task: Callable[[Progress], _T], progress: Progress) -> _T:
    with start_child(__name__) as child:
        assert child.stdin and child.stdout
        with suppress(EOFError, BrokenPipeError):
            pickle.dump(task, child.stdin)
            child.stdin.close()
            while True:
                kind, content = pickle.load(child.stdout)
                if kind == "progress":
                    progress(*content)
                elif kind == "error":
                    raise LabError(content)
                else:
                    result: _T = content
                    return result
    raise LabError("The model stopped unexpectedly. The server's terminal shows why.")


def _serve() -> None:
    parent = pipe_to_parent(niceness=19)

    def send(kind: str, content: object) -> None:
        pickle.dump((kind, content), parent)
        parent.flush()

    task = pickle.load(sys.stdin.buffer)
    try:
        send("result", task(lambda share, stage: send("progress", (share, stage))))
    except LabError as error:
        send("error", str(error))


if __name__ == "__main__":
    with suppress(BrokenPipeError, KeyboardInterrupt):
        _serve()
