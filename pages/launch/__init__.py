"""Previewing and rehearsing a study, opening it, and the links to send."""

from contextlib import suppress
from functools import partial

import streamlit as st

from codenames_core.analysis import Plan
from codenames_core.errors import LabError, count
from codenames_core.progress import Progress
from codenames_core.protocol import SECTION_OF, Outcome
from codenames_core.recruiting import RECRUITERS, client, screening
from codenames_core.runtime import storage
from codenames_core.study import MOST_PEOPLE, Role, Status, Study, StudyRow, checklist, lifecycle, model_work
from codenames_core.web import launch_check, paid_previews, server
from pages import room
from pages.launch import empty_cells, power_check
from pages.panels import crowd, methods, model_guessers, preregistration, prolific
from pages.widgets import actions, forms, jobs, session, text
from pages.widgets.forms import Changes, Form
from pages.widgets.tab import Notice, this_tab

_PAID_GAMES = "Every game that people play with it is paid for, until you pause or close the study."
_OUTCOMES: dict[Outcome, str] = {
    "completed": "Completed",
    "no_consent": "No consent",
    "screened_out": "Screened out",
    "failed_comprehension": "Failed comprehension check",
    "failed_checks": "Failed attention checks",
    "full": "Study full",
    "closed": "Study closed",
    "withdrawn": "Withdrew",
    "took_part": "Took an earlier study",
    "no_partner": "Found no partner",
    "timed_out": "Left a game",
}


def show(study: Study) -> None:
    loaded = study.load()
    if loaded.kind == "demo":
        st.write("A simulated study takes no participants. Clone it on the Design page to run it with people.")
        return
    with st.container():  # the offer goes once there is a recruiter, which must not shut the panels below
        room.offer(study)
    if study.room.stage:
        return
    plan = power_check.plan_of(study)
    if loaded.protocol.crowd_conditions and loaded.editable:
        st.header("First, clue-givers", anchor=False)
        crowd.progress(study)
        crowd.approval(study, loaded)
        _section(study, loaded, plan, "giver")
        st.header("Then, guessers", anchor=False)
    if loaded.protocol.partners and loaded.editable:
        with text.errors_shown():
            methods.ready(loaded.protocol.partners_players, "partners")
    _section(study, loaded, plan, "guesser")
    preregistration.show(study, loaded)
    with st.expander(f"Rehearse with simulated {loaded.protocol.paradigm.participants}"), text.errors_shown():
        _rehearse(study, loaded, plan)


def _section(study: Study, loaded: StudyRow, plan: Plan | None, role: Role) -> None:
    costs = _costs_of_partners(loaded)
    with st.container(horizontal=True), text.errors_shown():
        if role == "guesser":
            _guesser_controls(study, loaded, plan)
        elif loaded.status == "collecting":
            _move_button(study, "Stop collecting clues", "draft")
        elif plan and power_check.is_needed(study, plan, role):
            if power_check.insists(study, plan, "Start collecting clues", "Collect them anyway"):
                _move(study, "collecting")
        else:
            _move_button(study, "Start collecting clues", "collecting")
        for seat, label in _previews(loaded, role).items():
            st.link_button(f"Preview as a {label}", f"./?preview={study.id}&as={seat}", icon=":material/visibility:")
        if costs:
            _paid_preview(loaded, costs)
    if plan and role == "guesser" and loaded.status != "closed":
        power_check.summary(plan)
    if costs:
        st.caption("In a plain preview, a free model stands in for the one that is not free.")
    recruiter = RECRUITERS[loaded.protocol.recruiting_for(role).recruiter]
    with st.container(border=True):
        st.write(
            "**Link for clue-givers.** It shows the key: never send it to guessers."
            if role == "giver"
            else f"**Link for {loaded.protocol.paradigm.participants}**"
        )
        link = study.link(role, address=session.address())
        st.code(link, language=None, wrap_lines=True)
        st.caption(checklist.advice_on_link(loaded, role, link, study.prolific(role).record()))
    items = [(item.done, item.text) for item in study.launch_checklist(role, session.address())]
    for title in forms.unsaved_forms():
        items.append((False, f"There are changes that you have not saved under {title}."))
    text.checklist(items)
    if role == "guesser":
        empty_cells.offer(study, loaded)
    # The result goes at the next click. In a container, that does not move the panels below, which would shut them.
    with st.container():
        if st.button("Check the address", key=f"check-{role}", icon=":material/network_check:"):
            _check_address(loaded, role)
    with st.expander(f"Recruiter and pay: {recruiter.label}"), text.errors_shown():
        _recruiting(study, loaded, role)
    if client.has_token() or loaded.protocol.recruiting_for(role).recruiter == "prolific":
        with st.expander("Draft on Prolific"), text.errors_shown():
            prolific.draft(study, loaded, role)


def _check_address(loaded: StudyRow, role: Role) -> None:
    address, lab = session.public_address(), server().lab
    with st.spinner("Going through it as a participant would"):
        items = launch_check.run(address, server().access)
    if not (of_address := checklist.of_address(address, loaded.protocol.recruiting_for(role))).done:
        items.append(of_address)
    if lab.path and (warning := storage.warning(lab.path)):
        items.append(checklist.Item(False, warning))
    with st.container(border=True, key="launch-check"):
        text.named(address, "as seen from the app's own machine. Try a phone on mobile data too.")
        text.checklist([(item.done, item.text) for item in items])


def _costs_of_partners(loaded: StudyRow) -> list[str]:
    """What a move costs, for each model partner that is not free."""
    costs = []
    for condition in loaded.protocol.partners:
        with suppress(LabError):  # a partner that cannot be built is reported above, and makes no move
            costs += model_work.spending_in_games([condition])
    return costs


def _paid_preview(loaded: StudyRow, costs: list[str]) -> None:
    with st.popover("Preview with the paid model", icon=":material/paid:"):
        text.plain("\n".join([*costs, "The link works once. After a reload, a free model stands in."]))
        for seat, label in _previews(loaded, "guesser").items():
            permit = paid_previews.permit(loaded)
            address = f"./?preview={loaded.id}&as={seat}&{paid_previews.PARAMETER}={permit}"
            st.link_button(f"Go ahead as a {label}", address, type="primary")


def _previews(loaded: StudyRow, role: Role) -> dict[str, str]:
    seats = {"giver": "clue-giver", "guesser": "guesser"}
    games = loaded.protocol.games
    if games is None:
        return {role: seats[role]}
    return {"guesser": "player"} if games.has_both_parts else seats


def _guesser_controls(study: Study, loaded: StudyRow, plan: Plan | None) -> None:
    if loaded.status == "open":
        _move_button(study, "Pause study", "paused", primary=False)
    else:
        label = {"paused": "Resume study", "closed": "Reopen study"}.get(loaded.status, "Open study")
        is_incomplete = bool(loaded.editable and study.missing_clues())
        costs = _costs_of_partners(loaded)
        if plan and not is_incomplete and power_check.is_needed(study, plan, "guesser"):
            if power_check.insists(study, plan, label, "Open it anyway", [*costs, _PAID_GAMES] if costs else []):
                _move(study, "open")
        elif costs:
            if methods.agreed(label, costs, f"open-{loaded.status}", note=_PAID_GAMES, disabled=is_incomplete):
                _move(study, "open")
        else:
            _move_button(study, label, "open", disabled=is_incomplete)
    if loaded.status in ("open", "paused"):
        with st.popover("Close study", key=f"close-{study.id}", on_change="rerun"):  # so that it counts afresh
            working = study.part_way()
            text.plain(
                f"Closing '{loaded.name}' stops everyone, and {count(working, 'person is', 'people are')} "
                "part-way through now. "
                "Pausing lets them finish."
            )
            _move_button(study, "Close it now", "closed")
    if not loaded.editable and not study.has_answers():
        _move_button(study, "Back to draft", "draft", primary=False)


def _move_button(study: Study, label: str, status: Status, primary: bool = True, disabled: bool = False) -> None:
    kind = "primary" if primary else "secondary"
    if actions.button(label, about=study.status, type=kind, disabled=disabled):
        _move(study, status)


def _move(study: Study, status: Status) -> None:
    state = "a draft" if status == "draft" else lifecycle.LABELS[status]
    actions.carry_out(partial(study.set_status, status), f"'{study.name}' is now {state}.")


def _recruiting(study: Study, loaded: StudyRow, role: Role) -> None:
    current = loaded.protocol.recruiting_for(role)
    section = SECTION_OF[role]
    form = Form(f"Launch, Recruiter and pay{' of clue-givers' if role == 'giver' else ''}", loaded)
    recruiters = partial(st.selectbox, options=list(RECRUITERS), format_func=lambda name: RECRUITERS[name].label)
    name = form.setting(recruiters, f"{section}.recruiter", "Recruiter")
    st.caption(RECRUITERS[name].exits)
    exits: dict[str, dict[str, str]] = {"codes": {}, "redirects": {}}
    for outcome in loaded.protocol.paradigm.exits:
        label = _OUTCOMES[outcome]
        left, right = st.columns([2, 3])
        code = current.codes.get(outcome, "")
        url = current.redirects.get(outcome, "")
        exits["codes"][outcome] = form.field(left.text_input, f"{section}.codes.{outcome}", f"{label}: code", code)
        exits["redirects"][outcome] = form.field(
            right.text_input, f"{section}.redirects.{outcome}", f"{label}: redirect", url, placeholder="https://"
        )
    left, middle, right = st.columns(3)
    form.setting(left.text_input, f"{section}.currency", "Currency", max_chars=3)
    pay = partial(middle.number_input, min_value=0.0, value=None, step=0.1, placeholder="None")
    form.setting(pay, f"{section}.pay", "Pay for each person")
    bonus = partial(right.number_input, min_value=0.0, step=0.01)
    amount = partial(st.number_input, min_value=0.0, step=0.01)
    if loaded.protocol.games:
        form.setting(bonus, f"{section}.bonus_per_win", "Bonus for each game won")
        waiting = partial(amount, value=None, placeholder=f"{current.waiting_rate:.2f}")
        label = "Pay for each minute of a wait that ends without a partner"
        form.setting(waiting, f"{section}.pay_per_waiting_minute", label)
    elif role == "guesser":
        form.setting(bonus, f"{section}.bonus_per_correct", "Bonus for each correct guess")
    if name == "prolific" and screening.screens(loaded.protocol, role):
        form.setting(
            amount,
            f"{section}.screen_out_payment",
            "What Prolific itself pays for the Screened out code",
            help="With 0, people who are screened out are asked to return the study, and a bonus pays for their time.",
        )

    def changes(typed: Changes) -> Changes:
        edited = {key: value for key, value in typed.items() if key.split(".")[1] not in exits}
        filled = {
            kind: {outcome: value for outcome, value in by_outcome.items() if value.strip()}
            for kind, by_outcome in exits.items()
        }
        edited |= {f"{section}.{kind}": by_outcome for kind, by_outcome in filled.items()}
        return edited

    form.save(study, "Save recruiter", f"Saved. '{loaded.name}' recruits through: {RECRUITERS[name].label}.", changes)


def _rehearse(study: Study, loaded: StudyRow, plan: Plan | None) -> None:
    key = f"rehearsal-{study.id}"
    st.write("Makes a copy of the study, answered by a model of how people guess. This study stays as it is.")
    if loaded.protocol.crowd_conditions and loaded.editable:
        st.write("Where clues have not come in yet, a model stands in for them.")
    usual = min(plan.guessers, MOST_PEOPLE) if plan and not plan.is_size_assumed and plan.guessers else 40
    with text.errors_shown():
        text.plain(methods.downloads(study.rehearsal_downloads()), quiet=True)
    with st.popover("Their vectors", icon=":material/tune:"), text.errors_shown():
        model_guessers.choose_vectors(study)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        guessers = st.number_input(
            f"Simulated {loaded.protocol.paradigm.participants}", 1, MOST_PEOPLE, usual, width=200
        )
        if actions.button("Rehearse", disabled=jobs.is_running(key)):
            st.session_state.pop(f"result-{key}", None)
            actions.carry_out(lambda: st.session_state.update({key: guessers}), "")
    if wanted := st.session_state.get(key):
        made = jobs.result(key, wanted, partial(_rehearsed, study, wanted))
        if made:
            copy, notes = made
            del st.session_state[key]
            this_tab().notice = Notice("\n".join(notes), "warning") if notes else None
            session.go_to("results", copy.id)


def _rehearsed(study: Study, guessers: int, progress: Progress) -> tuple[Study, list[str]]:
    notes: list[str] = []
    return study.rehearse(guessers, progress=progress, warn=notes.append), notes
