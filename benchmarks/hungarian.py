"""How well the models do on Hungarian boards, against people's answers to models' clues.

    python benchmarks/hungarian.py [--data ../shared]

Agreement is the share of a person's first `number` guesses among the model's top `number` words. No weight was
fitted on these answers. Intervals (95%) resample boards.
"""

import argparse
import time
from functools import cache
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd

from codenames_core.game.board import Board
from codenames_core.language.clue_rules import clue_fault
from codenames_core.language.lexicon import lexicon_of
from codenames_core.language.words import split
from codenames_core.players.base import Context, Guesser
from codenames_core.players.listener.guesser import Listener
from codenames_core.players.listener.pragmatic import Pragmatic
from codenames_core.players.moves import give_clues, recorded_guesses
from codenames_core.players.nearest import Nearest
from codenames_core.tables.answers_file import read_answers

HUNGARIAN = "hu"


def agreement(answers: pd.DataFrame, guesser: Guesser, context: Context) -> pd.Series:
    """A clue that the model cannot answer agrees with nobody."""

    @cache
    def picks(words: str, clue: str, number: int) -> tuple[str, ...]:
        return split(recorded_guesses(guesser, split(words), clue, number, context).guesses)

    shares = [
        np.isin(split(row.guesses)[: row.number], picks(row.words, row.clue, row.number)).mean()
        for row in answers.itertuples()
    ]
    return pd.Series(shares, answers.index)


def with_interval(shares: pd.Series, boards: pd.Series) -> str:
    sums, counts = shares.groupby(boards).agg(["sum", "count"]).to_numpy().T
    drawn = np.random.default_rng(1).integers(len(sums), size=(2000, len(sums)))
    low, high = np.percentile(sums[drawn].sum(axis=1) / counts[drawn].sum(axis=1), [2.5, 97.5])
    return f"{shares.mean():.3f} ({low:.3f} to {high:.3f})"


def show_clues(answers: pd.DataFrame, context: Context) -> None:
    boards = [Board("", split(row.words), split(row.team)) for row in answers.drop_duplicates("board_id").itertuples()]
    clues, seconds = [], []
    for board in boards:
        started = time.perf_counter()
        clues += give_clues(Pragmatic(), board, 2, context, print)
        seconds.append(time.perf_counter() - started)
    legal = sum(not clue_fault(c.word, b.words, language=HUNGARIAN) for c, b in zip(clues, boards, strict=True))
    zipfs = [lexicon_of(HUNGARIAN).zipf(clue.word) for clue in clues]
    print(f"pragmatic, {len(boards)} boards: {legal} legal clues, {np.count_nonzero(zipfs)} in wordfreq's Hungarian")
    print(f"Median Zipf {median(zipfs):.1f}; median time {1000 * median(seconds):.0f} ms")
    print("; ".join(f"{clue.word}: {', '.join(clue.targets)}" for clue in clues))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=Path("../shared"))
    answers = read_answers(parser.parse_args().data / "human" / "model-clues-hu.csv", language=HUNGARIAN).frame
    context = Context(language=HUNGARIAN)
    print(f"{len(answers)} answers. Chance: {(answers['number'] / answers['words'].map(split).map(len)).mean():.3f}")
    for guesser in (Nearest(), Listener()):
        print(f"{guesser.name}: {with_interval(agreement(answers, guesser, context), answers['board_id'])}", flush=True)
    show_clues(answers, context)


if __name__ == "__main__":
    main()
