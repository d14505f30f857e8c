"""A study's files."""

from dataclasses import replace

import streamlit as st

from codenames_core.game import GAME_SCORES
from codenames_core.reporting import TABLES, check_fonts, tables_of
from codenames_core.study import Study
from pages.panels import preregistration, view_choice
from pages.widgets import session, text
from pages.widgets.tab import Choice

_WHOLE = {
    ".zip": (
        "Everything",
        "Every table, the report, the protocol, and a script that reproduces the report. "
        "Another installation can import it",
    ),
    ".html": ("Report", "Figures, tables and a methods paragraph, in one file that needs no network"),
    ".xlsx": ("Excel workbook", "Every table, a sheet each"),
}


def show(study: Study) -> None:
    loaded = study.load()
    choice = _choice(study)

    if loaded.kind == "collected" and loaded.status != "closed":
        text.notice("warning", "These files hold the keys. Keep them private until the study has closed.")
    elif loaded.kind == "demo":
        text.notice("warning", "A rehearsal's files hold its study's keys. Keep them private until that has closed.")
    for suffix, (title, about) in _WHOLE.items():
        with text.row(title, about):
            session.export_button(f"Download {suffix}", study, choice, suffix)
    st.header("For a paper", anchor=False)
    preregistration.show(study, loaded)
    if study.has_answers():
        with text.errors_shown():
            _for_a_paper(study, choice)
    st.header("Single tables", anchor=False)
    for table in tables_of(study.is_of_games(), choice.is_whole):
        with text.row(table.replace("_", " ").capitalize(), TABLES[table]):
            session.export_button("CSV", study, choice, ".csv", table)
            session.export_button("Parquet", study, choice, ".parquet", table)
    st.caption("Recruiters' ids are in none of these. They have a download of their own, on the People page.")


def _for_a_paper(study: Study, choice: Choice) -> None:
    results, _ = view_choice.results(study, choice)
    if not results.main.has_means():
        text.plain("There is no figure or table yet, because nothing has a score. Results says why.")
        return
    of_measure = choice
    if results.of_games:
        measure = view_choice.pick_game_measure(filter(results.main.has_means, GAME_SCORES))
        of_measure = replace(choice, view=replace(choice.view, measure=measure))
    with text.row("Main figure", "The means against chance"):
        session.export_button("Figure (SVG)", study, of_measure, ".svg")
        with text.errors_shown():  # a download cannot say why it fails
            check_fonts([*results.main.conditions, *([results.by.column, *results.by.groups] if results.by else [])])
            session.export_button("Figure (PDF)", study, of_measure, ".pdf")
            session.export_button("Figure (PNG)", study, of_measure, ".png")
    with text.row("Main table", "The means and their comparisons"):
        session.export_button("Table (LaTeX)", study, of_measure, ".tex")
    with text.row("References", "The published methods that this analysis uses"):
        session.export_button("References (BibTeX)", study, choice, ".bib")


def _choice(study: Study) -> Choice:
    choice = view_choice.followed(study, view_choice.current(study))
    if choice == Choice():
        return choice
    with text.errors_shown():  # a download cannot say why it fails
        view_choice.results(study, choice)
        return choice
    return Choice()
