"""Running a spymaster, a guesser or the listener over a table, row by row and in order."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import cache

import pandas as pd

from codenames_core.game import Board, Clue
from codenames_core.language.words import join
from codenames_core.players import Context, Guesser, Listener, NoMoveError, Player, Spymaster, judging
from codenames_core.players.judging import Judge
from codenames_core.players.listener.guesser import Rating, caveats
from codenames_core.players.listener.origins import with_likely_origins
from codenames_core.players.moves import Recorded, Warn, failure, give_clues, recorded_guesses
from codenames_core.tables import Source, cells, columns
from codenames_core.tables.reading.records import BoardParser, Row, parse_clue, parse_rows, read_table

# These describe someone's answer to the old clue, or how it was made, and would be false of the new one.
_ABOUT_THE_ANSWER = {*columns.ANSWER, *columns.RECORDED, *columns.COMPUTED, "guesser_details"} - {"participant"}
_CLUED = ("clue", "number", "targets", "score", "fallback", "clue_giver", "clue_origin", "clue_details")
_GUESSED = ("guesses", "origin", "guesser", "excluded", "guesser_details")
_NO_CLUE = "the clue is empty, or its number is 0"
_WHERE_TO_CHOOSE = "with --vectors"
_ROWS_SHOWN = 5

Ask = Callable[[str], None]
"""Is told what the work could cost before any is done, and raises LabError to stop it."""


def _ask_first(ask: Ask, method: Player, moves: int) -> None:
    method.check_complete()
    if moves:
        ask(method.spending(moves))


def clue_table(
    source: Source, method: Spymaster, number: int | None, top: int, context: Context, warn: Warn, ask: Ask
) -> pd.DataFrame:
    """Each board's `top` clues. A row's `targets` fix the targets; its `number` applies unless one is given."""
    sheet = read_table(source, ["words"], language=context.language)
    parser = BoardParser(sheet)

    def parse(row: Mapping[str, str]) -> tuple[Board, int | None]:
        board = parser(row)
        return board, number or cells.whole_number("number", row.get("number", ""), len(board.words))

    @cache
    def solve(board: Board, size: int | None) -> tuple[Sequence[Clue], list[str]]:
        notes: list[str] = []
        try:
            return give_clues(method, board, size, context, notes.append, top), notes
        except NoMoveError as error:
            failures = [failure(method, error)] if error.details else []
            return failures, [f"no clue, because {error}"]

    out: list[dict[str, object]] = []
    rows = parse_rows(sheet, parse)[0]
    _ask_first(ask, method, len({row.value for row in rows}))
    for row in rows:
        clues, notes = solve(*row.value)
        for note in notes:
            warn(_about_rows([row.number], note))
        if not clues or not clues[0].word:
            record = json.dumps(clues[0].details, ensure_ascii=False) if clues else ""
            blanks = {name: "" for name in _CLUED if name != "targets"}
            out.append({**row.cells, **blanks, "clue_details": record})
            continue
        for clue in clues:
            made = {
                "clue": clue.word,
                "number": clue.number,
                "targets": join(clue.targets),
                "score": None if clue.details["score"] is None else round(clue.details["score"], 6),
                "fallback": str(clue.details["fallback"]).lower(),
                "clue_giver": clue.giver,
                "clue_origin": clue.origin,
                "clue_details": json.dumps(clue.details, ensure_ascii=False),
            }
            out.append({**row.cells, **made})
    return _frame(out, sheet.columns, {*_ABOUT_THE_ANSWER, *vars(Rating())}, _CLUED)


def _clue_rows(source: Source, language: str) -> tuple[Sequence[str], Sequence[Row[tuple[Board, Clue | None]]]]:
    """The table's columns, and its rows. A row has no clue if that cell is empty or its number is 0."""
    sheet = read_table(source, ["words", "clue"], language=language)
    parser = BoardParser(sheet)

    def parse(row: Mapping[str, str]) -> tuple[Board, Clue | None]:
        board = parser(row)
        clue = parse_clue(row, board) if row["clue"] else None
        return board, clue if clue and clue.number else None

    return sheet.columns, parse_rows(sheet, parse)[0]


def guess_table(
    source: Source, method: Guesser, context: Context, warn: Warn, ask: Ask, *, keeps_vectors: bool
) -> pd.DataFrame:
    """Each clue's guesses. A row that the model cannot answer stays, with the reason in `excluded`.

    Unless it `keeps_vectors`, the guesser reads vectors that none of the clues was made with.
    """
    given, rows = _clue_rows(source, context.language)
    clues = [row.value[1] for row in rows if row.value[1]]
    _ask_first(ask, method, len(clues))
    judge = Judge(context.vectors)
    if not keeps_vectors and method.contexts(context):
        judge = judging.for_clues(clues, context.language)
    judging_context = _context_of(judge, context, warn)

    @cache
    def guess(words: tuple[str, ...], word: str, number: int) -> Recorded:
        return recorded_guesses(method, words, word, number, judging_context)

    out: list[dict[str, object]] = []
    for row in rows:
        board, clue = row.value
        if clue is None:
            answer = Recorded("", _NO_CLUE, "")
        elif judge.refuses(clue, context.language):
            answer = Recorded("", judging.lack_of_vectors(context.language, _WHERE_TO_CHOOSE), "")
        else:
            answer = guess(board.words, clue.word, clue.number)
        if answer.note:
            warn(_about_rows([row.number], answer.note if answer.guesses else f"no guesses, because {answer.note}"))
        excluded = "" if answer.guesses else answer.note
        made = (answer.guesses, "model", method.label, excluded, answer.details)
        out.append({**row.cells, **dict(zip(_GUESSED, made, strict=True))})
    return _frame(out, given, _ABOUT_THE_ANSWER - {"clue_details", "clue_flag"}, _GUESSED)


def rate_table(
    source: Source, listener: Listener, context: Context, warn: Warn, *, keeps_vectors: bool, clue_origin: str = ""
) -> pd.DataFrame:
    """What the listener predicts for each clue. Every column of the input stays.

    Unless it `keeps_vectors`, the listener rates each clue on vectors that the clue was not made with.
    `clue_origin` is for the rows that have none.
    """
    context_of = cache(lambda judge: _context_of(judge, context, warn))

    @cache
    def rate(
        judge: Judge, board: Board, word: str, number: int, targets: tuple[str, ...], giver: str, origin: str
    ) -> tuple[Rating, list[str]]:
        if judge.is_last_resort:
            return Rating(), [f"no rating, because {judging.lack_of_vectors(context.language, _WHERE_TO_CHOOSE)}"]
        try:
            rating = listener.rate(board, Clue(word, number, targets, giver, origin), number, context_of(judge))
        except NoMoveError as error:
            return Rating(), [f"no rating, because {error}"]
        notes = []
        if rating.expected_correct is None:
            notes.append("no expected_correct, because there is no team or targets")
        return rating, notes + caveats(board.words, word, context_of(judge))

    given, rows = _clue_rows(source, context.language)
    as_said = {
        row.number: (row.value[0], replace(clue, origin=clue.origin or clue_origin), row.cells.get("condition", ""))
        for row in rows
        if (clue := row.value[1])
    }
    likely, assumed = with_likely_origins(list(as_said.values()), context)
    clue_in_row = dict(zip(as_said, likely, strict=True))
    out: list[dict[str, object]] = []
    rows_with_note: defaultdict[str, list[int]] = defaultdict(list)
    for row in rows:
        board, clue = row.value[0], clue_in_row.get(row.number)
        if clue:
            judge = Judge(context.vectors) if keeps_vectors else judging.for_clues([clue], context.language)
            rating, notes = rate(judge, board, clue.word, clue.number, clue.targets, clue.giver, clue.origin)
        else:
            rating = Rating()
            notes = [f"no rating, because {_NO_CLUE}"]
        for note in notes:
            rows_with_note[note].append(row.number)
        rounded = {name: value and round(value, 4) for name, value in vars(rating).items()}
        out.append({**row.cells, **rounded})
    for note, numbers in rows_with_note.items():
        warn(_about_rows(numbers, note))
    if assumed:
        warn(f"{assumed} To say who gave them, use --clue-origin or a column clue_origin.")
    return _frame(out, given, (), list(vars(Rating())))


def _context_of(judge: Judge, usual: Context, warn: Warn) -> Context:
    if judge.vectors != usual.vectors:
        warn(f"Clues that were made with {' and '.join(usual.vectors)} are judged on {' and '.join(judge.vectors)}.")
    return usual.but(vectors=judge.vectors)


def _about_rows(numbers: Sequence[int], note: str) -> str:
    """Such as 'Rows 2, 7: the clue is illegal.'"""
    shown, others = numbers[:_ROWS_SHOWN], numbers[_ROWS_SHOWN:]
    opening = "Row" if len(numbers) == 1 else "Rows"
    more = f" and {len(others):,} more" if others else ""
    return f"{opening} {', '.join(map(str, shown))}{more}: {note}."


def _frame(
    rows: Sequence[Mapping[str, object]], given: Sequence[str], stale: Collection[str], added: Sequence[str]
) -> pd.DataFrame:
    names = [name for name in dict.fromkeys([*given, *added]) if name in added or name not in stale]
    return pd.DataFrame([[row.get(name, "") for name in names] for row in rows], columns=names, dtype=object)
