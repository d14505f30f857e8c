"""Backups that still hold someone who was erased."""

from codenames_core.errors import count
from codenames_core.study.erasing import still_held
from codenames_core.web.server import server
from pages.widgets import actions, text


def offer_cleaning() -> None:
    lab = server().lab
    holders = lab.holders_of_erased_people()
    for lines in still_held(holders):
        text.notice("warning", lines)
    if holders.backups and actions.button("Erase them from these backups"):
        actions.carry_out(
            lab.clean_backups, lambda paths: f"Cleaned {count(len(paths), 'backup')}. All else in them stays."
        )
