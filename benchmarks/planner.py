"""The planner's power beside the share of simulated studies in which the real analysis finds the difference.

    python benchmarks/planner.py [--studies 2000]

People are given their boards by the app's own assignment, until the quota is met. Their scores are whole numbers,
with the variances that the planner assumes. A design is assigned 10 times, and each study draws new scores.
"""

import argparse
import time
from collections import Counter
from dataclasses import dataclass, field, replace
from random import Random

import numpy as np
import pandas as pd
from scipy.optimize import fsolve
from scipy.stats import norm

from codenames_core import plan_of_protocol
from codenames_core.analysis.estimation import comparisons
from codenames_core.analysis.estimation.measured import Observations
from codenames_core.analysis.planning import plans, variances
from codenames_core.analysis.planning.paradigms import design_for
from codenames_core.flow.assignment.slots import Slot, assign
from codenames_core.flow.games import seating
from codenames_core.game import Clue
from codenames_core.protocol import changed, read_protocol
from codenames_core.store import ClueRow, clue_changes
from codenames_core.study.dealing import prepare

ASSIGNMENTS = 10
CAUSES = ("board", "clue", "giver", "guesser")


@dataclass(frozen=True)
class Case:
    """A preset with some changes. `same_clue` is the share of boards on which its sources give the same clue."""

    name: str
    preset: str
    changes: dict = field(default_factory=dict)
    budget: float | None = None
    same_clue: float = 0
    is_equivalence: bool = False


def sized(boards, each=None, quota=None, difference=0.3, guessers=None, per_giver=None, giver=None, **guessing):
    spread = giver and {**variances.HUMAN.model_dump(), "giver": giver, "answer": variances.HUMAN.answer - giver + 0.01}
    return {
        "boards": {"count": boards},
        "clues": {"boards_per_giver": per_giver},
        "guessing": {"boards_per_person": each, "quota": quota, **guessing},
        "plan": {"difference": difference, "guessers": guessers, "variances": spread},
    }


CROWD = "people-vs-model"
CORRECT = {"analysis": {"measure": "correct"}}
LABELS = [{"conditions": ["human, told person", "model, told person"], "against": ["human, told AI", "model, told AI"]}]
CASES = [
    Case("the pilot: 10 boards, 40 guessers", "hutson"),
    Case("10 of 40 boards each", "hutson", sized(40, 10)),
    Case("4 guessers", "hutson", sized(40, guessers=4)),
    Case("people and a model, for 30 GBP", CROWD, budget=30),
    Case("people and a model, for 70 GBP", CROWD, budget=70),
    Case("2 clue-givers", CROWD, sized(60, 30, 5, per_giver=30)),
    Case("4 clue-givers", CROWD, sized(60, 30, 5, per_giver=15)),
    Case("3 clue-givers who differ much", CROWD, sized(60, 30, 5, 0.45, per_giver=20, giver=0.05)),
    Case("12 clue-givers who differ much", CROWD, sized(60, 30, 5, per_giver=5, giver=0.05)),
    Case("3 crowd clues a board, 2 models", "connector", sized(24, difference=0.4, per_giver=6) | CORRECT),
    Case("equivalence, for 30 GBP", CROWD, budget=30, is_equivalence=True),
    Case("equivalence, 4 clue-givers", CROWD, sized(60, 30, 5, per_giver=15), is_equivalence=True),
    Case("shared clues, 10 of 40 boards", "hutson", sized(40, 10, 4, share_identical_clues=True), same_clue=0.3),
    Case("shared clues, every board each", "hutson", sized(30, None, 5, share_identical_clues=True), same_clue=0.4),
    Case("identical clues, not shared", "hutson", sized(30, None, 5), same_clue=0.4),
    Case("3 conditions", "koyyalagunta", sized(45, 30, 4) | CORRECT),
    Case("6 conditions", "cserhati", sized(60, 30, 3, 0.35) | CORRECT | {"clues": {"number": 2}}),
    Case("copied clues, 2 by 2", "believed-source", sized(20, difference=0.1) | {"analysis": {"comparisons": LABELS}}),
    Case("between, 40 guessers", "hutson", sized(30, 15, design="between")),
    Case("between, 8 guessers", "hutson", sized(40, guessers=8, design="between")),
    Case("between, crowd clues", CROWD, sized(50, 20, 4, per_giver=5, design="between")),
    Case("whole games, 13 pairs a condition", "partners"),
    Case("whole games, 30 pairs a condition", "partners", sized(60, 4, 30, 0.2)),
    Case("whole games of Connector", "partners", {"games": {"rules": "connector"}} | sized(12, 4, 10, 0.15)),
]


def protocol_of(case):
    protocol = read_protocol(case.preset)
    if case.changes.get("games"):
        protocol = changed(protocol, {"boards": {"team": 6}, "clues": {"number": 2}})
    protocol = changed(protocol, case.changes)
    return plan_of_protocol(protocol, budget=case.budget).protocol if case.budget else protocol


def filled(slots, each, between, quota, people, rng, only_wanting=False):
    """What each person is assigned, until every slot has its quota or so many people have come."""
    slots, taken = {slot.clue: slot for slot in slots}, []
    while any(slot.fill < quota for slot in slots.values()) if quota else len(taken) < people:
        offered = [slot for slot in slots.values() if not only_wanting or slot.fill < quota]
        taken.append(assign(offered, each, between, rng, quota))
        slots |= {slot.clue: replace(slot, finished=slot.finished + 1) for slot in taken[-1]}
    return taken


def clues_of(protocol, same_clue, rng):
    """Clues as the study would hold them. Two with the same word on a board are the same clue."""
    boards, rows = range(protocol.boards.count), []
    for condition in protocol.conditions:
        name = condition.name
        if condition.copy_of:
            rows += [replace(row, condition=name) for row in rows if row.condition == condition.copy_of]
        elif condition.source == "crowd":
            slots, rules = [Slot(board, board, (name,), 0, 0) for board in boards], protocol.clues
            for giver, theirs in enumerate(filled(slots, rules.boards_per_giver, True, rules.per_board, 0, rng, True)):
                rows += [ClueRow(slot.board, name, Clue(f"g{giver}", 2, giver=f"g{giver}")) for slot in theirs]
        else:
            words = ["same" if board < same_clue * len(boards) else name for board in boards]
            rows += [ClueRow(board, name, Clue(words[board], 2, giver=name)) for board in boards]
    return rows


def answers_of(protocol, rows, guessers, rng):
    """A row for each answer and each condition that it counts for."""
    guessing, groups = protocol.guessing, clue_changes.shown_together(protocol, rows)
    slots = [
        Slot(place, rows[group[0]].board, tuple(rows[row].condition for row in group), 0, 0)
        for place, group in enumerate(groups)
    ]
    people = filled(slots, guessing.boards_per_person, guessing.design == "between", guessing.quota, guessers, rng)
    found = [
        (row.condition, row.board, f"{row.board} {row.clue.word}", row.clue.giver, person, f"{person} {row.board}")
        for person, theirs in enumerate(people)
        for slot in theirs
        for row in map(rows.__getitem__, groups[slot.clue])
    ]
    return pd.DataFrame(found, columns=["condition", *CAUSES, "answer"])


def games_of(protocol, design, rng):
    size, found = design.size, []
    for partner in protocol.partners:
        played = Counter()
        for pair in range(design.pairs(size)):
            chosen = seating.emptiest(range(size.boards), played, size.boards_each, rng)
            played.update(chosen)
            games = [(partner.name, b, f"{b} {partner.name}", "", f"{pair} {partner.name}") for b in chosen]
            found += games * design.games_per_board
    return pd.DataFrame(found, columns=["condition", *CAUSES]).assign(answer=range(len(found)))


def _moments_of_leader(cut, lead):
    """The mean and the variance of correct guesses out of two, in the condition that leads."""
    one_or_more, both = norm.sf(np.array([-cut, cut]) - lead / 2)
    mean = one_or_more + both
    return np.array([mean, one_or_more + 3 * both - mean**2])


class Scores:
    """Whole-number scores with given variances: a normal variable, cut at thresholds."""

    def __init__(self, plan, difference):
        spread = plan.variances
        if plan.protocol.games:
            higher = max(variances.win_rate(plan.protocol), (1 + difference) / 2)
            ends = norm.ppf([higher, higher - difference])
            self.cuts, self.lead = np.array([-ends.mean()]), ends[0] - ends[1]
        else:
            wanted = np.array([1 + difference / 2, sum(variance for _, variance in spread)])
            cut, self.lead = fsolve(lambda tried: _moments_of_leader(*tried) - wanted, [0.7, difference])
            self.cuts = np.array([-cut, cut])
        slope = np.mean([norm.pdf(self.cuts + side * self.lead / 2).sum() for side in (1, -1)])
        self.deviations = {cause: getattr(spread, cause) ** 0.5 / slope for cause in CAUSES}
        self.deviations["answer"] = (1 - sum(deviation**2 for deviation in self.deviations.values())) ** 0.5

    def draw(self, codes, sides, has_giver, rng):
        """`sides` is 1 for an answer on the leading side, -1 on the other, and 0 for a clue that both gave."""
        latent = sides * self.lead / 2
        for cause, deviation in self.deviations.items():
            effects = rng.normal(0, deviation, codes[cause].max() + 1)[codes[cause]]
            latent = latent + (effects * has_giver if cause == "giver" else effects)
        return (latent[:, None] > self.cuts).sum(axis=1).astype(float)


def found_share(plan, table, case, studies, rng):
    """In how many of so many studies with this assignment the analysis reaches its conclusion."""
    protocol = plan.protocol
    names, measure = [condition.name for condition in protocol.conditions], protocol.analysis.measure
    codes = {column: pd.factorize(table[column])[0] for column in (*CAUSES, "answer")}
    givers = np.full(len(table), -1) if protocol.games else codes["giver"]
    conditions = table["condition"].map(names.index).to_numpy()
    observed = Observations(names, conditions, codes["board"], codes["guesser"], givers, codes["answer"])
    leads = table["condition"].map(lambda name: plan.contrast.weights.get(name, 0) > 0).to_numpy()
    sides = np.where(leads, 1, -1) * ~table["clue"].str.endswith(" same").to_numpy()
    scores = Scores(plan, 0 if case.is_equivalence else plan.difference / (1 - case.same_clue))
    has_giver = table["condition"].isin(protocol.crowd_conditions).to_numpy()
    planned = comparisons.ComparisonPlan(comparisons=protocol.analysis.comparisons, measures_with_margins=[measure])
    family = comparisons.planned(planned, names, measure) or comparisons.pairs(names, measure)
    place, found = family.index(plan.contrast), 0
    for _ in range(studies):
        tested = observed.measured(scores.draw(codes, sides, has_giver, rng)).tested(family)[place]
        p = tested.equivalence.p if case.is_equivalence else tested.p
        found += p is not None and p < 0.05
    return found / studies


def compare(case, studies, seed=1, assignments=ASSIGNMENTS):
    order, rng = Random(seed), np.random.default_rng(seed)
    protocol, dealt = prepare(protocol_of(case))
    known = clues_of(protocol, case.same_clue, order) if case.same_clue else ()
    design = design_for(protocol, dict(enumerate(dealt)), known)
    plan, shares, people = plans.judge(design), [], []
    for _ in range(assignments):
        if protocol.games:
            table = games_of(protocol, design, order)
        else:
            table = answers_of(protocol, clues_of(protocol, case.same_clue, order), plan.guessers, order)
        shares.append(found_share(plan, table, case, studies // assignments, rng))
        people.append(plan.guessers if protocol.games else table["guesser"].nunique())
    power = plan.equivalence_power if case.is_equivalence else plan.power
    return {"planned": 100 * power, "simulated": 100 * np.mean(shares), "people": plan.guessers, "most": max(people)}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=2000, help="for each design")
    studies = parser.parse_args().studies
    table = pd.DataFrame.from_dict({case.name: compare(case, studies) for case in CASES}, orient="index")
    table.insert(2, "gap", table["planned"] - table["simulated"])
    print(table.round(1).to_string())
    started = time.process_time()
    plan_of_protocol(CROWD, budget=70)
    print(f"Choosing a size took {time.process_time() - started:.2f} s of CPU, and all this {started:.0f} s.")


if __name__ == "__main__":
    main()
