"""Tables of boards, clues and answers, checked row by row."""

import json
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Generic, TypeVar

import pandas as pd

from codenames_core import limits
from codenames_core.errors import BadRowsError, LabError, RowProblem, count
from codenames_core.game.board import Board, BoardError, Clue
from codenames_core.game.guessing_rules import RATING
from codenames_core.language.words import join, tidy
from codenames_core.tables import cells, columns, rule_columns, shared_answers
from codenames_core.tables.reading import SAMPLE_ROWS, Reading
from codenames_core.tables.rule_columns import RuleOption
from codenames_core.tables.sheet import Sheet, read_sheet
from codenames_core.tables.source import Source

_T = TypeVar("_T")
_KNOWN = (*columns.STANDARD, *columns.RECORDED, *columns.COMPUTED)
_SAMPLED = ("participant", "condition", "board_id", "clue", "number", "guesses")


@dataclass(frozen=True)
class Row(Generic[_T]):
    """A row's number in its file, its cells as written, and what they mean."""

    number: int
    cells: Mapping[str, str]
    value: _T


@dataclass(frozen=True)
class AnswersFile:
    """The good rows, as `columns.STANDARD` and then the file's other columns."""

    frame: pd.DataFrame
    reading: Reading
    skipped_people: Mapping[int, str]
    """Whom each skipped row names."""

    @property
    def skipped(self) -> Sequence[RowProblem]:
        return self.reading.skipped


@dataclass(frozen=True)
class BoardsFile:
    boards: list[Board]
    reading: Reading


def read_table(source: Source, required: Sequence[str], also_known: Sequence[str] = ()) -> Sheet:
    return read_sheet(source, (*_KNOWN, *also_known), required)


def parse_rows(
    sheet: Sheet, parse: Callable[[Mapping[str, str]], _T], skip_bad_rows: bool = False
) -> tuple[list[Row[_T]], list[RowProblem]]:
    """Apply `parse`, which raises BoardError for a bad cell, and report every bad row at once."""
    rows, problems = [], list(sheet.problems)
    for number, row in sheet.rows.items():
        try:
            rows.append(Row(number, row, parse(row)))
        except BoardError as error:
            problems.append(RowProblem(number, error.column, str(error)))
    problems.sort(key=lambda problem: problem.row)
    if problems and not (skip_bad_rows and rows):
        raise BadRowsError(problems)
    return rows, problems


class BoardParser:
    """Reads the board in each row of one table. A board's `targets` are the row's."""

    def __init__(self, sheet: Sheet) -> None:
        self._taken = {row.get("board_id") for row in sheet.rows.values()}
        self._id_of: dict[frozenset[str], str] = {}
        self._words_of: dict[str, frozenset[str]] = {}
        self._parse = cache(self._parse_cells)
        self._last_number = 0

    def __call__(self, row: Mapping[str, str]) -> Board:
        return self._parse(*(row.get(column, "") for column in (*columns.BOARD, "targets")))

    def _parse_cells(self, board_id: str, words: str, *lists: str) -> Board:
        on_board = cells.word_set(words)
        team, opponent, assassin, targets = (cells.word_set(cell, on_board) for cell in lists)
        identity = frozenset(on_board)
        board_id = cells.board_name(board_id) or self._id_of.get(identity) or self._unused_id()
        try:
            board = Board(board_id, on_board, team or targets, opponent, assassin, targets)
        except BoardError as error:
            raise BoardError("targets" if error.column == "team" and not team else error.column, str(error)) from None
        if self._words_of.setdefault(board_id, identity) != identity:
            raise BoardError("words", f"board '{board_id}' has different words in an earlier row")
        self._id_of.setdefault(identity, board_id)
        return board

    def _unused_id(self) -> str:
        number = max(len(self._words_of) + 1, self._last_number)
        while str(number) in self._taken or str(number) in self._words_of:
            number += 1
        self._last_number = number
        return str(number)


def parse_clue(row: Mapping[str, str], board: Board, default_number: int = 0) -> Clue:
    """The clue in a row. Without a `number` it is the count of targets, or else `default_number`."""
    word = cells.label("clue", row["clue"])
    if not word:
        raise BoardError("clue", "the clue is empty")
    targets = cells.word_set(row.get("targets", ""), board.words)
    board.check_targets(targets)
    number = cells.whole_number("number", row.get("number", ""), len(board.words))
    if number is None and not (targets or default_number):
        raise BoardError("number", "the clue needs a number or targets")
    return Clue(
        word,
        len(targets) or default_number if number is None else number,
        targets,
        giver=cells.label("clue_giver", row.get("clue_giver", "")),
        origin=cells.choice("clue_origin", row.get("clue_origin", ""), ("human", "model"), ""),
        details=clue_details(row.get("clue_details", "")),
    )


def clue_details(cell: str) -> dict[str, Any]:
    if not cell:
        return {}
    try:
        details = json.loads(cell)
    except (ValueError, RecursionError):
        details = None
    return details if isinstance(details, dict) else {"note": cell}


def read_boards(source: Source) -> list[Board]:
    return read_boards_file(source).boards


def read_boards_file(source: Source) -> BoardsFile:
    """The boards of a table, each with a key. Rows that repeat a board exactly count once."""
    sheet = read_table(source, ["words"])
    parser, boards = BoardParser(sheet), dict[str, Board]()

    def parse(row: Mapping[str, str]) -> None:
        board = parser(row)
        if not board.team:
            raise BoardError("team", "the board needs team words or targets")
        if boards.setdefault(board.id, board) != board:
            raise BoardError("team", f"board '{board.id}' has a different key or targets in an earlier row")

    rows, _ = parse_rows(sheet, parse)
    if len(boards) > limits.BOARDS:
        raise LabError(f"A study has at most {limits.BOARDS:,} boards, and this file has {len(boards):,}.")
    used = (*columns.BOARD, "targets")
    repeats = len(rows) - len(boards)
    notes = [f"Counted {count(repeats, 'row')} repeating an earlier board once."] if repeats else []
    first = list(boards.values())[:SAMPLE_ROWS]
    sample = pd.DataFrame([[b.id, *(join(getattr(b, c)) for c in used[1:])] for b in first], columns=list(used))
    reading = Reading(
        [count(len(boards), "board")],
        sample.loc[:, sample.any()],
        sheet.headed(used),
        ignored_columns=sheet.besides(used),
        notes=[*sheet.notes, *notes],
    )
    return BoardsFile(list(boards.values()), reading)


def read_answers(
    source: Source,
    skip_bad_rows: bool = False,
    *,
    option: RuleOption | None = None,
    within_limits: bool = False,
    limit_mb: int = limits.FILE_MB,
) -> AnswersFile:
    """`within_limits` holds the table to what a study may have."""
    sheet = read_sheet(source, _KNOWN, ["words", "clue", "guesses"], limit_mb)
    # Whatever a release has exported must open again, and the first held its imports to no lengths or count of boards.
    is_export = {"clue_flag", "chance_correct"} <= set(sheet.columns)
    rule_columns.settle(sheet, option or RuleOption())
    boards = BoardParser(sheet)
    others = [column for column in sheet.columns if column not in columns.STANDARD]
    decimal_commas = cells.shows_decimal_commas(row.get("seconds", "") for row in sheet.rows.values())
    # Conditions that differ only in letter case are one, under their commonest spelling.
    spelt = Counter(tidy(row.get("condition", "")) for row in sheet.rows.values())
    spelling = {name.lower(): name for name, _ in reversed(spelt.most_common())}

    def parse(row: Mapping[str, str]) -> list[object]:
        board = boards(row)
        excluded = cells.exclusion(row.get("excluded", ""))
        guesses = cells.word_list(row["guesses"], board.words)
        if not guesses and not excluded and rule_columns.rule_of(row) != RATING:
            raise BoardError("guesses", "the guesses are missing")
        if "" in guesses:
            raise BoardError("guesses", f"guess {guesses.index('') + 1} is missing")
        board.check_words("guesses", guesses)
        clue = parse_clue(row, board, len(guesses))
        condition = cells.label("condition", row.get("condition", "")) or "all"
        origin = cells.choice("origin", row.get("origin", ""), columns.ORIGINS, "human")
        shared = cells.label("shared_answer", row.get("shared_answer", ""))
        values: dict[str, object] = {
            "participant": cells.label("participant", row.get("participant", "")),
            "condition": spelling.setdefault(condition.lower(), condition),
            "board_id": board.id,
            "clue": clue.word,
            "number": clue.number,
            "guesses": join(guesses),
            "seconds": cells.seconds(row.get("seconds", ""), decimal_commas),
            "targets": join(clue.targets),
            "words": join(board.words),
            "team": join(board.team) if cells.word_set(row.get("team", ""), board.words) else "",
            "opponent": join(board.opponent),
            "assassin": join(board.assassin),
            "clue_giver": clue.giver,
            "clue_origin": clue.origin,
            "origin": origin,
            "guesser": cells.label("guesser", row.get("guesser", "")),
            "excluded": excluded,
            **rule_columns.checked(row, guesses, board, clue.number, origin),
            "shared_answer": "" if shared.lower() in cells.MISSING else shared,
        }
        if within_limits and not is_export:
            _check_lengths(row, is_of_model=origin == "model")
        return [*(values[column] for column in columns.STANDARD), *(row[column] for column in others)]

    rows, skipped = parse_rows(sheet, parse, skip_bad_rows)
    frame = pd.DataFrame([row.value for row in rows], columns=[*columns.STANDARD, *others])
    if within_limits:
        _check_count(frame["condition"], "conditions", limits.CONDITIONS)
    if within_limits and not is_export:
        _check_count(frame["board_id"], "boards", limits.BOARDS)
    if "shared_answer" in sheet.headings:
        shared_answers.check(frame)
    elif not is_export:
        frame["shared_answer"] = shared_answers.recognised(frame)
    notes = [*sheet.notes, *_assumptions(sheet), *shared_answers.note(frame), *rule_columns.cautions(frame)]
    if respelt := [name for name in spelt if name and spelling[name.lower()] != name]:
        notes.append(f"Read the condition '{respelt[0]}' as '{spelling[respelt[0].lower()]}': case is ignored.")
    sample = frame[list(_SAMPLED)].head(SAMPLE_ROWS)
    used, kept = sheet.headed(columns.STANDARD), sheet.besides(columns.STANDARD)
    named = {problem.row: tidy(sheet.rows.get(problem.row, {}).get("participant", "")) for problem in skipped}
    return AnswersFile(frame, Reading(counts_of(frame), sample, used, kept, (), skipped, notes), named)


def _check_lengths(row: Mapping[str, str], is_of_model: bool) -> None:
    cells.label("clue", row["clue"], limits.WORD_CHARS)
    cells.label("condition", row.get("condition", ""), limits.NAME_CHARS)
    if not is_of_model:  # there it says why the model failed
        cells.label("excluded", row.get("excluded", ""))


def _check_count(names: "pd.Series[str]", things: str, most: int) -> None:
    if (found := names.nunique()) > most:
        raise LabError(f"The file has {found:,} {things}, and the limit for a study is {most:,}. Split the file.")


def counts_of(rows: pd.DataFrame) -> list[str]:
    frame = shared_answers.once(rows)
    origins = frame["origin"].value_counts()
    answers = [count(n, "answer" if origin == "human" else f"{origin} answer") for origin, n in origins.items()]
    named = frame.loc[frame["participant"] != "", "participant"].nunique()
    left_out = int((frame["excluded"] != "").sum())
    return [
        *answers,
        *([f"{left_out:,} of them marked as excluded"] if left_out else []),
        *([count(named, "guesser")] if named else []),
        count(frame["board_id"].nunique(), "board"),
        count(rows["condition"].nunique(), "condition"),
    ]


def _assumptions(sheet: Sheet) -> list[str]:
    if_absent = {
        "origin": "every answer is taken as a person's",
        "participant": "each row counts as a person of its own",
        "condition": "all rows are one condition, called 'all'",
    }
    return [
        f"There is no column '{name}', so {meaning}."
        for name, meaning in if_absent.items()
        if name not in sheet.headings
    ]
