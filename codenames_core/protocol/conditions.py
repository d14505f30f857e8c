"""The sections `[clues]` and `[[conditions]]`: the rules for clues, and who gives them."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, model_validator

from codenames_core import limits
from codenames_core.errors import LabError
from codenames_core.players import Context, Player, registry
from codenames_core.protocol.fields import (
    Keyword,
    Label,
    Name,
    Parameters,
    Section,
    Text,
    as_list,
    is_taken_on_trust,
)
from codenames_core.protocol.games import (
    USUAL_DELAY,
    Told,
)
from codenames_core.vectors import DEFAULT

ClueSource = Literal["researcher", "file", "model", "crowd", "copy", "person"]


def _factor_name(text: str) -> str:
    if not re.fullmatch(r"[^\W\d]\w{0,39}", text):
        raise LabError("a factor's name must be up to 40 letters, digits and underscores, starting with a letter")
    return text


class Clues(Section):
    number: Annotated[int, Field(ge=1, le=limits.BOARD_WORDS)] | Literal["any"] = 2
    """How many targets each clue has. With `"any"`, the spymaster chooses."""
    targets: Annotated[Literal["free", "assigned"], Keyword] = "free"
    """With `"free"`, each spymaster chooses their targets. With `"assigned"`, all get the same ones."""
    proper_nouns: bool = True
    """Whether people and language models may give proper nouns as clues."""
    per_board: int = Field(default=1, ge=1, le=100)
    """How many clues the crowd gives for each board, in each crowd condition."""
    boards_per_giver: int | None = Field(default=None, ge=1)
    """How many boards each clue-giver from the crowd gets. If unset, they get every board."""
    auto_approve: bool = False
    """Whether each clue from the crowd is approved as it comes in. One that may offend still waits for your review.
    So does every clue in a language for which we have no list of offensive words."""

    def boards_each(self, available: int) -> int:
        """How many of the available boards a clue-giver gets."""
        return min(self.boards_per_giver or available, available)

    @property
    def fixed_number(self) -> int | None:
        return None if self.number == "any" else self.number

    @model_validator(mode="after")
    def _fits(self) -> Self:
        if self.targets == "assigned" and self.number == "any":
            raise LabError("assigned targets need a fixed number")
        return self


class Condition(Section):
    name: Name
    """The condition's name in the results and exports. Participants never see it."""
    source: Annotated[ClueSource, Keyword]
    """Who gives the clues. In a study of games it is the partner, either `"person"` or `"model"`."""
    spymaster: Annotated[str, Keyword] | None = None
    """The name of the method that gives a model's clues."""
    parameters: Parameters = Field(default={})
    """The spymaster's parameters, such as `{ buffer = 0.1 }`."""
    vectors: Annotated[tuple[str, ...], BeforeValidator(as_list)] = DEFAULT
    """The word vectors that the model reads: a name or a path, or a list of them for a blend. The default depends on
    the language, and is empty where we have none that give usable clues. A relative path starts in the server's working
    folder."""
    number: int | None = Field(default=None, ge=1, le=limits.BOARD_WORDS)
    """How many targets this condition's clues have. If unset, `[clues]` decides."""
    copy_of: Name | None = None
    """With `source = "copy"`, the condition whose clues this one repeats."""
    factors: dict[Annotated[str, AfterValidator(_factor_name)], Name] = Field(default={}, max_length=limits.FACTORS)
    """The condition's level of each factor, such as `{ source = "model", number = "2" }`."""
    source_label: Label = ""
    """A line that guessers read under each clue, such as "Clue from an AI"."""
    instructions: Text = ""
    """Instructions that replace the study's for this condition. Players read them once they have a partner."""
    guesser: Annotated[str, Keyword] | None = None
    """In a study of games, the name of the method that makes a model partner's guesses."""
    guesser_parameters: Parameters = Field(default={})
    """That guesser's parameters."""
    told: Annotated[Told, Keyword] = "truth"
    """In a study of games, what people are told about their partner."""
    delay_seconds: float | None = Field(default=None, ge=0, le=120)
    """In a study of games, the mean delay before a model's clue or first pick. If unset, it is 20 for a model that
    people are not told is one, and otherwise 0."""

    @property
    def believed_partner(self) -> str:
        """What players are told that their partner is: person, model or nothing."""
        return self.source if self.told == "truth" else self.told

    @property
    def misleads(self) -> bool:
        """Whether people are told something untrue about this partner."""
        return self.believed_partner not in (self.source, "nothing")

    @property
    def is_disguised(self) -> bool:
        """Whether the partner is a model, and people are told that it is a person, or are told nothing."""
        return self.source == "model" and self.believed_partner != "model"

    @property
    def mean_delay(self) -> float:
        """The seconds by which a model partner's moves are held back."""
        if self.delay_seconds is not None:
            return self.delay_seconds
        return USUAL_DELAY if self.is_disguised else 0

    @property
    def people_in_pair(self) -> int:
        return 2 if self.source == "person" else 1

    def players(self, language: str) -> list[tuple[Player, Context]]:
        """Its spymaster and its guesser, if it names them, each with the context that it plays in."""
        methods: list[Player] = []
        if self.spymaster:
            methods.append(registry.spymaster(self.spymaster, self.parameters))
        if self.guesser:
            methods.append(registry.guesser(self.guesser, self.guesser_parameters))
        return [(method, Context(self.vectors, language=language)) for method in methods]

    @property
    def takes_uploads(self) -> bool:
        return self.source in ("researcher", "file")

    @property
    def origin_of_clues(self) -> str:
        return f"'{self.copy_of}'" if self.copy_of else f"the {self.source}"

    @property
    def clue_settings(self) -> dict[str, Any]:
        """The settings that its clues depend on. If one of them changes, the clues no longer fit."""
        return self.model_dump(exclude={"factors", "source_label", "instructions"})

    @model_validator(mode="after")
    def _fits(self, info: ValidationInfo) -> Self:
        if (self.source == "copy") != (self.copy_of is not None):
            raise LabError('copy_of and source = "copy" go together: give both or neither')
        if self.copy_of and self.number:
            raise LabError("a copy cannot set a number, since it takes that of the clues that it copies")
        if (self.source == "model") != (self.spymaster is not None or self.guesser is not None):
            raise LabError('a spymaster and source = "model" go together: give both or neither')
        if self.spymaster is not None and not is_taken_on_trust(self.spymaster, info):
            registry.spymaster(self.spymaster, self.parameters)
        if self.guesser is not None and not is_taken_on_trust(self.guesser, info):
            registry.guesser(self.guesser, self.guesser_parameters)
        return self
