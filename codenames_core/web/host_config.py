"""Letting a page of ours tell Streamlit's frontend to hang up.

A participant needs Streamlit only to be handed the component. Hanging up then frees the session, and keeps
Streamlit's connection dialog off the board. The frontend obeys only the origins that this endpoint lists, and
Streamlit's own version of it can list only fixed ones.
"""

from urllib.parse import urljoin

from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send


class HostConfig:
    def __init__(self, app: ASGIApp, base: str) -> None:
        self._app = app
        self._path = f"{base}/_stcore/host-config"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        handler = self._app
        if scope["type"] == "http" and scope["path"] == self._path:
            request = HTTPConnection(scope)
            page = request.headers.get("referer") or str(request.url)  # a proxy may have changed the latter
            origin = urljoin(page, "/").removesuffix("/")
            config = {"allowedOrigins": [origin], "useExternalAuthToken": False, "metricsUrl": ""}
            handler = JSONResponse(config, headers={"Cache-Control": "no-store"})
        await handler(scope, receive, send)
