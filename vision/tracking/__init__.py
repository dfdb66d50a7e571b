"""Follows pieces from frame to frame, settles their moves and calls torpedo hits."""

from tabletop.geometry.verdicts import Doubt
from vision.tracking.reports import (
    Arrival,
    Cause,
    Circumstances,
    Contact,
    Departure,
    Event,
    Footing,
    Health,
    Interception,
    Move,
    Problem,
    Report,
    State,
    Whereabouts,
)
from vision.tracking.tracker import Tracker

__all__ = [
    "Arrival",
    "Cause",
    "Circumstances",
    "Contact",
    "Departure",
    "Doubt",
    "Event",
    "Footing",
    "Health",
    "Interception",
    "Move",
    "Problem",
    "Report",
    "State",
    "Tracker",
    "Whereabouts",
]
