"""A study's results together with what stands round them: who was analysed, and what model guessers did."""

from functools import cached_property

import pandas as pd

from codenames_core.analysis import View
from codenames_core.analysis.analyse import analyse, headline_of, results_of
from codenames_core.analysis.dataset import Dataset, Flagged, flagged_in
from codenames_core.analysis.results import AnswerAnalysis
from codenames_core.game import MEASURES
from codenames_core.reporting.context import StudyContext
from codenames_core.reporting.prose.result_tables import who
from codenames_core.tables import shared_answers

_PLAYERS = {
    "completed": "Finished",
    "working": "At work",
    "timed_out": "Left a game",
    "no_partner": "Found no partner",
    "withdrawn": "Withdrew",
}
_SILENT = {
    "arrived": "did not get past the consent form",
    "working": "has only just started",
    "dropped": "dropped out before the first board",
    "no_consent": "did not consent",
    "screened_out": "screened out",
    "failed_comprehension": "failed the comprehension check",
    "failed_checks": "failed attention checks",
    "key_seen": "had already seen the boards' keys",
    "withdrawn": "withdrew",
    "took_part": "had taken part in an earlier study",
    "full": "the study was full",
    "closed": "the study was paused or closed",
}


class Overview:
    """Everything that the document is written from. Besides the `results`, each part is worked out when it is read."""

    def __init__(
        self, dataset: Dataset, view: View, context: StudyContext | None = None, *, with_excluded: bool = False
    ) -> None:
        self.results = results_of(dataset, view, with_excluded=with_excluded)
        self.dataset, self.view, self.context = dataset, view, context

    @cached_property
    def chosen(self) -> Dataset:
        """The rows that the view keeps."""
        return self.view.filtered(self.dataset)

    @cached_property
    def flagged(self) -> Flagged:
        return flagged_in(self.dataset, self.chosen)

    @property
    def warnings(self) -> list[str]:
        """The few words that the main figure and table must carry wherever they go."""
        applies = {
            "Interim results": self.results.standing.interim,
            "Exploratory: pooled studies": self.dataset.is_pooled,
            "Exploratory: filtered answers": self.view.where,
        }
        return [warning for warning, is_so in applies.items() if is_so]

    @property
    def planned_for(self) -> float | None:
        """The difference that the study was planned to find. None if the headline is on another measure."""
        frozen = self.results.standing.preregistration
        return frozen.difference if frozen and frozen.measure == self.results.main.measure else None

    @property
    def with_excluded(self) -> AnswerAnalysis | None:
        """The headline measure over every stored answer. None if no answer is left out."""
        if not self.results.of_answers[0].excluded:
            return None
        return headline_of(self.dataset, self.view, with_excluded=True)

    @property
    def can_show_models(self) -> bool:
        """A model guesser answers all of one study's clues, plays no games, and replies to no questions."""
        main = self.results.main
        return bool(self.context) and not self.view.where and main.unit == "answer" and main.measure in MEASURES

    @cached_property
    def models(self) -> list[AnswerAnalysis]:
        """The analysis of each model guesser's answers to the same clues."""
        if not (self.context and self.can_show_models):
            return []
        found = analyse(self.context.model_answers, self.results.main.measure)
        return [analysis for analysis in found.of_answers if analysis.conditions]

    @property
    def flow(self) -> pd.DataFrame:
        """A table of the stages from arrived to analysed. People and their answers are counted where they leave."""
        analysis, table = self.results.of_answers[0], self.chosen.answers
        same_guesser = (table["guesser"] == analysis.guesser) | (analysis.origin == "human")
        stored = shared_answers.once(table[(table["origin"] == analysis.origin) & same_guesser])
        # An answer without a participant is a person of its own, as in the results.
        names = stored["participant"].where(stored["participant"] != "", "|" + stored.index.astype(str))
        left_out = stored["excluded"] != ""
        gone = left_out & ~names.isin(names[~left_out])
        last_reason = stored["excluded"][gone].groupby(names[gone]).last().value_counts()
        first_stage, silent = self._arrivals()
        rows = [
            (first_stage, names.nunique() + sum(silent.values()), len(stored)),
            *((f"No answer: {_SILENT.get(state, state)}", n, 0) for state, n in silent.items()),
            *((f"Left out: {why}", int(last_reason.get(why, 0)), n) for why, n in analysis.excluded.items()),
            ("Analysed", names[~left_out].nunique(), analysis.answers),
        ]
        return pd.DataFrame(rows, columns=["Stage", who(analysis), "Answers"])

    def _arrivals(self) -> tuple[str, dict[str, int]]:
        """The name of the flow's first stage, and how many guessers gave no answer, by their state."""
        if not self.chosen.is_as_planned:  # those without an answer cannot be placed in a pool or under a filter
            return "Chosen", {}
        if not self.context:
            return "In the data", {}
        people = self.context.people
        states = people.loc[(people["role"] == "guesser") & (people["answers"] == 0), "state"]
        silent = {str(state): int(n) for state, n in sorted(states.value_counts().items())}
        return "Arrived" if silent or self.context.kind == "collected" else "In the data", silent

    @property
    def players(self) -> pd.DataFrame:
        """In a study of games that was run here: what became of the people in each condition. Otherwise empty."""
        if not (self.context and self.chosen.is_as_planned and self.context.protocol.games):
            return pd.DataFrame()
        people = self.context.people
        state = people["state"].map(lambda name: _PLAYERS.get(name, "Left or turned away"))
        state = state.mask((people["state"] == "completed") & (people["pair_ended"] == "abandoned"), "Partner left")
        assigned = people["condition"].mask(people["condition"] == "", "None yet")
        table = pd.crosstab(assigned.rename("Assigned condition"), state)
        order = dict.fromkeys(["Finished", "Partner left", *_PLAYERS.values(), "Left or turned away"])
        return table[[name for name in order if name in table]].rename_axis(columns=None).reset_index()
