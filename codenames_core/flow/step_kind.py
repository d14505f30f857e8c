"""What a kind of step is made of, and what the engine gives it to work with."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Annotated, Any, ClassVar, Generic, Literal, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, Field

from codenames_core import limits
from codenames_core.flow.assignment.slots import Slot
from codenames_core.flow.outcomes import StoredOutcome
from codenames_core.language import Messages
from codenames_core.protocol import Protocol, Role
from codenames_core.store import Database, Step, StudyRow, participants, responses
from codenames_core.store.participants import Participant

Screen = dict[str, Any]
"""All that the browser gets, text included. Its `kind` names a view in web/static/views."""
Seconds = Annotated[float, Field(ge=0, le=1e8)]
ShortText = Annotated[str, Field(max_length=4 * limits.WORD_CHARS)]
BrowserFlag = Literal["left_tab", "pasted", "reloaded", "automated", "copied", "lost_focus"]


class Reply(BaseModel):
    """What every reply holds. `step` names the screen; `nonce` stays the same when a reply is sent again."""

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    step: ShortText
    nonce: ShortText = ""
    seconds: Seconds | None = None
    flags: list[BrowserFlag] = Field(default=[], max_length=len(get_args(BrowserFlag)))


@dataclass(frozen=True)
class Exit:
    outcome: StoredOutcome


@dataclass(frozen=True)
class Skip:
    position: int


Next = Literal["stay", "advance"] | Skip | Exit


@dataclass(frozen=True)
class Draw:
    """What a newcomer's steps are drawn from: the slots that they were assigned, and each board's words.

    A player has no slots of their own, but a number of `games`.
    """

    protocol: Protocol
    role: Role | Literal["player"]
    slots: Sequence[Slot]
    words: Mapping[int, Sequence[str]]
    rng: Random
    games: int = 0

    def shuffled(self, words: Sequence[str]) -> tuple[str, ...]:
        return tuple(self.rng.sample(words, len(words)))

    def trials(self, kind: str) -> list[Step]:
        """A step for each slot. Those with the same instructions come together."""
        instructions = [self.protocol.condition(slot.condition).instructions for slot in self.slots]
        blocks = sorted(zip(self.slots, instructions, strict=True), key=lambda pair: instructions.index(pair[1]))
        return [
            Step(kind, slot.row, slot.clue, slot.condition, self.shuffled(self.words[slot.board])) for slot, _ in blocks
        ]


@dataclass(frozen=True)
class Moment:
    """A participant at one of their steps. Consent comes before them all, at position -1."""

    db: Database
    study: StudyRow
    role: Role
    participant: int
    identities: Collection[str]
    origin: str
    rng: Random
    steps: Sequence[Step]
    position: int

    @property
    def protocol(self) -> Protocol:
        return self.study.protocol

    @property
    def say(self) -> Messages:
        return self.protocol.say

    @property
    def person(self) -> Participant:
        person = participants.get(self.db, self.participant)
        assert person
        return person

    @property
    def step(self) -> Step:
        return self.steps[self.position] if self.position >= 0 else Step("consent")

    @property
    def trial(self) -> int:
        """How many clues they have been shown, up to this step."""
        return sum(step.clue is not None for step in self.steps[: self.position + 1])

    @property
    def after_trial(self) -> int:
        """The position that follows this step and the questions about it."""
        following = self.position + 1
        while following < len(self.steps) and self.steps[following].kind == "trial_questions":
            following += 1
        return following

    def record(
        self,
        kind: str,
        value: object,
        passed: bool | None = None,
        flags: Collection[str] = (),
        subject: int | None = None,
    ) -> None:
        """Store a row of `responses`."""
        place = {"participant": self.participant, "position": self.position}
        responses.add(self.db, value, flags, **place, kind=kind, passed=passed, subject=subject)

    def failures(self, kind: str) -> int:
        return responses.failures(self.db, self.participant, kind)


_R = TypeVar("_R", bound=Reply)


class StepKind(ABC, Generic[_R]):
    name: ClassVar[str]
    """Stored with each participant's steps, so it can never change."""
    reply: type[_R]
    drawing_order: ClassVar[int] = 100
    """Kinds with a lower number have already added their steps when `add_to` is called."""
    is_board: ClassVar[bool] = False
    """Whether it counts in 'Board 2 of 10'."""

    @abstractmethod
    def add_to(self, steps: list[Step], draw: Draw) -> list[Step]:
        """A newcomer's steps with any of this kind put in."""

    @abstractmethod
    def screen(self, at: Moment) -> Screen: ...

    @abstractmethod
    def take(self, at: Moment, reply: _R) -> Next:
        """Store a reply, in the transaction that moves the participant on. Raise LabError to refuse it."""

    def is_optional(self, step: Step, protocol: Protocol) -> bool:
        """Someone has completed the study once only optional steps are left."""
        return False

    def is_done(self, at: Moment) -> bool:
        """Whether a step that stays on the screen has nothing left to do, but to show how it ended."""
        return False

    def times_stayed(self, at: Moment) -> int:
        """A kind that stays must count that here, so that a reply which is sent twice is taken once."""
        return 0
