"""The benchmark's outcome in words, tables and charts, for the page, the report and the terminal alike."""

from collections.abc import Iterator, Sequence

import pandas as pd

from codenames_core.analysis.results import Mean
from codenames_core.errors import count
from codenames_core.language import listed, shown
from codenames_core.reporting.parts import Folded, Part, Section, Table, Text
from codenames_core.reporting.prose.numbers import figure, interval
from codenames_core.tools.benchmark import charts
from codenames_core.tools.benchmark.results import GuesserResult, ModelAsGuesser, SpymasterResult

_ABOUT_GUESSERS = (
    "Agreement is the share of a person's guesses that the guesser made too. People can be compared with each other "
    "only on repeated clues, which several of them answered. Brackets hold 95% intervals over boards."
)
_ABOUT_THE_LISTENER = (
    "Our listener was fitted on most boards of connector, alignment and cultural-codes, which flatters it there."
)
_ABOUT_SPYMASTERS = (
    "A task is a board with its targets, and the judge is a model of how people guess. The clues that a person gave "
    "too are not a fair sample of a model's, so they alone decide nothing. Brackets hold 95% intervals over boards."
)


def sections_of(results: Sequence[GuesserResult | SpymasterResult]) -> list[Section]:
    guessers = [result for result in results if isinstance(result, GuesserResult)]
    spymasters = [result for result in results if isinstance(result, SpymasterResult)]
    if guessers:
        findings = [Text(_guessers_finding(result), "finding") for result in guessers]
        overview: list[Part] = [*findings, *charts.of_guessers(guessers), Text(_ABOUT_GUESSERS, "aside")]
        if any(result.credit for result in guessers):
            overview.append(Text(_ABOUT_THE_LISTENER, "aside"))
    else:
        findings = [Text(_spymasters_finding(result), "finding") for result in spymasters]
        overview = [*findings, *charts.of_spymasters(spymasters), Text(_ABOUT_SPYMASTERS, "aside")]
    overview.append(Text(_settings(results[0]), "aside"))
    return [Section("", overview), *map(_details, results)]


def _settings(result: GuesserResult | SpymasterResult) -> str:
    """What the model ran with, since a report travels without its command."""
    listed_parameters = ", ".join(f"{name}={value}" for name, value in result.parameters.items())
    with_parameters = f"{result.name} ran with {listed_parameters}." if listed_parameters else ""
    return f"{with_parameters} It read {result.vectors}.".strip() if result.vectors else with_parameters


def _details(result: GuesserResult | SpymasterResult) -> Section:
    parts: list[Part] = [Text(f"{count(result.answers, 'answer')} of people, on {count(result.boards, 'board')}.")]
    parts += [_guessers_table(result)] if isinstance(result, GuesserResult) else _spymasters_parts(result)
    parts += [Text(note, "caution" if note.startswith("Caution") else "aside") for note in result.notes]
    return Section(result.data, [*parts, Text(result.credit, "aside")])


def _cell(mean: Mean, signed: bool = False) -> str:
    return figure(mean.mean, signed) + ("" if mean.low is None else f" ({interval(mean)})")


def _guessers_finding(result: GuesserResult) -> str:
    model, people = result.model, result.people
    start = f"On {result.data}, {result.name}"
    if people.correct.mean is None:
        return f"{start} makes {model.agreement.mean:.0%} of people's guesses. This data has no key to score them by."
    endings = {"better": "It does better.", "worse": "It does worse.", "undecided": "That gap could be luck."}
    ending = "There are too few boards to compare them." if model.difference.low is None else endings[result.verdict]
    return f"{start} gets {figure(model.correct.mean)} right, and people {figure(people.correct.mean)}. {ending}"


def _guessers_table(result: GuesserResult) -> Table:
    def of_model(name: str, model: ModelAsGuesser) -> list[str]:
        agreements = _cell(model.agreement), _cell(model.agreement_on_repeated_clues)
        return [name, _cell(model.correct), _cell(model.difference, signed=True), *agreements]

    people = result.people
    rows = []
    if result.repeated_answers or result.chance is not None:
        rows.append(["People", _cell(people.correct), "", "", _cell(people.agreement)])
    if result.repeated_answers:
        rows.append(["The majority of the other people", "", "", "", _cell(people.majority_agreement)])
    rows.append(of_model(f"{result.name} (model)", result.model))
    rows += [of_model(f"{name} (our baseline)", model) for name, model in result.baselines.items()]
    rows.append(["Chance", figure(result.chance), "", figure(result.chance_agreement), ""])
    repeated = f"On repeated clues ({count(result.repeated_answers, 'answer')})"
    table = pd.DataFrame(rows, columns=["Guesser", "Correct guesses", "Minus people's", "Agreement", repeated])
    if people.correct.mean is None:
        table = table.drop(columns=["Correct guesses", "Minus people's"])
    return Table(table if result.repeated_answers else table.drop(columns=repeated))


def _spymasters_finding(result: SpymasterResult) -> str:
    start = f"On {result.data},"
    if result.observed.tasks == result.tasks:
        how = "no clearly better or worse" if result.verdict == "undecided" else result.verdict
        return f"{start} people gave all of {result.name}'s clues too. Real guessers did {how} on those than on all."
    if result.judge.margin is None or result.predicted.difference.low is None:
        return f"{start} too few boards could be judged to compare {result.name} with people."
    if result.verdict == "undecided":
        return f"{start} the judge cannot tell {result.name} from people: the difference may be within its error."
    return (
        f"{start} the judge predicts that {result.name}'s own clues do {result.verdict} than people's, by more than "
        "its error. Only a study can show that they do."
    )


def _spymasters_parts(result: SpymasterResult) -> Iterator[Part]:
    observed, predicted, judge = result.observed, result.predicted, result.judge
    model = f"{result.name}'s"
    if observed.tasks:
        rows = [
            ["People's", _cell(observed.people), ""],
            [model, _cell(observed.model), _cell(observed.difference, True)],
        ]
        yield Table(
            pd.DataFrame(rows, columns=["Clues", "Real guessers' correct guesses", "Minus people's"]),
            f"Observed: a person gave the same clue in {observed.tasks:,} of {count(result.tasks, 'task')}",
        )
    else:
        yield Text(f"No person gave any of {model} clues, so no real guesser has answered them.")
    if predicted.tasks:
        generous = _cell(predicted.model_as_a_person), _cell(predicted.difference_as_a_person, True)
        rows = [
            ["People's", _cell(predicted.people), ""],
            [model, _cell(predicted.model), _cell(predicted.difference, True)],
            [f"{model}, rated as generously as people's", *generous],
        ]
        yield Table(
            pd.DataFrame(rows, columns=["Clues", "Predicted correct guesses", "Minus people's"]),
            f"Predicted by a model: {count(predicted.tasks, 'task')} where nobody gave its clue",
        )
    needs = f" A verdict needs a difference of more than {figure(judge.margin)}." if judge.margin else ""
    yield Text(
        f"On people's clues the judge predicts {figure(judge.predicted.mean)}, and real guessers scored "
        f"{figure(result.people.correct.mean)}. Its error is {_cell(judge.error, True)}.{needs} "
        f"Chance is {figure(result.chance)}."
    )
    yield Text(
        f"The judge is our listener, on {judge.vectors}. It credits a person's clue with links that it cannot see. "
        "A verdict must hold both with and without that credit for the model.",
        "aside",
    )
    yield Folded("The model's clues", [_clues_table(result)])


def _clues_table(result: SpymasterResult) -> Table:
    rows = [
        [
            clue["board_id"],
            listed(clue["targets"], result.language),
            shown(clue["clue"], result.language),
            *("" if clue[kind] is None else figure(clue[kind]) for kind in ("observed", "predicted")),
        ]
        for clue in result.clues
    ]
    return Table(pd.DataFrame(rows, columns=["Board", "Targets", "Clue", "Observed", "Predicted"]))
