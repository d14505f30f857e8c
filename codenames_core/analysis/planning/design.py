"""A study as the planner sees it: its clues, what it compares, and the people and answers of any size."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import ceil
from typing import NamedTuple

from codenames_core.analysis.estimation import comparisons
from codenames_core.analysis.results import Contrast
from codenames_core.game import Board
from codenames_core.game.board import count_boards
from codenames_core.game.rules.connector import PAIR
from codenames_core.language import normalise
from codenames_core.protocol import Condition, Protocol
from codenames_core.store import ClueRow, clue_changes

USUAL_GUESSERS = 40
"""How many guessers a study is taken to have if it has no quota and plans no number."""

Showing = tuple[str, ...]
"""A clue as guessers get it, given as the conditions that its answers count for."""


class Size(NamedTuple):
    """`quota` is the answers for each clue, or the pairs in each condition. Without one, `guessers` take part."""

    boards: int
    boards_each: int
    boards_per_giver: int
    quota: int | None
    guessers: int = USUAL_GUESSERS


class Counts(NamedTuple):
    """A study's people and answers. In whole games, `guessers` are all the players, and `answers` are the games."""

    givers: int
    guessers: int
    answers: int


@dataclass(frozen=True, eq=False)
class ClueLayout:
    """The clues of a study, whatever its number of boards.

    One clue has several showings if conditions copy it, or give it too without sharing its answers. `kinds` has each
    such set of showings, with how many clues of that kind a board has on average.
    """

    kinds: Mapping[tuple[Showing, ...], float]
    most_showings: int
    """The most showings that any one board has."""
    givers: Mapping[str, float] = field(default_factory=dict)
    """Each condition's clue-givers, if they are known. Someone who gave few of its clues counts as less than one."""
    crowd: int | None = None
    """How many people from the crowd gave clues, if that is known."""

    @cached_property
    def showings_per_board(self) -> float:
        return sum(len(showings) * often for showings, often in self.kinds.items())

    @cached_property
    def clues_per_board(self) -> dict[str, float]:
        """How many clues each condition has on an average board."""
        found: dict[str, float] = defaultdict(float)
        for showings, often in self.kinds.items():
            for condition in (name for showing in showings for name in showing):
                found[condition] += often
        return dict(found)


class Design:
    """A protocol. That of a stored study comes with its `boards`, by their rows, and its `clues` once it has all."""

    def __init__(
        self, protocol: Protocol, boards: Mapping[int, Board] | None = None, clues: Sequence[ClueRow] = ()
    ) -> None:
        self.protocol = protocol
        self._given = boards, clues
        known = list(boards.values()) if boards else [listed.board() for listed in protocol.board]
        self.boards = count_boards(known) if protocol.board else protocol.boards.count
        self._sets_of_targets = len(known) / count_boards(known) if known else 1
        self.team_words = max((len(board.team) for board in known), default=protocol.boards.team)
        self.games_per_board = _games_per_board(protocol, known)
        self.is_between = bool(protocol.games) or protocol.guessing.design == "between"
        self.originals = {condition.name: _original(protocol, condition) for condition in protocol.conditions}
        self.contrasts = _contrasts(protocol)
        self._crowd_conditions = protocol.crowd_conditions
        self._counts: dict[Size, Counts] = {}
        self._expected = _expected_layout(protocol, self.originals, self._sets_of_targets)
        self._collected = None
        if boards and clues and count_boards(known) == self.boards:
            self._collected = _collected_layout(protocol, boards, clues)

    def resized(self, protocol: Protocol) -> "Design":
        """The same study, with a protocol that differs in its size."""
        return Design(protocol, *self._given)

    @property
    def size(self) -> Size:
        """The size that the protocol gives."""
        protocol, boards = self.protocol, self.boards
        return Size(
            boards,
            boards_each=protocol.guessing.boards_each(boards),
            boards_per_giver=protocol.clues.boards_each(boards),
            quota=protocol.guessing.quota,
            guessers=protocol.plan.guessers or USUAL_GUESSERS,
        )

    def layout(self, size: Size) -> ClueLayout:
        """The study's real clues, once every board has its own. Until then, the clues that the protocol asks for."""
        return self._collected if self._collected and size.boards == self.boards else self._expected

    def givers_of(self, condition: Condition, size: Size) -> float:
        """How many people give a condition's clues."""
        if known := self.layout(size).givers.get(condition.name):
            return known
        return self._givers_of_a_crowd(size) if condition.source == "crowd" else 1

    def _givers_of_a_crowd(self, size: Size) -> int:
        return ceil(round(size.boards * self._sets_of_targets) * self.protocol.clues.per_board / size.boards_per_giver)

    def pairs(self, size: Size) -> int:
        """How many pairs play in each condition of a study of games."""
        return size.quota or size.guessers // sum(partner.people_in_pair for partner in self.protocol.partners)

    def counts(self, size: Size) -> Counts:
        """The people who finish, and what they give."""
        if size not in self._counts:
            self._counts[size] = self._count(size)
        return self._counts[size]

    def _count(self, size: Size) -> Counts:
        if partners := self.protocol.partners:
            pairs = self.pairs(size)
            players = pairs * sum(partner.people_in_pair for partner in partners)
            return Counts(0, players, pairs * len(partners) * size.boards_each * self.games_per_board)
        layout = self.layout(size)
        givers = layout.crowd or len(self._crowd_conditions) * self._givers_of_a_crowd(size)
        guessers = self._guessers_to_fill(size, size.quota) if size.quota else size.guessers
        return Counts(givers, guessers, guessers * size.boards_each)

    def _guessers_to_fill(self, size: Size, quota: int) -> int:
        layout = self.layout(size)
        showings = round(layout.showings_per_board * size.boards)
        if self.is_between and showings == round(sum(layout.clues_per_board.values()) * size.boards):
            clues = [round(per_board * size.boards) for per_board in layout.clues_per_board.values()]
            return sum(ceil(quota * of_condition / size.boards_each) for of_condition in clues)
        # Nobody gets a board twice, so the board with the most clues can need more people than the rest.
        return max(ceil(quota * showings / size.boards_each), quota * layout.most_showings)


def _games_per_board(protocol: Protocol, boards: Sequence[Board]) -> int:
    if protocol.games is None or protocol.games.rules != "connector":
        return 1
    return len(protocol.games.boards_of(boards[0])) if boards else max(protocol.boards.team // PAIR, 1)


def _original(protocol: Protocol, condition: Condition) -> Condition:
    """The condition whose clues it has."""
    return protocol.condition(condition.copy_of) if condition.copy_of else condition


def _contrasts(protocol: Protocol) -> list[Contrast]:
    """The planned comparisons, or else every pair. A study's only condition is compared with chance."""
    names, measure = [condition.name for condition in protocol.conditions], protocol.analysis.measure
    plan = comparisons.ComparisonPlan(comparisons=protocol.analysis.comparisons, measures_with_margins=[measure])
    against_chance = [Contrast(names[0], "", measure, weights={names[0]: 1})]
    return comparisons.planned(plan, names, measure) or comparisons.pairs(names, measure) or against_chance


def _expected_layout(protocol: Protocol, originals: Mapping[str, Condition], sets_of_targets: float) -> ClueLayout:
    """No two sources are expected to give the same clue, so the cost is the most that it can be."""
    kinds: dict[tuple[Showing, ...], float] = {}
    for source in protocol.conditions:
        showings: dict[object, list[str]] = defaultdict(list)
        for condition in protocol.conditions:
            if originals[condition.name] is source:
                framing = condition.source_label, condition.instructions
                showings[framing if protocol.guessing.share_identical_clues else condition.name].append(condition.name)
        if showings:
            for_each_set = protocol.clues.per_board if source.source == "crowd" else 1
            kinds[tuple(map(tuple, showings.values()))] = for_each_set * sets_of_targets
    return ClueLayout(kinds, most_showings=round(sum(len(showings) * often for showings, often in kinds.items())))


def _collected_layout(protocol: Protocol, boards: Mapping[int, Board], clues: Sequence[ClueRow]) -> ClueLayout:
    showings_of: dict[object, list[Showing]] = defaultdict(list)
    on_board: Counter[str] = Counter()
    for places in clue_changes.shown_together(protocol, clues):
        first = clues[places[0]]
        showing = tuple(sorted(clues[place].condition for place in places))
        showings_of[first.board, normalise(first.clue.word), first.clue.number].append(showing)
        on_board[boards[first.board].id] += 1
    kinds = Counter(tuple(sorted(showings)) for showings in showings_of.values())
    given: dict[str, Counter[str | int]] = defaultdict(Counter)
    for place, row in enumerate(clues):
        given[row.condition][row.clue.giver or place] += 1  # as in the analysis, an unnamed giver gives one clue
    board_count = count_boards(list(boards.values()))
    return ClueLayout(
        {kind: times / board_count for kind, times in kinds.items()},
        most_showings=max(on_board.values()),
        givers={name: each.total() ** 2 / sum(n**2 for n in each.values()) for name, each in given.items()},
        crowd=sum(len(given[name]) for name in protocol.crowd_conditions),
    )
