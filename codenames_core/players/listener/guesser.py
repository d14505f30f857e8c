"""The listener: a probability for every ordered set of guesses, fitted to people's."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import Field
from scipy.special import betaincinv

from codenames_core.game import Board, Clue
from codenames_core.language import clue_fault, codes, listed, normalise, shown
from codenames_core.language.lexicon import lexicon_of
from codenames_core.players.base import Context, Guesser, NoMoveError, Player
from codenames_core.players.controls import RandomSpymaster
from codenames_core.players.listener import associations, evidence
from codenames_core.players.listener.allowance import Allowance, allowance_for
from codenames_core.players.listener.associations import Associations, Overlap, associations_in
from codenames_core.players.listener.choices import Choices, Mask
from codenames_core.players.listener.evidence import Knowledge, is_graph_prepared, knowledge_of
from codenames_core.players.listener.meanings import is_prepared, meanings_of
from codenames_core.players.moves import language_doubts
from codenames_core.vectors import Matrix
from codenames_core.vectors.embedded import GPT2

_SURENESS = 3.8
"""A prediction is worth so many guesses. It is fitted by `benchmarks/agreement.py`."""


@dataclass(frozen=True)
class Rating:
    """For people who make every guess asked of them. None where the key leaves a figure undefined."""

    expected_correct: float | None = None
    assassin_risk: float | None = None
    expected_correct_low: float | None = None
    expected_correct_high: float | None = None

    def text(self) -> str:
        parts = []
        if self.expected_correct is not None:
            interval = f"{self.expected_correct_low:.1f} to {self.expected_correct_high:.1f}"
            parts.append(f"{self.expected_correct:.2f} correct ({interval})")
        return ", ".join(parts + ([] if self.assassin_risk is None else [f"assassin {self.assassin_risk:.1%}"]))


def interval(expected: float, fewest: int, most: int, sureness: float = _SURENESS) -> tuple[float, float]:
    """Where many people's mean lies for 95% of clues: a beta distribution between the scores that are possible."""
    share = min(max((expected - fewest) / max(most - fewest, 1), 0.001), 0.999)
    low, high = fewest + (most - fewest) * betaincinv(share * sureness, (1 - share) * sureness, [0.025, 0.975])
    return min(float(low), expected), max(float(high), expected)


def marked(words: Sequence[str], chosen: Sequence[str]) -> Mask:
    return np.array([word in chosen for word in words])


class Weights(Player):
    """The defaults are from `benchmarks/agreement.py`, on the data credited in docs/evidence/listener.md."""

    similarity: float = Field(default=0.661, ge=0, le=3, description="The weight of a word's similarity to the clue")
    neighbourhood: float = Field(default=0.28, ge=0, le=3, description="The weight of having similar neighbours")
    compound: float = Field(default=1.016, ge=0, le=5, description="The weight of forming a compound with the clue")
    support: float = Field(default=0.37, ge=0, le=3, description="The weight of similarity to earlier guesses")
    graph: str = Field(default="", description="A WordNet database's folder. The next four weights need it")
    dictionary: float = Field(default=0.212, ge=0, le=3, description="The weight moved from similarity to WordNet")
    link: float = Field(default=0.292, ge=0, le=5, description="The weight of being synonyms, or one link apart")
    definition: float = Field(default=0.413, ge=0, le=5, description="The weight of being in the other's definition")
    phrase: float = Field(default=0.557, ge=0, le=5, description="The weight of forming a phrase with the clue")
    associations: str = Field(
        default="",
        description="Word-association norms: lwow, which language models generated, "
        "or a file of cues, responses and counts. The next weight needs them",
    )
    overlap: float = Field(default=1.4, ge=0, le=5, description="The weight of calling the same words to mind")

    def parameters(self) -> dict[str, Any]:
        """The parameters to record: only those in force, and no folder of this machine."""
        unused = {*evidence.GRAPH_FEATURES, *evidence.ASSOCIATION_FEATURES}.difference(self.feature_names)
        recorded = {name: value for name, value in super().parameters().items() if name not in unused}
        return recorded | {name: Path(recorded[name]).name for name in ("graph", "associations") if name in recorded}

    @property
    def feature_names(self) -> tuple[str, ...]:
        """The weights in force that multiply a feature of a word and a clue, in the order of `features`."""
        of_graph = evidence.GRAPH_FEATURES if self.graph else ()
        of_norms = evidence.ASSOCIATION_FEATURES if self.associations else ()
        return (*evidence.FEATURES, *of_graph, *of_norms)

    def knowledge(self, context: Context) -> Knowledge | None:
        return knowledge_of(context, self.graph) if self.graph else None

    def norms(self, context: Context) -> Associations | None:
        return associations_in(self.associations, context.language) if self.associations else None

    def overlap_of(self, words: Sequence[str], clues: Sequence[str], context: Context) -> Overlap | None:
        norms = self.norms(context)
        return norms.overlap(words, clues) if norms else None

    def vectors_used(self, context: Context) -> str:
        known = self.knowledge(context)
        sources = (meanings_of(context), known.graph if known else None, self.norms(context))
        return " + ".join(source.identity for source in sources if source)

    def downloads(self, context: Context) -> dict[str, str]:
        sizes = super().downloads(context)
        if "minilm" in map(str.lower, context.vectors) and not GPT2.local():
            sizes[GPT2.label] = GPT2.size
        if associations.needs_download(self.associations):
            sizes |= associations.LWOW_DOWNLOAD
        return sizes

    def is_ready(self, context: Context) -> bool:
        has_graph = not self.graph or is_graph_prepared(context, self.graph)
        has_norms = not associations.needs_download(self.associations)
        return has_graph and has_norms and super().is_ready(context) and is_prepared(context)

    def prepare(self, context: Context) -> None:
        self.norms(context)
        super().prepare(context)
        meanings_of(context)
        self.knowledge(context)

    def appeal(self, features: Sequence[Matrix]) -> Matrix:
        weighted = (getattr(self, name) * feature for name, feature in zip(self.feature_names, features, strict=True))
        return np.asarray(sum(weighted))


class Listener(Weights, Guesser):
    """Picks the words that people are likeliest to pick."""

    name = "listener"
    intent: float = Field(default=1.42, ge=0, le=5, description="In a rating, the weight of being a person's target")

    def features(self, words: Sequence[str], clue: str, context: Context) -> Matrix:
        """A row for each word, and a column for each of `feature_names`."""
        meanings, clues = meanings_of(context), [normalise(clue, context.language)]
        if context.space.unknown(clues):
            raise NoMoveError(f"the vectors do not know the clue {shown(clue)}")
        found = evidence.features(meanings, words, clues, meanings.rows(clues), self.knowledge(context))
        return np.hstack(evidence.with_associations(found, self.overlap_of(words, clues, context)))

    def choices(self, words: Sequence[str], clue: str, context: Context) -> Choices:
        """Its own guesses, for which it sees no key."""
        return self._choices(self.appeal(list(self.features(words, clue, context).T)), words, context)

    def allowance(self, context: Context) -> Allowance:
        return allowance_for(context, further_sources=bool(self.graph) + bool(self.associations))

    def prediction(self, board: Board, clue: Clue, context: Context, allowance: Allowance | None = None) -> Choices:
        """How people would guess, given who gave the clue and what they meant. Ratings and rehearsals both use it.

        A clue of unknown origin is taken for a person's, so pass such clues through `origins` first.
        """
        allowance = allowance or self.allowance(context)
        features = self.features(board.words, clue.word, context)
        appeal = self.appeal(list(features.T))
        pull = self.intent * evidence.intended(features, _meant(board, clue, appeal))
        if clue.origin == "model":
            appeal = allowance.trust_in_models * appeal + allowance.models_intent * pull
        elif clue.origin or has_known_targets(board, clue):
            appeal = appeal + allowance.persons_intent * pull
        else:  # neither its giver nor its targets are known, so it gets the smaller pull
            appeal = appeal + allowance.models_intent * pull
        return self._choices(appeal, board.words, context)

    def _choices(self, appeal: Matrix, words: Sequence[str], context: Context) -> Choices:
        return Choices(appeal, self.support * evidence.between(meanings_of(context), words))

    def rank(self, words: Sequence[str], clue: str, context: Context) -> list[str]:
        among_first_two = self.choices(words, clue, context).by_guess(2).sum(axis=0)
        unknown = context.space.unknown(words)
        return [words[i] for i in np.argsort(-among_first_two, kind="stable") if words[i] not in unknown]

    def rate(
        self, board: Board, clue: Clue, guesses: int, context: Context, allowance: Allowance | None = None
    ) -> Rating:
        choices = self.prediction(board, clue, context, allowance)
        team, assassin = marked(board.words, board.team or clue.targets), marked(board.words, board.assassin)
        risk = float(choices.by_guess(guesses, ~assassin)[:, assassin].sum()) if assassin.any() else None
        if not team.any():
            return Rating(None, risk)
        expected = float(choices.by_guess(guesses)[:, team].sum())
        fewest, most = max(guesses - int((~team).sum()), 0), min(guesses, int(team.sum()))
        return Rating(expected, risk, *interval(expected, min(fewest, most), most))


def caveats(words: Sequence[str], clue: str, context: Context) -> list[str]:
    """Reasons to doubt a rating."""
    found, language = language_doubts(Listener(), words, context), context.language
    lexicon = lexicon_of(language)
    if not codes.is_english(language):
        found.append("the listener's weights were fitted on English answers, so the rating is unsure")
    if lexicon.has_word_list and not lexicon.zipf(normalise(clue, language)):
        found.append(f"{shown(clue, language)} is not a known {codes.name(language)} word, so the rating is unsure")
    if fault := clue_fault(clue, words, language=language):
        found.append(f"the clue is illegal: {fault.removesuffix('.')}")
    if unknown := context.space.unknown(words):
        found.append(f"the vectors do not know {listed(unknown)}, so it is taken as unrelated to the clue")
    return found


def _meant(board: Board, clue: Clue, appeal: Matrix) -> Mask:
    """The words that get the pull of `intent`. The random control means none."""
    is_random = clue.origin == "model" and clue.giver == RandomSpymaster.name
    return marked(board.words, () if is_random else targets_of(board, clue, appeal))


def has_known_targets(board: Board, clue: Clue) -> bool:
    """Whether the clue or its board names them, or they can only be the whole team."""
    return bool(clue.targets or board.targets) or len(board.team) <= clue.number


def targets_of(board: Board, clue: Clue, appeal: Matrix) -> Sequence[str]:
    """The clue's targets, or if it names none, the team words with the most appeal."""
    likeliest = [board.words[place] for place in np.argsort(-appeal) if board.words[place] in board.team]
    return clue.targets or board.targets or likeliest[: clue.number]
