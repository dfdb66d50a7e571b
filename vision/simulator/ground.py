"""Simulates the shape of an uneven floor."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tabletop import Pose

_WAVES = 24
_LENGTHS_IN = (96, 300)


class FloorPatch(NamedTuple):
    """The floor at one point."""

    height_in: float = 0.0
    slope: tuple[float, float] = (0.0, 0.0)
    """The rise per inch towards the east and towards the north."""


LEVEL = FloorPatch()


@lru_cache(maxsize=1024)
def sheet_lean_rad(seed: int, tag: int, sigma: float) -> tuple[float, float]:
    """Returns an anchor sheet's own lean about its right and top axes, the same for every camera."""
    right, top = (sigma * np.random.default_rng([seed, 7, tag]).standard_normal(2)).tolist()
    return right, top


class Swells:
    """A sum of waves that depends on the seed alone, so that several cameras can share it."""

    def __init__(self, seed: int) -> None:
        rng = np.random.default_rng([seed, 3])
        bearings = (np.arange(_WAVES) + rng.random(_WAVES)) * (math.pi / _WAVES)
        directions = np.column_stack([np.sin(bearings), np.cos(bearings)])
        self._rad_per_in = directions * math.tau / rng.uniform(*_LENGTHS_IN, (_WAVES, 1))
        self._phases_rad = rng.uniform(0, math.tau, _WAVES)

    def under(self, pose: Pose, uneven_in: float) -> FloorPatch:
        """Returns the ground at a pose, on a floor whose root mean square height is `uneven_in`."""
        if not uneven_in:
            return LEVEL
        amplitude_in = uneven_in * math.sqrt(2 / _WAVES)
        phases_rad = self._rad_per_in @ pose.point_in + self._phases_rad
        east, north = (amplitude_in * np.cos(phases_rad) @ self._rad_per_in).tolist()
        return FloorPatch(amplitude_in * float(np.sin(phases_rad).sum()), (east, north))
