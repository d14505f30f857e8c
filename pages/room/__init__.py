"""The host's page for a study that is run in a room. It shows no key and no link, since it may be on the projector."""

from functools import partial

import streamlit as st

from codenames_core.errors import count
from codenames_core.study import ClueRow, Study
from codenames_core.web import entrance
from pages.panels import deleted
from pages.room import controls
from pages.widgets import actions, session, text
from pages.widgets.tab import this_tab

_STAGES = {"lobby": "Lobby", "clues": "Giving clues", "guessing": "Guessing", "result": "Result"}
_WHY_HELD_BACK = "These may offend. If the app has no list of such words in the language, it holds back every clue."
_LIKELY_CAUSES = """\
- **The phone is on another network.** It must be on the same Wi-Fi as this computer, not on mobile data or a VPN.
- **This computer's firewall blocks it.** Allow Python to accept incoming connections, or open TCP port {port}.
- **The network isolates its clients**, as many campus, hotel and guest networks do. Put this computer and the phones
  on a phone's hotspot or your own router, or run the app on a public server.
- **The browser tried https.** Type `http://` before the address."""
_LIKELY_CAUSES_IF_PUBLIC = """\
- **The address is wrong or out of date.** Check it under Settings, and press Check the address under Launch.
- **A firewall blocks it**, on the server or on the room's network. Try one phone on mobile data.
- **The address is a private one, and the network isolates its clients.** Use a hotspot, or a public server."""


def offer(study: Study) -> None:
    """The way in, for Launch. It is left out for a study that cannot be run in a room."""
    if study.room.stage:
        st.write("This study is running in a room, so it is moved on and ended from there.")
        session.link_to("room", "Go to the room")
    elif not study.room.why_not():
        protocol = study.load().protocol
        takes_any_number = bool(protocol.crowd_conditions) and protocol.guessing.quota is None
        with st.container(horizontal=True, vertical_alignment="center"), text.errors_shown():
            _open_button(study, "Run it in this room", primary=takes_any_number)
            text.plain("Phones on your network join by a QR code, and the result goes on the projector.", quiet=True)


def show() -> None:
    st.title("Room", anchor=False)
    study = session.current_study()
    if study is None:
        deleted.explain(this_tab().study)
        return
    text.named(study.name)
    if study.room.stage:
        _host(study)
    elif reason := study.room.why_not():
        text.plain(reason)
    else:
        offer(study)
    for other in entrance.studies_in_rooms():
        if other.id != study.id:
            text.plain(f"'{other.name}' is running in a room. Choose that study to move it on or end it.")


def _open_button(study: Study, label: str, primary: bool = True) -> None:
    def open_room() -> None:
        entrance.open_room(study, session.public_address())
        controls.start_model_clues(study)

    if actions.button(label, type="primary" if primary else "secondary", icon=":material/qr_code_2:"):
        controls.carry_out(open_room, then_page="room")


@st.fragment(run_every=controls.EVERY_SECONDS)
def _host(study: Study) -> None:
    stage = controls.stage_or_rerun(study)
    attendance = study.room.attendance()
    with st.container(horizontal=True), text.errors_shown():
        st.link_button("Open the projector", f"./projector?id={study.id}", icon=":material/present_to_all:")
        _end_button(study)
        controls.next_button(study)
    controls.model_clues(study)
    figures = {"Joined": attendance.joined, "Finished this stage": attendance.finished, "Answers": attendance.answers}
    text.figures({"Stage": _STAGES[stage], **{name: f"{number:,}" for name, number in figures.items()}})
    with text.errors_shown():
        if stage == "clues":
            _clues(study)
        elif stage != "lobby":
            _clues_in_play(study)
        if stage == "result":
            session.link_to("results", "See the full results")
    with text.errors_shown():
        _what_is_open(study, has_anyone_joined=attendance.joined > 0)


def _end_button(study: Study) -> None:
    with st.popover("End the room"):
        st.write("Phones can no longer reach it. All answers and clues are kept, and a study with answers is closed.")
        if actions.button("End it now", type="primary"):
            then = "results" if study.has_answers() else "launch"
            controls.carry_out(partial(entrance.end_room, study), "The room has ended.", then_page=then)


def _what_is_open(study: Study, has_anyone_joined: bool) -> None:
    if not entrance.is_reachable(session.public_address()):
        text.notice("warning", "The app has been restarted, so phones cannot reach the room. Nothing was lost.")
        _open_button(study, "Let phones in again")
        return
    chosen = controls.chosen_entrance(study)
    if chosen is None:
        text.notice("warning", "This computer is on no network. Join the phones' Wi-Fi, and the address appears here.")
        return
    text.plain(f"People join at {chosen.address} with the code {chosen.code}.", lead=True)
    if chosen.port:
        st.caption(
            f"Port {chosen.port} of this computer is open to its network, over plain HTTP, until you end the room. "
            "It serves the participants' page alone: your own pages and sign-in cannot be reached through it."
        )
    else:
        st.caption("That is the app's public address, so nothing more was opened.")
    with st.expander("If no phone gets through", expanded=not has_anyone_joined):
        st.markdown(_LIKELY_CAUSES.format(port=chosen.port) if chosen.port else _LIKELY_CAUSES_IF_PUBLIC)
        controls.choose_address(study)


def _clues(study: Study) -> None:
    """Only the words are listed. Their boards and targets would spoil the guessing for anyone who sees this page."""
    given = study.room.clues()
    held_back, struck_out = ([row for row in given if row.status == status] for status in ("pending", "rejected"))
    with st.container(border=True):
        approved = count(sum(row.status == "approved" for row in given), "clue")
        _strike_out(study, f"{approved} so far. Choose any that guessers should not get.")
        with st.container():
            if held_back:
                with st.expander(f"Held back until you have read them: {len(held_back)}", key="room-held-back"):
                    _approve(study, held_back, _WHY_HELD_BACK, "Approve")
                    if actions.button("Approve all", about=[row.id for row in held_back]):
                        controls.carry_out(partial(study.review_clues, [row.id for row in held_back], "approved"))
        if struck_out:
            with st.expander(f"Struck out: {len(struck_out)}", key="room-struck-out"):
                _approve(study, struck_out, "Guessers do not get these.", "Put back")


def _clues_in_play(study: Study) -> None:
    """It is folded, since the best clues should be a surprise to anyone who can see this page."""
    with st.expander("Strike out a clue", key="room-in-play"):
        scoreboard = controls.scoreboard(study) if study.room.stage == "result" else None
        if scoreboard and scoreboard.best_clues:
            best = ", ".join(study.load().protocol.say.shown(clue.word) for clue in scoreboard.best_clues)
            text.plain(f"The projector will show {best}.")
        _strike_out(study, "Choose any that phones and the projector should show no more. Their answers so far count.")


def _strike_out(study: Study, label: str) -> None:
    chosen = st.pills(label, study.room.words_in_use(), selection_mode="multi", key=actions.fresh_key("Strike out"))
    if actions.button("Strike out", disabled=not chosen):
        controls.carry_out(partial(study.room.strike_out, chosen))


def _approve(study: Study, rows: list[ClueRow], label: str, action: str) -> None:
    words = {row.id: row.clue.word for row in rows}
    key = actions.fresh_key(action)
    chosen = st.pills(label, list(words), selection_mode="multi", format_func=words.__getitem__, key=key)
    if actions.button(action, disabled=not chosen):
        controls.carry_out(partial(study.review_clues, chosen, "approved"))
