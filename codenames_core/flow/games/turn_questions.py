"""Questions after each clue and each turn of guesses. The partner plays on meanwhile."""

from collections.abc import Iterator
from dataclasses import dataclass

from codenames_core.flow import asking, picking
from codenames_core.flow.asking import Choices
from codenames_core.flow.games.partnership import Play
from codenames_core.flow.step_kind import Moment, Screen
from codenames_core.game.match import Turn
from codenames_core.protocol.model import Protocol
from codenames_core.protocol.questions import Question, When
from codenames_core.store import responses
from codenames_core.store.database import Database


@dataclass(frozen=True)
class Asked:
    """One screen of questions. `row` is its turn's id."""

    when: When
    turn: Turn
    row: int
    questions: list[Question]

    @property
    def words(self) -> tuple[str, ...]:
        assert self.turn.clue
        return self.turn.clue.targets if self.when == "after_clue" else self.turn.guesses


def owed(db: Database, protocol: Protocol, play: Play, seat: int, participant: int) -> Asked | None:
    """The first screen that this player has yet to answer."""
    due = list(_due(protocol, play, seat))
    if not due:
        return None
    kinds = (responses.AFTER_CLUE, responses.AFTER_GUESS)
    answered = sum(len(responses.at_position(db, participant, play.plan.position, kind)) for kind in kinds)
    return next(iter(due[answered:]), None)


def _due(protocol: Protocol, play: Play, seat: int) -> Iterator[Asked]:
    for turn, row in zip(play.game.turns, play.rows, strict=False):
        gave = row["giver_seat"] == seat
        when: When = "after_clue" if gave else "after_guess"
        if turn.clue and (gave or (turn.ended and turn.guesses)):
            for step in asking.steps_for(when, protocol.questions_for(when, "guesser")):
                yield Asked(when, turn, row["id"], asking.asked_on(step, protocol))


def screen(at: Moment, asked: Asked) -> Screen:
    assert asked.turn.clue
    lead = "the_targets" if asked.when == "after_clue" else "you_picked"
    return {
        "kind": "trial_questions",
        "about": asked.row % 1_000_000,  # two turns may look alike, and a reply must fit only one
        **picking.clue_heading(at, asked.turn.clue.word, asked.turn.clue.number),
        "recap": at.say.marked(lead, words=at.say.words(asked.words)),
        **asking.shown(at.say, asked.questions, asked.words),
        "submit": at.say("continue"),
    }


def take(at: Moment, asked: Asked, reply: Choices) -> None:
    given = asking.chosen(at.say, asked.questions, reply, asked.words)
    at.record(asked.when, given, flags=reply.typing_flags, subject=asked.row)
