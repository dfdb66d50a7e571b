"""What a swinging camera and a rolling shutter do to a picture."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from tabletop.arrays import Array
from vision.simulator.optics import Optics
from vision.simulator.view import View

# Each axis takes its rate from another band, so that the three never keep in step.
_BANDS_HZ = np.array([[0.5, 0.75], [0.85, 1.1], [1.2, 1.5]])


def swing_rates_hz(optics: Optics, seed: int) -> Array:
    """(3,) rates about x, y and z. Cameras that hang in different places swing differently."""
    rng = np.random.default_rng([seed, 6, *(abs(round(each)) for each in optics.position_in)])
    return rng.permutation(rng.uniform(*_BANDS_HZ.T))


def swing_rad(rates_hz: Array, amplitude_deg: float, time_s: float) -> Array:
    """(3,) rotation vector of the camera in the hall's frame, which is zero at time zero."""
    swing: Array = math.radians(amplitude_deg) * np.sin(math.tau * rates_hz * time_s)
    return swing


@dataclass(frozen=True, eq=False)
class Motion:
    """How one frame differs from the picture of the camera at rest.

    A turn about the lens shows nothing from a new side, so a warp of that picture is true at every height.
    """

    view: View
    swing_rad: Array
    slide_px: float
    """How much further right the bottom row lies than the top one."""

    def _slid(self, pixels_px: Array, sign: int) -> Array:
        down = pixels_px[..., 1:] / (self.view.optics.size_px[1] - 1) - 0.5
        slid: Array = pixels_px + down * (sign * self.slide_px, 0)
        return slid

    def _turned(self, rays: Array, sign: int) -> Array:
        """(..., 2) pixels of the camera at rest that see (..., 3) rays, once those have been turned."""
        optics = self.view.optics
        turned = rays @ cv2.Rodrigues(sign * self.swing_rad)[0].T + optics.position_in
        return optics.project(turned[..., :2], turned[..., 2])

    def moved_px(self, resting_px: Array) -> Array:
        """Where (n, 2) pixels of the camera at rest lie in this frame."""
        return self._slid(self._turned(self.view.optics.rays(resting_px), -1), 1)

    def warp(self, resting: Array) -> Array:
        """This frame as a new picture. Where it sees past the resting picture, the edge is repeated."""
        view, rays = self.view, self.view.rays
        if self.slide_px:
            rays = view.optics.rays(self._slid(view.nodes_px, -1))
        columns, rows = np.ascontiguousarray(np.moveaxis(self._turned(rays, 1), -1, 0), np.float32)
        warped = np.empty_like(resting)
        for strip in view.strips():
            x, y = view.spread(columns, strip), view.spread(rows, strip)
            cv2.remap(resting, x, y, cv2.INTER_LINEAR, warped[strip.within(view.frame)], cv2.BORDER_REPLICATE)
        return warped
