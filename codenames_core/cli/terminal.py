"""What the commands share: options, messages on standard error, and asking before spending."""

import os
import sys
from base64 import b64encode
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, Any, Literal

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
ClueOriginOption = Annotated[
    Literal["human", "model"] | None,
    typer.Option(metavar="WHO", help="Who gave the clues of the rows that have no clue_origin: human or model."),
]


YesOption = Annotated[
    bool, typer.Option("--yes", help="Agree to what a language model may cost. Without it, a script spends nothing.")
]


def say(*lines: str) -> None:
    for line in lines:
        print(line, file=sys.stderr)


def agrees_to_spend(costs: Iterable[str], yes: bool) -> bool:
    """Shows the costs. Only `--yes`, or a yes that is typed in a terminal, agrees to them."""
    say(*costs)
    return yes or (is_in_terminal() and typer.confirm("Go ahead?", err=True))


def stop_unless_agreed(costs: Iterable[str], yes: bool) -> None:
    """Raises unless the user agrees to the costs. If there are none, nobody is asked."""
    lines = list(filter(None, costs))
    if lines and not agrees_to_spend(lines, yes):
        raise LabError("Nothing was spent. To agree to that cost, run the command again with --yes.")


def is_in_terminal() -> bool:
    return bool(sys.stdin and sys.stdin.isatty())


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
    """Whether an argument names a file or a published data set. Otherwise it is taken for a study's name."""
    from codenames_core.tables import published

    if published.named_by(source):
        return True
    if os.path.exists(source) and not os.path.isdir(source):  # noqa: PTH110, PTH112  # Path raises on long names
        return True
    path = database or default_database()
    if not path.exists():
        raise LabError(f"There is no file '{source}', and no database at {path} that could hold such a study.")
    return False


def sent(source: str | Path) -> str:
    """A table as a command takes it to the database: a published data set's name, or else a file's base64."""
    from codenames_core.tables import published
    from codenames_core.tables.reading.source import read_bytes

    return str(source).lower() if published.named_by(source) else b64encode(read_bytes(source)).decode()


def in_database(database: Path | None, command: str, *, may_create: bool = False, **arguments: object) -> Any:
    from codenames_core.runtime import relay

    path = database or default_database()
    if not may_create and not path.exists():
        raise LabError(f"There is no database at {path}. Run this where your studies are, or give --db FILE.")
    return relay.run(path, command, ShowProgress(), **arguments)
