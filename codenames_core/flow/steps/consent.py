"""The consent form. Agreeing takes a place in the study, and draws the person's steps."""

from codenames_core.flow import places, tally
from codenames_core.flow.assignment import assign
from codenames_core.flow.step_kind import Draw, Exit, Moment, Next, Reply, Screen, StepKind
from codenames_core.flow.steps import draw_steps, register
from codenames_core.language import messages
from codenames_core.protocol.model import Protocol
from codenames_core.store import boards, participants
from codenames_core.store.participants import Step

SAMPLE = """\
This is a research study of how people understand clues in a word game. It takes a few minutes.

We record your answers, how long they take, and whether you leave the page or paste text. If a recruiting \
site sent you, we keep the ID it gave us so that you can be paid or credited. We do not record your IP \
address. Your answers may be published, without anything that identifies you.

Taking part is voluntary. You can stop at any time by closing this page, and you can ask the researcher \
who invited you to erase your data."""


class Decision(Reply):
    agree: bool


@register
class Consent(StepKind[Decision]):
    name = "consent"
    reply = Decision

    def add_to(self, steps: list[Step], draw: Draw) -> list[Step]:
        return steps  # it is over by the time that steps are drawn

    def screen(self, at: Moment) -> Screen:
        buttons = {"agree": "I agree", "decline": "I do not agree"}
        return {"kind": "consent", "title": messages.TITLE, "text": _text(at.protocol), **buttons}

    def take(self, at: Moment, reply: Decision) -> Next:
        if not reply.agree:
            return Exit("no_consent")
        if not places.is_admitting(at.study, at.role):
            return Exit("closed")
        protocol, is_giver = at.protocol, at.role == "giver"
        slots = assign(
            places.open_to(at.db, at.study, at.role, at.identities),
            protocol.clues.boards_per_giver if is_giver else protocol.guessing.boards_per_person,
            between=is_giver or protocol.guessing.design == "between",
            rng=at.rng,
        )
        if not slots:
            return Exit("full")
        if not is_giver:
            tally.note_assigned(at.db, at.study.id, slots)
        draw = Draw(protocol, at.role, slots, boards.words_of(at.db, at.study.id), at.rng)
        participants.add_steps(at.db, at.participant, draw_steps(draw))
        at.record("consent", _text(protocol), passed=True)
        return "advance"


def _text(protocol: Protocol) -> str:
    return protocol.texts.consent or SAMPLE
