"""Reading a WordNet database, as its manual page wndb(5) describes the files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from codenames_core.errors import LabError

_PARTS_OF_SPEECH = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_SATELLITE = "s"
"""An adjective, in the same file as the others."""
_WHERE = "Debian's wordnet-base puts one in /usr/share/wordnet, and wordnet.princeton.edu has it for any system."


@dataclass(frozen=True)
class Entry:
    """A set of synonyms. Names are in lower case with spaces, and `links` holds other entries' keys."""

    key: str
    names: tuple[str, ...]
    links: tuple[str, ...]
    definition: str
    examples: str


def data_files(folder: str) -> list[Path]:
    """In the folder, or in its `dict`, as Princeton's download has them."""
    try:
        for place in (Path(folder).expanduser(), Path(folder).expanduser() / "dict"):
            files = [place / f"data.{part}" for part in _PARTS_OF_SPEECH.values()]
            if all(map(Path.is_file, files)):
                return files
    except (OSError, RuntimeError, ValueError):
        pass
    raise LabError(f"The graph '{folder[:200]}' is not a folder with WordNet's data.noun and its kin. {_WHERE}")


def entries(folder: str) -> Iterator[Entry]:
    for letter, file in zip(_PARTS_OF_SPEECH, data_files(folder), strict=True):
        try:
            lines = file.read_text(encoding="utf-8", errors="replace").splitlines()
        except OSError as error:
            raise LabError(f"{file} cannot be read: {error.strerror}.") from None
        if not lines and letter == "n":
            raise LabError(f"{file} is empty. {_WHERE}")
        for number, line in enumerate(lines, start=1):
            if line.strip() and not line.startswith(" "):  # the licence is indented
                try:
                    yield _entry(letter, line)
                except (ValueError, IndexError):
                    raise LabError(f"{file}, line {number}, is not a WordNet entry.") from None


def _entry(letter: str, line: str) -> Entry:
    head, gloss = line.split("|", 1)
    offset, _, _, name_count, *fields = head.split()
    after_names = 2 * int(name_count, 16)
    names = [re.sub(r"\(\w+\)$", "", name).lower().replace("_", " ") for name in fields[:after_names:2]]
    pointers = fields[after_names + 1 :][: 4 * int(fields[after_names])]
    links = [f"{part.replace(_SATELLITE, 'a')}{to}" for to, part in zip(pointers[1::4], pointers[2::4], strict=True)]
    definition, _, examples = gloss.partition('"')
    return Entry(f"{letter}{offset}", tuple(dict.fromkeys(names)), tuple(links), definition.strip(" ;"), examples)
