"""Recruiters, their links and their pay."""
