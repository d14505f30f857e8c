"""The text of a preregistration: AsPredicted's eight questions, answered from a protocol and its plan."""

from collections.abc import Iterator
from datetime import date
from importlib.metadata import version

from codenames_core.analysis.planning.plans import Plan
from codenames_core.errors import count
from codenames_core.protocol import Comparison, Condition, Protocol
from codenames_core.protocol.preregistration import Answer, Preregistration
from codenames_core.reporting.plan import source_of_variances
from codenames_core.reporting.prose import design
from codenames_core.reporting.prose.design import FUTURE

_DRAFT = "Draft. This text follows the study's design, and is frozen when the study opens."
_TOO_LATE = "This is not a preregistration. It describes the study as it is now, and was not frozen when it opened."
_SOURCES = {"researcher": "the researcher", "file": "a file that the researcher supplies"}


def written(
    protocol: Protocol, plan: Plan | None, *, frozen_on: date | None = None, was_opened: bool = False
) -> Preregistration:
    """`plan` is None if the planner cannot judge the study. With `was_opened`, the text comes too late to count."""
    answers = {
        "Have any data been collected for this study already?": _data_so_far(protocol, was_opened),
        "What's the main question being asked or hypothesis being tested in this study?": _question(protocol),
        "Describe the key dependent variable(s) specifying how they will be measured.": _measure(protocol),
        "How many and which conditions will participants be assigned to?": _conditions(protocol),
        "Specify exactly which analyses you will conduct to examine the main question/hypothesis.": _analyses(protocol),
        "Describe exactly how outliers will be defined and handled, and your precise rule(s) for excluding "
        "observations.": _exclusions(protocol),
        "How many observations will be collected or what will determine sample size?": _size(protocol, plan),
        "Anything else you would like to pre-register?": _anything_else(protocol),
    }
    introduction = _TOO_LATE if was_opened else _DRAFT
    if frozen_on:
        introduction = f"Frozen on {frozen_on} (UTC), when the study opened."
    return Preregistration(
        title=protocol.name,
        introduction=introduction,
        answers=tuple(Answer(question=asked, paragraphs=tuple(filter(None, said))) for asked, said in answers.items()),
        frozen_on=frozen_on,
        difference=plan.difference if plan else None,
        measure=protocol.main_measure.name,
    )


def comparison(compared: Comparison) -> str:
    """Such as "'people' against 'model', with a margin of 0.3"."""
    margin = f", with a margin of {compared.margin:g}" if compared.margin else ""
    return f"{_side(compared.conditions)} against {_side(compared.against)}{margin}"


def _side(conditions: tuple[str, ...]) -> str:
    names = design.series([f"'{name}'" for name in conditions])
    return f"the mean of {names}" if len(conditions) > 1 else names or "each other condition"


def _data_so_far(protocol: Protocol, was_opened: bool) -> Iterator[str]:
    if was_opened:
        yield "Possibly. The study had already opened when this was written."
    elif protocol.crowd_conditions:
        yield (
            "No answers have been collected for this study yet. Its clues are collected from clue-givers beforehand, "
            "as its materials. The outcome is what guessers make of them, and no guesser has seen them."
        )
    else:
        yield "No, no data have been collected for this study yet."


def _question(protocol: Protocol) -> Iterator[str]:
    yield protocol.description
    measured, is_reply = protocol.main_measure.in_sentence, protocol.main_measure.is_reply
    for compared in protocol.analysis.comparisons:
        sides = f"{_side(compared.conditions)} and {_side(compared.against)}"
        name = f"{compared.name}: " if compared.name else ""
        within = f" Are they equivalent, with a difference of less than {compared.margin:g}?" if compared.margin else ""
        yield f"{name}Do {sides} differ in {measured}?{within}"
    if len(protocol.conditions) == 1:
        yield f"What is the mean of {measured}?" if is_reply else f"Does it beat chance in {measured}?"
    elif not protocol.analysis.comparisons:
        yield f"Do the conditions differ in {measured}?"


def _measure(protocol: Protocol) -> Iterator[str]:
    if protocol.games:
        yield (
            f"Pairs will play whole games by the rules '{protocol.games.rules}'. The main measure will be the share "
            "of games won. The number of turns, and the share of games lost to an assassin, will be secondary."
        )
        return
    yield " ".join(design.measure_of_answers(protocol.main_measure, FUTURE))
    for question in protocol.questions:
        if protocol.analysis.measure in question.parts():
            yield f'That question is: "{question.text}"'


def _conditions(protocol: Protocol) -> Iterator[str]:
    names = design.series([f"'{condition.name}'" for condition in protocol.conditions])
    yield f"There will be {count(len(protocol.conditions), 'condition')}: {names}."
    if protocol.games:
        yield " ".join(design.playing(protocol, FUTURE))
        return
    yield from (_clues(protocol, condition) for condition in protocol.conditions if not condition.copy_of)
    yield " ".join(design.conditions(protocol, FUTURE))
    yield " ".join(design.guessing(protocol, FUTURE))


def _clues(protocol: Protocol, condition: Condition) -> str:
    source = _SOURCES.get(condition.source, "")
    if condition.spymaster:
        source = f"the model spymaster {design.model_with_settings(condition.spymaster, condition.parameters)}"
    elif condition.source == "crowd":
        source = f"recruited clue-givers, who give {count(protocol.clues.per_board, 'clue')} for each board"
    number = protocol.clue_rules(condition.name).fixed_number
    words = count(number, "word") if number else "as many words as its giver chooses"
    return f"In '{condition.name}', the clues come from {source}. Each clue is for {words}."


def _analyses(protocol: Protocol) -> Iterator[str]:
    plan = protocol.analysis
    if plan.comparisons:
        yield f"We will compare {'; and '.join(map(comparison, plan.comparisons))}."
        if len(plan.comparisons) > 1 or not plan.comparisons[0].conditions:
            yield "These comparisons will be Holm-corrected among themselves only."
    elif len(protocol.conditions) > 1:
        yield "We will compare every pair of conditions."
    if any(compared.margin for compared in plan.comparisons):
        yield design.equivalence(FUTURE)
    if protocol.guessing.share_identical_clues:
        yield (
            "If some answers are shared, and the conditions have answers on more than half of the boards on average, "
            "every board will have the same weight in a condition's mean. Otherwise every answer will."
        )
    if protocol.factors:
        yield design.effects_of_factors(FUTURE)
    sentences = [*design.statistics(protocol.paradigm.unit, FUTURE)]
    if protocol.games:
        sentences += [design.games_cut_short(FUTURE), "We will draw a conclusion only if both analyses agree."]
    elif not protocol.main_measure.is_reply:
        sentences += ["Each condition's mean will also be tested against chance.", design.means_near_an_end(FUTURE)]
    yield " ".join([*sentences, "The significance level will be 0.05."])


def _exclusions(protocol: Protocol) -> Iterator[str]:
    if protocol.games:
        yield "The main analysis will use the games that are played to the end, unless either player is excluded."
    else:
        yield "We will leave out the answers of people who do not finish, are screened out, fail a check or withdraw."
    yield " ".join(design.checks(protocol, FUTURE))
    yield " ".join(design.exclusion_rules(protocol, FUTURE))
    yield "No score will be removed as an outlier. Any exclusion by hand will be reported as a departure."


def _size(protocol: Protocol, plan: Plan | None) -> Iterator[str]:
    quota, people = protocol.guessing.quota, protocol.paradigm.participants
    guessers = (plan.protocol if plan else protocol).plan.guessers
    yield f"There will be {count(protocol.boards.count, 'board')}."
    if quota and protocol.games:
        yield f"We will stop when each condition has {count(quota, 'pair')} who have finished and are not excluded."
    elif quota:
        yield f"We will stop when every clue has {count(quota, 'answer')} from people who finish and are not excluded."
    elif guessers:
        yield f"We will stop when {guessers:,} {people} have finished and are not excluded."
    else:
        yield f"The number of {people} is not fixed in advance. The study runs until the researcher closes it."
        return
    if plan is None:
        return
    givers = f", with clues from {count(plan.givers, 'clue-giver')}" if plan.givers else ""
    observations = count(plan.answers, protocol.paradigm.unit)
    yield f"That is about {observations} from {plan.guessers:,} {people}{givers}."
    difference = f"a difference of {plan.difference:g} in {protocol.main_measure.in_sentence}"
    yield f"With {source_of_variances(protocol)}, the power to find {difference} is {plan.power:.0%}."
    if plan.equivalence_power is not None:
        yield (
            f"If the conditions do not differ at all, the power to show equivalence within {plan.margin:g} is "
            f"{plan.equivalence_power:.0%}."
        )


def _anything_else(protocol: Protocol) -> Iterator[str]:
    yield " ".join(design.split(column, False, FUTURE) for column in protocol.analysis.split_by)
    yield " ".join([*design.recruiting(protocol, FUTURE), *design.language(protocol, FUTURE)])
    yield " ".join(design.questions(protocol, FUTURE))
    yield (
        "Any other measure, split or filter will be exploratory. "
        f"The study will be run and analysed with Codenames Lab {version('codenames-lab')}."
    )
