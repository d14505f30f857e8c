"""`Lab`: a database of studies, with its settings and backups."""

import warnings
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from codenames_core.errors import LabError, RowProblem, count
from codenames_core.language import codes
from codenames_core.progress import Progress, Runner, in_this_process, silent
from codenames_core.protocol import Protocol, languages
from codenames_core.protocol import file as protocol_file
from codenames_core.resources import default_database
from codenames_core.store import Database, StudyRow, answers, settings, studies, upkeep
from codenames_core.store.backups.manager import Backups
from codenames_core.store.erasure import scrubbing
from codenames_core.study import against_people, design
from codenames_core.study.clues import clue_uploads, from_clues
from codenames_core.study.importing import preparing, storing
from codenames_core.study.launch import lifecycle
from codenames_core.study.rehearsal import demo
from codenames_core.study.room import hosting
from codenames_core.study.study import Study
from codenames_core.tables import Reading, RuleOption, Source, StudyFile, published, shared_answers
from codenames_core.tables.reading.study_file import read_study_file


@dataclass(frozen=True)
class Imported:
    study: Study
    answers: int
    reading: Reading
    flagged_clues: int

    @property
    def skipped(self) -> Sequence[RowProblem]:
        return self.reading.skipped

    def messages(self) -> list[str]:
        lines = [f"Imported {count(self.answers, 'answer')} as '{self.study.name}'."]
        if self.flagged_clues:
            lines.append(f"Kept and flagged {count(self.flagged_clues, 'clue')} that the rules forbid (see clue_flag).")
        return lines


class Lab:
    """Opens a database, creating it if need be. Only one program can have it open at a time."""

    def __init__(self, path: str | Path | None = None) -> None:
        self.db = Database.shared(Path(path) if path else default_database())
        self.runner: Runner = in_this_process
        self.backups = Backups(self.db)
        self._is_open = True
        upkeep.at_start(self.db)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._is_open:
            self._is_open = False
            self.db.close()

    def studies(self) -> list[Study]:
        """Newest first."""
        return [self.by_id(row.id) for row in studies.every(self.db)]

    def study(self, name: str) -> Study:
        return self.by_id(studies.find(self.db, name))

    def by_id(self, study: int) -> Study:
        return Study(self.db, study, self.runner)

    def create(
        self,
        protocol: Source | Mapping[str, Any] | Protocol = "hutson",
        *,
        name: str | None = None,
        seed: int | None = None,
        clues: Source | None = None,
        clue_origin: clue_uploads.Origins = "",
        language: str | None = None,
    ) -> Study:
        """A draft with its boards, from a preset's name, a TOML file, a dict of the same shape, or a plan's protocol.

        A table of `clues` takes the place of the protocol's boards and conditions. `clue_origin` says who gave them,
        in the rows that do not.
        """
        if clue_origin and clues is None:
            raise LabError("clue_origin is about a table of clues. Give one as clues.")
        language = language or from_clues.own_language(clues)
        if isinstance(protocol, Protocol):
            protocol = protocol.model_dump()
        if isinstance(protocol, Mapping):
            fields = {**protocol, "language": language} if language else protocol
            table = None if clues is None else from_clues.read(clues, languages.named_in(fields), clue_origin)
            read = protocol_file.build({"conditions": table.conditions, **fields} if table else fields)
        else:
            read = protocol_file.read_protocol(protocol, language)
            table = None if clues is None else from_clues.read(clues, read.language, clue_origin)
        if seed is not None:
            read = protocol_file.changed(read, {"seed": seed})
        if table is None:
            return self.by_id(design.create(self.db, read, name))
        study, upload = from_clues.create(self.db, read, table, name)
        if upload.reading.skipped:
            warnings.warn("\n".join(upload.reading.skipped_lines()), stacklevel=2)
        return self.by_id(study)

    def create_against_people(
        self, clues: bytes, model: str, data: str, language: str, name: str | None = None
    ) -> Study:
        """The draft that a benchmark's `test_on_people` makes."""
        return self.by_id(against_people.create(self.db, clues, model, data, language, name))

    def create_demo(self, *, progress: Progress = silent) -> Study:
        study = self.by_id(demo.store(self.db, self.runner(demo.simulate, progress)))
        study.run_model_guesser(progress=progress)
        return study

    def import_answers(
        self,
        file: Source,
        *,
        name: str,
        skip_bad_rows: bool = False,
        rule: str | None = None,
        max_guesses: int | str | None = None,
        clues: Source | None = None,
        language: str | None = None,
    ) -> Imported:
        """From a table of answers, or from the zip of a whole study.

        With a table of `clues`, each answer is credited to every condition that gave its clue.
        """
        read = self.read_import(file, RuleOption(rule, max_guesses), clues, language, skip_bad_rows=skip_bad_rows)
        return self.store_import(read, name)

    def open_published(self, name: str) -> Study:
        """A published data set, such as `connector`, as a study. It is imported the first time only."""
        data_set = published.called(name)
        title = f"{data_set.name} (published)"
        for row in self.study_rows():
            if row.kind == "imported" and row.name.startswith(title):
                return self.by_id(row.id)
        return self.import_answers(published.PREFIX + data_set.name, name=studies.unused_name(self.db, title)).study

    def read_import(
        self, file: Source, option: RuleOption, clues: Source | None, language: str | None, *, skip_bad_rows: bool
    ) -> StudyFile:
        """The first half of `import_answers`, which stores nothing."""
        read = read_study_file(file, skip_bad_rows, option, language and codes.checked(language))
        credited = read if clues is None else preparing.credited(read, clues)
        return preparing.with_pseudonyms(preparing.without_erased(self.db, credited))

    def store_import(self, file: StudyFile, name: str) -> Imported:
        study, flagged = storing.import_study(self.db, file, name)
        return Imported(self.by_id(study), len(shared_answers.once(file.answers)), file.reading, flagged)

    def bin(self) -> list[str]:
        """The names of the deleted studies, the latest first."""
        return [row.name for row in studies.in_bin(self.db)]

    def undelete(self, name: str) -> Study:
        """Take a study out of the bin. Its name is numbered if another study has taken it."""
        study = lifecycle.find_in_bin(self.db, name)
        studies.take_out_of_bin(self.db, study)
        return self.by_id(study)

    def empty_bin(self) -> None:
        lifecycle.empty_bin(self.db)

    def configure(self, *, public_address: str | None = None, backup_folder: str | Path | None = None) -> None:
        """Change the settings that are given; an empty one goes back to its default."""
        if public_address is not None:
            settings.set_public_address(self.db, public_address)
        if backup_folder is not None:
            self.backups.set_folder(str(backup_folder))

    def backup(self, folder: str | Path | None = None) -> Path:
        """A copy that rotation never removes, in `folder` or else the backup folder."""
        return self.backups.make(str(folder or ""))

    def restore_losses(self, backup: str | Path, *, study: str | None = None) -> list[str]:
        """What `restore` would lose, as a sentence for each study."""
        return self.backups.losses_from(Path(backup), study)

    def restore(self, backup: str | Path, *, study: str | None = None) -> Path | None:
        """Replace every study, or one, by a backup's. Returns the copy that was made first, if there was anything."""
        done = self.backups.restore(Path(backup), study)
        if done.losses:
            warnings.warn(" ".join([*done.losses, f"All of that is still in {done.replaced}."]), stacklevel=2)
        return done.replaced

    def clean_backups(self) -> list[Path]:
        """Look through every backup again for erased people, as each erasure does. Returns those that held any."""
        return scrubbing.clean_backups(self.db)

    @property
    def path(self) -> Path | None:
        return self.db.path

    def find(self, study: int | None) -> Study | None:
        """None if there is no such study, or it is in the bin."""
        return next((found for found in self.studies() if found.id == study), None)

    def study_rows(self) -> list[StudyRow]:
        """Newest first, and read at one moment, so that a study deleted meanwhile cannot fail a list."""
        return studies.every(self.db)

    def answer_counts(self) -> dict[int, int]:
        """The number of answers by study id, for each study that has any, in the bin or not."""
        return answers.counts(self.db)

    def create_from_clues(self, protocol: Protocol, table: from_clues.TableDesign, name: str | None) -> Study:
        return self.by_id(from_clues.create(self.db, protocol, table, name)[0])

    def bin_rows(self) -> list[StudyRow]:
        return studies.in_bin(self.db)

    def take_out_of_bin(self, study: int) -> str:
        """Returns its name, which is numbered if another study has taken it."""
        return studies.take_out_of_bin(self.db, study)

    def delete_for_good(self, shown: Collection[int]) -> None:
        """Empty the bin of the studies that the researcher saw in it, and of none put there since."""
        lifecycle.empty_bin(self.db, shown)

    def open_rooms(self) -> dict[str, str]:
        """The token of each open room's link, by the room's code."""
        return hosting.open_rooms(self.db)

    def public_address(self) -> str:
        """The address that participants' links use. Empty while they use the one in the researcher's browser."""
        return settings.get(self.db, "public_url")
