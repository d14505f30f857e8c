"""Rating a study's clues, as a task that a child process can be given."""

from dataclasses import dataclass
from typing import Self

import pandas as pd

from codenames_core.game.board import Board, Clue
from codenames_core.language.words import split
from codenames_core.players.base import Context, NoMoveError
from codenames_core.players.listener.guesser import Listener, caveats
from codenames_core.progress import Progress
from codenames_core.protocol.model import Protocol
from codenames_core.tables import columns


@dataclass(frozen=True)
class Ratings:
    vectors: tuple[str, ...]
    language: str
    clues: tuple[tuple[Board, Clue, int], ...]
    """Each with the number of guesses that the protocol asks for."""

    @classmethod
    def of(cls, protocol: Protocol, rows: pd.DataFrame) -> Self:
        clues = []
        for row in rows.to_dict("records"):
            board = Board("", *(split(row[column]) for column in columns.BOARD[1:]))
            clue = Clue(row["clue"], row["number"], split(row["targets"]), origin=row["clue_origin"])
            clues.append((board, clue, protocol.guessing.most(row["number"])))
        return cls(protocol.analysis.vectors, protocol.language, tuple(clues))

    def __call__(self, progress: Progress) -> list[str]:
        context = Context(self.vectors, progress=progress, language=self.language)
        lines = []
        for board, clue, guesses in self.clues:
            lines.append(_line(board, clue, guesses, context) if clue.word else "")
            progress(len(lines) / len(self.clues), "Rating the clues")
        return lines


def _line(board: Board, clue: Clue, guesses: int, context: Context) -> str:
    try:
        line = Listener().rate(board, clue, guesses, context).text()
    except NoMoveError as error:
        return f"None, because {error}"
    return "; ".join([line, *caveats(board.words, clue.word, context)])
