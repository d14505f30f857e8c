"""A study's files."""

import streamlit as st

from codenames_core.app_api import AppStudy
from codenames_core.reporting.exports import TABLES, tables_of
from pages.widgets import session, text

_WHOLE = {
    ".zip": ("Everything", "Every table, the report, the protocol and versions. Another installation can import it"),
    ".html": ("Report", "Figures, tables and a methods paragraph, in one file that needs no network"),
    ".xlsx": ("Excel workbook", "Every table, a sheet each"),
}


def show(study: AppStudy) -> None:
    loaded = study.load()

    def offer(label: str, suffix: str, table: str | None = None) -> None:
        name = session.file_name(loaded, f"-{table}{suffix}" if table else suffix)
        session.file_button(label, lambda: study.export_bytes(suffix, table), name)

    if loaded.kind == "collected" and loaded.status != "closed":
        text.notice("warning", "These files hold the keys. Keep them private until the study has closed.")
    elif loaded.kind == "demo":
        text.notice("warning", "A rehearsal's files hold its study's keys. Keep them private until that has closed.")
    for suffix, (title, about) in _WHOLE.items():
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            text.named(title, about)
            offer(f"Download {suffix}", suffix)
    st.header("Single tables", anchor=False)
    for table in tables_of(study.is_of_games()):
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            text.named(table.replace("_", " ").capitalize(), TABLES[table])
            offer("CSV", ".csv", table)
            offer("Parquet", ".parquet", table)
    st.caption("Recruiters' ids are in none of these. They have a download of their own, on the People page.")
