"""The figure of a study's results."""

from collections.abc import Sequence

import plotly.graph_objects as go

from codenames_core.analysis import numbers
from codenames_core.analysis.comparisons import Mean
from codenames_core.analysis.plotting import AMBER, BLUE, GREY, INK, label, new_figure
from codenames_core.analysis.results import Results
from codenames_core.game.measures import measure_called
from codenames_core.reporting.prose_numbers import interval


def _gap(above: float | None, below: float | None) -> float | str:
    """Plotly draws a missing error as an error of zero, but skips one that is not a number."""
    return "none" if above is None or below is None else above - below


def with_intervals(means: Sequence[Mean]) -> dict[str, object]:
    """For a bar chart of these means."""
    return {
        "error_y": {
            "array": [_gap(m.high, m.mean) for m in means],
            "arrayminus": [_gap(m.mean, m.low) for m in means],
            "color": INK,
            "thickness": 2,
            "width": 7,
        },
        "hovertext": [f"{numbers.figure(m.mean)} (95% interval {interval(m)})" for m in means],
        "hoverinfo": "text+name",
    }


def against_chance(results: Results, beside: Sequence[Results] = ()) -> go.Figure:
    """Each condition's mean with its 95% interval, the chance line, and other guessers beside them."""
    measure = measure_called(results.measure)
    names = list(results.conditions)
    title = f"Average {measure.label.lower()}" + ("" if measure.is_reply else " against chance")
    figure = new_figure(title, results.origin)
    series = [results, *(other for other in beside if other.conditions)]
    width = min(0.7 / len(series), 0.45)

    def centre(index: int, place: int) -> float:
        return index + (place - (len(series) - 1) / 2) * width

    def means_of(guesser_results: Results) -> list[Mean]:
        conditions = guesser_results.conditions
        return [conditions[name].measures[measure.name] if name in conditions else Mean() for name in names]

    for place, guesser_results in enumerate(series):
        means = means_of(guesser_results)
        figure.add_bar(
            name=label(guesser_results.who, 60),
            x=[centre(index, place) for index in range(len(names))],
            y=[m.mean for m in means],
            width=width * 0.92,
            marker={
                "color": GREY if place else BLUE,
                "pattern": {"shape": "/\\x."[(place - 1) % 4] if place else ""},
            },
            **with_intervals(means),
        )
    levels = [m.chance for m in means_of(results)]
    is_one_level = len({numbers.figure(level) for level in levels}) == 1
    figure.add_scatter(
        name=f"Chance ({numbers.figure(levels[0])})" if is_one_level else "Chance",
        x=[index + side for index in range(len(names)) for side in (-0.5, 0.5)],
        y=[level for level in levels for _ in range(2)],
        mode="lines",
        line={"color": AMBER, "dash": "dash", "width": 2.5},
        hoverinfo="y+name",
        visible=not measure.is_reply,
    )
    for place, guesser_results in enumerate(series):  # a guesser that picks another number of words has another chance
        differs = [
            (index, mean.chance)
            for index, mean in enumerate(means_of(guesser_results))
            if mean.chance and numbers.figure(mean.chance) != numbers.figure(levels[index])
        ]
        if differs:
            figure.add_scatter(
                name=label(f"Chance for {guesser_results.who}", 60),
                x=[centre(index, place) for index, _ in differs],
                y=[level for _, level in differs],
                mode="markers",
                marker={"color": AMBER, "symbol": "diamond", "size": 11},
            )
    figure.update_layout(barmode="overlay", showlegend=True)
    figure.update_xaxes(
        tickvals=list(range(len(names))),
        ticktext=[label(name, 40) for name in names],
        range=[-0.5, len(names) - 0.5],
        title="Clues",
        showgrid=False,
        zeroline=False,
    )
    figure.update_yaxes(title=f"{measure.label} per clue (95% interval)", rangemode="tozero")
    return figure
