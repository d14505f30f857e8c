"""The sections `[boards]` and `[[board]]`: how a study's boards are dealt, or the boards themselves."""

from typing import Annotated, Self

from pydantic import AfterValidator, Field, model_validator

from codenames_core import limits
from codenames_core.errors import LabError
from codenames_core.game import Board
from codenames_core.language import normalise
from codenames_core.language.words import check_word
from codenames_core.protocol.fields import Name, Section, Text, without_repeats


def _word(text: str) -> str:
    check_word(normalise(text))
    return normalise(text)


Word = Annotated[str, AfterValidator(_word)]


class Boards(Section):
    count: int = Field(default=10, ge=1, le=limits.BOARDS)
    """How many boards to deal. They share no word until the pool runs out."""
    team: int = Field(default=9, ge=1)
    """The team's words on each board."""
    opponent: int = Field(default=8, ge=0)
    """The opponent's words on each board."""
    neutral: int = Field(default=7, ge=0)
    """The neutral words on each board."""
    assassin: int = Field(default=1, ge=0)
    """The assassins on each board."""
    pool: Annotated[tuple[Word, ...], AfterValidator(without_repeats)] = Field(default=(), max_length=limits.LIST_WORDS)
    """The words to deal from. If empty, the app uses its own pool in the study's language."""

    @model_validator(mode="after")
    def _fits(self) -> Self:
        size = self.team + self.opponent + self.neutral + self.assassin
        if not self.team < size <= limits.BOARD_WORDS:
            raise LabError(
                f"a board needs some words that are not the team's, and can have {limits.BOARD_WORDS} words at most"
            )
        return self


class ListedBoard(Section):
    id: Annotated[str, Field(min_length=1, max_length=limits.ID_CHARS)]
    """The board's name in the results and exports."""
    words: tuple[Word, ...]
    """Every word on the board. A word that no other key lists is neutral."""
    team: tuple[Word, ...] = ()
    """The team's words. If empty, they are the targets."""
    opponent: tuple[Word, ...] = ()
    """The opponent's words."""
    assassin: tuple[Word, ...] = ()
    """The assassins."""
    targets: tuple[Word, ...] = ()
    """The team words that every clue must be for, if targets are assigned."""
    partner_team: tuple[Word, ...] = ()
    """In Duet, the team's words on the second key."""
    partner_assassin: tuple[Word, ...] = ()
    """In Duet, the assassins on the second key."""
    columns: dict[Name, Text] = Field(default={}, max_length=limits.TABLE_COLUMNS)
    """Facts of your own about the board, such as `{ difficulty = "hard" }`. Each becomes a column of the answers."""

    def board(self) -> Board:
        return Board(**{**dict(self), "team": self.team or self.targets})

    @model_validator(mode="after")
    def _fits(self) -> Self:
        self.board()
        return self
