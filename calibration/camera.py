"""Defines the camera model, which says what floor point each pixel sees, and the reverse."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from tabletop.arrays import Array

# The order of `CameraGeometry.parameters`.
ROTATION, POSITION, FOCAL, CENTRE, RADIAL = slice(0, 3), slice(3, 6), 6, slice(7, 9), slice(9, 12)
ASPECT, SKEW = 12, 13
PARAMETERS = 14


@dataclass(frozen=True, eq=False)
class CameraGeometry:
    """A lens and its pose over the floor. Floor z is up; camera x is right, y down and z forward.

    Distortion is a polynomial from pixel to ray, so that every pixel has a ray. The usual polynomial from
    ray to pixel folds back before it reaches the corners of a wide lens. Its radius is 1 in the corners.
    """

    size_px: tuple[int, int]
    """Width and height."""
    parameters: Array
    """Rotation vector of floor_from_camera, position in inches, focal length, centre, three radial terms,
    how much taller a pixel is than it is wide, and how far each row has slid left of the one above."""

    @cached_property
    def floor_from_camera(self) -> Array:
        return np.asarray(cv2.Rodrigues(self.parameters[ROTATION])[0])

    @property
    def position_in(self) -> Array:
        return self.parameters[POSITION]

    @property
    def focal_px(self) -> float:
        return float(self.parameters[FOCAL])

    @property
    def tilt_rad(self) -> float:
        """The angle between the lens's axis and straight down."""
        return float(np.arccos(np.clip(-self.floor_from_camera[2, 2], -1, 1)))

    @cached_property
    def _corner_px2(self) -> float:
        return (self.size_px[0] ** 2 + self.size_px[1] ** 2) / 4

    @cached_property
    def _square_from_pixel(self) -> Array:
        """(2, 2), for offsets as rows."""
        return np.array([[1, 0], [self.parameters[SKEW], 1 + self.parameters[ASPECT]]])

    @cached_property
    def _pixel_from_square(self) -> Array:
        height = 1 + self.parameters[ASPECT]
        return np.array([[1, 0], [-self.parameters[SKEW] / height, 1 / height]])

    def _gain(self, radius2: Array) -> Array:
        k1, k2, k3 = self.parameters[RADIAL]
        gain: Array = 1 + radius2 * (k1 + radius2 * (k2 + radius2 * k3))
        return gain

    def rays(self, pixels_px: Array) -> Array:
        """Returns the (..., 3) floor directions, not of unit length, seen by (..., 2) pixels."""
        offset = (np.asarray(pixels_px) - self.parameters[CENTRE]) @ self._square_from_pixel
        radius2 = (offset * offset).sum(-1, keepdims=True) / self._corner_px2
        ideal = offset * (self._gain(radius2) / self.focal_px)
        rays: Array = ideal @ self.floor_from_camera[:, :2].T + self.floor_from_camera[:, 2]
        return rays

    def on_plane(self, pixels_px: Array, height_in: float | Array = 0.0) -> Array:
        """Returns the (..., 2) floor points under where pixels' rays cut a height; NaN above the horizon."""
        rays = self.rays(pixels_px)
        fall = np.where(rays[..., 2] < -1e-6, rays[..., 2], np.nan)
        reach = (height_in - self.position_in[2]) / fall
        points: Array = self.position_in[:2] + reach[..., None] * rays[..., :2]
        return points

    def project(self, points_in: Array, height_in: float | Array = 0.0) -> Array:
        """Returns the (..., 2) pixels that see (..., 2) floor points at a height, even off the picture."""
        rotation = self.floor_from_camera
        rise = np.asarray(height_in - self.position_in[2])[..., None]
        local = (np.asarray(points_in) - self.position_in[:2]) @ rotation[:2] + rise * rotation[2]
        ideal = local[..., :2] * (self.focal_px / np.maximum(local[..., 2:], 1e-6))
        wanted2 = (ideal * ideal).sum(-1, keepdims=True) / self._corner_px2
        k1, k2, k3 = self.parameters[RADIAL]
        # Newton's method for the share of the ideal radius that is left. Past the corners the polynomial
        # means nothing, so the gain is held there.
        share = 1 / np.maximum(self._gain(np.minimum(wanted2, 0.7)), 0.2)
        for _ in range(20):
            radius2 = np.minimum(wanted2 * share * share, 1.2)
            gain = self._gain(radius2)
            slope = gain + (radius2 < 1.2) * 2 * radius2 * (k1 + radius2 * (2 * k2 + radius2 * 3 * k3))
            step = (share * gain - 1) / np.maximum(slope, 0.2)
            share = share - step
            if not np.abs(step).max(initial=0) > 1e-7:
                break
        pixels: Array = (ideal * share) @ self._pixel_from_square + self.parameters[CENTRE]
        return pixels

    def sees(self, points_in: Array, height_in: float | Array = 0.0, margin_px: float = 0.0) -> Array:
        """Says whether each of (..., 2) floor points lies at least a margin inside the picture."""
        pixels = self.project(points_in, height_in)
        inside: Array = ((pixels >= margin_px) & (pixels <= np.array(self.size_px) - 1 - margin_px)).all(-1)
        return inside
