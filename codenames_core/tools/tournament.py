"""Every spymaster with every guesser, over the same seeded games."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from codenames_core.errors import LabError
from codenames_core.game import rules
from codenames_core.game.deal import Layout, deal_board
from codenames_core.game.match import SIDES, STUCK, Game, Side, Turn, other
from codenames_core.game.rules import duet
from codenames_core.game.rules.connector import Connector, pairs_of
from codenames_core.game.rules.duet import Duet
from codenames_core.game.rules.solo import Solo
from codenames_core.game.rules.teams import Teams
from codenames_core.players.moves import language_doubts
from codenames_core.players.seats import Team
from codenames_core.progress import Progress, silent
from codenames_core.resources import standard_pool
from codenames_core.tables import turns as turn_cells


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
    rules: str
    spymaster_method: str
    guesser_method: str
    origin: str = "model"


@dataclass(frozen=True)
class Format:
    """Under the rules `teams`, each pair meets the `opponent`, and has blue in every other game."""

    rules: str = Solo.rules
    layout: Layout | None = None
    pool: Sequence[str] = ()
    max_turns: int | None = None
    cover: bool = True
    opponent: Team | None = None

    def first_position(self, seed: int, number: int) -> Game:
        """A dealt key is in random order, so the word that is covered next is a random one, the same for every team."""
        rng = np.random.default_rng([seed, number])
        layout = self.layout or rules.USUAL_LAYOUTS[self.rules]
        board = deal_board(str(number), self.pool or standard_pool(), layout, rng)
        if self.rules == Duet.rules:
            board = duet.with_second_key(board, rng)
        elif self.rules == Connector.rules:
            board = pairs_of(board)[0]
        elif not board.assassin:
            raise LabError("These rules need a layout with an assassin.")
        return rules.start(self.rules, board, self.max_turns, self.cover)


@dataclass(frozen=True)
class Played:
    """`side` is the pair's, and `by` has the team that played on each key."""

    game: Game
    side: Side
    by: Mapping[Side, Team]


def play(team: Team, game: Game, opponent: Team | None = None, side: Side = "blue") -> Played:
    by = {side: team, other(side): opponent or team}
    while not game.outcome:
        game = by[game.side].take_turn(game)
    return Played(game, side, by)


def run(
    teams: Sequence[Team], games: int, seed: int, progress: Progress = silent, form: Format | None = None
) -> Iterator[tuple[Standing, list[Played]]]:
    """More games add to the earlier ones, and no team's result depends on which others play."""
    form = form or Format()
    starts = [form.first_position(seed, number) for number in range(1, games + 1)]
    opponent = form.opponent and form.opponent.seeded(seed)
    for team in teams:
        seeded = team.seeded(seed)
        played: list[Played] = []
        for place, start in enumerate(starts):
            played.append(play(seeded, start, opponent, SIDES[place % 2] if opponent else "blue"))
            progress(len(played) / games, f"Playing {' with '.join(team.names)}")
        yield standing(team, played), played


def standing(team: Team, played: Sequence[Played]) -> Standing:
    outcomes = [each.game.outcome_for(each.side) for each in played]
    turns = [_own_turns(each) for each in played]
    return Standing(
        spymaster=team.names[0],
        guesser=team.names[1],
        games=len(played),
        win_rate=_share(outcomes.count("won"), len(played)),
        turns=_mean([len(own) for own, outcome in zip(turns, outcomes, strict=True) if outcome == "won"]),
        assassin_rate=_share(outcomes.count("assassin"), len(played)),
        shared_vectors=team.shares_vectors,
        stuck=sum(_was_stuck(turn) for own in turns for turn in own),
        spymaster_parameters=team.spymaster.parameters(),
        guesser_parameters=team.guesser.parameters(),
        spymaster_vectors=[context.space.identity for context in team.spymaster.contexts(team.spymaster_context)],
        guesser_vectors=[context.space.identity for context in team.guesser.contexts(team.guesser_context)],
        rules=played[0].game.rules,
        spymaster_method=team.spymaster.name,
        guesser_method=team.guesser.name,
    )


def doubts_about(teams: Sequence[Team], pool: Sequence[str]) -> list[str]:
    seats = [seat for t in teams for seat in ((t.spymaster, t.spymaster_context), (t.guesser, t.guesser_context))]
    return list(dict.fromkeys(doubt for method, context in seats for doubt in language_doubts(method, pool, context)))


def _own_turns(played: Played) -> list[Turn]:
    return [turn for turn in played.game.turns if turn.side == played.side or not isinstance(played.game, Teams)]


def turn_rows(played: Sequence[Played]) -> Iterator[dict[str, Any]]:
    """One pair's games in the table format."""
    for each in played:
        pair = each.by[each.side]
        name = " with ".join(pair.names)
        own = _own_turns(each)
        for turn, row in zip(each.game.turns, turn_cells.rows_of(each.game), strict=True):
            assert turn.clue
            team = each.by[turn.side]
            yield {
                **row,
                "game": f"{name} {each.game.board.id}",
                "condition": name if turn in own else f"opponent of {name}",
                "clue_giver": turn.clue.giver,
                "clue_origin": "model",
                "origin": "model",
                "guesser": team.guesser.label,
                "clue_details": json.dumps(turn.clue.details, ensure_ascii=False),
                "note": "; ".join(turn.notes),
            }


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
