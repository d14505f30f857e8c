"""What an answer scores, and what uniform random guessing scores under the same rule."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import comb, inf, nan
from typing import NamedTuple

from codenames_core.game import guessing_rules


@dataclass(frozen=True)
class Measure:
    """`column` is its name in exports, where `targets` and `assassin` already name lists of words."""

    name: str
    column: str
    label: str
    meaning: str
    is_share: bool = False
    lower_is_better: bool = False
    is_reply: bool = False
    """Whether it is the reply to a question, and so has no chance level."""
    phrase: str = ""
    """What a sentence calls it, if its label will not do."""

    @property
    def in_sentence(self) -> str:
        """Its label, for the middle of a sentence. A reply's id keeps its capitals."""
        return self.phrase or self.label[0].lower() + self.label[1:]

    def bounds(self, guesses: int) -> tuple[float, float]:
        """The lowest and the highest score that an answer of this many guesses can have."""
        if self.is_reply:
            return -inf, inf
        if self.is_share:
            return 0.0, 1.0
        return 0.0, float(_points(guesses) if self.name == "points" else guesses)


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
        Measure(
            "team_precision",
            "team_precision",
            "Team precision",
            "Team words among as many first guesses as the clue's number, over that number",
            is_share=True,
        ),
        Measure(
            "team_recall_at_4",
            "team_recall_at_4",
            "Team recall at 4",
            "Share of team words in the first four guesses",
            is_share=True,
        ),
    )
}

WON_OF_BEGUN = "won_of_begun"
GAMES_WON = Measure(
    "won",
    "won",
    "Games won",
    "1 or 0. Empty, as the next two are, unless it was played to its end",
    is_share=True,
    phrase="the share of games won",
)
GAME_MEASURES = {"won": GAMES_WON} | {
    name: Measure(name, name, label, meaning, is_share)
    for name, label, meaning, is_share in (
        ("turns", "Turns played", "Turns played, won or not. Sudden death adds none", False),
        ("assassin", "Lost to an assassin", "1 if it was lost to an assassin, else 0. Empty without one", True),
        (WON_OF_BEGUN, "Games won, with those cut short as lost", "1 if the game was won, of all that began", True),
    )
}
"""The measures of whole games."""
GAME_SCORES = tuple(name for name in GAME_MEASURES if name != WON_OF_BEGUN)
"""Those that are columns of the table of games. `won_of_begun` follows from `won`."""


def measure_called(name: str) -> Measure:
    """Any other name than those of `MEASURES` is that of a column of replies."""
    return MEASURES.get(name) or Measure(
        name, name, f"Reply to {name}", f"The reply '{name}' after each trial", is_reply=True
    )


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
    team_precision: float
    team_recall_at_4: float


def score(
    guesses: Sequence[str], team: Collection[str], targets: Collection[str], assassin: Collection[str], number: int
) -> Scores:
    """Score guesses given in order, for a clue with this number."""
    ours = [guess in team for guess in guesses]
    hits = [guess in targets for guess in guesses]
    streak = guessing_rules.streak(guesses, team)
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
        team_precision=sum(ours[:number]) / number if team and number else nan,
        team_recall_at_4=sum(ours[:4]) / len(team) if team else nan,
    )


@lru_cache(maxsize=4096)
def chance(
    words: int, team: int, targets: int, assassins: int, number: int, guesses: int, stops_at_miss: bool = False
) -> Scores:
    """The exact expected scores of `guesses` random picks, or of as many of them as come up to the first miss."""
    reaches = [Fraction(comb(team, j), comb(words, j)) for j in range(guesses + 1)]  # the first j are team words
    # For each guess in turn: the probability that it is made, and is a team word.
    finds = reaches[1:] if stops_at_miss else [Fraction(team, words)] * guesses
    if stops_at_miss:
        hits_assassin = sum(reaches[j] * assassins / (words - j) for j in range(guesses))
    else:
        hits_assassin = 1 - Fraction(comb(words - assassins, guesses), comb(words, guesses))

    def found(among: int, first: int, over: int = 1) -> float:
        """How many of `among` team words the first guesses find."""
        return float(sum(finds[:first]) * Fraction(among, team * over)) if among and over else nan

    harmless = words - team - assassins
    ended_harmlessly = sum(reaches[j] * harmless / (words - j) * _points(j) for j in range(guesses))
    return Scores(
        correct=found(team, guesses),
        targets=found(targets, guesses),
        all_targets=(guesses >= targets) / comb(words, targets) if targets else nan,
        streak=float(sum(reaches[1:])) if team else nan,
        points=float(reaches[guesses] * _points(guesses) + ended_harmlessly) if team else nan,
        assassin=float(hits_assassin) if assassins else nan,
        precision_at_2=found(targets, 2, over=2),
        recall_at_4=found(targets, 4, over=targets),
        team_precision=found(team, number, over=number),
        team_recall_at_4=found(team, 4, over=team),
    )


@lru_cache(maxsize=4096)
def best(team: int, targets: int, number: int, guesses: int) -> Scores:
    """The highest scores that so many guesses can have."""
    words = [str(place) for place in range(team)]
    return score(words[:guesses], words, words[:targets], (), number)._replace(assassin=1.0)


def _points(streak: int) -> int:
    return streak * (streak + 1) // 2
