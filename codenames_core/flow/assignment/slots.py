"""Choosing a newcomer's trials, so that they get the conditions evenly and the study fills evenly.

A condition's share is how often each guesser must get it for the cells to fill evenly: with three conditions and
ten boards, 3 1/3. A guesser gets each share rounded up or down. Among the sets of boards that give them that, they
get the emptiest. Choosing board by board can leave no such set, so all boards are chosen at once, by a matching.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

_Key = TypeVar("_Key", bound=Hashable)
_Conditions = tuple[str, ...]

# What a choice costs, in answers that a cell has already. Each outweighs any sum of those below it.
_FIRST_CONCERN = 1e8
_SECOND_CONCERN = 1e4
_TIE_BREAK = 1e-3

_SWAPS_TRIED_IN_PAIRS = 60


@dataclass(frozen=True)
class Slot:
    """A clue that wants answers, or a board that wants a clue. `held` counts people still at work on it.

    A clue that is shared has several conditions. A board with several sets of targets has a stored row for each.
    `board` is then its first row, so that nobody gets the board twice, and `targets_row` is the slot's own.
    """

    clue: int | None
    board: int
    conditions: tuple[str, ...]
    finished: int
    held: int
    targets_row: int | None = None

    @property
    def row(self) -> int:
        """The stored board that has its targets."""
        return self.targets_row or self.board

    @property
    def condition(self) -> str:
        return self.conditions[0]

    @property
    def fill(self) -> int:
        return self.finished + self.held


def assign(
    slots: Sequence[Slot], boards: int | None, between: bool, rng: Random, quota: int | None = None
) -> list[Slot]:
    """One slot on each of up to `boards` boards, in a random order. `quota` is the answers wanted for each slot."""
    if not slots:
        return []
    shuffled = rng.sample(list(slots), len(slots))  # which settles every tie at random
    chosen = _in_one_condition(shuffled, boards) if between else _in_every_condition(shuffled, boards, quota)
    return rng.sample(chosen, len(chosen))


def _in_one_condition(slots: Sequence[Slot], boards: int | None) -> list[Slot]:
    by_condition = defaultdict(list)
    for slot in slots:
        for condition in slot.conditions:
            by_condition[condition].append(slot)
    by_board = defaultdict(list)
    for slot in min(by_condition.values(), key=_need):
        by_board[slot.board].append(slot)
    return [_emptiest(on_board) for on_board in sorted(by_board.values(), key=_need)[:boards]]


def _in_every_condition(slots: Sequence[Slot], boards: int | None, quota: int | None) -> list[Slot]:
    in_cell = defaultdict(list)
    clue_counts: dict[tuple[int, str], int] = defaultdict(int)
    for slot in slots:
        in_cell[slot.board, slot.conditions].append(slot)
        for condition in slot.conditions:
            clue_counts[slot.board, condition] += 1
    cells = []
    for (board, conditions), clues in in_cell.items():
        # A quota is for each clue. Without one, a condition wants no more answers for having more clues.
        weight = len(clues) if quota else len(clues) / min(clue_counts[board, name] for name in conditions)
        fills = [clue.fill for clue in clues]
        is_full = quota is not None and min(fills) >= quota
        cells.append(Cell(board, conditions, weight, sum(fills) / weight, is_full))
    return [_emptiest(in_cell[cell.board, cell.conditions]) for cell in _balanced(cells, boards)]


def _need(slots: Sequence[Slot]) -> tuple[int, int]:
    """Sorts first the group with the emptiest slot, and then the one with most such slots."""
    fills = [slot.fill for slot in slots]
    return min(fills), -fills.count(min(fills))


def _emptiest(slots: Sequence[Slot]) -> Slot:
    return min(slots, key=lambda slot: slot.fill)


@dataclass(frozen=True)
class Cell:
    """The clues of one condition on one board, or those that several conditions share there."""

    board: int
    conditions: _Conditions
    weight: float
    """How many answers it wants, compared with other cells."""
    fill: float
    """Its answers, divided by its weight."""
    is_full: bool


def _balanced(cells: Sequence[Cell], boards: int | None) -> list[Cell]:
    """One cell on each of up to `boards` boards."""
    available = len({cell.board for cell in cells})
    wanted = min(boards or available, available)
    shares = _shares(cells, wanted)
    if all(len(cell.conditions) == 1 for cell in cells):
        return _cheapest_matching(cells, wanted, shares, off_share=_FIRST_CONCERN, past_quota=_SECOND_CONCERN)
    # With shared clues the matching only comes near the conditions' shares, so it is not worth a wasted answer.
    chosen = _cheapest_matching(cells, wanted, shares, off_share=_SECOND_CONCERN, past_quota=_FIRST_CONCERN)
    return _with_shared_clues_evened_out(cells, chosen, shares)


def _shares(cells: Sequence[Cell], wanted: int) -> dict[_Conditions, float]:
    """How many of a guesser's `wanted` boards each condition should have. Shared clues have a share of their own."""
    board_weights = _sums(cells, lambda cell: cell.board, lambda cell: cell.weight)
    # A heavier board goes to more of the guessers, but at most to all of them.
    part_of_guessers = {}
    places_left, weight_left = float(wanted), sum(board_weights.values())
    for board, weight in sorted(board_weights.items(), key=lambda item: -item[1]):
        part_of_guessers[board] = min(1, places_left * weight / weight_left)
        places_left -= part_of_guessers[board]
        weight_left -= weight
    return _sums(
        cells,
        lambda cell: cell.conditions,
        lambda cell: part_of_guessers[cell.board] * cell.weight / board_weights[cell.board],
    )


def _cheapest_matching(
    cells: Sequence[Cell], wanted: int, shares: Mapping[_Conditions, float], *, off_share: float, past_quota: float
) -> list[Cell]:
    """Boards are matched with seats: a condition's first, its second, and so on.

    `off_share` and `past_quota` are the costs of missing a share by one, and of a cell that is full.
    """
    costs = _costs(cells, past_quota)
    by_conditions = defaultdict(list)
    for cell in sorted(cells, key=costs.__getitem__):
        by_conditions[cell.conditions].append(cell)
    # A guesser gets `wanted` boards, so no condition ever needs more than its `wanted` cheapest cells.
    candidates = {conditions: theirs[:wanted] for conditions, theirs in by_conditions.items()}
    boards = list(dict.fromkeys(cell.board for theirs in candidates.values() for cell in theirs))
    row_of = {board: row for row, board in enumerate(boards)}

    seats = [conditions for conditions, theirs in candidates.items() for _ in theirs]
    matrix = np.full((len(boards), len(seats)), np.inf)
    column = 0
    for conditions, theirs in candidates.items():
        seat_costs = off_share * _seat_costs(shares[conditions], len(theirs))
        for cell in theirs:
            matrix[row_of[cell.board], column : column + len(theirs)] = seat_costs + costs[cell]
        column += len(theirs)
    # The boards that the guesser does not get take these further columns, which are so cheap that all are taken.
    left_out = np.full((len(boards), len(boards) - wanted), -2 * _FIRST_CONCERN)
    rows, columns = linear_sum_assignment(np.hstack([matrix, left_out]))

    cell_at = {(cell.board, cell.conditions): cell for cell in cells}
    return [cell_at[boards[row], seats[seat]] for row, seat in zip(rows, columns, strict=True) if seat < len(seats)]


def _costs(cells: Sequence[Cell], past_quota: float) -> dict[Cell, float]:
    """Of equally filled cells, those of the emptier boards and conditions go first, so that later guessers fit too."""
    least = min(cell.fill for cell in cells)
    board_fills = _mean_fills(cells, lambda cell: cell.board)
    condition_fills = _mean_fills(cells, lambda cell: cell.conditions)
    return {
        cell: past_quota * cell.is_full
        + (cell.fill - least)
        + _TIE_BREAK * (board_fills[cell.board] + condition_fills[cell.conditions])
        for cell in cells
    }


def _seat_costs(share: float, seats: int) -> NDArray[np.float64]:
    """Negative for the seats that must be taken, zero for one that may be, and rising for the rest."""
    fewest, most = _rounded(share)
    times = np.arange(1, seats + 1)
    return np.where(times <= fewest, -1.0, np.maximum(times - most, 0))


def _with_shared_clues_evened_out(
    cells: Sequence[Cell], chosen: Sequence[Cell], shares: Mapping[_Conditions, float]
) -> list[Cell]:
    """A shared clue counts for each of its conditions, which a matching cannot express.

    So cells are swapped for others on their boards, one or two at a time, while that brings the guesser's
    conditions nearer to their shares.
    """
    condition_shares: dict[str, float] = defaultdict(float)
    for conditions, share in shares.items():
        for name in conditions:
            condition_shares[name] += share
    fewest, most = np.array([_rounded(share) for share in condition_shares.values()]).T
    on_board = {cell.board: cell for cell in chosen}
    options = _swappable(cells, on_board)
    credits = {cell: np.array([name in cell.conditions for name in condition_shares], np.int16) for cell in options}
    boards = np.array([cell.board for cell in options])

    def unevenness(counts: NDArray[np.int64]) -> NDArray[np.int64]:
        return np.asarray(np.square(counts - np.clip(counts, fewest, most)).sum(axis=-1))

    while True:
        counts = np.sum([credits[cell] for cell in on_board.values()], axis=0)
        if not unevenness(counts):
            break
        changes = np.array([credits[cell] - credits[on_board[cell.board]] for cell in options])
        after_one = unevenness(counts + changes)
        swaps = [int(after_one.argmin())]
        if after_one.min() >= unevenness(counts):
            firsts = after_one.argsort(kind="stable")[:_SWAPS_TRIED_IN_PAIRS]
            after_two = unevenness(counts + changes[firsts, None] + changes)
            after_two[boards[firsts, None] == boards] = unevenness(counts)
            if after_two.min() >= unevenness(counts):
                break
            first, second = np.unravel_index(after_two.argmin(), after_two.shape)
            swaps = [int(firsts[first]), int(second)]
        on_board.update({options[swap].board: options[swap] for swap in swaps})
    return list(on_board.values())


def _swappable(cells: Sequence[Cell], on_board: Mapping[int, Cell]) -> list[Cell]:
    """The cells that may take a chosen one's place, emptiest first: those that are not far ahead on their board."""
    options = []
    least: dict[int, Cell] = {}
    for cell in sorted(cells, key=lambda cell: cell.fill):
        emptiest = least.setdefault(cell.board, cell)
        may_swap = cell.fill <= emptiest.fill + 1 and cell.is_full <= emptiest.is_full
        if cell.board in on_board and (may_swap or cell == on_board[cell.board]):
            options.append(cell)
    return options


def _rounded(share: float) -> tuple[int, int]:
    """The share rounded down, and rounded up."""
    exact = round(share, 6)
    return math.floor(exact), math.ceil(exact)


def _sums(cells: Sequence[Cell], key: Callable[[Cell], _Key], value: Callable[[Cell], float]) -> dict[_Key, float]:
    sums: dict[_Key, float] = defaultdict(float)
    for cell in cells:
        sums[key(cell)] += value(cell)
    return sums


def _mean_fills(cells: Sequence[Cell], key: Callable[[Cell], _Key]) -> dict[_Key, float]:
    counts = Counter(map(key, cells))
    return {group: total / counts[group] for group, total in _sums(cells, key, lambda cell: cell.fill).items()}
