"""Everything that the results page and the report say of a study."""

from dataclasses import dataclass

import pandas as pd

from codenames_core.analysis.results import Results, analyse, headline_with_excluded
from codenames_core.game.measures import MEASURES
from codenames_core.protocol.loaded import Loaded
from codenames_core.store.database import Database
from codenames_core.study import answer_tables, monitoring
from codenames_core.tables import shared_answers


@dataclass(frozen=True)
class Overview:
    results: Results
    with_excluded: Results | None
    """The headline measure over every stored answer, if any is left out."""
    flow: pd.DataFrame
    players: pd.DataFrame
    """In a study of games that was run here: what became of the people in each condition."""


def current_overview(db: Database, study: Loaded, measure: str) -> Overview:
    with db.snapshot():
        table = answer_tables.for_measure(db, study, measure)
        everyone = monitoring.people(db, study)
    return overview(table, everyone, study, measure)


def overview(table: pd.DataFrame, everyone: pd.DataFrame, study: Loaded, measure: str) -> Overview:
    results = analyse(table, measure)
    everything = headline_with_excluded(table, measure) if results.excluded else None
    return Overview(results, everything, _flow(everyone, table, results, study), _players(everyone, study))


def model_results(model_answers: pd.DataFrame, measure: str) -> list[Results]:
    if measure not in MEASURES:  # models reply to no questions
        return []
    first = analyse(model_answers, measure)
    return [results for results in (first, *first.others) if results.conditions]


def _flow(everyone: pd.DataFrame, table: pd.DataFrame, results: Results, study: Loaded) -> pd.DataFrame:
    """From arrived to analysed. People are counted where they leave; so are their answers."""
    same_guesser = (table["guesser"] == results.guesser) | (results.origin == "human")
    stored = shared_answers.once(table[(table["origin"] == results.origin) & same_guesser])
    # An answer without a participant is a person of its own, as in the results.
    names = stored["participant"].where(stored["participant"] != "", "|" + stored.index.astype(str))
    left_out = stored["excluded"] != ""
    gone = left_out & ~names.isin(names[~left_out])
    last_reason = stored["excluded"][gone].groupby(names[gone]).last().value_counts()
    is_silent = (everyone["role"] == "guesser") & (everyone["answers"] == 0)
    silent = everyone.loc[is_silent, "state"].value_counts()
    first_stage = "Arrived" if study.kind == "collected" or len(silent) else "In the data"
    rows = [
        (first_stage, names.nunique() + int(silent.sum()), len(stored)),
        *((f"No answer: {_SILENT.get(str(state), state)}", n, 0) for state, n in sorted(silent.items())),
        *((f"Left out: {why}", int(last_reason.get(why, 0)), n) for why, n in results.excluded.items()),
        ("Analysed", names[~left_out].nunique(), results.answers),
    ]
    return pd.DataFrame(rows, columns=["Stage", results.who, "Answers"])


def _players(everyone: pd.DataFrame, study: Loaded) -> pd.DataFrame:
    if not study.protocol.games:
        return pd.DataFrame()
    state = everyone["state"].map(lambda name: _PLAYERS.get(name, "Left or turned away"))
    state = state.mask((everyone["state"] == "completed") & (everyone["pair_ended"] == "abandoned"), "Partner left")
    assigned = everyone["condition"].mask(everyone["condition"] == "", "None yet")
    table = pd.crosstab(assigned.rename("Assigned condition"), state)
    order = dict.fromkeys(["Finished", "Partner left", *_PLAYERS.values(), "Left or turned away"])
    return table[[name for name in order if name in table]].rename_axis(columns=None).reset_index()


_PLAYERS = {
    "completed": "Finished",
    "working": "At work",
    "timed_out": "Left a game",
    "no_partner": "Found no partner",
    "withdrawn": "Withdrew",
}
_SILENT = {
    "arrived": "did not get past the consent form",
    "working": "just started",
    "dropped": "dropped out before the first board",
    "no_consent": "did not consent",
    "screened_out": "screened out",
    "withdrawn": "withdrew",
    "took_part": "had taken part in an earlier study",
    "full": "the study was full",
    "closed": "the study was paused or closed",
}
