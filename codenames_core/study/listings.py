"""A study's boards, clues, answers and turns in the table format, with the columns that its protocol adds."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from codenames_core.game import Board, Clue
from codenames_core.language import listed, shown, split
from codenames_core.language.words import join
from codenames_core.players import Listener
from codenames_core.protocol import Protocol, Question
from codenames_core.store import Database, StudyRow, answers, boards, clues, pairs, responses, studies
from codenames_core.store.responses import Replies
from codenames_core.study.clues import judges
from codenames_core.tables import columns, shared_answers
from codenames_core.tables.turns import UNFINISHED, guessing_rule, settings_cells, why_unscored

AFTER_WAITING = "{} (after waiting)"
"""The condition of people who were assigned a person, found none, and played with this model."""
_COLUMNS = (*columns.STANDARD, *columns.TURN, "shown", "pick_seconds", "flags", "answered_at", "clue_details")
_NUMBERS = {"number": int, "seconds": float, "clue_seconds": float}
Row = Mapping[Any, Any]


def board_cells(board: Board) -> tuple[str, ...]:
    """A board's cells for the columns in `columns.BOARD`."""
    return board.id, *(join(getattr(board, column)) for column in columns.BOARD[1:])


def clue_cells(board: Board, condition: str, clue: Clue) -> tuple[str | int, ...]:
    """A clue's cells for the columns in `columns.BOARD`, and then for those in `columns.CLUE`."""
    return *board_cells(board), condition, clue.giver, clue.origin, clue.word, clue.number, join(clue.targets)


def board_table(db: Database, study: int) -> pd.DataFrame:
    stored = boards.of_study(db, study).values()
    more = ("targets", *(columns.SECOND_KEY if any(board.partner_team for board in stored) else ()))
    rows = [[*board_cells(board), *(join(getattr(board, column)) for column in more)] for board in stored]
    others = pd.DataFrame([dict(board.columns) for board in stored]).fillna("")
    return pd.concat([pd.DataFrame(rows, columns=[*columns.BOARD, *more]), others], axis=1)


def clue_table(db: Database, study: int) -> pd.DataFrame:
    stored = boards.of_study(db, study)
    given = clues.of_study(db, study)
    rows = []
    for row in given:
        cells = clue_cells(stored[row.board], row.condition, row.clue)
        rows.append([*cells, row.status, row.flag, clues.as_json(row.clue.details), row.id])
    others = pd.DataFrame([row.extra for row in given]).fillna("")
    table = pd.concat([pd.DataFrame(rows, columns=list(columns.LISTED_CLUE)), others], axis=1)
    current = studies.get(db, study)
    if current.kind == "imported":
        return table
    by_clue = {clue: replies for (_, clue), replies in responses.replies(db, study, responses.AFTER_CLUE).items()}
    questions = current.protocol.questions_for("after_clue", "giver")
    table = with_factors(table, current.protocol)
    return with_replies(table, questions, [by_clue.get(row.id, {}) for row in given])


def clue_summary(clue_rows: pd.DataFrame, ratings: "pd.Series[str] | None" = None) -> pd.DataFrame:
    """Rows of `clue_table`, for reading on a page."""
    fallbacks = [bool(json.loads(details or "{}").get("fallback")) for details in clue_rows["clue_details"]]
    notes = clue_rows["clue_flag"].mask(np.array(fallbacks, bool), "A fallback: no clue met the method's standard.")
    said = zip(clue_rows["clue"], clue_rows["number"], strict=True)
    cells = {
        "Board": clue_rows["board_id"],
        "Clue": [f"{shown(word)} {number}" if word else "" for word, number in said],
        "Targets": [listed(split(targets)) for targets in clue_rows["targets"]],
    }
    if ratings is not None:
        cells["Predicted for people"] = ratings
    summary = pd.DataFrame({**cells, "Note": notes})
    return summary if summary["Note"].any() else summary.drop(columns="Note")


def answer_table(db: Database, study: StudyRow, *, recorded: bool = True) -> pd.DataFrame:
    """People's answers, or simulated ones. Without `recorded`, only the standard columns, unless it is of games."""
    if study.protocol.games:
        return _turn_table(db, study)
    recorded = recorded or is_of_games(db, study)
    table = answers.table(db, study.id, recorded=recorded)
    table["shared_answer"] = shared_answers.numbered(table["shared_answer"])
    if not recorded or study.kind == "imported":
        return table
    table = with_factors(table, study.protocol)
    questions = study.protocol.questions_for("after_guess", "guesser")
    if not questions:
        return table
    given = responses.replies(db, study.id, responses.AFTER_GUESS)
    replies = [given.get(trial, {}) for trial in zip(table["participant"], table["trial"].fillna(0), strict=True)]
    return with_replies(table, questions, replies)


def is_of_games(db: Database, study: StudyRow) -> bool:
    return study.protocol.games is not None or (study.kind == "imported" and answers.are_turns(db, study.id))


def model_table(db: Database, study: StudyRow) -> pd.DataFrame:
    table = judges.without_own_vectors(db, study, answers.model_table(db, study.id))
    return with_factors(table, study.protocol)


def _turn_table(db: Database, study: StudyRow) -> pd.DataFrame:
    protocol = study.protocol
    stored = pairs.turn_table(db, study.id).to_dict("records")
    rows = [{**row, **_game_cells(protocol, row), **_who_played(protocol, row)} for row in stored]
    table = pd.DataFrame(rows, columns=list(_COLUMNS)).astype({**dict.fromkeys(_COLUMNS, str), **_NUMBERS})
    table = _with_game_replies(with_factors(table, protocol), db, study, stored)
    played = [AFTER_WAITING.format(row["condition"]) if row["waited_for"] else row["condition"] for row in stored]
    return table.assign(condition=pd.Series(played, dtype=str))


def _game_cells(protocol: Protocol, row: Row) -> dict[str, Any]:
    games = protocol.game_settings
    return {
        **settings_cells(games.rules, games.max_turns, games.cover, games.sudden_death),
        "game": f"{row['pair']}-{row['game_number']}",
        "ended": row["ended"] or UNFINISHED,
        "excluded": row["pair_excluded"] or why_unscored(row),
        "shared_answer": "",
        **guessing_rule(games.rules, row["number"], row["words"].count("|") + 1),
    }


def _who_played(protocol: Protocol, row: Row) -> dict[str, str]:
    condition = protocol.condition(row["condition"])
    cells = {"clue_origin": "human", "origin": row["pair_origin"], "guesser": ""}
    if row["model_gave"]:
        cells |= {"clue_giver": condition.spymaster, "clue_origin": "model"}
    if row["model_guessed"]:
        cells |= {"guesser": condition.guesser, "origin": "model"}
    if row["pair_origin"] == "simulated":
        cells |= {"clue_origin": "model", "origin": "simulated", "guesser": cells["guesser"] or Listener.name}
    return cells


def _with_game_replies(
    table: pd.DataFrame, db: Database, study: StudyRow, stored: list[dict[Any, Any]]
) -> pd.DataFrame:
    """Both partners reply after a game, so those columns end in the part that each had in the row's turn."""
    for when, person, subject, suffix in (
        ("after_clue", "clue_giver", "id", ""),
        ("after_guess", "participant", "id", ""),
        ("after_game", "clue_giver", "game_id", "_giver"),
        ("after_game", "participant", "game_id", "_guesser"),
    ):
        if questions := [question for question in study.protocol.questions if question.when == when]:
            given = responses.replies(db, study.id, when)
            if when == responses.AFTER_GUESS:
                for turn, of_picks in responses.replies(db, study.id, responses.WITH_PICK).items():
                    given[turn] = {**given.get(turn, {}), **of_picks}
            replies = [given.get((row[person], row[subject]), {}) for row in stored]
            table = with_replies(table, questions, replies, suffix)
    return table


def with_factors(table: pd.DataFrame, protocol: Protocol) -> pd.DataFrame:
    """The table with a column for each factor, and one for the labels that guessers saw, if any."""
    added = {
        columns.of_factor(factor): {c.name: c.factors.get(factor, "") for c in protocol.conditions}
        for factor in protocol.factors
    }
    if any(condition.source_label for condition in protocol.conditions):
        added["source_label"] = {condition.name: condition.source_label for condition in protocol.conditions}
    return _beside(table, {column: table["condition"].map(levels).tolist() for column, levels in added.items()})


def with_replies(
    table: pd.DataFrame, questions: Sequence[Question], replies: Sequence[Replies], suffix: str = ""
) -> pd.DataFrame:
    """`replies` has an entry for each row."""
    given = {column for row in replies for column in row}
    headed = [column for question in questions for column in question.columns_among(given)]
    return _beside(table, {column + suffix: [row.get(column) or "" for row in replies] for column in headed})


def _beside(table: pd.DataFrame, added: dict[str, list[str]]) -> pd.DataFrame:
    """An uploaded column of the same name is kept too, if it says something else."""
    if not added:
        return table
    namesakes = [column for column in added if column in table]
    same = [column for column in namesakes if table[column].tolist() == added[column]]
    others = table.drop(columns=same).rename(columns={column: f"{column}_uploaded" for column in namesakes})
    return pd.concat([others, pd.DataFrame(added, table.index, dtype=str)], axis=1)
