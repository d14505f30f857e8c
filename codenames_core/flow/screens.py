"""Everything that is sent to a participant's browser.

A guesser's screens are built from a step's words, clue and number alone: no key, targets or condition.
"""

from collections.abc import Sequence
from typing import Any

from codenames_core import limits
from codenames_core.flow import plan, wording
from codenames_core.game.board import Board
from codenames_core.language.words import listed
from codenames_core.protocol.model import Outcome, Protocol, Question
from codenames_core.recruiting.recruiters import RECRUITERS, Arrival, way_back
from codenames_core.store.participants import Step

Screen = dict[str, Any]
BOARD_STEPS = ("guess", "attention", "clue")


def notice(title: str, text: str) -> Screen:
    return {"kind": "notice", "step": f"notice:{title}", "title": title, "text": text}


def ask_for_id(protocol: Protocol, role: str) -> Screen:
    name = protocol.recruiting_for(role).recruiter
    recruiter = RECRUITERS[name]
    return {
        "kind": "id",
        "step": "id",
        "label": "Your participant ID" if name == "link" else f"Your {recruiter.label} ID",
        "parameter": recruiter.id_parameter,
        "maxLength": limits.ID_CHARS,
    }


def consent(protocol: Protocol) -> Screen:
    return {"kind": "consent", "text": wording.consent(protocol)}


def of_step(protocol: Protocol, role: str, steps: Sequence[Step], position: int, failed: int) -> Screen:
    """Any step but a clue-giver's board. `failed` counts failed attempts at the comprehension check."""
    step, quality = steps[position], protocol.quality
    if step.kind == "instructions":
        left = quality.comprehension_attempts - failed
        return {
            "kind": "instructions",
            "text": wording.instructions(protocol, role),
            "request": wording.NO_AI if protocol.texts.ask_no_ai else "",
            "questions": _questions(quality.comprehension) if role == "guesser" else [],
            "warning": f"Not quite. Please read the instructions again. Attempts left: {left}." if failed else "",
        }
    if step.kind == "ready":
        total = _progress(steps, position)["total"]
        return {
            "kind": "ready",
            "text": f"The practice clue {plan.PRACTICE_CLUE.upper()} meant {listed(step.expected)}.\n\n"
            f"The real boards come next, {total} in all. You will not be told whether your picks are right.",
        }
    if step.kind == "questionnaire":
        questions = _questions(quality.questionnaire)
        return {"kind": "questionnaire", "questions": questions, "maxLength": limits.FREE_ANSWER_CHARS}
    fewest, most = plan.pick_bounds(protocol, step)
    screen: Screen = {"kind": "pick", "words": list(step.shown), "min": fewest, "max": most}
    if step.kind == "practice":
        return {**screen, "clue": plan.PRACTICE_CLUE.upper(), "number": len(step.expected)}
    screen["progress"] = _progress(steps, position)
    if step.kind == "attention":
        return {**screen, "order": f"This is an attention check. Pick {' and '.join(step.expected).upper()}."}
    return {**screen, "clue": step.word.upper(), "number": step.number}


def clue_form(protocol: Protocol, board: Board, shown: Sequence[str]) -> Screen:
    """For whoever gives a clue, and so the only screen with a key."""
    number = protocol.clues.fixed_number
    return {
        "kind": "clue",
        "words": list(shown),
        "roles": [board.owner(word) for word in shown],
        "assigned": list(board.targets),
        "min": len(board.targets) or number or 1,
        "max": len(board.targets) or number or len(board.team),
        "maxLength": limits.WORD_CHARS,
    }


def giver_board(protocol: Protocol, board: Board, steps: Sequence[Step], position: int) -> Screen:
    return {**clue_form(protocol, board, steps[position].shown), "progress": _progress(steps, position)}


def leaving(protocol: Protocol, role: str, outcome: Outcome, arrival: Arrival, own_code: str) -> Screen:
    title, text = wording.EXITS[outcome]
    settings = protocol.recruiting_for(role)
    if settings.recruiter in ("prolific", "mturk") and outcome not in ("completed", "failed_checks"):
        text += f" Please return the {'HIT' if settings.recruiter == 'mturk' else 'study on Prolific'}."
    return {
        "kind": "exit",
        "step": f"exit:{outcome}",
        "title": title,
        "text": text,
        "codeLabel": "Your completion code" if outcome == "completed" else "Your code",
        "debrief": protocol.texts.debrief if outcome in ("completed", "failed_checks") else "",
        **way_back(settings, outcome, arrival, own_code),
    }


def _progress(steps: Sequence[Step], position: int) -> dict[str, int]:
    boards = [step.kind in BOARD_STEPS for step in steps]
    return {"done": sum(boards[:position]), "total": sum(boards)}


def _questions(questions: Sequence[Question]) -> list[dict[str, Any]]:
    return [{"text": question.text, "options": list(question.options)} for question in questions]
