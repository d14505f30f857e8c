"""After the practice board: what its clue meant, and what comes next."""

from codenames_core.flow import picking
from codenames_core.flow.step_kind import Draw, Moment, Next, Reply, Screen, StepKind
from codenames_core.flow.steps import register
from codenames_core.flow.steps.practice import CLUE, Practice
from codenames_core.store.participants import Step


@register
class Ready(StepKind[Reply]):
    name = "ready"
    reply = Reply
    drawing_order = 40

    def add_to(self, steps: list[Step], draw: Draw) -> list[Step]:
        with_ready = []
        for step in steps:
            with_ready.append(step)
            if step.kind == Practice.name:
                with_ready.append(Step(self.name, expected=step.expected))
        return with_ready

    def screen(self, at: Moment) -> Screen:
        total = picking.progress(at)["total"]
        secret = "" if at.protocol.guessing.stops_at_miss else " You will not be told whether your picks are right."
        return {
            "kind": "ready",
            "title": "Practice done",
            "solution": [
                "The practice clue ",
                *picking.marked([CLUE]),
                " meant ",
                *picking.marked(at.step.expected),
                ".",
            ],
            "text": f"The real boards come next, {total} in all.{secret}",
            "submit": "Start",
        }

    def take(self, at: Moment, reply: Reply) -> Next:
        return "advance"
