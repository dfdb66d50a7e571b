"""Addresses a frame as if its camera had not swung or drifted since its pose was last taken afresh."""

from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np

from tabletop.arrays import Array
from vision.reading.patches import sample_grey
from vision.reading.sightings import Sighting

GRID_STEPS = 24
"""Shifts are kept at the corners of this many equal steps across the picture, and as many down it."""
_LIGHT_SAMPLES = 14
_STILL_PX = 0.3


def grid_px(size_px: tuple[int, int]) -> Array:
    """Returns the (rows, columns, 2) pixels at which shifts are kept."""
    return np.stack(np.meshgrid(*(np.linspace(0, side - 1, GRID_STEPS + 1) for side in size_px)), -1)


@cache
def _blend(side_px: int, stride: int) -> Array:
    """Returns the (n, GRID_STEPS + 1) weights that interpolate the grid at every so many pixels."""
    steps = np.arange(0, side_px, stride) * GRID_STEPS / (side_px - 1)
    weights: Array = (1 - np.abs(steps[:, None] - np.arange(GRID_STEPS + 1))).clip(0).astype(np.float32)
    return weights


def gain_between(now: Array, before: Array) -> float:
    """Returns how many times brighter most of some grey levels have become."""
    ratios = ((now + 1.0) / (before + 1.0)).ravel()
    ratios.partition(len(ratios) // 2)
    return float(ratios[len(ratios) // 2])


@dataclass(frozen=True, eq=False)
class SteadyFrame:
    """A frame with its shifts from the steady pixels, in which a resting piece never moves."""

    pixels: Array
    time_s: float
    shifts_px: Array
    """(rows, columns, 2) float32: where each point of the grid lies in this frame, less its steady pixel."""

    def shift_px(self, points_px: Array) -> Array:
        """Returns the (n, 2) shifts at n > 0 steady pixels."""
        height, width = self.pixels.shape
        steps = (points_px * (GRID_STEPS / (width - 1), GRID_STEPS / (height - 1))).astype(np.float32)
        return cv2.remap(self.shifts_px, steps[None], None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)[0]  # type: ignore[no-any-return]

    def sample(self, points_px: Array) -> Array:
        """Returns the (n,) float32 grey levels at (n, 2) steady pixels."""
        u, v = (points_px + self.shift_px(points_px)).T.astype(np.float32)[:, None]
        greys: Array = sample_grey(self.pixels, u, v)[0].astype(np.float32)
        return greys

    def coarse(self, stride: int) -> Array:
        """Returns a copy of every so many steady pixels, across and down."""
        if np.abs(self.shifts_px).max() <= _STILL_PX:
            return self.pixels[::stride, ::stride].copy()
        height, width = self.pixels.shape
        places = self.shifts_px + grid_px((width, height)).astype(np.float32)
        u, v = _blend(height, stride) @ places.transpose(2, 0, 1) @ _blend(width, stride).T
        return sample_grey(self.pixels, u, v)

    def corners_px(self, sightings: list[Sighting]) -> Array:
        """Returns the (n, 4, 2) corners of steady sightings in this frame's own pixels."""
        corners = np.array([each.corners_px for each in sightings]).reshape(-1, 4, 2)
        return corners + self.shift_px(corners[:, 0])[:, None] if sightings else corners

    def steadied(self, sightings: list[Sighting]) -> list[Sighting]:
        """Turns sightings in this frame's own pixels into steady ones."""
        if not sightings:
            return []
        corners = np.concatenate([each.corners_px for each in sightings])
        steady = (corners - self.shift_px(corners - self.shift_px(corners))).reshape(-1, 4, 2)
        return [Sighting(each.tag, at, each.sigma_px) for each, at in zip(sightings, steady, strict=True)]

    @cached_property
    def light(self) -> Array:
        """A few grey levels from all over the picture, by which to tell that the whole hall has dimmed."""
        down, across = (max(side // _LIGHT_SAMPLES, 1) for side in self.pixels.shape)
        return self.pixels[down // 2 :: down, across // 2 :: across].astype(np.float32)
