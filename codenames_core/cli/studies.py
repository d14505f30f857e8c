"""Commands about studies: create, import, results, export."""

import json
import sys
from base64 import b64decode, b64encode
from pathlib import Path
from typing import Annotated, Any

import typer

from codenames_core.cli.terminal import DatabaseOption, in_database, is_file, say
from codenames_core.errors import LabError
from codenames_core.resources import default_database

StudyArgument = Annotated[str, typer.Argument(metavar="STUDY", help="The study's name.")]
RuleOption = Annotated[str | None, typer.Option(help="What the file's answers were made under: fixed or stop_at_miss.")]
MaxGuessesOption = Annotated[
    str | None, typer.Option(help="Under stop_at_miss: a whole number, or number+1. Default: the clue's number.")
]


def create(
    protocol: Annotated[str, typer.Argument(help="A preset's name, or a TOML file.")],
    name: Annotated[str | None, typer.Option(help="Default: the protocol's name.")] = None,
    seed: Annotated[
        int | None, typer.Option(help="Deals the boards. Default: the protocol's, or a random one.")
    ] = None,
    clues: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A table of clues, which gives the boards and conditions.")
    ] = None,
    db: DatabaseOption = None,
) -> None:
    """Create a study with its boards and model clues, and print its name."""
    from codenames_core.protocol.file import changed, read_protocol, reading_of
    from codenames_core.study import from_clues

    read = read_protocol(protocol)
    if seed is not None:
        read = changed(read, {"seed": seed})
        if read.board:
            say("The protocol lists its boards, so the seed does not change them.")
    table = from_clues.read(clues) if clues else None
    say(str(from_clues.reading(read, table) if table else reading_of(read)))
    data = b64encode(table.data).decode() if table else None
    made = in_database(db, "create", may_create=True, protocol=read.model_dump(mode="json"), name=name, clues=data)
    say(*made["messages"])
    print(made["name"])
    raise typer.Exit(made["failed"])


def import_answers(
    file: Annotated[Path, typer.Argument(help="A table of answers, or a study's zip.")],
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
    db: DatabaseOption = None,
) -> None:
    """Store answers collected elsewhere as a study."""
    from codenames_core.tables.source import read_bytes

    files = {key: b64encode(read_bytes(path)).decode() for key, path in (("file", file), ("clues", clues)) if path}
    options = {"name": name, "skip_bad_rows": skip_bad_rows, "rule": rule, "max_guesses": max_guesses}
    say(*in_database(db, "import_answers", may_create=True, **files, **options))


def results(
    sources: Annotated[list[str], typer.Argument(metavar="STUDY_OR_FILE...", help="Names, or tables of answers.")],
    as_json: Annotated[bool, typer.Option("--json", help="One line of JSON for each argument.")] = False,
    measure: Annotated[str, typer.Option(help="The measure on which conditions are compared.")] = "correct",
    rule: RuleOption = None,
    max_guesses: MaxGuessesOption = None,
    db: DatabaseOption = None,
) -> None:
    """Show each condition against chance and against the others."""
    failed = False
    for source in sources:
        try:
            found = _results(source, measure, db, rule, max_guesses)
        except LabError as error:
            failed = True
            say(f"{source}: {error}" if len(sources) > 1 else str(error))
            if as_json and len(sources) > 1:  # keeps the lines in step with the arguments
                print(json.dumps({"error": str(error)}))
            continue
        heading = f"# {source}\n\n" if len(sources) > 1 else ""
        print(json.dumps(found["figures"], allow_nan=False) if as_json else f"{heading}{found['text']}\n")
    raise typer.Exit(failed)


def _results(source: str, measure: str, db: Path | None, rule: str | None, max_guesses: str | None) -> Any:
    from codenames_core.api import results_of_file
    from codenames_core.runtime.commands import described

    if is_file(source, db):
        return described(results_of_file(source, measure=measure, rule=rule, max_guesses=max_guesses))
    if rule or max_guesses:
        raise LabError(
            "--rule and --max-guesses are for files. A study's answers keep the rule that they were stored with."
        )
    return in_database(db, "results", name=source, measure=measure)


def export(
    study: StudyArgument,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Ending in .csv, .xlsx, .parquet, .html or .zip. Default: standard output."),
    ] = None,
    table: Annotated[
        str | None,
        typer.Option(help="answers, games, guesses, clues, boards, participants, consents, model_answers or codebook."),
    ] = None,
    db: DatabaseOption = None,
) -> None:
    """Write a study's answers, another of its tables, its report, or all of it as a zip."""
    from codenames_core.tables.write import save

    if out and out.resolve() == (db or default_database()).resolve():
        raise LabError(f"{out} is the database itself. Choose another file.")
    data = b64decode(in_database(db, "export", name=study, suffix=out.suffix if out else "", table=table))
    if out:
        save(out, data)
        say(f"Wrote {out}.")
    else:
        sys.stdout.write(data.decode("utf-8-sig"))
