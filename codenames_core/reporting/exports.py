"""A study as files: tidy tables, a workbook, a report, and one zip that holds it all."""

import json
import platform
from collections.abc import Callable, Sequence
from functools import cached_property
from importlib.metadata import version

import pandas as pd

from codenames_core import clock, limits
from codenames_core.analysis import filters, game_table, pooling
from codenames_core.analysis.dataset import Dataset
from codenames_core.analysis.picks import single_guesses
from codenames_core.analysis.scoring import with_scores
from codenames_core.analysis.view import View
from codenames_core.errors import LabError, did_you_mean
from codenames_core.protocol import loaded
from codenames_core.protocol.analysis_plan import AnalysisPlan
from codenames_core.protocol.file import to_toml
from codenames_core.reporting import (
    datasets,
    methods_analysis,
    methods_games,
    own_columns,
    r_script,
    report,
    report_parts,
)
from codenames_core.reporting.methods_text import methods
from codenames_core.reporting.overview import Overview, model_cautions, model_results, overview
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
_POOLED_TABLES = ("answers", "games", "guesses", "codebook")
_LIBRARIES = ("codenames-lab", "numpy", "pandas", "scipy", "duckdb", "streamlit", "plotly")


def tables_of(is_of_games: bool, is_pooled: bool = False) -> list[str]:
    return [name for name in (_POOLED_TABLES if is_pooled else TABLES) if is_of_games or name != "games"]


class Export:
    """The study as it stands when this is made, so that the files agree even while answers arrive.

    The report, the results and the R script follow the `view`; the tables are always whole. Pooled with `others`, it
    has only the tables that come from answers.
    """

    def __init__(self, db: Database, study: int, view: View | None = None, others: Sequence[Dataset] = ()) -> None:
        self._view = view or View()
        self._is_pooled = bool(others)
        with db.snapshot():
            self._study = loaded.load(db, study)
            self._dataset = pooling.pooled([datasets.of_study(db, self._study), *others])
            self._by_models = answer_tables.of_models(db, self._study)
            self._boards = list(boards.of_study(db, study).values())
            self._people = people.participant_table(db, self._study)
            self._consents = people.consent_table(db, study)
            self._skipped = skipped_rows.table(db, study)
            self._listed = {"clues": listings.clue_table(db, study), "boards": listings.board_table(db, study)}
        self._answers = self._dataset.answers
        if self._is_pooled:  # there is no table of participants to hold their replies
            self._answers = pd.concat([self._answers, self._dataset.replies], axis=1)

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
        if self._is_pooled and name not in _POOLED_TABLES:
            raise LabError(f"Pooled studies have only these tables: {', '.join(_POOLED_TABLES)}.")
        return makers[name]()

    def file(self, suffix: str, table: str | None = None) -> bytes:
        """By a file name's ending. A workbook holds every table unless one is named; anything unknown is CSV."""
        suffix = suffix.lower()
        if suffix in (".zip", ".html"):
            if table:
                raise LabError(f"A {suffix} file holds the whole study, so no table can be chosen.")
            return self._bundle() if suffix == ".zip" else self._report().encode()
        if self._view != View():
            raise LabError("A measure, split or filter is for the report or the zip. Tables are always whole.")
        if suffix == ".xlsx":
            return typed_files.workbook({table: self.table(table)} if table else self._tables)
        write = typed_files.parquet if suffix == ".parquet" else csv_file
        return write(self.table(table or "answers"))

    @cached_property
    def _tables(self) -> dict[str, pd.DataFrame]:
        names = tables_of(game_columns.has_games(self._answers), self._is_pooled)
        tables = {name: self.table(name) for name in names if name != "codebook"}
        return {**tables, "codebook": codebook(tables, own_columns.meanings(self._study.protocol))}

    @cached_property
    def _overview(self) -> Overview:
        return overview(self._dataset, self._view, self._people, self._study)

    def _bundle(self) -> bytes:
        protocol = self._study.protocol
        results = self._overview.results
        tables = dict(self._tables) if self._is_pooled else {**self._tables, "skipped_rows": self._skipped}
        for name in tables.keys() & {"answers", "model_answers"}:
            tables[name] = _without_bulky_details(tables[name])
        files = {f"{name}.csv": csv_file(table) for name, table in tables.items() if len(table) or name == "answers"}
        files["results.json"] = json.dumps(results.to_dict(), indent=2).encode()
        files |= r_script.files(self._dataset, self._view, results)
        files["report.html"] = self._report().encode()
        if self._study.kind != "imported" and not self._is_pooled:
            # The zip is for sharing, and a completion code or SONA's redirect would let anyone claim pay.
            unpaid: dict[str, object] = {"codes": {}, "redirects": {}}
            sections = {
                name: getattr(protocol, name).model_copy(update=unpaid) for name in ("recruiting", "giver_recruiting")
            }
            shared = protocol.model_copy(update=sections)  # not validated again, so a missing plug-in is no obstacle
            files["protocol.toml"] = to_toml(shared, self._boards).encode()
        questions = [question for question in protocol.questions if question.is_on_trial or not self._is_pooled]
        made_with = {json.loads(cell or "{}").get("vectors") for cell in self._listed["clues"]["clue_details"]}
        manifest = {
            "study": self._dataset.name,
            "exported_at": f"{clock.now():%Y-%m-%dT%H:%M:%SZ}",
            "origins": sorted(set(self._answers["origin"])),
            "language": self._study.protocol.language,
            "analysis": self._analysis(),
            "shown": {"measure": results.measure, "by": self._view.by, "where": list(map(str, self._view.where))},
            "questions": [question.model_dump(mode="json", exclude_none=True) for question in questions],
            "vectors": sorted(filter(None, {*made_with, *self._by_models["guesser_vectors"]})),
            "versions": {"python": platform.python_version(), **{name: version(name) for name in _LIBRARIES}},
        }
        return bundle.pack(manifest, files)

    def _analysis(self) -> dict[str, object]:
        keys = {*AnalysisPlan.model_fields, "model_guesser"}
        analysis = self._study.protocol.analysis.model_dump(mode="json", include=keys)
        return {**analysis, "changed_after_answers": True} if self._is_pooled else analysis

    def _report(self) -> str:
        found = self._overview
        if found.results.games:
            return report.page(self._dataset.name, report_parts.of_games(found, self._methods()))
        chosen = filters.applied(self._view.where, self._dataset)
        models = model_results(self._by_models, found.results.measure) if chosen.is_as_planned else []
        cautions = model_cautions(self._study.protocol)
        told = report_parts.of_answers(found, chosen.answers, self._methods(), models, cautions)
        return report.page(self._dataset.name, told)

    def _methods(self) -> str:
        results = self._overview.results
        if results.games:
            if self._is_pooled:
                return methods_analysis.of_games(results)
            return methods_games.methods(self._study, results, self._people)
        if self._is_pooled or not results.conditions:
            return methods_analysis.of_answers(results)
        arrived = int((self._people["role"] != "giver").sum())
        return methods(self._study, results, self._listed["boards"], self._listed["clues"], arrived)


def _without_bulky_details(answers: pd.DataFrame) -> pd.DataFrame:
    """A language model's prompt, repeated with every answer, could outgrow any reader. The clues table has it once."""
    size = sum(map(len, answers.get("clue_details", ())))
    is_bulky = size > limits.REPEATED_DETAILS_MB * 2**20
    return answers.drop(columns="clue_details") if is_bulky else answers
