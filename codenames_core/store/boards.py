"""Rows of `boards`."""

from collections.abc import Sequence

from codenames_core.game.board import Board
from codenames_core.language.words import join, split
from codenames_core.store.database import Database

_LISTS = ("words", "team", "opponent", "assassin", "targets", "partner_team", "partner_assassin")
_SELECT = f"SELECT id, board_id, {', '.join(_LISTS)} FROM boards"


def add(db: Database, study: int, boards: Sequence[Board]) -> range:
    with db.transaction():
        ids = db.new_ids(len(boards))
        rows = [
            {"id": key, "study": study, "board_id": board.id, **{c: join(getattr(board, c)) for c in _LISTS}}
            for key, board in zip(ids, boards, strict=True)
        ]
        db.insert("boards", rows)
    return ids


def of_study(db: Database, study: int) -> dict[int, Board]:
    """Boards by their row's id, in order."""
    rows = db.rows(f"{_SELECT} WHERE study = ? ORDER BY id", study)
    return {key: Board(name, *map(split, lists)) for key, name, *lists in rows}


def get(db: Database, key: int) -> Board:
    _, name, *lists = db.remembered("boards", f"{_SELECT} WHERE id = ?", key)[0]
    return Board(name, *map(split, lists))


def words_of(db: Database, study: int) -> dict[int, tuple[str, ...]]:
    rows = db.remembered("boards", "SELECT id, words FROM boards WHERE study = ? ORDER BY id", study)
    return {key: split(words) for key, words in rows}


def replace(db: Database, key: int, board: Board) -> None:
    changes = ", ".join(f"{column} = ?" for column in _LISTS)
    db.execute(f"UPDATE boards SET {changes} WHERE id = ?", *(join(getattr(board, c)) for c in _LISTS), key)


def delete_all(db: Database, study: int) -> None:
    db.execute("DELETE FROM boards WHERE study = ?", study)
