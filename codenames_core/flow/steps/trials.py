"""A trial: a guesser answers one clue, or rates it. Either is stored as a row of `answers`."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from codenames_core import clock
from codenames_core.flow.screens import board_screens, question_screens, stop_at_miss
from codenames_core.flow.screens.board_screens import Picks
from codenames_core.flow.screens.question_screens import Choices, Form
from codenames_core.flow.step_kind import Draw, Moment, Next, Screen, Skip, StepKind
from codenames_core.flow.steps import progress, register
from codenames_core.language.words import join
from codenames_core.store import Step, answers, boards, clues, responses


@register
class Guess(StepKind[Picks]):
    name = "guess"
    reply = Picks
    drawing_order = 10
    is_board = True

    def add_to(self, steps: list[Step], draw: Draw) -> list[Step]:
        guesses = draw.role == "guesser" and draw.protocol.guessing.task == "guess"
        return [*steps, *draw.trials(self.name)] if guesses else steps

    def screen(self, at: Moment) -> Screen:
        if at.protocol.guessing.stops_at_miss:
            so_far = _revealed(at)
            screen = stop_at_miss.screen(so_far, at.step.word)
            time_limit = board_screens.time_limit(at, so_far.seconds) if so_far.left else {}
        else:
            screen = board_screens.clue_screen(at, at.step.word, at.step.number)
            time_limit = board_screens.time_limit(at)
        return {**screen, **time_limit, "progress": progress(at)}

    def take(self, at: Moment, reply: Picks) -> Next:
        if at.protocol.guessing.stops_at_miss:
            so_far = stop_at_miss.take(_revealed(at), reply)
            answer = _answer_row(at, so_far.picks, so_far.pick_seconds, so_far.seconds, so_far.flags)
            answers.put_trial(at.db, at.study.id, at.participant, at.trial, answer)
            return "stay" if reply.picks else _after(at, so_far.picks)
        fewest, most = board_screens.bounds(at, at.step.number)
        board_screens.check(at, reply, 0 if board_screens.is_out_of_time(at, reply.seconds) else fewest, most)
        answers.add(at.db, at.study.id, [_answer_row(at, reply.picks, reply.pick_seconds, reply.seconds, reply.flags)])
        return _after(at, reply.picks)

    def is_done(self, at: Moment) -> bool:
        return not _revealed(at).left

    def times_stayed(self, at: Moment) -> int:
        return len(_revealed(at).picks) if at.protocol.guessing.stops_at_miss else 0


def _after(at: Moment, picks: Sequence[str]) -> Next:
    """Nobody is asked about a trial in which the time ran out before they picked anything."""
    return Skip(at.position + 1 if picks else at.after_trial)


def _revealed(at: Moment) -> stop_at_miss.Revealed:
    assert at.step.board
    return stop_at_miss.stored(at, at.step.number, boards.get(at.db, at.step.board).owner)


@register
class Rate(StepKind[Choices]):
    """A clue on its board, with the targets marked, and the first screen of questions about it."""

    name = "rate"
    reply = Choices
    drawing_order = 10
    is_board = True

    def add_to(self, steps: list[Step], draw: Draw) -> list[Step]:
        if draw.role != "guesser" or draw.protocol.guessing.task != "rate":
            return steps
        first, *_ = question_screens.steps_for(self.name, draw.protocol.questions_for("after_guess", draw.role))
        return [*steps, *(replace(trial, expected=first.expected) for trial in draw.trials(self.name))]

    def screen(self, at: Moment) -> Screen:
        form = _rating_form(at)
        recap = at.say.marked("meant_for", words=at.say.words(form.words))
        return {
            **form.shown_under_clue(at, at.step.word, at.step.number, recap),
            "progress": progress(at),
            "words": list(at.step.shown),
            "faces": at.say.faces(at.step.shown),
            "targets": list(form.words),
            "boardLabel": at.say("board_label"),
            "submit": at.say("submit"),
        }

    def take(self, at: Moment, reply: Choices) -> Next:
        _rating_form(at).take(at, reply)
        answers.add(at.db, at.study.id, [_answer_row(at, [], [], reply.seconds, reply.flags)])
        return "advance"


def _rating_form(at: Moment) -> Form:
    assert at.step.clue
    targets = clues.get(at.db, at.step.clue).targets
    return Form(question_screens.asked_on(at.step, at.protocol), responses.AFTER_GUESS, at.trial, targets)


def _answer_row(
    at: Moment, picks: Sequence[str], pick_seconds: Sequence[float], seconds: float | None, flags: Collection[str]
) -> dict[str, object]:
    if seconds is None or len(pick_seconds) != len(picks):
        raise at.say.refusal("no_timings")
    raised = set(flags)
    if seconds < at.protocol.quality.fast_seconds:
        raised.add("fast")
    if board_screens.is_out_of_time(at, seconds):
        raised.add("timed_out")
    return {
        "clue": at.step.clue,
        "participant": at.participant,
        "trial": at.trial,
        "origin": at.origin,
        "guesses": join(picks),
        "seconds": round(seconds, 3),
        "pick_seconds": join(f"{taken:.3f}" for taken in pick_seconds),
        "shown": join(at.step.shown),
        "flags": join(sorted(raised)),
        "excluded": "timed out" if "timed_out" in raised and not picks else "",
        "answered_at": clock.now(),
        **at.protocol.guessing.as_recorded(at.step.number),
    }
