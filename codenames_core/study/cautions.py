"""What a study allows, but its researcher is unlikely to have meant."""

from codenames_core.errors import count
from codenames_core.flow import places
from codenames_core.language.words import listed
from codenames_core.protocol.loaded import Loaded
from codenames_core.protocol.model import Protocol
from codenames_core.store import clues, participants
from codenames_core.store.database import Database

_NAMED_CLUES = 5


def of_checks(protocol: Protocol) -> list[str]:
    checks, failures = protocol.quality.attention_checks, protocol.quality.attention_failures
    if 0 < checks < failures:
        return [
            f"With {count(checks, 'attention check')}, nobody can fail the {failures} that end the study. "
            "Failures are only recorded."
        ]
    return []


def of_exclusions(protocol: Protocol) -> list[str]:
    rules = protocol.exclusions
    quality = protocol.quality
    found = []
    if rules.max_attention_failed is not None:
        most = min(quality.attention_checks, quality.attention_failures - 1)
        if rules.max_attention_failed >= most:
            found.append(
                f"Whoever finishes has failed {count(most, 'attention check')} at most, so that rule excludes nobody."
            )
    if rules.max_fast is not None and not quality.fast_seconds:
        found.append("No answer is flagged as fast, so the rule on fast answers excludes nobody.")
    return found


def of_clues(db: Database, study: Loaded) -> list[str]:
    rows = clues.of_study(db, study.id)
    found = []
    if flagged := [row.clue.word for row in rows if row.flag and row.status == "approved"]:
        named = listed(flagged[:_NAMED_CLUES]) + (" and others" if flagged[_NAMED_CLUES:] else "")
        found.append(
            f"{count(len(flagged), 'clue breaks', 'clues break')} a rule, and guessers get them all the same: {named}."
        )
    late = sum(row.status == "pending" for row in rows)
    if late and not study.editable:
        found.append(f"{count(late, 'clue')} came in after guessing opened. Review them under Clues.")
    found += of_givers(db, study)
    places_held = participants.giver_places(db, study.id, places.active_since(study.protocol)).values()
    coming = sum(held for _, held in places_held)
    if coming and study.editable:
        found.append(f"Clue-givers are still at work on {count(coming, 'clue')}.")
    return found


def of_givers(db: Database, study: Loaded) -> list[str]:
    return [
        f"{giver} is excluded, but their clues are in use. Exclude them again to take the clues out."
        for giver in clues.excluded_givers_in_use(db, study.id)
    ]


def of_study(db: Database, study: Loaded) -> list[str]:
    return [*of_clues(db, study), *of_checks(study.protocol), *of_exclusions(study.protocol)]
