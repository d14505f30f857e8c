"""The main figure and the main table, as files for a paper. With a split, both are of its groups.

`measure` chooses among the measures of whole games. If it is empty, they show the headline's.
"""

from collections.abc import Iterable, Sequence

import pandas as pd

from codenames_core.analysis import Split
from codenames_core.analysis.results import Analysis, AnswerAnalysis, Contrast
from codenames_core.errors import LabError
from codenames_core.game.measures import WON_OF_BEGUN
from codenames_core.reporting.export import latex
from codenames_core.reporting.figures import result_figures
from codenames_core.reporting.figures.style import origin_warnings
from codenames_core.reporting.overview import Overview
from codenames_core.reporting.prose import findings, result_tables
from codenames_core.reporting.prose.notes import worded

FIGURE_ENDINGS = (".pdf", ".svg", ".png")
_MOST_COMPARISONS = 15
_WIDE_COLUMNS = {
    "p against chance": "p",
    "p of equivalence": "p (equiv.)",
    "Effect size": "d",
    "Guessers in the group": "Guessers",
}


def figure(overview: Overview, ending: str, measure: str = "") -> bytes:
    from codenames_core.reporting.figures import in_print  # Matplotlib takes half a second to import

    main, split = _analysis(overview, "figure", measure), overview.results.by
    if split:
        plot = result_figures.over_groups(split, measure if split.unit == "game" else "")
    else:
        plot = result_figures.by_condition(main, measure, overview.models)
    return in_print.file_of(plot.with_warnings(overview.warnings), ending)


def check_fonts(names: Iterable[str]) -> None:
    """Raises the error that a PDF or a PNG with these names in it would, if no installed font has their letters."""
    if not (text := "".join(names)).isascii():
        from codenames_core.reporting.figures import in_print

        in_print.fonts_for(text)


def table(overview: Overview, measure: str = "") -> str:
    """The means, and under them the comparisons that lead the results."""
    main, split = _analysis(overview, "table", measure), overview.results.by
    if split:
        main, measure = overview.results.first(split.unit), ""
    means = result_tables.groups_table(split) if split else _means(main, measure)
    compared = _compared(main, split, measure)
    shown = compared if len(compared) <= _MOST_COMPARISONS else findings.clearest(compared)[:_MOST_COMPARISONS]
    comparisons = result_tables.contrasts_table(main, shown).drop(columns="Note", errors="ignore")
    if "Measure" in comparisons and comparisons["Measure"].nunique() == 1:
        comparisons = comparisons.drop(columns="Measure")
    panels = [panel.rename(columns=_WIDE_COLUMNS) for panel in (means, comparisons)]
    notes = [result_tables.totals(main), *_explanations(panels)]
    if len(shown) < len(compared):
        notes.append(f"These are the {len(shown)} clearest of {len(compared):,} comparisons.")
    notes += [f"{findings.label(contrast)}: {worded(contrast.note)}." for contrast in shown if contrast.note]
    title = f"{main.definition(measure).label} by condition"
    if split:
        title += f" and {split.column}" + (" (exploratory)" if split.exploratory else "")
    caption = ". ".join([title, *origin_warnings(main.origin, main.unit), *overview.warnings])
    return latex.table(f"{caption}.", panels, notes)


def _analysis(overview: Overview, wanted: str, measure: str) -> Analysis:
    main, split = overview.results.main, overview.results.by
    if not main.conditions:
        raise LabError(f"There is no {wanted} yet, because no {main.unit} can be analysed.")
    if not main.has_means(measure) or (split and not result_tables.groups_with_means(split)):
        raise LabError(
            f"There is no {wanted}, because no {main.unit} has a score for '{main.definition(measure).label}'."
        )
    return main


def _measures(main: Analysis, measure: str) -> list[str]:
    """The share of games won comes with its second version, in which games that were cut short count as lost."""
    measure = measure or main.measure
    return [measure, WON_OF_BEGUN] if main.unit == "game" and measure == "won" else [measure]


def _means(main: Analysis, measure: str) -> pd.DataFrame:
    if isinstance(main, AnswerAnalysis):
        return result_tables.headline_table(main)
    every = result_tables.measures_table(main)
    labels = [main.definition(name).label for name in _measures(main, measure)]
    return every[every["Measure"].isin(labels)]


def _compared(main: Analysis, split: Split | None, measure: str) -> Sequence[Contrast]:
    contrasts = findings.leading_family(main)
    if split:
        tests = split.tests_of(main.unit)
        contrasts = (*tests.interactions, *tests.differences)
    return [contrast for contrast in contrasts if contrast.measure in _measures(main, measure)]


def _explanations(panels: Sequence[pd.DataFrame]) -> list[str]:
    """A sentence on each abbreviated heading that the table has."""
    means, comparisons = panels
    sentences = []
    if "p" in means:
        sentences.append("Each mean is tested against chance.")
    if "d" in means or "d" in comparisons:
        sentences.append("d is the difference divided by the standard deviation of single answers.")
    if "p (equiv.)" in comparisons:
        sentences.append("p (equiv.) tests whether the difference is smaller than the margin.")
    if "p" in means or "p" in comparisons:
        sentences.append("P-values are Holm-corrected, and intervals are not.")
    return sentences
