"""How much scores vary: in published data of people, or in a study's own pilot.

The constants are fitted on the Connector data (Kumar, Steyvers and Balota 2021; Kumar, Garg and Hawkins 2021) and on
people's answers to models' clues (Cserháti, Kolláth, Kicsi and Berend 2022). docs/evidence/planner.md says how.
"""

from collections.abc import Mapping
from statistics import fmean

import numpy as np
import pandas as pd
from scipy.optimize import nnls
from scipy.sparse import csr_array

from codenames_core.analysis import game_table
from codenames_core.analysis.estimation.inference import FEWEST_BOARDS, Codes, Floats
from codenames_core.analysis.estimation.measured import codes_of
from codenames_core.analysis.scoring import CLUE_KEY, scored
from codenames_core.errors import LabError
from codenames_core.game import MEASURES
from codenames_core.protocol import Protocol, Variances
from codenames_core.tables import shared_answers
from codenames_core.tables.turns import has_games

HUMAN = Variances(board=0.025, clue=0.130, giver=0.010, guesser=0.010, answer=0.322)
"""The variances of correct guesses out of two."""
USUAL_DIFFERENCE = 0.3
"""In correct guesses out of two. Hutson (2017) found this much between his own clues and his model's."""
SHARE_CORRECT = 0.68
"""The share of people's guesses that are right."""

_SPREADS = {
    "correct": (1, 0.5),
    "targets": (1, 0.5),
    "all_targets": (0.6, 0),
    "streak": (1.15, 0.6),
    "points": (1.65, 1),
    "assassin": (0.35, 0),
    "precision_at_2": (0.5, 0),
    "recall_at_4": (0.5, -0.5),
    "team_precision": (0.5, -0.5),
    "team_recall_at_4": (1, 0),
}
"""Each measure's standard deviation on clues for two words, as a multiple of that of correct guesses; and the power
of the clue's number with which it grows. That of `team_recall_at_4` is also divided by the team's words."""

_USUAL_DIFFERENCE_IN_WINS = 0.2
_CONNECTOR_WINS = 0.887
_SHARES_IN_GAMES = {"board": 0.006, "clue": 0.095, "guesser": 0.042}
"""The shares of the variance of a win that boards, the words to find, and pairs have in Connector."""


def usual_difference(protocol: Protocol) -> float:
    """As large a difference in the protocol's measure as 0.3 is in correct guesses out of two."""
    if protocol.games:
        return _USUAL_DIFFERENCE_IN_WINS
    return float(f"{USUAL_DIFFERENCE * _relative_spread(protocol):.2g}")


def win_rate(protocol: Protocol) -> float:
    """The expected share of games won. For rules without published games it is one half, where wins vary most."""
    return _CONNECTOR_WINS if protocol.game_settings.rules == "connector" else 0.5


def usual_number(protocol: Protocol) -> float:
    """The mean number of a study's clues. Where the giver chooses it, it is taken to be two."""
    return fmean(protocol.clue_rules(condition.name).fixed_number or 2 for condition in protocol.conditions)


def of_answers(protocol: Protocol) -> Variances:
    """The published variances, in the units of the protocol's measure."""
    factor = _relative_spread(protocol) ** 2
    return Variances(**{cause: variance * factor for cause, variance in HUMAN})


def of_wins(protocol: Protocol, difference: float, games_per_board: int) -> Variances:
    """The variance of a win in two conditions that are `difference` apart, shared out as it is in Connector."""
    gap = min(difference, 0.9)
    higher = max(win_rate(protocol), (1 + gap) / 2)
    total = fmean(rate * (1 - rate) for rate in (higher, higher - gap))
    parts = {cause: share * total for cause, share in _SHARES_IN_GAMES.items()}
    answer = total - sum(parts.values())
    parts["clue"] /= games_per_board  # each game on a board has its own words to find
    return Variances(**parts, answer=answer)


def _relative_spread(protocol: Protocol) -> float:
    """The standard deviation of the protocol's measure, as a multiple of that of correct guesses out of two."""
    measure = protocol.analysis.measure
    if measure in MEASURES:
        at_two, growth = _SPREADS[measure]
        spread: float = at_two * (usual_number(protocol) / 2) ** growth
        return spread / protocol.boards.team if measure == "team_recall_at_4" else spread
    question = next(one for one in protocol.questions if one.can_be_measure and measure in one.parts())
    # Replies are taken to spread over their range as correct guesses do over theirs, which is from 0 to 2.
    if question.kind != "number":
        return (len(question.points) - 1) / 2
    if question.min is None or question.max is None or question.min == question.max:
        raise LabError(
            f"Nothing says how much replies to '{measure}' vary. Give that question a lowest and a highest value, "
            "or take the variances from a pilot and set the difference."
        )
    return (question.max - question.min) / 2


def of_pilot(answers: pd.DataFrame, measure: str = "correct") -> Variances:
    """The variances in one origin's answers, or in the wins of its whole games.

    Where the pilot cannot show that of clue-givers or guessers, it gets the share that it has in the published data.
    """
    rows = _scored_games(answers) if has_games(answers) else _scored_answers(answers, measure)
    if rows["board_id"].nunique() < FEWEST_BOARDS or len(rows) == rows["clue"].nunique():
        raise LabError("A pilot needs answers on three boards or more, and several answers to the same clue.")
    if rows.groupby("clue")["score"].nunique().max() == 1:
        raise LabError("In this pilot, everyone who answered a clue scored the same, so it shows no variance.")
    causes = {
        "answer": np.arange(len(rows)),
        "clue": rows["clue"].to_numpy(),
        "guesser": codes_of(rows["participant"]),
        "board": codes_of(rows["board_id"]),
        "giver": codes_of(rows["clue_giver"]),
    }
    found = _by_moments(rows["score"].to_numpy(float), codes_of(rows["condition"]), causes)
    times_published = sum(found.values()) / sum(variance for _, variance in HUMAN)
    unseen = {cause: getattr(HUMAN, cause) * times_published for cause in ("giver", "guesser")}
    variances = {"clue": 0.0, **unseen, **found}
    variances["answer"] = max(variances["answer"], 1e-3 * sum(found.values()))
    return Variances(**{cause: float(f"{variance:.3g}") for cause, variance in variances.items()})


def _scored_answers(answers: pd.DataFrame, measure: str) -> pd.DataFrame:
    rows = scored(shared_answers.once(answers), measure).dropna(subset="score")
    return rows.assign(clue=rows.groupby(CLUE_KEY).ngroup())


def _scored_games(answers: pd.DataFrame) -> pd.DataFrame:
    """Games in the columns of answers. A pair is the guesser, and a board in a condition is the clue."""
    games = game_table.of_turns(answers)
    games = games[game_table.that_count(games)]
    clue = games.groupby(["condition", "board_id"]).ngroup()
    return games.assign(score=games["won"], participant=games["pair"], clue=clue, clue_giver="")


def _by_moments(scores: Floats, condition: Codes, causes: Mapping[str, Codes]) -> dict[str, float]:
    """Each cause's variance, by the method of moments, after the conditions' means are taken out.

    The squared sums of the residuals over each cause's groups are set equal to their expectations, with no variance
    below zero. A cause that cannot be told apart from those before it is left out.
    """
    sizes = np.bincount(condition)
    residuals = scores - (np.bincount(condition, scores) / sizes)[condition]
    members = [_membership(codes) for codes in causes.values()]
    in_conditions = [(member.T @ _membership(condition)).toarray() / np.sqrt(sizes) for member in members]

    def expected_share(first: int, second: int) -> float:
        """What a variance of one in the second cause adds to the first one's squared sums."""
        overlap, left, right = members[first].T @ members[second], in_conditions[first], in_conditions[second]
        taken_by_means = 2 * (left * (overlap @ right)).sum() - ((left.T @ left) * (right.T @ right)).sum()
        return float((overlap.data**2).sum() - taken_by_means)

    places = range(len(members))
    expected = np.array([[expected_share(first, second) for second in places] for first in places])
    observed = np.array([((member.T @ residuals) ** 2).sum() for member in members])
    kept: list[int] = []
    for place in places:
        tried = [*kept, place]
        if np.linalg.matrix_rank(expected[np.ix_(tried, tried)], tol=1e-6 * len(scores)) == len(tried):
            kept = tried
    root = np.linalg.cholesky(expected[np.ix_(kept, kept)])
    variances, _ = nnls(root.T, np.linalg.solve(root, observed[kept]))
    return {list(causes)[place]: float(variance) for place, variance in zip(kept, variances, strict=True)}


def _membership(codes: Codes) -> csr_array:
    """A row for each observation, with a one in the column of its group. A negative code is in no group."""
    rows = np.flatnonzero(codes >= 0)
    return csr_array((np.ones(len(rows)), (rows, codes[rows])), (len(codes), max(codes.max() + 1, 1)))
