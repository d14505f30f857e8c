"""The public address, and backups."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path

import pandas as pd
import streamlit as st

from codenames_core import clock
from codenames_core.study import Backups
from codenames_core.web import server
from pages.panels import deleted
from pages.widgets import actions, session, text, uploads

_LISTED = 8
_EVERY_STUDY = ""


def show() -> None:
    lab = server().lab
    st.title("Settings", anchor=False)
    st.header("Public address", anchor=False)
    st.write(
        "Paid participants need an address with HTTPS: `docs/guides/deploy.md` has three ways to get one. "
        "Links use the address in your browser, unless you give another here."
    )
    with st.form("address", border=False), text.errors_shown():
        current = lab.public_address()
        address = st.text_input("Address in participants' links", current, placeholder=session.address())
        if actions.button("Save address", about=current, in_form=True):
            done = f"Saved. Links start with {address.strip() or 'the address in your browser'}."
            actions.carry_out(partial(lab.configure, public_address=address), done)

    st.header("Backups", anchor=False)
    text.plain(f"The database is {lab.path}. While it changes, it is backed up every ten minutes.")
    with text.errors_shown():
        lab.backups.check_folder()
        if error := server().backups.error:
            text.notice("error", error)
    _folder(lab.backups)
    deleted.show_uncleaned_backups()
    st.write("Keep a copy elsewhere too. It holds every study's keys and participants' ids, so keep it private.")
    session.file_button("Download a backup", lab.backups.as_bytes, f"codenames-backup-{clock.now():%Y-%m-%d}.duckdb")
    if made := lab.backups.listed():
        latest = [(label, path.name) for path, label in made.items()][:_LISTED]
        text.table(pd.DataFrame(latest, columns=["Made", "File"]), "Latest backups")
    with st.expander("Restore from a backup"), text.errors_shown():
        _restore(lab.backups, made)


def _folder(backups: Backups) -> None:
    def said(done: str, folder: Path) -> str:
        server().backups.error = ""
        return f"{done} That is on the database's own disk." if backups.is_on_the_databases_disk(folder) else done

    def saved(_: object) -> str:
        return said(f"Saved. Backups go to {backups.folder}.", backups.folder)

    with st.form("backups", border=False), text.errors_shown():
        chosen = backups.chosen_folder
        typed = st.text_input("Backup folder, best on another disk", chosen, placeholder=str(backups.default_folder))
        with st.container(horizontal=True):
            save = actions.button("Save folder", about=chosen, in_form=True)
            now = actions.button("Back up now", about=chosen, in_form=True)
        if save:
            actions.carry_out(partial(backups.set_folder, typed), saved)
        if now:
            back_up = partial(backups.set_folder_and_make, typed)
            actions.carry_out(back_up, lambda path: said(f"Backed up to {path}.", path))


def _restore(backups: Backups, made: Mapping[Path, str]) -> None:
    upload = uploads.Upload("A backup that you downloaded", "restore")
    listed = None if upload.file else st.selectbox("Backup", list(made), None, made.__getitem__, key="restore-from")
    backup = upload.file.getvalue() if upload.file else listed
    if backup is None:
        return
    which = upload.id or listed
    names = [_EVERY_STUDY, *backups.studies_in(backup)]
    chosen = st.selectbox("Study in it", names, None, lambda name: name or "Every study", key=f"restore-{which}")
    if chosen is None:
        return
    name = chosen or None
    losses = backups.losses_from(backup, name)
    if losses:
        text.notice("warning", " ".join([*losses, "The database is backed up first."]))
    else:
        text.plain(f"Nothing is lost by this.{' The other studies stay as they are.' if name else ''}")
    label = "Restore this study" if name else "Restore every study"
    if actions.button(label, "restore", about=(which, name, losses), type="primary"):
        actions.carry_out(partial(backups.restore, backup, name), lambda done: " ".join(done.messages()))
