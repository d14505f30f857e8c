"""What a room is shown: the ordinary analysis of correct guesses, and the best clues without keys."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import chain, zip_longest

import pandas as pd

from codenames_core.analysis import View
from codenames_core.analysis.analyse import headline_of
from codenames_core.analysis.results import Contrast, Mean
from codenames_core.analysis.scoring import with_scores
from codenames_core.language import normalise, split
from codenames_core.language.words import join
from codenames_core.reporting.prose.verdicts import is_clear
from codenames_core.store import Database, boards, clues, counting, studies
from codenames_core.study.results import StoredStudy, dataset_of
from codenames_core.study.room import room_clues

_MEASURE = "correct"
_BEST_CLUES = 3
_PRIOR_ANSWERS = 2
"""A clue is ranked as if it had this many more answers at the room's mean, so that one lucky answer does not win."""


@dataclass(frozen=True)
class BestClue:
    """`picks` has every word of its board, with the number of people who picked it."""

    condition: str
    word: str
    number: int
    right: int
    picks: dict[str, int]


@dataclass(frozen=True)
class Scoreboard:
    """`most` is the highest score that an answer can have. There is a `difference` only between two conditions.

    `means` keeps the protocol's order, so that no bar changes its place or colour as answers arrive.
    """

    means: dict[str, Mean]
    most: int
    difference: Contrast | None
    best_clues: list[BestClue]

    @property
    def leader(self) -> str:
        """The condition that is significantly ahead. Empty if neither is."""
        contrast = self.difference
        if contrast is None or not is_clear(contrast):
            return ""
        return contrast.a if (contrast.difference or 0) > 0 else contrast.b


def of_study(db: Database, study: int) -> Scoreboard | None:
    """None until an answer counts. While guessing goes on, it has no best clues, since they would give boards away."""
    with db.snapshot():
        stored = studies.get(db, study)
        dataset = dataset_of([StoredStudy(db, study)])
        struck_out = {normalise(row.clue.word) for row in clues.of_study(db, study) if row.flag == clues.STRUCK_OUT}
        spare = [(boards.get(db, row.board).id, join(row.clue.targets)) for row in room_clues.spare_clues(db, stored)]
    answers, is_over = dataset.answers, stored.status == "closed"
    if not is_over:  # count as the results will, once the host has stopped everyone
        answers = answers[~answers.set_index(["board_id", "targets"]).index.isin(spare)]
        answers = answers.assign(excluded=answers["excluded"].replace(counting.UNFINISHED, ""))
    counted = answers[answers["excluded"] == ""]
    if counted.empty:
        return None
    analysis = headline_of(replace(dataset, answers=answers), View(_MEASURE))
    means = analysis.means()
    in_order = [condition.name for condition in stored.protocol.conditions if condition.name in means]
    may_be_shown = counted[~counted["clue"].map(normalise).isin(struck_out)]
    has_best_clues = is_over and not may_be_shown.empty
    return Scoreboard(
        means={name: means[name] for name in in_order},
        most=max(len(split(guesses)) for guesses in counted["guesses"]),
        difference=analysis.pairs[0] if len(analysis.pairs) == 1 else None,
        best_clues=_best_clues(with_scores(may_be_shown), in_order) if has_best_clues else [],
    )


def _best_clues(answers: pd.DataFrame, conditions: list[str]) -> list[BestClue]:
    """The conditions take turns. A model's clues have more answers each, and would otherwise crowd the room's out."""
    prior = _PRIOR_ANSWERS * answers[_MEASURE].mean()

    def merit(to_one_clue: pd.DataFrame) -> float:
        return float((to_one_clue[_MEASURE].sum() + prior) / (len(to_one_clue) + _PRIOR_ANSWERS))

    rankings = []
    for condition in conditions:
        by_clue = answers[answers["condition"] == condition].groupby(["board_id", "clue", "number"])
        ranked = sorted((rows for _, rows in by_clue), key=merit, reverse=True)
        rankings.append([_best_clue(rows) for rows in ranked[:_BEST_CLUES]])
    in_turn = chain.from_iterable(zip_longest(*rankings))
    return [clue for clue in in_turn if clue and clue.right][:_BEST_CLUES]


def _best_clue(answers: pd.DataFrame) -> BestClue:
    first = answers.iloc[0]
    picked = Counter(word for guesses in answers["guesses"] for word in split(guesses))
    picks = {word: picked[word] for word in sorted(split(first["words"]))}
    return BestClue(first["condition"], first["clue"], int(first["number"]), int(answers[_MEASURE].sum()), picks)
