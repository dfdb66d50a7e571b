"""Tells a camera that keeps swinging from one that was knocked once."""

import math
from collections import deque

import numpy as np

from tabletop.arrays import Array

_SPAN_S = 2.5
_LEAST_SWAY_PX, _LEAST_KNOCK_PX = 0.2, 0.5
_LEAST_QUIET_FRAMES = 3


class SwayMeter:
    """Measures sway and counts knocks, from each frame's shifts at a few places in the picture."""

    def __init__(self) -> None:
        self._shifts: deque[tuple[float, Array]] = deque()
        self._quiet_frames = 0
        self.knocks = 0

    def add(self, time_s: float, shifts_px: Array) -> None:
        if self._shifts:
            last_px = self._shifts[-1][1]
            step_px = 0.0 if last_px.base is shifts_px.base else _typical(shifts_px - last_px)
            self.knocks += step_px > _LEAST_KNOCK_PX and self._quiet_frames >= _LEAST_QUIET_FRAMES
            self._quiet_frames = self._quiet_frames + 1 if step_px < _LEAST_SWAY_PX / 2 else 0
        self._shifts.append((time_s, shifts_px))
        while not 0 <= time_s - self._shifts[0][0] < _SPAN_S:
            self._shifts.popleft()

    def restart(self, knocked: bool) -> None:
        """Forgets the shifts, which are about to be counted from another pose."""
        self._shifts.clear()
        self._quiet_frames = 0
        self.knocks += knocked

    def amplitude_px(self) -> float:
        """Returns how far the picture swings each way. Medians keep one jump from counting."""
        if not self._shifts:
            return 0.0
        shifts = np.array([each for _, each in self._shifts])
        squares = ((shifts - np.sort(shifts, 0)[len(shifts) // 2]) ** 2).reshape(len(shifts), -1).mean(1)
        amplitude = 2 * math.sqrt(sorted(squares.tolist())[len(shifts) // 2])
        return amplitude if amplitude > _LEAST_SWAY_PX else 0.0


def _typical(shifts_px: Array) -> float:
    return math.sqrt(2 * float((shifts_px * shifts_px).mean()))
