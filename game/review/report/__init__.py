"""Writes a battle report from a review, using templates alone."""
