"""Describes the shapes of move that rules allow, and how closely a hand can be expected to follow them."""

import cmath
import math
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from tabletop.fleet.pieces import Piece
from tabletop.geometry.motion import Path, centre_of
from tabletop.geometry.poses import Pose, wrap


class LegKind(Enum):
    STRAIGHT = auto()
    ARC = auto()
    """No tighter than the piece's turning radius."""
    PIVOT = auto()
    """On the spot, about the hull's centre."""
    SHIFT = auto()
    """Directly abeam."""


Shape = tuple[LegKind, ...]


@dataclass(frozen=True)
class Manoeuvres:
    """The legal moves. All the straights and arcs of one move go the same way, ahead or astern."""

    shapes: tuple[Shape, ...]
    astern: bool = True

    @property
    def are_steered(self) -> bool:
        """Whether a hull only ever goes the way that it points."""
        return all(kind in (LegKind.STRAIGHT, LegKind.ARC) for shape in self.shapes for kind in shape)


_S, _A = LegKind.STRAIGHT, LegKind.ARC
STRAIGHTS_AND_ARCS = Manoeuvres(
    (
        (_S,),
        (_A,),
        (_A, _S),
        (_S, _A),
        (_A, _A),
        (_A, _S, _A),
        (_S, _A, _S),
        (_S, _A, _A),
        (_A, _A, _S),
        (_A, _A, _A),
    )
)
_P = LegKind.PIVOT
PIVOTS_AND_STRAIGHTS = Manoeuvres(((_S,), (_P,), (_P, _S), (_S, _P), (_P, _S, _P), (_S, _P, _S)))

# One sigma of a careful hand, so a quarter of an inch and three degrees together still fit.
HAND_IN, HAND_RAD = 0.125, math.radians(1.5)
WORST_MISFIT = 12.0
"""The largest sum of squared sigmas by which a legal path may miss a move's ends."""


@dataclass(frozen=True)
class MoveEnds:
    """A piece's two resting poses, and one sigma of their measurement."""

    piece: Piece
    start: Pose
    end: Pose
    sigma_in: float
    heading_sigma_rad: float
    seen_turn_rad: float | None = None
    """The whole turn, if it is known to be the long way round."""

    @cached_property
    def origin(self) -> complex:
        return centre_of(self.start, self.piece.centre_ahead_in)

    @cached_property
    def chord(self) -> complex:
        return centre_of(self.end, self.piece.centre_ahead_in) - self.origin

    @cached_property
    def turn_rad(self) -> float:
        """The turn between the poses: the shorter way round, but ahead for a U-turn if either would do."""
        if self.seen_turn_rad is not None:
            return self.seen_turn_rad
        turn = wrap(self.end.heading_rad - self.start.heading_rad)
        if abs(turn) > math.radians(160) and self._advance_in(turn) < -1:
            return turn - math.copysign(math.tau, turn)
        return turn

    def _advance_in(self, turn_rad: float) -> float:
        return (self.chord * cmath.rect(1, -self.start.heading_rad - turn_rad / 2)).real

    @cached_property
    def way(self) -> int:
        """The direction of travel: 1 for ahead and -1 for astern."""
        return 1 if self._advance_in(self.turn_rad) >= 0 else -1

    @cached_property
    def slack_in(self) -> float:
        """One sigma of the hull centre's departure from a legal path, by hand and camera together."""
        lever_in = self.piece.centre_ahead_in * self.heading_sigma_rad
        return math.sqrt(HAND_IN**2 + 2 * (self.sigma_in**2 + lever_in**2))

    @cached_property
    def slack_rad(self) -> float:
        return math.hypot(HAND_RAD, self.heading_sigma_rad)

    def misfit(self, path: Path) -> float:
        """Returns by how many squared sigmas a path's legs miss the two poses."""
        shift, turn = path.shortfall
        return (abs(shift) / self.slack_in) ** 2 + (path.skew_rad**2 + turn**2) / self.slack_rad**2
