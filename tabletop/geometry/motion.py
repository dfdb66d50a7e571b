"""Describes a piece's path across the floor, as legs that each hold a steady helm."""

import cmath
import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from tabletop.arrays import Array
from tabletop.geometry.poses import Pose, wrap

# Inside this module and its fitters a floor point is the complex number north + i east, so that a
# heading is its argument and turning is multiplication.

PIVOT_REACH_IN = 2.0
"""A pivot takes up as much of a path as an arc of this radius would."""


def centre_of(pose: Pose, centre_ahead_in: float) -> complex:
    return complex(pose.y_in, pose.x_in) + cmath.rect(centre_ahead_in, pose.heading_rad)


def trace(heading_rad: float | Array, runs: Array, turns_rad: Array, shares: Array) -> tuple[Array, Array]:
    """Returns complex offsets and headings, each (..., k), at (..., k) shares of the way along (..., m) legs.

    A leg's run is its length ahead + i to starboard. The legs set off on the (..., 1) heading.
    """
    spans = np.maximum(np.maximum(np.abs(runs), PIVOT_REACH_IN * np.abs(turns_rad)), 1e-12)
    ends = spans.cumsum(-1)
    done = 1 + ((shares * ends[..., -1:])[..., None] - ends[..., None, :]) / spans[..., None, :]
    done = np.minimum(np.maximum(done, 0), 1)
    turned = turns_rad[..., None, :] * done
    before = (heading_rad + turns_rad.cumsum(-1) - turns_rad)[..., None, :]
    chords = runs[..., None, :] * (done * np.sinc(turned / math.tau)) * np.exp(1j * (before + turned / 2))
    return chords.sum(-1), heading_rad + turned.sum(-1)


@dataclass(frozen=True)
class Leg:
    """Steady motion of a hull's centre: a straight, an arc, a pivot or a sideways shift."""

    ahead_in: float
    """Along the curve; negative astern."""
    turn_rad: float = 0.0
    """The change of heading, positive clockwise."""
    starboard_in: float = 0.0

    @property
    def length_in(self) -> float:
        return math.hypot(self.ahead_in, self.starboard_in)

    @property
    def radius_in(self) -> float:
        """The radius of the turn, which is infinite for a straight and zero for a pivot."""
        return self.length_in / abs(self.turn_rad) if self.turn_rad else math.inf


@dataclass(frozen=True)
class Path:
    """A start and the legs from it. Poses are the piece's own (mast or tip), but legs move its hull's centre.

    A share runs from 0 at the start to 1 at the end, in step with the distance travelled.
    """

    start: Pose
    legs: tuple[Leg, ...]
    centre_ahead_in: float = 0.0
    """The piece's `centre_ahead_in`."""
    finish: Pose | None = None
    """Where the piece was found, if not quite where the legs lead. The difference is spread along the way."""
    skew_rad: float = 0.0
    """How far off the start's heading the legs set out. The hull takes this up along the way too."""

    @classmethod
    def direct(cls, start: Pose, end: Pose, centre_ahead_in: float = 0.0) -> Self:
        """Returns the one steady motion between two poses, legal or not."""
        turn = wrap(end.heading_rad - start.heading_rad)
        chord = centre_of(end, centre_ahead_in) - centre_of(start, centre_ahead_in)
        run = chord / cmath.rect(float(np.sinc(turn / math.tau)), start.heading_rad + turn / 2)
        return cls(start, (Leg(run.real, turn, run.imag),), centre_ahead_in, end)

    @cached_property
    def _steps(self) -> tuple[Array, Array]:
        legs = self.legs or (Leg(0),)
        runs = np.array([complex(leg.ahead_in, leg.starboard_in) for leg in legs])
        return runs, np.array([leg.turn_rad for leg in legs], float)

    @cached_property
    def shortfall(self) -> tuple[complex, float]:
        """The gap from the legs' end to the finish: the centre's offset, as north + i east, and the turn."""
        if self.finish is None:
            return 0j, 0.0
        offset, heading = trace(self.start.heading_rad + self.skew_rad, *self._steps, np.ones(1))
        chord = centre_of(self.finish, self.centre_ahead_in) - centre_of(self.start, self.centre_ahead_in)
        return chord - complex(offset[0]), wrap(self.finish.heading_rad - float(heading[0]))

    def centres(self, shares: Array) -> tuple[Array, Array]:
        """Returns the hull's centre, as north + i east, and its heading at (k,) shares."""
        offsets, headings = trace(self.start.heading_rad + self.skew_rad, *self._steps, shares)
        shift, turn = self.shortfall
        return (
            centre_of(self.start, self.centre_ahead_in) + offsets + shares * shift,
            headings + shares * turn - (1 - shares) * self.skew_rad,
        )

    def _poses_at(self, shares: Array) -> list[Pose]:
        centres, headings = self.centres(shares)
        points = centres - self.centre_ahead_in * np.exp(1j * headings)
        return [Pose(p.imag, p.real, h) for p, h in zip(points.tolist(), headings.tolist(), strict=True)]

    @cached_property
    def end(self) -> Pose:
        return self.finish or self._poses_at(np.ones(1))[0]

    def pose_at(self, share: float) -> Pose:
        if 0 < share < 1:
            return self._poses_at(np.array([share]))[0]
        return self.start if share <= 0 else self.end

    def poses(self, step_in: float) -> list[Pose]:
        """Returns evenly spaced poses from start to end, between which the centre moves at most a step."""
        steps = max(
            1, math.ceil(self.top_speed_in(PIVOT_REACH_IN if self.tightest_radius_in == 0 else 0) / step_in)
        )
        return [self.start, *self._poses_at(np.arange(1, steps) / steps), self.end]

    def top_speed_in(self, reach_in: float) -> float:
        """Returns the most that any point within a reach of the hull's centre moves, in inches per share."""
        spans = [max(leg.length_in, PIVOT_REACH_IN * abs(leg.turn_rad), 1e-12) for leg in self.legs]
        rates = (
            (leg.length_in + reach_in * abs(leg.turn_rad)) / span
            for leg, span in zip(self.legs, spans, strict=True)
        )
        shift, turn = self.shortfall
        return sum(spans) * max(rates, default=0) + abs(shift) + reach_in * abs(turn + self.skew_rad)

    @cached_property
    def length_in(self) -> float:
        """How far the hull's centre travels."""
        length = sum(leg.length_in for leg in self.legs)
        if self.finish is None:
            return length
        # What the shortfall adds is the difference between two polygons, whose own errors cancel.
        shares = np.linspace(0, 1, 33)
        strides = np.diff(self.centres(shares)[0])
        return length + float((np.abs(strides) - np.abs(strides - self.shortfall[0] / 32)).sum())

    @property
    def tightest_radius_in(self) -> float:
        """The radius of the path's tightest turn, which is infinite if it never turns."""
        return min((leg.radius_in for leg in self.legs), default=math.inf)

    @property
    def is_astern(self) -> bool:
        return sum(leg.ahead_in for leg in self.legs) < 0
