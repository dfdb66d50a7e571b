"""Draws patches of sunlight from rows of barred windows."""

import math

import cv2
import numpy as np

from tabletop.arrays import Array
from vision.simulator.viewport import Viewport, Window

# Along a row of windows, and then across the rows.
_PITCHES_IN = (70.0, 90.0)
_PANES = (2, 3)
_PANE_IN = 14.5
_BAR_IN = 1.2
_LIT_SHARE = math.prod(_PANES) * _PANE_IN**2 / math.prod(_PITCHES_IN)


def _lit(along_in: Array, pitch_in: float, panes: int) -> Array:
    """(h, w) share of each pixel that lies under a pane, from its (h, w) distance along one axis."""
    down, across = np.gradient(along_in)
    pixel_in = np.maximum(cv2.magnitude(down, across), 1e-4)
    step_in = _PANE_IN + _BAR_IN
    # The pattern repeats in the middle of the wall, where no edge is near.
    off_in = along_in - np.rint(along_in / pitch_in) * pitch_in + (panes - 1) / 2 * step_in
    off_in -= np.rint(off_in / step_in).clip(0, panes - 1) * step_in
    share: Array = ((_PANE_IN / 2 - np.abs(off_in)) / pixel_in + 0.5).clip(0, 1)
    return share


class Sunlight:
    """The patches as one camera sees them. Where they lie on the floor depends on the seed alone."""

    def __init__(self, view: Viewport, strength: float, seed: int) -> None:
        self._frame, self._strength = view.frame, strength
        self.exposure = 1 / (1 + _LIT_SHARE * (strength - 1))
        """The gain by which a camera keeps the mean light as it was. Sunlit paper still burns out."""
        rng = np.random.default_rng([seed, 4])
        turn_rad, slant = rng.uniform(0.1, 0.5), rng.uniform(-0.5, 0.5)
        x, y = view.floor_under(view.rays)
        across = y * math.cos(turn_rad) - x * math.sin(turn_rad) + rng.uniform(0, _PITCHES_IN[1])
        along = x * math.cos(turn_rad) + y * math.sin(turn_rad) + rng.uniform(0, _PITCHES_IN[0])
        axes = (along + slant * across, across)
        self._patches = np.empty(view.frame.shape, np.uint8)
        for strip in view.strips():
            padded = strip.grown(1).overlap(view.frame)
            columns, rows = (
                _lit(view.spread(axis, padded), pitch_in, panes)
                for axis, pitch_in, panes in zip(axes, _PITCHES_IN, _PANES, strict=True)
            )
            self._patches[strip.within(view.frame)] = np.rint(255 * columns * rows)[strip.within(padded)]

    def gain(self, window: Window) -> Array:
        """Returns how many times brighter than the shade each pixel of a window is lit, as float32."""
        gain: Array = 1 + self._patches[window.within(self._frame)] * np.float32((self._strength - 1) / 255)
        return gain
