"""Signing in and out, and what happens to a request before Streamlit sees it."""

import secrets
from collections.abc import Mapping
from urllib.parse import parse_qs, quote, unquote

from starlette.requests import HTTPConnection, Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from codenames_core.recruiting.recruiters import LINK_PARAMETERS, read_arrival
from codenames_core.web.access import SESSION_SECONDS, TooManyAttemptsError
from codenames_core.web.server import server

# Streamlit's own routes that only researcher pages use: downloads, uploads and diagnostics.
_RESEARCHER_ONLY = ("/media/", "/_stcore/upload_file", "/_stcore/metrics", "/_stcore/agent")
_GIVER_COOKIE = "codenames_giver"
_REMEMBERED_GIVERS = 8
_FORM_BYTES = 4096


def routes(base: str) -> list[Route]:
    async def sign_in(request: Request) -> Response:
        given = request.query_params.get("token", "")
        if request.method == "POST":
            body = b""
            async for chunk in request.stream():
                if len(body := body + chunk) > _FORM_BYTES:
                    return PlainTextResponse("Too large", 413)
            given = parse_qs(body.decode(errors="replace")).get("password", [""])[0]
        if not given:
            return RedirectResponse("./", 303)
        access = server().access
        try:
            client = request.client.host if request.client else ""
            value = access.sign_in(given, client, access.researcher(request.cookies))
        except TooManyAttemptsError:
            return PlainTextResponse("Too many attempts. Wait a minute, then try again.", 429, {"Retry-After": "60"})
        response = RedirectResponse("./" if value else "./?signin=failed", 303, {"Cache-Control": "no-store"})
        if value:
            secure = request.url.scheme == "https"
            response.set_cookie(access.cookie, value, SESSION_SECONDS, path=base or "/", secure=secure, httponly=True)
        return response

    async def sign_out(request: Request) -> Response:
        access = server().access
        if researcher := access.researcher(request.cookies):
            access.sign_out(researcher)
        response = RedirectResponse("./", 303, {"Cache-Control": "no-store"})
        response.delete_cookie(access.cookie, path=base or "/")
        return response

    return [Route(f"{base}/signin", sign_in, methods=["GET", "POST"]), Route(f"{base}/signout", sign_out)]


def giver_identities(cookies: Mapping[str, str]) -> list[str]:
    """The identities under which this browser has opened a clue-giver's link."""
    stored = cookies.get(_GIVER_COOKIE, "").split("|")[-_REMEMBERED_GIVERS:]
    return [unquote(identity) for identity in stored if identity]


class Gate:
    """Keeps strangers from researcher routes, and gives a plain link's visitor an identity in the URL."""

    def __init__(self, app: ASGIApp, base: str) -> None:
        self._app, self._base = app, base

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        request, path = HTTPConnection(scope), scope["path"].removeprefix(self._base)
        handler, query = self._app, request.query_params
        # Participant links hold an id, which no other site should be told of.
        headers = [(b"referrer-policy", b"same-origin")]
        if path.startswith(_RESEARCHER_ONLY) and not server().access.researcher(request.cookies):
            handler = PlainTextResponse("Sign in first.", 403)
        elif path == "/" and any(parameter in query for parameter in LINK_PARAMETERS.values()):
            identity = read_arrival("link", query).identity
            if not identity and "visit" not in query:
                # A redirect leaves no history entry, so Back cannot return to the link without its identity.
                target = f"?{scope['query_string'].decode('latin-1')}&visit={secrets.token_hex(10)}"
                handler = RedirectResponse(target, 302, {"Cache-Control": "no-store"})
            elif identity and LINK_PARAMETERS["giver"] in query:
                known = dict.fromkeys([*giver_identities(request.cookies), identity])
                value = "|".join(quote(name, safe="") for name in known)
                terms = f"Max-Age={SESSION_SECONDS}; Path={self._base or '/'}; HttpOnly; SameSite=Lax"
                cookie = f"{_GIVER_COOKIE}={value}; {terms}"
                headers.append((b"set-cookie", cookie.encode()))

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message = {**message, "headers": [*message.get("headers", ()), *headers]}
            await send(message)

        await handler(scope, receive, send_with_headers)
