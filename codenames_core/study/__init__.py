"""The researcher's side of a study: its design, clues, lifecycle and people."""
