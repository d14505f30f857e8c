"""What an answer scores, and what uniform random guessing scores under the same rule."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import comb, nan
from typing import NamedTuple


@dataclass(frozen=True)
class Measure:
    """`column` is its name in exports, where `targets` and `assassin` already name lists of words."""

    name: str
    column: str
    label: str
    meaning: str
    is_share: bool = False
    lower_is_better: bool = False

    def ceiling(self, guesses: int) -> int:
        """No answer of this many guesses can score more."""
        if self.is_share:
            return 1
        return _points(guesses) if self.name == "points" else guesses


MEASURES = {
    measure.name: measure
    for measure in (
        Measure("correct", "correct", "Correct guesses", "Guesses that are team words, intended or not"),
        Measure("targets", "targets_found", "Targets found", "Guesses that are intended targets"),
        Measure("all_targets", "all_targets", "All targets", "1 if the first guesses are the targets", True),
        Measure("streak", "streak", "Streak", "Team words before the first miss"),
        Measure("points", "points", "Points", "1, 2, 3... for each word of the streak; 0 if the assassin ends it"),
        Measure(
            "assassin",
            "assassin_hit",
            "Assassin picked",
            "1 if an assassin is among the guesses",
            is_share=True,
            lower_is_better=True,
        ),
        Measure(
            "precision_at_2",
            "precision_at_2",
            "Precision at 2",
            "Targets in the first two guesses, over 2",
            True,
        ),
        Measure("recall_at_4", "recall_at_4", "Recall at 4", "Share of targets in the first four guesses", True),
    )
}


class Scores(NamedTuple):
    """One value for each measure, in the order of `MEASURES`; NaN where the key leaves it undefined."""

    correct: float
    targets: float
    all_targets: float
    streak: float
    points: float
    assassin: float
    precision_at_2: float
    recall_at_4: float


def score(guesses: Sequence[str], team: Collection[str], targets: Collection[str], assassin: Collection[str]) -> Scores:
    """Score guesses given in order."""
    ours = [guess in team for guess in guesses]
    hits = [guess in targets for guess in guesses]
    streak = ours.index(False) if False in ours else len(ours)
    ended_by_assassin = streak < len(guesses) and guesses[streak] in assassin
    points = 0 if ended_by_assassin else _points(streak)
    t = len(targets)
    return Scores(
        correct=sum(ours) if team else nan,
        targets=sum(hits) if t else nan,
        all_targets=float(sum(hits[:t]) == t) if t else nan,
        streak=streak if team else nan,
        points=points if team else nan,
        assassin=float(any(guess in assassin for guess in guesses)) if assassin else nan,
        precision_at_2=sum(hits[:2]) / 2 if t else nan,
        recall_at_4=sum(hits[:4]) / t if t else nan,
    )


@lru_cache(maxsize=4096)
def chance(words: int, team: int, targets: int, assassins: int, guesses: int) -> Scores:
    """The exact expected scores of `guesses` random picks, from the sizes of the board and its key."""
    reaches = [comb(team, j) / comb(words, j) for j in range(guesses + 1)]  # P(the first j are team words)
    harmless, ways = words - team - assassins, comb(words, guesses)
    points = reaches[guesses] * _points(guesses) + sum(
        reaches[j] * harmless / (words - j) * _points(j) for j in range(guesses)
    )
    return Scores(
        correct=guesses * team / words if team else nan,
        targets=guesses * targets / words if targets else nan,
        all_targets=(guesses >= targets) / comb(words, targets) if targets else nan,
        streak=sum(reaches[1:]) if team else nan,
        points=points if team else nan,
        assassin=(ways - comb(words - assassins, guesses)) / ways if assassins else nan,
        precision_at_2=min(guesses, 2) * targets / words / 2 if targets else nan,
        recall_at_4=min(guesses, 4) / words if targets else nan,
    )


def _points(streak: int) -> int:
    return streak * (streak + 1) // 2
