"""The last questions."""

from codenames_core.flow import asking
from codenames_core.flow.asking import Choices
from codenames_core.flow.step_kind import Draw, Moment, Next, Screen, StepKind
from codenames_core.flow.steps import register
from codenames_core.store.participants import Step


@register
class Questionnaire(StepKind[Choices]):
    name = "questionnaire"
    reply = Choices
    drawing_order = 60
    is_optional = True

    def add_to(self, steps: list[Step], draw: Draw) -> list[Step]:
        return [*steps, Step(self.name)] if draw.protocol.quality.questionnaire else steps

    def screen(self, at: Moment) -> Screen:
        return {
            "kind": "questionnaire",
            "title": "A few last questions",
            "text": "These are optional. Your code comes next.",
            **asking.shown(at.protocol.quality.questionnaire),
            "submit": "Finish",
        }

    def take(self, at: Moment, reply: Choices) -> Next:
        given = asking.chosen(at.protocol.quality.questionnaire, reply)
        at.record(self.name, given, flags=[flag for flag in reply.flags if flag == "pasted"])
        return "advance"
