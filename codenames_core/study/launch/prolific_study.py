"""A study's draft on Prolific: what it starts with, whom it keeps out, and making it once.

No write there can safely be sent twice, so we look before we ask.
"""

import hashlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from html import escape

from codenames_core import clock
from codenames_core.analysis.planning.paradigms import design_for
from codenames_core.errors import LabError, money
from codenames_core.flow import wording
from codenames_core.language.messages import sentences
from codenames_core.protocol import SECTION_OF, Outcome, Protocol, Role
from codenames_core.recruiting import addresses, client, exit_codes, recruiters, screening, timing
from codenames_core.recruiting.prolific.client import BusyError, Json, NoReplyError, NotFoundError, RefusedError
from codenames_core.recruiting.recruiters import PROLIFIC_ID
from codenames_core.store import Database, StudyRow, boards, settings, studies
from codenames_core.store.settings import ProlificRecord
from codenames_core.study import design
from codenames_core.study.launch import planning
from codenames_core.study.people.records import Records

_MOST_BATCHES = 30
_IN_DOUBT = timedelta(minutes=10)
"""For so long after a lost reply, the draft may still be on its way into Prolific's list."""


@dataclass(frozen=True)
class Blocked:
    """`people` are those who came through none of the `studies`."""

    studies: list[str]
    people: list[str]


def description(protocol: Protocol, role: Role) -> str:
    say, games = protocol.say, protocol.games
    if games is None:
        return wording.for_givers(protocol) if role == "giver" else say("about_boards")
    terms = []
    if wait := protocol.longest_wait:
        terms.append(say("advert_wait", time=say.duration(wait)))
        if protocol.recruiting.waiting_rate and not games.without_partner:
            terms.append(say("advert_wait_paid"))
    rules = say(f"rules_{games.rules}")
    return f"{rules}\n{sentences(*terms, say('stay_to_the_end'))}"


@dataclass(frozen=True)
class Offer:
    """What people on Prolific are offered. `pay` is for each, in the project's currency."""

    project: client.Project
    title: str
    description: str
    minutes: int
    pay: float
    places: int
    also_blocked: Sequence[str] = ()

    @property
    def reward(self) -> int:
        return round(self.pay * 100)

    def fee_rate(self) -> float:
        return client.fee_rate(self.reward, self.places)

    def cost(self, fee_rate: float) -> int:
        """An estimate, in cents of the project's currency."""
        return round(self.reward * self.places * (1 + fee_rate))

    def priced(self, cents: int) -> str:
        return money(cents / 100, self.project.currency)


class ProlificStudy:
    """The study on Prolific through which one of our studies recruits for one role."""

    def __init__(self, db: Database, study: int, role: Role) -> None:
        self._db = db
        self._study = study
        self._role = role

    def _load(self) -> StudyRow:
        return studies.get(self._db, self._study)

    def record(self) -> ProlificRecord | None:
        """What we last heard of it, without asking Prolific."""
        return settings.prolific_record(self._db, self._load().link_for(self._role))

    def ids(self) -> list[str]:
        return _studies_on_prolific(self._db, self._load(), self._role)

    def places_needed(self) -> int:
        """Enough to meet the quota. Prolific gives a returned place to someone else."""
        study = self._load()
        if self._role == "giver":  # those who have come so far may be fewer than the study has places for
            planned = design_for(study.protocol, boards.of_study(self._db, study.id))
            return planned.counts(planned.size).givers
        planned = planning.design_of(self._db, study, study.protocol)
        return planned.counts(planned.size).guessers

    def blocked(self) -> Blocked:
        """This study's other role, and both roles of the earlier studies that it refuses."""
        study = self._load()
        groups: list[tuple[StudyRow, Role]] = [(study, "guesser" if self._role == "giver" else "giver")]
        for earlier in studies.called(self._db, study.protocol.refuse_people_from):
            if earlier != study.id:
                groups += [(studies.get(self._db, earlier), "giver"), (studies.get(self._db, earlier), "guesser")]
        on_prolific = {first for group in groups for first in _studies_on_prolific(self._db, *group)[:1]}
        others = {person for group in groups for person, source in _came(self._db, *group) if source not in on_prolific}
        return Blocked(sorted(on_prolific), sorted(filter(PROLIFIC_ID.fullmatch, others)))

    def estimated_minutes(self) -> int:
        return timing.minutes(self._db, self._load(), self._role)

    def create_draft(self, offer: Offer, address: str) -> ProlificRecord:
        """Makes the draft, and only then gives the study its recruiter, codes and pay.

        If the draft is there already, that one is returned.
        """
        study = self._load()
        _check(study, self._role, offer, address)
        known = self.record()
        try:
            record = self.refresh(offer.project.id) or self._ask_for(study, offer, address)
        except RefusedError as error:
            raise LabError(f"{error} No draft was made, and the study here is unchanged.") from None
        except NoReplyError as error:
            raise LabError(f"{error} The study here is unchanged.") from None
        if not (known and known.id == record.id):
            try:
                self.adopt_codes()
            except LabError as error:
                raise LabError(
                    f"The draft is on Prolific, but its codes and pay could not be saved here. {error} "
                    "Press Use the codes and pay from Prolific before you publish it."
                ) from None
        return record

    def refresh(self, project: str = "") -> ProlificRecord | None:
        """Read the study from Prolific again, and store the new record. None if Prolific has no such study."""
        token = self._load().link_for(self._role)
        record = settings.prolific_record(self._db, token) or ProlificRecord(project)
        found = record.id or _look_for(token, {record.project, project} - {""})
        if not found:
            return None
        try:
            there = client.get(f"/studies/{found}/")
        except NotFoundError:
            settings.put_prolific_record(self._db, token, None)
            return None
        with client.as_documented():
            entries = there["completion_codes"]
            record = replace(
                record,
                id=found,
                status=there["status"],
                link=there["external_study_url"],
                codes=[entry["code"] for entry in entries],
                exits=exit_codes.exits_in(entries, record.exits),
                reward=round(there["reward"]),
                places=there["total_available_places"],
                screen_out_reward=exit_codes.screen_out_reward_in(entries),
            )
        record = _with_cost(record)
        settings.put_prolific_record(self._db, token, record)
        return record

    def adopt_codes(self) -> None:
        """Give the study the draft's recruiter, codes and pay."""
        with self._db.transaction():
            recruiting = self._load().protocol.recruiting_for(self._role)
            record = self.record()
            if not (record and record.id):
                raise LabError("This study has no draft on Prolific.")
            strayed = exit_codes.strayed_exits(recruiting, record)
            codes = {str(outcome): code for outcome, code in recruiting.codes.items() if outcome not in strayed}
            changes = {
                "recruiter": "prolific",
                "codes": {**record.exits, **codes},
                "redirects": {outcome: url for outcome, url in recruiting.redirects.items() if outcome not in strayed},
                "pay": record.reward / 100,
                "currency": record.currency or recruiting.currency,
                "screen_out_payment": record.screen_out_reward / 100,
            }
            design.edit(self._db, self._study, {SECTION_OF[self._role]: changes})

    def _ask_for(self, study: StudyRow, offer: Offer, address: str) -> ProlificRecord:
        """The request is recorded before it is sent, so that a lost reply cannot lead to a second draft."""
        token = study.link_for(self._role)
        codes = exit_codes.for_draft(study.protocol, self._role)
        asked = ProlificRecord(
            offer.project.id,
            clock.now().isoformat(),
            link=recruiters.link(address, self._role, token, "prolific"),
            codes=list(codes.values()),
            exits={str(outcome): code for outcome, code in codes.items()},
            reward=offer.reward,
            places=offer.places,
            cost=f"about {offer.priced(offer.cost(offer.fee_rate()))}",
            currency=offer.project.currency,
        )
        body = self._body(study, offer, asked.link)
        with self._db.transaction():
            _check_not_asked(settings.prolific_record(self._db, token))
            settings.put_prolific_record(self._db, token, asked)
        try:
            made, reward = _post(body, codes, screen_out_reward(study, self._role, offer), offer.places)
        except RefusedError:
            settings.put_prolific_record(self._db, token, None)
            raise
        except NoReplyError as error:
            raise NoReplyError(f"{error} The draft may have been made. Try again: it is looked for first.") from None
        record = _with_cost(replace(asked, id=made, status="UNPUBLISHED", screen_out_reward=reward))
        settings.put_prolific_record(self._db, token, record)
        return record

    def _body(self, study: StudyRow, offer: Offer, link: str) -> Json:
        """All of the request but its codes."""
        blocked = self.blocked()
        lists = {
            "previous_studies_blocklist": sorted({*blocked.studies, *offer.also_blocked}),
            "custom_blocklist": blocked.people,
        }
        return {
            "project": offer.project.id,
            "name": offer.title.strip(),
            "internal_name": f"{study.name}, {self._role}s ({_mark(study.link_for(self._role))})",
            "description": "".join(f"<p>{escape(line)}</p>" for line in offer.description.splitlines() if line.strip()),
            "external_study_url": link,
            "prolific_id_option": "url_parameters",
            "total_available_places": offer.places,
            "estimated_completion_time": offer.minutes,
            "reward": offer.reward,
            "filters": [{"filter_id": name, "selected_values": values} for name, values in lists.items() if values],
        }


def screen_out_reward(study: StudyRow, role: Role, offer: Offer) -> int:
    """The cents that the draft offers to someone whom a question turns away. Zero if no question does."""
    if not screening.screens(study.protocol, role):
        return 0
    recruiting = study.protocol.recruiting_for(role)
    offered = recruiting.model_copy(update={"currency": offer.project.currency, "pay": offer.pay})
    cents = int(100 * screening.pay_for(offered, timing.minutes_to_screen(study.protocol, role)))
    return min(cents, offer.reward - 1)  # Prolific wants it below the reward


def _studies_on_prolific(db: Database, study: StudyRow, role: Role) -> list[str]:
    """The one that we drafted, and then any that people came from, as with a second batch; the commonest first."""
    record = settings.prolific_record(db, study.link_for(role))
    sources = Counter(source for _, source in _came(db, study, role) if PROLIFIC_ID.fullmatch(source))
    drafted = [record.id] if record and record.id else []
    return list(dict.fromkeys([*drafted, *(source for source, _ in sources.most_common(_MOST_BATCHES))]))


def _came(db: Database, study: StudyRow, role: Role) -> list[tuple[str, str]]:
    """Each person's id, and the STUDY_ID in their link."""
    in_role = [record for record in Records(db, study).present if record.role == role]
    return [(record.recruiter_id.lower(), record.link.get("STUDY_ID", "")) for record in in_role]


def _post(body: Json, codes: Mapping[Outcome, str], screen_out_cents: int, slots: int) -> tuple[str, int]:
    """Returns the draft's id, and the cents that it pays for a screen-out.

    Only some workspaces can pay for one. So after a refusal, which makes nothing, the draft is asked for without that.
    """
    entries = exit_codes.entries(codes, screen_out_cents, slots)
    paid = exit_codes.screen_out_reward_in(entries)
    try:
        with client.as_documented():
            return client.post("/studies/", {**body, "completion_codes": entries})["id"], paid
    except RefusedError as error:
        if not paid or isinstance(error, BusyError):
            raise
    return _post(body, codes, 0, slots)


def _with_cost(record: ProlificRecord) -> ProlificRecord:
    """With Prolific's own figure, in the currency that it names. If Prolific gives none, the last figure stays."""
    try:
        cents, currency = client.projected_cost(record.id)
    except LabError:
        return record
    return replace(record, cost=money(cents / 100, currency), currency=currency)


def _mark(token: str) -> str:
    return f"lab-{hashlib.sha256(token.encode()).hexdigest()[:10]}"


def _look_for(token: str, projects: set[str]) -> str:
    listed = (study for project in projects for study in client.studies(project))
    return next((study.id for study in listed if _mark(token) in study.internal_name), "")


def _check(study: StudyRow, role: Role, offer: Offer, address: str) -> None:
    if cause := addresses.why_unfit(address, needs_https=True):
        raise LabError(f"{cause} Prolific fixes a study's link when it is published.")
    if not (offer.title.strip() and offer.description.strip()):
        raise LabError("Prolific needs a title and a description.")
    if min(offer.reward, offer.minutes, offer.places) < 1:
        raise LabError("The pay, the minutes and the places must each be above zero.")
    recruiting = study.protocol.recruiting_for(role)
    amounts = recruiting.pay, recruiting.bonus_per_correct, recruiting.bonus_per_win, recruiting.pay_per_waiting_minute
    if recruiting.currency != offer.project.currency and any(amounts):
        raise LabError(
            f"This study's pay is in {recruiting.currency}, and that workspace pays in {offer.project.currency}. "
            "Change it under Recruiter and pay."
        )
    lowest = recruiting.model_copy(update={"currency": offer.project.currency}).lowest_hourly or 0
    if offer.reward * 60 < round(lowest * 100) * offer.minutes:
        hourly = offer.priced(offer.reward * 60 // offer.minutes)
        raise LabError(f"That is {hourly} an hour, under the minimum of {lowest:.2f}.")


def _check_not_asked(record: ProlificRecord | None) -> None:
    if record and record.asked_at and (again := datetime.fromisoformat(record.asked_at) + _IN_DOUBT) > clock.now():
        raise LabError(
            "A draft has been asked for, and Prolific does not list it yet. So that there are never two, "
            f"none is asked for again before {again:%H:%M} UTC."
        )
