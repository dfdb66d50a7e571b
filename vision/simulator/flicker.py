"""Draws the bands that mains lighting leaves on a sensor which is read row by row."""

import math

import cv2
import numpy as np

from tabletop.arrays import Array
from vision.simulator.renderer import GAMMA

_BANDS = 3
# The beat between the mains and the frame rate. No usual frame rate makes it stand still.
_ROLL_HZ = 2.3
_ROWS_AT_ONCE = 4


def flickered(picture: Array, depth: float, time_s: float) -> Array:
    """Returns a new uint8 picture, whose light rises and falls by a share from row to row."""
    tops = np.arange(0, len(picture), _ROWS_AT_ONCE)
    light = 1 + depth * np.sin(math.tau * (_BANDS * tops / len(picture) - _ROLL_HZ * time_s))
    banded = np.empty_like(picture)
    for top, gain in zip(tops.tolist(), (light ** (1 / GAMMA)).tolist(), strict=True):
        rows = slice(top, top + _ROWS_AT_ONCE)
        cv2.convertScaleAbs(picture[rows], banded[rows], gain)
    return banded
