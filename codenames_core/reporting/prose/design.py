"""A study's design and its statistics, in sentences.

The preregistration says them in the future tense, and the methods paragraph in the past.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from codenames_core.analysis.notes import Unit
from codenames_core.errors import count
from codenames_core.game import Duet
from codenames_core.game.guessing_rules import ONE_MORE
from codenames_core.game.measures import Measure
from codenames_core.language import codes
from codenames_core.language.messages import english
from codenames_core.protocol import Condition, Guessing, Protocol
from codenames_core.protocol.questions import When
from codenames_core.recruiting import RECRUITERS


class Tense(NamedTuple):
    was: str
    were: str
    had: str


PAST = Tense("was", "were", "had")
FUTURE = Tense("will be", "will be", "will have")

_QUOTED_QUESTIONS = 3
_WHO_IS_ASKED: dict[When, str] = {
    "before": "Before the task, participants {were} asked",
    "after_clue": "After each clue, its giver {was} asked",
    "after_guess": "On each board, participants {were} asked",
    "after_game": "After each game, both partners {were} asked",
    "after": "After the task, participants {were} asked",
}
_TOLD = {
    "person": "presented to players as a person",
    "model": "presented to players as a program",
    "nothing": "given no description",
}


def series(items: Sequence[str], last_word: str = "and") -> str:
    """'a', 'a and b', 'a, b and c'."""
    return f" {last_word} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def model_with_settings(name: str, parameters: Mapping[str, object]) -> str:
    settings = ", ".join(f"{key} = {value}" for key, value in parameters.items() if key != "prompt")
    return f"{name} ({settings})" if settings else name


def language(protocol: Protocol, tense: Tense) -> Iterator[str]:
    if not codes.is_english(protocol.language):
        yield f"The study {tense.was} run in {codes.name(protocol.language)}."


# Single turns


def conditions(protocol: Protocol, tense: Tense) -> Iterator[str]:
    """How the conditions differ, apart from the sources of their clues."""
    if protocol.factors:
        yield f"The factors {tense.were} {series([_factor(protocol, name) for name in protocol.factors])}."
    for condition in protocol.conditions:
        if condition.copy_of:
            yield f"'{condition.name}' {tense.had} the same clues as '{condition.copy_of}'."
    if labels := list(dict.fromkeys(f'"{one.source_label}"' for one in protocol.conditions if one.source_label)):
        yield f"Depending on the condition, clues {tense.were} labelled {series(labels, 'or')}."
    if len({condition.instructions for condition in protocol.conditions}) > 1:
        yield f"The conditions {tense.had} different instructions."
        if protocol.guessing.design == "within":
            yield f"Boards with the same instructions {tense.were} shown in one block."
    if protocol.guessing.share_identical_clues:
        yield (
            f"Where several sources gave the same clue for a board, it {tense.was} shown as one clue. "
            f"Its answers {tense.were} credited to each of them, but counted only once in totals and intervals."
        )


def _factor(protocol: Protocol, name: str) -> str:
    levels = dict.fromkeys(one.factors[name] for one in protocol.conditions if name in one.factors)
    return f"{name} ({', '.join(levels)})"


def recruiting(protocol: Protocol, tense: Tense) -> Iterator[str]:
    recruiter = protocol.recruiting.recruiter
    through = "a link" if recruiter == "link" else RECRUITERS[recruiter].label
    yield f"{protocol.paradigm.participants.capitalize()} {tense.were} recruited through {through}."
    if protocol.refuse_people_from:
        earlier = count(len(protocol.refuse_people_from), "earlier study", "earlier studies")
        yield f"People from {earlier} {tense.were} turned away."
    if statements := protocol.texts.consent_statements:
        yield f"To consent, they {tense.had} to tick {count(len(statements), 'statement')}."


def guessing(protocol: Protocol, tense: Tense) -> Iterator[str]:
    """What each guesser is shown, and what they do with it."""
    rules = protocol.guessing
    before = "consent, instructions and a practice board" if rules.has_practice else "consent and instructions"
    boards = f"up to {rules.boards_per_person} boards" if rules.boards_per_person else "every board"
    yield f"After {before}, each guesser {tense.was} shown {boards}, with one clue for each."
    if len(protocol.conditions) > 1:
        how = "from board to board (within" if rules.design == "within" else "from guesser to guesser (between"
        yield f"The condition {tense.was} varied {how} participants)."
    yield (
        f"New guessers {tense.were} given the clues with the fewest answers so far. "
        f"The order of boards and of words {tense.was} shuffled for each person."
    )
    if rules.allow_empty_cells:
        yield (
            f"Conditions {tense.were} not required to have a clue on every board, and {tense.were} compared on the "
            "boards that they shared."
        )
    yield from _task(rules, tense)
    if rules.time_limit_seconds:
        yield (
            f"After {rules.time_limit_seconds} seconds, the words picked so far {tense.were} taken as the answer. "
            f"A board without any pick {tense.was} left out."
        )


def _task(rules: Guessing, tense: Tense) -> Iterator[str]:
    if rules.task == "rate":
        yield f"The task {tense.was} to rate each clue, with its targets marked, and not to guess."
        return
    number = "as many words as the clue's number"
    most = "one more word than the clue's number" if rules.max_guesses == ONE_MORE else number
    if isinstance(rules.max_guesses, int):
        most = count(rules.max_guesses, "word")
    if rules.stops_at_miss:
        yield f"The task {tense.was} to pick at most {most}, until the first miss."
        fewest_picks = count(rules.min_guesses or 1, "pick")
        yield f"Each pick {tense.was} revealed at once, and guessers {tense.were} free to stop after {fewest_picks}."
        return
    fewest = count(rules.min_guesses, "word") if rules.min_guesses else number
    how_many = most if fewest == most else f"at least {fewest} and at most {most}"
    yield f"The task {tense.was} to pick {how_many}, without feedback."


# Whole games


def playing(protocol: Protocol, tense: Tense) -> Iterator[str]:
    """Who plays with whom, and on what."""
    games = protocol.game_settings
    if len(protocol.conditions) > 1:
        yield (
            f"A new player {tense.was} paired with anyone already waiting, or else assigned to the condition with the "
            "fewest pairs, counting as a pair each attempt that failed for want of a partner. "
            f"Ties {tense.were} broken at random."
        )
    yield from (_partner(protocol, condition, tense) for condition in protocol.conditions)
    boards = protocol.guessing.boards_each(protocol.boards.count)
    yield (
        f"Each pair {tense.was} given {boards} of {count(protocol.boards.count, 'board')}, in a random order. "
        f"The boards played least in their condition {tense.were} given out first."
    )
    if games.rules != Duet.rules:
        yield f"Their roles {tense.were} {'swapped between boards' if games.roles == 'swap' else 'fixed'}."
    allowed = english().duration(games.turn_seconds)
    yield f"Players {tense.had} {allowed} to give a clue, and as long to guess, or else the turn {tense.was} lost."
    if games.has_sudden_death:
        yield f"After the last turn, partners {tense.had} to pick without clues, up to a win or a miss (sudden death)."
    if protocol.questions_with_picks:
        yield (
            f"Questions about a picked word {tense.were} asked before its colour was shown, "
            f"and the clock {tense.was} restarted for each pick."
        )


def _partner(protocol: Protocol, condition: Condition, tense: Tense) -> str:
    partner = "another participant"
    if condition.source == "model":
        seats = {
            "clue-giver": (condition.spymaster, condition.parameters),
            "guesser": (condition.guesser, condition.guesser_parameters),
        }
        named = [f"{model_with_settings(name, settings)} as {seat}" for seat, (name, settings) in seats.items() if name]
        partner = f"a model: {series(named)}"
        if vectors := protocol.context(condition.vectors).vectors:
            partner += f", on the vectors {' + '.join(vectors)}"
        if condition.mean_delay:
            partner += f", with its moves delayed by {condition.mean_delay:g} seconds on average"
    told = f"This partner {tense.was} {_TOLD[condition.believed_partner]}."
    return f"In '{condition.name}', the partner {tense.was} {partner}. {told}"


# Questions and checks


def questions(protocol: Protocol, tense: Tense) -> Iterator[str]:
    for when, template in _WHO_IS_ASKED.items():
        lead = template.format(**tense._asdict())
        quoted = [f'"{question.text}"' for question in protocol.questions if question.when == when]
        if len(quoted) > _QUOTED_QUESTIONS:
            yield f"{lead} {len(quoted)} questions, which the study's codebook lists."
        elif quoted:
            yield f"{lead} {series(quoted)}."


def checks(protocol: Protocol, tense: Tense) -> Iterator[str]:
    """What can end someone's part in the study."""
    quality = protocol.quality
    if screening := sum(question.screens for question in protocol.questions):
        yield f"People {tense.were} screened with {count(screening, 'question')}."
    if quality.comprehension:
        yield (
            f"Participants {tense.had} {quality.comprehension_attempts} attempts to pass a comprehension check of "
            f"{count(len(quality.comprehension), 'question')}."
        )
    if quality.attention_checks:
        yield f"Each guesser {tense.had} {count(quality.attention_checks, 'attention check')}."
        if quality.attention_failures <= quality.attention_checks:
            yield f"They {tense.were} stopped after failing {quality.attention_failures}."


def exclusion_rules(protocol: Protocol, tense: Tense) -> Iterator[str]:
    rules = [rule.wording for rule in protocol.exclusions.rules]
    if not rules:
        yield f"No rule on speed or on flagged behaviour {tense.was} used to exclude people."
        return
    which = "this rule" if len(rules) == 1 else "any of these rules"
    yield f"People {tense.were} excluded by {which}: {'; '.join(rules)}."
    if protocol.exclusions.max_fast is not None:
        yield f"An answer {tense.was} counted as fast if it took under {protocol.quality.fast_seconds:g} seconds."


# The statistics


def measure_of_answers(measure: Measure, tense: Tense) -> Iterator[str]:
    if measure.is_reply:
        yield f"The measure {tense.was} the reply to the question '{measure.name}' on each board."
        return
    yield f"The measure {tense.was} '{measure.in_sentence}' ({measure.meaning[0].lower()}{measure.meaning[1:]})."
    yield f"Chance {tense.was} the exact expected score of guessing at random on the same boards."


def statistics(unit: Unit, tense: Tense) -> Iterator[str]:
    people = "guessers, and by clue-givers where a condition has several"
    families = "the tests against chance and for those between conditions"
    if unit == "game":
        people, families = "pairs, and by people who have several partners", "each measure"
    yield f"Standard errors {tense.were} cluster-robust (CR2), with clustering by boards, by {people}."
    yield (
        f"The 95% intervals and the two-sided tests {tense.were} based on Student's t, with Satterthwaite's degrees "
        f"of freedom. P-values, but not intervals, {tense.were} Holm-corrected, separately for {families}."
    )
    if unit == "game":
        yield f"Shares of games {tense.had} Wilson's interval, at their effective sample size."
    else:
        yield f"Effect sizes {tense.were} differences divided by the pooled standard deviation of single answers."


def means_near_an_end(tense: Tense) -> str:
    return f"A mean near an end of its scale {tense.had} Korn and Graubard's interval, and the matching test."


def games_cut_short(tense: Tense) -> str:
    return f"In a second analysis of the share won, every game that was cut short {tense.was} counted as lost."


def planned_comparisons(number: int, tense: Tense) -> str:
    if number == 1:
        return f"The protocol's one planned comparison {tense.was} tested without correction."
    return f"The protocol's {number:,} planned comparisons {tense.were} Holm-corrected among themselves only."


def equivalence(tense: Tense) -> str:
    return f"Equivalence {tense.was} tested with two one-sided t-tests against the margin, each at the 5% level."


def effects_of_factors(tense: Tense) -> str:
    return (
        f"In main effects and interactions, every condition {tense.had} the same weight. "
        f"Their p-values {tense.were} corrected within each factor, and within each pair of factors."
    )


def split(column: str, is_exploratory: bool, tense: Tense) -> str:
    kind = "an exploratory" if is_exploratory else "a planned"
    return f"In {kind} analysis, the differences between conditions {tense.were} compared across groups of {column}."
