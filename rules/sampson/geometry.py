"""Places along a turn's move, and the scenario's ground."""

import math
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from shapely import Polygon

from rules.model import Point
from rules.scenario import Area
from tabletop import Pose
from tabletop.arrays import Array
from tabletop.geometry.motion import Path


@lru_cache(maxsize=256)
def ground(area: Area) -> Polygon:
    return Polygon(area.corners_in)


def towards(point_in: Point, bearing_rad: float, distance_in: float) -> Point:
    pose = Pose(*point_in, bearing_rad).ahead(distance_in)
    return pose.x_in, pose.y_in


def bearing(start_in: Point, end_in: Point) -> float:
    return math.atan2(end_in[0] - start_in[0], end_in[1] - start_in[1])


def length_of(paths: Sequence[Path]) -> float:
    return sum(path.length_in for path in paths)


def stations(paths: Sequence[Path], distances_in: Array, ahead_in: float = 0.0) -> tuple[Array, Array]:
    """(k, 2) places and (k,) headings of a point ahead of the hull's centre, at distances along paths."""
    points, headings = np.zeros(len(distances_in), complex), np.zeros(len(distances_in))
    before_in = 0.0
    for path in paths:
        on = distances_in >= before_in
        shares = np.minimum((distances_in[on] - before_in) / max(path.length_in, 1e-9), 1)
        points[on], headings[on] = path.centres(shares)
        before_in += path.length_in
    points += ahead_in * np.exp(1j * headings)
    return np.stack([points.imag, points.real], -1), headings
