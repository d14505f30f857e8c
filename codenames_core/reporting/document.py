"""The one document of a study's results: what it says, and in which order.

To add a section, write a function that yields it, and name that function in `document_of`.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

import plotly.graph_objects as go

from codenames_core.analysis import Results, Split
from codenames_core.analysis.analyse import main_of
from codenames_core.analysis.notes import Credit, Note, SmallSample
from codenames_core.analysis.results import Analysis, AnswerAnalysis, Contrast, GameAnalysis
from codenames_core.errors import count
from codenames_core.game import GAME_SCORES
from codenames_core.protocol import REASON_PREFIX
from codenames_core.reporting import explore
from codenames_core.reporting.figures import explore_figures, on_screen, result_figures
from codenames_core.reporting.figures.plot import Plot
from codenames_core.reporting.overview import Overview
from codenames_core.reporting.parts import Chart, Controls, Folded, Part, Section, SideBySide, Table, Text
from codenames_core.reporting.prose import findings, result_tables, verdicts
from codenames_core.reporting.prose.notes import small_sample, worded

_MOST_ROWS = 30
_MOST_CHARTS = 4
_OWN_VECTORS = (
    "This guesser uses the same vectors as the model that gave the clues, so that model's clues look too good."
)
_IN_TABLE = "The table below has the figures."


def document_of(overview: Overview) -> list[Section]:
    writers = (
        _results,
        _departures,
        _flagged,
        _who_was_analysed,
        _models,
        _every_measure,
        _games,
        _other_origins,
        _replay,
        _single_turns,
    )
    return [section for write in writers for section in write(overview)]


def appendix(overview: Overview, methods: str) -> Iterator[Section]:
    """What the report adds to the document. In the app, the page Explore has the tables and figures."""
    main = overview.results.main
    if not main.conditions:
        return
    yield Section("Methods", [Text(methods)])
    if main.unit == "game":
        return
    guessers = explore.guessers_of(overview.chosen.answers, main.measure)[0]
    yield Section("The commonest wrong picks", [Table(explore.wrong_picks(guessers).head(10))])
    trials = explore_figures.trials(guessers, main.definition().label)
    figures = {
        "times": explore_figures.times(guessers),
        "places": explore_figures.positions(guessers),
        "trials": trials,
    }
    charts = [Chart(name, "", partial(go.Figure, figure)) for name, figure in figures.items() if figure]
    yield Section("Times and positions", charts)


# The sections


def _results(overview: Overview) -> Iterator[Section]:
    """The main analysis and the splits. A split that was just asked for comes first, so that it is in sight."""
    results, main = overview.results, overview.results.main
    interim = [Text(results.standing.interim, "caution")] if results.standing.interim else []
    cautions = [*_includes_flagged(overview), *_cautions([*results.notes, *main.notes])]
    yield Section("", [*interim, Text(result_tables.totals(main)), *cautions])
    splits = [_split(results, split, f"split-{place}") for place, split in enumerate(results.splits, start=1)]
    name = "games" if results.of_games else "results"
    whole = list(_estimates(main, name, overview.models, overview.warnings, overview.planned_for))
    yield from [*splits, Section(f"All {main.unit}s", whole)] if results.by else [Section("", whole), *splits]


def _includes_flagged(overview: Overview) -> Iterator[Text]:
    """Stands above the headline, since many readers go no further."""
    if overview.flagged.people and overview.flagged.others is not None:
        yield Text(f"{_how_many_flagged(overview)} These results include them. See 'Flagged people' below.", "caution")


def _how_many_flagged(overview: Overview) -> str:
    return f"{count(overview.flagged.people, 'person was', 'people were')} flagged as automated, copying or pasting."


def _departures(overview: Overview) -> Iterator[Section]:
    standing, context = overview.results.standing, overview.context
    frozen = standing.preregistration
    if not (frozen or standing.departures):
        return
    parts: list[Part] = [Text(departure, "caution") for departure in standing.departures]
    if overview.view.where or overview.view.measure_of(overview.dataset) != overview.dataset.plan.measure:
        parts.append(Text("These results use a filter or a measure that was chosen afterwards.", "caution"))
    if frozen:
        since = "The study has kept to it" + (" so far." if standing.interim else ".")
        listed = "The study has departed from it in these ways:"
        parts.insert(0, Text(f"The preregistration was frozen on {frozen.frozen_on}. {listed if parts else since}"))
    if context and standing.departures:
        reasons = context.people["excluded"]
        people = reasons[(reasons != "") & ~reasons.str.startswith(REASON_PREFIX)].value_counts().sort_index()
        table = people.rename_axis("Reason").reset_index(name="People")
        parts.append(Table(table, "People excluded other than by a rule"))
    yield Section("Against the preregistration", parts)


def _flagged(overview: Overview) -> Iterator[Section]:
    flagged, main = overview.flagged, overview.results.main
    if not flagged.people:
        return
    said = _how_many_flagged(overview)
    without = None
    if flagged.others and (flagged.others.answers["excluded"] == "").any():
        without = main_of(flagged.others, overview.results.of_answers[0].measure)
    if flagged.others is None:
        parts: list[Part] = [Text(f"{said} Nothing of theirs is in these results.")]
    elif without is None or (without.unit, without.origin) != (main.unit, main.origin):
        parts = [Text(f"{said} Without them, nothing is left to analyse.", "caution")]
    else:
        versions = {"With them": main, "Without them": without}
        parts = [
            Text(f"{said} The results above include them.", "caution"),
            *(Text(f"Without them: {sentence}") for sentence in findings.headline(without)),
            Table(result_tables.headline_versions(versions), "With and without flagged people (95% intervals)"),
        ]
    yield Section("Flagged people", parts)


def _who_was_analysed(overview: Overview) -> Iterator[Section]:
    main = overview.results.main
    if isinstance(main, AnswerAnalysis):
        parts = [Table(overview.flow)]
        if with_excluded := overview.with_excluded:
            both_ways = result_tables.headline_versions({"As analysed": main, "With nobody left out": with_excluded})
            parts.append(Table(both_ways, "With and without exclusions (95% intervals)"))
        yield Section("Who was analysed", parts)


def _models(overview: Overview) -> Iterator[Section]:
    context = overview.context
    if not (context and overview.can_show_models and context.protocol.guessing.task == "guess"):
        return
    parts: list[Part] = [Controls("run the model")]
    for model in overview.models:
        parts.append(Text(f"{result_tables.totals(model)} It answers each clue once."))
        own_notes = [note for note in model.notes if note not in overview.results.main.notes]
        parts.append(Text(" ".join(map(worded, own_notes)), "aside"))
        parts.append(Table(result_tables.headline_table(model), result_tables.who(model)))
    if overview.models and context.model_reads_own_vectors:
        parts.append(Text(_OWN_VECTORS, "caution"))
    if overview.models:
        parts.append(Controls("download the model's answers"))
    yield Section("A model on the same clues", parts)


def _every_measure(overview: Overview) -> Iterator[Section]:
    main = overview.results.main
    if main.unit == "answer" and main.has_means("correct"):
        meanings = Folded("What the measures mean", [Table(result_tables.meanings_table())], is_in_json=False)
        yield Section("Every measure", [_measures(main), meanings])


def _games(overview: Overview) -> Iterator[Section]:
    for games in overview.results.of_games[:1]:
        yield Section("Learning", list(_learning(games, "games")))
        attrition = Table(result_tables.attrition_table(games))
        yield Section("What became of the games", [attrition, Table(overview.players, "People")])


def _other_origins(overview: Overview) -> Iterator[Section]:
    results = overview.results
    for place, other in enumerate((results.of_games or results.of_answers)[1:], start=2):
        yield Section(result_tables.who(other), list(_in_full(other, f"{other.unit}s-{place}")))


def _replay(overview: Overview) -> Iterator[Section]:
    if overview.results.of_games:
        yield Section("Replay a game", [Controls("replay")])


def _single_turns(overview: Overview) -> Iterator[Section]:
    for place, turns in enumerate(overview.results.of_answers, start=1):
        if overview.results.of_games and turns.conditions:
            about = Text(
                "Here each turn counts as one answer. People's and models' guesses are shown separately.", "aside"
            )
            parts = [about, *_in_full(turns, f"turns-{place}")]
            yield Section(f"Single turns: {result_tables.who(turns)}", parts, is_secondary=True)


# One analysis. `name` starts the names of its charts.


def _in_full(analysis: Analysis, name: str) -> Iterator[Part]:
    """All the parts of an analysis other than the main one, for one section."""
    yield Text(result_tables.totals(analysis))
    yield from _cautions(analysis.notes)
    yield from _estimates(analysis, name)
    if isinstance(analysis, GameAnalysis):
        yield from _learning(analysis, name)
        yield Table(result_tables.attrition_table(analysis), "What became of the games")
    elif analysis.has_means("correct"):
        yield _measures(analysis)


def _drawing(describe: Callable[..., Plot], *about: object, warnings: Sequence[str] = ()) -> Callable[[], go.Figure]:
    return lambda: on_screen.figure_of(describe(*about).with_warnings(warnings))


def _cautions(notes: Iterable[Note]) -> list[Text]:
    return [Text(worded(note), "aside" if isinstance(note, Credit) else "caution") for note in notes]


def _estimates(
    analysis: Analysis,
    name: str,
    beside: Sequence[Analysis] = (),
    warnings: Sequence[str] = (),
    planned_for: float | None = None,
) -> Iterator[Part]:
    """The chart, the headline, the means and the contrasts. The chart also has other guessers and the `warnings`."""
    if not analysis.has_means():
        return
    description = f"Each condition's mean against chance. {_IN_TABLE}"
    if isinstance(analysis, AnswerAnalysis):
        yield Chart(name, description, _drawing(result_figures.by_condition, analysis, "", beside, warnings=warnings))
        caption = f"{result_tables.who(analysis)}: {analysis.definition().in_sentence}"
        means = Table(result_tables.headline_table(analysis), caption)
    else:
        for measure in filter(analysis.has_means, GAME_SCORES):
            draw = _drawing(result_figures.by_condition, analysis, measure, warnings=warnings)
            yield Chart(f"{name}-{measure}", description, draw, for_measures=[measure])
        means = Table(result_tables.measures_table(analysis))
    yield from (Text(sentence, "finding") for sentence in findings.headline(analysis, planned_for))
    yield Text(result_tables.scope(analysis), "aside")
    yield means
    yield from _contrasts(analysis)


def _contrasts(analysis: Analysis) -> Iterator[Part]:
    def table(contrasts: Sequence[Contrast], caption: str) -> Table:
        return Table(result_tables.contrasts_table(analysis, contrasts), caption)

    corrected = "with p corrected for the number of tests" + (" of each measure" if analysis.unit == "game" else "")
    planned, effects, pairs = analysis.planned, analysis.effects, analysis.pairs
    yield table(planned, f"The protocol's comparisons, {corrected}")
    yield table([effect for effect in effects if not effect.by], "Main effects, with p corrected within each factor")
    interactions = [effect for effect in effects if effect.by]
    between_factors = table(interactions, "Interactions, with p corrected within each pair of factors")
    yield _folded_if_long("Interactions of factors", between_factors)
    if pairs and (planned or effects or len(pairs) > _MOST_ROWS):
        caption = f"{'Exploratory comparisons' if planned else 'Comparisons'}, the clearest first, {corrected}"
        yield Folded("Every pair of conditions", [table(findings.clearest(pairs), caption)])
    else:
        yield table(pairs, f"Comparisons, {corrected}")
    yield from _how_to_read([*effects, *pairs])


def _how_to_read(contrasts: Sequence[Contrast]) -> Iterator[Text]:
    """A line on how to read comparisons that are not significant, since not each of them gets a sentence."""
    if len(contrasts) > 1 and any(one.p is not None and not verdicts.is_clear(one) for one in contrasts):
        yield Text(verdicts.HOW_TO_READ, "aside")


def _measures(analysis: Analysis) -> Part:
    table = Table(result_tables.measures_table(analysis), f"{result_tables.who(analysis)}: every measure")
    return Folded("Every measure in every condition", [table]) if result_tables.has_many_conditions(analysis) else table


def _learning(games: GameAnalysis, name: str) -> Iterator[Chart]:
    """Nothing unless some pairs are known to have played a second game."""
    if any(len(condition.by_game_number) > 1 for condition in games.conditions.values()):
        description = "The mean of the pairs' first games, of their second, and so on."
        caption = "These are means without intervals. A pair that left early is missing from the later games."
        all_but_turns = [measure for measure in GAME_SCORES if measure != "turns"]
        for measure, shown_with in (("won", all_but_turns), ("turns", ["turns"])):
            draw = _drawing(result_figures.learning, games, measure)
            yield Chart(f"{name}-learning-{measure}", description, draw, caption, shown_with)


def _folded_if_long(title: str, table: Table) -> Part:
    return Folded(f"{title} ({len(table.rows):,} rows)", [table]) if len(table.rows) > _MOST_ROWS else table


# One split


def _split(results: Results, split: Split, name: str) -> Section:
    """First whether the groups differ, and only then each group."""
    whole = results.first(split.unit)
    parts = [
        *_cautions(split.notes),
        *_cautions_of_groups(results, split),
        *(Text(sentence, "finding") for sentence in findings.of_split(whole, split)),
        *_charts_of_groups(whole, split, name),
        *_tables_of_groups(whole, split),
    ]
    return Section(f"Split by {split.column} ({'exploratory' if split.exploratory else 'planned'})", parts)


def _cautions_of_groups(results: Results, split: Split) -> Iterator[Text]:
    """Where a group is too small for a steady interval, and the whole is not. Each caution is given once."""

    def small_samples(of: Results) -> list[SmallSample]:
        return [note for note in (*of.first("answer").notes, *of.first("game").notes) if isinstance(note, SmallSample)]

    levels_by_note = defaultdict(list)
    for level, group in split.groups.items():
        for note in small_samples(group):
            if note not in small_samples(results):
                levels_by_note[note].append(level)
    for note, levels in levels_by_note.items():
        groups = f"the group {levels[0]!r}" if len(levels) == 1 else f"{len(levels)} groups"
        yield Text(f"Caution for {groups}: {small_sample(note)}", "caution")


def _charts_of_groups(whole: Analysis, split: Split, name: str) -> Iterator[Part]:
    description = f"This group's means against chance. {_IN_TABLE}"
    charts = [
        Chart(f"{name}-{place}", description, _drawing(result_figures.of_group, whole, split, level))
        for place, level in enumerate(result_tables.groups_with_means(split), start=1)
    ]
    if len(charts) <= _MOST_CHARTS:
        yield SideBySide(charts)
        return
    if not result_tables.has_many_conditions(whole):
        yield Chart(
            name, f"Each condition's mean in each group. {_IN_TABLE}", _drawing(result_figures.over_groups, split)
        )
    yield Folded("A chart for each group", [SideBySide(charts)], is_in_json=False)


def _tables_of_groups(whole: Analysis, split: Split) -> Iterator[Part]:
    def of_contrasts(title: str, contrasts: Sequence[Contrast]) -> Part:
        rows = result_tables.contrasts_table(whole, contrasts)
        return _folded_if_long(title, Table(rows, f"{title}, with corrected p"))

    tests = split.tests_of(whole.unit)
    if tests.trend:
        step, trend = findings.in_steps(tests.trend)
        title = "Each condition's trend" + (f" for each {step:,} more" if step > 1 else "")
        yield _folded_if_long(title, Table(result_tables.slopes_table(trend), f"{title}, with uncorrected p"))
        yield of_contrasts("Differences between the trends", trend.interactions)
    yield of_contrasts("Interactions", tests.interactions)
    yield of_contrasts("Differences between the groups", tests.differences)
    yield from _how_to_read(
        [*tests.interactions, *tests.differences, *(tests.trend.interactions if tests.trend else ())]
    )
    yield _folded_if_long("Each group's means", Table(result_tables.groups_table(split), "Each group's means"))
