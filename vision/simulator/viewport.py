"""Keeps smooth per-pixel quantities on a coarse grid, and spreads them over a window when needed."""

from typing import NamedTuple

import cv2
import numpy as np

from tabletop.arrays import Array
from vision.simulator.optics import Optics

_STEP_PX = 16


class Window(NamedTuple):
    """A block of pixels. `right` and `bottom` are one past its last."""

    left: int
    top: int
    right: int
    bottom: int

    @property
    def shape(self) -> tuple[int, int]:
        return self.bottom - self.top, self.right - self.left

    @property
    def is_empty(self) -> bool:
        return self.right <= self.left or self.bottom <= self.top

    def grown(self, margin_px: int) -> "Window":
        left, top, right, bottom = self
        return Window(left - margin_px, top - margin_px, right + margin_px, bottom + margin_px)

    def overlap(self, other: "Window") -> "Window":
        return Window(
            max(self.left, other.left),
            max(self.top, other.top),
            min(self.right, other.right),
            min(self.bottom, other.bottom),
        )

    def within(self, outer: "Window") -> tuple[slice, slice]:
        """Returns the index of this window in an array that holds the outer one."""
        return (
            slice(self.top - outer.top, self.bottom - outer.top),
            slice(self.left - outer.left, self.right - outer.left),
        )


class Viewport:
    """What each pixel of a camera looks at."""

    def __init__(self, optics: Optics) -> None:
        self.optics = optics
        self.frame = Window(0, 0, *optics.size_px)
        # Nodes lie where cv2.resize expects them, with a ring outside the picture.
        columns, rows = (
            (np.arange(-1, side // _STEP_PX + 2) + 0.5) * _STEP_PX - 0.5 for side in optics.size_px
        )
        nodes = np.stack(np.meshgrid(columns, rows), axis=-1)
        self.rays = optics.rays(nodes).astype(np.float32)
        corner2 = (optics.size_px[0] ** 2 + optics.size_px[1] ** 2) / 4
        self.outwardness = (((nodes - optics.centre_px) ** 2).sum(-1) / corner2).clip(0, 1).astype(np.float32)
        """The squared distance from the middle of the picture, 1 in the corners."""

    def spread(self, coarse: Array, window: Window) -> Array:
        """Interpolates values on the grid's nodes to every pixel of a window."""
        left, top = window.left // _STEP_PX, window.top // _STEP_PX
        block = coarse[top : (window.bottom - 1) // _STEP_PX + 3, left : (window.right - 1) // _STEP_PX + 3]
        fine = cv2.resize(block, None, fx=_STEP_PX, fy=_STEP_PX, interpolation=cv2.INTER_LINEAR)
        return fine[window.within(Window((left - 1) * _STEP_PX, (top - 1) * _STEP_PX, 0, 0))]

    def floor_under(self, rays: Array, height_in: float = 0.0) -> tuple[Array, Array]:
        """Returns the x and y at which (..., 3) rays reach a height. Those that never do stop far off."""
        x, y, height = self.optics.position_in
        reach = (height - height_in) / np.maximum(-rays[..., 2], 0.02)
        return rays[..., 0] * reach + x, rays[..., 1] * reach + y

    def around(self, pixels_px: Array, margin_px: int) -> Window:
        """Returns the window, perhaps empty, within a margin of the box round (n, 2) pixels."""
        (left, top), (right, bottom) = np.floor(pixels_px.min(0)), np.ceil(pixels_px.max(0)) + 1
        return Window(int(left), int(top), int(right), int(bottom)).grown(margin_px).overlap(self.frame)

    def strips(self) -> list[Window]:
        """Returns the whole picture, in bands small enough to stay in the processor's cache."""
        width, height = self.optics.size_px
        return [Window(0, top, width, min(top + 128, height)) for top in range(0, height, 128)]
