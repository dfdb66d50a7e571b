"""JPEGs for the referee's page."""

from functools import cached_property

import cv2
import numpy as np

from calibration import Calibration
from tabletop.arrays import Array
from vision.lookout.messages import View

LONGEST_SIDE_PX = 1920


def floor_bounds_in(calibration: Calibration) -> tuple[float, float, float, float]:
    """West, south, east and north limits of the camera's coverage, and so of the floor view."""
    (west, south), (east, north) = calibration.coverage_in.min(0), calibration.coverage_in.max(0)
    return float(west), float(south), float(east), float(north)


class Darkroom:
    def __init__(self, calibration: Calibration | None) -> None:
        self._calibration = calibration

    def develop(self, pixels: Array, view: View) -> bytes | None:
        """None for a floor view without a calibration that fits the (height, width) frame."""
        if view is View.FULL:
            return _jpeg(pixels, quality=97)
        reduced = _reduce(pixels)
        if view is View.CAMERA:
            return _jpeg(reduced, quality=80)
        if self._calibration is None or pixels.shape[::-1] != self._calibration.camera.size_px:
            return None
        across, down = self._sources
        height, width = reduced.shape
        overhead = cv2.remap(
            reduced, across * width - 0.5, down * height - 0.5, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE
        )
        return _jpeg(overhead, quality=75)

    @cached_property
    def _sources(self) -> tuple[Array, Array]:
        """For each pixel of the floor view, its place across and down the frame, from 0 to 1."""
        assert self._calibration is not None
        camera = self._calibration.camera
        west, south, east, north = floor_bounds_in(self._calibration)
        # The lens bends smoothly, so projecting every eighth pixel is enough.
        step_in = 8 * max(east - west, north - south) / LONGEST_SIDE_PX
        columns, rows = max(round((east - west) / step_in), 2), max(round((north - south) / step_in), 2)
        x = west + (np.arange(-1, columns + 1) + 0.5) * (east - west) / columns
        y = north - (np.arange(-1, rows + 1) + 0.5) * (north - south) / rows
        coarse = (camera.project(np.stack(np.meshgrid(x, y), -1)) + 0.5) / camera.size_px
        fine = cv2.resize(coarse.astype(np.float32), None, fx=8, fy=8)[8:-8, 8:-8]
        return np.ascontiguousarray(fine[..., 0]), np.ascontiguousarray(fine[..., 1])


def _reduce(pixels: Array) -> Array:
    factor = -(-max(pixels.shape) // (LONGEST_SIDE_PX * 5 // 4))
    if factor == 1:
        return pixels
    height, width = pixels.shape
    return cv2.resize(pixels, (width // factor, height // factor), interpolation=cv2.INTER_AREA)


def _jpeg(pixels: Array, quality: int) -> bytes:
    return cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
