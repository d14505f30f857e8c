"""Answers taken apart into single guesses."""

from collections.abc import Sequence
from functools import cache

import pandas as pd

from codenames_core.language.words import split
from codenames_core.tables import columns

_CARRIED = (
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


def single_guesses(answers: pd.DataFrame, asked_for_each: Sequence[str] = ()) -> pd.DataFrame:
    """One row for each guess. `answer` counts the rows of `answers` from 1.

    `asked_for_each` are the ids of questions whose replies are in a column for each rank.
    """
    listed = cache(split)
    names = ("guesses", "team", "targets", "opponent", "assassin", "shown", "pick_seconds")
    cells = (answers[name].fillna("").tolist() if name in answers else [""] * len(answers) for name in names)
    rows = []
    for number, (guesses, team, targets, opponent, assassin, shown, times) in enumerate(zip(*cells, strict=True), 1):
        picks = split(guesses)
        order = split(shown)
        seconds = split(times)
        key = {"team": listed(team or targets), "opponent": listed(opponent), "assassin": listed(assassin)}
        otherwise = "neutral" if key["team"] else ""
        for rank, guess in enumerate(picks, start=1):
            owner = next((owner for owner, words in key.items() if guess in words), otherwise)
            is_target = int(guess in listed(targets)) if targets else None
            position = order.index(guess) + 1 if guess in order else None
            taken = seconds[rank - 1] if len(seconds) == len(picks) else ""
            rows.append((number, rank, guess, owner, is_target, position, taken))
    picked = pd.DataFrame(rows, columns=list(columns.GUESS)).astype(
        {"answer": int, "is_target": "Int64", "position": "Int64"}
    )
    picked["seconds_to_pick"] = pd.to_numeric(picked["seconds_to_pick"], errors="coerce")
    carried = answers[list(_CARRIED)].iloc[picked["answer"].to_numpy() - 1].reset_index(drop=True)
    places = list(zip(picked["answer"] - 1, picked["rank"], strict=True))
    for question in asked_for_each:
        ranks = [rank for rank in picked["rank"].unique() if f"{question}_{rank}" in answers]
        by_rank = {rank: answers[f"{question}_{rank}"].tolist() for rank in ranks}
        carried[question] = [by_rank[rank][row] if rank in by_rank else "" for row, rank in places]
    return pd.concat([picked, carried], axis=1)
