"""Draws hard shadows that can be laid exactly across a tag."""

import math
from dataclasses import dataclass

import numpy as np

from tabletop import Pose
from vision.simulator.sprites import Sprite, circle, share_inside
from vision.simulator.viewport import Viewport


@dataclass(frozen=True)
class Shadow:
    """A half disc that darkens all that the camera sees in it, whatever its height.

    Its straight edge passes through the point, at that height, and the disc lies ahead along the heading.
    """

    point_in: tuple[float, float]
    heading_rad: float
    radius_in: float = 4.0
    light: float = 0.25
    """The share of the light that is left in it."""
    height_in: float = 0.0

    def sprites(self, view: Viewport) -> list[Sprite]:
        rim = circle(24) * self.radius_in * 1.02 + self.point_in
        window = view.around(view.optics.project(rim, self.height_in), 2)
        if min(window.shape) < 2:
            return []
        seen = view.floor_under(view.spread(view.rays, window), self.height_in)
        local = Pose(*self.point_in, self.heading_rad).local_from_floor(np.stack(seen, axis=-1))
        inside = share_inside(local[..., 1]) * share_inside(self.radius_in - np.linalg.norm(local, axis=-1))
        cover = (inside * (1 - self.light)).astype(np.float32)
        return [Sprite(window, np.zeros_like(cover), cover, math.inf)]
