"""Finds places along the moves that a ship has made in a turn."""

from collections.abc import Sequence

import numpy as np

from tabletop.arrays import Array
from tabletop.geometry.motion import Path


def length_of(paths: Sequence[Path]) -> float:
    return sum(path.length_in for path in paths)


def places_along(paths: Sequence[Path], distances_in: Array, ahead_in: float = 0.0) -> tuple[Array, Array]:
    """Returns (k, 2) places and (k,) headings of a point ahead of the hull's centre, at k distances."""
    points, headings = np.zeros(len(distances_in), complex), np.zeros(len(distances_in))
    before_in = 0.0
    for path in paths:
        on = distances_in >= before_in
        shares = np.minimum((distances_in[on] - before_in) / max(path.length_in, 1e-9), 1)
        points[on], headings[on] = path.centres(shares)
        before_in += path.length_in
    points += ahead_in * np.exp(1j * headings)
    return np.stack([points.imag, points.real], -1), headings
