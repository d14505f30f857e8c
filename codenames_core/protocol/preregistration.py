"""A study's preregistration, and how its results stand against it. Both are stored, and travel in its zip."""

from collections.abc import Mapping
from datetime import date
from typing import Any, Self

from pydantic import BaseModel, Field, ValidationError

from codenames_core.errors import LabError


class Answer(BaseModel, frozen=True):
    question: str
    paragraphs: tuple[str, ...]


class Preregistration(BaseModel, frozen=True):
    """A study's preregistration. It is kept as text, so that no later change to the study or the app can alter it."""

    title: str
    introduction: str
    answers: tuple[Answer, ...]
    frozen_on: date | None = None
    difference: float | None = Field(default=None, gt=0, allow_inf_nan=False)
    """The difference that the study was planned to find, in the units of `measure`."""
    measure: str = ""


class Standing(BaseModel, frozen=True):
    """How far some results can be taken as the planned ones."""

    preregistration: Preregistration | None = None
    """The frozen one. A pool has none."""
    interim: str = ""
    """Why the results are not final, in a sentence. Empty if they are."""
    departures: tuple[str, ...] = ()
    """A sentence for each way in which the study departed from its preregistration."""

    @classmethod
    def of_zip(cls, fields: Mapping[str, Any]) -> Self:
        try:
            return cls.model_validate(fields)
        except ValidationError:
            raise LabError("This zip is damaged: its record of the preregistration cannot be read.") from None
