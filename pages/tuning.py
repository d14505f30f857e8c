"""Tuning that Streamlit has no setting for. docs/performance.md has the measurements."""

import gc
import sys
from functools import cache

from streamlit import config
from streamlit.runtime import runtime

from codenames_core.analysis.plotting import new_figure


def apply() -> None:
    # These two reach into Streamlit. Should a later version drop either name, the app only runs slower.
    # Each flush visits every session, so with hundreds it pays to let messages gather for a moment.
    if hasattr(runtime, "MESSAGE_FLUSH_INTERVAL_SECS"):
        vars(runtime)["MESSAGE_FLUSH_INTERVAL_SECS"] = 0.03
    # Every run scans all the options six times for the theme, which never changes while we run.
    if hasattr(config, "get_options_for_section"):
        read = cache(config.get_options_for_section)
        vars(config)["get_options_for_section"] = lambda section: dict(read(section))

    # Plotly loads much of itself on first use, which would stall whoever is answering then.
    figure = new_figure("", "human")
    figure.add_bar(error_y={"width": 1}, marker={"pattern": {"shape": ""}}).add_scatter(line={"width": 1}).to_json()

    gc.freeze()
    gc.set_threshold(10_000)
    # An answer hands the interpreter lock over at every query; it must get it back soon from a busy page.
    sys.setswitchinterval(0.001)
