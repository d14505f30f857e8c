"""Telling a model's clues from people's, where nobody has said who gave them.

A prediction gives a person's clue credit for links that vectors miss, and that would flatter a model's. One clue
shows little, but a group of them does: a model that searches vectors finds nearly the best word on ours every time,
and a random one finds unrelated words. This is for predictions only, and nothing that it finds is stored.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from codenames_core.errors import count
from codenames_core.game import Board, Clue
from codenames_core.language import normalise
from codenames_core.players.base import Context
from codenames_core.players.listener.guesser import has_known_targets, marked, targets_of
from codenames_core.players.listener.meanings import meanings_of
from codenames_core.vectors import Matrix

_RIVALS = 12_000
"""A clue is set against so many of the commonest words."""
_ROUNDING = 1e-4
_STANDARD_ERRORS = 1.5
_ENOUGH_TASKS = 100
_NAMES_SHOWN = 3

Given = tuple[Board, Clue, str]
"""A clue, with its board and the name of its condition."""


@dataclass(frozen=True)
class PeoplesRange:
    """The looseness of people's clues. `benchmarks/agreement.py --only origins` fits these figures."""

    neatest: float = 1.25
    """The lowest mean of a condition in Connector."""
    loosest: float = 2.59
    """The highest mean of a condition in any source."""
    spread: float = 1.03
    """The standard deviation between clues."""

    def holds(self, of_tasks: Sequence[float]) -> bool:
        """Whether people could have given a group of clues. The fewer they are, the wider the range is."""
        margin = _STANDARD_ERRORS * self.spread / len(of_tasks) ** 0.5
        return bool(self.neatest - margin <= np.mean(of_tasks) <= self.loosest + margin)


class Looseness:
    """Measures a clue by how many common words would be better on the vectors, as log10(1 + that count).

    A better word is nearer to the targets on average, and also leaves more room between the furthest target and the
    nearest word outside the team.
    """

    def __init__(self, context: Context) -> None:
        self._meanings, self._language = meanings_of(context), context.language
        self._to_rivals = lru_cache(maxsize=32)(self._similarity_to_rivals)

    def _similarity_to_rivals(self, words: tuple[str, ...]) -> Matrix:
        rivals = self._meanings.candidates[1][:_RIVALS]
        return self._meanings.direct(np.nan_to_num(self._meanings.rows(words)), rivals)

    def __call__(self, board: Board, clue: Clue) -> float | None:
        """None if the board has no key, or the vectors lack the clue."""
        team = marked(board.words, board.team or clue.targets)
        clue_row = self._meanings.rows([normalise(clue.word, self._language)])
        if team.all() or not team.any() or np.isnan(clue_row).any():
            return None
        to_clue = self._meanings.direct(np.nan_to_num(self._meanings.rows(board.words)), clue_row)
        targets = marked(board.words, targets_of(board, clue, to_clue[:, 0]))
        similarity = np.hstack([to_clue, self._to_rivals(board.words)])
        nearness = similarity[targets].mean(axis=0)
        room = similarity[targets].min(axis=0) - similarity[~team].max(axis=0)
        is_better = (nearness[1:] > nearness[0] + _ROUNDING) & (room[1:] > room[0] + _ROUNDING)
        return float(np.log10(1 + is_better.mean() * _RIVALS))

    def of_tasks(self, clues: Iterable[tuple[Board, Clue]]) -> list[float]:
        """A mean for each board and set of targets, since the clues for one such task are much alike."""
        tasks: defaultdict[object, dict[str, tuple[Board, Clue]]] = defaultdict(dict)
        for board, clue in clues:
            task = frozenset(board.words), frozenset(clue.targets or board.team)
            tasks[task][normalise(clue.word, self._language)] = board, clue
        means = []
        for by_word in list(tasks.values())[:_ENOUGH_TASKS]:
            measured = [self(board, clue) for board, clue in by_word.values()]
            if known := [value for value in measured if value is not None]:
                means.append(float(np.mean(known)))
        return means


def with_likely_origins(given: Sequence[Given], context: Context) -> tuple[list[Clue], str]:
    """The clues as a prediction should take them, and a line that says what was assumed, if anything was.

    Clues of unknown origin are grouped by their giver, or else by their condition. Those of a group outside people's
    range become a model's, as does a clue that records the vectors it was made with.
    """
    clues = [clue for _, clue, _ in given]
    unknown = [place for place, clue in enumerate(clues) if not clue.origin and clue.word and clue.number]
    groups = defaultdict(list)
    of_models: dict[int, str] = {}
    for place in unknown:
        _, clue, condition = given[place]
        if clue.details.get("vectors"):
            of_models[place] = clue.giver or condition
        else:
            groups[clue.giver or condition].append(place)
    if groups:
        looseness = Looseness(context)
        for name, places in groups.items():
            of_tasks = looseness.of_tasks(given[place][:2] for place in places)
            if of_tasks and not PeoplesRange().holds(of_tasks):
                of_models |= dict.fromkeys(places, name)
    for place in of_models:
        clues[place] = replace(clues[place], origin="model")
    line = _assumed(len(unknown), list(of_models.values()))
    if any(place not in of_models and not has_known_targets(*given[place][:2]) for place in unknown):
        line += " A person's clue that names no targets is rated too low until its origin is given."
    return clues, line


def _assumed(unknown: int, of_models: Sequence[str]) -> str:
    """`of_models` has the name of the group of each clue that is taken for a model's."""
    if not unknown:
        return ""
    opening = f"{count(unknown, 'clue is', 'clues are')} of unknown origin"
    if not of_models:
        return f"{opening}, and taken for people's."
    verdict = "taken for a model's, because they suit our vectors too well, or too badly, to be people's"
    if len(of_models) == unknown and not any(of_models):
        return f"{opening}. They are {verdict}."
    names = [f"'{name}'" if name else "no named source" for name in dict.fromkeys(of_models)]
    more = f" and {len(names) - _NAMES_SHOWN:,} more" if len(names) > _NAMES_SHOWN else ""
    sources = ", ".join(names[:_NAMES_SHOWN]) + more
    return f"{opening}. The {len(of_models):,} from {sources} are {verdict}."
