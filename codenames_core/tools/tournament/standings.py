"""How each pair did in a tournament, by the statistics that a study of games gets."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from codenames_core.analysis.estimation.measured import Observations, codes_of
from codenames_core.analysis.results import Mean
from codenames_core.analysis.units import means_of_games
from codenames_core.errors import count
from codenames_core.players.seats import Team
from codenames_core.tools.tournament.playing import Played


@dataclass(frozen=True)
class PairStanding:
    """How one pair did. The fields are the keys of its JSON.

    `games` counts the games that were played to their end, and `model_failed` the others, which no figure includes.
    `turns` is the mean over the games that were won. `stuck` counts the turns on which one of the pair could not move.
    """

    spymaster: str
    guesser: str
    games: int
    model_failed: int
    win_rate: Mean
    turns: Mean
    assassin_rate: Mean
    shared_vectors: bool
    stuck: int
    spymaster_parameters: dict[str, object]
    guesser_parameters: dict[str, object]
    spymaster_vectors: list[str]
    guesser_vectors: list[str]
    rules: str
    spymaster_method: str
    guesser_method: str
    origin: str = "model"

    def to_dict(self) -> dict[str, Any]:
        return {key: value.to_dict() if isinstance(value, Mean) else value for key, value in vars(self).items()}


def standing(team: Team, played: Sequence[Played]) -> PairStanding:
    finished = [each for each in played if not each.failure]
    won = [each for each in finished if _outcome(each) == "won"]
    return PairStanding(
        spymaster=team.names[0],
        guesser=team.names[1],
        games=len(finished),
        model_failed=len(played) - len(finished),
        win_rate=_mean("won", finished, lambda each: _outcome(each) == "won"),
        turns=_mean("turns", won, lambda each: sum(not turn.is_sudden_death for turn in each.own_turns)),
        assassin_rate=_mean("assassin", finished, lambda each: _outcome(each) == "assassin"),
        shared_vectors=team.shares_vectors,
        stuck=sum(map(_turns_stuck, played)),
        spymaster_parameters=team.spymaster.parameters(),
        guesser_parameters=team.guesser.parameters(),
        spymaster_vectors=[context.space.identity for context in team.spymaster.contexts(team.spymaster_context)],
        guesser_vectors=[context.space.identity for context in team.guesser.contexts(team.guesser_context)],
        rules=played[0].game.rules,
        spymaster_method=team.spymaster.name,
        guesser_method=team.guesser.name,
    )


def _outcome(played: Played) -> str | None:
    return played.game.outcome_for(played.side)


def _mean(measure: str, games: Sequence[Played], score: Callable[[Played], float]) -> Mean:
    """The mean of one of `GAME_MEASURES`. No person plays, so only games on the same board depend on each other."""
    if not games:
        return Mean()
    observed = Observations(
        [""],
        condition=np.zeros(len(games), np.int64),
        board=codes_of(pd.Series([each.game.board.id for each in games])),
        guesser=None,
        giver=np.full(len(games), -1),
        answer=np.arange(len(games)),
        unit="game",
    )
    return means_of_games(observed, measure, np.array([score(each) for each in games], float))[0]


def _turns_stuck(played: Played) -> int:
    has_failed = bool(played.failure) and played.is_own(played.game.side)
    return has_failed + sum(turn.ended == "unknown_clue" for turn in played.own_turns)


def as_text(standings: Sequence[PairStanding]) -> str:
    table = pd.DataFrame(
        {
            "spymaster": pair.spymaster,
            "guesser": pair.guesser,
            "win rate": _cell(pair.win_rate, ".0%"),
            "turns to win": _cell(pair.turns, ".1f"),
            "assassin rate": _cell(pair.assassin_rate, ".0%"),
            "shared vectors": "yes *" if pair.shared_vectors else "no",
        }
        for pair in standings
    )
    lines = [
        table.to_string(index=False),
        "",
        f"Games for each pair: {standings[0].games + standings[0].model_failed:,}. 95% intervals. Models, not people.",
    ]
    if read := dict.fromkeys(identity for pair in standings for identity in pair.guesser_vectors):
        lines.append(f"The guessers read {'; '.join(read)}.")
    if any(pair.shared_vectors for pair in standings):
        lines.append("* --guesser-vectors names the spymaster's own vectors, which flatters the pair.")
    for pair in standings:
        name = f"{pair.spymaster} with {pair.guesser}"
        if pair.model_failed:
            lines.append(f"{name}: a model failed in {count(pair.model_failed, 'game')}, which the figures leave out.")
        if pair.stuck > pair.model_failed:
            lines.append(f"{name}: turns on which a model could not move: {pair.stuck:,}. --out says why.")
    return "\n".join(lines)


def _cell(mean: Mean, style: str) -> str:
    if mean.mean is None:
        return "-"
    interval = "" if mean.low is None else f" ({mean.low:{style}} to {mean.high:{style}})"
    return f"{mean.mean:{style}}{interval}"
