"""What became of a participant, recording it, and the protocol's rules that leave someone out of the results."""

from typing import Literal, cast

from codenames_core import clock
from codenames_core.protocol import Outcome
from codenames_core.protocol.exclusion_rules import Exclusions
from codenames_core.store import Database, StudyRow, clue_changes, participants
from codenames_core.store.counting import WITHDREW_AFTER_FINISHING
from codenames_core.store.roster import roster

KEY_SEEN: Literal["key_seen"] = "key_seen"
"""Turned away because they had been shown too many of the boards' keys."""
StoredOutcome = Outcome | Literal["key_seen", "withdrew_after_finishing"]
FINISHED = ("completed", WITHDREW_AFTER_FINISHING)
"""They did all the work, so they get the completion code and their pay."""


def exit_of(outcome: str) -> Outcome:
    """The exit whose code and redirect they get: two outcomes use another exit's.

    Someone without an outcome is stopped by the study's closing.
    """
    others = {"": "closed", KEY_SEEN: "full", WITHDREW_AFTER_FINISHING: "completed"}
    return cast(Outcome, others.get(outcome, outcome))


def record(db: Database, study: StudyRow, participant: int, outcome: StoredOutcome) -> None:
    """End someone's part in the study. If they have completed it, the exclusion rules judge them at once."""
    person = participants.get(db, participant)
    finished = {"finished_at": clock.now()} if person and person.started_at else {}
    participants.note_progress(db, participant, {"outcome": outcome, **finished})
    if outcome == "completed" and study.protocol.exclusions != Exclusions():
        apply_rules(db, study.id, study.protocol.exclusions, participant)


def complete(db: Database, study: StudyRow, participant: int) -> None:
    """For someone who finishes through no reply of their own, as when their partner makes the last move.

    They still see any screens that are left, and then their code. Someone who has an outcome keeps it.
    """
    person = participants.get(db, participant)
    if person and not person.outcome:
        record(db, study, participant, "completed")


def apply_rules(db: Database, study: int, exclusions: Exclusions, only: int | None = None) -> None:
    """Judge everyone again, or `only` one person.

    Whoever the researcher has taken back in stays in. An excluded clue-giver's clues go out of use.
    """
    everyone = roster(db, study, only)
    rules, reasons = exclusions.rules, {}
    for person in everyone[~everyone["taken_back"]].to_dict("records"):
        reason = next((rule.reason for rule in rules if rule.is_broken_by(person)), "")
        if reason != person["excluded_by_rule"]:
            reasons[int(person["id"])] = reason
    if reasons:
        participants.set_rule_exclusions(db, reasons)
    for participant in reasons:
        clue_changes.follow_exclusion(db, participant)
