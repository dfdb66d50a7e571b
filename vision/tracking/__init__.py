"""Follows pieces from frame to frame, settles their moves and calls torpedo hits."""

from vision.tracking.reports import (
    Arrival,
    Contact,
    Departure,
    Doubt,
    Event,
    Footing,
    Health,
    Interception,
    Move,
    Report,
    State,
    Whereabouts,
)
from vision.tracking.tracker import Tracker

__all__ = [
    "Arrival",
    "Contact",
    "Departure",
    "Doubt",
    "Event",
    "Footing",
    "Health",
    "Interception",
    "Move",
    "Report",
    "State",
    "Tracker",
    "Whereabouts",
]
