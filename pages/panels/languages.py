"""Choosing a language, and changing the lines that participants read."""

from functools import partial
from typing import Any

import streamlit as st

from codenames_core.errors import count
from codenames_core.language import catalogue, codes, messages
from codenames_core.study import Study, StudyRow
from codenames_core.tables import messages_file
from pages.widgets import actions, session, text, uploads
from pages.widgets.forms import Form

_HELP = "Those at the top come with texts and words. For one that is not listed, type its code, such as pt-BR."


def picker(label: str = "Language", **options: Any) -> Any:
    """A list of languages. It gives a code, or what was typed in the place of one."""
    ours = [codes.ENGLISH, *sorted(messages.shipped_languages(), key=codes.name)]
    others = sorted((code for code in codes.names() if len(code) == 2), key=codes.name)
    chosen = st.session_state.get(options["key"]) or codes.ENGLISH
    listed = list(dict.fromkeys([*ours, *others, chosen]))
    return st.selectbox(label, listed, format_func=_label, accept_new_options=True, help=_HELP, **options)


def chosen(key: str, **options: Any) -> str:
    return codes.checked(picker(key=key, persist_state="session", **options) or codes.ENGLISH)


def _label(code: str) -> str:
    return codes.names().get(code, code)


def of_study(study: Study, loaded: StudyRow) -> None:
    protocol = loaded.protocol
    with st.expander(f"Language and every line: {codes.name(protocol.language)}", icon=":material/translate:"):
        with text.errors_shown():
            form = Form("Design, Language", loaded)
            form.until_opened(picker, "language", "Language", width=300)
            if loaded.editable:
                st.caption("Boards from the standard pool are dealt again in the new language. Your own texts stay.")
                form.save(study, "Save language", lambda _: _saved(study.load()))
        for line in catalogue.cautions(protocol.say):
            text.notice("warning", line)
        st.write("To change any line, or to add a language, edit the column `text` of this table and upload it.")
        session.csv_button("Download the lines", study.messages, loaded, "messages")
        if loaded.editable:
            with text.errors_shown():
                _upload(study, loaded)


def _saved(loaded: StudyRow) -> str:
    own = loaded.protocol.texts.messages
    kept = f" It still has {count(len(own), 'line')} of your own, which may need translating." if own else ""
    return f"Saved. '{loaded.name}' is in {codes.name(loaded.protocol.language)}.{kept}"


def _upload(study: Study, loaded: StudyRow) -> None:
    language = loaded.protocol.language
    upload = uploads.Upload("The lines (CSV or Excel)", "messages")
    read = upload.shown(partial(messages_file.read, language=language), lambda file: file.reading, language)
    if upload.button("Use these lines", about=language) and read:
        actions.apply(
            study,
            partial(study.upload_messages, upload.required().getvalue()),
            lambda _: (
                f"Saved. '{loaded.name}' has {count(len(study.load().protocol.texts.messages), 'line')} of your own."
            ),
        )
