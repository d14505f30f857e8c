"""The half of each command that needs the database. Arguments and results are JSON, so that a running
app can carry them out for the command line. Files travel as base64, and published data sets by their names.
"""

import json
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from codenames_core.analysis import ViewOptions
from codenames_core.errors import LabError, count
from codenames_core.players import tokens
from codenames_core.progress import Progress
from codenames_core.protocol import Protocol
from codenames_core.protocol.file import build
from codenames_core.reporting import document_of
from codenames_core.reporting.plan import as_text as plan_as_text
from codenames_core.reporting.renderers import as_text
from codenames_core.reporting.serialising import serialised
from codenames_core.store import Database
from codenames_core.study import Lab, from_clues
from codenames_core.study.clues.model_work import spending, spending_on
from codenames_core.study.importing import storing
from codenames_core.study.launch import planning
from codenames_core.study.results import AnswersFile, AnswerSource, StoredStudy, file_of, overview_of
from codenames_core.tables import RuleOption, Source, published
from codenames_core.tables.reading.study_file import read_study_file

Named = Mapping[str, Any]
"""A view's choices, or a source of answers: a study's name, or a file."""


def costs_of(lab: Lab, progress: Progress, protocol: dict[str, Any]) -> list[str]:
    return spending_on(build(protocol))


def create(
    lab: Lab,
    progress: Progress,
    protocol: dict[str, Any],
    name: str | None,
    clues: str | None = None,
    clue_origin: str = "",
    may_spend: bool = False,
) -> dict[str, Any]:
    if clues is None:
        study = lab.create(protocol, name=name)
    else:
        design = build(protocol)
        table = from_clues.read(b64decode(clues), design.language, clue_origin)
        study = lab.create_from_clues(design, table, name)
    messages, failed = [f"Created '{study.name}' with {count(study.load().protocol.boards.count, 'board')}."], False
    try:
        for condition in _models_to_run(study.load().protocol, may_spend):
            messages += study.make_model_clues(condition, progress=progress)
    except LabError as error:
        messages.append(f"Its model clues could not be made; the app's Clues page can make them later. {error}")
        failed = True
    messages += filter(None, [tokens.in_records(study.clues()["clue_details"])])
    messages += [f"Still to do: {gap}" for gap in study.missing_clues()]
    messages += [f"Caution: {line}" for line in study.cautions()]
    return {"name": study.name, "messages": messages, "failed": failed}


def create_against_people(lab: Lab, progress: Progress, clues: str, **about: Any) -> list[str]:
    study = lab.create_against_people(b64decode(clues), **about)
    return [f"Created the draft '{study.name}', with all its clues.", plan_as_text(study.plan())]


def _models_to_run(protocol: Protocol, may_spend: bool) -> list[str | None]:
    """The conditions whose clues can be made now. None stands for all."""
    able = [condition for condition in protocol.conditions if not protocol.lack_of_vectors(condition)]
    if protocol.games:  # their models are only prepared, which costs nothing
        return [None] if len(able) == len(protocol.conditions) else []
    return [c.name for c in able if c.spymaster and (may_spend or not spending(c, 1))]


def import_answers(lab: Lab, progress: Progress, file: str, clues: str | None = None, **options: Any) -> list[str]:
    imported = lab.import_answers(_received(file), clues=None if clues is None else _received(clues), **options)
    return [str(imported.reading), *imported.messages()]


def has_study(lab: Lab, progress: Progress, name: str) -> bool:
    return any(row.name.lower() == name.lower() for row in lab.study_rows())


def language_of(lab: Lab, progress: Progress, name: str) -> str:
    return lab.study(name).language


def backup(lab: Lab, progress: Progress, folder: str | None) -> str:
    return str(lab.backup(folder))


def restore_losses(lab: Lab, progress: Progress, file: str, study: str | None) -> list[str]:
    return lab.restore_losses(file, study=study)


def restore(lab: Lab, progress: Progress, file: str, study: str | None) -> list[str]:
    return lab.backups.restore(Path(file), study).messages()


def results(lab: Lab | None, progress: Progress, sources: Sequence[Named], choices: Named, as_json: bool) -> str:
    """What the command prints. Several sources are pooled. Files need no `lab`."""
    read = [_source(lab, source) for source in sources]
    overview = overview_of(read, ViewOptions(**choices), for_document=not as_json)
    if as_json:
        return json.dumps(serialised(overview.results).to_dict(), allow_nan=False)
    return as_text(document_of(overview))


def plan(lab: Lab | None, progress: Progress, source: Named, request: Named) -> dict[str, Any]:
    """A plan as text, as JSON and as a protocol. The source is a study's name, or a protocol, which needs no `lab`."""
    if "protocol" in source:
        found, kept_boards = planning.plan_of_protocol(source["protocol"], **request), []
    else:
        assert lab
        study = lab.study(source["name"])
        found, kept_boards = study.plan(**request), list(study.boards_by_row().values())
    return {"text": plan_as_text(found), "json": found.to_dict(), "toml": planning.protocol_text(found, kept_boards)}


def export(
    lab: Lab | None,
    progress: Progress,
    name: str,
    suffix: str,
    table: str | None,
    pool: Sequence[Named] = (),
    choices: Named | None = None,
    is_preregistration: bool = False,
) -> str:
    """The file, as base64. A published data set needs no `lab`."""
    others = [_source(lab, source) for source in pool]
    with _as_study(lab, name) as study:
        data = file_of(
            study, suffix, table, others, ViewOptions(**choices or {}), is_preregistration=is_preregistration
        )
    return b64encode(data).decode()


@contextmanager
def _as_study(lab: Lab | None, name: str) -> Iterator[StoredStudy]:
    """A published data set is imported into a database in memory, so that exporting it stores nothing."""
    if data_set := published.named_by(name):
        with Database(None) as scratch:
            study, _ = storing.import_study(scratch, read_study_file(name), data_set.name)
            yield StoredStudy(scratch, study)
    else:
        assert lab
        yield StoredStudy(lab.db, lab.study(name).id)


def _received(table: str) -> Source:
    return table if table.startswith(published.PREFIX) else b64decode(table)


def _source(lab: Lab | None, source: Named) -> AnswerSource:
    if "file" in source:
        rule = RuleOption(source["rule"], source["max_guesses"])
        return AnswersFile(_received(source["file"]), rule, source["name"], source["language"])
    assert lab
    return StoredStudy(lab.db, lab.study(source["name"]).id)


COMMANDS: dict[str, Callable[..., Any]] = {
    command.__name__: command
    for command in (
        costs_of,
        create,
        create_against_people,
        import_answers,
        plan,
        results,
        export,
        has_study,
        language_of,
        backup,
        restore_losses,
        restore,
    )
}
