"""Converts games of format 1, which hold what was asked but not all that came of it."""
