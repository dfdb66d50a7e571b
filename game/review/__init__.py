"""Turns a game's log into its review: a replay, a track chart, evidence, figures and a report."""

from game.review.assembly import review_of
from game.review.models import Review

__all__ = ["Review", "review_of"]
