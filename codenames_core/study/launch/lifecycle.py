"""Draft, collecting clues, open or paused, closed; and deleted. A study waits in the bin until that is emptied."""

from collections.abc import Collection

from codenames_core.errors import LabError, did_you_mean
from codenames_core.flow import outcomes, wording
from codenames_core.flow.assignment import places
from codenames_core.flow.games import partnership, seating
from codenames_core.language.words import tidy
from codenames_core.store import Database, StudyRow, answers, pairs, participants, studies
from codenames_core.store.erasure import scrubbing
from codenames_core.store.studies import Status
from codenames_core.study.clues import collecting
from codenames_core.study.launch import preregistration, readiness

_FROM: dict[Status, tuple[Status, ...]] = {
    "draft": ("collecting", "open", "paused", "closed"),
    "collecting": ("draft",),
    "open": ("draft", "collecting", "paused", "closed"),
    "paused": ("open",),
    "closed": ("open", "paused"),
}
LABELS = {status: "collecting clues" if status == "collecting" else status for status in _FROM}


def move_to(db: Database, study: int, status: Status, *, with_gaps: bool = False) -> None:
    """`with_gaps` lets it open although some boards lack a clue, whatever its protocol says."""
    plans = preregistration.plans_ahead(db, studies.get(db, study), status)
    with db.transaction():
        current = studies.get(db, study)
        if current.kind != "collected":
            raise LabError(f"'{current.name}' holds {current.kind} answers, and takes no participants.")
        if current.status == status:
            return
        if status not in _FROM:
            raise LabError(f"A study's status is one of {', '.join(_FROM)}, not '{status}'.")
        if current.status not in _FROM[status]:
            raise LabError(f"A study that is {LABELS[current.status]} cannot become {LABELS[status]}.")
        if status == "collecting" and not current.protocol.crowd_conditions:
            raise LabError("None of this study's conditions takes its clues from the crowd.")
        _check_ready(db, current, status, with_gaps)
        if status == "open":
            for name in seating.paused_conditions(db, current):
                seating.resume_condition(db, current, name)
        if status == "closed":
            participants.stop_working(db, study, places.active_since(current.protocol))
            partnership.abandon_disclosed_games(db, study)
        elif current.status == "closed":
            participants.let_go_on(db, study)
            for participant in pairs.deserted(db, study):
                outcomes.complete(db, current, participant)
        if status == "draft" and not current.editable:
            if study in answers.counts(db):
                raise LabError("The study has answers, so it cannot go back to a draft. Clone it instead.")
            if pairs.any_made(db, study):
                raise LabError("Players have been given boards, so it cannot go back to a draft. Clone it instead.")
            participants.forget_steps(db, study)
        if current.editable or status == "draft":
            wording.freeze(db, study, current.protocol, status)
        preregistration.follow_status(db, current, status, plans)
        studies.set_status(db, study, status)


def _check_ready(db: Database, study: StudyRow, status: Status, with_gaps: bool) -> None:
    """Refuses to let people into a study that cannot work. One that is only paused can always go on."""
    if status == "collecting" and (gaps := readiness.obstacles(db, study, "giver")):
        raise LabError(" ".join(["The study cannot collect clues yet.", *gaps]))
    if status == "open" and study.status != "paused":
        gaps = readiness.missing_clues(db, study.id, with_gaps=with_gaps) if study.editable else []
        if gaps := [*gaps, *readiness.obstacles(db, study, "guesser")]:
            raise LabError(" ".join(["The study cannot open yet.", *gaps, *_on_empty_cells(db, study)]))


def _on_empty_cells(db: Database, study: StudyRow) -> list[str]:
    may_help = not study.protocol.guessing.allow_empty_cells and collecting.coverage(db, study).is_partial
    return ["To open it without those clues, set guessing.allow_empty_cells."] if may_help and study.editable else []


def why_not_deletable(db: Database, study: studies.StudyRow) -> str:
    """Only a study that nobody was paid for here can be deleted: a draft, a demo or an import."""
    started = any(participants.count_started(db, study.id, role) for role in ("guesser", "giver"))
    if study.kind == "collected" and (started or study.id in answers.counts(db)):
        return f"People have taken part in '{study.name}', so it cannot be deleted."
    return ""


def put_in_bin(db: Database, study: int) -> None:
    with db.transaction():
        if reason := why_not_deletable(db, studies.get(db, study)):
            raise LabError(reason)
        studies.put_in_bin(db, study)


def find_in_bin(db: Database, name: str) -> int:
    """The id of the deleted study with this name. Of several, it is the one that was deleted last."""
    rows = studies.in_bin(db)
    for row in rows:
        if row.name.lower() == tidy(name).lower():
            return row.id
    raise LabError(f"The bin has no study called '{name}'.{did_you_mean(name, [row.name for row in rows])}")


def empty_bin(db: Database, only: Collection[int] | None = None) -> list[str]:
    """Returns the names of the studies that are gone."""
    with db.transaction():
        going = [row for row in studies.in_bin(db) if only is None or row.id in only]
        for row in going:
            studies.remove(db, row.id)
    scrubbing.rewrite_if_due(db)
    return [row.name for row in going]
