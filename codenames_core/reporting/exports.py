"""A study as files: tidy tables, a workbook, a report, and one zip that holds it all."""

import json
import platform
from collections.abc import Callable, Iterator
from functools import cached_property
from importlib.metadata import version

import pandas as pd

from codenames_core import clock, limits
from codenames_core.analysis import explore, game_table
from codenames_core.analysis.picks import single_guesses
from codenames_core.analysis.scoring import with_scores
from codenames_core.errors import LabError, count, did_you_mean
from codenames_core.game.measures import measure_called
from codenames_core.protocol import loaded
from codenames_core.protocol.file import to_toml
from codenames_core.reporting import (
    explore_figures,
    figures,
    game_figures,
    game_prose,
    methods_games,
    own_columns,
    prose,
    report,
)
from codenames_core.reporting.methods_text import methods
from codenames_core.reporting.overview import Overview, model_results, overview
from codenames_core.reporting.report import Caution, Heading, Part
from codenames_core.store import boards, skipped_rows
from codenames_core.store.database import Database
from codenames_core.study import answer_tables, listings, people
from codenames_core.tables import bundle, game_columns, typed_files
from codenames_core.tables.codebook import codebook
from codenames_core.tables.write import csv_file

TABLES = {
    "answers": "One row for each answer, with its measures and chance",
    "games": "One row for each whole game, with its result",
    "guesses": "One row for each word picked",
    "clues": "Every clue, with how a model made it",
    "boards": "Words and keys",
    "participants": "Everyone who arrived, under pseudonyms",
    "consents": "Each version of the consent form that someone accepted",
    "model_answers": "The model guessers' answers, kept apart from people's",
    "codebook": "What every column means",
}
_LIBRARIES = ("codenames-lab", "numpy", "pandas", "scipy", "duckdb", "streamlit", "plotly")


def tables_of(is_of_games: bool) -> list[str]:
    return [name for name in TABLES if is_of_games or name != "games"]


class Export:
    """The study as it stands when this is made, so that the files agree even while answers arrive."""

    def __init__(self, db: Database, study: int) -> None:
        with db.snapshot():
            self._study = loaded.load(db, study)
            self._answers = answer_tables.of_people(db, self._study)
            self._by_models = answer_tables.of_models(db, self._study)
            self._boards = list(boards.of_study(db, study).values())
            self._people = people.participant_table(db, self._study)
            self._consents = people.consent_table(db, study)
            self._skipped = skipped_rows.table(db, study)
            self._listed = {"clues": listings.clue_table(db, study), "boards": listings.board_table(db, study)}

    def table(self, name: str) -> pd.DataFrame:
        after_guess = self._study.protocol.questions_for("after_guess", "guesser")
        makers: dict[str, Callable[[], pd.DataFrame]] = {
            "answers": lambda: with_scores(self._answers),
            "games": lambda: game_table.of_turns(self._answers),
            "guesses": lambda: single_guesses(self._answers, [q.id for q in after_guess if q.each_word]),
            "clues": lambda: self._listed["clues"],
            "boards": lambda: self._listed["boards"],
            "participants": lambda: self._people,
            "consents": lambda: self._consents,
            "model_answers": lambda: with_scores(self._by_models),
            "codebook": lambda: self._tables["codebook"],
        }
        if name not in TABLES:
            hint = did_you_mean(name, TABLES) or f" Choose from {', '.join(TABLES)}."
            raise LabError(f"There is no table '{name}'.{hint}")
        return makers[name]()

    def file(self, suffix: str, table: str | None = None) -> bytes:
        """By a file name's ending. A workbook holds every table unless one is named; anything unknown is CSV."""
        suffix = suffix.lower()
        if suffix in (".zip", ".html"):
            if table:
                raise LabError(f"A {suffix} file holds the whole study, so no table can be chosen.")
            return self._bundle() if suffix == ".zip" else self._report().encode()
        if suffix == ".xlsx":
            return typed_files.workbook({table: self.table(table)} if table else self._tables)
        write = typed_files.parquet if suffix == ".parquet" else csv_file
        return write(self.table(table or "answers"))

    @cached_property
    def _tables(self) -> dict[str, pd.DataFrame]:
        names = tables_of(game_columns.has_games(self._answers))
        tables = {name: self.table(name) for name in names if name != "codebook"}
        return {**tables, "codebook": codebook(tables, own_columns.meanings(self._study.protocol))}

    @cached_property
    def _overview(self) -> Overview:
        return overview(self._answers, self._people, self._study, self._study.protocol.analysis.measure)

    def _bundle(self) -> bytes:
        protocol = self._study.protocol
        tables = {**self._tables, "skipped_rows": self._skipped}
        for name in ("answers", "model_answers"):
            tables[name] = _without_bulky_details(tables[name])
        files = {f"{name}.csv": csv_file(table) for name, table in tables.items() if len(table) or name == "answers"}
        files["results.json"] = json.dumps(self._overview.results.to_dict(), indent=2).encode()
        files["report.html"] = self._report().encode()
        if self._study.kind != "imported":
            # The zip is for sharing, and a completion code or SONA's redirect would let anyone claim pay.
            unpaid: dict[str, object] = {"codes": {}, "redirects": {}}
            sections = {
                name: getattr(protocol, name).model_copy(update=unpaid) for name in ("recruiting", "giver_recruiting")
            }
            shared = protocol.model_copy(update=sections)  # not validated again, so a missing plug-in is no obstacle
            files["protocol.toml"] = to_toml(shared, self._boards).encode()
        made_with = {json.loads(cell or "{}").get("vectors") for cell in self._listed["clues"]["clue_details"]}
        manifest = {
            "study": self._study.name,
            "exported_at": f"{clock.now():%Y-%m-%dT%H:%M:%SZ}",
            "origins": sorted(set(self._answers["origin"])),
            "analysis": {"measure": protocol.analysis.measure, "model_guesser": protocol.analysis.model_guesser},
            "questions": [question.model_dump(mode="json", exclude_none=True) for question in protocol.questions],
            "vectors": sorted(filter(None, {*made_with, *self._by_models["guesser_vectors"]})),
            "versions": {"python": platform.python_version(), **{name: version(name) for name in _LIBRARIES}},
        }
        return bundle.pack(manifest, files)

    def _report(self) -> str:
        return report.page(self._study.name, self._report_parts())

    def _report_parts(self) -> Iterator[Part]:
        found = self._overview
        results = found.results
        if len(self._skipped):
            yield Caution(f"The import skipped {count(len(self._skipped), 'row')} that could not be used.")
        if results.games:
            yield from self._parts_on_games()
            return
        yield from map(Caution, results.notes)
        yield f"{prose.totals(results)} As of {clock.now():%Y-%m-%d %H:%M} UTC."
        models = model_results(self._by_models, results.measure)
        if results.conditions:
            yield from (Heading("Results"), figures.against_chance(results, models))
            yield from (prose.difference(results, contrast) for contrast in results.contrasts[:10])
            yield from (prose.scope(results), prose.headline_table(results), prose.contrast_table(results))
        yield from (Heading("Who was analysed"), found.flow)
        if found.with_excluded:
            yield prose.exclusions_table(results, found.with_excluded)
        for other in (*results.others, *models):
            yield Heading(other.who)
            yield " ".join([prose.totals(other), *other.notes])
            yield prose.headline_table(other)
        if not results.conditions:
            return
        yield Heading("Methods")
        yield methods(self._study, results, self._listed["boards"], self._listed["clues"], found.flow)
        guessers = explore.guessers_of(self._answers, results.measure)[0]
        if len(guessers.picks):
            yield from (Heading("Every measure"), prose.measures_table(results), prose.meanings_table())
            yield from (Heading("The commonest wrong picks"), explore.wrong_picks(guessers).head(10))
        trials = explore_figures.trials(guessers, measure_called(results.measure).label)
        times = explore_figures.times(guessers)
        positions = explore_figures.positions(guessers)
        if drawn := [figure for figure in (times, positions, trials) if figure]:
            yield from (Heading("Times and positions"), *drawn)

    def _parts_on_games(self) -> Iterator[Part]:
        results = self._overview.results
        yield from map(Caution, results.game_notes)
        yield f"{game_prose.totals(results)} As of {clock.now():%Y-%m-%d %H:%M} UTC."
        yield from (Heading("Results"), *game_prose.headlines(results))
        yield from (game_figures.by_condition(results, measure) for measure in game_prose.measures_of(results))
        yield from (game_prose.measures_table(results), game_prose.RANDOM_GUESSER, game_prose.contrast_table(results))
        yield game_figures.learning(results, "won")
        yield from (Heading("Games and people"), game_prose.attrition_table(results), self._overview.players)
        yield from (Heading("Methods"), methods_games.methods(self._study, results, self._people))
        for by_guesser in (results, *results.others):
            if by_guesser.conditions:
                yield from (Heading(f"Single turns: {by_guesser.who}"), prose.totals(by_guesser))
                yield prose.headline_table(by_guesser)


def _without_bulky_details(answers: pd.DataFrame) -> pd.DataFrame:
    """A language model's prompt, repeated with every answer, could outgrow any reader. The clues table has it once."""
    size = sum(map(len, answers.get("clue_details", ())))
    is_bulky = size > limits.REPEATED_DETAILS_MB * 2**20
    return answers.drop(columns="clue_details") if is_bulky else answers
