"""Defines the simulated camera's true lens and pose."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from tabletop.arrays import Array

# A Camera Module 3 Wide that is, like any real one, a little off its maker's figure.
_FOCAL_PER_WIDTH = 1975 / 4608


@dataclass(frozen=True)
class Optics:
    """A camera over the floor. Untilted, it looks straight down with north at the top of the picture.

    The lens is a ratio from ray to pixel with decentring, on purpose unlike the polynomial that
    calibration fits, so that the solver meets a lens it cannot match exactly.
    """

    position_in: tuple[float, float, float] = (0.0, 0.0, 118.0)
    tilt_deg: tuple[float, float, float] = (0.0, 0.0, 0.0)
    """Right-handed turns about the floor's x, then y, then z: they look north, look west and spin left."""
    size_px: tuple[int, int] = (4608, 2592)
    focal_px: float = 0.0
    """Zero stands for a Camera Module 3 Wide at this width."""
    off_centre: tuple[float, float] = (0.003, -0.002)
    """The principal point's offset from the middle of the picture, as shares of its width."""
    radial: tuple[float, float] = (0.16, 0.19)
    """A ray at tangent r lands (1 + a r²) / (1 + b r²) times as far out as through a pinhole."""
    decentring: tuple[float, float] = (5e-5, -4e-5)
    blur_px: tuple[float, float] = (0.6, 1.2)
    """Gaussian sigma in the middle and in the corners."""
    vignetting: float = 0.35
    """The share of the light that is lost in the corners."""
    noise: float = 2.0
    """Standard deviation in grey levels."""
    sharpening: float = 0.0
    """Strength of the camera's unsharp mask; 1 gives plain haloes."""
    pixel_aspect: float = 1.0
    """A pixel's width over its height. `focal_px` counts widths."""

    def __post_init__(self) -> None:
        if not self.focal_px:
            object.__setattr__(self, "focal_px", _FOCAL_PER_WIDTH * self.size_px[0])

    @cached_property
    def floor_from_camera(self) -> Array:
        rotation: Array = np.diag([1.0, -1.0, -1.0])
        for turn in np.diag(np.radians(self.tilt_deg)):
            rotation = cv2.Rodrigues(turn)[0] @ rotation
        return rotation

    @cached_property
    def centre_px(self) -> Array:
        centre: Array = (np.array(self.size_px) - 1) / 2 + np.array(self.off_centre) * self.size_px[0]
        return centre

    @cached_property
    def _focals_px(self) -> Array:
        return np.array([self.focal_px, self.focal_px * self.pixel_aspect])

    def _bend(self, tangents: Array) -> tuple[Array, Array]:
        """The radial gain and the decentring shift of (..., 2) rays."""
        radius2 = (tangents * tangents).sum(-1, keepdims=True)
        gain = (1 + self.radial[0] * radius2) / (1 + self.radial[1] * radius2)
        skew = np.array(self.decentring)
        shift = radius2 * skew + 2 * tangents * (tangents @ skew)[..., None]
        # Fading it far outside the picture keeps what is out of view from folding back in.
        return gain, shift / (1 + radius2 * radius2 / 400)

    def project(self, points_in: Array, height_in: float | Array = 0.0) -> Array:
        """Returns the (..., 2) pixels that see (..., 2) floor points at a height."""
        rotation = self.floor_from_camera
        rise = np.asarray(height_in - self.position_in[2])[..., None]
        local = (np.asarray(points_in) - self.position_in[:2]) @ rotation[:2] + rise * rotation[2]
        tangents = local[..., :2] / np.maximum(local[..., 2:], 1e-3)
        gain, shift = self._bend(tangents)
        pixels: Array = (tangents * gain + shift) * self._focals_px + self.centre_px
        return pixels

    def rays(self, pixels_px: Array) -> Array:
        """Returns the (..., 3) floor directions, not of unit length, seen by (..., 2) pixels."""
        bent = (np.asarray(pixels_px) - self.centre_px) / self._focals_px
        tangents = bent
        for _ in range(50):
            gain, shift = self._bend(tangents)
            previous, tangents = tangents, (bent - shift) / gain
            if np.abs(tangents - previous).max(initial=0) < 1e-9:
                break
        rays: Array = tangents @ self.floor_from_camera[:, :2].T + self.floor_from_camera[:, 2]
        return rays

    def on_plane(self, pixels_px: Array, height_in: float | Array = 0.0) -> Array:
        """Returns the (..., 2) floor points under where pixels' rays cut a height; NaN above the horizon."""
        rays = self.rays(pixels_px)
        drop = np.where(rays[..., 2:] < 0, -rays[..., 2:], np.nan)
        below = np.asarray(self.position_in[2] - height_in)[..., None]
        points: Array = rays[..., :2] * below / drop + self.position_in[:2]
        return points

    def sees(self, points_in: Array, height_in: float | Array = 0.0, margin_px: float = 0.0) -> bool:
        """Says whether all of (..., 2) floor points lie at least a margin inside the picture."""
        pixels = self.project(points_in, height_in)
        return bool((pixels >= margin_px).all() and (pixels + 1 + margin_px <= self.size_px).all())
