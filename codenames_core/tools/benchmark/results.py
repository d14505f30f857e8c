"""What the benchmark finds on one data set. The names here are the keys of its JSON.

Every `Mean` has a 95% interval over boards, and is empty where the data cannot give it.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any, Literal

from codenames_core.analysis.results import Mean

Verdict = Literal["better", "worse", "undecided"]
"""The model against people."""


@dataclass(frozen=True, kw_only=True)
class Result:
    data: str
    role: str
    name: str
    """The model's."""
    parameters: Mapping[str, Any]
    vectors: str
    answers: int
    boards: int
    chance: float | None
    """The correct guesses of someone who picks at random."""
    verdict: Verdict
    notes: Sequence[str]
    credit: str

    def to_dict(self) -> dict[str, Any]:
        """As JSON holds it."""
        return dict(_plain(self))


@dataclass(frozen=True)
class PeopleAsGuessers:
    correct: Mean
    agreement: Mean
    """Of one person with another, on the clues that several people answered."""
    majority_agreement: Mean
    """Of one person with the words that most of the others picked, on the same clues."""


@dataclass(frozen=True)
class ModelAsGuesser:
    correct: Mean
    difference: Mean
    """Its correct guesses minus people's."""
    agreement: Mean
    """The share of a person's guesses that are among its own."""
    agreement_on_repeated_clues: Mean
    """The same, on the clues that several people answered."""
    unanswered: int
    """The clues for which it had no guesses. They count as wrong, and as agreeing with nobody."""


@dataclass(frozen=True, kw_only=True)
class GuesserResult(Result):
    clues: int
    repeated_answers: int
    """The answers to clues that several people answered."""
    chance_agreement: float
    people: PeopleAsGuessers
    model: ModelAsGuesser
    baselines: Mapping[str, ModelAsGuesser]


@dataclass(frozen=True)
class PeopleAsSpymasters:
    correct: Mean
    """What real guessers scored on all their clues."""


@dataclass(frozen=True)
class Comparison:
    """The correct guesses on the model's clues and on people's, for the same `tasks`, found in the same way."""

    tasks: int
    model: Mean
    people: Mean
    difference: Mean


@dataclass(frozen=True)
class Prediction(Comparison):
    model_as_a_person: Mean
    """The judge credits a person's clue with links that it cannot see. This gives the model's clues that credit too."""
    difference_as_a_person: Mean


@dataclass(frozen=True)
class Judged:
    """How the judge does on people's clues, where the truth is known."""

    vectors: str
    predicted: Mean
    error: Mean
    """Predicted minus observed."""
    margin: float | None
    """A predicted difference that may be smaller than this is no verdict."""


@dataclass(frozen=True, kw_only=True)
class SpymasterResult(Result):
    tasks: int
    """A task is a board with its targets, or with a number if people chose their own."""
    people: PeopleAsSpymasters
    observed: Comparison
    """Where a person gave the model's clue too, so that real guessers answered it."""
    predicted: Prediction
    """Everywhere else."""
    judge: Judged
    clues: Sequence[Mapping[str, Any]]
    """The model's, each with its `observed` or its `predicted` score."""
    language: str
    study_clues: bytes = field(repr=False)
    """The table of clues for a study of the model against these people. It is not in the JSON."""


def verdict_of(cautious: Mean, generous: Mean, margin: float | None) -> Verdict:
    """From two estimates of the model's lead over people. The whole interval must lie beyond the margin."""
    if margin is None or cautious.low is None or generous.high is None:
        return "undecided"
    if cautious.low > margin:
        return "better"
    return "worse" if generous.high < -margin else "undecided"


def _plain(value: Any) -> Any:
    if isinstance(value, Mean):
        return value.to_dict()
    if is_dataclass(value):
        return {one.name: _plain(getattr(value, one.name)) for one in fields(value) if one.repr}
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    return [_plain(item) for item in value] if isinstance(value, list | tuple) else value
