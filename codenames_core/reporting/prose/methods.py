"""A methods paragraph, filled in from a study: its materials, its procedure, and how the figures were made."""

import json
from collections.abc import Iterator
from importlib.metadata import version
from typing import Any

import pandas as pd

from codenames_core.analysis import Results, notes
from codenames_core.analysis.results import Analysis, AnswerAnalysis, GameAnalysis
from codenames_core.errors import count
from codenames_core.game.measures import WON_OF_BEGUN
from codenames_core.protocol import REASON_PREFIX
from codenames_core.protocol.preregistration import Standing
from codenames_core.reporting.context import StudyContext
from codenames_core.reporting.prose import design
from codenames_core.reporting.prose.design import PAST
from codenames_core.reporting.prose.notes import worded
from codenames_core.reporting.prose.result_tables import who
from codenames_core.tables import flags

_SIGNS = {
    "automated": "signs of an automated browser",
    "copied": "copying of the board or clue",
    "pasted": "pasting",
    "left_tab": "leaving the tab",
    "lost_focus": "use of another window",
}
_NAMED_CONDITIONS = 8


def of_study(
    results: Results, study: StudyContext, people: pd.DataFrame, boards: pd.DataFrame, clues: pd.DataFrame
) -> str:
    protocol = study.protocol
    if results.of_games:
        what_happened = _games(study, results.of_games[0], people)
    else:
        what_happened = [
            _boards(boards),
            *design.language(protocol, PAST),
            *_sources_of_clues(clues[clues["status"] == "approved"]),
            *design.conditions(protocol, PAST),
            *_guessers(study, results.of_answers[0], people),
        ]
    return " ".join([*what_happened, of_analysis(results)])


def of_analysis(results: Results) -> str:
    """How the figures were made, which is all that can be said of a pool."""
    software = f"The analysis used Codenames Lab {version('codenames-lab')}."
    return " ".join([*_estimates(results.main), *_tests(results), *_against_the_plan(results.standing), software])


# The analysis


def _estimates(analysis: Analysis) -> Iterator[str]:
    if analysis.unit == "answer":
        yield from design.measure_of_answers(analysis.definition(), PAST)
    yield from (worded(note) for note in analysis.notes if isinstance(note, notes.StoppedAtMiss))
    yield from design.statistics(analysis.unit, PAST)
    if any(mean.is_near_end for mean in analysis.means().values()):
        yield design.means_near_an_end(PAST)
    if any(WON_OF_BEGUN in condition.measures for condition in analysis.conditions.values()):
        yield design.games_cut_short(PAST)


def _tests(results: Results) -> Iterator[str]:
    analysis = results.main
    planned = analysis.on_headline(analysis.planned)
    if planned:
        yield design.planned_comparisons(len(planned), PAST)
    if any(contrast.equivalence for contrast in planned):
        yield design.equivalence(PAST)
    if analysis.effects:
        yield design.effects_of_factors(PAST)
    for split in results.splits:
        yield design.split(split.column, split.exploratory, PAST)
        if any(tests.trend for tests in split.tests.values()):
            yield f"The trend over {split.column} was a least-squares slope."
    yield from (worded(note) for note in (*results.notes, *analysis.notes) if note.is_in_methods)


def _against_the_plan(standing: Standing) -> Iterator[str]:
    if frozen := standing.preregistration:
        yield f"The design and the analysis were fixed on {frozen.frozen_on}, before the first answer."
    if standing.departures:
        yield "The study departed from its plan as follows."
        yield from standing.departures
    if standing.interim:
        yield "These are interim results."


# Boards, clues and guessers


def _sizes(column: "pd.Series[str]") -> str:
    sizes = column.str.count(r"\|") + (column != "")
    return _span(sizes)


def _span(numbers: "pd.Series[int]") -> str:
    return str(numbers.min()) if numbers.nunique() == 1 else f"{numbers.min()} to {numbers.max()}"


def _boards(boards: pd.DataFrame) -> str:
    key = [f"{_sizes(boards[owner])} {owner}" for owner in ("team", "opponent", "assassin") if boards[owner].any()]
    parts = f" ({', '.join(key)}; any others were neutral)" if key else ""
    distinct = boards["board_id"].nunique()
    sets = len(boards.loc[boards["targets"] != "", ["board_id", "targets"]].drop_duplicates())
    with_sets = f", with {sets:,} sets of targets among them" if sets > distinct else ""
    return f"The study had {count(distinct, 'board')} of {_sizes(boards['words'])} words{parts}{with_sets}."


def _sources_of_clues(clues: pd.DataFrame) -> list[str]:
    by_condition = clues.groupby("condition")
    if by_condition.ngroups <= _NAMED_CONDITIONS:
        return [_clues(str(name), given) for name, given in by_condition]
    return [
        f"There were {by_condition.ngroups} conditions, with {_span(by_condition.size())} clues each.",
        f"Each clue was for {_words(clues)}, and the table of clues gives its source.",
    ]


def _words(clues: pd.DataFrame) -> str:
    numbers = _span(clues["number"])
    return "1 word" if numbers == "1" else f"{numbers} words"


def _clues(condition: str, clues: pd.DataFrame) -> str:
    details = [json.loads(cell or "{}") for cell in clues["clue_details"]]
    givers = set(clues["clue_giver"]) - {""}
    if all("method" in record for record in details):
        source = _model_source(details)
    elif givers == {"researcher"}:
        source = " from the researcher"
    elif (clues["clue_origin"] == "model").all():
        source = " from a model"
    else:
        source = f" from {count(len(givers), 'clue-giver')}" if givers else ""
    return f"Condition '{condition}' had {count(len(clues), 'clue')}, each for {_words(clues)}{source and ','}{source}."


def _model_source(details: list[dict[str, Any]]) -> str:
    setups = {str([record.get("method"), record.get("parameters"), record.get("vectors")]) for record in details}
    if len(setups) > 1:
        names = sorted({str(record["method"]) for record in details})
        return f" from several models or settings ({', '.join(names)})"
    first = details[0]
    source = f" from the model spymaster {design.model_with_settings(first['method'], first.get('parameters', {}))}"
    if "vectors" in first:
        source += f" on the vectors {first['vectors']}"
    if fallbacks := sum(bool(record.get("fallback")) for record in details):
        source += f". For {fallbacks} of them, no clue met the method's own standard, so it gave its next best"
    return source


def _guessers(study: StudyContext, analysis: AnswerAnalysis, people: pd.DataFrame) -> Iterator[str]:
    if analysis.origin != "human":
        yield f"The answers did not come from people. Their source was: {who(analysis)}."
    elif study.kind == "imported":
        yield "The answers were collected elsewhere and imported."
    else:
        yield from design.recruiting(study.protocol, PAST)
        yield _arrivals(int((people["role"] != "giver").sum()))
        yield from design.guessing(study.protocol, PAST)
        yield from design.questions(study.protocol, PAST)
    yield from _checks(study, people)
    if analysis.excluded:
        reasons = [f"{count(answers, 'answer')} ({reason})" for reason, answers in analysis.excluded.items()]
        yield f"We left out {design.series(reasons)}."
    guessers = f" from {count(analysis.participants, 'guesser')}" if analysis.participants else ""
    yield f"We analysed {count(analysis.answers, 'answer')}{guessers}."


def _arrivals(people: int) -> str:
    return f"In all, {count(people, 'person', 'people')} opened the study."


def _checks(study: StudyContext, people: pd.DataFrame) -> Iterator[str]:
    """What was looked for and which rules were set, whether or not they caught anyone."""
    protocol = study.protocol
    if study.kind == "collected":
        yield from design.checks(protocol, PAST)
        found = [
            f"{_SIGNS[sign]} ({count(int(people[flags.COLUMNS[sign]].gt(0).sum()), 'person', 'people')})"
            for sign in _SIGNS
            if sign in study.recorded_flags
        ]
        yield f"The page recorded {design.series(found)}."
        yield "These flags did not affect pay, and excluded nobody unless a rule said so."
    if study.kind == "collected" or protocol.exclusions.rules:
        yield from design.exclusion_rules(protocol, PAST)
    if protocol.exclusions.rules:
        caught = int(people["excluded"].str.startswith(REASON_PREFIX).sum())
        yield f"The rules excluded {count(caught, 'person', 'people')}."


# Whole games


def _games(study: StudyContext, analysis: GameAnalysis, people: pd.DataFrame) -> list[str]:
    protocol, conditions = study.protocol, analysis.conditions.values()
    rules = ", ".join(sorted({found.rules for found in conditions}))
    sentences = [f"Whole games were played by the rules '{rules}'.", *design.language(protocol, PAST)]
    if analysis.origin != "human":
        sentences.append("No person played in them.")
    elif protocol.games:
        sentences += [*design.recruiting(protocol, PAST), _arrivals(len(people)), *design.playing(protocol, PAST)]
        if alone := int((people["state"] == "no_partner").sum()):
            sentences.append(f"{count(alone, 'person', 'people')} found no partner.")
        sentences += design.questions(protocol, PAST)
    else:
        sentences.append("They were collected elsewhere and imported.")
    sentences += _checks(study, people)
    others = {"abandoned": "abandoned", "model_failed": "ended by a model's failure", "excluded": "excluded"}
    counts = {said: sum(getattr(found, name) for found in conditions) for name, said in others.items()}
    if left_out := [f"{count(games, 'game')} ({said})" for said, games in counts.items() if games]:
        sentences.append(f"We left out {design.series(left_out)}.")
    played = count(sum(found.games for found in conditions), "game")
    return [*sentences, f"We analysed {played} played to the end."]
