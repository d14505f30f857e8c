"""Commands that store studies and keep them safe: create, import, backup and restore."""

from base64 import b64encode
from pathlib import Path
from typing import Annotated

import typer

from codenames_core.cli.terminal import (
    ClueOriginOption,
    DatabaseOption,
    LanguageOption,
    YesOption,
    agrees_to_spend,
    in_database,
    is_in_terminal,
    say,
    sent,
)
from codenames_core.errors import LabError
from codenames_core.resources import default_database

RuleOption = Annotated[str | None, typer.Option(help="The guessing rule of a file's answers: fixed or stop_at_miss.")]
MaxGuessesOption = Annotated[
    str | None,
    typer.Option(help="The most picks under stop_at_miss: a whole number, or number+1. Default: the number."),
]


def create(
    protocol: Annotated[str, typer.Argument(help="A preset's name, or a TOML file.")],
    name: Annotated[str | None, typer.Option(help="The study's name. Default: the protocol's.")] = None,
    seed: Annotated[
        int | None, typer.Option(help="The seed that deals the boards. Default: the protocol's, or a random one.")
    ] = None,
    clues: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A table of clues, or published:NAME. It gives the boards and conditions."),
    ] = None,
    clue_origin: ClueOriginOption = None,
    allow_empty_cells: Annotated[
        bool, typer.Option("--allow-empty-cells", help="Let it open although a condition has no clue on some boards.")
    ] = False,
    language: LanguageOption = None,
    db: DatabaseOption = None,
    yes: YesOption = False,
) -> None:
    """Create a study with its boards and model clues, and print its name."""
    from codenames_core.protocol import changed, read_protocol, reading_of
    from codenames_core.study import from_clues

    if clue_origin and not clues:
        raise LabError("--clue-origin is about a table of clues. Give one with --clues.")
    read = read_protocol(protocol, language or from_clues.own_language(clues))
    if seed is not None:
        read = changed(read, {"seed": seed})
        if read.board:
            say("The protocol lists its boards, so the seed does not change them.")
    if allow_empty_cells:
        read = changed(read, {"guessing": {"allow_empty_cells": True}})
    table = from_clues.read(clues, read.language, clue_origin or "") if clues else None
    say(str(from_clues.trial(read, table).reading if table else reading_of(read)))
    data = b64encode(table.data).decode() if table else None
    fields = read.model_dump(mode="json")
    # A running app would do the spending, with its own key and server, so it is the one to name them.
    costs = [] if table else in_database(db, "costs_of", may_create=True, protocol=fields)
    if read.games:  # nothing is spent until the study is opened
        say(*costs)
    must_agree = bool(costs) and not read.games
    may_spend = must_agree and agrees_to_spend(costs, yes)
    of_table = {"clues": data, "clue_origin": clue_origin or ""}
    made = in_database(db, "create", may_create=True, protocol=fields, name=name, may_spend=may_spend, **of_table)
    say(*made["messages"])
    print(made["name"])
    if must_agree and not may_spend and not is_in_terminal():
        raise LabError("Nothing was spent, so those clues are missing. Give --yes, or make them on the Clues page.")
    raise typer.Exit(made["failed"])


def import_answers(
    file: Annotated[Path, typer.Argument(help="A table of answers, a study's zip, or published:NAME.")],
    name: Annotated[str, typer.Option(help="The name of the new study.")],
    skip_bad_rows: Annotated[bool, typer.Option("--skip-bad-rows", help="Store the rows that can be used.")] = False,
    rule: RuleOption = None,
    max_guesses: MaxGuessesOption = None,
    clues: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="A table of clues: credit each answer to every condition that gave its clue."
        ),
    ] = None,
    language: LanguageOption = None,
    db: DatabaseOption = None,
) -> None:
    """Store answers collected elsewhere as a study."""
    files = {key: sent(path) for key, path in (("file", file), ("clues", clues)) if path}
    options = {
        "name": name,
        "skip_bad_rows": skip_bad_rows,
        "rule": rule,
        "max_guesses": max_guesses,
        "language": language,
    }
    say(*in_database(db, "import_answers", may_create=True, **files, **options))


def backup(
    to: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Where to put the copy. Default: the backup folder in Settings."),
    ] = None,
    db: DatabaseOption = None,
) -> None:
    """Copy the database, and print the copy's path."""
    print(in_database(db, "backup", folder=str(to.resolve()) if to else None))


def restore(
    file: Annotated[Path, typer.Argument(help="A backup: its path, or its name in the backup folder.")],
    study: Annotated[str | None, typer.Option(metavar="NAME", help="Restore only this study.")] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would be lost.")] = False,
    db: DatabaseOption = None,
) -> None:
    """Restore every study, or one, from a backup. The present data are backed up first."""
    from codenames_core.store.backups.restoring import located, set_aside_if_damaged

    database = db or default_database()
    file = located(database.resolve(), file).resolve()
    if not dry_run and (aside := set_aside_if_damaged(database, file)):
        say(f"The database could not be opened, and has been moved to {aside}.")
    if dry_run:
        say(*in_database(db, "restore_losses", file=str(file), study=study) or ["Nothing would be lost."])
    else:
        say(*in_database(db, "restore", may_create=True, file=str(file), study=study))
