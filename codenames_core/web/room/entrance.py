"""Opening and ending a room in the running app, and the address at which phones reach it."""

import threading
import time
from dataclasses import dataclass
from urllib.parse import urlsplit

import segno

from codenames_core.study import Study
from codenames_core.web import exposure, listener
from codenames_core.web.room import joining
from codenames_core.web.room.phones_app import phones_app
from codenames_core.web.running_app import server

_LAST_SCREEN_SECONDS = 2
"""The engine shows phones what the host has changed within a second."""
_changing = threading.RLock()


@dataclass(frozen=True)
class Entrance:
    """People open `address` and type `code`. `port` is the listener's, or None if the app itself is public."""

    address: str
    code: str
    port: int | None

    @property
    def short_address(self) -> str:
        return self.address.removeprefix("http://")

    @property
    def link(self) -> str:
        """What the QR code holds. It needs no typing."""
        return f"{self.address.removesuffix(joining.PATH)}{joining.PATH}?code={self.code}"

    def qr_code(self) -> str:
        """An image, as a data URI."""
        return segno.make_qr(self.link, error="m").svg_data_uri(light="white", omitsize=True)


def is_public(app_address: str) -> bool:
    """Whether phones can use the address that participants' links have, so that no listener is needed."""
    host = urlsplit(app_address).hostname or "localhost"
    return exposure.is_public(host) and host != "0.0.0.0" and not host.endswith(".localhost")


def open_room(study: Study, app_address: str) -> None:
    """Also lets phones back into a room that was open when the app last stopped."""
    with _changing:
        try:
            if not is_public(app_address):
                server().listener.start(phones_app())
            study.room.open()
        finally:
            follow_database()


def end_room(study: Study) -> None:
    with _changing:
        study.room.end()
        server().ended_room_links.add(study.load().guesser_link)  # a phone that wakes later still gets its score
        time.sleep(_LAST_SCREEN_SECONDS)
        follow_database()


def follow_database() -> None:
    """Let in the links of the rooms that are stored as open, and stop listening if there is none."""
    with _changing:
        server().room_links = server().lab.open_rooms()
        if not server().room_links:
            server().listener.stop()


def studies_in_rooms() -> list[Study]:
    lab = server().lab
    return [lab.by_id(row.id) for row in lab.study_rows() if row.guesser_link in server().room_links.values()]


def is_reachable(app_address: str) -> bool:
    """False for a room on this computer's network after a restart, until the host opens it again."""
    return is_public(app_address) or server().listener.port is not None


def entrances(study: Study, app_address: str) -> list[Entrance]:
    """The likeliest first. There is none if the listener is needed and is not running, or has no network."""
    code, port = study.room.code, server().listener.port
    if is_public(app_address):
        return [Entrance(app_address.rstrip("/") + joining.PATH, code, None)]
    return [Entrance(f"http://{address}:{port}", code, port) for address in listener.addresses() if port]
