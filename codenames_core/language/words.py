"""One spelling for every word, and the `|` lists that tables and the database hold."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from codenames_core import limits
from codenames_core.errors import LabError

_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u2060\ufeff\u00ad"))


def tidy(text: str) -> str:
    """Text with composed accents, single spaces and no invisible marks."""
    return " ".join(unicodedata.normalize("NFC", text.translate(_INVISIBLE)).split())


@lru_cache(maxsize=65_536)
def normalise(word: str) -> str:
    """The form in which words are stored and compared."""
    return tidy(word).lower().replace("\u2019", "'")


def check_word(word: str) -> None:
    """Refuse what could not be shown on a card or kept in a `|` list."""
    if not word:
        raise LabError("a word is empty")
    if len(word) > limits.WORD_CHARS:
        raise LabError(f"'{word[:20]}...' is longer than {limits.WORD_CHARS} characters")
    if "|" in word or not word.isprintable():
        raise LabError(f"{word!r} holds a | or an unprintable character")


def join(words: Iterable[str]) -> str:
    return "|".join(words)


def split(text: str) -> tuple[str, ...]:
    return tuple(text.split("|")) if text else ()


def listed(words: Iterable[str]) -> str:
    """Words as a message shows them."""
    return ", ".join(word.upper() for word in words)
