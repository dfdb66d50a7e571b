"""Tracks, moves, encounters and verdicts, all in the floor's terms and with no pixels."""
