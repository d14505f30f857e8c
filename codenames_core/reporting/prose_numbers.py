"""Intervals and p-values as text."""

from codenames_core.analysis.comparisons import Contrast, Mean
from codenames_core.analysis.numbers import figure


def interval(result: Mean | Contrast) -> str:
    return "n/a" if result.low is None else f"{figure(result.low)} to {figure(result.high)}"


def p_value(p: float | None) -> str:
    if p is None:
        return "n/a"
    return "< 0.001" if p < 0.001 else f"{p:.3f}"
