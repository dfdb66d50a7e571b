"""Describes how far a hall, its camera and its printer depart from the ideal, as a survey judges it."""

from dataclasses import dataclass

import numpy as np

from tabletop.arrays import Array


@dataclass(frozen=True)
class Tolerances:
    """One sigma of each departure. The defaults hold until the anchors have been looked at."""

    corner_px: float = 0.3
    shape_share: float = 1.0
    """How much of that error is in a sheet's size and squash. A lens's bowing of it mostly cancels there."""
    sheet_slope: float = 0.004
    roughness_in: float = 0.05
    oblong: float = 3e-4
    """Of pixels that are not square, and of paper that the printer stretched. Either can mimic the other."""
    skew: float = 3e-4
    """Of rows that slid as they were read, as they do if the camera swings under a rolling shutter."""


def _about(usual: float, spread: float, least: float, most: float) -> tuple[Array, Array]:
    values = np.geomspace(least, most, 12)
    return values, -0.5 * (np.log(values / usual) / spread) ** 2


_SELDOM = np.array([2e-4, 1e-3, 4e-3, 0.015]), np.log([0.92, 0.04, 0.03, 0.01])

CHOICES: dict[str, tuple[Array, Array]] = {
    "oblong": _SELDOM,
    "skew": _SELDOM,
    "sheet_slope": _about(0.004, 0.8, 0.0015, 0.02),
    "corner_px": _about(0.25, 0.8, 0.05, 4.0),
    "shape_share": (np.array([0.2, 0.45, 1.0]), np.log([0.8, 0.12, 0.08])),
    "roughness_in": _about(0.08, 0.9, 0.015, 0.6),
}
"""For each tolerance, the values that it may take and the logarithm of how usual each is."""
