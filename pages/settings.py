"""The public address, and backups."""

import shlex
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import pandas as pd
import streamlit as st

from codenames_core.api import Lab
from codenames_core.store import backup_folders, backups, restoring, settings
from codenames_core.study import site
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
        current = settings.get(lab.db, "public_url")
        address = st.text_input("Address in participants' links", current, placeholder=session.address())
        if actions.button("Save address", about=current, in_form=True):
            done = f"Saved. Links start with {address.strip() or 'the address in your browser'}."
            actions.carry_out(partial(lab.configure, public_address=address), done)

    st.header("Backups", anchor=False)
    text.plain(f"The database is {lab.db.path}. While it changes, it is backed up every ten minutes.")
    with text.errors_shown():
        backup_folders.check_current(lab.db)
        if error := server().backups.error:
            text.notice("error", error)
    _folder(lab)
    erased_backups.offer_cleaning()
    if made := backups.listed(lab.db):
        text.table(pd.DataFrame({"Latest backups": [path.name for path in made[:_LISTED]]}))
        st.write("To put every study back as a backup has it, run this. Add `--dry-run` to see first what is lost.")
        command = ["codenames-lab", "restore", "--db", str(lab.db.path), made[0].name]
        st.code(shlex.join(command), language=None, wrap_lines=True)
        with st.expander("Restore one study from a backup"), text.errors_shown():
            _restore_one(lab, made)


def _folder(lab: Lab) -> None:
    def said(done: str, folder: Path) -> str:
        server().backups.error = ""
        same_disk = folder.exists() and site.shares_a_disk(lab.db, folder)
        return f"{done} That is on the database's own disk." if same_disk else done

    def saved(_: object) -> str:
        folder = backup_folders.current(lab.db)
        return said(f"Saved. Backups go to {folder}.", folder)

    with st.form("backups", border=False), text.errors_shown():
        current, default = settings.get(lab.db, "backup_folder"), str(backup_folders.default(lab.db.path))
        typed = st.text_input("Backup folder, best on another disk", current, placeholder=default)
        with st.container(horizontal=True):
            save = actions.button("Save folder", about=current, in_form=True)
            now = actions.button("Back up now", about=current, in_form=True)
        if save:
            actions.carry_out(partial(lab.configure, backup_folder=typed), saved)
        if now:
            actions.carry_out(partial(site.back_up_to, lab.db, typed), lambda path: said(f"Backed up to {path}.", path))


def _restore_one(lab: Lab, made: Sequence[Path]) -> None:
    backup = st.selectbox("Backup", made, None, lambda path: path.name, key="restore-from")
    name = st.selectbox("Study in it", restoring.study_names(backup), None, key=f"restore-{backup}") if backup else None
    if not (backup and name):
        return
    losses = restoring.preview(lab.db, backup, name).losses
    if losses:
        text.notice("warning", " ".join([*losses, "The database is backed up first."]))
    else:
        text.plain("Nothing is lost by this. The other studies stay as they are.")
    if actions.button("Restore this study", about=(backup, name, losses), type="primary"):
        actions.carry_out(partial(restoring.restore, lab.db, backup, name), lambda done: " ".join(done.messages()))
