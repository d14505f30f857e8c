"""The language of a participant's page, which is drawn before any screen has come."""

import threading
from collections.abc import Mapping
from contextlib import suppress
from functools import cache

from codenames_core.errors import LabError
from codenames_core.language import codes, messages
from codenames_core.language.lexicon import lexicon_of
from codenames_core.language.messages import Messages
from codenames_core.protocol import loaded
from codenames_core.recruiting import recruiters
from codenames_core.store import studies
from codenames_core.store.database import Database


def for_link(db: Database, query: Mapping[str, str]) -> Messages:
    """English if it leads to no study, or the database cannot be read just now."""
    role = recruiters.role_in(query)
    with suppress(LabError):
        if row := studies.by_link(db, role, query.get(recruiters.LINK_PARAMETERS[role], "").strip()):
            return for_study(db, row.id, gives_clues=role == "giver")
    return messages.english()


def for_study(db: Database, study: int, gives_clues: bool) -> Messages:
    with suppress(LabError):
        protocol = loaded.load(db, study).protocol
        if (gives_clues or protocol.games) and not codes.is_english(protocol.language):
            _load_dictionary(protocol.language)
        return protocol.say
    return messages.english()


@cache
def _load_dictionary(language: str) -> None:
    """While they read the consent form, so that nobody's reply waits for it."""
    threading.Thread(target=lexicon_of(language).load, name="dictionary", daemon=True).start()
