"""The vectors on which models judge a study's clues: for its model guesser, its ratings and its rehearsals."""

from collections.abc import Iterable, Sequence

import pandas as pd

from codenames_core.game import Clue
from codenames_core.players import judging
from codenames_core.players.judging import Judge
from codenames_core.protocol import Protocol
from codenames_core.store import Database, StudyRow, clues
from codenames_core.vectors.catalogue import default_vectors

WHERE_TO_CHOOSE = "under Launch, Rehearse, or as the protocol's analysis.vectors"
OWN_VECTORS = "the guesser read the spymaster's own vectors"
"""In `excluded`, for a model's answer that earlier versions made by default."""


def has_chosen_vectors(protocol: Protocol) -> bool:
    """Whether the researcher has settled the judge's vectors. Otherwise we keep them apart from the spymasters'."""
    return protocol.analysis.same_vectors or protocol.analysis.vectors != default_vectors(protocol.language)


def for_clues(protocol: Protocol, given: Iterable[Clue]) -> Judge:
    if has_chosen_vectors(protocol):
        return Judge(protocol.analysis.vectors)
    return judging.for_clues(given, protocol.language)


def for_predictions(protocol: Protocol, given: Sequence[Clue]) -> list[Judge]:
    """The judge that rates and rehearses each clue.

    Models' clues share one. A person's does not follow them, since the default vectors predict people best.
    """
    of_models = for_clues(protocol, (clue for clue in given if clue.origin == "model"))
    return [of_models if clue.origin == "model" else for_clues(protocol, [clue]) for clue in given]


def of_study(db: Database, study: StudyRow) -> Judge:
    return for_clues(study.protocol, (row.clue for row in clues.approved(db, study.id)))


def why_not(protocol: Protocol) -> str:
    """Why a judge refuses a clue, as a clause."""
    return judging.lack_of_vectors(protocol.language, WHERE_TO_CHOOSE)


def reads_own_vectors(protocol: Protocol) -> bool:
    """Whether the researcher has chosen a judge that reads the vectors of one of the study's models."""
    read = [name for condition in protocol.conditions if condition.spymaster for name in condition.vectors]
    is_shared = protocol.analysis.same_vectors or judging.overlap(protocol.analysis.vectors, read)
    return has_chosen_vectors(protocol) and is_shared


def without_own_vectors(db: Database, study: StudyRow, model_answers: pd.DataFrame) -> pd.DataFrame:
    """The same rows, with `excluded` filled in where a guesser read the spymaster's vectors and nobody chose that."""
    protocol = study.protocol
    if has_chosen_vectors(protocol) or model_answers.empty:
        return model_answers
    read = {
        (row.condition, row.clue.word): judging.read_for(row.clue, protocol.language)
        for row in clues.approved(db, study.id)
    }
    named = {record: judging.named_in(record) for record in model_answers["guesser_vectors"].unique()}
    is_own = [
        bool(row["guesses"]) and judging.overlap(named[row["guesser_vectors"]], read[row["condition"], row["clue"]])
        for row in model_answers.to_dict("records")
    ]
    return model_answers.assign(
        excluded=model_answers["excluded"].mask(pd.Series(is_own, model_answers.index), OWN_VECTORS)
    )
