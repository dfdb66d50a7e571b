"""Measuring only: a game with no rules, for ranges, torpedo alerts, turns and tracks."""
