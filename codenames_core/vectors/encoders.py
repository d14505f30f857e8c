"""Running a sentence model on single words: through ONNX, in numpy, or with the optional sentence-transformers."""

import json
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from codenames_core.errors import LabError
from codenames_core.progress import Progress, silent
from codenames_core.vectors import bert
from codenames_core.vectors.hub import HubFile
from codenames_core.vectors.table import Matrix, unit
from codenames_core.vectors.tokens import WordTokenizer

_BATCH = 256
_STAGE = "Preparing the word vectors (first use only)"
_PLAIN_MODULES = {"Transformer", "Pooling", "Normalize"}


class Encoder(ABC):
    def __init__(self, tokenizer: Path) -> None:
        self._rules = tokenizer
        self._tokenizer = WordTokenizer(tokenizer)

    @abstractmethod
    def _run(self, words: Sequence[str], tokens: NDArray[np.int64]) -> Matrix:
        """A row for each of these words, which have the same number of tokens."""

    def encode(self, words: Sequence[str], progress: Progress = silent) -> Matrix:
        """Unit vectors, NaN for text the tokenizer cannot spell. Batched by length, so nothing is padded."""
        tokens = self._tokenizer.ids(words)
        by_length = defaultdict(list)
        for row, ids in enumerate(tokens):
            if len(ids) > 2 and self._tokenizer.unknown_ids.isdisjoint(ids):
                by_length[len(ids)].append(row)
        vectors = np.full((len(words), self._dimensions()), np.nan, np.float32)
        done = 0
        for rows in by_length.values():
            for start in range(0, len(rows), _BATCH):
                batch = rows[start : start + _BATCH]
                inputs = np.array([tokens[row] for row in batch], np.int64)
                vectors[batch] = self._run([words[row] for row in batch], inputs)
                done += len(batch)
                progress(done / len(words), _STAGE)
        return unit(vectors)

    def _dimensions(self) -> int:
        tokens = np.array(self._tokenizer.ids(["a"]), np.int64)
        return int(self._run(["a"], tokens).shape[1])

    def own_words(self) -> list[str]:
        """The tokens that can start a word, in the tokenizer's order, which is roughly by frequency."""
        listed = json.loads(self._rules.read_text(encoding="utf-8"))["model"]["vocab"]
        if isinstance(listed, dict):
            return [token.removeprefix("\u0120") for token in listed]
        return [token[1:] for token, _ in listed if token.startswith("\u2581")]


class _Onnx(Encoder):
    def __init__(self, tokenizer: Path, model: Path) -> None:
        import onnxruntime

        super().__init__(tokenizer)
        onnxruntime.disable_telemetry_events()
        self._session = onnxruntime.InferenceSession(model, providers=["CPUExecutionProvider"])

    def _run(self, words: Sequence[str], tokens: NDArray[np.int64]) -> Matrix:
        feed = {"input_ids": tokens, "attention_mask": np.ones_like(tokens), "token_type_ids": np.zeros_like(tokens)}
        return np.asarray(self._session.run(None, feed)[0].mean(axis=1))


class _Numpy(Encoder):
    def __init__(self, tokenizer: Path, model: bert.Bert) -> None:
        super().__init__(tokenizer)
        self._model = model

    def _run(self, words: Sequence[str], tokens: NDArray[np.int64]) -> Matrix:
        return np.asarray(self._model(tokens).mean(axis=1))


class _Library(Encoder):
    def __init__(self, tokenizer: Path, model: HubFile) -> None:
        try:
            from sentence_transformers import SentenceTransformer
        except ImportError:
            raise LabError(
                f"{model.repository} needs the sentence-transformers package, which brings PyTorch. "
                'In the project\'s folder, run: pip install ".[sentence-models]"'
            ) from None
        super().__init__(tokenizer)
        try:
            self._model = SentenceTransformer(model.repository, revision=model.revision, trust_remote_code=False)
        except Exception as error:  # it raises the errors of every library beneath it
            raise LabError(f"{model.repository} could not be loaded: {str(error)[:300]}") from error

    def _run(self, words: Sequence[str], tokens: NDArray[np.int64]) -> Matrix:
        return np.asarray(self._model.encode(list(words), batch_size=_BATCH, show_progress_bar=False))


def open_encoder(model: HubFile, progress: Progress) -> Encoder:
    """`model` is its weights. A BERT whose states are averaged needs no PyTorch."""

    def beside(name: str) -> Path:
        return replace(model, name=name).fetch(progress)

    tokenizer = beside("tokenizer.json")
    if model.name.endswith(".onnx"):
        return _Onnx(tokenizer, model.fetch(progress))
    config = _parsed(beside("config.json"))
    if bert.is_supported(config) and _only_averages(beside):
        return _Numpy(tokenizer, bert.Bert(config, model.fetch(progress)))
    return _Library(tokenizer, model)


def _only_averages(beside: Callable[[str], Path]) -> bool:
    folders = {module["type"].rpartition(".")[2]: module["path"] for module in _parsed(beside("modules.json"))}
    if "Pooling" not in folders or not _PLAIN_MODULES.issuperset(folders):
        return False
    pooling = _parsed(beside(f"{folders['Pooling']}/config.json"))
    return [key for key, is_on in pooling.items() if key.startswith("pooling_mode") and is_on] == [
        "pooling_mode_mean_tokens"
    ]


def _parsed(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))
