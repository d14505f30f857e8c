"""A tournament's games as the table of turns that `results` and `import` read."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from codenames_core.game import Game, Turn
from codenames_core.tables import turns as turn_cells
from codenames_core.tools.tournament.playing import Played


def turn_rows(played: Sequence[Played]) -> Iterator[dict[str, Any]]:
    """One pair's games in the table format."""
    games_on = Counter[str]()
    for each in played:
        name = " with ".join(each.by[each.side].names)
        games_on[each.game.board.id] += 1
        again = f" ({games_on[each.game.board.id]})" if games_on[each.game.board.id] > 1 else ""
        game = _with_failed_turn(each)
        for turn, row in zip(game.turns, turn_cells.rows_of(game), strict=True):
            team = each.by[turn.side]
            yield {
                **row,
                "ended": turn.ended or turn_cells.MODEL_FAILED,
                "game": f"{name} {game.board.id}{again}",
                "condition": name if each.is_own(turn.side) else f"opponent of {name}",
                "clue_giver": team.spymaster.name,
                "clue_origin": "model",
                "origin": "model",
                "guesser": team.guesser.label,
                "excluded": turn_cells.why_unscored(row),
                "clue_details": json.dumps(turn.clue.details, ensure_ascii=False) if turn.clue and row["clue"] else "",
                "note": "; ".join(turn.notes),
            }


def _with_failed_turn(played: Played) -> Game:
    """The game with the turn on which a model failed, which never ends, and the reason as its note."""
    if not played.failure:
        return played.game
    game = played.game.ready_for_move()
    if game.clue is None:
        game = replace(game, turns=(*game.turns, Turn(game.side, game.key(game.side), None)))
    return game.noting(played.failure)
