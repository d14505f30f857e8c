"""The instructions, with a guesser's comprehension check."""

from collections.abc import Sequence

from codenames_core.errors import LabError, count
from codenames_core.flow import asking
from codenames_core.flow.asking import Choices
from codenames_core.flow.step_kind import Draw, Exit, Moment, Next, Screen, StepKind
from codenames_core.flow.steps import register
from codenames_core.language import messages
from codenames_core.protocol.model import CheckQuestion, Protocol
from codenames_core.store.participants import Role, Step

_NO_AI = "Please use your own judgement, without AI tools or searching. We are studying how people think."


@register
class Instructions(StepKind[Choices]):
    name = "instructions"
    reply = Choices
    drawing_order = 50

    def add_to(self, steps: list[Step], draw: Draw) -> list[Step]:
        return [Step(self.name), *steps]

    def screen(self, at: Moment) -> Screen:
        failed = self.times_stayed(at)
        left = at.protocol.quality.comprehension_attempts - failed
        return {
            "kind": "instructions",
            "title": "How it works",
            "warning": f"Not quite. Please read the instructions again. Attempts left: {left}." if failed else "",
            "text": text_for(at.protocol, at.role),
            "request": _NO_AI if at.protocol.texts.ask_no_ai else "",
            **asking.shown(_checks(at)),
            "submit": messages.CONTINUE,
        }

    def take(self, at: Moment, reply: Choices) -> Next:
        checks = _checks(at)
        if not checks:
            return "advance"
        given = asking.chosen(checks, reply)
        if None in given.values():
            raise LabError("Please answer every question.")
        passed = all(given[check.id] == check.answer for check in checks)
        at.record("comprehension", given, passed)
        if passed:
            return "advance"
        return "stay" if self.times_stayed(at) < at.protocol.quality.comprehension_attempts else Exit("screened_out")

    def times_stayed(self, at: Moment) -> int:
        return at.failures("comprehension") if _checks(at) else 0


def _checks(at: Moment) -> Sequence[CheckQuestion]:
    return at.protocol.quality.comprehension if at.role == "guesser" else ()


def text_for(protocol: Protocol, role: Role) -> str:
    if role == "giver":
        return protocol.texts.giver_instructions or _for_givers(protocol)
    return protocol.texts.instructions or _for_guessers(protocol)


def _for_guessers(protocol: Protocol) -> str:
    number = protocol.clues.fixed_number
    fewest, most = protocol.guessing.bounds(number or 1)
    if not number:
        how_many = "the words"
    else:
        how_many = f"the {count(most, 'word')}" if fewest == most else f"{fewest} to {most} words"
    return (
        "You will see boards of words, each with a one-word clue and a number. The clue points to that many "
        "words on the board.\n\n"
        f"Pick {how_many} that you think the clue means, starting with your best guess. To undo a pick, "
        "select it again.\n\n"
        "Some clues are hard. If you are unsure, make your best guess."
    )


def _for_givers(protocol: Protocol) -> str:
    number = protocol.clues.fixed_number
    if protocol.clues.targets == "assigned":
        task = "On each board the target words are marked."
    else:
        task = f"On each board, choose {number or 'one or more'} of your team's words as targets."
    names = "" if protocol.clues.proper_nouns else " Names of people, places and brands are not allowed."
    return (
        f"You will give clues in a word game. {task} Then type one word that would lead another person to "
        "those targets.\n\n"
        "They will see the same words without any marks, so avoid clues that also fit the other words, above "
        "all one marked as the assassin.\n\n"
        f"A clue cannot be a word on the board, or a form or part of one.{names}"
    )
