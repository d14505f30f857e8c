"""Commands that run a model over a table: clue and guess, and the listener's rate and calibrate."""

import json
import sys
from base64 import b64decode
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from codenames_core.cli.terminal import (
    ClueOriginOption,
    DatabaseOption,
    LanguageOption,
    ShowProgress,
    YesOption,
    in_database,
    is_file,
    say,
    stop_unless_agreed,
)
from codenames_core.language.codes import ENGLISH

VectorsOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME_OR_PATH",
        help="The word vectors: minilm (the default in English), e5-small, multilingual, glove-6b, glove-42b, "
        "glove-840b, a file, a spaCy pipeline's folder, or a model on the Hugging Face hub as OWNER/NAME. "
        "Repeat it for a blend.",
    ),
]
SeedOption = Annotated[int, typer.Option(min=0, help="The seed of the random methods.")]
SetOption = Annotated[list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="A parameter of the method.")]


def _asking(yes: bool) -> Callable[[str], None]:
    return lambda cost: stop_unless_agreed([cost], yes)


def clue(
    file: Annotated[Path, typer.Argument(help="A table of boards.")],
    spymaster: Annotated[str, typer.Option(metavar="NAME", help="The method that gives the clues.")],
    number: Annotated[
        int | None, typer.Option(min=1, help="Targets for each clue. Default: the method's choice.")
    ] = None,
    top: Annotated[int, typer.Option(min=1, help="Clues for each board, best first.")] = 1,
    vectors: VectorsOption = None,
    seed: SeedOption = 0,
    settings: SetOption = None,
    no_filter: Annotated[
        bool, typer.Option("--no-filter", help="Draw on the 50,000 commonest tokens, not just dictionary words.")
    ] = False,
    language: LanguageOption = None,
    yes: YesOption = False,
) -> None:
    """Give a model's clues for each board."""
    from codenames_core.players import Context, registry, tokens
    from codenames_core.players.settings import parse_settings
    from codenames_core.tables.writing.files import csv_text
    from codenames_core.tools.model_tables import clue_table
    from codenames_core.vectors.catalogue import clue_vectors

    method = registry.spymaster(spymaster.lower(), parse_settings(settings or ()))
    language = language or ENGLISH
    names = vectors or clue_vectors(language)
    context = Context(names, seed, ShowProgress(), vocabulary="all" if no_filter else "lemmas", language=language)
    with tokens.reported(say):
        sys.stdout.write(csv_text(clue_table(file, method, number, top, context, say, _asking(yes))))


def guess(
    file: Annotated[Path, typer.Argument(help="A table of clues.")],
    guesser: Annotated[str, typer.Option(metavar="NAME", help="The method that guesses.")],
    vectors: VectorsOption = None,
    seed: SeedOption = 0,
    settings: SetOption = None,
    language: LanguageOption = None,
    yes: YesOption = False,
) -> None:
    """Give a model's guesses for each clue."""
    from codenames_core.players import Context, registry, tokens
    from codenames_core.players.settings import parse_settings
    from codenames_core.tables.writing.files import csv_text
    from codenames_core.tools.model_tables import guess_table

    method = registry.guesser(guesser.lower(), parse_settings(settings or ()))
    context = Context(vectors, seed, ShowProgress(), language=language or ENGLISH)
    with tokens.reported(say):
        sys.stdout.write(csv_text(guess_table(file, method, context, say, _asking(yes), keeps_vectors=bool(vectors))))


def rate(
    file: Annotated[Path, typer.Argument(help="A table of clues.")],
    vectors: VectorsOption = None,
    settings: SetOption = None,
    clue_origin: ClueOriginOption = None,
    language: LanguageOption = None,
) -> None:
    """Predict how people would do with each clue."""
    from codenames_core.players import Context, Listener
    from codenames_core.players.registry import guesser
    from codenames_core.players.settings import parse_settings
    from codenames_core.tables.writing.files import csv_text
    from codenames_core.tools.model_tables import rate_table

    listener = guesser(Listener.name, parse_settings(settings or ()))
    assert isinstance(listener, Listener)
    context = Context(vectors, progress=ShowProgress(), language=language or ENGLISH)
    rated = rate_table(file, listener, context, say, keeps_vectors=bool(vectors), clue_origin=clue_origin or "")
    sys.stdout.write(csv_text(rated))


def calibrate(
    source: Annotated[str, typer.Argument(metavar="STUDY_OR_FILE", help="A study's name, or a table of answers.")],
    vectors: VectorsOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="One line of JSON.")] = False,
    language: LanguageOption = None,
    db: DatabaseOption = None,
) -> None:
    """Refit the listener on people's answers, and show predicted against observed."""
    from codenames_core.errors import count
    from codenames_core.tables import published
    from codenames_core.tables.reading.study_file import language_of, read_for_analysis
    from codenames_core.tools import calibration

    if is_file(source, db):
        language = language or language_of(source)
        file = read_for_analysis(source, language=language)
        answers = file.answers
        if data_set := published.named_by(source):
            say(data_set.credit)
        if skipped := len(file.reading.skipped):
            say(f"Left out {count(skipped, 'unusable or repeated row')}, which an import lists.")
    else:
        language = language or in_database(db, "language_of", name=source)
        exported = b64decode(in_database(db, "export", name=source, suffix=".csv", table=None))
        answers = read_for_analysis(exported).answers
    found = calibration.calibrate(answers, tuple(vectors or ()), ShowProgress(), language or ENGLISH)
    say(*found.notes)
    if as_json:
        tables = {name: getattr(found, name).to_dict("records") for name in ("bands", "clues")}
        print(json.dumps({**vars(found), **tables, "r": found.r}, allow_nan=False))
    else:
        flags = " ".join(f"--set {name}={weight:g}" for name, weight in found.weights.items())
        use = f"To use these weights (pragmatic takes all but the last): {flags}"
        print(found.summary(), found.band_table().to_string(index=False), use, sep="\n\n")
