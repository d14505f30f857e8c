"""A study's answers in the table format, with what its protocol and its questions add to them."""

from collections.abc import Sequence

import pandas as pd

from codenames_core.game.measures import MEASURES
from codenames_core.protocol.loaded import Loaded
from codenames_core.protocol.model import Protocol
from codenames_core.protocol.questions import Question
from codenames_core.store import answers, responses
from codenames_core.store.database import Database
from codenames_core.store.responses import Replies
from codenames_core.tables import columns, shared_answers


def of_people(db: Database, study: Loaded, *, recorded: bool = True) -> pd.DataFrame:
    """Or of simulated guessers. Without `recorded`, it has the standard columns alone."""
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


def for_measure(db: Database, study: Loaded, measure: str) -> pd.DataFrame:
    """With no more columns than its results need."""
    return of_people(db, study, recorded=measure not in MEASURES)


def of_models(db: Database, study: Loaded) -> pd.DataFrame:
    return with_factors(answers.model_table(db, study.id), study.protocol)


def with_factors(table: pd.DataFrame, protocol: Protocol) -> pd.DataFrame:
    """And with the labels that guessers saw, if any."""
    added = {
        columns.of_factor(factor): {c.name: c.factors.get(factor, "") for c in protocol.conditions}
        for factor in protocol.factors
    }
    if any(condition.source_label for condition in protocol.conditions):
        added["source_label"] = {condition.name: condition.source_label for condition in protocol.conditions}
    return _beside(table, {column: table["condition"].map(levels).tolist() for column, levels in added.items()})


def with_replies(table: pd.DataFrame, questions: Sequence[Question], replies: Sequence[Replies]) -> pd.DataFrame:
    """`replies` has an entry for each row."""
    given = {column for row in replies for column in row}
    headed = [column for question in questions for column in question.columns_among(given)]
    return _beside(table, {column: [row.get(column) or "" for row in replies] for column in headed})


def _beside(table: pd.DataFrame, added: dict[str, list[str]]) -> pd.DataFrame:
    """An uploaded column of the same name is kept too, if it says something else."""
    if not added:
        return table
    namesakes = [column for column in added if column in table]
    same = [column for column in namesakes if table[column].tolist() == added[column]]
    others = table.drop(columns=same).rename(columns={column: f"{column}_uploaded" for column in namesakes})
    return pd.concat([others, pd.DataFrame(added, table.index, dtype=str)], axis=1)
