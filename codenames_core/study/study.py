"""`Study`: all that a program, a command or a page can do with one study."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Self, TypeAlias

import pandas as pd

from codenames_core.analysis import Range, View, ViewOptions
from codenames_core.analysis.planning.plans import Plan
from codenames_core.analysis.scoring import with_scores
from codenames_core.analysis.view import Where
from codenames_core.errors import LabError
from codenames_core.flow.games import seating
from codenames_core.game import Board
from codenames_core.language import codes
from codenames_core.players.judging import Judge
from codenames_core.progress import Progress, Runner, silent
from codenames_core.protocol import Role
from codenames_core.protocol.file import to_toml
from codenames_core.protocol.preregistration import Preregistration
from codenames_core.recruiting import recruiters
from codenames_core.reporting.export import files
from codenames_core.reporting.overview import Overview
from codenames_core.reporting.serialising import Serialised, serialised
from codenames_core.store import ClueRow, Database, answers, boards, clues, settings, studies
from codenames_core.store.erasure import on_request
from codenames_core.store.studies import Status
from codenames_core.study import dealing, design, listings
from codenames_core.study.clues import clue_uploads, collecting, judges, model_work
from codenames_core.study.launch import cautions, checklist, lifecycle, monitoring, planning, readiness
from codenames_core.study.launch.preregistration import preregistration_of
from codenames_core.study.launch.prolific_study import ProlificStudy
from codenames_core.study.people import bonuses, exclusions, records
from codenames_core.study.people.pay import Pay
from codenames_core.study.rehearsal import rehearsing
from codenames_core.study.results import (
    AnswersFile,
    AnswerSource,
    StoredStudy,
    dataset_of,
    export_of,
    file_of,
    overview_of,
)
from codenames_core.study.room.hosting import Room
from codenames_core.tables import Reading, RuleOption, Source, messages_file, read_boards_file
from codenames_core.tables.reading.word_lists import read_word_list
from codenames_core.tables.writing.files import check_ending, save


class Study:
    """Get one from a `Lab`. A change that would delete clues is refused unless `discard_clues` is set."""

    def __init__(self, db: Database, study: int, runner: Runner) -> None:
        self.db = db
        self.id = study
        self.pay = Pay(db, study)
        self.room = Room(db, study)
        self._runner = runner

    def load(self) -> studies.StudyRow:
        return studies.get(self.db, self.id)

    @property
    def name(self) -> str:
        return self.load().name

    @property
    def status(self) -> Status:
        return self.load().status

    @property
    def language(self) -> str:
        return self.load().protocol.language

    def protocol(self) -> str:
        """The design as TOML, with the boards listed, and without completion codes."""
        study = self.load()
        if study.kind == "imported":
            raise LabError("An imported study has no protocol.")
        return to_toml(study.protocol, list(boards.of_study(self.db, self.id).values()))

    def edit(self, changes: Mapping[str, Any], *, discard_clues: bool = False) -> None:
        design.edit(self.db, self.id, changes, discard_clues=discard_clues)

    def clone(self, *, name: str | None = None, with_clues: bool = True, new_people: bool = False) -> Self:
        copy = design.clone(self.db, self.id, name, with_clues=with_clues, new_people=new_people)
        return type(self)(self.db, copy, self._runner)

    def delete(self) -> None:
        """Put it in the bin."""
        lifecycle.put_in_bin(self.db, self.id)

    def boards(self) -> pd.DataFrame:
        return listings.board_table(self.db, self.id)

    def deal(self, *, count: int | None = None, seed: int | None = None, discard_clues: bool = False) -> None:
        """Replace all the boards. Without a seed, a random one is drawn."""
        changes = {"seed": seed, "boards": {} if count is None else {"count": count}}
        design.edit(self.db, self.id, changes, discard_clues=discard_clues, deal=True)

    def redeal(self, board_id: str, *, discard_clues: bool = False) -> None:
        dealing.redeal(self.db, self.id, str(board_id), discard_clues=discard_clues)

    def upload_pool(self, file: Source, *, column: str | None = None, discard_clues: bool = False) -> Reading:
        word_list = read_word_list(file, column, self.language)
        design.edit(self.db, self.id, {"boards": {"pool": word_list.words}}, discard_clues=discard_clues, deal=True)
        return word_list.reading

    def upload_boards(self, file: Source, *, discard_clues: bool = False) -> Reading:
        read = read_boards_file(file, self.language)
        studies.get_editable(self.db, self.id)
        self.edit({"board": [vars(board) for board in read.boards]}, discard_clues=discard_clues)
        return read.reading

    def messages(self) -> pd.DataFrame:
        """Every line that participants can read, as `upload_messages` takes them."""
        return messages_file.table(self.load().protocol.say)

    def upload_messages(self, file: Source) -> Reading:
        read = messages_file.read(file, self.language)
        with self.db.transaction():
            kept = {key: line for key, line in self.load().protocol.texts.messages.items() if key not in read.keys}
            self.edit({"texts": {"messages": kept | read.own}})
        return read.reading

    def clues(self) -> pd.DataFrame:
        return listings.clue_table(self.db, self.id)

    def add_clue(self, condition: str, board_id: str, clue: str, targets: Sequence[str] = ()) -> None:
        collecting.add_typed(self.db, self.id, condition, str(board_id), clue, targets)

    def upload_clues(
        self, condition: str | None, file: Source, *, clue_origin: clue_uploads.Origins = ""
    ) -> clue_uploads.Upload:
        """Store a file of clues for a condition. With None, each row goes to the condition that it names.

        `clue_origin` says who gave the clues, for the rows that do not.
        """
        upload = clue_uploads.read(self.db, self.id, condition, file, clue_origin)
        clue_uploads.store(self.db, self.id, upload)
        return upload

    def review_clues(self, clue_ids: Sequence[int], status: str) -> None:
        """Mark clues, given by the `clue_id` of `clues()`, as approved or rejected."""
        collecting.review(self.db, self.id, [int(clue_id) for clue_id in clue_ids], status)

    def make_model_clues(self, condition: str | None = None, *, progress: Progress = silent) -> list[str]:
        """Clue the boards that lack a clue, for one model condition or all of them. Returns any warnings."""
        return model_work.add_missing_clues(self.db, self.id, condition, self._runner, progress)

    def rehearse(
        self, guessers: int = 40, *, progress: Progress = silent, warn: Callable[[str], None] = warnings.warn
    ) -> Self:
        """A closed copy of the study, answered by simulated guessers. The study itself is untouched.

        `warn` is told if clues of unknown origin were taken for a model's.
        """
        copy, assumed = rehearsing.rehearse(self.db, self.id, guessers, self._runner, progress)
        if assumed:
            warn(assumed)
        return type(self)(self.db, copy, self._runner)

    def plan(
        self,
        *,
        budget: float | None = None,
        difference: float | None = None,
        power: float | None = None,
        assuming: Mapping[str, Any] | None = None,
    ) -> Plan:
        """What it can find and what it costs. With a `budget` or a `power`, the size for that. Nothing is stored.

        `assuming` holds changes to the protocol, as `edit` takes them.
        """
        return planning.of_study(self.db, self.id, planning.Request(budget, difference, power, assuming))

    def adopt_plan(self, plan: Plan) -> None:
        """Take the size and the pay of one of its plans. New boards join its own, so no clue is lost."""
        planning.adopt(self.db, self.id, plan)

    def set_status(self, status: Status) -> None:
        lifecycle.move_to(self.db, self.id, status)

    def link(self, role: Role = "guesser", *, address: str = "http://localhost:8501") -> str:
        """The link for guessers or for clue-givers. A stored public address takes the place of `address`."""
        study = self.load()
        address = settings.get(self.db, "public_url") or address
        return recruiters.link(address, role, study.link_for(role), study.protocol.recruiting_for(role).recruiter)

    def answers(self) -> pd.DataFrame:
        """Every stored answer with its measures, in the table format."""
        return with_scores(listings.answer_table(self.db, self.load()))

    def results(
        self,
        *,
        measure: str | None = None,
        with_excluded: bool = False,
        by: str | None = None,
        where: Where | None = None,
        pool: "Pool" = (),
    ) -> Serialised:
        """Split `by` a column or a question, of the answers `where` a filter holds, pooled with studies or files."""
        sources = _sources([self, *_listed(pool)], language=self.language)
        view = ViewOptions(measure, by, where)
        return serialised(overview_of(sources, view, with_excluded=with_excluded, for_document=False).results)

    def table(self, name: str) -> pd.DataFrame:
        """answers, games, guesses, clues, boards, participants, consents, model_answers or codebook."""
        return export_of(StoredStudy(self.db, self.id)).table(name)

    def export(
        self,
        path: str | Path,
        *,
        table: str | None = None,
        measure: str | None = None,
        by: str | None = None,
        where: Where | None = None,
        pool: "Pool" = (),
        preregistration: bool = False,
    ) -> None:
        """Write a file, in the format that its name ends in.

        .csv, .xlsx and .parquet hold data, .html the report, and .zip everything. For a paper, .pdf, .svg and .png
        hold the main figure, .tex the main table, and .bib the references for the methods.
        .md holds the preregistration, and so does .html with `preregistration`.
        """
        if Path(path).resolve() == self.db.path:
            raise LabError(f"{path} is the database itself. Choose another file.")
        check_ending(Path(path), files.ENDINGS)
        ending = Path(path).suffix
        others = _sources(_listed(pool), language=self.language)
        source, view = StoredStudy(self.db, self.id), ViewOptions(measure, by, where)
        save(Path(path), file_of(source, ending, table, others, view, is_preregistration=preregistration))

    def preregistration(self) -> Preregistration:
        """The text that opening the study froze, or else a draft of it. `export` writes it to a file."""
        return preregistration_of(self.db, self.load())

    def participants(self) -> pd.DataFrame:
        """Everyone who arrived, under their pseudonym."""
        return records.participant_table(self.db, self.load())

    def recruiter_ids(self) -> pd.DataFrame:
        """The only table that links pseudonyms to recruiters' ids."""
        return records.id_table(self.db, self.load())

    def exclude(self, participant: str, reason: str) -> str:
        """Leave someone out of the results and free their place. An empty reason takes them back in."""
        return exclusions.by_hand(self.db, self.id, participant, reason)

    def erase(self, participant: str) -> on_request.Erased:
        """Delete one person's data for good, given their pseudonym, recruiter's id or completion code."""
        return on_request.erase(self.db, self.id, participant)

    def skipped_rows(self) -> pd.DataFrame:
        """What its import left out."""
        return answers.skipped_rows(self.db, self.id)

    def run_model_guesser(self, guesser: str | None = None, *, progress: Progress = silent) -> None:
        """Have a model guesser, by default the protocol's, answer every approved clue."""
        model_work.add_guesses(self.db, self.id, guesser, self._runner, progress)

    def model_answers(self) -> pd.DataFrame:
        return with_scores(listings.model_table(self.db, self.load()))

    def bonuses(self, submissions: Source | None = None) -> pd.DataFrame:
        """What each person has earned, been paid and is owed, and why they are left out of the files, if they are."""
        return bonuses.table(self.pay.earned(submissions))

    def bonus_files(self, submissions: Source | None = None) -> list[str]:
        """The bonuses still owed, as the contents of Prolific's bonus files. Each is for one study on Prolific."""
        earned = self.pay.earned(submissions)
        left_out = [bonus for bonus in earned if bonus.owed and bonus.left_out]
        if left_out:
            strays = [f"{bonus.recruiter_id or bonus.participant} {bonus.left_out}" for bonus in left_out]
            warnings.warn(f"Left out of the bonus files: {'; '.join(strays)}.", stacklevel=2)
        return [file.text for file in self.pay.files(earned)]

    def mark_paid(self, bonus_file: str) -> None:
        """Record that one of `bonus_files()` was paid, so that later ones leave it out."""
        self.pay.mark_paid(bonus_file)

    def check_recruiter_export(self, file: Source, role: Role = "guesser") -> pd.DataFrame:
        """Where the recruiter's record of who finished differs from ours. `attrs["reading"]` says what was read."""
        found, reading = self.pay.mismatches(file, role)
        found.attrs["reading"] = str(reading)
        for note in reading.notes:
            warnings.warn(note, stacklevel=2)
        return found

    def prolific(self, role: Role) -> ProlificStudy:
        return ProlificStudy(self.db, self.id, role)

    def why_not_deletable(self) -> str:
        """Empty if it can be deleted."""
        return lifecycle.why_not_deletable(self.db, self.load())

    # Boards and clues

    def boards_by_row(self) -> dict[int, Board]:
        """The boards in order, by the id of their row in the database."""
        return boards.of_study(self.db, self.id)

    def clues_by_board(self, condition: str) -> dict[int, ClueRow]:
        """A condition's latest clue for each board, by the board's row."""
        return {row.board: row for row in clues.of_study(self.db, self.id) if row.condition == condition}

    def clue_coverage(self) -> collecting.Coverage:
        return collecting.coverage(self.db, self.load())

    def boards_without_clue(self, condition: str) -> list[Board]:
        return collecting.boards_without_clue(self.db, self.id, condition)

    def crowd_progress(self) -> collecting.CrowdProgress:
        return collecting.crowd_progress(self.db, self.load())

    def clue_template(self) -> pd.DataFrame:
        return self.boards().assign(clue="")

    def read_clues(
        self, condition: str | None, file: Source, clue_origin: clue_uploads.Origins = ""
    ) -> clue_uploads.Upload:
        """The first half of `upload_clues`, which stores nothing."""
        return clue_uploads.read(self.db, self.id, condition, file, clue_origin)

    def store_clues(self, upload: clue_uploads.Upload) -> None:
        clue_uploads.store(self.db, self.id, upload)

    # Launching and monitoring

    def missing_clues(self) -> list[str]:
        """What keeps guessing from opening."""
        return readiness.missing_clues(self.db, self.id)

    def obstacles(self, role: Role) -> list[str]:
        """Why people of this role cannot be let in, besides missing clues."""
        return readiness.obstacles(self.db, self.load(), role)

    def launch_checklist(self, role: Role, address: str) -> list[checklist.Item]:
        return checklist.items(self.db, self.load(), role, address)

    def path(self) -> readiness.Path:
        return readiness.path_of(self.db, self.load())

    def rehearsal_downloads(self) -> dict[str, str]:
        return rehearsing.downloads(self.db, self.id)

    def turnout(self) -> dict[Role, monitoring.Turnout]:
        return monitoring.turnout(self.db, self.load())

    def part_way(self) -> int:
        """How many people closing the study would stop."""
        return records.Records(self.db, self.load()).count_part_way()

    def activity(self) -> monitoring.Activity:
        return monitoring.activity(self.db, self.load())

    def resume_condition(self, name: str) -> None:
        """Lets people into a condition again that was paused because its model kept failing."""
        seating.resume_condition(self.db, self.load(), name)

    def cautions(self) -> list[str]:
        """What its design allows, but its researcher is unlikely to have meant."""
        return cautions.of_study(self.db, self.load())

    def cautions_about_givers(self) -> list[str]:
        return cautions.of_givers(self.db, self.load())

    # Results

    def has_answers(self) -> bool:
        return self.id in answers.counts(self.db)

    def is_of_games(self) -> bool:
        return listings.is_of_games(self.db, self.load())

    def overview(self, view: View, pooled_with: Sequence[int] = ()) -> Overview:
        return overview_of(self._stored([self.id, *pooled_with]), view)

    def chosen_answers(self, view: View, pooled_with: Sequence[int] = ()) -> pd.DataFrame:
        """The rows that the results of this view are made from."""
        return view.filtered(dataset_of(self._stored([self.id, *pooled_with]))).answers

    def variables(self, pooled_with: Sequence[int] = ()) -> dict[str, Range | list[str]]:
        """What its answers can be split or filtered by."""
        return dataset_of(self._stored([self.id, *pooled_with])).offered()

    def condition_names(self) -> list[str]:
        study = self.load()
        if study.kind == "imported":
            return sorted({row.condition for row in clues.of_study(self.db, self.id)}, key=str.lower)
        return [condition.name for condition in study.protocol.conditions]

    def _stored(self, studies: Sequence[int]) -> list[StoredStudy]:
        return [StoredStudy(self.db, study) for study in studies]

    def unscored_model_answers(self) -> pd.DataFrame:
        return judges.without_own_vectors(self.db, self.load(), answers.model_table(self.db, self.id))

    def judge(self) -> Judge:
        """The vectors on which models judge its clues."""
        return judges.of_study(self.db, self.load())

    def has_clues_left_for(self, guesser_label: str) -> bool:
        """Whether this model guesser has yet to answer an approved clue."""
        return bool(answers.clues_without_model_guess(self.db, self.id, guesser_label))

    def export_bytes(
        self,
        suffix: str,
        table: str | None = None,
        view: View | None = None,
        pooled_with: Sequence[int] = (),
        *,
        preregistration: bool = False,
    ) -> bytes:
        """What `export` would write to a file with this ending."""
        source, others = StoredStudy(self.db, self.id), self._stored(pooled_with)
        return file_of(source, suffix, table, others, view, is_preregistration=preregistration)


Pool: TypeAlias = Study | Source | Sequence[Study | Source]


def _listed(pool: Pool) -> list[Study | Source]:
    return [pool] if isinstance(pool, Study | str | Path | bytes) else list(pool)


def _sources(
    sources: Sequence[Study | Source], option: RuleOption | None = None, language: str = codes.ENGLISH
) -> list[AnswerSource]:
    return [
        StoredStudy(source.db, source.id)
        if isinstance(source, Study)
        else AnswersFile(source, option, language=language)
        for source in sources
    ]


def results_of_file(
    file: Source,
    *,
    measure: str | None = None,
    rule: str | None = None,
    max_guesses: int | str | None = None,
    by: str | None = None,
    where: Where | None = None,
    pool: Pool = (),
    language: str = codes.ENGLISH,
) -> Serialised:
    """The results of a table of answers or a study's zip, without a database."""
    sources = _sources([file, *_listed(pool)], RuleOption(rule, max_guesses), codes.checked(language))
    return serialised(overview_of(sources, ViewOptions(measure, by, where)).results)
