"""The participant's WebSocket. docs/extending.md lists its messages."""

import asyncio
import json
from collections.abc import Callable, Hashable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from starlette import status
from starlette.concurrency import run_in_threadpool
from starlette.routing import WebSocketRoute
from starlette.websockets import WebSocket, WebSocketDisconnect, WebSocketState

from codenames_core import limits
from codenames_core.errors import LabError
from codenames_core.flow.engine import Engine
from codenames_core.flow.preview import preview
from codenames_core.flow.step_kind import Screen
from codenames_core.flow.visits import exits
from codenames_core.flow.visits.room_visit import RoomVisit
from codenames_core.flow.visits.visit import Visit
from codenames_core.language import Messages, messages
from codenames_core.protocol import Role
from codenames_core.recruiting import recruiters
from codenames_core.store import Database
from codenames_core.study.launch import readiness
from codenames_core.web import links, paid_previews
from codenames_core.web.allowances import Allowance, TooManyConnectionsError
from codenames_core.web.running_app import server

WHICH_LAB = {"ask": "which lab"}
"""The launch check's first message. The answer is the `lab_id`."""
_PING, _PONG = "ping", "pong"
_HELLO_SECONDS = 30


class _RefusedError(Exception):
    """Ends the connection with a close code, and a last screen if there is one."""

    def __init__(self, code: int, screen: Screen | None = None) -> None:
        self.code = code
        self.screen = screen


def route(base: str, *, rooms_only: bool = False) -> WebSocketRoute:
    """With `rooms_only`, it refuses previews and every link but those of open rooms."""
    return WebSocketRoute(f"{base}/channel", partial(_serve, rooms_only=rooms_only))


async def _serve(socket: WebSocket, rooms_only: bool) -> None:
    with suppress(WebSocketDisconnect):
        await socket.accept()
        try:
            with server().allowances.connection("everyone", limits.CONNECTIONS):
                await _greet(socket, rooms_only)
        except (TooManyConnectionsError, TimeoutError):
            await _close(socket, status.WS_1013_TRY_AGAIN_LATER)
        except _RefusedError as refusal:
            if refusal.screen:
                await _send(socket, json.dumps(refusal.screen))
            await _close(socket, refusal.code)


async def _greet(socket: WebSocket, rooms_only: bool) -> None:
    """The first message holds the link of the page that sends it. Whoever has a link may answer for it."""
    async with asyncio.timeout(_HELLO_SECONDS):
        hello = _parsed(await _receive(socket))
    if hello == WHICH_LAB:
        await _send(socket, server().access.lab_id)
        await _close(socket, status.WS_1000_NORMAL_CLOSURE)
        return
    say = messages.preferred(str(hello.get("language")))
    if not isinstance(hello.get("link"), str):
        raise _RefusedError(status.WS_1008_POLICY_VIOLATION, exits.standard_notice(say, "gone"))
    query = links.read(hello["link"])
    is_room = server().leads_to_room(query)
    if rooms_only and not is_room:
        raise _RefusedError(status.WS_1008_POLICY_VIOLATION, exits.standard_notice(say, "no_study"))
    with server().allowances.connection(_sender(query), limits.CONNECTIONS_EACH) as allowance:
        if delay := allowance.spend():
            await asyncio.sleep(delay)
        if links.PREVIEW_PARAMETER in query:
            await _preview(socket, query, str(hello.get("voucher")), say, allowance)
        else:
            visit = (RoomVisit if is_room or server().leads_to_ended_room(query) else Visit)(
                server().lab.db,
                query,
                also_known_as=links.earlier_identities(socket.cookies),
                is_known_tab=hello.get("known") is True,
                say=say,
            )
            await _converse(socket, server().engine, visit, allowance)


def _sender(query: Mapping[str, str]) -> Hashable:
    """Whose allowance a connection uses. People whose links name nobody each get their own."""
    identity = recruiters.read_arrival("link", query).identity
    link = query.get(recruiters.LINK_PARAMETERS[recruiters.role_in(query)])
    return (link, identity) if identity else object()


async def _preview(
    socket: WebSocket, query: Mapping[str, str], voucher: str, say: Messages, allowance: Allowance
) -> None:
    """A preview can show the key, so it needs a researcher, and ends when they sign out.

    The cookie would not do as proof: a browser also sends it when another page on the same host opens the socket.
    """
    study = links.previewed_study(query)
    role: Role = "giver" if query.get(links.PREVIEW_ROLE_PARAMETER) == "giver" else "guesser"
    no_study = _RefusedError(status.WS_1008_POLICY_VIOLATION, exits.standard_notice(say, "no_study"))

    def check_researcher() -> None:
        if not server().access.honours(voucher):
            raise no_study

    check_researcher()
    if study is None:
        raise no_study
    paid_for = paid_previews.redeem(query.get(paid_previews.PARAMETER, ""), study)
    with await run_in_threadpool(Database, None) as scratch, Engine(scratch, server().partners.ask) as engine:
        try:
            visit = await run_in_threadpool(preview, server().lab.db, study, role, scratch, paid_for)
        except LabError as error:
            notice = exits.notice("There is nothing to preview", str(error))
            raise _RefusedError(status.WS_1000_NORMAL_CLOSURE, notice) from None
        await run_in_threadpool(readiness.note_preview, server().lab.db, study)
        await _converse(socket, engine, visit, allowance, check_researcher)


async def _converse(
    socket: WebSocket, engine: Engine, visit: Visit, allowance: Allowance, check: Callable[[], None] = lambda: None
) -> None:
    """Pings are answered here, so that a busy engine is not taken for a dead line."""
    outbox = _Outbox(socket)

    def show(screen: Screen | None) -> None:
        outbox.put_from_any_thread(screen and {**screen, "known": visit.is_known_tab})

    sending = asyncio.create_task(outbox.send_all())
    engine.arrive(visit, show)
    try:
        while True:
            text = await _receive(socket)
            if delay := allowance.spend():
                await asyncio.sleep(delay)
            check()
            if text == _PING:
                await _send(socket, _PONG)
            else:
                engine.reply(visit, _parsed(text))
    finally:
        engine.leave(visit)
        sending.cancel()


class _Outbox:
    """Holds the latest screen and the latest trouble since, so a browser that reads nothing costs no memory."""

    def __init__(self, socket: WebSocket) -> None:
        self._socket = socket
        self._loop = asyncio.get_running_loop()
        self._unsent: list[Screen] = []
        self._has_failed = False
        self._is_filled = asyncio.Event()

    def put_from_any_thread(self, screen: Screen | None) -> None:
        """None ends the connection. The browser keeps its screen and its reply, and comes again."""
        self._loop.call_soon_threadsafe(self._put, screen)

    def _put(self, screen: Screen | None) -> None:
        if screen is None:
            self._has_failed = True
        elif "trouble" in screen:
            self._unsent = [*(older for older in self._unsent if "trouble" not in older), screen]
        else:
            self._unsent = [screen]
        self._is_filled.set()

    async def send_all(self) -> None:
        with suppress(WebSocketDisconnect):
            while not self._has_failed:
                await self._is_filled.wait()
                self._is_filled.clear()
                while self._unsent:
                    await _send(self._socket, json.dumps(self._unsent.pop(0)))
            await _close(self._socket, status.WS_1013_TRY_AGAIN_LATER)


async def _send(socket: WebSocket, text: str) -> None:
    await _if_open(socket).send_text(text)


async def _close(socket: WebSocket, code: int) -> None:
    await _if_open(socket).close(code)


def _if_open(socket: WebSocket) -> WebSocket:
    """Two tasks write to it, and the other may have closed it or found it cut."""
    if socket.application_state != WebSocketState.CONNECTED:
        raise WebSocketDisconnect
    return socket


async def _receive(socket: WebSocket) -> str:
    message = await socket.receive()
    if message["type"] == "websocket.disconnect":
        raise WebSocketDisconnect
    text: str | None = message.get("text")
    if text is None:
        raise _RefusedError(status.WS_1003_UNSUPPORTED_DATA)
    if len(text) > limits.MESSAGE_CHARS:
        raise _RefusedError(status.WS_1009_MESSAGE_TOO_BIG)
    return text


def _parsed(text: str) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        message = json.loads(text)
        if isinstance(message, dict):
            return message
    raise _RefusedError(status.WS_1007_INVALID_FRAME_PAYLOAD_DATA)
