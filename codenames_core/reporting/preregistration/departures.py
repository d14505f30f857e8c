"""How a study has departed from its preregistration, and why its results are interim, in sentences."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from codenames_core.errors import count
from codenames_core.game import measure_called
from codenames_core.protocol import Protocol
from codenames_core.reporting.preregistration.answers import comparison
from codenames_core.reporting.prose.design import series

_OTHER_SETTINGS = {
    "analysis": ("model_guesser",),
    "guessing": ("quota",),
    "plan": ("guessers",),
    "games": ("wait_seconds", "absent_seconds", "without_partner"),
    "recruiting": ("recruiter", "pay"),
}
"""What else can change after opening, and can alter the results."""


@dataclass(frozen=True)
class Progress:
    """How far a study is on the way to its planned size. `counted` is what is counted, such as 'answers'.

    `total` includes those that go past the quota of their clue or condition, and `towards_plan` does not.
    """

    counted: str
    planned: int
    towards_plan: int
    total: int
    went_on: bool
    """Whether it went past the plan by more than a study with a quota does by itself."""

    @property
    def is_reached(self) -> bool:
        return self.towards_plan >= self.planned

    def __str__(self) -> str:
        return f"{self.towards_plan:,} of the {self.planned:,} planned {self.counted}"


def interim(progress: Progress | None) -> str:
    so_far = f"it has {progress}" if progress else "it has no planned size"
    return (
        f"Interim results: the study has not closed, and {so_far}. "
        "Do not decide when to stop by looking at them, since that makes a false finding more likely."
    )


def of_size(progress: Progress | None, is_closed: bool, reopenings: int) -> Iterator[str]:
    if progress and is_closed and not progress.is_reached:
        yield f"The study stopped before its planned size, with {progress}."
    if progress and progress.went_on:
        yield (
            f"The study went on after its planned size: it has {progress.total:,} {progress.counted}, "
            f"and {progress.planned:,} were planned."
        )
    if reopenings:
        times = f" {reopenings} times" if reopenings > 1 else ""
        yield f"The study was closed and then opened again{times}, when it already had results."


def of_people(excluded_by_hand: int, taken_back: int) -> Iterator[str]:
    if excluded_by_hand:
        yield f"{count(excluded_by_hand, 'person was', 'people were')} excluded by hand."
    if taken_back:
        yield f"{count(taken_back, 'person was', 'people were')} taken back in by hand, against an exclusion rule."


def of_protocol(frozen: Protocol, now: Protocol) -> Iterator[str]:
    changes = list(_of_analysis(frozen, now))
    yield from changes
    if now.analysis.changed_after_answers and not changes:
        yield "The analysis was changed after answers had arrived, and later changed back."
    rules_before, rules = ([rule.wording for rule in protocol.exclusions.rules] for protocol in (frozen, now))
    yield from _added_and_dropped("An exclusion rule", rules_before, rules)
    if len(frozen.refuse_people_from) != len(now.refuse_people_from):  # a name in it changes when its study is renamed
        yield "The list of earlier studies whose participants are turned away was changed."
    before, after = frozen.model_dump(include=set(_OTHER_SETTINGS)), now.model_dump(include=set(_OTHER_SETTINGS))
    for section, keys in _OTHER_SETTINGS.items():
        for key in keys:
            if (was := _setting(before, section, key)) != (value := _setting(after, section, key)):
                yield f"The setting {section}.{key} was changed from {was} to {value}."


def _of_analysis(frozen: Protocol, now: Protocol) -> Iterator[str]:
    before, after = frozen.analysis, now.analysis
    if before.measure != after.measure:
        old, new = (measure_called(plan.measure).in_sentence for plan in (before, after))
        yield f"The main measure was changed from '{old}' to '{new}'."
    compared_before, compared = (list(map(comparison, plan.comparisons)) for plan in (before, after))
    yield from _added_and_dropped("A comparison", compared_before, compared)
    yield from _added_and_dropped("A split", list(before.split_by), list(after.split_by))
    conditions = zip(frozen.conditions, now.conditions, strict=True)
    if moved := [f"'{new.name}'" for old, new in conditions if old.factors != new.factors]:
        yield f"The factors of {series(moved)} were changed."


def _added_and_dropped(what: str, before: list[str], after: list[str]) -> Iterator[str]:
    yield from (f"{what} was dropped: {one}." for one in before if one not in after)
    yield from (f"{what} was added: {one}." for one in after if one not in before)


def _setting(fields: Mapping[str, Any], section: str, key: str) -> str:
    value = (fields[section] or {}).get(key)
    return f"{value:g}" if isinstance(value, float) else str("none" if value is None else value)
