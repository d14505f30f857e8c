"""A study's files."""

import streamlit as st

from codenames_core.app_api import AppStudy
from codenames_core.reporting.exports import TABLES, tables_of
from pages.widgets import session, text, view_choice
from pages.widgets.tab import Choice

_WHOLE = {
    ".zip": (
        "Everything",
        "Every table, the report, an R script for reviewers, and the protocol. Another installation can import it",
    ),
    ".html": ("Report", "Figures, tables and a methods paragraph, in one file that needs no network"),
    ".xlsx": ("Excel workbook", "Every table, a sheet each"),
}


def show(study: AppStudy) -> None:
    loaded = study.load()
    choice = _choice(study)

    def offer(label: str, suffix: str, table: str | None = None) -> None:
        ending = f"-{table}{suffix}" if table else suffix
        name = session.file_name(loaded, f"-pooled{ending}" if choice.pooled_with else ending)
        view = choice.view if suffix in (".zip", ".html") else None
        session.file_button(label, lambda: study.export_bytes(suffix, table, view, choice.pooled_with), name)

    if loaded.kind == "collected" and loaded.status != "closed":
        text.notice("warning", "These files hold the keys. Keep them private until the study has closed.")
    elif loaded.kind == "demo":
        text.notice("warning", "A rehearsal's files hold its study's keys. Keep them private until that has closed.")
    for suffix, (title, about) in _WHOLE.items():
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            text.named(title, about)
            offer(f"Download {suffix}", suffix)
    st.header("Single tables", anchor=False)
    for table in tables_of(study.is_of_games(), bool(choice.pooled_with)):
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            text.named(table.replace("_", " ").capitalize(), TABLES[table])
            offer("CSV", ".csv", table)
            offer("Parquet", ".parquet", table)
    st.caption("Recruiters' ids are in none of these. They have a download of their own, on the People page.")


def _choice(study: AppStudy) -> Choice:
    choice = view_choice.current(study)
    chosen = view_choice.described(study, choice)
    if not chosen or not st.checkbox("Follow what is chosen under Results", True):
        return Choice()
    with text.errors_shown():  # a download cannot say why it fails
        session.cached(("results", study.id, choice), lambda: study.overview(choice.view, choice.pooled_with))
        text.plain(f"The report and the zip have: {'; '.join(chosen)}. A filter takes no rows out of the tables.")
        return choice
    return Choice()
