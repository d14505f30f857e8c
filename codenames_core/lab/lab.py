"""A database of studies."""

import warnings
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from codenames_core.analysis.results import Results, analyse
from codenames_core.errors import RowProblem, count
from codenames_core.lab.study import Study
from codenames_core.progress import Progress, silent
from codenames_core.resources import default_database
from codenames_core.store import backup_folders, backups, erasures, restoring, scrubbing, studies
from codenames_core.store.connection import StoreError
from codenames_core.store.database import Database
from codenames_core.study import deleting, demo, design, importing, loaded, protocol_file, site
from codenames_core.study.worker import Runner, in_this_process
from codenames_core.tables.reading import Reading
from codenames_core.tables.source import Source
from codenames_core.tables.study_file import StudyFile, read_answers_of, read_study_file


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


def read_import(lab: "Lab", file: Source, skip_bad_rows: bool) -> StudyFile:
    return importing.without_erased(lab.db, read_study_file(file, skip_bad_rows))


def store_import(lab: "Lab", file: StudyFile, name: str) -> Imported:
    study, flagged = importing.import_study(lab.db, file, name)
    return Imported(lab.by_id(study), len(file.answers), file.reading, flagged)


def backup_called(lab: "Lab", backup: str | Path) -> Path:
    assert lab.db.path
    return restoring.located(lab.db.path, Path(backup), backup_folders.current(lab.db))


class Lab:
    """Opens a database, creating it if need be. Only one program can have it open at a time."""

    def __init__(self, path: str | Path | None = None) -> None:
        self.db = Database.shared(Path(path) if path else default_database())
        self.runner: Runner = in_this_process
        self._is_open = True
        erasures.reapply(self.db)  # in case a backup was copied over the database by hand
        with suppress(StoreError):  # on a full disk this waits for another start, and the studies open all the same
            if not self.db.is_shared:
                studies.remove_unfinished(self.db)
            scrubbing.rewrite_if_due(self.db)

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
        return self.by_id(loaded.find(self.db, name))

    def by_id(self, study: int) -> Study:
        return Study(self.db, study, self.runner)

    def create(
        self,
        protocol: Source | Mapping[str, Any] = "hutson",
        *,
        name: str | None = None,
        seed: int | None = None,
    ) -> Study:
        """A draft with its boards, from a preset's name, a TOML file or a dict of the same shape."""
        read = protocol_file.build(protocol) if isinstance(protocol, Mapping) else protocol_file.read_protocol(protocol)
        if seed is not None:
            read = protocol_file.changed(read, {"seed": seed})
        return self.by_id(design.create(self.db, read, name))

    def create_demo(self, *, progress: Progress = silent) -> Study:
        study = self.by_id(demo.store(self.db, self.runner(demo.simulate, progress)))
        study.run_model_guesser(progress=progress)
        return study

    def import_answers(self, file: Source, *, name: str, skip_bad_rows: bool = False) -> Imported:
        """From a table of answers, or from the zip of a whole study."""
        return store_import(self, read_import(self, file, skip_bad_rows), name)

    def bin(self) -> list[str]:
        """The names of the deleted studies, the latest first."""
        return [row.name for row in studies.in_bin(self.db)]

    def undelete(self, name: str) -> Study:
        """Take a study out of the bin. Its name is numbered if another study has taken it."""
        study = deleting.find(self.db, name)
        studies.take_out_of_bin(self.db, study)
        return self.by_id(study)

    def empty_bin(self) -> None:
        deleting.empty_bin(self.db)

    def configure(self, *, public_address: str | None = None, backup_folder: str | Path | None = None) -> None:
        """Change the settings that are given; an empty one goes back to its default."""
        if public_address is not None:
            site.set_public_address(self.db, public_address)
        if backup_folder is not None:
            site.set_backup_folder(self.db, str(backup_folder))

    def backup(self, folder: str | Path | None = None) -> Path:
        """A copy that rotation never removes, in `folder` or else the backup folder."""
        return backups.make(self.db, site.folder_at(str(folder)) if folder else None)

    def restore_losses(self, backup: str | Path, *, study: str | None = None) -> list[str]:
        """What `restore` would lose, as a sentence for each study."""
        return restoring.preview(self.db, backup_called(self, backup), study).losses

    def restore(self, backup: str | Path, *, study: str | None = None) -> Path | None:
        """Replace every study, or one, by a backup's. Returns the copy that was made first, if there was anything."""
        done = restoring.restore(self.db, backup_called(self, backup), study)
        if done.losses:
            warnings.warn(" ".join([*done.losses, f"All of that is still in {done.replaced}."]), stacklevel=2)
        return done.replaced

    def clean_backups(self) -> list[Path]:
        """Take erased people out of the backups that still hold them. Returns those backups."""
        return scrubbing.clean_backups(self.db)


def results_of_file(file: Source, *, measure: str = "correct") -> Results:
    """The results of a table of answers or a study's zip, without a database."""
    return analyse(read_answers_of(file), measure)
