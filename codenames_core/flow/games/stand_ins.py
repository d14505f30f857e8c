"""Models that take a person's seat in a preview or a rehearsal."""

from typing import Any

from codenames_core.errors import LabError
from codenames_core.protocol.model import Condition, Protocol

SPYMASTER, GUESSER = "hutson", "nearest"


def for_preview(protocol: Protocol, gives_clues: bool) -> dict[str, Any]:
    """Changes to the protocol, after which the researcher plays in the chosen seat, with a model, at once."""
    assert protocol.games
    conditions = [_as_model(protocol, condition) for condition in protocol.conditions]
    if not protocol.games.has_both_parts:
        mine, theirs = ("spymaster", "guesser") if gives_clues else ("guesser", "spymaster")
        conditions = [{**condition, mine: None} for condition in conditions if condition[theirs]]
    if not conditions:
        raise LabError(f"Nobody {'gives clues' if gives_clues else 'guesses'} in this study but a model.")
    return {"conditions": conditions, "games": {"without_partner": None}}


def _as_model(protocol: Protocol, condition: Condition) -> dict[str, Any]:
    if condition.source == "model":
        return condition.model_dump()
    stand_in = {"source": "model", "spymaster": SPYMASTER, "guesser": GUESSER, "vectors": protocol.analysis.vectors}
    return {**condition.model_dump(), **stand_in, "told": "truth"}
