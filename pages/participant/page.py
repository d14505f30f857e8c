"""The page runs once: it hands the browser the component, and a ticket for the channel."""

import streamlit as st

from codenames_core.flow import screens
from codenames_core.language import messages
from codenames_core.recruiting.recruiters import is_participant_link
from codenames_core.web import tickets
from codenames_core.web.server import server
from codenames_core.web.tickets import PREVIEW_PARAMETER
from pages.participant import component
from pages.widgets import session, text


def is_requested() -> bool:
    return is_participant_link(st.query_params) or PREVIEW_PARAMETER in st.query_params


def show() -> None:
    st.set_page_config(messages.TITLE, text.ICON)
    st.html(f"<style>{component.source('participant.css')}</style>")
    if PREVIEW_PARAMETER in st.query_params:
        signed_in = session.researcher() is not None
        text.tab_script(signed_in)
        if signed_in:
            st.html('<p class="preview">Preview: nothing is saved. Reload to start again.</p>')
    component.on_channel(tickets.issue(server().access, st.query_params.to_dict(), st.context.cookies))


def show_trouble() -> None:
    """A calm message in place of any error."""
    component.in_page(screens.notice(*messages.TROUBLE), key="trouble")
