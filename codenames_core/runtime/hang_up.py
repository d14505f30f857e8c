"""Ending in good order when the terminal is closed."""

import os
import signal
import sys


def stop_as_if_asked() -> None:
    """The server stops cleanly on SIGTERM, with a last backup, but SIGHUP would kill it. Under nohup it runs on."""
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
        signal.signal(signal.SIGHUP, _hung_up)


def _hung_up(*_: object) -> None:
    nowhere = os.open(os.devnull, os.O_WRONLY)
    for stream in (sys.stdout, sys.stderr):  # writing to a terminal that has gone raises an error
        os.dup2(nowhere, stream.fileno())
    signal.raise_signal(signal.SIGTERM)
