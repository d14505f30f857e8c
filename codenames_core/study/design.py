"""Creating and cloning a study, and changing its protocol."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from codenames_core.errors import LabError
from codenames_core.flow import outcomes, wording
from codenames_core.players import GUESSERS
from codenames_core.protocol import Protocol, changed, checks, question_edits
from codenames_core.protocol.clue_checks import fault_in, needs_review
from codenames_core.recruiting import RECRUITERS
from codenames_core.store import Database, answers, boards, clue_changes, clues, responses, studies
from codenames_core.study import dealing

# What may change once guessing has opened: nothing that an answer was an answer to.
_ALWAYS_EDITABLE = {
    "name": True,
    "description": True,
    "analysis": True,
    "exclusions": True,
    "recruiting": True,
    "giver_recruiting": True,
    "guessing": {"quota", "idle_minutes"},
    "plan": {"guessers", "hourly_pay"},
    "games": {"wait_seconds", "absent_seconds", "without_partner"},
    "texts": {"consent", "consent_statements", "contact", "debrief"},
    "refuse_people_from": True,
    "conditions": {"__all__": {"factors"}},
}


def create(db: Database, protocol: Protocol, name: str | None = None) -> int:
    """Store a new draft, and return its id. Without `name` it takes the protocol's, numbered if that is taken."""
    checks.check_new(protocol)
    return _add_draft(db, protocol, name)


def _add_draft(db: Database, protocol: Protocol, name: str | None) -> int:
    protocol, dealt = dealing.prepare(changed(protocol, {"analysis": {"changed_after_answers": False}}))
    with db.transaction():
        if name is None:
            name = studies.unused_name(db, protocol.name)
        protocol = changed(protocol, {"name": name})
        studies.check_name_is_free(db, protocol.name)
        study = studies.add(db, protocol.name, "collected", "draft", protocol.model_dump_json())
        boards.add(db, study, dealt)
    return study


def clone(
    db: Database, study: int, name: str | None = None, *, with_clues: bool = True, new_people: bool = False
) -> int:
    """A draft with the same design and boards. Completion codes belong to one recruiter's study, so stay behind.

    `with_clues` copies the approved clues, and those that await review as still waiting.
    """
    with db.transaction():
        original = studies.get(db, study)
        if original.kind == "imported":
            raise LabError("An imported study has no protocol to clone.")
        old = boards.of_study(db, study)
        fresh: dict[str, Any] = {"codes": {}, "redirects": {}, "screen_out_payment": 0}
        changes: dict[str, Any] = {
            "board": [vars(board) for board in old.values()],
            "recruiting": fresh,
            "giver_recruiting": fresh,
        }
        if new_people:
            changes["refuse_people_from"] = list(dict.fromkeys([*original.protocol.refuse_people_from, original.name]))
        name = studies.unused_name(db, f"{original.name} copy") if name is None else name
        copy = _add_draft(db, changed(original.protocol, changes), name)
        if with_clues:
            new = dict(zip(old, boards.of_study(db, copy), strict=True))
            usable = [row for row in clues.of_study(db, study) if row.status in ("approved", "pending")]
            wanted = [row for row in usable if row.flag != clues.STRUCK_OUT]
            real = [row for row in wanted if clues.STAND_IN not in row.clue.details]
            clue_changes.add(db, copy, [replace(row, board=new[row.board]) for row in real])
    return copy


def edit(
    db: Database, study: int, changes: Mapping[str, Any], *, discard_clues: bool = False, deal: bool = False
) -> None:
    """Change the protocol. `deal`, or a new seed, pool or board size, deals new boards; `board` lists them instead."""
    with db.transaction():
        current = studies.get_editable(db, study) if deal else studies.get(db, study)
        old = current.protocol
        new = _with_late_plan_marked(db, current, _with_question_ids_kept(db, current, changes))
        studies.check_name_is_free(db, new.name, besides=study)
        unfit: list[int] = []
        if current.editable:
            new, unfit = dealing.refit(db, study, old, new, deal, discard_clues)
        elif _as_seen(old) != _as_seen(new):
            raise LabError(
                f"'{current.name}' has been opened, so what guessers see can no longer change. Clone it instead."
            )
        checks.check_change(old, new)
        _check_way_back_stays(current, new)
        if _vectors_of_judge(old) != _vectors_of_judge(new):
            answers.forget_vector_guesses(db, study)
        for guesser in {old.analysis.model_guesser, new.analysis.model_guesser}:
            before = old.analysis.parameters if old.analysis.model_guesser == guesser else {}
            after = new.analysis.parameters if new.analysis.model_guesser == guesser else {}
            if before != after and guesser in GUESSERS.free():  # what was paid for is never dropped
                answers.set_model_guesses(db, study, guesser, [])
        clue_changes.set_protocol(db, study, new, discarding=unfit)
        if old.exclusions != new.exclusions:
            outcomes.apply_rules(db, study, new.exclusions)
        if current.editable:
            if (old.clues.proper_nouns, old.language) != (new.clues.proper_nouns, new.language):
                _flag_again(db, study, new)
            if new.clues.auto_approve and not old.clues.auto_approve:
                _approve_waiting_clues(db, study, new)
            wording.freeze(db, study, new, studies.get(db, study).status)
        if new.name != current.name:
            _follow_renaming(db, current.name, new.name)


def _check_way_back_stays(study: studies.StudyRow, new: Protocol) -> None:
    """Refuse a change after which the people in a running study could not get back to their recruiter."""
    if study.status in ("draft", "closed"):
        return
    role = "giver" if study.status == "collecting" else "guesser"
    before, after = study.protocol.recruiting_for(role), new.recruiting_for(role)
    lack = RECRUITERS[after.recruiter].lack_of_way_back(after)
    if lack and lack != RECRUITERS[before.recruiter].lack_of_way_back(before):
        raise LabError(f"Nothing was saved, because the study is running. {lack}")


def _vectors_of_judge(protocol: Protocol) -> object:
    """Everything in a protocol that decides which vectors a model guesser reads."""
    return protocol.analysis.vectors, protocol.analysis.same_vectors, protocol.language


def _with_late_plan_marked(db: Database, study: studies.StudyRow, new: Protocol) -> Protocol:
    before, after = study.protocol.analysis, new.analysis
    is_late = before.choices != after.choices and study.id in answers.counts(db)
    marked = after.model_copy(update={"changed_after_answers": before.changed_after_answers or is_late})
    return new.model_copy(update={"analysis": marked})


def _as_seen(protocol: Protocol) -> dict[str, Any]:
    """The settings that decide what guessers see. `markdown` is one only if the study has instructions of its own."""
    seen = protocol.model_dump(exclude=_ALWAYS_EDITABLE)  # type: ignore[arg-type]
    if not (protocol.texts.instructions or any(condition.instructions for condition in protocol.conditions)):
        del seen["texts"]["markdown"]
    return seen


def _follow_renaming(db: Database, old: str, new: str) -> None:
    """Give a renamed study its new name in every study that refuses its participants."""
    for row in (*studies.every(db), *studies.in_bin(db)):
        protocol = row.protocol
        names = tuple(new if name.lower() == old.lower() else name for name in protocol.refuse_people_from)
        if names != protocol.refuse_people_from:
            renamed = protocol.model_copy(update={"refuse_people_from": names})
            clue_changes.set_protocol(db, row.id, renamed)


def _with_question_ids_kept(db: Database, study: studies.StudyRow, changes: Mapping[str, Any]) -> Protocol:
    """The changed protocol. Replies and planned splits go by a question's id, so no other question may take it."""
    old = study.protocol
    if not {"quality", "questions"} & set(changes):
        return changed(old, changes)
    kinds = (responses.QUESTIONNAIRE, responses.AFTER_CLUE)
    filled = {
        column for kind in kinds for replies in responses.replies(db, study.id, kind).values() for column in replies
    }
    replied = question_edits.replied_to(old.questions, filled)
    lasting = {question.id for question in old.questions} if old.analysis.split_by else replied

    edits = dict(changes)
    if "questions" in edits:
        edits["questions"] = question_edits.with_ids_kept(old.questions, edits["questions"], lasting)
    quality = edits.get("quality")
    if isinstance(quality, Mapping) and "comprehension" in quality:
        checks = question_edits.with_ids_kept(old.quality.comprehension, quality["comprehension"], lasting)
        edits["quality"] = {**quality, "comprehension": checks}
    new = changed(old, edits)
    if study.editable:
        question_edits.check_replies_keep_their_questions(old.questions, new.questions, replied)
    return new


def _flag_again(db: Database, study: int, protocol: Protocol) -> None:
    words = boards.words_of(db, study)
    given = [row for row in clues.of_study(db, study) if row.clue.word]
    clue_changes.set_flags(db, study, {row.id: fault_in(protocol, row.clue.word, words[row.board]) for row in given})


def _approve_waiting_clues(db: Database, study: int, protocol: Protocol) -> None:
    """Approve those of the crowd's clues that would have been approved as they came in."""
    waiting = [row for row in clues.of_study(db, study) if row.status == "pending" and row.participant]
    harmless = [row.id for row in waiting if not row.flag and not needs_review(protocol, row.clue.word)]
    clue_changes.set_status(db, study, harmless, "approved")


def set_number_of_boards(db: Database, study: int, number: int) -> None:
    """Deal more boards, and keep those that the study has with their clues. Fewer boards are dealt afresh."""
    with db.transaction():
        kept = {board.id for board in boards.of_study(db, study).values()}
        if number < len(kept):
            edit(db, study, {"boards": {"count": number}})
        elif number > len(kept):
            protocol = changed(studies.get_editable(db, study).protocol, {"boards": {"count": number}})
            _, dealt = dealing.prepare(protocol)
            free_ids = (str(place) for place in range(len(kept) + 1, 2 * number + 1) if str(place) not in kept)
            boards.add(db, study, [replace(board, id=next(free_ids)) for board in dealt[len(kept) :]])
            clue_changes.set_protocol(db, study, protocol)
