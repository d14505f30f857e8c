"""What a test and its interval let us say: which differences are ruled out, and whether two sides are equivalent.

A result that is not significant never stands alone, since readers would take it to mean that the sides are equal.
"""

from collections.abc import Sequence

from codenames_core.analysis.estimation.inference import SIGNIFICANT
from codenames_core.analysis.results import Contrast, Slope
from codenames_core.reporting.prose.numbers import figure, interval, p_is

HOW_TO_READ = (
    "A p of 0.05 or more does not show that two sides are equal. "
    "The differences outside each 95% interval are ruled out, and those inside it are still possible."
)


def is_clear(tested: Contrast | Slope) -> bool:
    return tested.p is not None and tested.p < SIGNIFICANT


def is_equivalent(contrast: Contrast) -> bool:
    return bool(contrast.equivalence and contrast.equivalence.p is not None and contrast.equivalence.p < SIGNIFICANT)


def against_noise(tested: Contrast | Slope) -> str:
    if is_clear(tested):
        return "That is more than sampling noise is likely to explain."
    return "That could be sampling noise."


def ruled_out(versions: Sequence[Contrast], planned_for: float | None = None) -> str:
    """For a contrast that is not clear. Of several `versions` of it, only what all of them rule out is ruled out.

    `planned_for` is the difference that the study was planned to find.
    """
    first = versions[0]
    low, high = _reach(versions)
    if first.by:
        return _of_range("an interaction", low, high)
    leads = [
        f"'{side}' is more than {figure(most)} higher" if most else f"'{side}' is higher"
        for side, most in ((first.a, high), (first.b, -low))
    ]
    said = f"The study rules out that {leads[0]}, or that {leads[1]}. Any smaller difference is still possible"
    if planned_for is None or first.equivalence:  # the test of equivalence says the rest
        return f"{said}."
    if max(high, -low) < planned_for:
        return f"{said}. So the difference of {planned_for:g} that it was planned to find is ruled out."
    return f"{said}, including the difference of {planned_for:g} that it was planned to find."


def trend_ruled_out(tested: Contrast | Slope) -> str:
    """What the study rules out about a slope, or a difference between two, that is not significant."""
    return _of_range("a difference" if isinstance(tested, Contrast) else "a change", *_reach([tested]))


def _reach(versions: Sequence[Contrast | Slope]) -> tuple[float, float]:
    """The lowest and the highest value that is not ruled out.

    Zero is always between them: an interval can leave it out although the corrected test does not.
    """
    ends = [end for version in versions for end in (version.low, version.high) if end is not None]
    return min(0, *ends), max(0, *ends)


def _of_range(what: str, low: float, high: float) -> str:
    ends = f"below {figure(low, signed=True)} or above {figure(high, signed=True)}"
    return f"The study rules out {what} {ends}. Anything between those is still possible."


def equivalence(versions: Sequence[Contrast]) -> str:
    """The answer to whether two sides are as good as each other: yes, no, or not settled.

    The figures are those of the first of the contrast's `versions`, and the answer holds for all of them.
    """
    contrast, test = versions[0], versions[0].equivalence
    assert test and test.p is not None
    tests = [version.equivalence for version in versions if version.equivalence]
    ends = [end for each in tests for end in (each.low, each.high) if end is not None]
    low, high = min(ends), max(ends)
    margin, figures = f"{test.margin:g}", f"(90% interval {interval(test)}; {p_is(test.p)})"
    a, b = f"'{contrast.a}'", f"'{contrast.b}'"
    if is_equivalent(contrast):
        return f"They are equivalent within {margin} {figures}: the study rules out any difference as large as that."
    if is_clear(contrast) and (low > test.margin or high < -test.margin):
        higher = f"{a if low > 0 else b} is higher by more than the margin of {margin}"
        return f"They are not equivalent: {higher} (90% interval {interval(test)})."
    unsettled = f"They are not shown to be equivalent within {margin} {figures}."
    if -test.margin < low and high < test.margin:
        return f"{unsettled} The interval is inside the margin, but the test fails once corrected for the others."
    lowest, highest = _reach(versions)  # by the 95% intervals, so that this agrees with `ruled_out`
    a_may_lead, b_may_lead = highest >= test.margin, lowest <= -test.margin
    if a_may_lead and b_may_lead:
        return f"{unsettled} Either could still be higher by {margin} or more, so the study does not settle this."
    leader, other = (a, b) if a_may_lead else (b, a)
    return f"{unsettled} {leader} could still be higher by {margin} or more, but that is ruled out for {other}."
