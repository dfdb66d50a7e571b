"""Defines a sighting, which is a tag as it was found in a picture."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tabletop.arrays import Array


@dataclass(frozen=True, eq=False)
class Sighting:
    tag: int
    corners_px: Array
    """(4, 2) corners of the black square, clockwise from its top left. (0, 0) is the first pixel's centre."""
    sigma_px: float = 0.3
    """One standard deviation of each corner's coordinates."""

    @cached_property
    def centre_px(self) -> Array:
        centre: Array = self.corners_px.mean(0)
        return centre

    @cached_property
    def size_px(self) -> float:
        """The side of a square of the same area."""
        (ax, ay), (bx, by) = (self.corners_px[2:] - self.corners_px[:2]).tolist()
        return math.sqrt(abs(ax * by - ay * bx) / 2)

    def overlaps(self, other: "Sighting") -> bool:
        return math.dist(self.centre_px, other.centre_px) < 0.5 * max(self.size_px, other.size_px)


def distinct(best_first: Iterable[Sighting]) -> list[Sighting]:
    """Keeps the first reading of each place in the picture."""
    kept: list[Sighting] = []
    for sighting in best_first:
        if not any(sighting.overlaps(other) for other in kept):
            kept.append(sighting)
    return kept


def unexplained(squares: Array, known: Sequence[Sighting]) -> Array:
    """Says which of (n, 3, 3) warps do not lie on a tag that is already accounted for."""
    if not (len(squares) and known):
        return np.ones(len(squares), bool)
    centres = np.array([sighting.centre_px for sighting in known]) @ np.array([1, 1j])
    distances = np.abs((squares[:, 0, 2] + 1j * squares[:, 1, 2])[:, None] - centres)
    new: Array = (distances > [0.7 * sighting.size_px for sighting in known]).all(1)
    return new
