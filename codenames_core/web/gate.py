"""Every route is the researcher's alone, unless it is listed here."""

from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from codenames_core.web.server import server

_PUBLIC = {
    "",
    "/",  # the sign-in page and the participant's; pages/navigation.py guards the others
    "/signin",
    "/signout",
    "/channel",
    "/favicon.png",
    "/_stcore/health",
    "/_stcore/host-config",
    "/_stcore/stream",
}
_PUBLIC_FOLDER = "/static/"
# Participant links hold an id, which no other site should be told of.
_NO_REFERRER = (b"referrer-policy", b"same-origin")


class Gate:
    def __init__(self, app: ASGIApp, base: str) -> None:
        self._app = app
        self._base = base

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        request = HTTPConnection(scope)
        path = scope["path"].removeprefix(self._base)
        is_public = path in _PUBLIC or path.startswith(_PUBLIC_FOLDER)
        may_pass = is_public or server().access.researcher(request.cookies)
        handler = self._app if may_pass else _refusal(request, path)
        await handler(scope, receive, with_headers(send, [_NO_REFERRER]) if scope["type"] == "http" else send)


def with_headers(send: Send, headers: list[tuple[bytes, bytes]]) -> Send:
    async def send_with_headers(message: Message) -> None:
        if message["type"] == "http.response.start":
            message = {**message, "headers": [*message.get("headers", ()), *headers]}
        await send(message)

    return send_with_headers


def _refusal(request: HTTPConnection, path: str) -> ASGIApp:
    if request.scope["type"] == "websocket":
        return WebSocketClose()
    is_page = path.count("/") == 1 and "text/html" in request.headers.get("accept", "")
    if is_page:
        query = request.scope["query_string"].decode("latin-1")
        return RedirectResponse(f"./?{query}" if query else "./", 303)
    return PlainTextResponse("Sign in first.", 403)
