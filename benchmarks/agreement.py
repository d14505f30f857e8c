"""How well model guessers agree with people, on real answers. It prints the tables of docs/evidence/listener.md.

    python benchmarks/agreement.py [--data ../shared] [--graph /usr/share/wordnet] [--ablate] [--only SETUP]

Agreement is the share of a person's guesses among the model's top `number` words. r is the correlation, over the
clues of listeners.csv, between the predicted and the real mean of correct guesses. The listener is cross-validated:
each board is predicted by weights fitted on the others. Intervals (95%) resample boards. No weight is fitted on the
answers to models' clues, but only what a rating allows for such clues.
"""

import argparse
import os
from dataclasses import replace
from functools import cache, partial
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from codenames_core.analysis.scoring import scores
from codenames_core.downloads import MIRROR_VARIABLE
from codenames_core.game.board import Board, Clue
from codenames_core.language import clue_fault
from codenames_core.language.words import join, normalise, split
from codenames_core.players import registry
from codenames_core.players.base import Context
from codenames_core.players.listener.allowance import allowance_for
from codenames_core.players.listener.choices import Choices
from codenames_core.players.listener.fitting import WEIGHTS, Answer, Likelihood
from codenames_core.players.listener.guesser import Listener, interval, marked
from codenames_core.players.listener.origins import Looseness, PeoplesRange, with_likely_origins
from codenames_core.players.moves import give_clues
from codenames_core.players.nearest import Nearest
from codenames_core.tables.reading.answers_file import read_answers

SETS = ("connector", "listeners", "duet")
MODELS_CLUES = "model-clues-en"


def read(folder: Path, names: tuple[str, ...] = (*SETS, MODELS_CLUES), language: str = "en") -> pd.DataFrame:
    frames = [read_answers(folder / f"{name}.csv", language=language).frame.assign(set=name) for name in names]
    answers = pd.concat(frames, ignore_index=True)
    # Some people made extra guesses.
    answers["guesses"] = [join(split(row.guesses)[: row.number]) for row in answers.itertuples()]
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
    def of_clue(
        group: str, words: str, clue: str, team: str, targets: str, number: int, origin: str
    ) -> tuple[list[str], float]:
        board = Board("", split(words), split(team))
        if context.space.unknown([clue]):
            return [], np.nan
        if listeners:
            listener = listeners[group]
            rating = listener.rate(board, Clue(clue, number, split(targets), origin=origin), number, context)
            return listener.rank(board.words, clue, context), rating.expected_correct
        cosines = np.nan_to_num(context.space.similarity([clue], board.words)[0])
        chances = Choices(11 * cosines, np.zeros((len(cosines),) * 2)).by_guess(number)
        return Nearest().rank(board.words, clue, context), chances[:, marked(board.words, board.team)].sum()

    rows = []
    for row in answers.itertuples():
        ranked, rated = of_clue(
            row.group, row.words, row.clue, row.team or row.targets, row.targets, row.number, row.clue_origin
        )
        rows.append((np.mean([guess in ranked[: row.number] for guess in split(row.guesses)]), rated))
    return answers.join(pd.DataFrame(rows, columns=["agreement", "rated"], dtype=float))


def summary(predicted: pd.DataFrame) -> dict[str, str]:
    of_models = predicted[predicted["set"] == MODELS_CLUES]
    predicted = predicted[predicted["set"] != MODELS_CLUES]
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
    bias = (predicted["rated"] - predicted["correct"]).groupby(predicted["set"]).mean()
    return {
        **{name: f"{value:.3f}" for name, value in each.items()},
        "mean": "{:.3f} ({:.3f} to {:.3f})".format(each.mean(), *np.percentile(means, [2.5, 97.5])),
        "r": "{:.3f} ({:.2f} to {:.2f})".format(clues.corr().iloc[0, 1], *np.percentile(correlations, [2.5, 97.5])),
        **{f"{name} bias": f"{bias[name]:+.2f}" for name in ("connector", "listeners")},
        "models' clues": f"{of_models['agreement'].mean():.3f}",
        "their bias": f"{(of_models['rated'] - of_models['correct']).mean():+.2f}",
    }


def show_allowance(answers: pd.DataFrame, context: Context, name: str, values: np.ndarray) -> None:
    """Fits one figure of the allowance so that ratings are right on average, and rates each board without it."""
    rows = answers[~answers["clue"].isin(context.space.unknown(answers["clue"].tolist()))]

    @cache
    def rated(words: str, team: str, word: str, number: int, targets: str, origin: str) -> list[float]:
        board, clue = Board("", split(words), split(team or targets)), Clue(word, number, split(targets), origin=origin)
        allowances = (replace(allowance_for(context), **{name: value}) for value in values)
        return [Listener().rate(board, clue, number, context, allowance).expected_correct for allowance in allowances]

    clues = rows[["words", "team", "clue", "number", "targets", "clue_origin"]].itertuples(index=False)
    at_each_value = pd.DataFrame([rated(*clue) for clue in clues], rows.index)
    errors = at_each_value.sub(rows["correct"], axis=0)

    def fitted(used: pd.Series) -> float:
        return np.interp(0, errors[used].groupby(rows["set"]).mean().mean(), values)

    def ratings(value: float) -> pd.Series:
        return pd.Series([np.interp(value, values, row) for row in at_each_value.to_numpy()], rows.index)

    folds = rows["group"].astype(int) % 5
    left_out = pd.concat([ratings(fitted(folds != fold))[folds == fold] for fold in folds.unique()])
    shipped = ratings(getattr(allowance_for(context), name))
    table = pd.DataFrame({"real": rows["correct"], "cross-validated": left_out, "as shipped": shipped})
    print(f"{name} on {context.vectors[0]}, fitted on all boards: {fitted(folds >= 0):.2f}")
    print(table.groupby([rows["set"], rows["number"]]).mean().round(2).to_string(), end="\n\n", flush=True)


def show_allowances(answers: pd.DataFrame, folder: Path) -> None:
    of_people, of_models = answers[answers["targets"] != ""], answers[answers["set"] == MODELS_CLUES]
    for vectors in ("minilm", "e5-small"):
        show_allowance(of_people, Context([vectors]), "persons_intent", np.linspace(0.75, 1.75, 5))
        show_allowance(of_models, Context([vectors]), "trust_in_models", np.linspace(0.6, 1.4, 5))
    hungarian = read(folder, ("model-clues-hu",), "hu")
    show_allowance(hungarian, Context(language="hu"), "models_intent", np.linspace(0.5, 2, 4))


def toy_clue(board: Board, context: Context) -> Clue:
    """The legal word that is nearest to the targets, on average."""
    words = context.space.candidates
    nearness = np.nan_to_num(context.space.similarity(board.targets, words)).mean(axis=0)
    word = next(words[place] for place in np.argsort(-nearness) if not clue_fault(words[place], board.words))
    return Clue(word, len(board.targets), board.targets)


def unlabelled_clues(folder: Path, glove: str) -> pd.DataFrame:
    """People's and models' clues, each with its source, a group of boards, and its condition and giver if any."""
    rows = []
    answers = read(folder, (*SETS, "somers")).drop_duplicates(["set", "words", "clue", "targets", "clue_giver"])
    for row in answers.itertuples():
        targets = split(row.targets or row.guesses)  # Duet's files have no key
        board = Board("", split(row.words), targets, targets=targets)
        rows.append((row.set, row.group, row.condition, row.clue_giver, board, Clue(row.clue, len(targets), targets)))
    pairs = {frozenset(board.targets): (group, board) for source, group, *_, board, _ in rows if source == "connector"}
    for row in pd.read_csv(folder / "model-clues-en-design.csv").itertuples():
        board = Board("", split(row.words), split(row.team))
        rows.append(("Cserháti's models", row.board_id[1:], row.condition, "", board, Clue(row.clue, row.number)))
    methods = {"minilm": ("toy", "hutson", "somers", "pragmatic", "random"), glove: ("toy", "hutson")}
    for vectors, names in methods.items():
        context = Context([vectors])
        for name, (group, board) in product(names, pairs.values()):
            if name == "toy":
                clue = toy_clue(board, context)
            else:
                clue = give_clues(registry.spymaster(name), board, 2, context, lambda _: None)[0]
            source = f"{name} on {'GloVe' if vectors == glove else vectors}"
            rows.append((source, group, "", "", board, Clue(clue.word, 2, board.targets)))
    return pd.DataFrame(rows, columns=["source", "group", "condition", "giver", "board", "clue"])


def fitted_range(clues: pd.DataFrame) -> PeoplesRange:
    of_people = clues[clues["source"].isin(["connector", "listeners"])]
    means = of_people.groupby(["source", "condition"])["looseness"].mean()
    return PeoplesRange(means["connector"].min(), means.max(), of_people["looseness"].std())


def show_origins(folder: Path, glove: str) -> None:
    """How often a group of unlabelled clues is taken for a model's, by a range that was fitted on other boards.

    A group is drawn from one giver's clues, or else from one condition's, with one clue for each task. Half of the
    boards are left out at a time, so a group of all the tasks is judged by the range that we ship.
    """
    clues, context, rng = unlabelled_clues(folder, glove), Context(), np.random.default_rng(1)
    looseness = Looseness(context)
    clues = clues.sort_values("group")
    given = list(zip(clues["board"], clues["clue"], strict=True))
    clues["looseness"] = [looseness(board, clue) for board, clue in given]
    clues["task"] = [(frozenset(board.words), frozenset(board.team)) for board, _ in given]
    clues["name"] = clues["giver"].mask(clues["giver"] == "", clues["condition"])
    print(f"Fitted on all boards: {fitted_range(clues)}")
    half = clues["group"].rank(method="dense") % 2
    ranges = {side: fitted_range(clues[half != side]) for side in (0, 1)}
    draws = []
    for (source, side, _), group in clues.groupby(["source", half, "name"]):
        of_tasks = group.groupby("task", sort=False)["looseness"].agg(list).tolist()
        for size, _ in product([size for size in (3, 5, 10, 20) if size <= len(of_tasks)], range(200)):
            drawn = [rng.choice(of_tasks[task]) for task in rng.choice(len(of_tasks), size, replace=False)]
            draws.append((source, size, not ranges[side].holds(drawn)))
    table = pd.DataFrame(draws, columns=["source", "tasks", "is_out"]).pivot_table("is_out", "source", "tasks")
    for source, group in clues.groupby("source"):
        named = zip(group["board"], group["clue"], group["name"], strict=True)
        likely, _ = with_likely_origins(list(named), context)
        rate = partial(mean_rating, group["board"], context)
        table.loc[source, "looseness"] = group["looseness"].mean()
        table.loc[source, "all tasks"] = np.mean([clue.origin == "model" for clue in likely])
        table.loc[source, "rated"] = rate(likely)
        for origin in ("human", "model"):
            table.loc[source, f"as {origin}"] = rate([replace(clue, origin=origin) for clue in likely])
    print(table.astype(float).round(2).to_string(), end="\n\n", flush=True)


def mean_rating(boards: pd.Series, context: Context, clues: list[Clue]) -> float:
    ratings = (Listener().rate(board, clue, clue.number, context) for board, clue in zip(boards, clues, strict=True))
    return np.mean([rating.expected_correct for rating in ratings])


def show_intervals(predicted: pd.DataFrame) -> None:
    """On clues for two words that 15 people or more answered. Their means hold some noise of sampling too."""
    by_clue = predicted[predicted["number"] == 2].groupby(["set", "group", "clue", "targets"])
    clues = by_clue.agg(rated=("rated", "mean"), real=("correct", "mean"), noise=("correct", "sem"), n=("clue", "size"))
    clues = clues[clues["n"] >= 15].dropna()
    missed = (clues["real"] - clues["rated"]) ** 2 - clues["noise"] ** 2
    print(f"Sureness, by the method of moments: {(clues['rated'] * (2 - clues['rated'])).sum() / missed.sum() - 1:.1f}")
    low, high = np.array([interval(rated, 0, 2) for rated in clues["rated"]]).T
    clues = clues.assign(covered=(low <= clues["real"]) & (clues["real"] <= high), width=high - low)
    print(clues.groupby("set").agg({"n": "size", "covered": "mean", "width": "mean"}).round(3).to_string(), end="\n\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, default=Path("../shared"))
    parser.add_argument("--graph", default="/usr/share/wordnet", help="WordNet's folder, or '' to leave it out")
    parser.add_argument("--ablate", action="store_true", help="also refit with each weight held at zero")
    parser.add_argument(
        "--only", action="append", help="one setup, such as 'minilm + LWOW', or 'allowances' or 'origins'"
    )
    options = parser.parse_args()
    answers, glove = read(options.data / "human"), str(options.data / "vectors" / "glove-840b-50k.txt.gz")
    os.environ.setdefault(MIRROR_VARIABLE, str(options.data / "public"))
    if not options.only or "allowances" in options.only:
        show_allowances(answers, options.data / "human")
    if not options.only or "origins" in options.only:
        show_origins(options.data / "human", glove)
    for_fitting = answers[answers["set"] != MODELS_CLUES]
    weight = len(for_fitting) / len(SETS) / answers.groupby("set")["set"].transform("size")  # each set counts equally
    usf = str(options.data / "human" / "usf-associations.csv")
    setups = {
        "minilm": (["minilm"], Listener()),
        "minilm + LWOW": (["minilm"], Listener(associations="lwow")),
        "minilm + USF": (["minilm"], Listener(associations=usf)),
        "minilm + GloVe": (["minilm", glove], Listener()),
        "GloVe": ([glove], Listener()),
    }
    if options.graph:
        setups["minilm + WordNet"] = ["minilm"], Listener(graph=options.graph)
        setups["minilm + WordNet + LWOW"] = ["minilm"], Listener(graph=options.graph, associations="lwow")
    lines = []
    for label in filter(setups.__contains__, options.only or setups):
        vectors, default = setups[label]
        is_plain = default == Listener()
        context = Context(vectors)
        unknown = set(context.space.unknown(answers["clue"].unique().tolist()))
        known = [
            Answer(split(row.words), row.clue, split(row.guesses), row.group, split(row.targets), weight[row.Index])
            for row in for_fitting.itertuples()
            if row.clue not in unknown
        ]
        likelihood = Likelihood(known, context, default)
        on_all = likelihood.fit(held=() if is_plain else WEIGHTS)
        print(f"Fitted on all boards, {label}: {on_all.parameters()}", flush=True)
        elsewhere = dict.fromkeys(answers["group"], likelihood.fit())
        models = {"`nearest`": None} if is_plain else {}
        models["`listener`"] = elsewhere | likelihood.cross_validated()
        models["`listener`, default weights"] = dict.fromkeys(answers["group"], default)
        if options.ablate and label == "minilm":
            for name in (*WEIGHTS[1:], "intent"):
                without = dict.fromkeys(answers["group"], likelihood.fit(without=[name]))
                models[f"`listener` without `{name}`"] = without | likelihood.cross_validated(without=[name])
        for name, guessers in models.items():
            predicted = predict(answers, context, guessers)
            lines.append(" | ".join([label, name, *summary(predicted).values()]))
            if (label, name) == ("minilm", "`listener`"):
                show_intervals(predicted)
    if not lines:
        return
    headings = "Connector | Alignment | Duet | Mean agreement | r | "
    headings += "Connector bias | Alignment bias | Models' clues | Their bias"
    print(f"| Vectors | Guesser | {headings} |", "|---" * 11 + "|", *(f"| {line} |" for line in lines), sep="\n")


if __name__ == "__main__":
    main()
