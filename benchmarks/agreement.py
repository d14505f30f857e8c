"""How well model guessers agree with people, on real answers.

    python benchmarks/agreement.py [--data ../shared] [--ablate]

Agreement is the share of a person's guesses among the model's top `number` words. r is the correlation, over the
clues of listeners.csv, between the predicted and the real mean of correct guesses. The listener is cross-validated:
each board is predicted by weights fitted on the others. Intervals (95%) resample boards.
"""

import argparse
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from codenames_core.analysis.scoring import scores
from codenames_core.game.board import Board, Clue
from codenames_core.language.words import normalise, split
from codenames_core.players.base import Context
from codenames_core.players.listener.choices import Choices
from codenames_core.players.listener.fitting import WEIGHTS, Answer, Likelihood
from codenames_core.players.listener.guesser import Listener, marked
from codenames_core.players.listener.meanings import meanings_of
from codenames_core.players.nearest import Nearest
from codenames_core.tables.answers_file import read_answers

SETS = ("connector", "listeners", "duet")


def read(folder: Path) -> pd.DataFrame:
    frames = [read_answers(folder / f"{name}.csv").frame.assign(set=name) for name in SETS]
    answers = pd.concat(frames, ignore_index=True)
    # Two sets share their boards. Duet's turns name no game, but a game's turns share most of their words.
    groups, games = [], []
    for row in answers.itertuples():
        words = set(split(row.words))
        game = next((n for n, seen in enumerate(games) if len(words & seen) >= 0.8 * len(words)), len(games))
        if game == len(games):
            games.append(words)
        groups.append(str(game))
    return answers.assign(group=groups, clue=answers["clue"].map(normalise), correct=scores(answers)["correct"])


def predict(answers: pd.DataFrame, context: Context, listeners: dict[str, Listener] | None) -> pd.DataFrame:
    """Without listeners: the nearest words, and a softmax over their cosines at sharpness 11."""

    @cache
    def of_clue(group: str, words: str, clue: str, targets: str, number: int) -> tuple[list[str], float]:
        board = Board("", split(words), split(targets))
        if context.space.unknown([clue]):
            return [], np.nan
        if listeners:
            listener = listeners[group]
            return listener.rank(board.words, clue, context), listener.rate(
                board, Clue(clue, number, board.team), number, context
            ).expected_correct
        cosines = np.nan_to_num(context.space.similarity([clue], board.words)[0])
        chances = Choices(11 * cosines, np.zeros((len(cosines),) * 2)).by_guess(number)
        return Nearest().rank(board.words, clue, context), chances[:, marked(board.words, board.team)].sum()

    rows = []
    for row in answers.itertuples():
        ranked, rated = of_clue(row.group, row.words, row.clue, row.targets, row.number)
        rows.append((np.mean([guess in ranked[: row.number] for guess in split(row.guesses)]), rated))
    return answers.join(pd.DataFrame(rows, columns=["agreement", "rated"], dtype=float))


def summary(predicted: pd.DataFrame) -> dict[str, str]:
    sums = predicted.pivot_table("agreement", "group", "set", "sum", fill_value=0)[list(SETS)]
    counts = predicted.pivot_table("agreement", "group", "set", "count", fill_value=0)[list(SETS)]
    listeners = predicted[predicted["set"] == "listeners"]
    clues = listeners.groupby(["group", "clue", "targets"])[["rated", "correct"]].mean().dropna()
    by_board = [on_board.to_numpy() for _, on_board in clues.groupby("group")]
    rng, means, correlations = np.random.default_rng(1), [], []
    strata = [np.flatnonzero((counts["duet"] > 0) == in_duet) for in_duet in (False, True)]
    for _ in range(2000):
        drawn = np.concatenate([rng.choice(stratum, len(stratum)) for stratum in strata])
        means.append(np.mean(sums.to_numpy()[drawn].sum(axis=0) / counts.to_numpy()[drawn].sum(axis=0)))
        correlations.append(
            np.corrcoef(np.vstack([by_board[i] for i in rng.choice(len(by_board), len(by_board))]).T)[0, 1]
        )
    each = sums.sum() / counts.sum()
    return {
        **{name: f"{value:.3f}" for name, value in each.items()},
        "mean": "{:.3f} ({:.3f} to {:.3f})".format(each.mean(), *np.percentile(means, [2.5, 97.5])),
        "r": "{:.3f} ({:.2f} to {:.2f})".format(clues.corr().iloc[0, 1], *np.percentile(correlations, [2.5, 97.5])),
        "rated - real": f"{(clues['rated'] - clues['correct']).mean():+.2f}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=Path("../shared"))
    parser.add_argument("--ablate", action="store_true", help="also refit with each weight held at zero")
    options = parser.parse_args()
    answers, glove = read(options.data / "human"), str(options.data / "vectors" / "glove-840b-50k.txt.gz")
    weight = len(answers) / len(SETS) / answers.groupby("set")["set"].transform("size")  # each set counts equally
    table = {}
    for label, vectors in {"minilm": ["minilm"], "minilm + GloVe": ["minilm", glove], "GloVe": [glove]}.items():
        context = Context(vectors)
        unknown = set(context.space.unknown(answers["clue"].unique().tolist()))
        known = [
            Answer(split(row.words), row.clue, split(row.guesses), row.group, split(row.targets), weight[row.Index])
            for row in answers.itertuples()
            if row.clue not in unknown
        ]
        likelihood = Likelihood(known, meanings_of(context))
        print(f"Fitted on all boards, {label}: {likelihood.fit().parameters()}", flush=True)
        models = {"nearest": None, "listener": likelihood.cross_validated()}
        models["listener, default weights"] = dict.fromkeys(answers["group"], Listener())
        if options.ablate and label == "minilm":
            models |= {f"listener without {name}": likelihood.cross_validated(without=[name]) for name in WEIGHTS[1:]}
        table |= {(label, name): summary(predict(answers, context, guessers)) for name, guessers in models.items()}
    print(pd.DataFrame(table).T.to_string())


if __name__ == "__main__":
    main()
