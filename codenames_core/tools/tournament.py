"""Every spymaster with every guesser, over the same seeded games."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

from codenames_core.game.board import Board
from codenames_core.game.deal import Layout, deal_board
from codenames_core.game.match import Game, Turn
from codenames_core.players.seats import STUCK, Team
from codenames_core.progress import Progress, silent
from codenames_core.resources import shipped_words


@dataclass(frozen=True)
class Figure:
    """A mean and its 95% interval; None where undefined."""

    mean: float | None = None
    low: float | None = None
    high: float | None = None

    def text(self, style: str) -> str:
        if self.mean is None:
            return "-"
        if self.low is None:
            return f"{self.mean:{style}}"
        return f"{self.mean:{style}} ({self.low:{style}} to {self.high:{style}})"


@dataclass(frozen=True)
class Standing:
    """`turns` is over the games that were won. `stuck` counts the turns with a move that had to be made at random."""

    spymaster: str
    guesser: str
    games: int
    win_rate: Figure
    turns: Figure
    assassin_rate: Figure
    shared_vectors: bool
    stuck: int
    spymaster_parameters: dict[str, object]
    guesser_parameters: dict[str, object]
    spymaster_vectors: list[str]
    guesser_vectors: list[str]
    origin: str = "model"


def play_alone(team: Team, board: Board) -> Game:
    """The rules for one team: it starts, and on each of the opponent's turns one opponent word is covered."""
    game = Game(board)
    while not game.winner:
        # A dealt key is in random order, so the first word left is a random one, and the same for every team.
        game = team.take_turn(game) if game.side == "blue" else game.cover(game.left("red")[0])
    return game


def run(teams: Sequence[Team], games: int, seed: int, progress: Progress = silent) -> list[Standing]:
    """More games add to the earlier ones, and no team's result depends on which others play."""
    pool = shipped_words("everyday")
    boards = [deal_board(str(n), pool, Layout(), np.random.default_rng([seed, n])) for n in range(1, games + 1)]
    standings = []
    for team in teams:
        seeded = team.seeded(seed)
        played = []
        for board in boards:
            played.append(play_alone(seeded, board))
            progress(len(played) / games, f"Playing {team.spymaster.name} with {team.guesser.name}")
        standings.append(standing(team, played))
    return standings


def standing(team: Team, games: Sequence[Game]) -> Standing:
    won = [game for game in games if game.winner == "blue"]
    turns = [turn for game in games for turn in game.turns]
    return Standing(
        spymaster=team.spymaster.name,
        guesser=team.guesser.name,
        games=len(games),
        win_rate=_share(len(won), len(games)),
        turns=_mean([_blue_turns(game) for game in won]),
        assassin_rate=_share(sum(game.hit_assassin for game in games), len(games)),
        shared_vectors=team.shares_vectors,
        stuck=sum(map(_was_stuck, turns)),
        spymaster_parameters=team.spymaster.parameters(),
        guesser_parameters=team.guesser.parameters(),
        spymaster_vectors=[context.space.identity for context in team.spymaster.contexts(team.spymaster_context)],
        guesser_vectors=[context.space.identity for context in team.guesser.contexts(team.guesser_context)],
    )


def _blue_turns(game: Game) -> int:
    return sum(turn.side == "blue" for turn in game.turns)


def _was_stuck(turn: Turn) -> bool:
    return any(STUCK in note for note in turn.notes)


def _share(times: int, total: int) -> Figure:
    interval = stats.binomtest(times, total).proportion_ci(method="wilson")
    return Figure(times / total, float(interval.low), float(interval.high))


def _mean(values: Sequence[int]) -> Figure:
    """Without two different values there is no spread to go by, and so no interval."""
    if len(set(values)) < 2:
        return Figure(float(values[0]) if values else None)
    mean = float(np.mean(values))
    low, high = stats.t.interval(0.95, len(values) - 1, mean, stats.sem(values))
    return Figure(mean, float(low), float(high))


def as_text(standings: Sequence[Standing]) -> str:
    table = pd.DataFrame(
        {
            "spymaster": pair.spymaster,
            "guesser": pair.guesser,
            "win rate": pair.win_rate.text(".0%"),
            "turns to win": pair.turns.text(".1f"),
            "assassin rate": pair.assassin_rate.text(".0%"),
            "shared vectors": "yes *" if pair.shared_vectors else "no",
        }
        for pair in standings
    )
    lines = [
        table.to_string(index=False),
        "",
        f"Games for each pair: {standings[0].games:,}. 95% intervals. Models, not people.",
    ]
    if any(pair.shared_vectors for pair in standings):
        lines.append("* The guesser reads the spymaster's own vectors, which flatters the pair. Try --guesser-vectors.")
    lines += [
        f"{pair.spymaster} with {pair.guesser}: turns on which a model was stuck, and moved at random: {pair.stuck:,}."
        for pair in standings
        if pair.stuck
    ]
    return "\n".join(lines)
