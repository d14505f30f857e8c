"""The participant's page: a small HTML file in the study's language. Its screens then come over the channel.

It shares its address with the researcher's first page, and is told from it by the link's query.
"""

import json
import threading
from collections.abc import Mapping
from contextlib import suppress
from functools import cache, lru_cache
from html import escape
from string import Template
from urllib.parse import urlencode

from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from codenames_core.errors import LabError
from codenames_core.language import Messages, codes, messages
from codenames_core.language.lexicon import lexicon_of
from codenames_core.protocol import Protocol, Role
from codenames_core.recruiting import link_repair, recruiters
from codenames_core.store import studies
from codenames_core.web import links, static_files
from codenames_core.web.running_app import server

_NEVER_KEEP = {"Cache-Control": "no-store"}


class ParticipantPage:
    def __init__(self, app: ASGIApp, base: str, rooms_only: bool = False) -> None:
        """With `rooms_only`, it leaves previews and every link but those of open rooms to `app`."""
        self._app = app
        self._rooms_only = rooms_only
        self._base = base
        self._protocols: dict[tuple[Role, str], tuple[int, Protocol]] = {}
        """For each link that has led to a study: the database's count of statements then, and the protocol."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_home = scope.get("method") in ("GET", "HEAD") and scope["path"] == f"{self._base}/"
        query = link_repair.repaired(scope["query_string"].decode("latin-1")) if is_home else {}
        if self._rooms_only and not server().leads_to_room(query):
            handler = self._app
        elif links.PREVIEW_PARAMETER in query:
            handler = await self._page(HTTPConnection(scope), query)
        elif recruiters.is_participant_link(query):
            handler = await self._follow_link(HTTPConnection(scope), query)
        else:
            handler = self._app
        await handler(scope, receive, send)

    async def _follow_link(self, request: HTTPConnection, query: dict[str, str]) -> Response:
        """The page, or first a redirect if the link had to be repaired or given an identity."""
        cookies = links.give_identity(query, request.cookies)
        if _is_for_givers(query):
            cookies |= links.remember_giver(query, request.cookies)
        if list(query.items()) == request.query_params.multi_items():
            response = await self._page(request, query)
        else:
            # A redirect leaves no history entry, so Back cannot return to the link without its identity.
            response = RedirectResponse(f"?{urlencode(query)}", 302, _NEVER_KEEP)
        is_https = request.scope["scheme"] == "https"
        for name, value in cookies.items():
            response.headers.append("set-cookie", links.cookie(name, value, self._base, is_https))
        return response

    async def _page(self, request: HTTPConnection, query: Mapping[str, str]) -> Response:
        """Where the link leads to no study, the page is in the browser's language."""
        if links.PREVIEW_PARAMETER in query:
            voucher = server().access.voucher(request.cookies)
            study = links.previewed_study(query) if voucher else None
            protocol = await run_in_threadpool(_protocol_of, study) if study else None
        else:
            voucher = ""
            protocol = await self._protocol_for_link(query)
        if protocol is None:
            say = messages.preferred(request.headers.get("accept-language", ""))
        else:
            say = protocol.say
            may_give_clues = voucher or protocol.games or _is_for_givers(query)
            if may_give_clues and not codes.is_english(protocol.language):
                _load_dictionary(protocol.language)
        return HTMLResponse(_html(say, voucher), headers=_NEVER_KEEP)

    async def _protocol_for_link(self, query: Mapping[str, str]) -> Protocol | None:
        """A crowd comes by one link, so what it leads to is kept until the researcher changes something."""
        role = recruiters.role_in(query)
        link = role, query[recruiters.LINK_PARAMETERS[role]].strip()
        read_at, protocol = self._protocols.get(link, (None, None))
        if read_at == server().lab.db.statements:
            return protocol
        return await run_in_threadpool(self._read_protocol, link)

    def _read_protocol(self, link: tuple[Role, str]) -> Protocol | None:
        """None if the link leads to no study, or the database cannot be read just now."""
        db = server().lab.db
        with suppress(LabError), db.transaction():
            if study := studies.by_link(db, *link):
                self._protocols[link] = db.statements, study.protocol
                return study.protocol
        return None


def _is_for_givers(query: Mapping[str, str]) -> bool:
    """A room's one link serves its clue-givers too."""
    return recruiters.role_in(query) == "giver" or server().leads_to_room(query)


def _protocol_of(study: int) -> Protocol | None:
    with suppress(LabError):
        return studies.get(server().lab.db, study).protocol
    return None


@lru_cache(maxsize=64)
def _html(say: Messages, voucher: str) -> str:
    texts = say.for_browser
    values = {
        "lang": texts["lang"],
        "dir": texts["dir"],
        "title": say("title"),
        "skip_to_content": say("skip_to_content"),
        "needs_javascript": say("needs_javascript"),
        "texts": json.dumps(texts, ensure_ascii=False),
        "voucher": voucher,
        "script": static_files.address_of("participant.js"),
        "style": static_files.address_of("participant.css"),
        "icon": static_files.address_of("icon.svg"),
    }
    return Template(static_files.source("page.html")).substitute({name: escape(text) for name, text in values.items()})


@cache
def _load_dictionary(language: str) -> None:
    """Clues are checked against it. It loads while they read the consent form, so that no reply waits for it."""
    threading.Thread(target=lexicon_of(language).load, name="dictionary", daemon=True).start()
