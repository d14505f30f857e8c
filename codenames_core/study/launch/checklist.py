"""What is still missing before a link goes out."""

from dataclasses import dataclass

from codenames_core.errors import count
from codenames_core.protocol import Protocol, Role
from codenames_core.protocol.recruiting import Recruiting
from codenames_core.recruiting import addresses, exit_codes, recruiters, screening
from codenames_core.store import Database, StudyRow, clue_changes, clues, settings
from codenames_core.study.clues.model_work import spending_in_games
from codenames_core.study.launch import cautions, readiness
from codenames_core.study.launch.readiness import missing_clues


@dataclass(frozen=True)
class Item:
    done: bool
    text: str


def items(db: Database, study: StudyRow, role: Role, address: str) -> list[Item]:
    """Missing clues and `readiness.obstacles` keep a study from opening. The rest is advice."""
    found = []
    if role == "guesser":
        gaps = [*missing_clues(db, study.id), *cautions.of_clues(db, study)]
        if study.editable and study.protocol.clue_sources and not gaps:
            found.append(Item(True, "Every condition has a clue on every board."))
        if study.protocol.guessing.share_identical_clues:
            found.append(_sharing(db, study))
        lines = [*gaps, *cautions.of_protocol(db, study)]
        if study.editable:
            lines += spending_in_games(study.protocol.partners)
    else:
        lines = [*readiness.missing_plugins(db, study), *cautions.of_language(db, study)]
    found += [Item(False, line) for line in lines]
    if study.protocol.texts.consent:
        found.append(Item(True, "The consent text is your own."))
    else:
        found.append(Item(False, "The consent text is the sample. Put in your own under Design, Texts."))
    recruiting = study.protocol.recruiting_for(role)
    address = settings.get(db, "public_url") or address
    return [
        *found,
        _codes(study.protocol, role),
        of_address(address, recruiting),
        *_on_prolific(db, study, role, address),
    ]


def _sharing(db: Database, study: StudyRow) -> Item:
    given = clues.approved(db, study.id)
    shown = count(len(clue_changes.shown_together(study.protocol, given)), "distinct clue")
    return Item(True, f"Identical clues are shown once: guessers get {shown} for the conditions' {len(given):,}.")


def _codes(protocol: Protocol, role: Role) -> Item:
    recruiting = protocol.recruiting_for(role)
    recruiter = recruiters.RECRUITERS[recruiting.recruiter]
    if lack := recruiter.lack_of_way_back(recruiting):
        return Item(False, lack)
    if not recruiter.wants_exit_codes:
        return Item(True, "Everyone who finishes gets a code.")
    given, quality = recruiting.exits_set, protocol.quality
    screens = screening.screens(protocol, role)
    can_borrow_a_code = "screened_out" in given and not screens
    waits_for_people = any(partner.source == "person" for partner in protocol.partners)
    possible = {
        "no_consent": recruiting.recruiter == "prolific",
        "screened_out": screens,
        "failed_comprehension": role == "guesser" and quality.comprehension and not can_borrow_a_code,
        "failed_checks": role == "guesser" and quality.attention_checks >= quality.attention_failures,
        "no_partner": waits_for_people and not protocol.game_settings.without_partner,
        "timed_out": "timed_out" in protocol.paradigm.exits,
    }
    missing = [outcome.replace("_", " ") for outcome, occurs in possible.items() if occurs and outcome not in given]
    if missing:
        return Item(False, f"There is no code for these exits: {', '.join(missing)}.")
    return Item(True, "The recruiter's codes are set.")


def of_address(address: str, recruiting: Recruiting) -> Item:
    warning = addresses.warning(address, needs_https=recruiting.recruiter != "link")
    return Item(not warning, warning or "The link has a public address.")


def advice_on_link(study: StudyRow, role: Role, link: str, on_prolific: settings.ProlificRecord | None) -> str:
    """What the researcher should do with the link."""
    if on_prolific and on_prolific.id and on_prolific.link == link:
        return "Your study on Prolific already has this link, so there is nothing to paste."
    return recruiters.RECRUITERS[study.protocol.recruiting_for(role).recruiter].advice


def _on_prolific(db: Database, study: StudyRow, role: Role, address: str) -> list[Item]:
    record = settings.prolific_record(db, study.link_for(role))
    if not (record and record.id):
        return []
    recruiting = study.protocol.recruiting_for(role)
    link = recruiters.link(address, role, study.link_for(role), recruiting.recruiter)
    found = [Item(False, line) for line in exit_codes.differences(recruiting, record, link)]
    return found or [Item(True, "The study on Prolific was given this link, these codes and this pay.")]
