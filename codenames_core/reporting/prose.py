"""Results in plain sentences and small tables, the same on the page and on the command line."""

import pandas as pd

from codenames_core.analysis.comparisons import Contrast
from codenames_core.analysis.numbers import figure
from codenames_core.analysis.results import Results
from codenames_core.errors import count
from codenames_core.game.measures import MEASURES, measure_called
from codenames_core.reporting import game_prose
from codenames_core.reporting.prose_numbers import interval, p_value


def totals(results: Results) -> str:
    who = {
        "human": count(results.participants, "person", "people"),
        "simulated": count(results.participants, "simulated guesser"),
        "model": f"the model guesser {results.guesser}".strip(),
    }[results.origin]
    text = f"{count(results.answers, 'answer')} from {who} on {count(results.boards, 'board')}."
    if results.excluded:
        reasons = ", ".join(f"{reason} ({n:,})" for reason, n in results.excluded.items())
        text += f" Left out: {reasons}."
    return text


def difference(results: Results, contrast: Contrast) -> str:
    """One contrast as a sentence."""
    if contrast.difference is None:
        return f"'{contrast.a}' and '{contrast.b}' cannot be compared: {contrast.note}."
    who = {"human": "People", "simulated": "Simulated guessers", "model": "The model guesser"}[results.origin]
    measure = measure_called(contrast.measure)
    if measure.name == "correct":
        direction = "more" if contrast.difference >= 0 else "fewer"
        size = f"made {figure(abs(contrast.difference))} {direction} correct guesses"
    elif measure.is_reply:
        direction = "higher" if contrast.difference >= 0 else "lower"
        size = f"replied {figure(abs(contrast.difference))} {direction} to '{contrast.measure}'"
    else:
        direction = "higher" if contrast.difference >= 0 else "lower"
        size = f"scored {figure(abs(contrast.difference))} {direction} on '{measure.label.lower()}'"
    text = f"{who} {size} per clue with '{contrast.a}' clues than with '{contrast.b}' clues"
    if contrast.p is None:
        return f"{text}. There is no interval, because {contrast.note}."
    p = p_value(contrast.p)
    if not p.startswith("<"):
        p = f"= {p}"
    corrected = f", corrected for {len(results.contrasts)} comparisons" if len(results.contrasts) > 1 else ""
    verdict = (
        "That is more than sampling noise is likely to explain" if contrast.p < 0.05 else "That could be sampling noise"
    )
    return (
        f"{text} (difference {figure(contrast.difference, signed=True)}, 95% interval {interval(contrast)}; "
        f"p {p}{corrected}). {verdict}."
    )


def scope(results: Results) -> str:
    """What the intervals do and do not generalise to."""
    guessers = "other guessers recruited the same way and " if results.origin == "human" else ""
    sentences = [f"The intervals generalise to {guessers}other boards dealt the same way."]
    if all(condition.measures[results.measure].low is None for condition in results.conditions.values()):
        return "Without intervals, these means describe only the answers at hand."
    if results.origin != "human":
        sentences.append("They say nothing about how people would guess.")
    groups: dict[str, list[str]] = {}
    for name, condition in results.conditions.items():
        if condition.clue_origin == "model":
            meaning = "come from a fixed method, and say nothing about models in general"
        elif condition.clue_origin != "human":
            several = "from several givers, so the result extends to other givers like them"
            reach = several if condition.clue_givers > 1 else "so the result is about their source alone"
            meaning = f"are of unknown or mixed origin, {reach}"
        elif condition.clue_givers > 1:
            meaning = "come from several givers, so the result extends to other givers like them"
        elif condition.clue_givers == 1:
            meaning = "come from one giver, so the result is about that giver and not about human clues in general"
        else:
            meaning = "name no giver, so the result may not extend to other givers"
        groups.setdefault(meaning, []).append(f"'{name}'")
    sentences += [f"The clues of {', '.join(names)} {meaning}." for meaning, names in groups.items()]
    return " ".join(sentences)


def headline_table(results: Results) -> pd.DataFrame:
    rows = []
    for name, condition in results.conditions.items():
        mean = condition.measures[results.measure]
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
    return table.iloc[:, :4] if measure_called(results.measure).is_reply else table


def contrast_table(results: Results) -> pd.DataFrame:
    rows = [
        {
            "Comparison": f"{contrast.a} minus {contrast.b}",
            "Difference": figure(contrast.difference, signed=True),
            "95% interval": interval(contrast),
            "Effect size": figure(contrast.effect_size),
            "p": p_value(contrast.p),
        }
        for contrast in results.contrasts
    ]
    return pd.DataFrame(rows)


def exclusions_table(results: Results, with_excluded: Results) -> pd.DataFrame:
    """The headline as analysed, beside the same with every stored answer."""

    def column(version: Results) -> dict[str, str]:
        cells = {}
        for name, condition in version.conditions.items():
            mean = condition.measures[version.measure]
            cells[name] = f"{figure(mean.mean)} ({interval(mean)})"
        for contrast in version.contrasts:
            size = figure(contrast.difference, signed=True)
            cells[f"{contrast.a} minus {contrast.b}"] = f"{size} ({interval(contrast)}), p {p_value(contrast.p)}"
        return cells

    analysed, everything = column(results), column(with_excluded)
    return pd.DataFrame(
        [(name, analysed.get(name, "n/a"), cell) for name, cell in everything.items()],
        columns=[
            measure_called(results.measure).label,
            f"As analysed ({count(results.answers, 'answer')})",
            f"With nobody left out ({count(with_excluded.answers, 'answer')})",
        ],
    )


def measures_table(results: Results) -> pd.DataFrame:
    rows = []
    for measure in MEASURES.values():
        for name, condition in results.conditions.items():
            mean = condition.measures[measure.name]
            rows.append(
                {
                    "Measure": measure.label,
                    "Condition": name,
                    "Mean": figure(mean.mean),
                    "95% interval": interval(mean),
                    "Chance": figure(mean.chance),
                }
            )
    return pd.DataFrame(rows)


def as_text(results: Results) -> str:
    """Everything, for a terminal."""
    parts = [*game_prose.as_text(results), totals(results), *results.notes]
    if results.conditions:
        parts += [
            f"{measure_called(results.measure).label}\n{headline_table(results).to_string(index=False)}",
            *(difference(results, contrast) for contrast in results.contrasts),
            scope(results),
            measures_table(results).to_string(index=False),
        ]
    parts += [f"== {other.who} ==\n\n{as_text(other)}" for other in results.others]
    return "\n\n".join(parts)


def meanings_table() -> pd.DataFrame:
    rows = [(measure.label, measure.meaning) for measure in MEASURES.values()]
    chance = (
        "Chance",
        "What picking at random scores by the same rule on the same boards, worked out exactly",
    )
    return pd.DataFrame([*rows, chance], columns=["Measure", "Meaning"])
