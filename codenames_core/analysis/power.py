"""The power and cost of a planned study, over a range of sizes."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb

import pandas as pd
import plotly.graph_objects as go
from scipy.special import ncfdtr, stdtrit

from codenames_core.analysis.plotting import add_labelled_shares, new_figure
from codenames_core.analysis.variances import HUMAN, Variances

BOARDS = (10, 15, 20, 30, 50, 80, 120)
GUESSERS = (10, 20, 40, 80, 150, 300)
ENOUGH = 0.8


@dataclass(frozen=True)
class Plan:
    """One clue for each board and condition. `difference` is between two conditions, in the measure's units."""

    difference: float
    variances: Variances = HUMAN
    conditions: int = 2
    between: bool = False
    boards_per_person: int | None = None

    def boards_each(self, boards: int) -> int:
        return min(boards, self.boards_per_person or boards)

    def power(self, boards: int, guessers: int) -> float:
        """The chance of p < 0.05 after correction, at the strictest step of it; NaN if a clue would go unanswered."""
        answers = guessers * self.boards_each(boards) / self.conditions
        people = guessers / self.conditions if self.between else guessers
        if answers < boards or people < 2:
            return float("nan")
        over_boards = 2 * (self.variances.clue / boards + self.variances.answer / answers)
        over_guessers = 2 * self.variances.guesser / people if self.between else 0.0
        variance = over_boards + over_guessers
        df = variance**2 / (over_boards**2 / (boards - 1) + over_guessers**2 / (2 * people - 2))
        critical = stdtrit(df, 1 - 0.025 / comb(self.conditions, 2))
        shift = min(abs(self.difference) / variance**0.5, 30)
        # The square of t is F. SciPy's noncentral t gives NaN far out in its tails, and its noncentral F does not.
        return float(1 - ncfdtr(1, df, shift**2, critical**2))


@dataclass(frozen=True)
class Pay:
    hourly: float
    seconds_per_board: float
    other_minutes: float = 2
    fee_percent: float = 0

    def cost(self, boards_each: int, guessers: int) -> float:
        hours = (self.other_minutes * 60 + self.seconds_per_board * boards_each) / 3600
        return guessers * hours * self.hourly * (1 + self.fee_percent / 100)


def power_table(
    plan: Plan, pay: Pay, boards: Sequence[int] = BOARDS, guessers: Sequence[int] = GUESSERS
) -> pd.DataFrame:
    rows = [(b, g, plan.power(b, g), pay.cost(plan.boards_each(b), g)) for b in boards for g in guessers]
    return pd.DataFrame(rows, columns=["boards", "guessers", "power", "cost"])


def advice(table: pd.DataFrame, currency: str) -> str:
    enough = table[table["power"] >= ENOUGH]
    if enough.empty:
        return f"No size shown reaches {ENOUGH:.0%} power for so small a difference."
    best = enough.sort_values("cost").iloc[0]
    return (
        f"The cheapest size shown with {ENOUGH:.0%} power is {best['boards']:.0f} boards and {best['guessers']:.0f} "
        f"guessers: {best['power']:.0%} power, for {best['cost']:,.0f} {currency}."
    )


def power_chart(table: pd.DataFrame, currency: str) -> go.Figure:
    power, cost = (table.pivot(index="boards", columns="guessers", values=column) for column in ("power", "cost"))
    cells = [
        ["" if p != p else f"<b>{p:.0%}</b><br>{c:,.0f}" for p, c in zip(powers, costs, strict=True)]
        for powers, costs in zip(power.to_numpy(), cost.to_numpy(), strict=True)
    ]
    figure = new_figure(f"Power, and cost in {currency}", "human", height=480)
    add_labelled_shares(
        figure,
        z=power.to_numpy(),
        x=list(map(str, power.columns)),
        y=list(map(str, power.index)),
        text=cells,
        textfont={"size": 12},
        colorscale=[[0, "#f1f4f9"], [ENOUGH, "#b9d3f7"], [ENOUGH, "#2a66c0"], [1, "#163f80"]],
        xgap=2,
        ygap=2,
        hoverinfo="skip",
    )
    figure.update_xaxes(title="Guessers who finish", type="category", showgrid=False)
    figure.update_yaxes(title="Boards", type="category", showgrid=False)
    return figure


def one_size(plan: Plan, pay: Pay, boards: int, guessers: int, currency: str) -> str:
    power = plan.power(boards, guessers)
    if power != power:
        return "Too few guessers to answer every clue."
    return f"{power:.0%} power, for {pay.cost(plan.boards_each(boards), guessers):,.0f} {currency}."
