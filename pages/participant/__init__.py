"""What guessers and clue-givers see."""

from pages.participant.page import is_requested, show, show_trouble

__all__ = ["is_requested", "show", "show_trouble"]
