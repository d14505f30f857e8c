"""What each recruiter sends in its link, and how it takes people back."""

import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlencode, urlsplit
from zlib import crc32

from codenames_core import limits
from codenames_core.language.codes import is_english
from codenames_core.protocol import Outcome, Role
from codenames_core.protocol.recruiting import RecruiterName, Recruiting

LINK_PARAMETERS: dict[Role, str] = {"guesser": "study", "giver": "give"}
VISIT_PARAMETER = "visit"
"""Holds the identity that we give to someone whose link brings none."""
NOT_PARAMETER = "not"
"""Holds the visit of the person whom this one has said that they are not."""
ASK_FOR_ID = "ask"
"""The value of `VISIT_PARAMETER` for someone who has an id that their link lacks, and must be asked for it."""

PROLIFIC_ID = re.compile(r"\b[0-9A-Fa-f]{24}\b", re.ASCII)
"""The usual form, which Prolific does not guarantee."""

_PROLIFIC_MAIL = re.compile(r"@email\.prolific\.(com|co)$", re.IGNORECASE)
_UNMISTAKABLE = "ACDEFGHJKLMNPQRTUVWXY34679"
_UNFILLED = re.compile(r"\{\{.*\}\}|%.*%|\$\{.*\}|.*(PROLIFIC_PID|SURVEY_CODE).*")


@dataclass(frozen=True)
class Arrival:
    """Who a link says has come, and from where. Without an `identity`, they must be asked for their id."""

    identity: str = ""
    recruiter: RecruiterName = "link"
    recruiter_id: str = ""
    fields: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class WayBack:
    """A link back to the recruiter. `message` is the key of its label."""

    message: str
    url: str
    recruiter: str = ""


class Recruiter:
    """To add one, list a subclass in `RECRUITERS`, and its name in `RecruiterName`.

    `advice` tells the researcher where the link goes, and `exits` how people get back.
    """

    label: str
    id_parameter: str
    advice: str
    exits: str
    other_parameters: tuple[str, ...] = ()
    link_suffix = ""
    home = ""
    """Where people go back to when the study names no better place."""
    giving_up = ""
    """The key of the message with what it wants of someone who leaves with nothing to submit."""
    without_way_back = ""
    """What the researcher is told while finishers could not get back. Empty if it needs no way back."""
    costs_money = False
    gives_credit = False
    """Whether people get course credit in place of pay. The planner then counts no pay and no fee."""
    wants_exit_codes = False
    """Whether exits other than `completed` should have codes too."""

    def id_in(self, text: str) -> str:
        """The id that a link or a person gave. Empty if the text cannot be one of this recruiter's."""
        return text if usable_id(text) and len(text.split()) == 1 else ""

    def lack_of_way_back(self, settings: Recruiting) -> str:
        """Why those who finish could not be paid or credited, and what to do. Empty if they could."""
        return "" if self.can_take_back(settings) else self.without_way_back

    def can_take_back(self, settings: Recruiting) -> bool:
        return "completed" in settings.exits_set

    def way_back(self, settings: Recruiting, outcome: Outcome, arrival: Arrival, code: str) -> WayBack | None:
        return self.link_to(settings.redirects.get(outcome) or self.site(settings))

    def site(self, settings: Recruiting) -> str:
        return self.home

    def link_to(self, url: str) -> WayBack | None:
        return WayBack("return_to", url, self.label) if url else None


class PlainLink(Recruiter):
    label = "Plain link"
    id_parameter = "pid"
    advice = "Send everyone this same link. To recognise people, add `&pid=` and an id of your own."
    exits = "Without a completion code here, each person gets one of their own."

    def id_in(self, text: str) -> str:
        return text if usable_id(text) else ""

    def way_back(self, settings: Recruiting, outcome: Outcome, arrival: Arrival, code: str) -> WayBack | None:
        if outcome in settings.redirects or arrival.recruiter == "link":
            return super().way_back(settings, outcome, arrival, code)
        return RECRUITERS[arrival.recruiter].way_back(settings, outcome, arrival, code)

    def link_to(self, url: str) -> WayBack | None:
        return WayBack("continue", url) if url else None


class Prolific(Recruiter):
    label = "Prolific"
    id_parameter = "PROLIFIC_PID"
    advice = "Paste it as the study's URL on Prolific, and record ids with URL parameters."
    exits = "Copy each code from your study on Prolific. The redirect is made from the code."
    other_parameters = ("STUDY_ID", "SESSION_ID")
    link_suffix = "&PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}"
    home = "https://app.prolific.com/"
    giving_up = "return_the_study"
    without_way_back = (
        "Prolific's completion code is missing, so nobody could hand in their work. "
        "Paste it under Launch, Recruiter and pay, or let the app create the draft for you."
    )
    costs_money = True
    wants_exit_codes = True

    def id_in(self, text: str) -> str:
        """People paste their id with other words round it, or as the mail address that Prolific makes of it."""
        usual = PROLIFIC_ID.findall(text)
        found = usual[0] if len(usual) == 1 else _PROLIFIC_MAIL.sub("", text)
        return "" if "@" in found else super().id_in(found)

    def way_back(self, settings: Recruiting, outcome: Outcome, arrival: Arrival, code: str) -> WayBack | None:
        if outcome in settings.codes and outcome not in settings.redirects:
            return self.link_to(f"{self.home}submissions/complete?{urlencode({'cc': code})}")
        return super().way_back(settings, outcome, arrival, code)


class Connect(Recruiter):
    label = "CloudResearch Connect"
    id_parameter = "participantId"
    advice = "Paste it as the project's URL. Connect adds each participant's id itself."
    exits = "Copy the project's completion code or redirect, and its redirects for screen-outs and failed checks."
    other_parameters = ("assignmentId", "projectId")
    home = "https://connect.cloudresearch.com/"
    without_way_back = (
        "Connect's completion code is missing, so nobody could hand in their work. "
        "Paste it, or the project's redirect, under Launch, Recruiter and pay."
    )
    costs_money = True
    wants_exit_codes = True


class Sona(Recruiter):
    label = "SONA"
    id_parameter = "survey_code"
    advice = "Paste it as the Study URL."
    exits = "Paste SONA's client-side completion URL as the redirect for Completed. The survey code is filled in."
    link_suffix = "&survey_code=%SURVEY_CODE%"
    gives_credit = True
    without_way_back = (
        "SONA's completion URL is missing, so nobody would be credited. "
        "Paste it as the redirect for Completed, under Launch, Recruiter and pay."
    )

    def can_take_back(self, settings: Recruiting) -> bool:
        return "credit_token=" in settings.redirects.get("completed", "")

    def way_back(self, settings: Recruiting, outcome: Outcome, arrival: Arrival, code: str) -> WayBack | None:
        if outcome in settings.redirects:
            parts = urlsplit(settings.redirects[outcome])
            query = {**dict(parse_qsl(parts.query)), "survey_code": arrival.recruiter_id}
            return self.link_to(parts._replace(query=urlencode(query)).geturl())
        return super().way_back(settings, outcome, arrival, code)

    def site(self, settings: Recruiting) -> str:
        """The institution's own SONA site. The rest of the completion URL is left off, since it would give credit."""
        parts = urlsplit(settings.redirects.get("completed", ""))
        return f"{parts.scheme}://{parts.netloc}/" if parts.netloc else ""


RECRUITERS: dict[RecruiterName, Recruiter] = {
    "link": PlainLink(),
    "prolific": Prolific(),
    "connect": Connect(),
    "sona": Sona(),
}


def usable_id(text: str) -> bool:
    return 0 < len(text) <= limits.ID_CHARS and text.isprintable() and not _UNFILLED.fullmatch(text)


def identity_of(recruiter_id: str) -> str:
    return f"id:{recruiter_id.lower()}"


def is_participant_link(query: Mapping[str, str]) -> bool:
    return any(parameter in query for parameter in LINK_PARAMETERS.values())


def role_in(query: Mapping[str, str]) -> Role:
    return "giver" if LINK_PARAMETERS["giver"] in query else "guesser"


def read_arrival(expected: RecruiterName, query: Mapping[str, str]) -> Arrival:
    """Any recruiter's id is accepted, so that nobody goes unpaid because the wrong one was chosen."""
    for name in (expected, *RECRUITERS):
        recruiter = RECRUITERS[name]
        if given := recruiter.id_in(query.get(recruiter.id_parameter, "").strip()):
            fields = {key: query[key] for key in recruiter.other_parameters if usable_id(query.get(key, ""))}
            return Arrival(identity_of(given), name, given, fields)
    visit = query.get(VISIT_PARAMETER, "")
    if expected == "link" and usable_id(visit) and visit != ASK_FOR_ID:
        return Arrival(f"visit:{visit}")
    return Arrival()


def link(address: str, role: Role, token: str, name: RecruiterName) -> str:
    return f"{address.rstrip('/')}/?{LINK_PARAMETERS[role]}={token}{RECRUITERS[name].link_suffix}"


def exit_code(settings: Recruiting, outcome: Outcome, personal_code: str, language: str) -> str:
    """The researcher's code; or the one inside a Prolific redirect; or else the person's own, or the exit's name."""
    outcome = settings.exit_used(outcome)
    fallback = personal_code if outcome in ("completed", "no_partner") else _name_of(outcome, language)
    return settings.codes.get(outcome) or settings.code_in_redirect(outcome) or fallback


def _name_of(outcome: Outcome, language: str) -> str:
    """Outside English it is a number, which is the same in every study."""
    return outcome.upper().replace("_", "-") if is_english(language) else f"X{crc32(outcome.encode()) % 10_000:04}"


def way_home(arrival: Arrival, settings: Recruiting) -> WayBack | None:
    """A link back to the recruiter that sent this person, for when there is no outcome to report."""
    recruiter = RECRUITERS[arrival.recruiter]
    return recruiter.link_to(recruiter.site(settings))


def random_code() -> str:
    """A code without characters that are easily confused, so that people can read it out and type it."""
    return "".join(secrets.choice(_UNMISTAKABLE) for _ in range(8))
