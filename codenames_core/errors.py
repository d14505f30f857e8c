"""Errors whose message is written for the user, and help with their wording."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

_TOO_LONG_TEXT = "must have at most {max_length:,} characters"
_CAUSES = {
    "missing": "is missing",
    "greater_than": "must be more than {gt:,.15g}",
    "greater_than_equal": "must be at least {ge:,.15g}",
    "less_than": "must be less than {lt:,}",
    "less_than_equal": "must be at most {le:,.15g}",
    "string_too_long": _TOO_LONG_TEXT,
    "string_too_short": "cannot be empty",
    "too_long": "there can be at most {max_length:,}",
    "too_short": "cannot be empty",
    "finite_number": "must be a number",
    "literal_error": "must be {expected}",
}
_CAUSES_BY_TYPE = {
    "float": "must be a number",
    "int": "must be a whole number",
    "bool": "must be true or false",
    "string": "must be text, in quotes",
    "tuple": "must be a list",
    "list": "must be a list",
    "model": "must be a table, under a heading in [brackets]",
    "dict": "must be a table, under a heading in [brackets]",
}
"""For errors such as `int_type`, `int_parsing` and `int_from_float`."""


class LabError(ValueError):
    """Something the user can put right; the message says how."""


@dataclass(frozen=True)
class RowProblem:
    """Why one row of a table cannot be used. Rows count from 1, as a spreadsheet shows them."""

    row: int
    column: str
    cause: str

    def __str__(self) -> str:
        return f"row {self.row}, column {self.column}: {self.cause}"


class RepeatedRow(RowProblem):
    """A row that says what an earlier one does. Nothing is lost without it, so it is skipped unasked."""


class BadRowsError(LabError):
    """A table with rows that cannot be used."""

    SHOWN = 50

    def __init__(self, problems: Sequence[RowProblem]) -> None:
        self.problems = tuple(problems)
        lines = [f"{count(len(problems), 'row')} cannot be used, so nothing was stored:"]
        lines += [f"  {problem}" for problem in problems[: self.SHOWN]]
        if len(problems) > self.SHOWN:
            lines.append(f"  and {len(problems) - self.SHOWN} more")
        super().__init__("\n".join(lines))


def count(n: int, noun: str, plural: str = "") -> str:
    """'1 row', '2 rows'."""
    return f"{n:,} {noun if n == 1 else plural or noun + 's'}"


def money(amount: float, currency: str) -> str:
    """Such as '1,250.00 GBP'."""
    return f"{amount:,.2f} {currency}"


def did_you_mean(given: str, options: Iterable[str], question: str = "Did you mean") -> str:
    """A sentence, with a leading space, naming the closest option; empty when none is close."""
    by_lower_case = {option.lower(): option for option in options}
    close = get_close_matches(given.lower(), by_lower_case, n=1)
    return f" {question} '{by_lower_case[close[0]]}'?" if close else ""


def plain_cause(detail: Mapping[str, Any]) -> str:
    """Why pydantic refused a value, in our own words. `detail` is one of a `ValidationError`'s errors."""
    kind, context = detail["type"], detail.get("ctx", {})
    if kind == "value_error":
        return str(context["error"])
    if kind == "too_long" and isinstance(detail["input"], str):
        return _TOO_LONG_TEXT.format(**context)
    if kind in _CAUSES:
        return _CAUSES[kind].format(**context)
    return _CAUSES_BY_TYPE.get(kind.partition("_")[0], str(detail["msg"]))
