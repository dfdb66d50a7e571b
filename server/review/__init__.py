"""Serves a game's review, and makes the files that people take away: a page, a chart and tables."""
