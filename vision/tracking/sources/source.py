"""Defines what the tracker asks of whatever watches the floor."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol

from tabletop import Pose
from vision.tracking.reports import Health, Interception, Problem
from vision.tracking.sources.fixes import AnyFix


@dataclass(frozen=True)
class TagInView:
    """A tag in view. It is the same object for as long as nothing about it changes."""

    fix: AnyFix
    still_since_s: float
    averaged: bool
    """Whether it has been read in that place more than once."""
    lifted: bool = False
    """Whether two cameras find it above its resting height."""


class Source(Protocol):
    """The view of one camera or several, as of one moment."""

    health: Health
    tags_in_view: Mapping[int, TagInView]
    duplicates: frozenset[int]
    problems: tuple[Problem, ...]
    """It is the same object for as long as nothing in it changes."""
    is_whole: bool
    """False while a piece could lie where a camera has lately failed."""

    def note_rest(self, tag: int, pose: Pose) -> None:
        """Notes that the piece is at rest where it is now seen."""

    def forget(self, tag: int) -> None:
        """Notes that the piece has left the floor."""

    def is_vacant(self, tag: int) -> bool:
        """Says whether the floor is plainly bare where the piece last rested."""

    def is_covered(self, tag: int) -> bool:
        """Says whether something may be hiding the tag where the piece last rested."""

    def quiet_s(self, torpedo: int, tip: Pose, ship: int) -> float:
        """Returns how long nothing has stirred where a torpedo vanished beside a ship."""

    def opened_s(self, tag: int) -> float:
        """Returns when the part of the floor where the piece is seen was first looked at."""

    def with_picture(self, call: Interception) -> Interception: ...
