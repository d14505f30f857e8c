"""Choosing a newcomer's trials, least filled first."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random


@dataclass(frozen=True)
class Slot:
    """A clue that wants answers, or a board that wants a clue. `held` counts people still at work on it.

    A clue that is shared has several conditions.
    """

    clue: int | None
    board: int
    conditions: tuple[str, ...]
    finished: int
    held: int

    @property
    def condition(self) -> str:
        return self.conditions[0]

    @property
    def fill(self) -> int:
        return self.finished + self.held


def assign(slots: Sequence[Slot], boards: int | None, between: bool, rng: Random) -> list[Slot]:
    """One slot on each of up to `boards` boards, in a random order.

    Among equally filled slots, a person gets the condition that they have least of so far.
    """
    slots = rng.sample(list(slots), len(slots))
    if between and slots:
        by_condition = defaultdict(list)
        for slot in slots:
            for condition in slot.conditions:
                by_condition[condition].append(slot)
        slots = min(by_condition.values(), key=_need)

    by_board = defaultdict(list)
    for slot in slots:
        by_board[slot.board].append(slot)
    neediest = sorted(by_board.values(), key=_need)[:boards]
    options = [_emptiest(on_board) for on_board in neediest]

    chosen: list[Slot] = []
    given: Counter[str] = Counter()
    for choices in sorted(options, key=lambda choices: len({slot.conditions for slot in choices})):
        chosen.append(min(choices, key=lambda slot: min(given[condition] for condition in slot.conditions)))
        given.update(chosen[-1].conditions)
    return rng.sample(chosen, len(chosen))


def _need(slots: Sequence[Slot]) -> tuple[int, int]:
    """Sorts first the group with the emptiest slot, and then the one with most such slots."""
    emptiest = _emptiest(slots)
    return emptiest[0].fill, -len(emptiest)


def _emptiest(slots: Sequence[Slot]) -> list[Slot]:
    least = min(slot.fill for slot in slots)
    return [slot for slot in slots if slot.fill == least]
