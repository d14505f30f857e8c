"""Protocols as TOML and as stored: presets, reading, changing and writing, and saying why one cannot be used."""

import json
import re
import tomllib
import typing
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import tomli_w
from pydantic import BaseModel, ValidationError

from codenames_core import limits
from codenames_core.errors import LabError, count, did_you_mean, plain_cause
from codenames_core.game import Board
from codenames_core.language import codes
from codenames_core.protocol import checks, languages
from codenames_core.protocol.fields import ABSENT, STORED
from codenames_core.protocol.model import Protocol
from codenames_core.protocol.recruiting import SECTION_OF
from codenames_core.protocol.upgrades import upgraded
from codenames_core.resources import HOME
from codenames_core.tables import Reading, Source
from codenames_core.tables.reading.sheet import column_name
from codenames_core.tables.reading.source import decode, read_bytes

_TEXT_OR_COMMENT = re.compile(
    r'''"""(?:\\[\s\S]|[^\\])*?(?:"{3,5}|\\?\Z)'''
    r"""|'''[\s\S]*?(?:'{3,5}|\Z)"""
    r"""|"(?:\\.|[^"\\\n])*+"?|'[^'\n]*+'?|#.*"""
)
_LANGUAGE = re.compile(rb"""(?im)^[ \t]*language[ \t]*=[ \t]*["']([\w-]+)""")
_MOST_KEY_PARTS = 16
_DEEP_KEY = re.compile(rf"(?:\.[^.=,\n]*+){{{_MOST_KEY_PARTS}}}")
_HUGE_NUMBER = "The protocol holds a whole number that is too large. The most is 18 digits."

_SHOWN = 8
_ITEMS = {
    "comprehension": "question",
    "questions": "question",
    "consent_statements": "statement",
    "options": "option",
}


def presets() -> dict[str, Path]:
    """`hutson` first."""
    paths = sorted((HOME / "studies").glob("*.toml"), key=lambda path: (path.stem != "hutson", path.stem))
    return {path.stem: path for path in paths}


def read_protocol(source: Source, language: str | None = None) -> Protocol:
    """From a preset's name, a path, or a file's contents. A `language` takes the place of its own."""
    if isinstance(source, str) and not Path(source).is_file():
        if source.lower() not in presets():
            hint = did_you_mean(source, presets()) or f" The presets are {', '.join(presets())}."
            raise LabError(f"'{source}' is neither a preset nor a file.{hint}")
        source = presets()[source.lower()]
    data = read_bytes(source, limits.PROTOCOL_MB)
    fields = _parse(decode(data, language or _language_named(data)))
    if language:
        fields["language"] = language
    if not isinstance(source, bytes):
        fields.setdefault("name", Path(source).stem[: limits.NAME_CHARS])
    return build(fields)


def _language_named(data: bytes) -> str:
    """The language that a file names. It decides the file's encoding, so it is looked for before decoding."""
    named = _LANGUAGE.search(data)
    return languages.named_in({"language": named[1].decode()}) if named else codes.ENGLISH


def _parse(text: str) -> dict[str, Any]:
    # The parser's time and memory grow with the square of a key's length.
    if _DEEP_KEY.search(_TEXT_OR_COMMENT.sub("", text)):
        raise LabError(f"The protocol has a key of more than {_MOST_KEY_PARTS} parts joined by dots.")
    try:
        fields: dict[str, Any] = _standard_keys(tomllib.loads(text))
    except RecursionError:
        raise LabError("The protocol has brackets nested too deeply.") from None
    except tomllib.TOMLDecodeError as error:
        hint = ' Use straight quotes (") round text.' if "\u201c" in text else ""
        raise LabError(f"The protocol is not valid TOML: {error}.{hint}") from None
    except LabError:
        raise
    except ValueError:  # Python refuses to convert thousands of digits
        raise LabError(_HUGE_NUMBER) from None
    return fields


def _standard_keys(value: Any) -> Any:
    if isinstance(value, int) and abs(value) >= 10**18:
        raise LabError(_HUGE_NUMBER)
    if isinstance(value, list):
        return [_standard_keys(item) for item in value]
    if not isinstance(value, dict):
        return value
    standard: dict[str, Any] = {}
    for key, item in value.items():
        if column_name(key) in standard:
            raise LabError(f"The protocol sets '{column_name(key)}' twice.")
        standard[column_name(key)] = _standard_keys(item)
    return standard


def build(fields: Mapping[str, Any], *, stored: bool = False, absent_plugins: Collection[str] = ()) -> Protocol:
    """A `stored` protocol must load even when a plug-in that it names has gone. Another may name `absent_plugins`."""
    current = upgraded(fields)
    try:
        protocol = Protocol.model_validate(current, context={STORED: stored, ABSENT: absent_plugins})
        checks.check(protocol, stored=stored)
    except ValidationError as error:
        raise ProtocolError(_faults_in(error)) from None
    except LabError as error:
        raise ProtocolError([Fault((), str(error))]) from None
    return protocol


def from_stored(text: str) -> Protocol:
    return build(json.loads(text), stored=True)


def changed(protocol: Protocol, changes: Mapping[str, Any]) -> Protocol:
    """A copy with some fields replaced. A section is given as a dict of just its changed keys."""
    fields = protocol.model_dump()
    for key, value in changes.items():
        is_section = isinstance(value, Mapping) and isinstance(fields.get(key), dict)
        fields[key] = {**fields[key], **value} if is_section else value
    return build(languages.after_language(fields, protocol.language), absent_plugins=protocol.absent_plugins())


def reading_of(protocol: Protocol) -> Reading:
    counts = [count(len(protocol.conditions), "condition")]
    if protocol.board:
        counts.append(count(len({board.id for board in protocol.board}), "listed board"))
    else:
        counts.append(f"{count(protocol.boards.count, 'board')} to deal")
    if questions := len(protocol.quality.comprehension) + len(protocol.questions):
        counts.append(count(questions, "question"))
    sample = pd.DataFrame(
        [(condition.name, condition.source, condition.spymaster or "") for condition in protocol.conditions],
        columns=["condition", "source", "spymaster"],
    )
    return Reading(counts, sample)


def to_toml(protocol: Protocol, boards: Sequence[Board]) -> str:
    """The whole design with its boards listed, so that redeals and pool edits survive.

    Completion codes and redirects stay behind: they belong to one recruiter's study, and let anyone claim its pay.
    """
    fields = protocol.model_dump(mode="json", exclude_none=True)
    for section in SECTION_OF.values():
        del fields[section]["codes"], fields[section]["redirects"], fields[section]["screen_out_payment"]
    if not protocol.crowd_conditions:
        del fields["giver_recruiting"]
    for condition in fields["conditions"]:
        if condition["source"] != "model":
            del condition["parameters"], condition["vectors"]
        for key in ("factors", "source_label", "instructions", "guesser_parameters"):
            if not condition[key]:
                del condition[key]
        if not protocol.partners:
            del condition["told"]
    if not protocol.texts.messages:
        del fields["texts"]["messages"]
    if not fields["plan"]:
        del fields["plan"]
    plan = fields["analysis"]
    plan["comparisons"] = list(map(_with_filled_keys, plan["comparisons"]))
    for key in ("comparisons", "split_by", "changed_after_answers"):
        if not plan[key]:
            del plan[key]
    fields["questions"] = _questions(protocol)
    fields["board"] = [_with_filled_keys(vars(board)) for board in boards]
    return tomli_w.dumps(fields, multiline_strings=True)


def questions_to_toml(protocol: Protocol) -> str:
    return "\n".join(f"[[questions]]\n{tomli_w.dumps(question)}" for question in _questions(protocol))


def questions_from_toml(text: str) -> Any:
    fields = _parse(text)
    if others := sorted(set(fields) - {"questions"}):
        raise LabError(f"'{others[0]}' is not part of a question. Start each with the line [[questions]].")
    return fields.get("questions", [])


def _questions(protocol: Protocol) -> list[dict[str, Any]]:
    return [_with_filled_keys(question.model_dump(mode="json", exclude_none=True)) for question in protocol.questions]


def _with_filled_keys(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in fields.items() if value not in ("", (), [], {})}


@dataclass(frozen=True)
class Fault:
    """`path` holds keys, and places in lists from 0."""

    path: tuple[str | int, ...]
    cause: str

    @property
    def key(self) -> str:
        """The path as a file's author would write it, such as `conditions[2].name`."""
        parts = (f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in self.path)
        return "".join(parts).removeprefix(".")

    def on_form(self, labels: Mapping[str, str]) -> str:
        keys = [part for part in self.path if isinstance(part, str)]
        if not keys:
            return f"{self.cause[:1].upper()}{self.cause[1:].rstrip('.')}."
        longest_first = [".".join(keys[:length]) for length in range(len(keys), 0, -1)]
        labelled = [key for key in longest_first if key in labels]
        field = labels[labelled[0]] if labelled else keys[-1].replace("_", " ").capitalize()
        items = [
            f"{_ITEMS[key]} {place + 1}"
            for key, place in zip(self.path, self.path[1:], strict=False)
            if isinstance(place, int) and key in _ITEMS
        ]
        return f"{', '.join([field, *items])}: {self.cause.rstrip('.')}."


class ProtocolError(LabError):
    """Why a protocol cannot be used: by its keys for someone who wrote a file, and in plain words for a form."""

    def __init__(self, faults: Sequence[Fault]) -> None:
        self.faults = faults[:_SHOWN]
        lines = [f"  {fault.key}: {fault.cause}" if fault.key else f"  {fault.cause}" for fault in self.faults]
        if len(faults) > _SHOWN:
            lines.append(f"  and {count(len(faults) - _SHOWN, 'other fault')}")
        super().__init__("\n".join(["The protocol cannot be used:", *lines]))

    def on_form(self, labels: Mapping[str, str]) -> str:
        """`labels` maps keys such as `guessing.quota` to what the form calls them."""
        return "\n".join(fault.on_form(labels) for fault in self.faults)


def _faults_in(error: ValidationError) -> list[Fault]:
    """The first fault of each key."""
    by_key: dict[str, Fault] = {}
    for detail in error.errors():
        # Pydantic also reports a list as too short when its only item is faulty.
        is_echo = detail["type"] == "too_short" and detail["input"]
        if not is_echo and detail["type"] != "default_factory_not_called":
            fault = _fault(detail)
            by_key.setdefault(fault.key, fault)
    return list(by_key.values())


def _fault(detail: Mapping[str, Any]) -> Fault:
    path: list[str | int] = []
    siblings: list[str] = []
    model: type[BaseModel] | None = Protocol
    for part in detail["loc"]:
        if isinstance(part, int):
            path.append(part)
        elif part.isidentifier() or detail["type"] == "extra_forbidden":
            path.append(part)
            siblings = list(model.model_fields) if model else []
            model = _section(model.model_fields[part].annotation) if model and part in siblings else None
    if detail["type"] == "extra_forbidden":
        hint = did_you_mean(str(detail["loc"][-1]), siblings) or f" The keys here are {', '.join(siblings)}."
        cause = f"there is no such key.{hint}"
    else:
        cause = plain_cause(detail)
    return Fault(tuple(path), cause)


def _section(annotation: Any) -> type[BaseModel] | None:
    options = (annotation, *typing.get_args(annotation))
    return next((kind for kind in options if isinstance(kind, type) and issubclass(kind, BaseModel)), None)
