"""The screens that are no step: before the study, in its place, and after it.

On a screen that is `final`, the browser closes the channel.
"""

from urllib.parse import urlencode

from codenames_core import limits
from codenames_core.flow import wording
from codenames_core.flow.step_kind import Screen
from codenames_core.language import messages
from codenames_core.protocol.loaded import Loaded
from codenames_core.protocol.model import Outcome
from codenames_core.recruiting import recruiters
from codenames_core.recruiting.recruiters import RECRUITERS, Arrival, WayBack
from codenames_core.store.participants import Role

RETURNING = "returning"
_OUTCOME_OF: dict[str, Outcome] = {
    "completed": "completed",
    "no_consent": "no_consent",
    "screened_out": "screened_out",
    "failed_checks": "failed_checks",
    "full": "full",
    "key_seen": "full",
    "place_free": "full",
    "closed": "closed",
    "stopped": "closed",
    "paused": "closed",
    "not_open": "closed",
    "not_collecting": "closed",
    "took_part": "took_part",
    "no_partner": "no_partner",
    "timed_out": "timed_out",
    "withdrawn": "withdrawn",
    "erased": "withdrawn",
    "erased_after_finishing": "completed",
}
"""For each reason to leave, the outcome whose code and redirect it uses."""
_DEBRIEFED = ("completed", "failed_checks", "stopped", "timed_out", "withdrawn", "erased", "erased_after_finishing")


def notice(title: str, text: wording.Shown, back: WayBack | None = None) -> Screen:
    return {
        "kind": "notice",
        "step": f"notice:{title}",
        "title": title,
        "text": text,
        "back": _shown(back),
        "final": True,
    }


def ask_for_id(study: Loaded, role: Role) -> Screen:
    name = study.protocol.recruiting_for(role).recruiter
    recruiter = RECRUITERS[name]
    return {
        "kind": "id",
        "step": "id",
        "final": True,
        "title": messages.TITLE,
        "text": messages.NO_ID,
        "label": messages.YOUR_ID if name == "link" else messages.YOUR_RECRUITER_ID.format(recruiter=recruiter.label),
        "parameter": recruiter.id_parameter,
        "maxLength": limits.ID_CHARS,
        "submit": messages.CONTINUE,
    }


def returning(study: Loaded, role: Role, arrival: Arrival, has_ended: bool) -> Screen:
    """For a shared computer or a forwarded link. It shows nothing of the person who came first."""
    title, text = messages.ENDED_BEFORE if has_ended else messages.STARTED_BEFORE
    return {
        "kind": RETURNING,
        "step": RETURNING,
        "title": title,
        "text": text,
        "submit": messages.CONTINUE,
        "other": someone_else(study, role, arrival),
    }


def someone_else(study: Loaded, role: Role, arrival: Arrival) -> dict[str, str]:
    """A link that starts afresh."""
    fresh = {recruiters.LINK_PARAMETERS[role]: study.link_for(role)}
    if arrival.recruiter_id:
        fresh[recruiters.VISIT_PARAMETER] = recruiters.ASK_FOR_ID
    else:
        fresh[recruiters.NOT_PARAMETER] = arrival.identity.partition(":")[2]
    return {"label": messages.SOMEONE_ELSE, "url": f"?{urlencode(fresh)}"}


def leaving(
    study: Loaded, role: Role, reason: str, arrival: Arrival, personal_code: str = "", disclosure: str = ""
) -> Screen:
    """`disclosure` is what was kept from a player about their partner."""
    outcome = _OUTCOME_OF[reason]
    settings = study.protocol.recruiting_for(role)
    recruiter = RECRUITERS[settings.recruiter]
    title, text = messages.EXITS[reason]
    if reason in ("paused", "not_open"):
        text = f"{text} {recruiter.giving_up or messages.TRY_LATER}"
    elif reason not in (*recruiters.WORKED, "stopped", "place_free", "erased_after_finishing"):
        text = f"{text} {recruiter.giving_up}".strip()
    code = recruiters.exit_code(settings, outcome, personal_code)
    needs_code = personal_code or outcome in settings.codes or outcome == "withdrawn"
    return {
        "kind": "exit",
        "step": f"exit:{reason}",
        "final": reason != "stopped",  # they can go on if the study is reopened
        "title": title,
        "text": text,
        "code": code if needs_code else "",
        "codeLabel": messages.COMPLETION_CODE if outcome == "completed" else messages.CODE,
        "copy": messages.COPY,
        "back": _shown(recruiter.way_back(settings, outcome, arrival, code)),
        "disclosure": disclosure,
        "debrief": wording.formatted(study.protocol, study.protocol.texts.debrief) if reason in _DEBRIEFED else "",
    }


def _shown(back: WayBack | None) -> dict[str, object] | None:
    return {name: value for name, value in vars(back).items() if value} if back else None
