"""The one component that draws participants' screens and sends back their replies."""

import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from codenames_core.flow.step_kind import Screen
from codenames_core.language import messages
from codenames_core.language.messages import Messages
from pages.widgets.text import asset

_FOLDER = Path(__file__).parent


def on_channel(ticket: str, say: Messages) -> None:
    _mount({"ticket": ticket}, "screen", say)


def in_page(
    screen: Screen, key: str, on_reply: Callable[[object], None] = lambda _: None, say: Messages | None = None
) -> None:
    """One screen among a page's widgets. `on_reply` runs before the page does."""

    def replied() -> None:
        reply = st.session_state[key].get("reply")
        if reply is not None:
            on_reply(reply)

    _mount({"screen": screen}, key, say or messages.english(), on_reply_change=replied)


@cache
def source(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")


def _mount(data: dict[str, object], key: str, say: Messages, **callbacks: Callable[[], None]) -> None:
    # As bytes, which Streamlit passes on without searching them for data frames.
    _component()(data=json.dumps({**data, "texts": say.for_browser}).encode(), key=key, **callbacks)


@cache
def _component() -> Any:
    # Joined into one module, because an inline component cannot import its neighbours.
    views = [f"views/{path.name}" for path in sorted(_FOLDER.glob("views/*.js"))]
    names = [
        "parts.js",
        "board.js",
        "questions.js",
        *views,
        "work.js",
        "page.js",
        "live.js",
        "display.js",
        "channel.js",
        "main.js",
    ]
    script = "\n".join([asset("dom.js"), *map(source, names)])
    return st.components.v2.component("screen", js=script, css=asset("grid.css") + source("screen.css"))
