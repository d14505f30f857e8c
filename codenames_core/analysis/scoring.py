"""Every answer's measures, and their chance levels."""

from functools import cache

import numpy as np
import pandas as pd

from codenames_core.game.measures import MEASURES, chance, score
from codenames_core.language.words import normalise, split
from codenames_core.tables import columns

CLUE_KEY = ["condition", "board_id", "clue", "number", "targets", "team"]
"""Answers that agree in these columns are to the same clue, whoever gave it."""

_UNANSWERED = (np.nan,) * (2 * len(MEASURES))


def scores(answers: pd.DataFrame) -> pd.DataFrame:
    """`columns.SCORES` and `columns.CHANCES` for each row. Without a `team`, the targets are the team."""
    listed = cache(split)

    @cache
    def of_answer(words: str, team: str, targets: str, assassin: str, guesses: str) -> tuple[float, ...]:
        if not guesses:
            return _UNANSWERED
        picks = split(guesses)
        key = (listed(team or targets), listed(targets), listed(assassin))
        return (*score(picks, *key), *chance(len(listed(words)), *map(len, key), len(picks)))

    cells = (answers[column].tolist() for column in ("words", "team", "targets", "assassin", "guesses"))
    values = np.array(list(map(of_answer, *cells)), float).reshape(len(answers), len(_UNANSWERED))
    return pd.DataFrame(values, answers.index, [*columns.SCORES, *columns.CHANCES])


def scored(answers: pd.DataFrame, measure: str) -> pd.DataFrame:
    """The answers that count, with their clues normalised and one measure as `score`."""
    counted = answers[answers["excluded"] == ""]
    return counted.assign(clue=counted["clue"].map(normalise), score=scores(counted)[MEASURES[measure].column])


def with_scores(answers: pd.DataFrame) -> pd.DataFrame:
    """The table as exported. An imported column named like a measure is kept aside if it says something else."""
    computed = scores(answers)
    others = answers.drop(columns=list(columns.STANDARD))
    for column in computed.columns.intersection(others.columns):
        theirs = others.pop(column)
        numbers = pd.to_numeric(theirs.str.replace(",", "."), errors="coerce")
        agrees = np.isclose(numbers.astype(float), computed[column]) | (theirs == "")
        if not agrees.all():
            name = f"{column}_imported"
            while name in others:
                name += "_"
            others[name] = theirs
    return pd.concat([answers[list(columns.STANDARD)], computed, others], axis=1)
