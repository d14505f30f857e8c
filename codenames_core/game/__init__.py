"""Boards, clues, their rules and the measures. No storage, no network."""

from codenames_core.game.board import Board, BoardError, Clue, Layout, Owner, deal_board
from codenames_core.game.match import SIDES, Game, Side, Turn
from codenames_core.game.measures import GAME_MEASURES, GAME_SCORES, GAMES_WON, MEASURES, measure_called
from codenames_core.game.rules import USUAL_TURNS, duet
from codenames_core.game.rules.connector import Connector
from codenames_core.game.rules.duet import Duet
from codenames_core.game.rules.teams import Teams

__all__ = [
    "GAMES_WON",
    "GAME_MEASURES",
    "GAME_SCORES",
    "MEASURES",
    "SIDES",
    "USUAL_TURNS",
    "Board",
    "BoardError",
    "Clue",
    "Connector",
    "Duet",
    "Game",
    "Layout",
    "Owner",
    "Side",
    "Teams",
    "Turn",
    "deal_board",
    "duet",
    "guessing_rules",
    "measure_called",
]
