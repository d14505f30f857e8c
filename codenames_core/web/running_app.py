"""What one running app holds."""

import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from codenames_core.credentials import PASSWORD
from codenames_core.flow.engine import Engine
from codenames_core.recruiting import recruiters
from codenames_core.runtime import relay
from codenames_core.runtime.jobs import Jobs
from codenames_core.runtime.worker import ModelPartners, in_child_process
from codenames_core.store import studies
from codenames_core.store.upkeep import AutomaticBackups, Scrubber
from codenames_core.study import Lab
from codenames_core.web import exposure, links
from codenames_core.web.access import Access
from codenames_core.web.allowances import Allowances
from codenames_core.web.listener import Listener
from codenames_core.web.page_cache import PageCache


@dataclass
class Server:
    lab: Lab
    access: Access
    backups: AutomaticBackups
    page_cache: PageCache
    engine: Engine
    partners: ModelPartners
    room_links: dict[str, str]
    """The token of each open room's link, by its code. `room/entrance.py` keeps it in step with the database."""
    ended_room_links: set[str] = field(default_factory=set)
    """The tokens of the rooms that have ended since the app started."""
    room_address: str = ""
    """The address that the host chose for the projector, if this computer has several."""
    listener: Listener = field(default_factory=Listener)
    allowances: Allowances = field(default_factory=Allowances)
    jobs: Jobs = field(default_factory=Jobs)
    last_study: dict[str, int] = field(default_factory=dict)
    """The study that each signed-in browser last worked on, for a tab whose address names none."""
    unsaved: dict[tuple[str, int | None], dict[str, dict[str, Any]]] = field(default_factory=dict)
    """For each signed-in browser and study: each form's fields that were changed and not yet saved."""

    def leads_to_room(self, query: Mapping[str, str]) -> bool:
        """Whether a participant's link is that of an open room, and nothing else besides."""
        return _guessers_token(query) in self.room_links.values()

    def leads_to_ended_room(self, query: Mapping[str, str]) -> bool:
        """Whether it is the link of a room that has ended, and whose study is still closed."""
        token = _guessers_token(query)
        study = studies.by_link(self.lab.db, "guesser", token) if token in self.ended_room_links else None
        return study is not None and study.status == "closed"


def _guessers_token(query: Mapping[str, str]) -> str:
    """Empty unless the link is for guessers, and is no preview."""
    is_guessers = recruiters.role_in(query) == "guesser" and links.PREVIEW_PARAMETER not in query
    return query.get(recruiters.LINK_PARAMETERS["guesser"], "") if is_guessers else ""


_running: list[Server] = []


def server() -> Server:
    return _running[-1]


@contextmanager
def running(database: Path, password: str) -> Iterator[Server]:
    with (
        Lab(database) as lab,
        relay.listening(lab, database),
        AutomaticBackups(lab.db) as backups,
        Scrubber(lab.db),
        ModelPartners() as partners,
        Engine(lab.db, partners.ask) as engine,
    ):
        lab.runner = in_child_process
        access = Access(database, password)
        _running.append(Server(lab, access, backups, PageCache(lab.db), engine, partners, lab.open_rooms()))
        try:
            yield server()
        finally:
            server().listener.stop()
            _running.pop()


def greeting(host: str, port: int, base: str, secure: bool) -> str:
    access = server().access
    name = "localhost" if host in ("", "127.0.0.1", "0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    address = f"{'https' if secure else 'http'}://{name}:{port}{base}/"
    if access.has_password:
        return f"\nCodenames Lab is running. Sign in with your password at\n\n    {address}\n"
    if exposure.is_public(host) and not sys.stdout.isatty():
        return (
            f"\nCodenames Lab is running at\n\n    {address}\n\n"
            f"Others can reach it and this output may be logged, so no sign-in link is printed. Set {PASSWORD} and "
            f"start it again, or sign in with the token in {access.token_file}.\n"
        )
    return (
        "\nCodenames Lab is running. This link signs you in, so keep it to yourself:\n\n"
        f"    {address}signin?token={access.token}\n"
    )
