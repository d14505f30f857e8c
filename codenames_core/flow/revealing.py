"""A board under `stop_at_miss`: each pick is stored, and only then is its colour sent."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from codenames_core.errors import LabError
from codenames_core.flow import picking
from codenames_core.flow.picking import Picks
from codenames_core.flow.step_kind import Moment, Screen
from codenames_core.game.board import Owner
from codenames_core.language import messages
from codenames_core.store import responses

_PICK = "pick"


@dataclass(frozen=True)
class Turn:
    """What has been picked on a step's board so far. Times run from when the board first appeared."""

    at: Moment
    number: int
    owner_of: Callable[[str], Owner]
    picks: tuple[str, ...] = ()
    pick_seconds: tuple[float, ...] = ()
    seconds: float = 0.0
    flags: frozenset[str] = frozenset()

    @property
    def has_missed(self) -> bool:
        return bool(self.picks) and self.owner_of(self.picks[-1]) != "team"

    @property
    def left(self) -> int:
        """How many more words they may pick."""
        return 0 if self.has_missed else picking.bounds(self.at, self.number)[1] - len(self.picks)

    @property
    def may_stop(self) -> bool:
        return not self.left or len(self.picks) >= picking.bounds(self.at, self.number)[0]

    def after(self, reply: Picks) -> "Turn":
        """The browser times each screen from its own start."""
        return replace(
            self,
            picks=(*self.picks, *reply.picks),
            pick_seconds=(*self.pick_seconds, *(self.seconds + taken for taken in reply.pick_seconds)),
            seconds=self.seconds + (reply.seconds or 0),
            flags=self.flags.union(reply.flags),
        )


def so_far(at: Moment, number: int, owner_of: Callable[[str], Owner]) -> Turn:
    turn = Turn(at, number, owner_of)
    for stored in responses.at_position(at.db, at.participant, at.position, _PICK):
        turn = turn.after(Picks(step="", **stored))
    return turn


def take(turn: Turn, reply: Picks) -> Turn:
    """A reply holds one pick, or none to leave the board. Looking at how it ended adds nothing to its time."""
    if not reply.picks:
        if not turn.may_stop:
            raise LabError(messages.PICK_ONE)
        return turn.after(reply) if turn.left else turn
    is_free = reply.picks[0] in turn.at.step.shown and reply.picks[0] not in turn.picks
    if len(reply.picks) > 1 or not is_free or not turn.left:
        raise LabError(messages.PICK_ONE)
    if reply.seconds is None or len(reply.pick_seconds) != 1:
        raise LabError(messages.NO_TIMINGS)
    turn.at.record(_PICK, reply.model_dump(exclude={"step", "nonce"}))
    return turn.after(reply)


def screen(turn: Turn, clue: str) -> Screen:
    at = turn.at
    owners = [turn.owner_of(word) if word in turn.picks else None for word in at.step.shown]
    return {
        "kind": "reveal",
        **picking.clue_heading(at, clue, turn.number),
        **picking.board(at.step.shown, 1, 1),
        "owners": owners,
        "legend": {owner: messages.OWNERS[owner] for owner in owners if owner},
        "task": "" if turn.picks else messages.PICK_TO_REVEAL,
        "news": _news(turn),
        "submit": messages.REVEAL if turn.left else "",
        "leave": _leave(turn),
        "keepsPlace": bool(turn.picks),
    }


def _news(turn: Turn) -> picking.Marked:
    if not turn.picks:
        return []
    last = turn.picks[-1]
    if turn.left:
        following = messages.PICKS_LEFT.format(n=turn.left)
    else:
        following = messages.MISS_ENDS_IT if turn.has_missed else messages.NO_PICKS_LEFT
    return [*picking.marked([last]), f" {messages.OUTCOME_OF_PICK[turn.owner_of(last)]} {following}"]


def _leave(turn: Turn) -> str:
    if not turn.left:
        return messages.CONTINUE
    return messages.STOP_HERE if turn.may_stop else ""
