"""Streamlit's page, scripts and styles, gzipped once. It serves the last two uncompressed, which is slow at home."""

import gzip
import threading
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

_TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html"}
_HEADERS = {"Content-Encoding": "gzip", "Vary": "Accept-Encoding"}
_FOR_GOOD = "public, immutable, max-age=31536000"  # the names of scripts and styles hold a hash of their contents


class CompressedAssets:
    def __init__(self, app: ASGIApp, base: str, folder: Path) -> None:
        self._app = app
        self._files = {
            f"{base}/{path.relative_to(folder).as_posix()}": path
            for path in (folder / "static").rglob("*")
            if path.suffix in _TYPES
        }
        self._packed: dict[Path, bytes] = {}
        self._page = self._files[f"{base}/"] = folder / "index.html"
        page = self._page.read_text(encoding="utf-8")
        first_needed = [path for path in self._files.values() if path.name in page]
        threading.Thread(target=lambda: list(map(self._pack, first_needed)), daemon=True).start()

    def _pack(self, path: Path) -> bytes:
        if path not in self._packed:
            self._packed[path] = gzip.compress(path.read_bytes())
        return self._packed[path]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = self._files.get(scope["path"]) if scope.get("method") == "GET" else None
        if path is None or "gzip" not in Headers(scope=scope).get("accept-encoding", ""):
            await self._app(scope, receive, send)
            return
        body = self._packed.get(path) or await run_in_threadpool(self._pack, path)
        headers = {**_HEADERS, "Cache-Control": "no-cache" if path == self._page else _FOR_GOOD}
        await Response(body, headers=headers, media_type=_TYPES[path.suffix])(scope, receive, send)
