"""A table of clues: what it holds for a study, and storing that."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import cast

import pandas as pd

from codenames_core.errors import LabError, RowProblem, count
from codenames_core.game import Board, BoardError, Clue
from codenames_core.game.board import count_boards
from codenames_core.language import normalise
from codenames_core.language.words import join, tidy
from codenames_core.protocol import Condition, Protocol
from codenames_core.protocol.clue_checks import check_targets, fault_in
from codenames_core.store import ClueRow, Database, boards, clues, studies
from codenames_core.store.clues import ClueStatus
from codenames_core.study.clues import collecting
from codenames_core.study.dealing import WouldDiscardError, row_for_targets
from codenames_core.tables import Source, cells, columns
from codenames_core.tables.reading import records
from codenames_core.tables.reading.sheet import SAMPLE_ROWS, Reading, Sheet

_USED = ("board_id", "words", *columns.CLUE, "status", "clue_details")
_OF_ANSWERS = {*columns.ANSWER, *columns.RECORDED, *columns.COMPUTED} - {*columns.LISTED_CLUE}
_ORIGINS = {"human": "recorded as human", "model": "recorded as a model's", "": "of unknown origin"}

Origins = str | Mapping[str, str]
"""Who gave the clues of the rows that do not say: 'human' or 'model', for every condition or by its name."""


@dataclass(frozen=True)
class Upload:
    rows: Sequence[ClueRow]
    boards: Mapping[int, Board]
    """As they were when the clues were checked against them."""
    flagged: Sequence[RowProblem]
    """Clues that break a rule. They are stored all the same, with the rule beside them."""
    other_conditions: Sequence[str]
    """Those that the file could fill, besides the one that it was read for."""
    reading: Reading
    lost: Mapping[str, int]
    """For each condition, how many of its stored clues the file would replace by different ones."""

    @property
    def stored(self) -> int:
        return len(self.rows)

    @property
    def of_unknown_origin(self) -> list[str]:
        """The conditions that have a clue of unknown origin."""
        return list(dict.fromkeys(row.condition for row in self.rows if not row.clue.origin))

    def check_loses_nothing(self) -> None:
        if self.lost:
            losses = " and ".join(f"{count(n, 'stored clue')} of '{name}'" for name, n in self.lost.items())
            raise WouldDiscardError(f"The file's clues would take the place of {losses}.")


def read(db: Database, study: int, condition: str | None, source: Source, origins: Origins = "") -> Upload:
    """The clues for one condition, or with None for each that the `condition` column names. Stores nothing."""
    protocol = studies.get_editable(db, study).protocol
    chosen = protocol.condition(condition) if condition else None
    if chosen and not chosen.takes_uploads:
        raise LabError(f"The clues of '{chosen.name}' come from {chosen.origin_of_clues}, so they cannot be uploaded.")
    sheet = records.read_table(source, ["clue"], also_known=["status", "clue_id"], language=protocol.language)
    if not {"board_id", "words"} & set(sheet.columns):
        raise LabError("The table needs a column 'board_id' or 'words', to say which board each clue is for.")
    _sort_out_namesakes(sheet)
    stored = boards.of_study(db, study)
    parser = _Parser(protocol, stored, chosen, _kept_columns(sheet), _by_condition(protocol, origins))
    parsed, _ = records.parse_rows(sheet, parser)

    rows: dict[int, ClueRow] = {}
    first_seen: dict[object, int] = {}
    skipped = []
    for row in parsed:
        if isinstance(row.value, BoardError):
            skipped.append(RowProblem(row.number, row.value.column, str(row.value)))
            continue
        first = first_seen.setdefault(_identity(row.value), row.number)
        if first != row.number:
            skipped.append(RowProblem(row.number, "clue", f"it repeats row {first}"))
        else:
            rows[row.number] = row.value
    if not rows and not parser.other_conditions:
        for_chosen = f" for {chosen.name!r}" if chosen else ""
        raise LabError(f"The table has no clues{for_chosen}: {skipped[0]}.")
    flagged = [RowProblem(number, "clue", row.flag) for number, row in rows.items() if row.flag]
    new, old = list(rows.values()), clues.of_study(db, study)
    reading = _reading(sheet, new, stored, old, skipped)
    return Upload(new, stored, flagged, list(parser.other_conditions), reading, _lost(old, new))


def store(db: Database, study: int, upload: Upload) -> None:
    """In place of the clues that the same conditions had on the same boards."""
    if not upload.rows:
        raise LabError(f"The table has no clues for this condition, but for: {', '.join(upload.other_conditions)}.")
    collecting.replace_clues(db, study, upload.rows, upload.boards)


def _by_condition(protocol: Protocol, origins: Origins) -> dict[str, str]:
    if isinstance(origins, str):
        origins = {condition.name: origins for condition in protocol.conditions}
    if wrong := [origin for origin in origins.values() if origin not in _ORIGINS]:
        raise LabError(f"clue_origin must be 'human' or 'model', not {wrong[0]!r}.")
    return {protocol.condition(name).name: origin for name, origin in origins.items()}


def _lost(old: Sequence[ClueRow], new: Sequence[ClueRow]) -> Counter[str]:
    def content(row: ClueRow) -> object:
        return row.board, row.condition, normalise(row.clue.word), frozenset(row.clue.targets)

    places = {(row.board, row.condition) for row in new}
    brought = set(map(content, new))
    return Counter(row.condition for row in old if (row.board, row.condition) in places and content(row) not in brought)


def _sort_out_namesakes(sheet: Sheet) -> None:
    """A file's `status` may mean something else than ours, and its `origin` what we call `clue_origin`."""

    def values(column: str) -> set[str]:
        return {normalise(row.get(column, "")) for row in sheet.rows.values()} - cells.MISSING

    if values("status") and values("status").isdisjoint(columns.CLUE_STATUSES):
        sheet.rename("status", sheet.unused("status_of_clue"))
        sheet.notes.append("No status is approved, rejected or pending, so every clue is taken as approved.")
    if {"guesses", "clue_origin"}.isdisjoint(sheet.columns) and values("origin") <= {"human", "model"}:
        sheet.rename("origin", "clue_origin")


def _kept_columns(sheet: Sheet) -> dict[str, str]:
    """The file's other columns, each with its name in the exports, where it also stands beside answers."""
    others = [column for column in sheet.columns if column not in columns.LISTED_CLUE]
    if "guesses" in others:  # a table of answers, in which these are not about the clue
        return {column: column for column in others if column not in _OF_ANSWERS}
    return {column: sheet.unused(f"{column}_of_clue") if column in _OF_ANSWERS else column for column in others}


class _Parser:
    """Gives a row's clue, or why the row is passed over. Raises for a row that is wrong."""

    def __init__(
        self,
        protocol: Protocol,
        stored: Mapping[int, Board],
        chosen: Condition | None,
        kept: Mapping[str, str],
        origins: Mapping[str, str],
    ) -> None:
        self.other_conditions: dict[str, None] = {}
        self._protocol = protocol
        self._stored = stored
        self._chosen = chosen
        self._kept = kept
        self._origins = origins
        self._conditions = {condition.name.lower(): condition for condition in protocol.conditions}
        self._id_by_words = {frozenset(board.words): board.id for board in stored.values()}
        self._by_id: dict[str, dict[int, Board]] = {}
        for key, board in stored.items():
            self._by_id.setdefault(board.id, {})[key] = board

    def __call__(self, row: Mapping[str, str]) -> ClueRow | BoardError:
        if not row["clue"]:
            return BoardError("clue", "it is empty")
        condition = self._condition(row)
        if not condition.takes_uploads:
            return BoardError("condition", f"the clues of '{condition.name}' come from {condition.origin_of_clues}")
        if self._chosen and condition != self._chosen:
            self.other_conditions[condition.name] = None
            return BoardError("condition", f"it is for '{condition.name}'")
        key = self._board(row)
        clue = self._clue(row, self._stored[key], condition)
        status = cells.choice("status", row.get("status", ""), columns.CLUE_STATUSES, "approved")
        flag = fault_in(self._protocol, clue.word, self._stored[key].words)
        extra = {name: row[column] for column, name in self._kept.items()}
        reviewed = cast(ClueStatus, "rejected" if status == "excluded" else status)
        return ClueRow(key, condition.name, clue, reviewed, flag, extra=extra)

    def _condition(self, row: Mapping[str, str]) -> Condition:
        name = tidy(row.get("condition", ""))
        found = self._conditions.get(name.lower()) if name else self._chosen
        if found:
            return found
        names = ", ".join(condition.name for condition in self._protocol.conditions)
        if not name:
            raise BoardError("condition", f"it must name one of the study's conditions: {names}")
        cause = f"the study has no condition '{name[:80]}' (it has: {names}); add it under Design, or change this cell"
        raise BoardError("condition", cause)

    def _board(self, row: Mapping[str, str]) -> int:
        words = frozenset(cells.word_set(row.get("words", "")))
        listings = self._by_id.get(cells.board_name(row.get("board_id", "")), {})
        if words and not any(frozenset(board.words) == words for board in listings.values()):
            listings = self._by_id.get(self._id_by_words.get(words, ""), {})
        if not listings:
            raise BoardError("words" if words else "board_id", "the study has no such board")
        on_board = next(iter(listings.values())).words
        return row_for_targets(listings, cells.word_set(row.get("targets", ""), on_board))

    def _clue(self, row: Mapping[str, str], board: Board, condition: Condition) -> Clue:
        clue_rules = self._protocol.clue_rules(condition.name)
        clue = records.parse_clue(row, board, len(board.targets) or clue_rules.fixed_number or 0)
        clue = replace(clue, targets=clue.targets or board.targets)
        if clue.targets:
            check_targets(clue_rules, board, clue.targets)
        wanted = clue_rules.fixed_number or len(clue.targets) or max(clue.number, 1)
        if clue.number != wanted:
            raise BoardError("number", f"this clue's number must be {wanted}")
        # Only a row that says nothing of where it came from is taken for the researcher's own.
        has_source = clue.origin or clue.giver or clue.details or _says_origin(row)
        origin = clue.origin or self._origins.get(condition.name, "")
        if condition.source == "researcher" and not has_source and origin != "model":
            return replace(clue, origin="human", giver=condition.name)
        return replace(clue, origin=origin)


def _says_origin(row: Mapping[str, str]) -> bool:
    """Whether the row says where its clue is from. In a table of answers, `origin` is about the guesser."""
    return "guesses" not in row and bool(row.get("origin"))


def _identity(row: ClueRow) -> object:
    clue = row.clue
    said = normalise(clue.word), clue.number, frozenset(clue.targets)
    return row.board, row.condition, row.status, clue.giver, clue.origin, said


def _reading(
    sheet: Sheet,
    rows: Sequence[ClueRow],
    stored: Mapping[int, Board],
    old: Sequence[ClueRow],
    skipped: Sequence[RowProblem],
) -> Reading:
    by_condition = Counter(row.condition for row in rows)
    counts = [f"{count(n, 'clue')} for '{name}'" for name, n in by_condition.items()] or ["no clues"]
    clued = count_boards(stored[row.board] for row in rows)
    counts.append(f"on {clued:,} of {count(count_boards(stored.values()), 'board')}")
    origins = Counter(row.clue.origin for row in rows)
    notes = list(sheet.notes)
    notes += [f"{count(n, 'clue is', 'clues are')} {_ORIGINS[origin]}." for origin, n in origins.items()]
    if origins[""]:
        notes.append("A column 'clue_origin' of 'human' or 'model' would say where they came from.")
    unapproved = Counter(row.status for row in rows if row.status != "approved")
    for status, n in unapproved.items():
        notes.append(f"{count(n, 'clue is', 'clues are')} {status}, and will not be shown to guessers.")
    places = {(row.board, row.condition) for row in rows}
    if replaced := sum((row.board, row.condition) in places for row in old):
        notes.append(f"They take the place of {count(replaced, 'stored clue')} on the same boards.")
    sample = pd.DataFrame(
        [
            (stored[row.board].id, row.condition, row.clue.word, row.clue.number, join(row.clue.targets), row.status)
            for row in rows[:SAMPLE_ROWS]
        ],
        columns=["board_id", "condition", "clue", "number", "targets", "status"],
    )
    kept = _kept_columns(sheet)
    return Reading(
        counts, sample, sheet.headed(_USED), sheet.headed(kept), sheet.besides({*_USED, *kept}), skipped, notes
    )
