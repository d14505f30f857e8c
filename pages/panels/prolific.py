"""Making a study's draft on Prolific, and fetching its submissions."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

import streamlit as st

from codenames_core import clock
from codenames_core.errors import count
from codenames_core.recruiting import client, exit_codes, screening
from codenames_core.study import ProlificRecord, Role, Study, StudyRow, prolific_study
from pages.widgets import actions, session, text
from pages.widgets.tab import Notice

_T = TypeVar("_T")
_PROJECTS = "prolific-projects"
_SUBMISSIONS = "prolific-submissions"
_NEXT = {
    "guesser": "Open the study here, and then publish the draft on Prolific's site.",
    "giver": "Start collecting clues here, and then publish the draft on Prolific's site.",
}
_FOUND = (
    "Prolific already had a draft of this study, so the form was not used, and the study has that draft's codes and "
    "pay. Check it below, and edit it on their site."
)


def draft(study: Study, loaded: StudyRow, role: Role) -> None:
    record = study.prolific(role).record()
    if record and record.id:
        _existing(study, role, record)
    elif not client.has_token():
        st.write(
            f"With `{client.TOKEN}` set on the server, the app can make the draft on Prolific for you, and fetch its "
            "submissions. Without it, paste the link and codes by hand."
        )
    elif _PROJECTS in st.session_state:
        _new(study, loaded, role, st.session_state[_PROJECTS])
    elif st.button("Connect to Prolific", key=f"connect-{role}"):
        st.session_state[_PROJECTS] = client.projects()
        st.rerun()


def _existing(study: Study, role: Role, record: ProlificRecord) -> None:
    is_draft = record.status == "UNPUBLISHED"
    text.named(f"Study {record.id} on Prolific", "a draft" if is_draft else record.status.lower())
    cost = f" As drafted, it costs {record.cost} with fees." if record.cost else ""
    text.plain(f"It has {count(record.places, 'place')} at {record.reward / 100:.2f} each.{cost}")
    protocol = study.load().protocol
    if record.screen_out_reward:
        text.plain(
            f"Prolific pays {record.screen_out_reward / 100:.2f} to each person who is screened out, and pauses the "
            "study when its slots for them are used up."
        )
    elif screening.screens(protocol, role):
        text.plain("Prolific does not pay those who are screened out, so they are in the bonus files under People.")
    text.plain(_NEXT[role] if is_draft else "For more people, raise its places on Prolific's site.")
    recruiting = protocol.recruiting_for(role)
    if exit_codes.differences(recruiting, record, record.link):
        text.notice("warning", "The codes or the pay saved here differ from those on Prolific.")
        if actions.button("Use the codes and pay from Prolific", f"adopt-{role}", type="primary"):
            actions.carry_out(study.prolific(role).adopt_codes, "Saved. They are those on Prolific again.")
    if actions.button("Read it again from Prolific", f"refresh-{role}"):
        actions.carry_out(
            study.prolific(role).refresh,
            lambda found: "This is how Prolific has it now." if found else "Prolific no longer has that study.",
        )


def _new(study: Study, loaded: StudyRow, role: Role, projects: list[client.Project]) -> None:
    offer = _offer(study, loaded, role, projects)
    if not offer.reward:
        return
    cost = offer.cost(_kept(("fee-rate", offer.reward, offer.places), offer.fee_rate))
    hourly = offer.priced(offer.reward * 60 // offer.minutes)
    text.plain(
        f"It will cost about {offer.priced(cost)} with fees, before any bonuses, and pays {hourly} an hour. "
        f"The workspace holds {offer.priced(offer.project.balance)}. A draft spends nothing.",
        lead=True,
    )
    if screen_out := prolific_study.screen_out_reward(loaded, role, offer):
        text.plain(
            f"Besides that, each person whom a question screens out gets {offer.priced(screen_out)} from Prolific, "
            "or a bonus for their time if this workspace cannot pay screen-outs."
        )
    if actions.button("Create the draft", f"draft-{role}", type="primary"):
        began = clock.now().isoformat()
        made = f"The draft is on Prolific, with this study's link and codes. {_NEXT[role]}"
        actions.carry_out(
            partial(study.prolific(role).create_draft, offer, session.public_address()),
            lambda record: made if record.asked_at >= began else Notice(_FOUND, "warning"),
        )


def _offer(study: Study, loaded: StudyRow, role: Role, projects: list[client.Project]) -> prolific_study.Offer:
    def key(name: str) -> str:
        return f"prolific-{name}-{role}-{study.id}"

    protocol, say = loaded.protocol, loaded.protocol.say
    needed = study.prolific(role).places_needed()
    blocked = study.prolific(role).blocked()
    project = st.selectbox("Project", projects, format_func=lambda project: project.label, key=key("project"))
    title = st.text_input("Title that people see", say("title"), max_chars=150, key=key("title"))
    usual = prolific_study.description(protocol, role)
    description = st.text_area("Description that people see", usual, key=key("description"))
    left, middle, right = st.columns(3)
    places = left.number_input("Places", 1, value=needed, key=key("places"))
    estimate = study.prolific(role).estimated_minutes()
    minutes = middle.number_input("Minutes it takes", 1, value=estimate, key=key(f"minutes-{estimate}"))
    saved = protocol.recruiting_for(role).pay
    pay = right.number_input("Reward for each person", 0.0, value=saved, step=0.1, key=key("pay"))
    st.caption(f"From its texts, boards, questions and waits, we estimate {count(estimate, 'minute')} for this study.")
    listed = _kept(("studies", project.id), partial(client.studies, project.id))
    names = {other.id: other.internal_name or other.name for other in listed if not other.is_draft}
    also = st.multiselect("Keep out people who took", list(names), format_func=names.__getitem__, key=key("blocked"))
    if blocked.studies or blocked.people:
        st.caption(
            f"Kept out in any case: the people of {count(len(blocked.studies), 'study', 'studies')} on Prolific, and "
            f"{len(blocked.people)} more. They had this study's other role, or took an earlier one that it refuses."
        )
    return prolific_study.Offer(project, title, description, minutes, pay or 0, places, also)


def _kept(key: tuple[object, ...], ask: Callable[[], _T]) -> _T:
    """Prolific is asked once in a tab, and not at every keystroke."""
    name = f"prolific-{key}"
    if name not in st.session_state:
        st.session_state[name] = ask()
    kept: _T = st.session_state[name]
    return kept


def offer_to_fetch(study: Study, roles: Sequence[Role]) -> None:
    """One button that fetches the submissions of every role from Prolific. This tab alone keeps them."""
    on_prolific = [ids for role in roles if (ids := study.prolific(role).ids())] if client.has_token() else []
    if on_prolific and st.button("Fetch submissions from Prolific", icon=":material/sync:"):
        for ids in on_prolific:
            st.session_state[f"{_SUBMISSIONS}-{ids}"] = client.submissions(ids), clock.now()


def fetched_submissions(study: Study, role: Role) -> bytes | None:
    """The submissions that were last fetched in this tab, with a line that says when."""
    kept = st.session_state.get(f"{_SUBMISSIONS}-{study.prolific(role).ids()}")
    if kept is None:
        return None
    fetched, at = kept
    st.caption(f"Fetched at {at:%H:%M} UTC, and not stored.")
    return bytes(fetched)
