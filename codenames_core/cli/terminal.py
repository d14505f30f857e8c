"""What the commands share: the database option, and messages on standard error."""

import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from codenames_core.errors import LabError
from codenames_core.resources import default_database

DatabaseOption = Annotated[
    Path | None,
    typer.Option("--db", metavar="FILE", help="The database. Default: $CODENAMES_LAB_DB, or codenames.duckdb."),
]


def _language_code(typed: str | None) -> str | None:
    from codenames_core.language import codes

    return typed and codes.checked(typed)


LanguageOption = Annotated[
    str | None,
    typer.Option(metavar="CODE", callback=_language_code, help="The language of the words, such as de or pt-BR."),
]


def say(*lines: str) -> None:
    for line in lines:
        print(line, file=sys.stderr)


class ShowProgress:
    """Names each stage once, and on a terminal counts its per cent."""

    def __init__(self) -> None:
        self._stage = ""

    def __call__(self, share: float, stage: str) -> None:
        if stage != self._stage:
            self._stage = stage
            say(f"{stage}...")
        if sys.stderr.isatty():
            print(f"{share:4.0%}" if share < 1 else "    ", end="\r", file=sys.stderr, flush=True)


def is_file(source: str, database: Path | None) -> bool:
    """For an argument that is either a file or a study's name."""
    if os.path.exists(source) and not os.path.isdir(source):  # noqa: PTH110, PTH112  # Path raises on long names
        return True
    path = database or default_database()
    if not path.exists():
        raise LabError(f"There is no file '{source}', and no database at {path} that could hold such a study.")
    return False


def in_database(database: Path | None, command: str, *, may_create: bool = False, **arguments: object) -> Any:
    from codenames_core.runtime import relay

    path = database or default_database()
    if not may_create and not path.exists():
        raise LabError(f"There is no database at {path}. Run this where your studies are, or give --db FILE.")
    return relay.run(path, command, ShowProgress(), **arguments)
