"""How ready a study is: how far it has come, what to do next, and what would keep it from working once people came."""

from contextlib import suppress
from dataclasses import dataclass

from codenames_core.errors import count
from codenames_core.language import codes, split
from codenames_core.language.words import join
from codenames_core.players import GUESSERS, SPYMASTERS, Player, plugins
from codenames_core.protocol import Condition, Protocol, Role, checks
from codenames_core.protocol.recruiting import ROLES
from codenames_core.recruiting import RECRUITERS
from codenames_core.store import Database, StudyRow, answers, clues, rooms, settings, studies
from codenames_core.store.database.connection import StoreError
from codenames_core.study.clues import collecting
from codenames_core.vectors.catalogue import is_known_to_lack


def obstacles(db: Database, study: StudyRow, role: Role) -> list[str]:
    """Why people of this role cannot be let in. Faults of its design count only while that can still change."""
    recruiting = study.protocol.recruiting_for(role)
    found = [RECRUITERS[recruiting.recruiter].lack_of_way_back(recruiting), *missing_plugins(db, study)]
    if study.editable:
        found += [*blind_models(study.protocol), *checks.unworkable(study.protocol)]
    return [line for line in found if line]


def missing_clues(db: Database, study_id: int, *, with_gaps: bool = False) -> list[str]:
    """What keeps guessing from opening. All conditions start together, so none is confounded with time."""
    study = studies.get(db, study_id)
    coverage = collecting.coverage(db, study)
    may_be_empty = with_gaps or study.protocol.guessing.allow_empty_cells
    gaps = [gap for name, gap in coverage.gaps.items() if not (may_be_empty and coverage.clued[name])]
    for condition in study.protocol.conditions:
        if lack := study.protocol.lack_of_vectors(condition):
            gaps.append(f"'{condition.name}' cannot give clues yet. {lack}")
    waiting = [row for row in clues.of_study(db, study.id) if row.status == "pending"]
    if waiting and study.editable:
        source = " from the crowd" if all(row.participant for row in waiting) else ""
        gaps.append(f"{count(len(waiting), 'clue')}{source} must be approved or rejected.")
    untargeted = sum(not row.clue.targets for row in clues.approved(db, study.id))
    if untargeted and study.protocol.guessing.task == "rate":
        gaps.append(
            f"People rate clues with their targets shown, and {count(untargeted, 'clue has', 'clues have')} none."
        )
    return gaps


def missing_plugins(db: Database, study: StudyRow) -> list[str]:
    """A line for each absent plug-in that is still needed: to play games, or to give clues that are not made yet."""
    bare = collecting.coverage(db, study).gaps
    return [
        f"The plug-in '{name}' is missing, and '{condition.name}' needs it. "
        f"Add it through {plugins.VARIABLE}, and start the app again."
        for condition in study.protocol.conditions
        for name, method in methods_of(condition)
        if method is None and (condition in study.protocol.partners or condition.name in bare)
    ]


def blind_models(protocol: Protocol) -> list[str]:
    """A line for each condition whose model reads vectors that do not know the study's language."""
    language = codes.name(protocol.language)
    return [
        f"The vectors {vectors} do not know {language}, so the model of '{condition.name}' would play blind. "
        "Choose others under Design."
        for condition in protocol.conditions
        if any(method and method.uses_vectors for _, method in methods_of(condition))
        for vectors in condition.vectors
        if is_known_to_lack(vectors, protocol.language)
    ]


def methods_of(condition: Condition) -> list[tuple[str, type[Player] | None]]:
    """Each spymaster or guesser that it names, with its class, or None if no such method is installed."""
    named: list[tuple[str, type[Player] | None]] = []
    if condition.spymaster:
        named.append((condition.spymaster, SPYMASTERS.get(condition.spymaster)))
    if condition.guesser:
        named.append((condition.guesser, GUESSERS.get(condition.guesser)))
    return named


@dataclass(frozen=True)
class Stage:
    name: str
    page: str
    is_done: bool


@dataclass(frozen=True)
class Path:
    stages: list[Stage]
    next_step: str


def path_of(db: Database, study: StudyRow) -> Path:
    has_clues = not (study.editable and missing_clues(db, study.id))
    is_previewed = study.id in _previewed(db)
    has_answers = study.id in answers.counts(db)
    stages = [
        Stage("Boards", "boards", True),
        *_stages_of_clues(db, study, has_clues),
        Stage("Preview", "launch", is_previewed),
        Stage("Launch", "launch", not study.editable),
        Stage("Results", "results", has_answers),
    ]
    if rooms.of_study(db, study):
        return Path(stages, "move the room on, or end it, under Room")
    if not study.editable:
        return Path(stages, _after_opening(study, has_answers))
    if not has_clues:
        return Path(stages, _for_clues(db, study))
    return Path(stages, "open it, under Launch" if is_previewed else "try it as a participant would, under Launch")


def _stages_of_clues(db: Database, study: StudyRow, has_clues: bool) -> list[Stage]:
    """Clue-givers from the crowd are a stage of their own. It comes second, since it is the one that costs money."""
    protocol = study.protocol
    if not protocol.crowd_conditions:
        return [Stage("Clues", "clues", has_clues)] if protocol.clue_sources else []
    lacking = _lacking_sources(db, study) if study.editable else []
    stages = []
    if any(source.source not in ("crowd", "copy") for source in protocol.clue_sources):
        stages.append(Stage("Clues", "clues", lacking.count("crowd") == len(lacking)))
    is_reviewed = not (study.editable and collecting.crowd_progress(db, study).waiting)
    return [*stages, Stage("Clue-givers", "launch", is_reviewed and "crowd" not in lacking)]


def _lacking_sources(db: Database, study: StudyRow) -> list[str]:
    """The `source` of each condition that lacks a clue on some board. A copy only follows its original."""
    conditions = map(study.protocol.condition, collecting.coverage(db, study).gaps)
    return [condition.source for condition in conditions if not condition.copy_of]


def _for_clues(db: Database, study: StudyRow) -> str:
    lacking = set(_lacking_sources(db, study))
    if not study.protocol.crowd_conditions:
        return "give every board its clues"
    crowd = collecting.crowd_progress(db, study)
    if crowd.waiting:
        return "review the clues that have come in"
    suits_a_room = not (why_not_for_a_room(study.protocol) or _pays_people(study.protocol))
    if study.status == "draft" and suits_a_room and lacking - {"model"} == {"crowd"}:
        online = "generate the model's clues, under Clues" if "model" in lacking else "start collecting clues there"
        return f"run it in this room, under Launch. To run it online, {online}"
    if "model" in lacking:
        return "generate the model's clues, under Clues"
    if lacking != {"crowd"}:
        return "give every board its clues"
    if study.status == "collecting":
        return f"send clue-givers their link, under Launch; {crowd.approved:,} of {crowd.wanted:,} clues are in"
    return "start collecting clues, under Launch"


def _pays_people(protocol: Protocol) -> bool:
    return any(
        RECRUITERS[one.recruiter].costs_money or one.pay or one.bonus_per_correct or one.bonus_per_win
        for one in map(protocol.recruiting_for, ROLES)
    )


def why_not_for_a_room(protocol: Protocol) -> str:
    """Why a study of this design cannot be run in a room. Empty if it can."""
    if protocol.games or protocol.guessing.task != "guess":
        return "Only a study in which people guess on single clues can be run in a room."
    if any(protocol.recruiting_for(role).recruiter != "link" for role in ROLES):
        return "This study has a recruiter. To run it in a room, choose the plain link under Recruiter and pay."
    return ""


def _after_opening(study: StudyRow, has_answers: bool) -> str:
    if study.status == "paused":
        return "resume or close it, under Launch"
    if study.status == "closed":
        if not has_answers:
            return "reopen it, under Launch"
        return "pay people, and export the answers" if _pays_people(study.protocol) else "export the answers"
    if not has_answers:
        return "send out its link"
    if study.protocol.guessing.quota or study.protocol.plan.guessers:
        return "close it once it reaches its planned size"
    return "close it when you have enough answers"


def note_preview(db: Database, study: int) -> None:
    """The preview goes on even if this cannot be written."""
    with suppress(StoreError), db.alone():
        if study not in (previewed := _previewed(db)):
            settings.put(db, "previewed", join(map(str, [*previewed, study])))


def _previewed(db: Database) -> list[int]:
    return list(map(int, split(settings.get(db, "previewed"))))
