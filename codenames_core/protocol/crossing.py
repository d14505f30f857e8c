"""Making a condition for each combination of some factors' levels."""

from collections.abc import Mapping, Sequence
from itertools import product
from math import prod
from typing import Any

from codenames_core import limits
from codenames_core.errors import LabError
from codenames_core.language.words import tidy
from codenames_core.players import SPYMASTERS
from codenames_core.protocol.fields import first_repeat
from codenames_core.tables.reading.sheet import column_name

_OTHER_SOURCES = ("researcher", "file", "crowd")


def factors_from_text(text: str) -> dict[str, list[str]]:
    """A line for each factor, as `number: 2, 3`."""
    factors: dict[str, list[str]] = {}
    for line in filter(str.strip, text.splitlines()):
        heading, _, listed = line.partition(":")
        name = column_name(heading)
        levels = [tidy(level) for level in listed.split(",") if level.strip()]
        if not name or len(levels) < 2:
            raise LabError(f"'{line.strip()[:60]}' needs a name, a colon, and two or more levels with commas between.")
        if name in factors or first_repeat(level.lower() for level in levels):
            raise LabError(f"The factor '{name}', or one of its levels, is there twice.")
        factors[name] = levels
    if not factors:
        raise LabError("Write a line for each factor, such as 'number: 2, 3'.")
    return factors


def levels_from_text(text: str) -> dict[str, str]:
    """Read one condition's levels from text with a line for each factor, such as `number: 2`."""
    levels: dict[str, str] = {}
    for line in filter(str.strip, text.splitlines()):
        heading, _, level = line.partition(":")
        if not level.strip() or column_name(heading) in levels:
            raise LabError(f"'{line.strip()[:60]}' needs a factor that no other line has, a colon, and a level.")
        levels[column_name(heading)] = level
    return levels


def crossed(factors: Mapping[str, Sequence[str]], source: str) -> list[dict[str, Any]]:
    """Factors called `source`, `number`, `vectors` and `source_label` also set those keys.

    `source` stands where no factor names one. Conditions that differ in their label alone have the same clues.
    """
    cells = prod(map(len, factors.values()))
    if cells > limits.CONDITIONS:
        raise LabError(f"That makes {cells:,} conditions, and the limit is {limits.CONDITIONS}.")
    conditions = []
    originals: dict[tuple[str, ...], str] = {}
    for combination in product(*factors.values()):
        levels = dict(zip(factors, combination, strict=True))
        name = " ".join(combination)
        besides_label = tuple(level for factor, level in levels.items() if factor != "source_label")
        original = originals.setdefault(besides_label, name)
        making = _making(levels, source) if original == name else {"source": "copy", "copy_of": original}
        conditions.append({"name": name, **making, "factors": levels, "source_label": levels.get("source_label", "")})
    return conditions


def with_source(source: str) -> dict[str, Any]:
    """`source` may be a spymaster's name."""
    if source in _OTHER_SOURCES:
        return {"source": source}
    if source not in SPYMASTERS:
        raise LabError(f"A source is one of {', '.join([*_OTHER_SOURCES, *SPYMASTERS])}, and not '{source[:60]}'.")
    return {"source": "model", "spymaster": source}


def _making(levels: Mapping[str, str], source: str) -> dict[str, Any]:
    settings = {key: levels[key] for key in ("number", "vectors") if key in levels}
    return {**with_source(levels.get("source", source).lower()), **settings}
