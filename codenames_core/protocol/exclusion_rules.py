"""The section `[exclusions]`, and its rules: what each tests, and how it is worded everywhere."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import Field

from codenames_core.protocol.fields import Section
from codenames_core.tables import flags

REASON_PREFIX = "rule: "
"""Starts the reason of everyone whom a rule excluded, which tells them from those who were excluded by hand."""


@dataclass(frozen=True)
class ExclusionRule:
    wording: str
    column: str
    """The column of the participants table that it reads."""
    limit: float
    is_minimum: bool = False
    judges_everyone: bool = False
    """Whether it applies to everyone, at once. Otherwise it judges guessers when they have finished."""

    @property
    def reason(self) -> str:
        return REASON_PREFIX + self.wording

    def is_broken_by(self, person: Mapping[Any, Any]) -> bool:
        is_finished_guesser = person["role"] == "guesser" and person["outcome"] == "completed"
        if not (self.judges_everyone or is_finished_guesser):
            return False
        return bool(person[self.column] < self.limit if self.is_minimum else person[self.column] > self.limit)


class Exclusions(Section):
    """Rules that leave someone out of the results and free their place. None affects their pay."""

    min_median_seconds: float | None = Field(default=None, gt=0)
    """Leaves out a finished guesser whose median time for an answer is shorter than this."""
    max_attention_failed: int | None = Field(default=None, ge=0)
    """Leaves out a guesser who failed more attention checks than this."""
    max_fast: int | None = Field(default=None, ge=0)
    """Leaves out someone who has the flag `fast` on more screens than this."""
    max_left_tab: int | None = Field(default=None, ge=0)
    """Leaves out someone who has the flag `left_tab` on more screens than this."""
    max_pasted: int | None = Field(default=None, ge=0)
    """Leaves out someone who has the flag `pasted` on more screens than this."""
    max_automated: int | None = Field(default=None, ge=0)
    """Leaves out someone who has the flag `automated` on more screens than this."""
    max_copied: int | None = Field(default=None, ge=0)
    """Leaves out someone who has the flag `copied` on more screens than this."""
    max_lost_focus: int | None = Field(default=None, ge=0)
    """Leaves out someone who has the flag `lost_focus` on more screens than this."""
    max_reloaded: int | None = Field(default=None, ge=0)
    """Leaves out someone who has the flag `reloaded` on more screens than this."""
    max_timed_out: int | None = Field(default=None, ge=0)
    """Leaves out someone who has the flag `timed_out` on more screens than this."""

    @property
    def on_flags(self) -> dict[flags.Flag, int]:
        """For each flag that has a rule, the most screens that someone may have with it."""
        most = {flag: getattr(self, f"max_{flag.name}") for flag in flags.FLAGS}
        return {flag: limit for flag, limit in most.items() if limit is not None}

    @property
    def rules(self) -> list[ExclusionRule]:
        """The rules that are set. Someone who breaks several is excluded for the first."""
        rules = []
        if seconds := self.min_median_seconds:
            rules.append(ExclusionRule(f"median time under {seconds:g} s", "median_seconds", seconds, is_minimum=True))
        if (failed := self.max_attention_failed) is not None:
            rules.append(ExclusionRule(f"over {failed} attention checks failed", "attention_failed", failed))
        for flag, most in self.on_flags.items():
            wording = f"over {most} {flag.counted}"
            rules.append(ExclusionRule(wording, flag.column, most, judges_everyone=flag.judges_everyone))
        return rules
