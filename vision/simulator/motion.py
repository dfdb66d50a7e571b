"""Simulates what a swinging camera and a rolling shutter do to a picture."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from tabletop.arrays import Array
from vision.simulator.optics import Optics

# Each axis takes its rate from another band, so that the three never keep in step.
_BANDS_HZ = np.array([[0.5, 0.75], [0.85, 1.1], [1.2, 1.5]])
_TILE_ERROR_PX = 0.01
# An affine map through a square's Gauss points is the best fit over the whole square.
_SAMPLES = 0.5 + np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) / math.sqrt(12)


def swing_rates_hz(optics: Optics, seed: int) -> Array:
    """Returns (3,) rates about x, y and z. Cameras that hang in different places swing differently."""
    rng = np.random.default_rng([seed, 6, *(abs(round(each)) for each in optics.position_in)])
    return rng.permutation(rng.uniform(*_BANDS_HZ.T))


def swing_rad(rates_hz: Array, amplitude_deg: float, time_s: float) -> Array:
    """Returns the (3,) rotation vector of the camera in the hall's frame, which is zero at time zero."""
    swing: Array = math.radians(amplitude_deg) * np.sin(math.tau * rates_hz * time_s)
    return swing


@dataclass(frozen=True, eq=False)
class Motion:
    """How one frame differs from the picture of the camera at rest.

    A turn about the lens shows nothing from a new side, so a warp of that picture is true at every height.
    """

    optics: Optics
    swing_rad: Array
    slide_px: float
    """How much further right the bottom row lies than the top one."""

    def _slid(self, pixels_px: Array, sign: int) -> Array:
        down = pixels_px[..., 1:] / (self.optics.size_px[1] - 1) - 0.5
        slid: Array = pixels_px + down * (sign * self.slide_px, 0)
        return slid

    def _turned(self, rays: Array, sign: int) -> Array:
        """(..., 2) pixels of the camera at rest that see (..., 3) rays, once those have been turned."""
        turned = rays @ cv2.Rodrigues(sign * self.swing_rad)[0].T + self.optics.position_in
        return self.optics.project(turned[..., :2], turned[..., 2])

    def moved_px(self, resting_px: Array) -> Array:
        """Returns where (n, 2) pixels of the camera at rest lie in this frame."""
        return self._slid(self._turned(self.optics.rays(resting_px), -1), 1)

    def _tile_px(self) -> int:
        """The side of the largest square over which the warp is as good as affine."""
        # A turn moves a pixel x from the middle by about angle * (focal + x² / focal).
        curvature = max(float(np.linalg.norm(self.swing_rad)), 1e-9) / self.optics.focal_px
        return int(np.clip(2 * math.sqrt(_TILE_ERROR_PX / curvature), 16, 256))

    def warp(self, resting: Array) -> Array:
        """Returns this frame as a new picture. Where it sees past the resting one, the edge is repeated.

        It is warped in affine tiles, which takes half as long as a map of every pixel.
        """
        side, (width, height) = self._tile_px(), self.optics.size_px
        origins = np.mgrid[0:width:side, 0:height:side].reshape(2, -1).T
        samples = _SAMPLES * (side - 1)
        sources = self._turned(self.optics.rays(self._slid(origins[:, None] + samples, -1)), 1)
        affines = sources.transpose(0, 2, 1) @ np.linalg.pinv(np.column_stack([samples, np.ones(4)])).T
        warped, flags = np.empty_like(resting), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        for (left, top), affine in zip(origins.tolist(), affines, strict=True):
            tile = warped[top : top + side, left : left + side]
            cv2.warpAffine(resting, affine, (tile.shape[1], tile.shape[0]), tile, flags, cv2.BORDER_REPLICATE)
        return warped
