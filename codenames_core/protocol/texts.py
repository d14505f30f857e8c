"""The section `[texts]`: what participants read."""

from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from codenames_core import limits
from codenames_core.language.messages import flat
from codenames_core.language.words import tidy
from codenames_core.protocol.fields import Line, Section, Text


def _by_full_key(lines: Any) -> Any:
    return flat(lines) if isinstance(lines, dict) else lines


Message = Annotated[str, Field(max_length=limits.TEXT_CHARS)]


class Texts(Section):
    """An empty text stands for the standard wording."""

    consent: Text = ""
    """The consent form. If empty, people read a sample form."""
    instructions: Text = ""
    """The instructions for guessers and players. If empty, they read the standard ones."""
    giver_instructions: Text = ""
    """The instructions for clue-givers. If empty, they read the standard ones."""
    debrief: Text = ""
    """What people read at the end."""
    ask_no_ai: bool = True
    """Whether the instructions ask people not to use AI tools."""
    markdown: bool = True
    """Whether these texts, and each condition's instructions, are read as Markdown."""
    consent_statements: tuple[Line, ...] = Field(default=(), max_length=limits.STATEMENTS)
    """Statements that people must tick before they can agree."""
    contact: Annotated[str, Field(max_length=limits.CONTACT_CHARS), AfterValidator(tidy)] = ""
    """How to reach you. It is shown on every screen."""
    messages: Annotated[dict[str, Message], BeforeValidator(_by_full_key)] = Field(default={})
    """Your own wording for any other line on the screens, by its key in `data/messages/en.toml`."""
