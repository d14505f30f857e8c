"""The analysis that a protocol names in advance, and the view in which an imported study opens.

docs/reference/results.md says how they are used.
"""

from collections.abc import Collection
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, model_validator

from codenames_core import limits
from codenames_core.errors import LabError, did_you_mean
from codenames_core.game import MEASURES
from codenames_core.players import Guesser, registry
from codenames_core.protocol.fields import (
    Keyword,
    Label,
    Name,
    Parameters,
    Section,
    Text,
    as_list,
    first_repeat,
    is_taken_on_trust,
    without_repeats,
)
from codenames_core.vectors import DEFAULT

Names = Annotated[tuple[Name, ...], BeforeValidator(as_list), AfterValidator(without_repeats)]


def _measure(name: str) -> str:
    """A reply's column keeps its case."""
    ours = name.strip().lower()
    return ours if ours in MEASURES else name.strip()


class Comparison(Section):
    """The mean of `conditions` minus that of `against`. Without `conditions`, each other one in turn."""

    name: Label = ""
    """What sentences and tables call the comparison."""
    conditions: Names = Field(default=(), max_length=limits.CONDITIONS)
    """The conditions whose means are averaged on one side. If empty, each other condition is taken in turn."""
    against: Names = Field(min_length=1, max_length=limits.CONDITIONS)
    """The conditions whose average is subtracted."""
    margin: float | None = Field(default=None, gt=0)
    """The largest difference that would not matter. It adds a test of equivalence. It is in the units of
    `analysis.measure`, or for whole games in the share won."""

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if twice := first_repeat(name.lower() for name in (*self.conditions, *self.against)):
            raise LabError(f"'{twice}' is in this comparison twice")
        return self

    @property
    def sides(self) -> tuple[frozenset[str], ...]:
        return tuple(frozenset(name.lower() for name in side) for side in (self.conditions, self.against))


class AnalysisPlan(Section):
    measure: Annotated[str, AfterValidator(_measure)] = "correct"
    """The measure of the headline: one of ours, or the id of a numeric question asked after each guess."""
    comparisons: tuple[Comparison, ...] = Field(default=(), max_length=limits.COMPARISONS)
    """The comparisons that you plan. Write one table for each."""
    split_by: Names = Field(default=(), max_length=limits.SPLITS)
    """The columns, factors or questions by which the results are always split."""
    same_vectors: bool = False
    """Whether a model may judge clues on the default vectors even if the spymaster read them too."""
    changed_after_answers: bool = False
    """The app sets this if the plan changes once there are answers. The results then call it exploratory."""

    @model_validator(mode="after")
    def _has_no_repeats(self) -> Self:
        if len({comparison.sides for comparison in self.comparisons}) < len(self.comparisons):
            raise LabError("the same comparison is there twice")
        return self

    @property
    def choices(self) -> object:
        """Everything that has to be chosen in advance. None if it names no comparison or split."""
        return (self.measure, self.comparisons, self.split_by) if self.comparisons or self.split_by else None

    def check_names(self, conditions: Collection[str]) -> None:
        known = {name.lower() for name in conditions}
        for comparison in self.comparisons:
            for name in (*comparison.conditions, *comparison.against):
                if name.lower() not in known:
                    hint = did_you_mean(name, conditions) or " Change or remove that comparison first."
                    raise LabError(f"a planned comparison names '{name}', which is not a condition.{hint}")


class StoredFilter(Section):
    column: Text
    """The column that is filtered on."""
    relation: Literal["=", "!=", "<", "<=", ">", ">="]
    """How the column is compared with the values."""
    values: tuple[Text, ...] = Field(min_length=1)
    """The values, of which any one may match."""


def _guesser(name: str, info: ValidationInfo) -> str:
    return name if is_taken_on_trust(name, info) else registry.guesser(name).name


class Analysis(AnalysisPlan):
    model_guesser: Annotated[str, Keyword, AfterValidator(_guesser)] = "nearest"
    """The model whose answers the results show beside people's."""
    parameters: Parameters = Field(default={})
    """That model's parameters."""
    vectors: Annotated[tuple[str, ...], BeforeValidator(as_list), Field(min_length=1)] = DEFAULT
    """The word vectors for that model, for ratings and for rehearsals. If a spymaster read the default vectors, the app
    uses others here, so that no model judges its own clues."""

    @model_validator(mode="after")
    def _fits(self, info: ValidationInfo) -> Self:
        if not is_taken_on_trust(self.model_guesser, info):
            self.guesser(self.model_guesser)
        return self

    def guesser(self, name: str) -> Guesser:
        """The parameters are those of `model_guesser` alone."""
        return registry.guesser(name, self.parameters if name == self.model_guesser else {})


class OpeningView(Section):
    """How the report in an imported zip looked at the answers.

    Without a `measure`, the protocol's is taken. `notes` are the cautions that the answers alone cannot show.
    """

    measure: Text | None = None
    """The measure of the zip's report. If unset, it is the protocol's."""
    by: Text | None = None
    """The column by which the report was split."""
    where: tuple[StoredFilter, ...] = Field(default=(), max_length=limits.TABLE_COLUMNS)
    """The report's filters."""
    is_pooled: bool = False
    """Whether the report pooled several studies."""
    notes: tuple[Text, ...] = ()
    """The report's cautions that the answers alone cannot show."""
