"""What results found, in sentences: the headline, and what a split's groups show."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

from codenames_core.analysis import Split
from codenames_core.analysis.estimation.measured import signed_weights
from codenames_core.analysis.results import Analysis, Contrast, Mean, Slope, Trend
from codenames_core.errors import count
from codenames_core.game.measures import WON_OF_BEGUN
from codenames_core.reporting.prose import verdicts
from codenames_core.reporting.prose.notes import worded
from codenames_core.reporting.prose.numbers import figure, interval, p_is
from codenames_core.reporting.prose.verdicts import is_clear

_MOST_SENTENCES = 3
_MOST_PLANNED = 5
_LEAST_SLOPE_SHOWN = 0.01
_IF_LOST = "if the games that were cut short count as lost"
_WHO = {"human": "People", "simulated": "Simulated guessers", "model": "The model guesser"}


def headline(analysis: Analysis, planned_for: float | None = None) -> list[str]:
    """Sentences on the leading comparisons. `planned_for` is the difference that the study was planned to find."""
    family = leading_family(analysis)
    told = analysis.on_headline(family)
    if not analysis.planned or len(told) > _MOST_PLANNED:
        told = _most_telling(told)
    found = [sentence(analysis, contrast, family, planned_for=planned_for) for contrast in told]
    if analysis.unit == "answer" and len(analysis.pairs) > _MOST_SENTENCES:
        found.append(_summary(analysis))
    return found


def of_split(analysis: Analysis, split: Split) -> list[str]:
    """Sentences on a split's trend, or else on its clearest contrasts. `analysis` is that of all groups together."""
    tests = split.tests_of(analysis.unit)
    if tests.trend:
        return _of_trend(tests.trend, split.column, analysis.definition().in_sentence)
    found = []
    for family in (tests.interactions, tests.differences):
        told = analysis.on_headline(family)
        if len(told) > 1:  # among several without a test, none is more telling than another
            told = [contrast for contrast in told if contrast.p is not None]
        found += [sentence(analysis, contrast, family, split) for contrast in _most_telling(told)]
    return found


def clearest(contrasts: Iterable[Contrast]) -> list[Contrast]:
    """Sorted: first those that are significant after their correction, and then by their p-values."""
    return sorted(contrasts, key=lambda c: (c.difference is None, not is_clear(c), c.p is None, c.p_uncorrected or 0))


def label(contrast: Contrast) -> str:
    title = contrast.name or contrast.factor
    text = f"{title}{': ' if title else ''}{contrast.a} minus {contrast.b}"
    return f"{text}, by {contrast.by} ({' minus '.join(contrast.groups)})" if contrast.by else text


def leading_family(analysis: Analysis) -> Sequence[Contrast]:
    """The comparisons that lead the results: the protocol's, or else the factors' effects, or else every pair."""
    if analysis.on_headline(analysis.planned):
        return analysis.planned
    effects, pairs = analysis.on_headline(analysis.effects), analysis.on_headline(analysis.pairs)
    only_pairs_are_clear = any(map(is_clear, pairs)) and not any(map(is_clear, effects))
    return analysis.pairs if only_pairs_are_clear or not effects else analysis.effects


def _most_telling(contrasts: Sequence[Contrast]) -> list[Contrast]:
    """The contrasts worth a sentence: all if they are few, or else the significant ones, or else the nearest."""
    ranked = clearest(contrasts)
    if len(ranked) <= _MOST_SENTENCES:
        return ranked
    return list(filter(is_clear, ranked))[:_MOST_SENTENCES] or ranked[:1]


def _summary(analysis: Analysis) -> str:
    means = sorted((mean.mean, name) for name, mean in analysis.means().items() if mean.mean is not None)
    (lowest, last), (highest, first) = means[0], means[-1]
    ends = f"from {figure(lowest)} ('{last}') to {figure(highest)} ('{first}')"
    among = f"the {len(analysis.pairs):,} differences between two conditions"
    if analysis.planned:
        among = count(len(analysis.planned), "planned comparison")
    clear = sum(map(is_clear, analysis.planned or analysis.pairs))
    how_many = f"{clear or 'none'} {'are' if clear > 1 else 'is'} significant after correcting for their number"
    said = f"The {len(means)} conditions' means run {ends}. Of {among}, {how_many}."
    if clear == len(analysis.planned or analysis.pairs):
        return said
    return (
        f"{said} That does not show that {'the other' if clear else 'the'} conditions are equal: see their intervals."
    )


# One contrast


def sentence(
    analysis: Analysis,
    contrast: Contrast,
    family: Sequence[Contrast] = (),
    split: Split | None = None,
    *,
    planned_for: float | None = None,
) -> str:
    """One contrast in words. A difference between groups comes with its `split`.

    Where games were cut short, the `family` also has the same contrast with those games counted as lost.
    """
    if contrast.difference is None:
        return _with_name(contrast, f"'{contrast.a}' and '{contrast.b}' cannot be compared: {worded(contrast.note)}.")
    if analysis.unit == "answer":
        if contrast.by:
            return _interaction(contrast, analysis.definition().in_sentence)
        said = _judged(contrast, _of_answers(analysis, contrast), planned_for=planned_for)
        return said + _by_chance(analysis, contrast, split)
    as_lost = next((other for other in family if other.measure == WON_OF_BEGUN and _is_same(other, contrast)), None)
    if contrast.by:
        return _interaction(contrast, analysis.definition().in_sentence, as_lost)
    text = _of_games(analysis, contrast, "finished games" if as_lost else "games")
    return _judged(contrast, text, as_lost=as_lost, planned_for=planned_for)


def _of_answers(analysis: Analysis, contrast: Contrast) -> str:
    measure = analysis.definition()
    if measure.name == "correct":
        did = f"made {_size(contrast, 'more', 'fewer')} correct guesses"
    elif measure.is_reply:
        did = f"replied {_size(contrast)} to '{measure.name}'"
    else:
        did = f"scored {_size(contrast)} on '{measure.in_sentence}'"
    sides = _levels(contrast) if contrast.factor else f"with '{contrast.a}' clues than with '{contrast.b}' clues"
    return f"{_WHO[analysis.origin]} {did} per clue {sides}"


def _of_games(analysis: Analysis, contrast: Contrast, games: str) -> str:
    if contrast.factor or len(contrast.weights) > 2:
        sides = _levels(contrast) if contrast.factor else f"in '{contrast.a}' than in '{contrast.b}'"
        return f"The share of games won was {_size(contrast)} {sides}"
    a, b = (analysis.means()[name].mean or 0 for name in (contrast.a, contrast.b))
    return f"{a:.0%} of {games} were won in '{contrast.a}', and {b:.0%} in '{contrast.b}'"


def _interaction(contrast: Contrast, measure: str, as_lost: Contrast | None = None) -> str:
    compared = f"{contrast.factor} '{contrast.a}' minus '{contrast.b}'".strip()
    first, second = contrast.groups
    where = f"where {contrast.by} is '{first}' than '{second}'"
    text = f"The difference in {measure}, {compared}, was {_size(contrast)} {where}"
    text = _judged(contrast, text, "interaction", as_lost)
    if contrast.p is None or is_clear(contrast):
        return text
    return f"{text} So the groups are not shown to differ, even if the difference is significant in only one of them."


def _by_chance(analysis: Analysis, contrast: Contrast, split: Split | None) -> str:
    """A sentence if chance itself differs much between the sides, as it does where one has more guesses."""
    means = {"": analysis.means()}
    if split and contrast.groups:
        means = {level: group.first("answer").means() for level, group in split.groups.items()}
    weights = signed_weights(contrast, in_groups="" not in means)
    chances = [means[group].get(name, Mean()).chance for name, group in weights]
    if contrast.difference is None or None in chances:
        return ""
    lead = sum(weight * (chance or 0) for weight, chance in zip(weights.values(), chances, strict=True))
    is_much = abs(lead) > max(abs(contrast.difference) / 4, 0.01)
    return f" Random guessing alone would give a difference of {figure(lead, signed=True)}." if is_much else ""


def _is_same(first: Contrast, second: Contrast) -> bool:
    return all(getattr(first, key) == getattr(second, key) for key in ("a", "b", "factor", "by", "groups"))


def _size(contrast: Contrast, more: str = "higher", less: str = "lower") -> str:
    assert contrast.difference is not None
    return f"{figure(abs(contrast.difference))} {more if contrast.difference >= 0 else less}"


def _levels(contrast: Contrast) -> str:
    return f"where {contrast.factor} is '{contrast.a}' than where it is '{contrast.b}'"


def _judged(
    contrast: Contrast,
    text: str,
    what: str = "difference",
    as_lost: Contrast | None = None,
    planned_for: float | None = None,
) -> str:
    """The `text`, with its figures and a verdict. If there is `as_lost`, the verdict stands only if both agree."""
    if contrast.p is None:
        sentences = [f"{text}. There is no interval, because {worded(contrast.note)}."]
        if as_lost and as_lost.difference is not None:
            sentences.append(f"The {what} is {figure(as_lost.difference, signed=True)} {_IF_LOST}.")
        return _with_name(contrast, " ".join(sentences))
    sentences = [f"{text} ({_figures(contrast, what)})."]
    versions = [contrast, as_lost] if as_lost else [contrast]
    do_agree = not as_lost or _conclusion(as_lost) == _conclusion(contrast)
    if do_agree:
        sentences.append(verdicts.against_noise(contrast))
    if as_lost and do_agree:
        sentences.append(f"The same holds {_IF_LOST} ({_figures(as_lost, what)}).")
    elif as_lost:
        sentences.append(
            f"This does not hold {_IF_LOST} ({_figures(as_lost, what)}). "
            "So the result depends on how those games would have ended, and the study does not settle it."
        )
    if not (all(map(is_clear, versions)) or all(map(verdicts.is_equivalent, versions))):
        sentences.append(verdicts.ruled_out(versions, planned_for))
    if contrast.equivalence and do_agree:
        sentences.append(verdicts.equivalence(versions))
    if contrast.note:
        sentences.append(f"Caution: {worded(contrast.note)}.")
    return _with_name(contrast, " ".join(sentences))


def _figures(contrast: Contrast, what: str) -> str:
    size = f"{what} {figure(contrast.difference, signed=True)}"
    if contrast.p is None:
        return size
    corrected = f", corrected for {contrast.family:,} comparisons" if contrast.family > 1 else ""
    return f"{size}, 95% interval {interval(contrast)}; {p_is(contrast.p)}{corrected}"


def _conclusion(contrast: Contrast) -> tuple[bool | None, bool]:
    """Whether the first side is clearly ahead (None if neither is), and whether the sides are equivalent."""
    is_ahead = (contrast.difference or 0) > 0 if is_clear(contrast) else None
    return is_ahead, verdicts.is_equivalent(contrast)


def _with_name(contrast: Contrast, text: str) -> str:
    return f"{contrast.name}: {text}" if contrast.name else text


# A trend


def _of_trend(trend: Trend, column: str, measure: str) -> list[str]:
    step, trend = in_steps(trend)
    over = ", averaged over the conditions," if len(trend.conditions) > 1 else ""
    change = f"changed by {figure(trend.slope, signed=True)} for each {step:,} more in {column}"
    text = f"{measure[0].upper()}{measure[1:]}{over} {change}"
    if trend.p is None:
        return [f"{text}. There is no interval, because {worded(trend.note)}."]
    said = [f"{text} (95% interval {interval(trend)}; {p_is(trend.p)}). {verdicts.against_noise(trend)}"]
    if not is_clear(trend):
        said[-1] += f" {verdicts.trend_ruled_out(trend)}"
    for contrast in clearest(one for one in trend.interactions if one.p is not None)[:1]:
        assert contrast.p is not None
        verb = "differ" if is_clear(contrast) else "are not shown to differ"
        said.append(
            f"The conditions' trends {verb}: the slope of {label(contrast)} is "
            f"{figure(contrast.difference, signed=True)} "
            f"(95% interval {interval(contrast)}; {p_is(contrast.p)}, corrected)."
        )
        if not is_clear(contrast):
            said[-1] += f" {verdicts.trend_ruled_out(contrast)}"
    return said


def in_steps(trend: Trend) -> tuple[int, Trend]:
    """A power of ten, and the trend for each such step, so that a slope over milliseconds does not read as zero."""
    size = max(abs(value or 0) for value in (trend.slope, trend.low, trend.high))
    step = int(10 ** max(0, math.ceil(math.log10(_LEAST_SLOPE_SHOWN / size)))) if size > 1e-12 else 1

    def scaled(value: float | None) -> float | None:
        return None if value is None else value * step

    def per_step(slope: Slope) -> Slope:
        return Slope(scaled(slope.slope), scaled(slope.low), scaled(slope.high), slope.p, slope.note)

    conditions = {name: per_step(slope) for name, slope in trend.conditions.items()}
    interactions = tuple(
        replace(gap, difference=scaled(gap.difference), low=scaled(gap.low), high=scaled(gap.high))
        for gap in trend.interactions
    )
    return step, Trend(**vars(per_step(trend)), conditions=conditions, interactions=interactions)
