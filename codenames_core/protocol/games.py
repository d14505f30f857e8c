"""The two kinds of study: single turns on clues that were prepared beforehand, and whole games between partners.

The section `[games]` makes a protocol one of whole games. docs/reference/games.md gives its rules.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated, Any, Literal, get_args

from pydantic import Field

from codenames_core import limits
from codenames_core.game import Board, Connector, Duet, Game, rules
from codenames_core.game.rules.connector import PAIR, pairs_of
from codenames_core.protocol.fields import Keyword, Name, Section
from codenames_core.protocol.questions import When
from codenames_core.protocol.recruiting import Outcome
from codenames_core.tables import columns

Told = Literal["truth", "person", "model", "nothing"]
USUAL_DELAY = 20.0
"""The mean seconds of a disguised model's move, where the protocol names none."""
_DAY = 86_400


@dataclass(frozen=True)
class Paradigm:
    """The facts that differ between the two kinds of study. `Protocol.paradigm` has a study's.

    `Protocol.main_measure`, `Protocol.clue_sources` and `Protocol.partners` also answer for either kind.
    """

    unit: Literal["answer", "game"]
    """What counts as one observation in the analysis."""
    longest_minutes: int
    """The longest task that the planner gives one person."""
    participants: str
    """What the people who follow the main link are called."""
    board_holder: str
    """Who is given a set of boards."""
    consent_task: str
    """The key of the message that describes the task in the standard consent form."""
    exits: tuple[Outcome, ...]
    question_times: tuple[When, ...]
    participant_columns: tuple[str, ...]


SINGLE_TURNS = Paradigm(
    unit="answer",
    longest_minutes=15,
    participants="guessers",
    board_holder="guesser",
    consent_task="consent_task_alone",
    exits=tuple(outcome for outcome in get_args(Outcome) if outcome not in ("no_partner", "timed_out")),
    question_times=("before", "after_guess", "after_clue", "after"),
    participant_columns=columns.PARTICIPANT,
)
WHOLE_GAMES = Paradigm(
    unit="game",
    longest_minutes=30,
    participants="players",
    board_holder="pair",
    consent_task="consent_task_with_partner",
    exits=get_args(Outcome),
    question_times=("before", "after_guess", "after_clue", "after_game", "after"),
    participant_columns=(*columns.PARTICIPANT, *columns.PLAYER),
)


class Games(Section):
    rules: Annotated[Literal["solo", "connector", "duet"], Keyword] = "solo"
    """The game that is played."""
    roles: Annotated[Literal["fixed", "swap"], Keyword] = "fixed"
    """With `"swap"`, the partners take turns to give the first clue on a new board."""
    max_turns: int | None = Field(default=None, ge=1, le=limits.TURNS)
    """The most turns in a game. If unset, it is 3 in Connector, 9 in Duet, and the number of words in solo."""
    cover: bool = True
    """In solo, whether one of the opponent's words is covered after each turn."""
    sudden_death: bool = False
    """In Duet, whether the partners go on picking without clues when the turns run out."""
    cover_missed: bool = True
    """In Duet, whether a word that both partners missed counts as covered, so that it rules out no clue."""
    ask_before_reveal: bool = True
    """Whether people answer a question about each pick before they see the pick's colour."""
    turn_seconds: float = Field(default=180, ge=5, le=_DAY)
    """The time allowed for a clue, and again for a turn's guesses."""
    timeouts: int = Field(default=2, ge=1, le=10)
    """How many turns in a row someone may let run out before the study ends for them."""
    absent_seconds: float = Field(default=60, ge=3, le=_DAY)
    """How long a partner waits for someone whose connection has dropped."""
    wait_seconds: float = Field(default=300, ge=1, le=_DAY)
    """The longest that someone waits for a partner."""
    without_partner: Name | None = None
    """The model condition that people play with if they find no partner. If unset, they leave by the `no_partner`
    exit."""

    @property
    def has_both_parts(self) -> bool:
        """Whether each partner both gives clues and guesses."""
        return self.roles == "swap" or self.rules == Duet.rules

    @property
    def has_sudden_death(self) -> bool:
        return self.sudden_death and self.rules == Duet.rules

    @property
    def asks_with_picks(self) -> bool:
        """Connector reveals no pick, so it asks about both words after the turn and before the verdict."""
        return self.ask_before_reveal and self.rules != Connector.rules

    def boards_of(self, board: Board) -> list[Board]:
        """A board for each game that is played on one of the study's. Connector plays a game for each pair."""
        return pairs_of(board) if self.rules == Connector.rules else [board]

    def start(self, board: Board) -> Game:
        return rules.start(
            self.rules,
            board,
            self.max_turns,
            self.cover,
            sudden_death=self.sudden_death,
            cover_missed=self.cover_missed,
        )


def usual_sections(name: str) -> dict[str, dict[str, Any]]:
    """The boards and clues that these rules are played with, as parts of a protocol."""
    layout = {key: size for key, size in vars(rules.USUAL_LAYOUTS[name]).items() if key != "targets"}
    return {"boards": layout, "clues": {"number": PAIR if name == Connector.rules else "any"}}


def with_usual_sections(fields: Any) -> Any:
    """A protocol's fields, with the usual boards and clues of its game wherever it does not set them."""
    games = fields.get("games") if isinstance(fields, Mapping) else None
    name = str(games.get("rules", "solo")).strip().lower() if isinstance(games, Mapping) else ""
    if name not in rules.NAMES:
        return fields
    filled = dict(fields)
    for section, usual in usual_sections(name).items():
        if isinstance(given := fields.get(section, {}), Mapping):
            filled[section] = {**usual, **given}
    return filled
