"""A plan in words and as a chart: what a study can find, what its people do, and what it costs."""

from dataclasses import asdict
from math import ceil, inf, isfinite

import plotly.graph_objects as go

from codenames_core.analysis.planning import cost
from codenames_core.analysis.planning.cost import Task
from codenames_core.analysis.planning.plans import ENOUGH_POWER, Plan
from codenames_core.analysis.planning.sizing import AMPLE_POWER
from codenames_core.errors import count, money
from codenames_core.protocol import Protocol
from codenames_core.reporting.figures.style import AMBER, DEEP_BLUE, GREEN, GREY, new_figure

_TIMES = ("once", "twice", "three times", "four times", "five times", "six times", "seven times", "eight times")
_COSTS = {"givers": "clue-givers", "bonuses": "bonuses", "waiting": "waiting", "fees": "the recruiter's fee"}
_FEW_GIVERS = 10


def source_of_variances(protocol: Protocol) -> str:
    return "the variances in the protocol" if protocol.plan.variances else "the variances of published data"


def headline(plan: Plan) -> str:
    """One sentence with the size, the power and the cost."""
    price = f", for about {_rounded(plan.cost, plan)} with fees" if plan.cost > 0 else ""
    if not plan.power:
        return f"{size(plan)} are too few to test a difference{price}."
    from_chance = "" if len(plan.protocol.conditions) > 1 else " from chance"
    return f"{size(plan)} find a difference of {plan.difference:g}{from_chance} {_how_often(plan.power)}{price}."


def findings(plan: Plan) -> list[str]:
    """What else the researcher needs to know: equivalence, and what to do if the study is too weak."""
    lines = []
    if plan.equivalence_power is not None and plan.power:
        lines.append(
            f"If there is no difference, they show that it is under {plan.margin:g} "
            f"{_how_often(plan.equivalence_power)}."
        )
    if plan.least_power < ENOUGH_POWER:
        lines += _shortfall(plan)
    elif plan.budget and plan.least_power >= AMPLE_POWER and plan.cost < 0.9 * plan.budget:
        lines.append(f"More would add little, so {_rounded(plan.budget - plan.cost, plan)} of the budget is left.")
    if 0 < plan.givers < _FEW_GIVERS:
        lines.append(f"{count(plan.givers, 'clue-giver is', 'clue-givers are')} too few to stand for people at large.")
    if plan.is_size_assumed:
        lines.append(f"The study has no quota, so this assumes {plan.guessers:,} {_participants(plan)}.")
    return lines


def _shortfall(plan: Plan) -> list[str]:
    lines = []
    if plan.enough:
        lines.append("This budget cannot answer the question.")
    elif plan.options:
        lines.append("No size that this study can have answers the question.")
    if isfinite(plan.detectable) and plan.power < ENOUGH_POWER:
        lines.append(f"The smallest difference that they find eight times in ten is {plan.detectable:.2g}.")
    if enough := plan.enough:
        lines.append(f"{_rounded(enough.cost, enough, up=True)} would be enough, for {size(enough)}.")
    return lines


def tasks(plan: Plan) -> list[str]:
    """What each person does and is paid."""
    lines = [_task("clue-giver", plan.giver_task, plan)] if plan.giver_task else []
    return [*lines, _task(_participants(plan).removesuffix("s"), plan.guesser_task, plan)]


def _task(who: str, task: Task, plan: Plan) -> str:
    pay = f", for {money(task.pay, plan.currency)}" if task.pay > 0 else ""
    return f"Each {who} has {count(task.boards, 'board')}, which takes about {count(task.minutes, 'minute')}{pay}."


def assumptions(plan: Plan) -> list[str]:
    """What the figures rest on."""
    protocol, contrast = plan.protocol, plan.contrast
    compared = f"'{contrast.a}' against '{contrast.b}'" if contrast.b else f"'{contrast.a}' against chance"
    measure, source = protocol.main_measure.in_sentence, source_of_variances(protocol)
    lines = [f"Power is {plan.power:.0%}, in {measure}, for {compared}, with {source}."]
    if plan.cost > 0:
        names = {"guessers": _participants(plan), **_COSTS}
        parts = [f"{names[part]} {amount:,.2f}" for part, amount in asdict(plan.costs).items() if amount]
        fee = f" ({cost.fee_percent(protocol, 'guesser'):g}%)" if plan.costs.fees else ""
        lines.append(f"In {plan.currency}: {', '.join(parts)}{fee}.")
    elif not isfinite(plan.cost):
        lines.append(f"Set the hourly pay in {plan.currency} to see the cost.")
    return lines


def as_text(plan: Plan) -> str:
    paragraphs = [headline(plan), *findings(plan)], tasks(plan), assumptions(plan)
    return "\n\n".join("\n".join(lines) for lines in paragraphs)


def _participants(plan: Plan) -> str:
    return plan.protocol.paradigm.participants


def size(plan: Plan) -> str:
    """Such as '60 boards, 12 clue-givers and 20 guessers'."""
    givers = f", {count(plan.givers, 'clue-giver')}" if plan.givers else ""
    return f"{count(plan.boards, 'board')}{givers} and {count(plan.guessers, _participants(plan).removesuffix('s'))}"


def _rounded(amount: float, plan: Plan, *, up: bool = False) -> str:
    """Money in whole units. An amount that is offered as a budget is rounded `up`, so that it does suffice."""
    return f"{ceil(amount) if up else amount:,.0f} {plan.currency}"


def _how_often(power: float) -> str:
    """In tenths. Just under eight in ten is not rounded up to it, since that is the line for enough."""
    if power >= 0.985:
        return "almost every time"
    if power >= AMPLE_POWER:
        return "19 times in 20"
    if power >= 0.85:
        return "nine times in ten"
    tenths = round(power * 10) if power >= ENOUGH_POWER else min(round(power * 10), 7)
    return f"{_TIMES[tenths - 1]} in ten" if tenths else "less than once in twenty"


def chart(plan: Plan, current: Plan | None = None) -> go.Figure:
    """Power against cost for the sizes that `plan` was chosen from, with it and the study's `current` size marked."""
    is_paid = plan.cost > 0
    ample = next((option.cost for option in plan.options if option.least_power >= AMPLE_POWER), inf)
    dearest = 1.3 * max(ample, plan.cost, current.cost if current else 0)
    options = [option for option in plan.options if option.cost <= dearest]
    across = [option.cost if is_paid else option.guessers for option in options]
    sizes = [f"{count(option.size.boards, 'board')}, {option.guessers:,} {_participants(plan)}" for option in options]
    figure = new_figure("What each budget can find" if is_paid else "What each size can find", "human", height=380)

    def add_line(name: str, powers: list[float | None], colour: str, dash: str) -> None:
        line = {"color": colour, "dash": dash}
        hover = "%{text}: %{y:.0%}<extra></extra>"
        figure.add_scatter(x=across, y=powers, name=name, mode="lines", line=line, text=sizes, hovertemplate=hover)

    def add_point(name: str, marked: Plan, colour: str, symbol: str) -> None:
        marker = {"color": colour, "symbol": symbol, "size": 13}
        place = marked.cost if is_paid else marked.guessers
        figure.add_scatter(x=[place], y=[marked.power], name=name, mode="markers", marker=marker, hoverinfo="skip")

    add_line(f"Finds a difference of {plan.difference:g}", [option.power for option in options], DEEP_BLUE, "solid")
    if plan.margin:
        add_line("Shows 'as good as'", [option.equivalence_power for option in options], GREEN, "dot")
    add_point("This plan", plan, DEEP_BLUE, "circle")
    if current:
        add_point("The study as it stands", current, AMBER, "diamond")
    figure.add_hline(ENOUGH_POWER, line={"color": GREY, "dash": "dash", "width": 1}, opacity=1)
    title = f"Cost with fees ({plan.currency})" if is_paid else _participants(plan).capitalize()
    figure.update_xaxes(title=title, rangemode="tozero", showgrid=False)
    figure.update_yaxes(title="Chance (power)", tickformat=".0%", range=[0, 1.04], dtick=0.2)
    return figure
