"""Connector: one person gives a clue for an assigned pair, and their partner has three attempts to find it."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial

from codenames_core.downloads import PinnedFile
from codenames_core.game import BoardError, Connector
from codenames_core.language import normalise, split
from codenames_core.language.words import join
from codenames_core.tables import cells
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

_FOLDER = "abhilasha-kumar/Connector/d725daf4f088411ce8ebf709b7c3c107c21e3f6a/connector-cogsci2021/data"
_BOARDS = PinnedFile(f"{_FOLDER}/boards.json", "fba6acf17504674ace137d8753d09995717fea4f5a0b43019470faa5352f4411")
_PAIRS = PinnedFile(
    f"{_FOLDER}/connector_wordpairs_boards.csv",
    "af5cfec38fb6c71b0bd50813f770b855754bae89d6f834fcbbb7fd68f4162638",
)
_GAMES = PinnedFile(f"{_FOLDER}/raw_data.csv", "03bc1ae5565f391895b6efc18deb4ad96fe972b0b93fcb92a8002ab90fa5b710")
_LATER_ATTEMPTS = (("Clue2", "Player2SecondAnswer.RESP"), ("Clue3", "Player2ThirdAnswer.RESP"))


def _pair(row: Record) -> Hashable:
    return row["Experiment"], frozenset(normalise(row[column]) for column in ("Word1", "Word2"))


def _converted(rows_of_game: Callable[[Record, Record], Sequence[Record]]) -> Converted:
    """`rows_of_game` takes a row of the authors' file, which is one game, and our row for its first attempt."""
    words_of = json_of(_BOARDS)
    board_of = {_pair(row): row["boardnames"] for row in records_of(_PAIRS)}

    def convert(game: Record) -> Sequence[Record]:
        board = board_of.get(_pair(game))
        if board is None:
            raise BoardError("Word1", "no board has this pair")
        first_attempt = {
            "participant": f"{game['Subject']}-guesser",
            "clue_giver": f"{game['Subject']}-giver",
            "clue_origin": "human",
            "condition": game["Level"].lower(),
            "board_id": board.removesuffix("_words"),
            "words": words_cell(words_of[board]),
            "targets": join(normalise(game[column]) for column in ("Word1", "Word2")),
            "clue": _clue(game, "Clue1"),
            "number": "2",
            "guesses": guesses_cell([game["P2W1"], game["P2W2"]], words_of[board], "P2W1 and P2W2"),
        }
        return rows_of_game(game, first_attempt)

    return Converted().add(_GAMES, convert, once_for=lambda game: (game["Subject"], _pair(game)))


def _clue(game: Record, column: str) -> str:
    if game[column].strip().lower() in ("", "na"):
        raise BoardError(column, "the clue is missing")
    return cells.label(column, game[column])


def _first_attempt(game: Record, first_attempt: Record) -> list[Record]:
    return [first_attempt]


def _every_attempt(game: Record, first_attempt: Record) -> list[Record]:
    of_game = {"rules": Connector.rules, "game": f"{game['Subject']}-{game['Word1']}-{game['Word2']}"}
    turns: list[Record] = [{**of_game, "turn": "1", **first_attempt}]
    for clue_column, guess_column in _LATER_ATTEMPTS:
        last = turns[-1]
        if set(split(last["guesses"])) == set(split(last["targets"])):
            break
        clue = _clue(game, clue_column)
        guesses = guesses_cell(_typed_guesses(game, guess_column), split(last["words"]), guess_column)
        turns.append({**last, "turn": str(len(turns) + 1), "clue": clue, "guesses": guesses})
    return turns


def _typed_guesses(game: Record, column: str) -> list[str]:
    """The authors corrected first attempts only. Later ones are raw keystrokes: two words, and a 9 to submit."""
    typed = game[column].removesuffix("9").split("{-}")
    if len(typed) != 2 or any(word.isupper() for word in typed):
        raise BoardError(column, f"the attempt is mistyped, as '{game[column][:40]}'")
    return typed


_CITATION = "Kumar, Steyvers and Balota 2021; Kumar, Garg and Hawkins 2021 (github.com/abhilasha-kumar/Connector)"

SETS = [
    PublishedSet(
        name="connector",
        title="Connector: people's clues for a pair of words",
        description="People gave clues for easy, medium and hard pairs among 20 words. These are their partners' first "
        "guesses.",
        citation=_CITATION,
        terms=NO_LICENCE,
        answers=partial(_converted, _first_attempt),
    ),
    PublishedSet(
        name="connector-games",
        title="Connector: the whole games",
        description="The games of the Connector study, with up to three attempts at each pair.",
        citation=_CITATION,
        terms=NO_LICENCE,
        answers=partial(_converted, _every_attempt),
        clues=lambda: _converted(_first_attempt).rows,  # a later clue makes sense only after the earlier ones
    ),
]
