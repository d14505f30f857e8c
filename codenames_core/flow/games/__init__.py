"""Whole games between partners. docs/architecture.md follows a move through these files."""
