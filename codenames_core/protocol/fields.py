"""What the sections of a protocol are made of."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationInfo

from codenames_core import limits
from codenames_core.errors import LabError
from codenames_core.language.words import is_printable, tidy

STORED = "stored"
"""The key, in pydantic's context, that marks a protocol from the database."""
ABSENT = "absent"
"""The key for the names of plug-ins that a study already uses, and that this machine lacks."""


def _name(text: str) -> str:
    name = tidy(text)
    if not 0 < len(name) <= limits.NAME_CHARS or not is_printable(name):
        raise LabError(f"must be 1 to {limits.NAME_CHARS} printable characters")
    return name


def _without_nulls(parameters: dict[str, Any]) -> dict[str, Any]:
    """TOML has no null."""
    return {name: value for name, value in parameters.items() if value is not None}


Keyword = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
Name = Annotated[str, AfterValidator(_name)]
Text = Annotated[str, Field(max_length=limits.TEXT_CHARS), AfterValidator(str.strip)]
Line = Annotated[Text, Field(min_length=1)]
"""A text that cannot be empty."""
Label = Annotated[str, Field(max_length=limits.NAME_CHARS), AfterValidator(tidy)]
"""A short text that may be empty."""
Parameters = Annotated[dict[str, Any], AfterValidator(_without_nulls)]


class Section(BaseModel):
    """A table of a protocol file. The docstring under each field is its entry in docs/reference/protocol.md."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, coerce_numbers_to_str=True)


def is_taken_on_trust(method: str, info: ValidationInfo) -> bool:
    """Whether a spymaster or guesser goes unchecked, so that a study still opens where its plug-in is missing."""
    return bool(info.context and (info.context[STORED] or method in info.context[ABSENT]))


def first_repeat(names: Iterable[str]) -> str | None:
    return next((name for name, times in Counter(names).items() if times > 1), None)


def as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def without_repeats(words: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(words))
