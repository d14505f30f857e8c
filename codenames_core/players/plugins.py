"""Researchers' own methods, from installed packages and from what CODENAMES_LAB_PLUGINS lists.

Both are set on the researcher's machine. Nothing in a protocol or any other file decides what is imported.
"""

import importlib.util
import inspect
import logging
import os
import re
import sys
import traceback
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, partial
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType

from codenames_core.errors import LabError
from codenames_core.players.base import Guesser, Player, Spymaster

GROUP = "codenames_lab.players"
VARIABLE = "CODENAMES_LAB_PLUGINS"


@dataclass
class Plugins:
    methods: dict[str, type[Player]] = field(default_factory=dict)
    problems: list[str] = field(default_factory=list)
    """A faulty plug-in is reported and left out, so that it cannot take a live study down."""


def load(kind: type[Player], taken: Collection[str]) -> Plugins:
    """The methods of one kind, but for those whose name is `taken`."""
    return _of_kind(os.environ.get(VARIABLE, ""), kind, frozenset(taken))


@cache
def _of_kind(listed: str, kind: type[Player], taken: frozenset[str]) -> Plugins:
    classes, problems = _imported(listed)
    found = Plugins(problems=list(problems))
    for method in classes:
        if issubclass(method, kind) and (
            method.name in taken or found.methods.setdefault(method.name, method) != method
        ):
            found.problems.append(f"The plug-in {method.__name__} was left out: the name '{method.name}' is taken.")
            logging.getLogger(__name__).warning(found.problems[-1])
    return found


@cache
def _imported(listed: str) -> tuple[list[type[Player]], list[str]]:
    loaders: list[tuple[str, Callable[[], object]]] = [(e.value, e.load) for e in entry_points(group=GROUP)]
    items = dict.fromkeys(filter(None, map(str.strip, listed.split(os.pathsep))))
    loaders += [(item, partial(_import, item)) for item in items]
    classes, problems = [], []
    for label, loader in loaders:
        try:
            classes += _methods_in(loader())
        except (Exception, SystemExit) as error:  # whatever the researcher's code raises
            problems.append(f"The plug-in {label} was left out: {_explained(error)}")
            logging.getLogger(__name__).warning(problems[-1])
    return classes, problems


def _import(item: str) -> ModuleType:
    if not item.endswith(".py"):
        return import_module(item)
    path = Path(item).expanduser().resolve()
    spec = importlib.util.spec_from_file_location(f"codenames_plugin_{path.stem}", path)
    if not (path.is_file() and spec and spec.loader):
        raise LabError("there is no such file.")
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _methods_in(source: object) -> list[type[Player]]:
    """A class, or the classes in a module that give themselves a name."""
    members = vars(source).values() if isinstance(source, ModuleType) else [source]
    methods: list[type[Player]] = [
        member
        for member in members
        if isinstance(member, type) and issubclass(member, Spymaster | Guesser)
        if "name" in vars(member) and not _is_ours(member)
    ]
    if not methods:
        raise LabError('it has no subclass of Spymaster or Guesser with a line such as name = "mine".')
    for method in methods:
        if not re.fullmatch(r"[a-z][a-z0-9_-]{0,39}", str(method.name)):
            raise LabError(f"the name '{method.name}' must be lower-case letters, digits, - and _.")
        if inspect.isabstract(method):
            raise LabError(f"{method.__name__} lacks the method {', '.join(method.__abstractmethods__)}.")
        if required := [name for name, parameter in method.model_fields.items() if parameter.is_required()]:
            raise LabError(f"{method.__name__}'s parameter '{required[0]}' needs a default.")
    return methods


def _is_ours(method: type) -> bool:
    return method.__module__.startswith("codenames_core.")


@contextmanager
def blaming(method: Player) -> Iterator[None]:
    """Turns a crash in a researcher's own method into an error that says where it was."""
    try:
        yield
    except Exception as error:
        if isinstance(error, LabError) or _is_ours(type(method)):
            raise
        home = getattr(sys.modules.get(type(method).__module__), "__file__", None)
        raise LabError(f"The plug-in {method.name} failed: {_explained(error, home)}") from error


def _explained(error: BaseException, home: str | None = None) -> str:
    if isinstance(error, LabError):
        return str(error)
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith("<")]
    last = [frame for frame in frames if frame.filename == home] or frames
    known = not last or last[-1].filename in (__file__, importlib.__file__)
    place = "" if known else f" ({Path(last[-1].filename).name}, line {last[-1].lineno})"
    return f"{type(error).__name__}: {error}{place}."
