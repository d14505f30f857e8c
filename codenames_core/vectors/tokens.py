"""A model's tokenizer, under either API of the tokenizers package.

A plain install gets version 1. The sentence-models extra gets 0.23, since transformers allows no later one.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

_UNKNOWN_TOKENS = ("[UNK]", "<unk>")


class WordTokenizer:
    def __init__(self, rules: Path) -> None:
        from tokenizers import Tokenizer

        tokenizer: Any = Tokenizer.from_file(str(rules))
        if hasattr(tokenizer, "compile"):
            tokenizer.padding = None
            tokenizer = tokenizer.compile()
        else:
            tokenizer.no_padding()
        self._tokenizer = tokenizer
        self.unknown_ids = {tokenizer.token_to_id(token) for token in _UNKNOWN_TOKENS}

    def ids(self, words: Sequence[str], *, add_special_tokens: bool = True) -> list[list[int]]:
        """Each word's tokens, without padding."""
        codes = self._tokenizer.encode_batch(list(words), add_special_tokens=add_special_tokens)
        return [list(code.ids) for code in codes]
