"""Simulated answers to a study of single turns. The guessers are drawn from the listener."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from codenames_core.errors import LabError
from codenames_core.flow.assignment.slots import Slot, assign
from codenames_core.game import Board
from codenames_core.game.board import first_rows
from codenames_core.game.guessing_rules import until_miss
from codenames_core.language.words import join
from codenames_core.players import Listener, NoMoveError
from codenames_core.players.listener.choices import Choices
from codenames_core.progress import Progress
from codenames_core.protocol import Protocol
from codenames_core.store import ClueRow, Database, answers, clue_changes, clues, studies
from codenames_core.study.clues import judges
from codenames_core.study.importing.storing import add_finished_people

_SKILL_SPREAD = 0.15


@dataclass(frozen=True)
class Simulated:
    guesser: str
    clue: int
    """A place in the list of clues."""
    guesses: str


def downloads(protocol: Protocol, given: Sequence[ClueRow]) -> dict[str, str]:
    sizes: dict[str, str] = {}
    for judge in dict.fromkeys(judges.for_predictions(protocol, [row.clue for row in given])):
        sizes |= Listener().downloads(protocol.context(judge.vectors))
    return sizes


def _predictions(
    protocol: Protocol, boards: Mapping[int, Board], given: Sequence[ClueRow], progress: Progress
) -> list[Choices]:
    """How people would guess for each clue."""
    judge_of_each = judges.for_predictions(protocol, [row.clue for row in given])
    if any(judge.is_last_resort for judge in judge_of_each):
        raise LabError(f"The study cannot be rehearsed, because {judges.why_not(protocol)}.")
    contexts = {judge: protocol.context(judge.vectors, progress) for judge in set(judge_of_each)}
    try:
        return [
            Listener().prediction(boards[row.board], row.clue, contexts[judge])
            for row, judge in zip(given, judge_of_each, strict=True)
        ]
    except NoMoveError as error:
        raise LabError(f"The study cannot be rehearsed, because {error}.") from None


def simulate(
    protocol: Protocol, boards: Mapping[int, Board], given: Sequence[ClueRow], people: int, progress: Progress
) -> list[Simulated]:
    """Guessers are assigned as people would be. Each has a skill, which scales every word's appeal."""
    if protocol.guessing.task == "rate":
        raise LabError("A study of ratings cannot be rehearsed, because the listener only guesses. Preview it instead.")
    choices = _predictions(protocol, boards, given, progress)
    slots = {}
    board_of = first_rows({row: board.id for row, board in boards.items()})
    for group in clue_changes.shown_together(protocol, given):
        conditions = tuple(given[place].condition for place in group)
        slots[group[0]] = Slot(group[0], board_of[given[group[0]].board], conditions, 0, 0)
    seed = protocol.seed or 0
    rng, order = np.random.default_rng(seed), Random(seed)
    guessing = protocol.guessing
    is_between = guessing.design == "between"
    made = []
    for person in range(people):
        skill = rng.lognormal(0, _SKILL_SPREAD)
        for slot in assign(list(slots.values()), guessing.boards_per_person, is_between, order, guessing.quota):
            place = slot.clue or 0
            board = boards[given[place].board]
            shown = board.words
            slots[place] = replace(slot, finished=slot.finished + 1)
            number = min(guessing.most(given[place].clue.number), len(shown))
            picks = Choices(skill * choices[place].appeal, choices[place].support).draw(number, rng)
            ranked = [shown[pick] for pick in picks]
            guesses = until_miss(ranked, board.team) if guessing.stops_at_miss else ranked
            made.append(Simulated(f"simulated-{person + 1:02}", place, join(guesses)))
        progress((person + 1) / people, "Simulating guessers")
    return made


def store(db: Database, study: int, made: Sequence[Simulated]) -> None:
    """The study takes no participants afterwards, so people's answers can never join these."""
    with db.transaction():
        guessers = add_finished_people(db, study, [answer.guesser for answer in made])
        given = clues.approved(db, study)
        guessing = studies.get(db, study).protocol.guessing
        rows = [
            {
                "clue": given[answer.clue].id,
                "participant": guessers[answer.guesser],
                "guesses": answer.guesses,
                "origin": "simulated",
                "guesser": Listener.name,
                **guessing.as_recorded(given[answer.clue].clue.number),
            }
            for answer in made
        ]
        answers.add(db, study, rows)
        studies.close_as_demo(db, study)
