"""The alignment studies: four clues for each pair of words, in a 2 x 2 design, and many guessers for each clue."""

from collections.abc import Hashable

from codenames_core.downloads import PinnedFile
from codenames_core.errors import count
from codenames_core.game import BoardError
from codenames_core.language import normalise, split
from codenames_core.language.words import join
from codenames_core.tables.published.conversion import (
    NO_LICENCE,
    Converted,
    PublishedSet,
    Record,
    guesses_cell,
    json_of,
    records_of,
    words_cell,
)

_FOLDER = "abhilasha-kumar/Connector/d725daf4f088411ce8ebf709b7c3c107c21e3f6a/alignment-studies/data"
_BOARDS = PinnedFile(
    f"{_FOLDER}/alignment_boards.json",
    "70e4182f181c6940ba78e50744ab270063bab01a6a9a5606c3f2192d1a811027",
)
_STIMULI = PinnedFile(
    f"{_FOLDER}/final_alignment_stimuli.csv",
    "3e8d5e9d1d7c14b0ecfd11fa022002de9945f51a079c0c42e8b547e3968ae45c",
)
_COUNTS = PinnedFile(
    f"{_FOLDER}/listener_counts.csv",
    "87e5c5dfd494bf8456cf0c1a712dce957a674c8885a4ec50d445020a978879c9",
)


def _pair(row: Record) -> list[str]:
    return [normalise(word) for word in row["wordpair"].split("-")]


def _stimulus(row: Record) -> Hashable:
    return frozenset(_pair(row)), normalise(row["clue"])


def _clues_by_stimulus() -> dict[Hashable, Record]:
    boards = {name.removesuffix("_words"): words_cell(words) for name, words in json_of(_BOARDS).items()}
    clues: dict[Hashable, Record] = {}
    for row in records_of(_STIMULI):
        (board,) = (name for name, words in boards.items() if set(_pair(row)) <= set(split(words)))
        clues[_stimulus(row)] = {
            "condition": f"accessibility {row['accessibility']} / distinctiveness {row['distinctiveness']}",
            "accessibility": row["accessibility"],
            "distinctiveness": row["distinctiveness"],
            "board_id": board,
            "words": boards[board],
            "targets": join(_pair(row)),
            "clue": row["clue"],
            "clue_origin": "human",
            "number": "2",
        }
    return clues


def _answers() -> Converted:
    clues = _clues_by_stimulus()

    def convert(row: Record) -> list[Record]:
        """A row of the authors' file counts the people who picked the same two words."""
        people = int(row["count"])
        clue = clues.get(_stimulus(row))
        if clue is None:
            raise BoardError("clue", f"it is not among the stimuli, for {count(people, 'answer')}")
        try:
            guesses = guesses_cell(row["guess"].split("-"), split(clue["words"]), "guess")
        except BoardError as error:
            raise BoardError(error.column, f"{error}, in {count(people, 'answer')}") from None
        return [{**clue, "guesses": guesses}] * people

    return Converted().add(_COUNTS, convert)


SETS = [
    PublishedSet(
        name="alignment",
        title="Alignment: accessible and distinctive clues",
        description="About 30 people answered each clue for a pair among 20 words. The data does not say who gave "
        "which answer, nor which of their two guesses came first.",
        citation="the alignment studies of Kumar and colleagues (github.com/abhilasha-kumar/Connector)",
        terms=NO_LICENCE,
        answers=_answers,
        clues=lambda: list(_clues_by_stimulus().values()),
    )
]
