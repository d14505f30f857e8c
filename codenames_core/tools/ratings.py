"""Rating a study's clues, as a task that a child process can be given."""

from dataclasses import dataclass
from functools import cache
from typing import Self

import pandas as pd

from codenames_core.game import Board, Clue
from codenames_core.language import split
from codenames_core.players import Context, Listener, NoMoveError
from codenames_core.players.listener.guesser import caveats
from codenames_core.players.listener.origins import Given, with_likely_origins
from codenames_core.progress import Progress
from codenames_core.protocol import Protocol
from codenames_core.study import judges
from codenames_core.tables import columns
from codenames_core.tables.reading.records import clue_details


@dataclass(frozen=True)
class Ratings:
    protocol: Protocol
    clues: tuple[Given, ...]

    @classmethod
    def of(cls, protocol: Protocol, rows: pd.DataFrame) -> Self:
        clues = []
        for row in rows.to_dict("records"):
            board = Board("", *(split(row[column]) for column in columns.BOARD[1:]))
            source = row["clue_giver"], row["clue_origin"], clue_details(row["clue_details"])
            clue = Clue(row["clue"], row["number"], split(row["targets"]), *source)
            clues.append((board, clue, row["condition"]))
        return cls(protocol, tuple(clues))

    @property
    def vectors(self) -> list[tuple[str, ...]]:
        """Each set of vectors that the listener will read."""
        of_each = judges.for_predictions(self.protocol, [clue for _, clue, _ in self.clues])
        return list(dict.fromkeys(judge.vectors for judge in of_each))

    def __call__(self, progress: Progress) -> tuple[list[str], str]:
        """A line for each clue, and one that says what was assumed about clues of unknown origin."""
        protocol = self.protocol
        context_of = cache(lambda vectors: protocol.context(vectors, progress))
        likely, assumed = with_likely_origins(self.clues, context_of(protocol.analysis.vectors))
        lines = []
        for (board, _, _), clue, judge in zip(
            self.clues, likely, judges.for_predictions(protocol, likely), strict=True
        ):
            if judge.refuses(clue, protocol.language):
                lines.append(f"None, because {judges.why_not(protocol)}")
            elif clue.word:
                lines.append(_line(board, clue, protocol.guessing.most(clue.number), context_of(judge.vectors)))
            else:
                lines.append("")
            progress(len(lines) / len(self.clues), "Rating the clues")
        return lines, assumed


def _line(board: Board, clue: Clue, guesses: int, context: Context) -> str:
    try:
        line = Listener().rate(board, clue, guesses, context).text()
    except NoMoveError as error:
        return f"None, because {error}"
    return "; ".join([line, *caveats(board.words, clue.word, context)])
