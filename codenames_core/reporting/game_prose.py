"""Whole games' results in plain sentences and small tables."""

import pandas as pd

from codenames_core.analysis.comparisons import Contrast, Mean
from codenames_core.analysis.game_table import MEASURES
from codenames_core.analysis.numbers import figure
from codenames_core.analysis.results import Results
from codenames_core.errors import count
from codenames_core.reporting.prose_numbers import interval, p_value

RANDOM_GUESSER = (
    "The random guesser picks until it misses, whatever the clue's number, and never stops by choice. "
    "Turns are those played, won or not."
)
_HEADLINES = 3


def totals(results: Results) -> str:
    conditions = results.games.values()
    games = sum(found.games for found in conditions)
    return f"{count(games, 'game was', 'games were')} played to the end, in {count(len(conditions), 'condition')}."


def measures_of(results: Results) -> list[str]:
    """Those that these games define."""
    return [name for name in MEASURES if any(found.measures[name].mean is not None for found in results.games.values())]


def headlines(results: Results) -> list[str]:
    """The differences in games won, the clearest first."""
    contrasts = [found for found in results.game_contrasts if found.measure == "won" and found.difference is not None]
    clearest = sorted(contrasts, key=lambda found: 2 if found.p_uncorrected is None else found.p_uncorrected)
    return [_difference(results, contrast) for contrast in clearest[:_HEADLINES]]


def _difference(results: Results, contrast: Contrast) -> str:
    a, b = (results.games[name].measures["won"].mean or 0 for name in (contrast.a, contrast.b))
    text = f"{a:.0%} of games were won in '{contrast.a}', and {b:.0%} in '{contrast.b}'"
    if contrast.p is None:
        return f"{text}. There is no interval, because {contrast.note}."
    verdict = "more than sampling noise is likely to explain" if contrast.p < 0.05 else "within sampling noise"
    size = figure(contrast.difference, signed=True)
    p = p_value(contrast.p)
    certainty = f"95% interval {interval(contrast)}; p {p if p.startswith('<') else f'= {p}'}"
    return f"{text}: a difference of {size} ({certainty}), which is {verdict}."


def measures_table(results: Results) -> pd.DataFrame:
    def row(measure: str, condition: str, mean: Mean) -> dict[str, str]:
        return {
            "Measure": MEASURES[measure],
            "Condition": condition,
            "Mean": figure(mean.mean),
            "95% interval": f"none: {mean.note}" if mean.note else interval(mean),
            "Random guesser": figure(mean.chance),
        }

    return pd.DataFrame(
        [
            row(measure, name, found.measures[measure])
            for measure in measures_of(results)
            for name, found in results.games.items()
        ]
    )


def contrast_table(results: Results) -> pd.DataFrame:
    rows = [
        {
            "Measure": MEASURES[contrast.measure],
            "Comparison": f"{contrast.a} minus {contrast.b}",
            "Difference": figure(contrast.difference, signed=True),
            "95% interval": interval(contrast),
            "p": p_value(contrast.p),
        }
        for contrast in results.game_contrasts
    ]
    return pd.DataFrame(rows)


def attrition_table(results: Results) -> pd.DataFrame:
    """Every game that was begun, by what became of it."""
    rows = []
    for name, found in results.games.items():
        ended = found.games + found.excluded + found.abandoned + found.model_failed
        rows.append(
            {
                "Condition": name,
                "Pairs": found.pairs,
                "Boards": found.boards,
                "Games that count": found.games,
                "Abandoned": f"{found.abandoned:,} ({found.abandoned / max(ended, 1):.0%})",
                "Model failed": found.model_failed,
                "Left out": found.excluded,
                "Still in play": found.unfinished,
            }
        )
    return pd.DataFrame(rows)


def as_text(results: Results) -> list[str]:
    if not results.games:
        return []
    tables = (measures_table(results), contrast_table(results), attrition_table(results))
    shown = [table.to_string(index=False) for table in tables if len(table)]
    return [totals(results), *results.game_notes, *headlines(results), *shown, RANDOM_GUESSER, "== Single turns =="]
