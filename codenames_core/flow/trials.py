"""A trial as a row of `answers`."""

from collections.abc import Collection, Sequence

from codenames_core import clock
from codenames_core.flow.step_kind import Moment
from codenames_core.language.words import join


def answer(
    at: Moment, picks: Sequence[str], pick_seconds: Sequence[float], seconds: float | None, flags: Collection[str]
) -> dict[str, object]:
    if seconds is None or len(pick_seconds) != len(picks):
        raise at.say.refusal("no_timings")
    is_fast = seconds < at.protocol.quality.fast_seconds
    return {
        "clue": at.step.clue,
        "participant": at.participant,
        "trial": at.trial,
        "origin": at.origin,
        "guesses": join(picks),
        "seconds": round(seconds, 3),
        "pick_seconds": join(f"{taken:.3f}" for taken in pick_seconds),
        "shown": join(at.step.shown),
        "flags": join(sorted({*flags, "fast"} if is_fast else set(flags))),
        "answered_at": clock.now(),
        **at.protocol.guessing.as_recorded(at.step.number),
    }
