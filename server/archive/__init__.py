"""Packs a club's games, halls and fleets into one file, and restores them from it."""
