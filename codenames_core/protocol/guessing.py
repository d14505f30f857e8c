"""The section `[guessing]`: what each guesser does, and how many answers are wanted."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from codenames_core import limits
from codenames_core.errors import LabError
from codenames_core.game import guessing_rules
from codenames_core.protocol.fields import (
    Keyword,
    Section,
)


def _without_spaces(value: Any) -> Any:
    return "".join(value.lower().split()) if isinstance(value, str) and not value.strip().isdecimal() else value


class Guessing(Section):
    task: Annotated[Literal["guess", "rate"], Keyword] = "guess"
    """With `"rate"`, people see each clue's targets and answer your questions about it, and do not guess."""
    rule: Annotated[Literal["fixed", "stop_at_miss"], Keyword] = "fixed"
    """With `"stop_at_miss"`, each pick is revealed, and a word that is not the team's ends the answer."""
    share_identical_clues: bool = False
    """Whether guessers get a clue only once when several conditions gave it on the same board."""
    allow_empty_cells: bool = False
    """Whether the study may open although a condition has no clue on some boards. Guessers get another condition's
    clue there."""
    design: Annotated[Literal["within", "between"], Keyword] = "within"
    """With `"within"`, each guesser meets every condition. With `"between"`, each meets one."""
    boards_per_person: int | None = Field(default=None, ge=1)
    """How many boards each guesser, or each pair of players, gets. If unset, they get every board."""
    quota: int | None = Field(default=None, ge=1)
    """How many answers you want for each clue. In a study of games, how many pairs you want in each condition. If
    unset, the study is never full."""
    min_guesses: int | None = Field(default=None, ge=1)
    """The fewest picks in an answer. If unset, it is the clue's number, or 1 under `"stop_at_miss"`."""
    max_guesses: Annotated[
        Annotated[int, Field(ge=1)] | Literal["number+1"] | None, BeforeValidator(_without_spaces)
    ] = None
    """The most picks in an answer. If unset, it is the clue's number."""
    time_limit_seconds: int | None = Field(default=None, ge=3, le=3600)
    """The time allowed for each board. When it runs out, the picks so far are the answer."""
    practice: bool = True
    """Whether guessers get a practice board first."""
    idle_minutes: float = Field(default=15, gt=0, le=525_600)
    """After this long without a reply, a person counts as dropped out and their place is freed."""

    def boards_each(self, available: int) -> int:
        """How many of the available boards a guesser or a pair gets."""
        return min(self.boards_per_person or available, available)

    def most(self, number: int) -> int:
        """How many words a model or a simulated guesser picks."""
        return self.bounds(max(number, 1))[1]

    def bounds(self, number: int) -> tuple[int, int]:
        """The fewest and the most guesses that answer a clue for `number` words."""
        most = guessing_rules.cap(self.max_guesses, number, limits.BOARD_WORDS)
        fewest = self.min_guesses or (1 if self.stops_at_miss else min(number, most))
        return fewest, max(most, fewest)

    @property
    def has_practice(self) -> bool:
        return self.practice and self.task == "guess"

    @property
    def stops_at_miss(self) -> bool:
        return self.rule == guessing_rules.STOP_AT_MISS

    def as_recorded(self, number: int) -> dict[str, str]:
        """The columns `rule` and `max_guesses` of an answer to a clue for `number` words."""
        if self.task == "rate":
            return {"rule": guessing_rules.RATING, "max_guesses": ""}
        if not self.stops_at_miss:
            return {"rule": self.rule, "max_guesses": ""}
        most = self.most(number)
        is_one_more = self.max_guesses == guessing_rules.ONE_MORE and most == number + 1
        return {"rule": self.rule, "max_guesses": guessing_rules.ONE_MORE if is_one_more else str(most)}

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if self.min_guesses and isinstance(self.max_guesses, int) and self.min_guesses > self.max_guesses:
            raise LabError("min_guesses is more than max_guesses")
        if self.task == "rate" and self.stops_at_miss:
            raise LabError("people who rate clues make no guesses, so they cannot stop at a miss")
        if self.task == "rate" and self.time_limit_seconds:
            raise LabError("a rating cannot be left unfinished, so it cannot have a time limit")
        return self
