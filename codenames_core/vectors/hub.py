"""Downloads from the Hugging Face hub, with progress."""

import io
import logging
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from codenames_core.errors import LabError
from codenames_core.progress import Progress, silent

LATEST = "main"
_USUAL_MEGABYTES = 500


@dataclass(frozen=True)
class HubFile:
    """A file at a fixed revision. `label` names the vectors that it belongs to.

    For a model that the researcher names, the revision, size and languages are not known beforehand.
    """

    label: str
    repository: str
    revision: str
    name: str
    megabytes: int
    languages: tuple[str, ...] = ()

    @property
    def size(self) -> str:
        if not self.megabytes:
            return "size unknown"
        return f"{self.megabytes} MB" if self.megabytes < 1000 else f"{self.megabytes / 1000:g} GB"

    def local(self) -> Path | None:
        from huggingface_hub import try_to_load_from_cache

        cached = try_to_load_from_cache(self.repository, self.name, revision=self.revision)
        return Path(cached) if isinstance(cached, str) else None

    def fetch(self, progress: Progress) -> Path:
        import huggingface_hub

        if path := self.local():
            return path
        stage = f"Downloading the {self.label} vectors ({self.size}, first use only)"
        progress(0, stage)
        logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
        try:
            bar = _reporting_bar(progress, stage, (self.megabytes or _USUAL_MEGABYTES) * 1e6)
            return Path(
                huggingface_hub.hf_hub_download(self.repository, self.name, revision=self.revision, tqdm_class=bar)
            )
        except Exception as error:  # the hub client raises its HTTP library's errors as well as its own
            raise LabError(
                f"The {self.label} vectors ({self.size}, needed once) could not be downloaded from huggingface.co. "
                "Check the connection and the free disk space and try again, or name a local file as the vectors. "
                "Everything but the models works without them."
            ) from error


def pinned(model: HubFile) -> HubFile:
    """At the revision that is now the latest, so that the record says which it was."""
    if model.revision != LATEST:
        return model
    try:
        return replace(model, revision=replace(model, name="modules.json").fetch(silent).parent.name)
    except LabError as error:
        raise LabError(
            f"The vectors '{model.label}' are no file, and no sentence-transformers model of that name could be "
            "downloaded from huggingface.co. Check the name and the connection."
        ) from error


def languages_of(model: HubFile) -> list[str]:
    """As its card names them; empty if it does not."""
    from huggingface_hub import metadata_load

    if model.languages:
        return list(model.languages)
    with suppress(ValueError):
        named = (metadata_load(replace(model, name="README.md").fetch(silent)) or {}).get("language") or []
        return [str(code).lower() for code in ([named] if isinstance(named, str) else named)]
    return []


def _reporting_bar(progress: Progress, stage: str, size: float) -> Any:
    """A class for the hub client's progress bars that draws nothing. It may make two, so the furthest counts."""
    from huggingface_hub.utils import tqdm  # type: ignore[attr-defined]

    furthest = 0.0

    class Bar(tqdm):
        def __init__(self, *arguments: Any, **options: Any) -> None:
            super().__init__(*arguments, **{**options, "file": io.StringIO(), "disable": True})  # type: ignore[no-untyped-call]
            self.done = options.get("initial") or 0

        def update(self, n: float | None = 1) -> None:
            nonlocal furthest
            self.done += n or 0
            if self.done / size > furthest + 0.002:
                furthest = self.done / size
                progress(min(furthest, 1), stage)

    return Bar
