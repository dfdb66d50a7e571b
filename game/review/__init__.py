"""The after-action review: a game's log as a replay, a track chart, evidence, figures and a narrative."""

from game.review.assembly import review_of
from game.review.models import Review

__all__ = ["Review", "review_of"]
