"""What the planner does differently for single turns and for whole games."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from math import ceil, inf

from codenames_core.analysis.estimation.inference import STEADY_SAMPLE
from codenames_core.analysis.planning import variances
from codenames_core.analysis.planning.design import Counts, Design, Size
from codenames_core.game import Board, Connector
from codenames_core.game.rules.connector import PAIR
from codenames_core.protocol import Protocol, Variances
from codenames_core.store import ClueRow

_SHARE_WITHOUT_PARTNER = 0.1
"""How many people are taken to wait in vain, for each one who finds a partner."""


def design_for(protocol: Protocol, boards: Mapping[int, Board] | None = None, clues: Sequence[ClueRow] = ()) -> Design:
    paradigm = GameDesign if protocol.games else TurnDesign
    return paradigm(protocol, boards, clues)


class TurnDesign(Design):
    quotas = (2, 3, 4, 5, 6, 8, 10, 14, 20, 30, 50, 100)

    @property
    def is_between(self) -> bool:
        return self.protocol.guessing.design == "between"

    def _count(self, size: Size) -> Counts:
        givers = self.layout(size).crowd or len(self.protocol.crowd_conditions) * self._givers_of_a_crowd(size)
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

    def answerers(self, size: Size) -> int:
        return self.counts(size).guessers

    def most_answers_per_showing(self, size: Size) -> float:
        """Answers past the quota go to the boards that need them least."""
        return self.answerers(size) / self.layout(size).most_showings if size.quota else inf

    def task_lengths(self, boards: int, longest: int) -> list[int]:
        most, conditions = min(longest, boards), len(self.protocol.conditions)
        step = conditions if conditions <= most and not self.is_between else 1
        return sorted({max(round(most * part) // step, 1) * step for part in (0.2, 0.4, 0.6, 0.8, 1)})

    def usual_variances(self, difference: float) -> Variances:
        return variances.of_answers(self.protocol)

    @cached_property
    def bonus_per_answer(self) -> float:
        correct = variances.SHARE_CORRECT * variances.usual_number(self.protocol)
        return self.protocol.recruiting.bonus_per_correct * correct


class GameDesign(Design):
    quotas = (*range(STEADY_SAMPLE, 40, 2), *range(40, 100, 5), *range(100, 300, 20), *range(300, 1001, 100))

    @property
    def is_between(self) -> bool:
        return True

    @cached_property
    def games_per_board(self) -> int:
        games = self.protocol.game_settings
        if games.rules != Connector.rules:
            return 1
        if self._known_boards:
            return len(games.boards_of(self._known_boards[0]))
        return max(self.protocol.boards.team // PAIR, 1)

    @cached_property
    def _people_in_a_pair_of_each(self) -> int:
        """The people whom it takes to add one pair to every condition."""
        return sum(partner.people_in_pair for partner in self.protocol.partners)

    def pairs(self, size: Size) -> int:
        """How many pairs play in each condition."""
        return size.quota or size.guessers // self._people_in_a_pair_of_each

    def _count(self, size: Size) -> Counts:
        players = self.pairs(size) * self._people_in_a_pair_of_each
        return Counts(0, players, self.answerers(size) * size.boards_each * self.games_per_board)

    def answerers(self, size: Size) -> int:
        return self.pairs(size) * len(self.protocol.partners)

    def most_answers_per_showing(self, size: Size) -> float:
        return inf

    def task_lengths(self, boards: int, longest: int) -> list[int]:
        """How long a pair plays together is part of such a design, and not only of its size."""
        return [min(self.protocol.guessing.boards_per_person or longest, boards)]

    def usual_variances(self, difference: float) -> Variances:
        return variances.of_wins(self.protocol, difference, self.games_per_board)

    @cached_property
    def bonus_per_answer(self) -> float:
        people_in_game = self._people_in_a_pair_of_each / len(self.protocol.partners)
        return self.protocol.recruiting.bonus_per_win * variances.win_rate(self.protocol) * people_in_game

    def waiting_pay(self, size: Size) -> float:
        protocol, games = self.protocol, self.protocol.game_settings
        if games.without_partner:
            return 0
        who_wait = sum(partner.people_in_pair for partner in protocol.partners if partner.source == "person")
        whole_wait = protocol.recruiting.waiting_rate * games.wait_seconds / 60
        return self.pairs(size) * (who_wait * _SHARE_WITHOUT_PARTNER * whole_wait)
