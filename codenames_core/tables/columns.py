"""The names of the table format's columns."""

from codenames_core.game.measures import MEASURES

BOARD = ("board_id", "words", "team", "opponent", "assassin")
CLUE = ("condition", "clue_giver", "clue_origin", "clue", "number", "targets")
ANSWER = ("participant", "guesses", "seconds", "origin", "guesser", "excluded")

STANDARD = (
    "participant",
    "condition",
    "board_id",
    "clue",
    "number",
    "guesses",
    "seconds",
    "targets",
    "words",
    "team",
    "opponent",
    "assassin",
    "clue_giver",
    "clue_origin",
    "origin",
    "guesser",
    "excluded",
)
"""Every table of answers has these, in this order."""

RECORDED = ("trial", "shown", "pick_seconds", "flags", "answered_at", "clue_details")
"""What the app records beside an answer. In an imported file they pass through."""

SCORES = tuple(measure.column for measure in MEASURES.values())
CHANCES = tuple(f"chance_{column}" for column in SCORES)
COMPUTED = (*SCORES, *CHANCES, "clue_flag")
"""What an export works out afresh."""

LISTED_CLUE = (*BOARD, *CLUE, "status", "clue_flag", "clue_details", "clue_id")
"""The clues table has these, and then the other columns of any uploaded file."""
CLUE_STATUSES = ("approved", "rejected", "pending", "excluded")

PERSON_COUNTS = ("answers", "clues", "attention_failed", "comprehension_failed", "fast", "left_tab", "pasted")
PERSON_TIMES = ("arrived_at", "started_at", "finished_at", "admitted_at")
PARTICIPANT = (
    "participant",
    "role",
    "state",
    "origin",
    "excluded",
    "minutes",
    "median_seconds",
    *PERSON_COUNTS,
    *PERSON_TIMES,
    "taken_back_in",
)
"""The participants table has these, and then a column for each question."""

ORIGINS = ("human", "simulated", "model", "preview")
