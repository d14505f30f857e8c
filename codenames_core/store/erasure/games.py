"""What erasing a player leaves of their games.

Their moves stay where a partner's were made in answer to them, with nothing of who made them or how. A game in which
no person is left goes altogether. This holds for games played here, for imported ones, and for a file being imported.
"""

import json
import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import pandas as pd

from codenames_core.store import counting, pairs
from codenames_core.store.database import Database
from codenames_core.tables import columns

Questions = Sequence[Mapping[str, Any]]
"""A study's questions, as a protocol's file lists them."""

_RECORDED_OF = {
    "giver": ("clue_seconds", "clue_flags"),
    "guesser": ("seconds", "pick_seconds", "flags", "answered_at"),
}
"""For each part in a turn, the columns that record how its player behaved."""
_ASKED_OF = {"giver": "after_clue", "guesser": "after_guess"}
_OF_NO_PERSON = {*columns.STANDARD, *columns.OF_GAME, "shown", "clue_details", "guesser_details", "note"} - {"seconds"}
_AMONG = "IN (SELECT unnest($1::BIGINT[]))"


def erase(db: Database, participants: list[int]) -> None:
    """Take these people out of every game. Call this before their rows, and their names on clues, are deleted."""
    _erase_from_pairs(db, participants)
    imports = f"""SELECT id, protocol FROM studies WHERE id IN (SELECT study FROM answers WHERE is_turn)
                  AND id IN (SELECT study FROM participants WHERE id {_AMONG})"""
    for study, protocol in db.rows(imports, participants):
        _erase_from_import(db, participants, study, json.loads(protocol).get("questions", ()))


def without_players(table: pd.DataFrame, erased: Collection[str], questions: Questions) -> pd.DataFrame:
    """A table of turns as erasing these people leaves it. A column of unknown meaning is emptied in all their turns."""
    names = {"giver": table["clue_giver"].mask(table["clue_origin"] == "model", ""), "guesser": table["participant"]}
    is_erased = {part: name.isin(erased) for part, name in names.items()}
    is_theirs = is_erased["giver"] | is_erased["guesser"]
    has_other_person = ~names["giver"].isin(["", *erased]) | ~names["guesser"].isin(["", *erased])
    emptied_games = set(table["game"][is_theirs]) - set(table["game"][has_other_person])
    left = table.copy()
    for part, partner, name in (("giver", "guesser", "clue_giver"), ("guesser", "giver", "participant")):
        for column in map(str, table):
            if column == name or not (column in _OF_NO_PERSON or _is_about(partner, column, questions)):
                left[column] = left[column].mask(is_erased[part], None if column == "seconds" else "")
    return left[~table["game"].isin(emptied_games)]


def _is_about(part: str, column: str, questions: Questions) -> bool:
    """Whether the column holds what was recorded of the player in this part, or a reply of theirs."""
    endings = {_ASKED_OF[part]: "", "after_game": f"_{part}"}
    return column in _RECORDED_OF[part] or any(
        re.fullmatch(rf"{re.escape(str(question.get('id')))}(_\d+)?{endings[question['when']]}", column)
        for question in questions
        if question.get("when") in endings
    )


def _erase_from_pairs(db: Database, ids: list[int]) -> None:
    """A partner who is still seated keeps all of the pair's games, since they may not have had a move yet."""
    of_excluded = f"SELECT pair FROM participants p WHERE id {_AMONG} AND {counting.why_excluded('p')} IS NOT NULL"
    db.execute(f"UPDATE pairs SET excluded = $2 WHERE id IN ({of_excluded})", ids, counting.PARTNER_EXCLUDED)
    for seat in ("seat_0", "seat_1"):
        db.execute(f"UPDATE pairs SET {seat} = NULL WHERE {seat} {_AMONG}", ids)
    for part, recorded in _RECORDED_OF.items():
        emptied = ", ".join(f"{column} = ${number}" for number, column in enumerate(recorded, start=2))
        blanks = [pairs.RECORDED[column] for column in recorded]
        db.execute(f"UPDATE turns SET {part} = NULL, {emptied} WHERE {part} {_AMONG}", ids, *blanks)
    nobodys = "SELECT id FROM pairs WHERE seat_0 IS NULL AND seat_1 IS NULL"
    db.execute(f"DELETE FROM turns WHERE game IN (SELECT id FROM games WHERE pair IN ({nobodys}))")
    db.execute(f"DELETE FROM games WHERE pair IN ({nobodys})")
    db.execute(f"DELETE FROM pairs WHERE id IN ({nobodys})")


def _erase_from_import(db: Database, ids: list[int], study: int, questions: Questions) -> None:
    """An imported turn is a row of `answers`, with the game's columns as JSON in `extra`."""
    theirs = f"FROM participants WHERE id {_AMONG} AND study = $2"
    is_excluded = dict(db.rows(f"SELECT pseudonym, excluded != '' {theirs}", ids, study))
    stored = db.frame(
        """SELECT a.id, a.extra, coalesce(p.pseudonym, '') AS participant,
                  c.giver AS clue_giver, c.origin AS clue_origin
           FROM answers a JOIN clues c ON c.id = a.clue LEFT JOIN participants p ON p.id = a.participant
           WHERE a.study = ? AND a.is_turn""",
        study,
    ).set_index("id")
    extra = pd.DataFrame(map(json.loads, stored.pop("extra")), stored.index).fillna("")
    left = without_players(stored.join(extra), is_excluded, questions)
    db.execute(f"DELETE FROM answers WHERE id {_AMONG}", stored.index.difference(left.index).tolist())
    players = stored[["clue_giver", "participant"]].to_dict("index")
    for key, after in zip(left.index, left.to_dict("records"), strict=True):
        erased = [name for column, name in players[key].items() if name != after[column]]
        if not erased:
            continue
        cells = {column: after[column] for column in extra}
        changes: dict[str, object] = {"extra": json.dumps(cells, ensure_ascii=False)}
        if players[key]["participant"] in erased:
            changes |= {"participant": None, "seconds": None, "flags": ""}
        if any(is_excluded[name] for name in erased):
            changes["excluded"] = counting.PARTNER_EXCLUDED
        db.update("answers", int(key), changes)
    unanswered = f"giver IN (SELECT pseudonym {theirs}) AND id NOT IN (SELECT clue FROM answers WHERE study = $2)"
    db.execute(f"DELETE FROM clues WHERE study = $2 AND {unanswered}", ids, study)
