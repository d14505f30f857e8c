"""A user's file as bytes, and those bytes as text."""

import codecs
import re
from pathlib import Path

from codenames_core import limits
from codenames_core.errors import LabError

Source = bytes | str | Path
"""A file's contents, or its path."""

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)


def read_bytes(source: Source, limit_mb: int = limits.FILE_MB) -> bytes:
    limit = limit_mb * 2**20
    if not isinstance(source, bytes):
        path = Path(source)
        try:
            with path.open("rb") as file:
                source = file.read(limit + 1)
        except OSError as error:
            raise LabError(f"{path} cannot be read: {error.strerror}.") from None
        except ValueError:
            raise LabError(f"{str(source)[:80]!r} is not a file's name.") from None
    if len(source) > limit:
        raise LabError(f"The file is larger than the limit of {limit_mb} MB.")
    return source


def decode(data: bytes) -> str:
    """Text saved as UTF-8, UTF-16 or Windows-1252, with every line ending in a line feed."""
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), None) or _unmarked(data)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise LabError(
            f"Line {line} is not in the same text encoding as the rest of the file. Save it as CSV UTF-8."
        ) from None
    text = text.replace("\ufeff", "").removesuffix("\x1a")
    if re.search(r"[\x00-\x08]", text):
        raise LabError("This is not a text file. Save it as CSV UTF-8 or as .xlsx.")
    return re.sub(r"\r+\n?", _line_feeds, text)


def _line_feeds(ends: re.Match[str]) -> str:
    """Python's csv module, used wrongly on Windows, doubles the carriage return before a line feed."""
    return "\n" if ends[0].endswith("\n") else "\n" * len(ends[0])


def _unmarked(data: bytes) -> str:
    head = data[:400]
    for encoding, high_bytes in (("utf-16-le", head[1::2]), ("utf-16-be", head[::2])):
        if high_bytes.count(0) > len(high_bytes) / 2:
            return encoding
    # Accented Windows-1252 text almost never forms a valid UTF-8 sequence.
    return "cp1252" if data.decode("utf-8", errors="ignore").isascii() else "utf-8"
