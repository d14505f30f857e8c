"""What the host's page and the projector share: moving the room on, the models' clues, and the address to show."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from codenames_core.errors import LabError, count
from codenames_core.study import Scoreboard, Stage, Study, model_work
from codenames_core.web import entrance, server
from pages.panels import methods
from pages.widgets import actions, jobs, session, text
from pages.widgets.tab import Notice, this_tab

EVERY_SECONDS = 2
_MOVES: dict[Stage, str] = {"clues": "Start giving clues", "guessing": "Start guessing", "result": "Show the result"}


def stage_or_rerun(study: Study) -> Stage:
    """For a fragment. The whole page is drawn again if the room has ended, or the host has signed out."""
    session.require_researcher()
    stage = study.room.stage if session.current_study() else None
    if stage is None:
        st.rerun()
    return stage


def next_button(study: Study) -> None:
    following = study.room.next_stage
    if following is None:
        return
    label, obstacle = _MOVES[following], study.room.why_not_move_on()
    if following == "guessing" and jobs.is_running(_job(study)):
        obstacle = "The model is still making its clues."
    elif following == "guessing" and (held_back := sum(row.status == "pending" for row in study.room.clues())):
        label += f" without {count(held_back, 'clue')} held back"
    with st.container(horizontal=True, vertical_alignment="center", width="content"):
        if actions.button(label, "move-on", about=following, type="primary", disabled=bool(obstacle)):
            carry_out(partial(study.room.move_on, following))
        if obstacle:
            text.plain(obstacle, quiet=True)


def carry_out(change: Callable[[], object], done: str = "", then_page: str | None = None) -> None:
    """A refusal goes to the top of the page. Inside a fragment, it would be gone with the next refresh."""
    try:
        actions.carry_out(change, done, then_page=then_page)
    except LabError as error:
        this_tab().notice = Notice(str(error), "warning")
        st.rerun()


def scoreboard(study: Study) -> Scoreboard | None:
    return session.cached(("scoreboard", study.id), study.room.scoreboard)


def _job(study: Study) -> tuple[str, int]:
    return "room's model clues", study.id


def _costs(study: Study) -> list[str]:
    """A line for each model that has boards left to clue. It is empty if the model is free."""
    loaded = study.load()
    models = [condition for condition in loaded.protocol.conditions if condition.spymaster and loaded.editable]
    bare = [(condition, len(study.boards_without_clue(condition.name))) for condition in models]
    return [model_work.spending(condition, boards) for condition, boards in bare if boards]


def _start(study: Study) -> None:
    jobs.start(_job(study), lambda progress: study.make_model_clues(progress=progress))


def start_model_clues(study: Study) -> None:
    """Free models make their clues while the room fills. One that costs money waits to be asked."""
    if (costs := _costs(study)) and not any(costs):
        _start(study)


def model_clues(study: Study) -> None:
    job = server().jobs.get(_job(study))
    with st.container():
        if job and job.running:
            st.progress(min(job.share, 1.0))
            text.plain(f"The model is making its clues. People can join and give theirs meanwhile. {job.stage}...")
        elif costs := _costs(study):
            text.notice("warning", (job and job.error) or "Boards on which a model has no clue will not be used.")
            if methods.agreed("Generate model clues", costs, "room-clues", primary=False):
                _start(study)


def chosen_entrance(study: Study) -> entrance.Entrance | None:
    offered = entrance.entrances(study, session.public_address())
    chosen = [one for one in offered if one.address == server().room_address]
    return next(iter([*chosen, *offered]), None)


def choose_address(study: Study) -> None:
    addresses = [one.address for one in entrance.entrances(study, session.public_address())]
    current = chosen_entrance(study)
    if current and len(addresses) > 1:
        key = f"room-address-{current.address}"
        st.selectbox(
            "This computer is on several networks. The address to show",
            addresses,
            addresses.index(current.address),
            key=key,
            on_change=lambda: setattr(server(), "room_address", st.session_state[key]),
        )
