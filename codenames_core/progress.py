"""How slow work is run, and how it reports on itself."""

from collections.abc import Callable
from typing import Any, TypeVar

_T = TypeVar("_T")
Progress = Callable[[float, str], None]
"""Called with the share done of the current stage, from 0 to 1, and the stage's name."""
Runner = Callable[[Callable[[Progress], Any], Progress], Any]
"""Runs a task, which must be picklable, and returns its result."""


def silent(share: float, stage: str) -> None:
    """Report nothing."""


def in_this_process(task: Callable[[Progress], _T], progress: Progress) -> _T:
    return task(progress)
