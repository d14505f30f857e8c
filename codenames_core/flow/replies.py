"""What a participant's browser may send. Nothing else is accepted."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from codenames_core import limits

_Seconds = Annotated[float, Field(ge=0, le=1e8)]
_Short = Annotated[str, Field(max_length=4 * limits.WORD_CHARS)]


class Reply(BaseModel):
    """`step` names the screen that is being answered; `nonce` stays the same when a reply is sent again."""

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    step: _Short
    nonce: _Short = ""
    agree: bool | None = None
    picks: list[_Short] = Field(default=[], max_length=limits.BOARD_WORDS)
    pick_seconds: list[_Seconds] = Field(default=[], max_length=limits.BOARD_WORDS)
    seconds: _Seconds | None = None
    clue: _Short = ""
    choices: list[int | Annotated[str, Field(max_length=limits.FREE_ANSWER_CHARS)] | None] = Field(
        default=[], max_length=10
    )
    flags: list[Literal["left_tab", "pasted", "reloaded"]] = Field(default=[], max_length=3)
