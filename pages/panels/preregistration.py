"""A study's preregistration, folded away until it is wanted."""

from functools import partial

import streamlit as st

from codenames_core.study import Study, StudyRow
from pages.widgets import session, text

_ADVICE = (
    "Opening the study freezes this text, and the report then lists every departure from it. "
    "To make it public, paste the answers into a registry such as AsPredicted before you open."
)


def show(study: Study, loaded: StudyRow) -> None:
    if loaded.kind == "demo":
        return
    label = "Preregistration: opening the study freezes it" if loaded.editable else "Preregistration"
    folded = st.expander(label, key=f"preregistration-{study.id}", on_change="rerun")
    if not folded.open:
        return
    with folded, text.errors_shown():
        written = study.preregistration()
        text.plain(_ADVICE if loaded.editable else written.introduction)
        with st.container(horizontal=True):
            for name, ending in (("Markdown", ".md"), ("HTML", ".html")):
                contents = partial(study.export_bytes, ending, preregistration=True)
                file_name = session.file_name(loaded, f"-preregistration{ending}")
                session.file_button(f"Preregistration ({name})", contents, file_name)
        for number, answer in enumerate(written.answers, start=1):
            text.named(f"{number}) {answer.question}")
            for paragraph in answer.paragraphs:
                text.plain(paragraph)
