"""Decides which parts of each frame are worth searching."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from tabletop.arrays import Array
from vision.reading.outlines import Window

_CHANGE_GREY = 22
_LOOK_EVERY_S = 0.27
_MOST_SEARCHED = 0.55  # of the tiles at one look, as when the light changes
_SWEEP_S = 10.0


class ChangeWatch:
    """Picks what has changed since it was last searched, on a coarse copy.

    A slow sweep of everything else catches whatever slips between the coarse copy's samples.
    """

    def __init__(self, tiles: Sequence[Window], tile_px: int, smallest_px: float, largest_px: float) -> None:
        """The sizes are those of the tags to be found."""
        self._tiles, self._reach_px = tiles, math.ceil(largest_px)
        # A tag with its margin is a third wider than its size, so several samples fall on it.
        self._stride = max(step for step in (2, 4, 8, 16) if step == 2 or step <= 0.67 * smallest_px)
        self._side = tile_px // self._stride
        self._columns = sum(tile[1] == 0 for tile in tiles)
        self._searched_s = [-math.inf] * len(tiles)
        self._searched = np.empty((0, 0), np.uint8)
        self._looked_s = self._swept = 0.0

    def windows(self, pixels: Array, time_s: float) -> list[Window]:
        elapsed_s = time_s - self._looked_s
        if self._searched.size and 0 <= elapsed_s < _LOOK_EVERY_S:
            return []
        coarse, self._looked_s = self._coarse(pixels), time_s
        if not self._searched.size:
            self._searched = coarse
            return list(self._tiles)
        changed = cv2.threshold(cv2.absdiff(coarse, self._searched), _CHANGE_GREY, 1, cv2.THRESH_BINARY)[1]
        counts = cv2.integral(changed)[:: self._side, :: self._side]
        busy = np.flatnonzero(np.diff(np.diff(counts, axis=0), axis=1)).tolist()
        busy.sort(key=self._searched_s.__getitem__)
        windows = []
        for index in busy[: math.ceil(len(self._tiles) * _MOST_SEARCHED * elapsed_s / _LOOK_EVERY_S)]:
            windows.append(self._take_change(index, coarse, changed))
            self._searched_s[index] = time_s
        first, self._swept = int(self._swept), self._swept + len(self._tiles) * min(elapsed_s / _SWEEP_S, 1)
        return windows + [self._tiles[index % len(self._tiles)] for index in range(first, int(self._swept))]

    def _coarse(self, pixels: Array) -> Array:
        """Padded to whole tiles."""
        samples = pixels[:: self._stride, :: self._stride]
        coarse = np.zeros(
            (len(self._tiles) // self._columns * self._side, self._columns * self._side), np.uint8
        )
        coarse[: samples.shape[0], : samples.shape[1]] = samples
        return coarse

    def _take_change(self, index: int, coarse: Array, changed: Array) -> Window:
        """The part of a tile to search, which counts as searched from now on."""
        left, top, right, bottom = self._tiles[index]
        row, column = top // self._stride, left // self._stride
        cells = np.s_[row : row + self._side, column : column + self._side]
        x, y, width, height = (side * self._stride for side in cv2.boundingRect(changed[cells]))
        self._searched[cells] = coarse[cells]
        # What changed may be only a corner of a tag, whose centre lies over the tile's edge.
        reach, (_, _, last_u, last_v) = self._reach_px, self._tiles[-1]
        return (
            max(left + x - reach, 0),
            max(top + y - reach, 0),
            min(min(left + x + width, right) + reach, last_u),
            min(min(top + y + height, bottom) + reach, last_v),
        )
