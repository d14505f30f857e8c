"""One record for each person: what they did, and the codes that they were shown; and the tables of participants.

Monitor's counts, the bonuses and the check of the recruiter's export are all worked out from it.
"""

import json
import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from codenames_core.flow import outcomes
from codenames_core.flow.assignment import places
from codenames_core.protocol import Outcome, Role
from codenames_core.recruiting.recruiters import exit_code, identity_of
from codenames_core.store import Database, StudyRow, bonus_lines, erased_people, participants, responses
from codenames_core.store.counting import WITHDREW_AFTER_FINISHING
from codenames_core.store.roster import roster
from codenames_core.study import listings
from codenames_core.tables import columns

_ALWAYS_COUNTED = {"working": "working", "completed": "finished", "dropped": "dropped"}
_COUNTED_IF_ANY = {
    "arrived": "not started",
    "no_consent": "declined",
    "screened_out": "screened out",
    "failed_comprehension": "failed comprehension",
    "failed_checks": "failed checks",
    "withdrawn": "withdrew",
    "full": "found it full",
    "key_seen": "had seen the keys",
    "took_part": "took part earlier",
    "closed": "found it closed",
    "stopped": "stopped by closing",
    "no_partner": "found no partner",
    "timed_out": "left a game",
}


@dataclass(frozen=True)
class Record:
    """`row` is their id in the database. Of someone who was erased, only the first six fields are known."""

    row: int
    role: Role
    state: str
    has_finished: bool
    code: str
    """The code of their exit. Empty if they have reached none, or if it was their own and was erased with them."""
    codes_shown: frozenset[str]
    """Every code that they were shown, even at an earlier exit, or before the researcher changed it."""
    is_erased: bool = False
    pseudonym: str = ""
    recruiter_id: str = ""
    link: Mapping[str, str] = field(default_factory=dict)
    """What else their link held, such as Prolific's STUDY_ID."""
    has_started: bool = False
    minutes: float = 0
    seconds_waited_in_vain: float = 0
    was_promised_bonus: bool = False

    def was_shown(self, code: str) -> bool:
        return code.lower() in map(str.lower, self.codes_shown)


def people(db: Database, study: StudyRow) -> pd.DataFrame:
    """Everyone who arrived. `state` is their outcome, or else arrived, working or dropped."""
    everyone = roster(db, study.id)
    state = pd.Series("arrived", everyone.index)
    state[everyone["started_at"].notna()] = "working"
    state[(state == "working") & (everyone["seen_at"] < places.active_since(study.protocol))] = "dropped"
    outcome = everyone["outcome"].replace(WITHDREW_AFTER_FINISHING, "withdrawn")
    return everyone.assign(state=outcome.where(outcome != "", state))


class Records:
    """A study's people, as they stand at one moment. `table` has a row for each of those `present`, in order."""

    def __init__(self, db: Database, study: StudyRow) -> None:
        self._db, self._study = db, study
        with db.snapshot():
            self.table = people(db, study)
            self._shown = participants.codes_shown(db, study.id)
            self._promised = bonus_lines.promised(db, study.id)
        everyone = self.table.to_dict("records")
        self.present = [self._of_person(person) for person in everyone]
        self._by_identity = {
            (person["role"], person["identity"]): record for person, record in zip(everyone, self.present, strict=True)
        }

    def find(self, role: Role, recruiter_id: str) -> Record | None:
        """The person with this id. It also finds those whose id is not stored, who declined or were erased."""
        identity = identity_of(recruiter_id)
        for stored_as in (identity, self._db.hasher.veiled(self._study.id, identity)):
            if record := self._by_identity.get((role, stored_as)):
                return record
        for person in erased_people.known_as(self._db, [identity]):
            if (person.study, person.role) == (self._study.id, role):
                return self._record(
                    person.row, role, person.outcome, person.outcome or "unfinished", "", is_erased=True
                )
        return None

    def count_part_way(self) -> int:
        """The guessers and clue-givers whom closing the study would stop, idle or not."""
        return sum(record.state in ("working", "dropped") for record in self.present)

    def _of_person(self, person: Mapping[Any, Any]) -> Record:
        has_started = person["has_started"]
        return self._record(
            person["id"],
            person["role"],
            person["outcome"],
            "stopped" if person["state"] == "closed" and has_started else person["state"],
            person["code"],
            pseudonym=person["participant"],
            recruiter_id=person["recruiter_id"],
            link=json.loads(person["recruiter_fields"]),
            has_started=has_started,
            minutes=0 if math.isnan(person["minutes"]) else person["minutes"],
            seconds_waited_in_vain=_waited_in_vain(person),
            was_promised_bonus=person["id"] in self._promised,
        )

    def _record(self, row: int, role: Role, outcome: str, state: str, own_code: str, **known: Any) -> Record:
        def code_of(exit_taken: Outcome) -> str:
            protocol = self._study.protocol
            return exit_code(protocol.recruiting_for(role), exit_taken, own_code, protocol.language)

        code = code_of(outcomes.exit_of(outcome))
        shown = set(self._shown.get(row, ()))
        if outcome == "failed_comprehension" and not shown:  # earlier releases gave them this code, and kept no note
            shown.add(code_of("screened_out"))
        if outcome or self._study.status == "closed":
            shown.add(code)
        shown.add(own_code)  # nobody can know their own code without being shown it
        has_finished = outcome in outcomes.FINISHED
        return Record(row, role, state, has_finished, code if outcome else "", frozenset(shown - {""}), **known)


def _waited_in_vain(person: Mapping[Any, Any]) -> float:
    """All of a wait that ended without a game. Of any other, the time spent on partners who never started."""
    is_sent_away = person["outcome"] in ("no_partner", "closed") and not person["has_played"]
    return float(person["waited"] if is_sent_away else person["waited_for_start"])


def counts(records: Iterable[Record], role: Role) -> dict[str, int]:
    """How many arrived, and then what became of them. Each person is in one of the later counts."""
    states = Counter(record.state for record in records if record.role == role)
    found = {"arrived": states.total(), **{label: states[state] for state, label in _ALWAYS_COUNTED.items()}}
    return found | {label: states[state] for state, label in _COUNTED_IF_ANY.items() if states[state]}


def participant_table(db: Database, study: StudyRow) -> pd.DataFrame:
    everyone = people(db, study)
    versions = {name: form.version for form in responses.consents(db, study.id) for name in form.pseudonyms}
    table = everyone.assign(
        excluded=everyone["why_excluded"],
        minutes=everyone["minutes"].round(2),
        median_seconds=everyone["median_seconds"].round(3),
        taken_back_in=everyone["taken_back"].astype(int),
        consent_version=[versions.get(name, "") for name in everyone["participant"]],
        **{column: everyone[column].dt.strftime("%Y-%m-%dT%H:%M:%SZ").fillna("") for column in columns.PERSON_TIMES},
    )
    table = table.assign(waited_seconds=table["waited"].round(1))[list(study.protocol.paradigm.participant_columns)]
    if listings.is_of_games(db, study):
        table["role"] = "player"
    replies = responses.replies(db, study.id, responses.QUESTIONNAIRE)
    questions = [question for question in study.protocol.questions if not question.is_on_trial]
    return listings.with_replies(table, questions, [replies.get((name, None), {}) for name in table["participant"]])


def consent_table(db: Database, study: int) -> pd.DataFrame:
    rows = [(form.version, len(form.pseudonyms), form.text) for form in responses.consents(db, study)]
    return pd.DataFrame(rows, columns=["consent_version", "accepted_by", "text"])


def id_table(db: Database, study: StudyRow) -> pd.DataFrame:
    records = Records(db, study)
    everyone = records.table
    codes = [record.code if study.kind == "collected" else "" for record in records.present]
    ids = everyone[["participant", "role", "state", "recruiter_id"]].assign(code=codes)
    in_links = pd.DataFrame([dict(record.link) for record in records.present], everyone.index).fillna("")
    return pd.concat([ids, in_links], axis=1)
