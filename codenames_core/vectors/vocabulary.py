"""The lists of words that models draw their clues from, kept on disk because they take seconds to work out."""

import hashlib
import os
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Literal

from codenames_core.language import lexicon
from codenames_core.resources import HOME, cache_folder

Vocabulary = Literal["lemmas", "forms", "all"]
"""Dictionary words, one form a lemma; dictionary words in every form; or the commonest tokens, unfiltered."""

_LISTS: dict[Vocabulary, Callable[[], tuple[str, ...]]] = {
    "lemmas": lexicon.model_vocabulary,
    "forms": lexicon.model_forms,
    "all": lexicon.commonest,
}


@cache
def fingerprint() -> str:
    """Changes with anything that decides the lists, so that a word newly ruled out is never offered."""
    sources = [Path(lexicon.__file__), *sorted((HOME / "data").glob("*.txt"))]
    versions = " ".join(map(version, ("wordfreq", "simplemma", "better-profanity")))
    return hashlib.sha256(b"".join(map(Path.read_bytes, sources)) + versions.encode()).hexdigest()[:12]


@cache
def clue_words(vocabulary: Vocabulary) -> tuple[str, ...]:
    """Commonest first."""
    path = cache_folder() / f"words-{vocabulary}-{fingerprint()}.txt"
    with suppress(OSError, UnicodeError):
        if saved := path.read_text(encoding="utf-8"):
            return tuple(saved.split("\n"))
    words = _LISTS[vocabulary]()
    with suppress(OSError):  # only a saving of time
        draft = path.with_suffix(f".{os.getpid()}-{threading.get_ident()}.partial")
        draft.write_text("\n".join(words), encoding="utf-8")
        draft.replace(path)
    return words
