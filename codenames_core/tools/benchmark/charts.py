"""The benchmark's charts. Each has a group of bars for each data set, and none mixes observations with predictions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from codenames_core.analysis.results import Mean
from codenames_core.reporting.figures import result_figures
from codenames_core.reporting.figures.on_screen import figure_of
from codenames_core.reporting.figures.plot import Plot
from codenames_core.reporting.parts import Chart
from codenames_core.tables import published
from codenames_core.tools.benchmark.results import GuesserResult, ModelAsGuesser, Result, SpymasterResult

_CORRECT = "Per clue (95% interval)"
_ENOUGH_REPEATED = 50
"""With fewer answers to repeated clues, the chart of agreement uses all the answers, and has no bar for people."""


def of_guessers(results: Sequence[GuesserResult]) -> Iterator[Chart]:
    if keyed := [result for result in results if result.chance is not None]:
        people = [replace(result.people.correct, chance=result.chance) for result in keyed]
        models = [(name, [one.correct if one else Mean() for one in each]) for name, each in _models(keyed)]
        plot = result_figures.beside_people("Correct guesses", _CORRECT, _names(keyed), [("People", people), *models])
        yield _chart("correct-guesses", plot, "People's and models' correct guesses on each data set, with chance.")

    def has_people(result: GuesserResult) -> bool:
        return result.repeated_answers >= min(_ENOUGH_REPEATED, result.answers)

    def agreement(result: GuesserResult, model: ModelAsGuesser | None) -> Mean:
        if model is None:
            return Mean()
        return model.agreement_on_repeated_clues if has_people(result) else model.agreement

    people = [
        replace(result.people.agreement if has_people(result) else Mean(), chance=result.chance_agreement)
        for result in results
    ]
    models = [(name, list(map(agreement, results, each))) for name, each in _models(results)]
    axis = "Share (95% interval)"
    series = [("Another person", people), *models]
    plot = result_figures.beside_people("Agreement with people", axis, _names(results), series)
    caption = "Where there is a bar for another person, all the bars are for repeated clues."
    yield _chart("agreement", plot, "How often another person, and each model, guesses as a person did.", caption)


def _models(results: Sequence[GuesserResult]) -> list[tuple[str, Sequence[ModelAsGuesser | None]]]:
    baselines = dict.fromkeys(name for result in results for name in result.baselines)
    return [
        (f"{results[0].name} (model)", [result.model for result in results]),
        *((f"{name} (our baseline)", [result.baselines.get(name) for result in results]) for name in baselines),
    ]


def of_spymasters(results: Sequence[SpymasterResult]) -> Iterator[Chart]:
    clues = f"{results[0].name}'s clues"
    if seen := [result for result in results if result.observed.tasks]:
        series = [
            ("People's clues", [replace(result.observed.people, chance=result.chance) for result in seen]),
            (clues, [result.observed.model for result in seen]),
        ]
        plot = result_figures.beside_people("Correct guesses, observed", _CORRECT, _names(seen), series)
        caption = "What real guessers scored, in the tasks where a person gave the model's clue too."
        yield _chart("observed", plot, "Real guessers' scores on people's clues and on the model's.", caption)
    if judged := [result for result in results if result.predicted.tasks]:
        series = [
            ("People's clues", [replace(result.predicted.people, chance=result.chance) for result in judged]),
            (clues, [result.predicted.model for result in judged]),
        ]
        plot = result_figures.beside_people("Correct guesses, predicted", _CORRECT, _names(judged), series)
        warned = plot.with_warnings(["A MODEL's predictions, not people's answers"])
        caption = (
            "For the other tasks. The intervals leave out the judge's own error. The tables below give that, "
            "and the most that the judge would grant the model's clues."
        )
        yield _chart("predicted", warned, "What the judge predicts for people's clues and for the model's.", caption)


def _names(results: Sequence[Result]) -> list[str]:
    return [result.data.removeprefix(published.PREFIX) for result in results]


def _chart(name: str, plot: Plot, description: str, caption: str = "") -> Chart:
    return Chart(f"benchmark-{name}", description, lambda: figure_of(plot), caption)
