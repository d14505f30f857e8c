"""Small files beside the database that only their owner may read."""

from pathlib import Path

from codenames_core.errors import LabError


def beside(database: Path, suffix: str) -> Path:
    database = database.resolve()
    return database.with_name(f"{database.name}.{suffix}")


def write_private(path: Path, text: str) -> None:
    try:
        path.unlink(missing_ok=True)
        path.touch(mode=0o600, exist_ok=False)
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        raise LabError(f"{path} cannot be written: {error.strerror}.") from None
