"""Which clues are legal."""

import re
from collections.abc import Iterable
from functools import lru_cache

from codenames_core import limits
from codenames_core.language import lexicon
from codenames_core.language.words import normalise


def clue_fault(clue: str, board_words: Iterable[str], *, proper_nouns: bool = True) -> str | None:
    """The rule that a clue breaks, as a sentence for the person who gave it; None if it is legal."""
    word = normalise(clue)
    if not word:
        return "The clue is empty."
    if len(word) > limits.WORD_CHARS:
        return f"A clue has at most {limits.WORD_CHARS} characters."
    if " " in word:
        return "A clue must be one word, without spaces."
    pieces = lexicon.pieces(word)
    if not pieces or not re.fullmatch(r"[^\W_]+(['-][^\W_]+)*", word):
        return "A clue must be one word, of letters or digits."
    if len(pieces) > 1 and not lexicon.is_hyphenated_word(word):
        return "A clue must be one word, not several joined by hyphens."
    for other in board_words:
        if fault := _clash(word, other):
            return fault
    if not proper_nouns and lexicon.is_proper_noun(word):
        return f"{word.upper()} is a proper noun, and this study does not allow them."
    return None


def _clash(clue: str, other: str) -> str | None:
    clue_whole, clue_stems, clue_parts = _forms(clue)
    other_whole, other_stems, other_parts = _forms(other)
    if clue_whole == other_whole:
        return f"{other.upper()} is on the board, so it cannot be the clue."
    if clue_stems & other_stems:
        return f"{clue.upper()} is a form of {other.upper()}, which is on the board."
    if clue_stems & other_parts:
        return f"{clue.upper()} is part of {other.upper()}, which is on the board."
    if other_stems & clue_parts:
        return f"{clue.upper()} contains {other.upper()}, which is on the board."
    return None


@lru_cache(maxsize=4096)
def _forms(word: str) -> tuple[str, frozenset[str], frozenset[str]]:
    """A word written solid, its stems, and the stems of its parts."""
    pieces = lexicon.pieces(word)
    whole = "".join(pieces)
    parts = lexicon.compound_parts(whole)
    if len(pieces) > 1:
        parts = parts.union(*(lexicon.stems(piece) | lexicon.compound_parts(piece) for piece in pieces))
    return whole, lexicon.stems(whole), parts


_pieces = lru_cache(maxsize=4096)(lexicon.pieces)


def looks_alike(clue: str, board_words: Iterable[str]) -> bool:
    """Whether a clue is spelt much like a board word. Models are held to this as well as to the rules.

    Vectors built from word pieces rate CARPET close to CARPENTER, and the rules miss rare derivatives.
    """
    for piece in (piece for word in board_words for piece in _pieces(word)):
        short, long = sorted((clue, piece), key=len)
        if len(short) >= 3 and (long.startswith(short[:4]) or (len(short) >= 4 and short in long)):
            return True
    return False
