"""The one component: it draws a screen from `codenames_core.study.screens` and sends back replies."""

import json
from collections.abc import Callable
from functools import cache
from typing import Any

import streamlit as st

from codenames_core.flow.screens import Screen
from pages.widgets.text import asset


@cache
def _component() -> Any:
    # Joined into one module, because an inline component cannot import its neighbours.
    script = "\n".join(map(asset, ("dom.js", "board.js", "views.js", "screen.js")))
    return st.components.v2.component("screen", js=script, css=asset("grid.css") + asset("screen.css"))


@cache
def _wake_component() -> Any:
    return st.components.v2.component("wake", js=asset("wake.js"))


def allow_waking() -> None:
    """Goes outside the screen's fragment, so that a reply which gets no answer can ask for a whole run.

    After a restart or a long disconnection the session is new, and ignores fragments until it has had one.
    """
    _wake_component()(key="wake", on_wake_change=lambda: None)


def show_screen(screen: Screen, on_reply: Callable[[object], None] = lambda _: None, key: str = "screen") -> None:
    """`on_reply` runs before the page does, so one run both stores a reply and draws the next screen."""

    def replied() -> None:
        if (reply := st.session_state[key].get("reply")) is not None:
            on_reply(reply)

    # As bytes, which Streamlit passes on without searching them for data frames.
    _component()(data=json.dumps(screen).encode(), key=key, on_reply_change=replied)
