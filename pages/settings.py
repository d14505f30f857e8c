"""The public address, and backups."""

import shlex
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import pandas as pd
import streamlit as st

from codenames_core.app_api import AppLab
from codenames_core.web.server import server
from pages.widgets import actions, erased_backups, session, text

_LISTED = 8


def show() -> None:
    lab = server().lab
    st.title("Settings", anchor=False)
    st.header("Public address", anchor=False)
    st.write(
        "The app listens on this computer only. For a lab's own network, start it with `--host 0.0.0.0`. "
        "For the internet, put it behind a proxy with HTTPS, as `docs/deploy.md` shows."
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
        lab.check_backup_folder()
        if error := server().backups.error:
            text.notice("error", error)
    _folder(lab)
    erased_backups.offer_cleaning()
    if made := lab.backups():
        text.table(pd.DataFrame({"Latest backups": [path.name for path in made[:_LISTED]]}))
        st.write("To put every study back as a backup has it, run this. Add `--dry-run` to see first what is lost.")
        command = ["codenames-lab", "restore", "--db", str(lab.path), made[0].name]
        st.code(shlex.join(command), language=None, wrap_lines=True)
        with st.expander("Restore one study from a backup"), text.errors_shown():
            _restore_one(lab, made)


def _folder(lab: AppLab) -> None:
    def said(done: str, folder: Path) -> str:
        server().backups.error = ""
        return f"{done} That is on the database's own disk." if lab.shares_a_disk(folder) else done

    def saved(_: object) -> str:
        folder = lab.backup_folder().current
        return said(f"Saved. Backups go to {folder}.", folder)

    with st.form("backups", border=False), text.errors_shown():
        folder = lab.backup_folder()
        typed = st.text_input("Backup folder, best on another disk", folder.chosen, placeholder=str(folder.default))
        with st.container(horizontal=True):
            save = actions.button("Save folder", about=folder.chosen, in_form=True)
            now = actions.button("Back up now", about=folder.chosen, in_form=True)
        if save:
            actions.carry_out(partial(lab.configure, backup_folder=typed), saved)
        if now:
            actions.carry_out(partial(lab.back_up_to, typed), lambda path: said(f"Backed up to {path}.", path))


def _restore_one(lab: AppLab, made: Sequence[Path]) -> None:
    backup = st.selectbox("Backup", made, None, lambda path: path.name, key="restore-from")
    if not backup:
        return
    name = st.selectbox("Study in it", lab.studies_in_backup(backup), None, key=f"restore-{backup}")
    if not name:
        return
    losses = lab.restore_losses(backup, study=name)
    if losses:
        text.notice("warning", " ".join([*losses, "The database is backed up first."]))
    else:
        text.plain("Nothing is lost by this. The other studies stay as they are.")
    if actions.button("Restore this study", about=(backup, name, losses), type="primary"):
        actions.carry_out(partial(lab.restore_study, backup, name), " ".join)
