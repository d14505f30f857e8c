"""Opening one of the published data sets as a study."""

from functools import partial

import streamlit as st

from codenames_core.study import Lab
from codenames_core.tables import published
from pages.widgets import actions, text

_USUAL = "connector"


def offer(lab: Lab) -> None:
    data_sets = published.every()
    with st.container(border=True), text.errors_shown():
        with st.container(horizontal=True, vertical_alignment="bottom"):
            name = st.selectbox(
                "Download real people's answers",
                sorted(data_sets, key=lambda name: not name.startswith(_USUAL)),
                format_func=lambda name: data_sets[name].title,
            )
            is_clicked = actions.button("Open a published study", about=name, icon=":material/groups:")
        chosen = data_sets[name]
        text.plain(f"{chosen.description} Source: {chosen.citation}. {chosen.terms}", quiet=True)
        if is_clicked:
            actions.carry_out(partial(lab.open_published, name), "", then_page="results", then_study=lambda s: s.id)
