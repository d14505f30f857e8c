"""Prolific's API: making a draft, and fetching submissions. Nothing here publishes, approves or pays."""
