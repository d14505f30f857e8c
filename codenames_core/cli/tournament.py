"""The tournament command."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from codenames_core import limits
from codenames_core.cli.models import VectorsOption
from codenames_core.cli.terminal import LanguageOption, ShowProgress, YesOption, say, stop_unless_agreed
from codenames_core.errors import LabError
from codenames_core.language import codes
from codenames_core.resources import has_standard_words, standard_words

if TYPE_CHECKING:
    from codenames_core.game import Board, Layout

_USUAL_GAMES = 100

NamesOption = Annotated[
    list[str] | None,
    typer.Option(
        metavar="[NAME=]METHOD",
        help="A method that plays. NAME= names a variant of it for --set. Default: all that cost nothing to run.",
    ),
]


def tournament(
    spymaster: NamesOption = None,
    guesser: NamesOption = None,
    games: Annotated[
        int | None,
        typer.Option(min=1, max=100_000, help="Games for each pair. Default: 100, or one on each board of --boards."),
    ] = None,
    seed: Annotated[int, typer.Option(min=0, help="Deals the boards, and seeds the random methods.")] = 0,
    vectors: VectorsOption = None,
    guesser_vectors: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME_OR_PATH", help="The guessers' vectors. Default: ones that the spymaster does not read."
        ),
    ] = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="METHOD.KEY=VALUE", help="A parameter. Repeat it for more.")
    ] = None,
    rules: Annotated[str, typer.Option(help="solo, connector, duet, or teams against --opponent.")] = "solo",
    opponent: Annotated[
        str | None,
        typer.Option(metavar="SPYMASTER,GUESSER", help="The other team in --rules teams. Default: hutson,nearest."),
    ] = None,
    boards_file: Annotated[
        Path | None,
        typer.Option("--boards", metavar="FILE", help="A table of boards with their keys, in place of dealt ones."),
    ] = None,
    word_list: Annotated[Path | None, typer.Option("--pool", metavar="FILE", help="The words to deal from.")] = None,
    layout: Annotated[
        str | None, typer.Option(metavar="T,O,N,A", help="Team, opponent, neutral and assassin words, as 9,8,7,1.")
    ] = None,
    max_turns: Annotated[
        int | None,
        typer.Option(min=1, max=limits.TURNS, help="The most turns in a game. Default: 3 in connector, 9 in duet."),
    ] = None,
    cover: Annotated[bool, typer.Option(help="In solo, cover an opponent's word after each turn.")] = True,
    cover_words: Annotated[
        int | None,
        typer.Option(min=0, max=limits.BOARD_WORDS, help="In solo, how many are covered after each turn. Default: 1."),
    ] = None,
    sudden_death: Annotated[
        bool, typer.Option(help="In duet, pick on without clues when the turns run out, until a miss.")
    ] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write every turn to this .csv, .xlsx or .parquet file.")
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="One line of JSON for each pair.")] = False,
    language: LanguageOption = None,
    yes: YesOption = False,
) -> None:
    """Play every spymaster with every guesser over seeded games."""
    import pandas as pd

    from codenames_core.players import GUESSERS, SPYMASTERS, Context, judging, tokens
    from codenames_core.players.seats import Team
    from codenames_core.players.settings import Variant, parse_settings, parse_variants
    from codenames_core.tables.writing.files import TABLE_ENDINGS, check_ending, save, table_file
    from codenames_core.tools.tournament.playing import Format, costs_of, doubts_about, guessing_apart, run
    from codenames_core.tools.tournament.standings import as_text, standing
    from codenames_core.tools.tournament.turn_table import turn_rows
    from codenames_core.vectors.catalogue import clue_vectors

    givers = parse_variants(spymaster or SPYMASTERS.free(), SPYMASTERS.ours)
    pickers = parse_variants(guesser or GUESSERS.free(), GUESSERS.ours)
    rules = rules.lower()
    rivals = [parse_variants([name], ())[0] for name in _opponent(rules, opponent, max_turns)]
    covered = _covered(rules, cover, cover_words)
    if out:
        check_ending(out, TABLE_ENDINGS)
    if out and not out.parent.is_dir():
        raise LabError(f"{out} cannot be written: there is no such folder.")
    parameters, progress = parse_settings(settings or (), depth=3), ShowProgress()
    playing = {name for variant in (*givers, *pickers, *rivals) for name in (variant.name, variant.method)}
    for name, method_parameters in parameters.items():
        if name not in playing or not isinstance(method_parameters, dict):
            raise LabError(f"--set takes METHOD.KEY=VALUE, such as somers.c=3, and no method '{name}' is playing.")
    language = language or codes.ENGLISH
    giving = Context(vectors or clue_vectors(language), seed, progress, language=language)

    def team(giver: Variant, picker: Variant) -> Team | None:
        """The two as a team, or None if its guesser would need vectors that we do not have."""
        gives = SPYMASTERS.build(giver.method, giver.parameters(parameters))
        picks = GUESSERS.build(picker.method, picker.parameters(parameters))
        for variant, method in ((giver, gives), (picker, picks)):
            try:
                method.check_complete()
            except LabError as error:
                raise LabError(f"'{variant.name}' cannot play: {error}") from None
        gives.check_vectors(giving)
        guessing = giving.but(vectors=guesser_vectors) if guesser_vectors else guessing_apart(gives, picks, giving)
        return Team(gives, picks, giving, guessing, (giver.name, picker.name)) if guessing else None

    if boards_file and (word_list or layout):
        raise LabError("--boards gives the words and the keys, so --pool and --layout do not apply.")
    boards = _boards(boards_file, rules, language) if boards_file else []
    words = sorted({word for board in boards for word in board.words}) or _pool(word_list, language)
    games = games or len(boards) or _USUAL_GAMES
    rival = team(*rivals) if rivals else None
    pairs = [team(giver, picker) for giver in givers for picker in pickers]
    teams = [pair for pair in pairs if pair]
    lack = judging.lack_of_vectors(language, "with --guesser-vectors")
    if not teams or (rivals and not rival):
        raise LabError(f"Nothing was played, because {lack}.")
    if len(teams) < len(pairs):
        say(f"Only {len(teams)} of the {len(pairs)} pairs play. In the others, {lack}.")
    form = Format(rules, _layout(layout) if layout else None, words, max_turns, covered, rival, sudden_death, boards)
    standings, rows = [], []
    stop_unless_agreed(costs_of(teams, games, form), yes)
    with tokens.reported(say):
        for pair, played in zip(teams, run(teams, games, seed, progress, form), strict=True):
            standings.append(standing(pair, played))
            rows += list(turn_rows(played)) if out else []
    say(*(f"Caution: {doubt}." for doubt in doubts_about(teams, words)))
    print("\n".join(json.dumps(each.to_dict()) for each in standings) if as_json else as_text(standings))
    if out:
        save(out, table_file(pd.DataFrame(rows), out.suffix, "turns"))


def _boards(file: Path, rules: str, language: str) -> "list[Board]":
    from codenames_core.tables import read_boards_file
    from codenames_core.tools.tournament.playing import boards_to_play

    read = read_boards_file(file, language)
    say(*read.reading.summary())
    return boards_to_play(read.boards, rules)


def _pool(file: Path | None, language: str) -> Sequence[str]:
    from codenames_core.tables.reading.word_lists import read_word_list

    if file:
        return read_word_list(file, language=language).words
    if not has_standard_words(codes.base(language)):
        raise LabError(f"We have no pool of {codes.name(language)} words. Give one with --pool.")
    return standard_words(codes.base(language))


def _covered(rules: str, cover: bool, cover_words: int | None) -> int:
    """How many of the opponent's words are covered after each turn."""
    if cover_words is None:
        return int(cover)
    if rules != "solo":
        raise LabError("--cover-words is for --rules solo.")
    if cover_words and not cover:
        raise LabError("Give --cover-words or --no-cover, not both.")
    return cover_words


def _opponent(rules: str, named: str | None, max_turns: int | None) -> list[str]:
    """The names of the opponent's spymaster and guesser, if the rules have an opponent."""
    from codenames_core.game.rules import NAMES

    if rules not in NAMES:
        raise LabError(f"--rules is one of {', '.join(NAMES)}, not '{rules}'.")
    if rules != "teams":
        if named:
            raise LabError("--opponent is for --rules teams.")
        return []
    names = [name.strip().lower() for name in (named or "hutson,nearest").split(",")]
    if len(names) != 2:
        raise LabError("--opponent takes a spymaster and a guesser, such as hutson,nearest.")
    if max_turns:
        raise LabError("Two teams play until one wins, so --max-turns does not apply.")
    return names


def _layout(typed: str) -> "Layout":
    from codenames_core.game import Layout

    sizes = [int(size) for size in re.split(r"[,/]", typed) if size.strip().isdecimal()]
    if len(sizes) != 4 or len(re.split(r"[,/]", typed)) != 4 or not 0 < sizes[0] < sum(sizes) <= limits.BOARD_WORDS:
        raise LabError(
            f"--layout takes the numbers of team, opponent, neutral and assassin words, such as 9,8,7,1: "
            f"{limits.BOARD_WORDS} at most in all, with some for the team and some not."
        )
    return Layout(*sizes)
