"""Results as small tables, and the sentences that say whose they are and how far they reach."""

from collections.abc import Mapping, Sequence

import pandas as pd

from codenames_core.analysis import Split
from codenames_core.analysis.results import Analysis, AnswerAnalysis, Contrast, GameAnalysis, Mean, Trend
from codenames_core.errors import count
from codenames_core.game import GAME_MEASURES, MEASURES
from codenames_core.game.measures import WON_OF_BEGUN
from codenames_core.reporting.prose import design, findings
from codenames_core.reporting.prose.notes import worded
from codenames_core.reporting.prose.numbers import figure, interval, p_value

MANY_CONDITIONS = 8
"""More than this get a dot plot and a summary."""
CHANCE = {"answer": "Chance", "game": "Random guesser"}
_GAMES_OF = {"human": "Games with people", "simulated": "Simulated games", "model": "Games between models"}
_SCOPE_OF_GAMES = (
    "The intervals show what to expect from other pairs recruited the same way, on other boards dealt the same way. "
    "Turns are counted in lost games as well as won ones. "
    "The random guesser, shown for comparison, ignores the clue and keeps picking until it misses."
)


def has_many_conditions(analysis: Analysis) -> bool:
    return len(analysis.conditions) > MANY_CONDITIONS


def shown_order(analysis: Analysis, measure: str = "") -> list[str]:
    """The conditions' names. Many are sorted by their means, the highest first."""
    means = analysis.means(measure)
    if not has_many_conditions(analysis):
        return list(means)
    return sorted(means, key=lambda name: (means[name].mean is None, -(means[name].mean or 0)))


def who(analysis: Analysis) -> str:
    """Whose answers or games they are, as a heading."""
    if isinstance(analysis, AnswerAnalysis):
        return guessers_called(analysis.origin, analysis.guesser)
    return _GAMES_OF[analysis.origin]


def guessers_called(origin: str, guesser: str) -> str:
    if origin == "human":
        return "People"
    label = "Simulated guessers" if origin == "simulated" else "Model guesser"
    return f"{label} ({guesser})" if guesser else label


def _analysed(analysis: Analysis) -> int:
    """How many answers, or games."""
    if isinstance(analysis, GameAnalysis):
        return sum(condition.games for condition in analysis.conditions.values())
    assert isinstance(analysis, AnswerAnalysis)
    return analysis.answers


def totals(analysis: Analysis) -> str:
    if isinstance(analysis, GameAnalysis):
        games = count(_analysed(analysis), "game was", "games were")
        return f"{games} played to the end, in {count(len(analysis.conditions), 'condition')}."
    assert isinstance(analysis, AnswerAnalysis)
    source = {
        "human": count(analysis.participants, "person", "people"),
        "simulated": count(analysis.participants, "simulated guesser"),
        "model": f"the model guesser {analysis.guesser}".strip(),
    }[analysis.origin]
    text = f"{count(analysis.answers, 'answer')} from {source} on {count(analysis.boards, 'board')}."
    if analysis.excluded:
        reasons = ", ".join(f"{reason} ({n:,})" for reason, n in analysis.excluded.items())
        text += f" Left out: {reasons}."
    return text


def scope(analysis: Analysis) -> str:
    """What the intervals do and do not generalise to."""
    if not isinstance(analysis, AnswerAnalysis):
        return _SCOPE_OF_GAMES
    if all(mean.low is None for mean in analysis.means().values()):
        return "Without intervals, these means describe only the answers at hand."
    guessers = "from other guessers recruited the same way, " if analysis.origin == "human" else ""
    sentences = [f"The intervals show what to expect {guessers}on other boards dealt the same way."]
    if analysis.origin != "human":
        sentences.append("They say nothing about how people would guess.")
    groups: dict[str, list[str]] = {}
    for name, condition in analysis.conditions.items():
        if condition.clue_origin == "model":
            meaning = "come from one method, so the result is about that method and not about models in general"
        elif condition.clue_origin != "human":
            several = "They have several givers, so the result extends to other givers like them"
            reach = several if condition.clue_givers > 1 else "The result is about their source alone"
            meaning = f"may come from people or from models. {reach}"
        elif condition.clue_givers > 1:
            meaning = "come from several givers, so the result extends to other givers like them"
        elif condition.clue_givers == 1:
            meaning = "come from one giver, so the result is about that giver and not about human clues in general"
        else:
            meaning = "have no recorded giver, so the result may not extend to other givers"
        groups.setdefault(meaning, []).append(f"'{name}'")
    for meaning, names in groups.items():
        listed = count(len(names), "condition") if len(names) > MANY_CONDITIONS else design.series(names)
        sentences.append(f"The clues of {listed} {meaning}.")
    return " ".join(sentences)


def headline_table(analysis: AnswerAnalysis) -> pd.DataFrame:
    rows = []
    for name in shown_order(analysis):
        condition = analysis.conditions[name]
        mean = condition.measures[analysis.measure]
        rows.append(
            {
                "Condition": name,
                "Answers": f"{condition.answers:,}",
                "Mean": figure(mean.mean),
                "95% interval": interval(mean),
                "Chance": figure(mean.chance),
                "Effect size": figure(mean.effect_size),
                "p against chance": p_value(mean.p),
            }
        )
    table = pd.DataFrame(rows)
    return table.iloc[:, :4] if analysis.definition().is_reply else table


def headline_versions(versions: Mapping[str, Analysis]) -> pd.DataFrame:
    """The headline's means and contrasts, with a column for each choice of who counts."""
    columns = {}
    for title, version in versions.items():
        cells = {name: f"{figure(mean.mean)} ({interval(mean)})" for name, mean in version.means().items()}
        pairs = () if has_many_conditions(version) else version.pairs
        for contrast in version.on_headline(version.planned or version.effects or pairs):
            size = figure(contrast.difference, signed=True)
            cells[findings.label(contrast)] = f"{size} ({interval(contrast)}), p {p_value(contrast.p)}"
        columns[f"{title} ({count(_analysed(version), version.unit)})"] = cells
    rows = dict.fromkeys(row for cells in reversed(columns.values()) for row in cells)
    table = pd.DataFrame(columns, index=list(rows), dtype=object).fillna("n/a")
    return table.rename_axis(version.definition().label).reset_index()


def measures_table(analysis: Analysis) -> pd.DataFrame:
    """Every measure in every condition. Of games, only those that they define, with both shares won first."""
    measures = list(MEASURES)
    if analysis.unit == "game":
        estimated = next(iter(analysis.conditions.values())).measures
        measures = [name for name in estimated if name == WON_OF_BEGUN or analysis.has_means(name)]
        measures.sort(key=lambda name: name not in ("won", WON_OF_BEGUN))
    return pd.DataFrame(
        {
            "Measure": analysis.definition(measure).label,
            "Condition": condition,
            "Mean": figure(mean.mean),
            "95% interval": _interval_or_why_not(mean),
            CHANCE[analysis.unit]: figure(mean.chance),
        }
        for measure in measures
        for condition, mean in analysis.means(measure).items()
    )


def meanings_table() -> pd.DataFrame:
    rows = [(measure.label, measure.meaning) for measure in MEASURES.values()]
    chance = (
        "Chance",
        "The exact average score of someone who picks at random, by the same rule and on the same boards",
    )
    return pd.DataFrame([*rows, chance], columns=["Measure", "Meaning"])


def contrasts_table(analysis: Analysis, contrasts: Sequence[Contrast]) -> pd.DataFrame:
    """A row for each contrast, with only the columns that some row fills."""
    of_games = analysis.unit == "game"
    rows = [
        {
            "Measure": GAME_MEASURES[contrast.measure].label if of_games else "",
            "Comparison": findings.label(contrast),
            "Difference": figure(contrast.difference, signed=True),
            "95% interval": interval(contrast),
            "Effect size": "" if of_games or contrast.effect_size is None else figure(contrast.effect_size),
            "p": p_value(contrast.p),
            "Margin": f"{contrast.equivalence.margin:g}" if contrast.equivalence else "",
            "p of equivalence": p_value(contrast.equivalence.p) if contrast.equivalence else "",
            "Note": worded(contrast.note),
        }
        for contrast in contrasts
    ]
    filled = pd.DataFrame(rows)
    return filled.loc[:, (filled != "").any()]


def attrition_table(analysis: GameAnalysis) -> pd.DataFrame:
    """Every game that was begun, by what became of it."""
    rows = []
    for name, found in analysis.conditions.items():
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


def slopes_table(trend: Trend) -> pd.DataFrame:
    return pd.DataFrame(
        {"Condition": name, "Slope": figure(one.slope, signed=True), "95% interval": interval(one), "p": p_value(one.p)}
        for name, one in trend.conditions.items()
    )


def groups_with_means(split: Split) -> dict[str, Analysis]:
    """By level: the analysis of each group that has a mean in some condition."""
    analyses = {level: group.first(split.unit) for level, group in split.groups.items()}
    return {level: analysis for level, analysis in analyses.items() if analysis.has_means()}


def groups_table(split: Split) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Group": level,
            "Condition": condition,
            **{heading: f"{size:,}" for heading, size in _sizes(group, condition).items()},
            "Share won" if group.unit == "game" else "Mean": figure(mean.mean),
            "95% interval": _interval_or_why_not(mean),
            "Chance": figure(mean.chance),
        }
        for level, group in groups_with_means(split).items()
        for condition, mean in group.means().items()
    )


def _sizes(group: Analysis, condition: str) -> dict[str, int]:
    if isinstance(group, GameAnalysis):
        return {"Games": group.conditions[condition].games, "Pairs": group.conditions[condition].pairs}
    assert isinstance(group, AnswerAnalysis)
    return {"Answers": group.conditions[condition].answers, "Guessers in the group": group.participants}


def _interval_or_why_not(mean: Mean) -> str:
    return f"none: {worded(mean.note)}" if mean.note else interval(mean)
