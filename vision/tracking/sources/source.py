"""Defines what the tracker asks of whatever watches the floor."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from tabletop import Piece, Pose
from vision.tracking.reports import Health, Interception, Problem
from vision.tracking.sources.fixes import AnyFix

LONGEST_HOLD_S = 3.0
"""A hand that stays for longer than this is waiting for the referee, and not hesitating."""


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

    def find_part_hidden(self, torpedo: int, guess: Pose) -> Pose | None:
        """Returns the pose of a tip near a guess, if part of its tag shows."""

    def hand_wait_s(
        self, tag: int, pose: Pose, start: Pose, started_s: float, others: Sequence[tuple[Piece, Pose]]
    ) -> float:
        """Returns how long a piece that has stopped, near some others, should be given to be let go of."""

    def opened_s(self, tag: int) -> float:
        """Returns when the part of the floor where the piece is seen was first looked at."""

    def with_picture(self, call: Interception) -> Interception: ...
