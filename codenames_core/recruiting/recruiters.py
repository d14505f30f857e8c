"""What each recruiter sends in its link, and how it takes people back."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from codenames_core import limits
from codenames_core.protocol.model import Outcome, RecruiterName, Recruiting


@dataclass(frozen=True)
class Recruiter:
    """`advice` says where the link goes, and `exits` how people get back; both are for the researcher."""

    label: str
    id_parameter: str
    advice: str
    exits: str
    other_parameters: tuple[str, ...] = ()
    link_suffix: str = ""


RECRUITERS: dict[RecruiterName, Recruiter] = {
    "link": Recruiter(
        "Plain link",
        "pid",
        advice="Send everyone this same link. To recognise people, add `&pid=` and an id of your own.",
        exits="Without a completion code here, each person gets one of their own.",
    ),
    "prolific": Recruiter(
        "Prolific",
        "PROLIFIC_PID",
        advice="Paste it as the study's URL on Prolific, and record ids with URL parameters.",
        exits="Copy each code from your study on Prolific. The redirect is made from the code.",
        other_parameters=("STUDY_ID", "SESSION_ID"),
        link_suffix="&PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}",
    ),
    "connect": Recruiter(
        "CloudResearch Connect",
        "participantId",
        advice="Paste it as the project's URL. Connect adds each participant's id itself.",
        exits="Copy the project's completion code or redirect, and its redirects for screen-outs and failed checks.",
        other_parameters=("assignmentId", "projectId"),
    ),
    "sona": Recruiter(
        "SONA",
        "survey_code",
        advice="Paste it as the Study URL.",
        exits="Paste SONA's client-side completion URL as the redirect for Completed. The survey code is filled in.",
        link_suffix="&survey_code=%SURVEY_CODE%",
    ),
    "mturk": Recruiter(
        "MTurk",
        "workerId",
        advice="Use it as an ExternalQuestion's URL, which must be HTTPS. MTurk adds each worker's id itself.",
        exits="Workers submit the HIT from the last page. Without a code here, each gets one of their own.",
        other_parameters=("assignmentId", "hitId", "turkSubmitTo"),
    ),
}
LINK_PARAMETERS = {"guesser": "study", "giver": "give"}

_MTURK_HOSTS = ("https://www.mturk.com", "https://workersandbox.mturk.com")
_UNFILLED = re.compile(r"\{\{.*\}\}|%.*%|\$\{.*\}|.*(PROLIFIC_PID|SURVEY_CODE).*")


@dataclass(frozen=True)
class Arrival:
    """Who a link says has come. Without an `identity`, they must be asked for their id."""

    identity: str = ""
    recruiter_id: str = ""
    fields: Mapping[str, str] = field(default_factory=dict)
    only_looking: bool = False


def usable_id(text: str) -> bool:
    return 0 < len(text) <= limits.ID_CHARS and text.isprintable() and not _UNFILLED.fullmatch(text)


def identity_of(recruiter_id: str) -> str:
    return f"id:{recruiter_id.lower()}"


def read_arrival(name: RecruiterName, query: Mapping[str, str]) -> Arrival:
    """Any recruiter's id is accepted, so that nobody goes unpaid because the wrong one was chosen."""
    if query.get("assignmentId") == "ASSIGNMENT_ID_NOT_AVAILABLE":
        return Arrival(only_looking=True)
    for recruiter in (RECRUITERS[name], *RECRUITERS.values()):
        if usable_id(given := query.get(recruiter.id_parameter, "").strip()):
            fields = {key: query[key] for key in recruiter.other_parameters if usable_id(query.get(key, ""))}
            return Arrival(identity_of(given), given, fields)
    if name == "link" and usable_id(visit := query.get("visit", "")):
        return Arrival(f"visit:{visit}")
    return Arrival()


def link(address: str, role: str, token: str, name: RecruiterName) -> str:
    return f"{address.rstrip('/')}/?{LINK_PARAMETERS[role]}={token}{RECRUITERS[name].link_suffix}"


def exit_code(settings: Recruiting, outcome: Outcome, own_code: str) -> str:
    """The researcher's code; or the one inside a Prolific redirect; or else the person's own, or the exit's name."""
    in_redirect = dict(parse_qsl(urlsplit(settings.redirects.get(outcome, "")).query)).get("cc")
    fallback = own_code if outcome == "completed" else outcome.upper().replace("_", "-")
    return settings.codes.get(outcome) or in_redirect or fallback


def way_back(settings: Recruiting, outcome: Outcome, arrival: Arrival, own_code: str) -> dict[str, Any]:
    """The code for an outcome, and the link or form that returns to the recruiter, if there is one."""
    chosen, code = settings.codes.get(outcome), exit_code(settings, outcome, own_code)
    name, url = settings.recruiter, settings.redirects.get(outcome)
    label = "Continue" if name == "link" else f"Return to {RECRUITERS[name].label}"
    if name == "prolific" and chosen and not url:
        url = f"https://app.prolific.com/submissions/complete?{urlencode({'cc': chosen})}"
    elif name == "sona" and url:
        parts = urlsplit(url)
        query = {**dict(parse_qsl(parts.query)), "survey_code": arrival.recruiter_id}
        url = parts._replace(query=urlencode(query)).geturl()
    elif name == "mturk" and outcome in ("completed", "failed_checks") and "assignmentId" in arrival.fields:
        host = arrival.fields.get("turkSubmitTo", "").rstrip("/")
        if host in _MTURK_HOSTS:
            post = {"assignmentId": arrival.fields["assignmentId"], "code": code}
            return {
                "code": code,
                "back": {"label": "Submit the HIT", "url": f"{host}/mturk/externalSubmit", "post": post},
            }
    return {"code": code, "back": {"label": label, "url": url} if url else None}
