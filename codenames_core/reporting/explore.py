"""Descriptive tables of one origin's answers. None is a test: with many clues, some look best by luck."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from codenames_core.analysis.estimation.inference import needs_equal_boards
from codenames_core.analysis.estimation.measured import codes_of
from codenames_core.analysis.scoring import CLUE_KEY, scored, single_guesses
from codenames_core.analysis.units import answers_by_origin, condition_order
from codenames_core.game import measure_called
from codenames_core.language import listed, shown, split
from codenames_core.reporting.prose import numbers
from codenames_core.reporting.prose.result_tables import guessers_called
from codenames_core.tables import shared_answers


@dataclass(frozen=True)
class Guessers:
    """The answers that count, of people, of one simulation or of one model, with their `score`."""

    who: str
    origin: str
    answers: pd.DataFrame
    measure: str

    @cached_property
    def picks(self) -> pd.DataFrame:
        return single_guesses(self.answers)

    @cached_property
    def each_once(self) -> "Guessers":
        """Without the repeats of an answer that is credited to several conditions, for figures over all of them."""
        rows = shared_answers.once(self.answers)
        return self if len(rows) == len(self.answers) else replace(self, answers=rows.reset_index(drop=True))

    @cached_property
    def conditions(self) -> list[str]:
        return condition_order(self.answers)


def guessers_of(answers: pd.DataFrame, measure: str) -> list[Guessers]:
    """The answers, grouped by origin and guesser, with people's first."""
    return [
        Guessers(guessers_called(origin, guesser), origin, scored(rows, measure).reset_index(drop=True), measure)
        for origin, guesser, rows in answers_by_origin(answers[answers["excluded"] == ""])
    ]


def board_groups(guessers: Guessers, board_id: str, each_clue: bool) -> list[tuple[str, pd.DataFrame]]:
    """One board's answers under a title, for each condition or each of its clues."""
    on_board = guessers.answers[guessers.answers["board_id"] == board_id]
    groups = []
    for condition in guessers.conditions:
        in_condition = on_board[on_board["condition"] == condition]
        by_clue = [rows for _, rows in in_condition.groupby(["clue", "number", "targets"])]
        if each_clue or len(by_clue) <= 1:
            groups += [(f"{condition}: {shown(r['clue'].iloc[0])} {r['number'].iloc[0]}", r) for r in by_clue]
        else:
            groups.append((f"{condition}: {len(by_clue)} clues", in_condition))
    return groups


def pick_shares(answers: pd.DataFrame) -> pd.DataFrame:
    """For answers on one board: each word's share of them, and its place in the key where their keys agree on it."""
    words = split(answers["words"].iloc[0])

    def share(column: str) -> list[float]:
        found = answers[column].map(split).explode().value_counts()
        return [found.get(word, 0) / len(answers) for word in words]

    marks = pd.Series("", words)
    for mark in ("team", "opponent", "assassin", "target"):
        marks[np.array(share("targets" if mark == "target" else mark)) == 1] = mark
    return pd.DataFrame({"word": words, "share": share("guesses"), "role": marks.to_numpy()})


def ranked_clues(guessers: Guessers, fewest_answers: int = 1, *, worst_first: bool = False) -> pd.DataFrame:
    """Best first, by the measure's own direction. Among equals, at either end, the one with more answers leads."""
    found = guessers.answers.groupby(CLUE_KEY)["score"].agg(["mean", "count"]).reset_index()
    rising = worst_first != measure_called(guessers.measure).lower_is_better
    found = found[found["count"] >= fewest_answers]
    found = found.sort_values(["mean", "count"], ascending=[rising, False], kind="stable")
    return pd.DataFrame(
        {
            "Clue": [f"{shown(clue)} {number}" for clue, number in zip(found["clue"], found["number"], strict=True)],
            "Targets": [listed(split(targets)) for targets in found["targets"]],
            "Condition": found["condition"].to_numpy(),
            "Board": found["board_id"].to_numpy(),
            "Answers": found["count"].to_numpy(),
            "Mean": list(map(numbers.figure, found["mean"])),
        }
    )


def wrong_picks(guessers: Guessers) -> pd.DataFrame:
    """Words outside the team's, by how often a clue drew them."""
    key = ["clue", "condition", "board_id"]
    wrong = guessers.picks[~guessers.picks["role"].isin(["team", ""])]
    found = wrong.groupby([*key, "guess", "role"]).size().rename("times").reset_index()
    found = found.merge(guessers.answers.groupby(key).size().rename("of").reset_index())
    found = found.sort_values(["times", "of"], ascending=[False, True], kind="stable")
    return pd.DataFrame(
        {
            "Picked": [f"{shown(guess)} ({owner})" for guess, owner in zip(found["guess"], found["role"], strict=True)],
            "Clue": [shown(clue) for clue in found["clue"]],
            "Condition": found["condition"].to_numpy(),
            "Board": found["board_id"].to_numpy(),
            "Times": [f"{times:,} of {of:,}" for times, of in zip(found["times"], found["of"], strict=True)],
        }
    )


def times(guessers: Guessers) -> pd.DataFrame:
    """Each condition's 5th, 25th, 50th, 75th and 95th percentile of seconds."""
    timed = guessers.answers.dropna(subset="seconds")
    found = {}
    for name in guessers.conditions:
        seconds = timed.loc[timed["condition"] == name, "seconds"].astype(float)
        if len(seconds):
            found[name] = np.percentile(seconds, [5, 25, 50, 75, 95])
    return pd.DataFrame.from_dict(found, orient="index", columns=["p5", "p25", "p50", "p75", "p95"])


def by_position(guessers: Guessers) -> pd.DataFrame:
    """The share of picks at each place on the screen, and the share if place made no difference."""
    guessers = guessers.each_once
    picks = guessers.picks.dropna(subset="position")
    if picks.empty:
        return pd.DataFrame(columns=["share", "even"])
    sizes = guessers.answers["words"].str.count(r"\|").to_numpy()[picks["answer"].to_numpy() - 1] + 1
    places = range(1, max(int(sizes.max()), int(picks["position"].max())) + 1)
    shares = picks["position"].value_counts(normalize=True).reindex(places, fill_value=0).astype(float)
    return pd.DataFrame({"share": shares, "even": [np.mean((sizes >= place) / sizes) for place in places]})


def by_trial(guessers: Guessers) -> pd.DataFrame:
    """The mean score on people's first board, their second, and so on."""
    if "trial" not in guessers.answers:
        return pd.DataFrame(columns=["mean", "count"])
    answers = guessers.each_once.answers
    trials = pd.to_numeric(answers["trial"], errors="coerce")
    return answers["score"].groupby(trials).agg(["mean", "count"]).dropna()


def agreement(guessers: Guessers, model: Guessers) -> "pd.Series[float]":
    """For each answer, the share of its guesses that are among the model's top `number`; NaN where it has none."""

    def tasks(answers: pd.DataFrame) -> list[tuple[str, str, int]]:
        return list(zip(answers["board_id"], answers["clue"], answers["number"], strict=True))

    top = dict(zip(tasks(model.answers), map(split, model.answers["guesses"]), strict=True))

    def share(task: tuple[str, str, int], guesses: str) -> float:
        if task not in top:
            return np.nan
        _, _, number = task
        best = top[task][: number or None]
        return float(np.mean([guess in best for guess in split(guesses)]))

    shares = list(map(share, tasks(guessers.answers), guessers.answers["guesses"]))
    return pd.Series(shares, guessers.answers.index, float)


def agreement_table(guessers: Guessers, models: Sequence[Guessers]) -> pd.DataFrame:
    table = {"Clues": [*guessers.conditions, "All clues"]}
    for model in models:
        shares = agreement(guessers, model)
        means = shares.groupby(guessers.answers["condition"]).mean()[guessers.conditions]
        table[model.who] = [numbers.figure(mean) for mean in (*means, agreement(guessers.each_once, model).mean())]
    return pd.DataFrame(table)


def source_by_guesser(everyone: Sequence[Guessers]) -> pd.DataFrame:
    """The mean score of each condition's clues with each kind of guesser."""
    names = list(dict.fromkeys(name for guessers in everyone for name in guessers.conditions))
    table = {"Clues": names}
    for guessers in everyone:
        means = _means_by_condition(guessers.answers).reindex(names)
        table[guessers.who] = list(map(numbers.figure, means))
    return pd.DataFrame(table)


def _means_by_condition(answers: pd.DataFrame) -> "pd.Series[float]":
    """Weighted as on Results, so that the two pages agree."""
    if needs_equal_boards(codes_of(answers["condition"]), codes_of(answers["board_id"]), shared_answers.codes(answers)):
        return answers.groupby(["condition", "board_id"])["score"].mean().groupby("condition").mean()
    return answers.groupby("condition")["score"].mean()
