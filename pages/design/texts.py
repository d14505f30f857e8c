"""What participants read."""

from functools import partial

import streamlit as st

from codenames_core import limits
from codenames_core.flow import wording
from codenames_core.study import Study, StudyRow
from pages.panels import languages
from pages.widgets import forms
from pages.widgets.forms import Changes, Form


def show(study: Study, loaded: StudyRow) -> None:
    texts = loaded.protocol.texts
    form = Form("Design, Texts", loaded)
    standards = {}

    def long_text(name: str, label: str, standard: str, is_fixed: bool = False) -> None:
        key = f"texts.{name}"
        standards[key] = standard
        form.field(st.text_area, key, label, getattr(texts, name) or standard, height="content", disabled=is_fixed)

    if texts.markdown:
        st.caption(r"Texts may use Markdown: `# Heading`, `- item`, `**bold**`, `[link](https://example.org)`.")
    long_text("consent", "Consent", wording.standard_of(loaded, "consent"))
    readers: dict[wording.Key, str] = {"instructions": loaded.protocol.paradigm.participants}
    if loaded.protocol.crowd_conditions:
        readers["giver_instructions"] = "clue-givers"
    for name, who in readers.items():
        long_text(name, f"Instructions for {who}", wording.standard_of(loaded, name), is_fixed=not loaded.editable)
    long_text("debrief", "Debrief, shown at the end", "")
    contact = partial(st.text_input, max_chars=limits.CONTACT_CHARS, placeholder="Your name and email address")
    form.setting(contact, "texts.contact", "Contact, shown on every screen")
    form.until_opened(st.checkbox, "texts.ask_no_ai", "Ask participants not to use AI tools")
    with st.expander("Statements to tick, and formatting"):
        statements = "\n".join(" ".join(statement.splitlines()) for statement in texts.consent_statements)
        lines = partial(st.text_area, placeholder="I am 18 or older.")
        form.field(lines, "texts.consent_statements", "Statements that must be ticked, one on each line", statements)
        form.setting(st.checkbox, "texts.markdown", "Format my texts as Markdown")

    def changes(typed: Changes) -> Changes:
        edited = {key: "" if str(value).strip() == standards.get(key) else value for key, value in typed.items()}
        if "texts.consent_statements" in typed:
            edited["texts.consent_statements"] = forms.lines(typed["texts.consent_statements"])
        return edited

    form.save(study, "Save texts", f"Saved. '{loaded.name}' has these texts.", changes)
    languages.of_study(study, loaded)
