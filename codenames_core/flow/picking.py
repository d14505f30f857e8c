"""What the kinds of step that show a board share.

A guesser's screens are built from a step's words, clue and number alone: no key, targets or condition.
"""

from collections.abc import Sequence
from typing import Any

from pydantic import Field

from codenames_core import limits
from codenames_core.errors import LabError, count
from codenames_core.flow.step_kind import Draw, Moment, Reply, Screen, Seconds, ShortText
from codenames_core.flow.steps import kinds
from codenames_core.language import messages

FILLERS = """bicycle blanket button camera chair cloud doctor eagle guitar helmet island kitten letter magnet
mirror monday pencil piano river shovel sister soldier spoon tennis tiger village""".split()  # noqa: SIM905
"""For boards that are not the study's."""
MOST_PRACTICE_TARGETS = 6

Marked = list[str | dict[str, str]]
"""A sentence in parts. The game's words in it are shown apart from the rest, and never translated."""


class Picks(Reply):
    picks: list[ShortText] = Field(default=[], max_length=limits.BOARD_WORDS)
    pick_seconds: list[Seconds] = Field(default=[], max_length=limits.BOARD_WORDS)


def practice_number(draw: Draw) -> int:
    return min(draw.protocol.common_number or 2, MOST_PRACTICE_TARGETS)


def filler_board_size(draw: Draw) -> int:
    first_board = draw.words[draw.slots[0].board]
    return max(min(len(first_board), 25), practice_number(draw) + 3)


def bounds(at: Moment, number: int) -> tuple[int, int]:
    """The fewest and most words that answer a clue for `number` words on this step's board."""
    fewest, most = at.protocol.guessing.bounds(number)
    size = len(at.step.shown)
    return min(fewest, size), min(most, size)


def check(at: Moment, reply: Picks, fewest: int, most: int) -> None:
    distinct = set(reply.picks)
    if not (distinct.issubset(at.step.shown) and fewest <= len(distinct) == len(reply.picks) <= most):
        wanted = count(most, "word") if fewest == most else f"{fewest} to {most} words"
        raise LabError(f"Please pick {wanted} from this board.")


def record_if_right(at: Moment, reply: Picks) -> None:
    """For a board whose right picks are known."""
    passed = set(reply.picks) == set(at.step.expected)
    at.record(at.step.kind, {"picks": reply.picks, "seconds": reply.seconds}, passed)


def board(words: Sequence[str], fewest: int, most: int) -> Screen:
    texts = {
        "label": messages.BOARD,
        "status": messages.PICKED.format(wanted=_how_many(fewest, most)),
        "pick": messages.PICK_NUMBER,
        "undoFirst": messages.UNDO_FIRST,
        "moreBelow": messages.MORE_BELOW,
    }
    return {"words": list(words), "min": fewest, "max": most, "boardTexts": texts}


def pick_screen(at: Moment, fewest: int, most: int) -> Screen:
    return {"kind": "pick", **board(at.step.shown, fewest, most), "undo": messages.UNDO, "submit": messages.SUBMIT}


def clue_screen(at: Moment, clue: str, number: int) -> Screen:
    fewest, most = bounds(at, number)
    if most == 1:
        task = "Pick the word that the clue means."
    else:
        task = f"Pick {_how_many(fewest, most)} words that the clue means, best first."
    return {**pick_screen(at, fewest, most), **clue_heading(at, clue, number), "task": task}


def clue_heading(at: Moment, clue: str, number: int) -> Screen:
    """`source` is what the protocol tells people of where the clue is from, which need not be true."""
    source = at.protocol.condition(at.step.condition).source_label if at.step.clue else ""
    return {"clueLabel": "Clue: ", "clue": clue.upper(), "number": number, "source": source}


def progress(at: Moment) -> dict[str, Any]:
    is_board = [kinds()[step.kind].is_board for step in at.steps]
    done, total = sum(is_board[: at.position]), sum(is_board)
    text = messages.PROGRESS.format(number=done + 1, total=total)
    return {"done": done, "total": total, "text": text, "label": messages.BOARDS_DONE}


def marked(words: Sequence[str], between: str = ", ") -> Marked:
    parts: Marked = []
    for word in words:
        parts += [between, {"word": word.upper()}]
    return parts[1:]


def _how_many(fewest: int, most: int) -> str:
    return str(most) if fewest == most else messages.RANGE.format(fewest=fewest, most=most)
