"""A whole study as one zip: a manifest, and files that this module does not look into."""

import io
import json
import zipfile
import zlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from codenames_core import limits
from codenames_core.errors import LabError
from codenames_core.language import codes

FORMAT = 1
_MANIFEST = "codenames-lab.json"


@dataclass(frozen=True)
class Bundle:
    analysis: Mapping[str, Any]
    questions: Sequence[Any]
    tables: Mapping[str, bytes]
    """The CSV files that were asked for and are there, by their names without the ending."""
    language: str


def pack(manifest: Mapping[str, object], files: Mapping[str, bytes]) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(_MANIFEST, json.dumps({"format": FORMAT, **manifest}, indent=2, ensure_ascii=False))
        for name, data in files.items():
            archive.writestr(name, data)
    return out.getvalue()


def unpack(data: bytes, tables: Collection[str] = ()) -> Bundle | None:
    """With the answers, and any other `tables`; None for another kind of file.

    The bundle may have been unzipped and zipped again, inside a folder.
    """
    if not data.startswith(b"PK\x03\x04") or _MANIFEST.encode() not in data:
        return None
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            paths = {path.rpartition("/")[2]: path for path in archive.namelist()}

            def read(name: str) -> bytes:
                return archive.read(paths[name])

            wanted = ["answers", *(name for name in tables if f"{name}.csv" in paths)]
            opened = [paths[_MANIFEST], *(paths.get(f"{name}.csv") for name in wanted)]
            if sum(archive.getinfo(path).file_size for path in opened if path) > limits.UNPACKED_MB * 2**20:
                raise LabError(f"The zip's tables unpack to more than the limit of {limits.UNPACKED_MB} MB.")
            manifest = json.loads(read(_MANIFEST))
            found, analysis = int(manifest["format"]), dict(manifest["analysis"])
            if found <= FORMAT:
                return Bundle(
                    analysis,
                    list(manifest.get("questions", ())),
                    {name: read(f"{name}.csv") for name in wanted},
                    codes.checked(str(manifest.get("language", codes.ENGLISH))),
                )
    except LabError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, ValueError, TypeError, RuntimeError):
        raise LabError(
            f"This zip is damaged: it must hold answers.csv and {_MANIFEST} as they were exported."
        ) from None
    raise LabError(f"This zip has format {found}, and this version reads {FORMAT}. Upgrade Codenames Lab.")
