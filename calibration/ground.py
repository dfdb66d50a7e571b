"""Models the floor's shape, as a smooth surface through the heights that a survey found for its anchors."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tabletop.arrays import Array

_SWELL_IN = 45.0
"""Heights this far apart are still much alike, as on a floor whose swells are 8 to 25 feet long."""
_LOCAL_SHARE = 0.04
"""The share of a height's variance that is the spot's own: a proud board, or grit under a sheet."""


def _likeness(first_in: Array, second_in: Array) -> Array:
    gaps = first_in[..., None, :] - second_in
    likeness: Array = np.exp((gaps * gaps).sum(-1) / (-2 * _SWELL_IN**2))
    return likeness


def height_correlations(points_in: Array) -> Array:
    """Returns the (n, n) correlations between the floor's heights at (n, 2) points."""
    correlations: Array = _likeness(points_in, points_in) + _LOCAL_SHARE * np.eye(len(points_in))
    return correlations


@dataclass(frozen=True, eq=False)
class Ground:
    """The floor's heights above the plane from which the camera's height is counted."""

    points_in: Array
    """(n, 2) places where the height was found. With none, the floor is taken to be flat."""
    heights_in: Array
    error_modes: Array
    """(n, k) errors of the heights, which go column for column with the camera's."""
    roughness_in: float
    """The root mean square height of the floor."""

    @cached_property
    def _inverse(self) -> Array:
        return np.linalg.inv(height_correlations(self.points_in))

    def weights(self, points_in: Array) -> Array:
        """Returns the (..., n) share that each known height has in the height at (..., 2) points."""
        weights: Array = _likeness(points_in, self.points_in) @ self._inverse
        return weights

    def height_in(self, points_in: Array) -> Array:
        heights: Array = self.weights(points_in) @ self.heights_in
        return heights

    def unknown_in(self, points_in: Array) -> Array:
        """Returns the sigma of the swells that lie between the known heights, at (..., 2) points."""
        known = (self.weights(points_in) * _likeness(points_in, self.points_in)).sum(-1)
        sigmas: Array = self.roughness_in * np.sqrt(1 + _LOCAL_SHARE - known)
        return sigmas
