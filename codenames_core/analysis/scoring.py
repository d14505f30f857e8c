"""Every answer's measures and their chance levels, and answers taken apart into single guesses."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import pandas as pd

from codenames_core.errors import LabError, did_you_mean
from codenames_core.game import MEASURES, guessing_rules
from codenames_core.game.measures import best, chance, score
from codenames_core.language import normalise, split
from codenames_core.tables import cells, columns

CLUE_KEY = ["condition", "board_id", "clue", "number", "targets", "team"]
"""Answers that agree in these columns are to the same clue, whoever gave it."""

_UNANSWERED = (np.nan,) * (3 * len(MEASURES))
_BESTS = tuple(f"best_{column}" for column in columns.SCORES)
_SCORED_FROM = ("words", "team", "targets", "assassin", "guesses", "number", "rule", "max_guesses")
_CARRIED_TO_GUESSES = (
    "participant",
    "condition",
    "board_id",
    "clue",
    "number",
    "clue_giver",
    "origin",
    "guesser",
    "excluded",
    "shared_answer",
)


def scores(answers: pd.DataFrame) -> pd.DataFrame:
    """Each row's scores, with `chance_` and `best_` for each. Without a `team`, the targets are the team."""
    words_in = cache(split)

    @cache
    def of_answer(
        words: str, team: str, targets: str, assassin: str, guesses: str, number: int, rule: str, max_guesses: str
    ) -> tuple[float, ...]:
        if not guesses:
            return _UNANSWERED
        key = (words_in(team or targets), words_in(targets), words_in(assassin))
        size = len(words_in(words))
        stops = rule == guessing_rules.STOP_AT_MISS
        picks = guessing_rules.until_miss(split(guesses), key[0]) if stops else split(guesses)
        # Where a miss ends the answer, the count of guesses is luck, and chance must not depend on it.
        most = guessing_rules.cap(max_guesses, number, size) if stops else len(picks)
        expected = chance(size, len(key[0]), len(key[1]), len(key[2]), number, most, stops)
        return (*score(picks, *key, number), *expected, *best(len(key[0]), len(key[1]), number, most))

    given = (answers[column].tolist() for column in _SCORED_FROM)
    values = np.array(list(map(of_answer, *given)), float).reshape(len(answers), len(_UNANSWERED))
    return pd.DataFrame(values, answers.index, [*columns.SCORES, *columns.CHANCES, *_BESTS])


def check_measure(answers: pd.DataFrame, measure: str) -> None:
    """Refuses a measure that is neither one of ours nor a column of replies."""
    others = [column for column in answers if column not in (*columns.STANDARD, *columns.RECORDED, *columns.COMPUTED)]
    if measure not in MEASURES and measure not in others:
        hint = did_you_mean(measure, [*MEASURES, *map(str, others)]) or f" Choose from {', '.join(MEASURES)}."
        raise LabError(f"There is no measure '{measure}'.{hint}")


def replies(answers: pd.DataFrame, column: str) -> "pd.Series[float]":
    """A column as numbers. NaN where there is no reply, as from a model."""
    if column not in answers:
        return pd.Series(np.nan, answers.index)
    try:
        return cells.numbers(answers[column])
    except ValueError as error:
        raise LabError(f"'{column}' cannot be the measure: {error}.") from None


def scored(answers: pd.DataFrame, measure: str) -> pd.DataFrame:
    """The answers that count, with their clues normalised and one measure as `score`."""
    counted = answers[answers["excluded"] == ""]
    values = scores(counted)[MEASURES[measure].column] if measure in MEASURES else replies(counted, measure)
    return counted.assign(clue=counted["clue"].map(normalise), score=values)


def with_scores(answers: pd.DataFrame) -> pd.DataFrame:
    """The table as exported. An imported column named like a measure is kept aside if it says something else."""
    computed = scores(answers).drop(columns=list(_BESTS))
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


def single_guesses(answers: pd.DataFrame, asked_for_each: Sequence[str] = ()) -> pd.DataFrame:
    """One row for each guess. `answer` counts the rows of `answers` from 1.

    `asked_for_each` are the ids of questions whose replies are in a column for each rank.
    """
    words_in = cache(split)
    names = ("guesses", "team", "targets", "opponent", "assassin", "shown", "pick_seconds")
    cells = (answers[name].fillna("").tolist() if name in answers else [""] * len(answers) for name in names)
    rows = []
    for number, (guesses, team, targets, opponent, assassin, shown, times) in enumerate(zip(*cells, strict=True), 1):
        picks = split(guesses)
        order = split(shown)
        seconds = split(times)
        key = {"team": words_in(team or targets), "opponent": words_in(opponent), "assassin": words_in(assassin)}
        otherwise = "neutral" if key["team"] else ""
        for rank, guess in enumerate(picks, start=1):
            owner = next((owner for owner, words in key.items() if guess in words), otherwise)
            is_target = int(guess in words_in(targets)) if targets else None
            position = order.index(guess) + 1 if guess in order else None
            taken = seconds[rank - 1] if len(seconds) == len(picks) else ""
            rows.append((number, rank, guess, owner, is_target, position, taken))
    picked = pd.DataFrame(rows, columns=list(columns.GUESS)).astype(
        {"answer": int, "is_target": "Int64", "position": "Int64"}
    )
    picked["seconds_to_pick"] = pd.to_numeric(picked["seconds_to_pick"], errors="coerce")
    carried = answers[list(_CARRIED_TO_GUESSES)].iloc[picked["answer"].to_numpy() - 1].reset_index(drop=True)
    places = list(zip(picked["answer"] - 1, picked["rank"], strict=True))
    for question in asked_for_each:
        ranks = [rank for rank in picked["rank"].unique() if f"{question}_{rank}" in answers]
        by_rank = {rank: answers[f"{question}_{rank}"].tolist() for rank in ranks}
        carried[question] = [by_rank[rank][row] if rank in by_rank else "" for row, rank in places]
    return pd.concat([picked, carried], axis=1)
