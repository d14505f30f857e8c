"""What happens to a participant's link before the page is served: it is repaired, and given an identity."""

import re
import secrets
from collections.abc import Mapping
from urllib.parse import quote, unquote, urlencode

from starlette.requests import HTTPConnection
from starlette.responses import RedirectResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from codenames_core.recruiting import link_repair, recruiters
from codenames_core.recruiting.recruiters import LINK_PARAMETERS, NOT_PARAMETER, VISIT_PARAMETER
from codenames_core.web.access import SESSION_SECONDS
from codenames_core.web.gate import with_headers

_GIVER_COOKIE = "codenames_giver"
VISIT_COOKIE = "codenames_visit_{token}"
_REMEMBERED_GIVERS = 8
_REMEMBERED_VISITS = 50
_OURS = re.compile("[0-9a-f]{16,24}")


def earlier_identities(cookies: Mapping[str, str]) -> list[str]:
    """Those under which this browser has given clues, or has opened any study's plain link."""
    prefix = VISIT_COOKIE.format(token="")
    visits = [visit for name, visit in cookies.items() if name.startswith(prefix) and _OURS.fullmatch(visit)]
    return [*_giver_identities(cookies), *(f"visit:{visit}" for visit in visits[-_REMEMBERED_VISITS:])]


def _giver_identities(cookies: Mapping[str, str]) -> list[str]:
    """The identities under which this browser has opened a clue-giver's link."""
    stored = cookies.get(_GIVER_COOKIE, "").split("|")[-_REMEMBERED_GIVERS:]
    return [unquote(identity) for identity in stored if identity]


class Links:
    def __init__(self, app: ASGIApp, base: str) -> None:
        self._app = app
        self._base = base

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_home = scope["type"] == "http" and scope["path"] == f"{self._base}/"
        query = link_repair.repaired(scope["query_string"].decode("latin-1")) if is_home else {}
        if not recruiters.is_participant_link(query):
            await self._app(scope, receive, send)
            return
        request = HTTPConnection(scope)
        cookies = _give_identity(query, request.cookies) | _remember_giver(query, request.cookies)
        headers = [self._cookie(name, value, request.url.scheme == "https") for name, value in cookies.items()]
        handler = self._app
        if list(query.items()) != request.query_params.multi_items():
            # A redirect leaves no history entry, so Back cannot return to the link without its identity.
            handler = RedirectResponse(f"?{urlencode(query)}", 302, {"Cache-Control": "no-store"})
        await handler(scope, receive, with_headers(send, headers))

    def _cookie(self, name: str, value: str, is_https: bool) -> tuple[bytes, bytes]:
        # Inside another site's frame, browsers keep only a partitioned cookie, and that needs HTTPS.
        reach = "SameSite=None; Secure; Partitioned" if is_https else "SameSite=Lax"
        cookie = f"{name}={value}; Max-Age={SESSION_SECONDS}; Path={self._base or '/'}; HttpOnly; {reach}"
        return b"set-cookie", cookie.encode()


def _give_identity(query: dict[str, str], cookies: Mapping[str, str]) -> dict[str, str]:
    """Puts this browser's visit into a link that names nobody. Returns the cookie to set, if any."""
    token = query[LINK_PARAMETERS[recruiters.role_in(query)]]
    if recruiters.read_arrival("link", query).recruiter_id or not _OURS.fullmatch(token):
        return {}
    name = VISIT_COOKIE.format(token=token)
    disowned = query.pop(NOT_PARAMETER, None)
    remembered = cookies.get(name, "")
    if remembered != disowned and _OURS.fullmatch(remembered):
        query.setdefault(VISIT_PARAMETER, remembered)
        return {}
    visit = query.setdefault(VISIT_PARAMETER, secrets.token_hex(10))
    return {name: visit} if _OURS.fullmatch(visit) else {}


def _remember_giver(query: Mapping[str, str], cookies: Mapping[str, str]) -> dict[str, str]:
    identity = recruiters.read_arrival("link", query).identity
    if not identity or recruiters.role_in(query) != "giver":
        return {}
    known = dict.fromkeys([*_giver_identities(cookies), identity])
    return {_GIVER_COOKIE: "|".join(quote(name, safe="") for name in known)}
