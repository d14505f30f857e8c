"""Simulated studies of whole games, played by the real rules, for calibration.py."""

from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations, product
from random import Random

import numpy as np
from scipy.special import expit

from codenames_core.analysis.estimation.measured import Observations
from codenames_core.flow.games import seating
from codenames_core.game.board import Clue
from codenames_core.tools.tournament.playing import Format

MEASURES = ("won", "turns", "assassin")
_SKILLS = np.linspace(-3, 6, 37)
_GAMES_A_SKILL = 400


@dataclass(frozen=True)
class GameDesign:
    """A pick is right with the logistic of a skill, which is the sum of a condition's, a pair's and a board's.

    With `people`, a condition's pairs are drawn from so many, who each add a skill of their own. With `givers` too,
    every pair has one of so many clue-givers.
    """

    name: str
    rules: str = "solo"
    skill: float = 0.8
    pairs: int = 20
    boards: int = 20
    boards_each: int = 4
    games_a_board: int = 1
    pair_sd: float = 0.5
    board_sd: float = 0.3
    board_by_condition_sd: float = 0.2
    dropouts: float = 0
    people: int = 0
    givers: int = 0
    person_sd: float = 0

    def skills(self, lead, rng, size):
        spread = np.sqrt(self.pair_sd**2 + 2 * self.person_sd**2 + self.board_sd**2 + self.board_by_condition_sd**2)
        return self.skill + lead + rng.normal(0, spread, size)

    def truth(self, lead):
        places = _nearest(self.skills(lead, np.random.default_rng(0), 2_000_000))
        return played_games(self.rules).mean(axis=1)[places].mean(axis=0)


@cache
def played_games(rules):
    """Each measure of many games at each skill, for studies to draw from."""
    start, rng = Format(rules).first_position(0, 1), Random(0)
    return np.array([[_play(start, expit(skill), rng) for _ in range(_GAMES_A_SKILL)] for skill in _SKILLS], float)


def _play(game, chance_of_right, rng):
    """Clues are for two words, and the guesser then stops."""
    while not game.outcome:
        if game.clue is None:
            game = game.give_unchecked(Clue("clue", 2))
        elif game.may_pass and len(game.turns[-1].guesses) == 2:
            game = game.pass_turn()
        else:
            is_right, team = rng.random() < chance_of_right, game.turns[-1].key.team
            game = game.guess(rng.choice([word for word in game.in_play if (word in team) == is_right]))
    return game.outcome == "won", len(game.turns), game.hit_assassin


def _nearest(skills):
    return np.clip(np.rint((skills - _SKILLS[0]) / (_SKILLS[1] - _SKILLS[0])), 0, len(_SKILLS) - 1).astype(int)


def simulate(design, lead, rng):
    """The games and their measures. Condition 0 has the `lead`. Boards are shared out as they are for people."""
    order = Random(int(rng.integers(2**31)))
    rows = []
    for condition in (0, 1):
        played = dict.fromkeys(range(design.boards), 0)
        for pair in range(design.pairs):
            chosen = seating.emptiest(range(design.boards), played, design.boards_each, order)
            for board in chosen[: order.randrange(1, len(chosen)) if order.random() < design.dropouts else None]:
                played[board] += 1
                rows += [(condition, board, condition * design.pairs + pair)] * design.games_a_board
    condition, board, pair = np.array(rows).T
    skills = (
        design.skill
        + lead * (condition == 0)
        + rng.normal(0, design.pair_sd, 2 * design.pairs)[pair]
        + rng.normal(0, design.board_sd, design.boards)[board]
        + rng.normal(0, design.board_by_condition_sd, (2, design.boards))[condition, board]
    )
    players = None
    if design.people:
        players = np.concatenate([_partners(design, rng), _partners(design, rng) + design.people])[pair]
        skills += rng.normal(0, design.person_sd, 2 * design.people)[players].sum(axis=1)
    games = played_games(design.rules)[_nearest(skills), rng.integers(_GAMES_A_SKILL, size=len(rows))]
    observed = Observations(["ahead", "behind"], condition, board, pair, np.full(len(rows), -1), np.arange(len(rows)))
    return replace(observed, players=players), games.T


def _partners(design, rng):
    """The two people of each of a condition's pairs."""
    guessers = range(design.givers, design.people)
    possible = list(product(range(design.givers), guessers) if design.givers else combinations(guessers, 2))
    return rng.choice(possible, design.pairs, replace=False)
