"""A study as the planner sees it: its clues, what it compares, and the people and answers of any size."""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import ceil
from typing import ClassVar, NamedTuple

from codenames_core.analysis.estimation import comparisons
from codenames_core.analysis.results import Contrast
from codenames_core.game import Board
from codenames_core.game.board import count_boards
from codenames_core.language import normalise
from codenames_core.protocol import Condition, Protocol, Variances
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


class Design(ABC):
    """A protocol. That of a stored study comes with its `boards`, by their rows, and its `clues` once it has all.

    `paradigms.design_for` makes one, and has what differs between single turns and whole games.
    """

    quotas: ClassVar[tuple[int, ...]]
    """The quotas that are worth trying."""

    def __init__(
        self, protocol: Protocol, boards: Mapping[int, Board] | None = None, clues: Sequence[ClueRow] = ()
    ) -> None:
        self.protocol = protocol
        self._given = boards, clues
        known = self._known_boards = list(boards.values()) if boards else [listed.board() for listed in protocol.board]
        self.boards = count_boards(known) if protocol.board else protocol.boards.count
        self._sets_of_targets = len(known) / count_boards(known) if known else 1
        self.team_words = max((len(board.team) for board in known), default=protocol.boards.team)
        self.originals = {condition.name: _original(protocol, condition) for condition in protocol.conditions}
        self.contrasts = _contrasts(protocol)
        self._counts: dict[Size, Counts] = {}
        self._expected = _expected_layout(protocol, self.originals, self._sets_of_targets)
        self._collected = None
        if boards and clues and count_boards(known) == self.boards:
            self._collected = _collected_layout(protocol, boards, clues)

    def resized(self, protocol: Protocol) -> "Design":
        """The same study, with a protocol that differs in its size."""
        return type(self)(protocol, *self._given)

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

    def counts(self, size: Size) -> Counts:
        """The people who finish, and what they give."""
        if size not in self._counts:
            self._counts[size] = self._count(size)
        return self._counts[size]

    @abstractmethod
    def _count(self, size: Size) -> Counts: ...

    @property
    @abstractmethod
    def is_between(self) -> bool:
        """Whether each person has only one condition."""

    @property
    def games_per_board(self) -> int:
        return 1

    @abstractmethod
    def answerers(self, size: Size) -> int:
        """How many guessers, or pairs, the answers come from."""

    @abstractmethod
    def most_answers_per_showing(self, size: Size) -> float:
        """The most answers that a typical showing gets."""

    @abstractmethod
    def task_lengths(self, boards: int, longest: int) -> list[int]:
        """The numbers of boards for one person that are worth trying, if `longest` is the most that is tolerable."""

    @abstractmethod
    def usual_variances(self, difference: float) -> Variances:
        """Those of published studies, in the units of its measure."""

    @property
    @abstractmethod
    def bonus_per_answer(self) -> float:
        """The bonuses that an average answer, or game, earns."""

    def waiting_pay(self, size: Size) -> float:
        """The pay of all who wait for a partner in vain."""
        return 0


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
