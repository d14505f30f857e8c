"""The protocol's rules that leave a finished guesser out of the results."""

from typing import Any

from codenames_core.protocol.model import Exclusions
from codenames_core.store import participants
from codenames_core.store.database import Database
from codenames_core.store.roster import roster


def apply_rules(db: Database, study: int, rules: Exclusions, only: int | None = None) -> None:
    everyone = roster(db, study, only)
    judged = (everyone["role"] == "guesser") & (everyone["outcome"] == "completed") & ~everyone["taken_back"]
    finished = everyone[judged].to_dict("records")
    reasons = {int(p["id"]): reason for p in finished if (reason := _broken_rule(p, rules)) != p["excluded_by_rule"]}
    if reasons:
        participants.set_rule_exclusions(db, reasons)


def _broken_rule(person: Any, rules: Exclusions) -> str:
    if rules.min_median_seconds and person["median_seconds"] < rules.min_median_seconds:
        return f"rule: median time under {rules.min_median_seconds:g} s"
    for column, limit, label in (
        ("attention_failed", rules.max_attention_failed, "attention checks failed"),
        ("fast", rules.max_fast, "fast answers"),
        ("left_tab", rules.max_left_tab, "boards with the tab left"),
    ):
        if limit is not None and person[column] > limit:
            return f"rule: over {limit} {label}"
    return ""
