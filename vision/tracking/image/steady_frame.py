"""A frame, addressed as if its camera had not swung or drifted since its pose was last taken afresh."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from tabletop.arrays import Array
from vision.reading.patches import sample_grey
from vision.reading.sightings import Sighting

GRID_STEPS = 24
"""Shifts are kept at the corners of this many equal steps across the picture, and as many down it."""
_LIGHT_SAMPLES = 14


def grid_px(size_px: tuple[int, int]) -> Array:
    """Returns the (rows, columns, 2) pixels at which shifts are kept."""
    return np.stack(np.meshgrid(*(np.linspace(0, side - 1, GRID_STEPS + 1) for side in size_px)), -1)


def gain_between(now: Array, before: Array) -> float:
    """Returns how many times brighter most of some grey levels have become."""
    ratios = ((now + 1.0) / (before + 1.0)).ravel()
    return float(np.partition(ratios, len(ratios) // 2)[len(ratios) // 2])


@dataclass(frozen=True, eq=False)
class SteadyFrame:
    """Steady pixels are those of the tracker's calibration. A resting piece keeps its steady pixels."""

    pixels: Array
    time_s: float
    shifts_px: Array
    """(rows, columns, 2) float32: where each point of the grid lies in this frame, less its steady pixel."""

    def shift_px(self, points_px: Array) -> Array:
        """Returns the (n, 2) shifts at n > 0 steady pixels."""
        height, width = self.pixels.shape
        steps = (points_px * (GRID_STEPS / (width - 1), GRID_STEPS / (height - 1))).astype(np.float32)
        return cv2.remap(self.shifts_px, steps[None], None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)[0]  # type: ignore[call-overload, no-any-return]

    def sample(self, points_px: Array) -> Array:
        """Returns the (n,) float32 grey levels at (n, 2) steady pixels."""
        u, v = (points_px + self.shift_px(points_px)).T.astype(np.float32)[:, None]
        greys: Array = sample_grey(self.pixels, u, v)[0].astype(np.float32)
        return greys

    def steadied(self, sighting: Sighting) -> Sighting:
        """Turns a sighting in this frame's own pixels into steady ones."""
        corners = sighting.corners_px
        steady = corners - self.shift_px(corners - self.shift_px(corners))
        return Sighting(sighting.tag, steady, sighting.sigma_px)

    @cached_property
    def light(self) -> Array:
        """A few grey levels from all over the picture, by which to tell that the whole hall has dimmed."""
        down, across = (max(side // _LIGHT_SAMPLES, 1) for side in self.pixels.shape)
        return self.pixels[down // 2 :: down, across // 2 :: across].astype(np.float32)
