"""The page that guessers and clue-givers see: one component, in a fragment."""

import streamlit as st

from codenames_core.errors import LabError
from codenames_core.flow import screens, wording
from codenames_core.flow.preview import preview
from codenames_core.flow.visit import Visit
from codenames_core.recruiting.recruiters import LINK_PARAMETERS
from codenames_core.store import studies
from codenames_core.store.participants import Role
from codenames_core.web.gate import giver_identities
from codenames_core.web.server import server
from pages.widgets import session, text
from pages.widgets.screen import allow_waking, show_screen


def is_requested() -> bool:
    return any(parameter in st.query_params for parameter in (*LINK_PARAMETERS.values(), "preview"))


def show() -> None:
    st.set_page_config("Word game study", text.ICON)
    text.styles("participant.css")
    query = st.query_params.to_dict()
    if "preview" in query:
        text.tab_script(session.researcher() is not None)
    if st.session_state.get("visit_query") != query or _is_signed_out_preview():
        try:
            st.session_state["visit"] = _begin(query)
        except LookupError:
            show_screen(screens.notice(*wording.NO_STUDY))
            return
        st.session_state["visit_query"] = query
    if "preview" in query:
        st.html('<p class="preview">Preview: nothing is saved. Reload to start again.</p>')
    _screen()
    allow_waking()


def _is_signed_out_preview() -> bool:
    return "preview" in st.query_params and session.researcher() is None


def _begin(query: dict[str, str]) -> Visit:
    db = server().lab.db
    role: Role = "giver" if query.get("as") == "giver" or LINK_PARAMETERS["giver"] in query else "guesser"
    if "preview" in query:
        known = {str(row.id): row.id for row in studies.every(db)} if session.researcher() else {}
        return preview(db, known[query["preview"]], role)
    study = studies.by_link(db, role, query[LINK_PARAMETERS[role]])
    if study is None:
        raise LookupError
    return Visit(db, study.id, role, query, also_known_as=giver_identities(st.context.cookies))


@st.fragment
def _screen() -> None:
    if _is_signed_out_preview():
        st.rerun()
    visit: Visit = st.session_state["visit"]
    show_screen(visit.screen(), visit.reply)


def show_trouble(error: Exception) -> None:
    """A calm message in place of any error."""
    title, advice = wording.TROUBLE
    explained = isinstance(error, LabError) and "preview" in st.query_params
    show_screen(screens.notice(title, str(error) if explained else advice), key="trouble")
