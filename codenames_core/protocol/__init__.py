"""A study's design: its model, its file, its upgrades and its questions."""
