"""A trial: a guesser answers one clue."""

from codenames_core import clock
from codenames_core.errors import LabError
from codenames_core.flow import picking
from codenames_core.flow.picking import Picks
from codenames_core.flow.step_kind import Draw, Moment, Next, Screen, StepKind
from codenames_core.flow.steps import register
from codenames_core.language.words import join
from codenames_core.store import answers
from codenames_core.store.participants import Step


@register
class Guess(StepKind[Picks]):
    name = "guess"
    reply = Picks
    drawing_order = 10
    is_board = True

    def add_to(self, steps: list[Step], draw: Draw) -> list[Step]:
        return [*steps, *draw.trials(self.name)] if draw.role == "guesser" else steps

    def screen(self, at: Moment) -> Screen:
        return {**picking.clue_screen(at, at.step.word, at.step.number), "progress": picking.progress(at)}

    def take(self, at: Moment, reply: Picks) -> Next:
        picking.check(at, reply, *picking.bounds(at, at.step.number))
        if reply.seconds is None or len(reply.pick_seconds) != len(reply.picks):
            raise LabError("The answer came without its timings. Please reload the page.")
        flags: set[str] = set(reply.flags)
        if reply.seconds < at.protocol.quality.fast_seconds:
            flags.add("fast")
        answer = {
            "clue": at.step.clue,
            "participant": at.participant,
            "trial": sum(step.kind == self.name for step in at.steps[: at.position + 1]),
            "origin": at.origin,
            "guesses": join(reply.picks),
            "seconds": round(reply.seconds, 3),
            "pick_seconds": join(f"{seconds:.3f}" for seconds in reply.pick_seconds),
            "shown": join(at.step.shown),
            "flags": join(sorted(flags)),
            "answered_at": clock.now(),
        }
        answers.add(at.db, at.study.id, [answer])
        return "advance"
