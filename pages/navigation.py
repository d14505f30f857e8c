"""The researcher's pages, and the one check that guards them all."""

from collections.abc import Callable
from functools import partial
from typing import Any, Literal

import streamlit as st

from codenames_core.study import Study
from codenames_core.web import entrance, server, static_files
from pages import (
    aid,
    benchmark,
    boards,
    clues,
    decks,
    design,
    explore,
    export,
    launch,
    monitor,
    people,
    plan,
    play,
    results,
    room,
    settings,
    studies,
)
from pages.panels import deleted
from pages.room import projector
from pages.widgets import actions, session, text
from pages.widgets.tab import this_tab

_STUDY_PAGES: dict[str, tuple[str, Callable[[Study], None]]] = {
    "design": ("tune", design.show),
    "boards": ("grid_view", boards.show),
    "clues": ("lightbulb", clues.show),
    "launch": ("rocket_launch", launch.show),
    "monitor": ("monitoring", monitor.show),
    "people": ("group", people.show),
    "results": ("bar_chart", results.show),
    "explore": ("search", explore.show),
    "export": ("download", export.show),
}
_TOOLS: dict[str, tuple[str, str, Callable[[], None]]] = {
    "plan": ("Plan", "calculate", plan.show),
    "benchmark": ("Benchmark", "leaderboard", benchmark.show),
    "aid": ("Cluer's aid", "tips_and_updates", aid.show),
    "play": ("Play", "sports_esports", play.show),
    "decks": ("Decks", "style", decks.show),
    "settings": ("Settings", "settings", settings.show),
}


def show() -> None:
    signed_in = session.researcher() is not None
    if signed_in and server().room_links:
        entrance.follow_database()  # a study may have been deleted or restored with its room open
    st.set_page_config("Codenames Lab", text.ICON, layout="wide")
    st.html(f"<style>{text.asset('researcher.css')}{static_files.source('grid.css')}</style>")
    pages = {"studies": st.Page(studies.show, title="Studies", icon=":material/science:", default=True)}
    for name, (icon, body) in _STUDY_PAGES.items():
        page = partial(_study_page, name.title(), body)
        pages[name] = st.Page(page, title=name.title(), icon=f":material/{icon}:", url_path=name)
    pages |= _room_pages()
    sections = {"": list(pages.values())}
    for name, (title, icon, tool) in _TOOLS.items():
        pages[name] = st.Page(tool, title=title, icon=f":material/{icon}:", url_path=name)
    sections["Tools"] = [pages[name] for name in _TOOLS]
    chosen = st.navigation(sections, position="sidebar" if signed_in else "hidden", expanded=True)
    text.tab_script(signed_in)
    if not signed_in:
        _sign_in()
        return
    session.remember_pages(pages)
    session.settle_place(next(name for name, page in pages.items() if page.url_path == chosen.url_path))
    st.logo(text.LOGO, size="large")
    with st.sidebar:
        session.study_picker()
        st.html('<a class="quiet" href="signout" target="_self">Sign out</a>')
    actions.show_notice(chosen.url_path)
    with text.errors_shown():
        chosen.run()
    actions.report_lost_click()


def _room_pages() -> dict[str, Any]:
    """The menu lists the host's page only while a room is open, and never the projector."""
    listed: Literal["visible", "hidden"] = "visible" if server().room_links else "hidden"
    return {
        "room": st.Page(room.show, title="Room", icon=":material/qr_code_2:", url_path="room", visibility=listed),
        "projector": st.Page(projector.show, title="Projector", url_path="projector", visibility="hidden"),
    }


def hide_error(error: Exception) -> bool:
    """Nobody is shown a raw error; Streamlit logs it."""
    text.notice("error", "Something went wrong. Reload to see how things stand; the server's terminal shows why.")
    return True


def _study_page(title: str, body: Callable[[Study], None]) -> None:
    study = session.current_study()
    st.title(title, anchor=False)
    if study is None:
        deleted.explain(this_tab().study)
        return
    loaded = study.load()
    text.study_line(loaded)
    if loaded.kind == "imported" and title not in ("People", "Results", "Explore", "Export"):
        st.write("This study was imported from a file, so it has answers and results only.")
        session.link_to("results", "See its results")
        if title == "Design":
            deleted.offer_deleting(study)
        return
    if loaded.kind == "collected":
        _stage_line(study)
    body(study)


def _stage_line(study: Study) -> None:
    """The line under a study's name that shows what is done."""
    path = study.path()
    with st.container(key="path", horizontal=True, vertical_alignment="center", gap="xsmall"):
        for stage in path.stages:
            icon = ":material/check_circle:" if stage.is_done else ":material/radio_button_unchecked:"
            st.page_link(session.page(stage.page), label=stage.name, icon=icon)
        text.plain(f"Next: {path.next_step}.", quiet=True)


def _sign_in() -> None:
    """What everyone but the researcher sees of the researcher's pages."""
    by_password = server().access.has_password
    with st.container(key="signin"):
        st.title("Codenames Lab", anchor=False)
        if by_password:
            st.write("Researchers sign in here.")
        else:
            st.write(
                "Researchers sign in with the link that the app printed in its terminal, or with the token at its end. "
                "If it printed none, set `CODENAMES_LAB_PASSWORD` on the server and start it again."
            )
        if "signin" in st.query_params:
            text.notice("error", f"That {'password' if by_password else 'token'} is not right.")
        # A plain form, because only an HTTP response can set the cookie.
        st.html(
            f"""<form class="signin" method="post" action="signin">
              <label for="secret">{"Password" if by_password else "Token"}</label>
              <input id="secret" name="password" type="password" autocomplete="current-password" required>
              <button type="submit">Sign in</button>
            </form>"""
        )
        st.caption("Taking part in a study? Use the whole link that you were sent.")
