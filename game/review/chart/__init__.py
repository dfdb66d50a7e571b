"""Draws the track chart, in the manner of an official history."""
