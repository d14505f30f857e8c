"""A whole draft from one table of clues: its boards, its conditions with their factors, and the clues."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from codenames_core import limits
from codenames_core.errors import LabError, count
from codenames_core.game import Board, BoardError, Clue
from codenames_core.language import ENGLISH, normalise
from codenames_core.language.words import tidy
from codenames_core.protocol import Protocol, changed
from codenames_core.store import Database
from codenames_core.study import design
from codenames_core.study.clues import clue_uploads
from codenames_core.tables import Reading, Source, cells, columns, published
from codenames_core.tables.reading import records
from codenames_core.tables.reading.sheet import Sheet, column_name
from codenames_core.tables.reading.source import read_clue_bytes

_DEFAULT_CONDITION = "uploaded"


@dataclass(frozen=True)
class TableCell:
    board: Board
    condition: str
    clue: Clue
    cells: Mapping[str, str]


@dataclass(frozen=True)
class TableDesign:
    data: bytes
    boards: Sequence[Board]
    conditions: Sequence[dict[str, Any]]
    number: int | str
    cells: Sequence[TableCell]
    distinct: int
    """Counting the same word and number on a board once."""
    origins: clue_uploads.Origins = ""

    def applied_to(self, protocol: Protocol) -> Protocol:
        """The protocol with this table's boards and conditions. It keeps its rules, texts and questions."""
        clue_rules = {"number": self.number, "targets": "free"}
        listed = [vars(board) for board in self.boards]
        return changed(protocol, {"conditions": self.conditions, "board": listed, "clues": clue_rules})


def read(source: Source, language: str = ENGLISH, origins: clue_uploads.Origins = "") -> TableDesign:
    data = read_clue_bytes(source)
    sheet = records.read_table(data, ["words", "clue"], also_known=["status", "clue_id"], language=language)
    parser = records.BoardParser(sheet)
    first_of_id: dict[str, Board] = {}
    names: dict[str, str] = {}

    def parse(row: Mapping[str, str]) -> TableCell | None:
        if not row["clue"]:
            return None  # storing the clues lists it as skipped
        board = parser(row)
        if not board.team:
            raise BoardError("team", "the board needs team words or targets")
        first = first_of_id.setdefault(board.id, board)
        if set(first.team) == set(board.team):  # then the targets are the clue's own choice
            board = replace(board, targets=first.targets)
        first.check_same_board(board)
        name = cells.label("condition", row.get("condition", ""), limits.NAME_CHARS)
        if not name and "condition" in sheet.headings:
            raise BoardError("condition", "it is empty")
        name = name or _DEFAULT_CONDITION
        return TableCell(board, names.setdefault(name.lower(), name), records.parse_clue(row, board), row)

    found = [row.value for row in records.parse_rows(sheet, parse)[0] if row.value]
    if not found:
        raise LabError("The table has no clues.")
    if len(names) > limits.CONDITIONS:
        raise LabError(f"The table has {len(names):,} conditions, and the limit for a study is {limits.CONDITIONS}.")
    numbers = {cell.clue.number for cell in found}
    distinct = {
        (cell.board.id, frozenset(cell.board.team), normalise(cell.clue.word), cell.clue.number) for cell in found
    }
    number = (numbers.pop() if len(numbers) == 1 else 0) or "any"
    return TableDesign(data, _boards(found), _conditions(sheet, found), number, found, len(distinct), origins)


def own_language(source: Source | None) -> str | None:
    """The language of a published data set that is not in English. Any other table leaves it to the protocol."""
    data_set = published.named_by(source)
    return data_set.language if data_set and data_set.language != ENGLISH else None


def create(db: Database, protocol: Protocol, table: TableDesign, name: str | None) -> tuple[int, clue_uploads.Upload]:
    with db.transaction():
        study = design.create(db, table.applied_to(protocol), name)
        only = table.conditions[0]["name"] if len(table.conditions) == 1 else None
        upload = clue_uploads.read(db, study, only, table.data, table.origins)
        clue_uploads.store(db, study, upload)
    return study, replace(upload, reading=_described(table, upload))


def trial(protocol: Protocol, table: TableDesign) -> clue_uploads.Upload:
    """What `create` would store and say, from a trial on a database in memory."""
    with Database(None) as scratch:
        return create(scratch, protocol, table, None)[1]


def _boards(found: Sequence[TableCell]) -> list[Board]:
    """Targets are assigned only on a board that has several sets of them, each of which is its whole team."""
    by_id: dict[str, dict[frozenset[str], Board]] = defaultdict(dict)
    for cell in found:
        by_id[cell.board.id].setdefault(frozenset(cell.board.team), cell.board)
    return [
        board if len(listings) > 1 else replace(board, targets=())
        for listings in by_id.values()
        for board in listings.values()
    ]


def _conditions(sheet: Sheet, found: Sequence[TableCell]) -> list[dict[str, Any]]:
    by_condition = defaultdict(list)
    for cell in found:
        by_condition[cell.condition].append(cell)
    candidates = [*(column for column in sheet.columns if column not in columns.OURS), "number"]
    factors = {column_name(column): _levels(column, by_condition) for column in candidates}
    usable = [name for name, levels in factors.items() if levels and name.isidentifier() and len(name) <= 40]
    return [
        {
            "name": name,
            "source": "file",
            "factors": {factor: factors[factor][name] for factor in usable[: limits.FACTORS]},
        }
        for name in by_condition
    ]


def _levels(column: str, by_condition: Mapping[str, Sequence[TableCell]]) -> dict[str, str]:
    """Empty unless the column has one value in each condition, and tells some conditions apart."""
    levels = {}
    for name, rows in by_condition.items():
        values = {str(row.clue.number) if column == "number" else tidy(row.cells[column]) for row in rows}
        level = values.pop()
        if values or not (0 < len(level) <= limits.NAME_CHARS and level.isprintable()):
            return {}
        levels[name] = level
    return levels if len(set(levels.values())) > 1 else {}


def _described(table: TableDesign, upload: clue_uploads.Upload) -> Reading:
    counts = [
        count(upload.stored, "clue"),
        f"{table.distinct:,} of them distinct",
        count(len(table.conditions), "condition"),
        *records.board_counts(table.boards),
    ]
    sizes = {factor: len({c["factors"][factor] for c in table.conditions}) for factor in table.conditions[0]["factors"]}
    notes = list(upload.reading.notes)
    if sizes:
        notes.append(f"Factors: {', '.join(f'{factor} ({size} levels)' for factor, size in sizes.items())}.")
    if upload.flagged:
        notes.append(f"Kept and flagged {count(len(upload.flagged), 'clue')} that the rules forbid (see clue_flag).")
    key = [heading for heading in upload.reading.ignored_columns if column_name(heading) in columns.BOARD]
    ignored = [heading for heading in upload.reading.ignored_columns if heading not in key]
    return replace(
        upload.reading, counts=counts, columns=[*upload.reading.columns, *key], ignored_columns=ignored, notes=notes
    )
