"""Defines a pose: where something stands on the floor and which way it faces."""

import math
from dataclasses import dataclass

import numpy as np

from tabletop.arrays import Array


def wrap(angle_rad: float) -> float:
    """Returns the same angle, from -pi up to pi."""
    return (angle_rad + math.pi) % math.tau - math.pi


@dataclass(frozen=True)
class Pose:
    """A place and a heading. x runs east and y north; the heading is clockwise from north."""

    x_in: float
    y_in: float
    heading_rad: float

    @property
    def point_in(self) -> Array:
        return np.array([self.x_in, self.y_in])

    @property
    def heading_deg(self) -> float:
        """The heading in degrees, from 0 up to 360."""
        # Twice, because the remainder of a tiny negative angle rounds to 360 itself.
        return math.degrees(self.heading_rad) % 360 % 360

    def floor_from_local(self, offsets_in: Array) -> Array:
        """Turns (..., 2) offsets to starboard and ahead into floor points."""
        sin, cos = math.sin(self.heading_rad), math.cos(self.heading_rad)
        points: Array = np.asarray(offsets_in) @ np.array([[cos, -sin], [sin, cos]]) + self.point_in
        return points

    def local_from_floor(self, points_in: Array) -> Array:
        """Turns (..., 2) floor points into offsets to starboard and ahead."""
        sin, cos = math.sin(self.heading_rad), math.cos(self.heading_rad)
        offsets: Array = (np.asarray(points_in) - self.point_in) @ np.array([[cos, sin], [-sin, cos]])
        return offsets

    def ahead(self, distance_in: float) -> "Pose":
        return Pose(
            self.x_in + distance_in * math.sin(self.heading_rad),
            self.y_in + distance_in * math.cos(self.heading_rad),
            self.heading_rad,
        )

    def distance_to(self, other: "Pose") -> float:
        return math.hypot(other.x_in - self.x_in, other.y_in - self.y_in)

    def bearing_to(self, other: "Pose") -> float:
        """Returns the bearing of another pose, in radians clockwise from north."""
        return math.atan2(other.x_in - self.x_in, other.y_in - self.y_in) % math.tau
