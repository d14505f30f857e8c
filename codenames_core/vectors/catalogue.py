"""What a name for vectors stands for: a default model, one of Stanford's GloVe files, a local file or a hub model."""

import os
import re
import typing
from collections.abc import Iterator, Sequence
from pathlib import Path

from codenames_core.errors import LabError, did_you_mean
from codenames_core.language import codes
from codenames_core.progress import Progress
from codenames_core.vectors import embedded, files
from codenames_core.vectors.hub import LATEST, HubFile
from codenames_core.vectors.table import Batch, Matrix, cached_table, is_cached
from codenames_core.vectors.vocabulary import WordList

_GLOVE_REVISION = "1db2080b2d94def6e5b0386a523102f9d8849e9d"
NAMED = {
    "minilm": embedded.MINILM,
    "multilingual": embedded.MULTILINGUAL,
    **{
        label: HubFile(label, "stanfordnlp/glove", _GLOVE_REVISION, name, megabytes, ("en",))
        for label, name, megabytes in (
            ("glove-6b", "glove.6B.zip", 862),
            ("glove-42b", "glove.42B.300d.zip", 1880),
            ("glove-840b", "glove.840B.300d.zip", 2180),
        )
    },
}
_MODELS = {
    name.lower(): model
    for model in (embedded.MINILM, embedded.MULTILINGUAL)
    for name in (model.label, model.repository)
}
_ON_THE_HUB = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_FILE_ENDINGS = (".txt", ".vec", ".bin", ".gz", ".bz2", ".xz", ".zip", ".csv", ".tsv", ".kv", ".model")


class Vectors(typing.Protocol):
    @property
    def identity(self) -> str:
        """Enough to tell these vectors from any others, and no path."""

    @property
    def label(self) -> str: ...

    @property
    def knows_the_language(self) -> bool:
        """The one that they were opened for, as far as can be told."""

    @property
    def candidates(self) -> Sequence[str]:
        """The words that a model may give as clues."""

    def lookup(self, words: Sequence[str]) -> Matrix:
        """A unit row for each normalised word; NaN for one that is unknown."""


def open_vectors(name: str, words: WordList, progress: Progress) -> Vectors:
    """Downloads and reads whatever is not in the cache yet."""
    if model := sentence_model(name):
        return embedded.Embedded(model, words, progress)
    label = name.lower()
    (key,) = cache_keys(name, words)

    def build(facts: dict[str, object]) -> Iterator[Batch]:
        return files.read(NAMED[label].fetch(progress) if label in NAMED else _existing(name), progress, facts)

    return files.FileVectors(label if label in NAMED else Path(name).name, cached_table(key, build), words)


def sentence_model(name: str) -> HubFile | None:
    """OWNER/NAME is a model on the hub, unless it could be a file."""
    if name.lower() in _MODELS:
        return _MODELS[name.lower()]
    if _ON_THE_HUB.fullmatch(name) and not name.lower().endswith(_FILE_ENDINGS) and not os.path.lexists(name):
        return HubFile(name, name, LATEST, "model.safetensors", 0)
    return None


def cache_keys(name: str, words: WordList) -> list[str]:
    if model := sentence_model(name):
        return embedded.cache_keys(model, words)
    label = name.lower()
    return [f"{label}-{_GLOVE_REVISION[:12]}-v1" if label in NAMED else files.cache_key(_existing(name))]


def download_size(name: str, words: WordList) -> str:
    """How much using these vectors would download, as '862 MB'; empty if nothing."""
    file = sentence_model(name) or NAMED.get(name.lower())
    return "" if file is None or is_cached(cache_keys(name, words)[0]) or file.local() else file.size


def is_known_to_lack(name: str, language: str) -> bool:
    """Before any download, so only for the vectors that we name."""
    file = sentence_model(name) or NAMED.get(name.lower())
    return bool(file and file.languages and codes.base(language) not in file.languages)


def _existing(name: str) -> Path:
    try:
        if (path := Path(name).expanduser()).is_file():
            return path
    except (OSError, RuntimeError):  # a name too long, a folder closed to us, or ~nobody
        pass
    hint = did_you_mean(name, NAMED) or f" The names are {', '.join(NAMED)}."
    raise LabError(f"The vectors '{name}' are neither a known name nor a file.{hint}")
