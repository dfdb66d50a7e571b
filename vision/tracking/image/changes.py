"""Decides which parts of each frame are worth searching."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from tabletop.arrays import Array
from vision.reading.outlines import Window
from vision.tracking.image.steady_frame import GRID_STEPS, SteadyFrame, gain_between

_CHANGE_GREY, _SLIGHT_GREY, _CONTRAST_GREY = 22, 10, 24
_LOOK_EVERY_S = 0.27
_MOST_SEARCHED = 0.4  # of the tiles at one look, as when the light changes
_SWEEP_S = 30.0
_STILL_PX = 0.3
_BODY_TAGS = 4.5
"""Anything solid that is this many tags wide is a person or a shadow, and no piece."""
_NEAR = np.ones((3, 3), np.uint8)


class ChangeWatch:
    """Picks what looks new on a coarse copy, passing over moving people and the floor that they uncover.

    A slow sweep of everything else catches whatever slips between the coarse copy's samples.
    """

    def __init__(self, tiles: Sequence[Window], smallest_px: float, largest_px: float) -> None:
        """The sizes are those of the tags to be found."""
        self._tiles, self._reach_px = tiles, math.ceil(0.7 * largest_px)
        # A tag with its margin is a third wider than its size, so several samples fall on it.
        self._stride = max(step for step in (2, 4, 8, 16) if step == 2 or step <= 0.67 * smallest_px)
        self._side = max(tiles[0][2:]) // self._stride
        self._columns = sum(tile[1] == 0 for tile in tiles)
        self._shape = (len(tiles) // self._columns * self._side, self._columns * self._side)
        self._body = (round(_BODY_TAGS * (smallest_px + largest_px) / 2 / self._stride) | 1,) * 2
        self._searched_s = [-math.inf] * len(tiles)
        self._searched = self._settled = self._last = np.empty((0, 0), np.uint8)
        self._map: tuple[Array, Array] | None = None
        self._looked_s = self._swept = 0.0
        self._vacated: list[Window] = []

    def is_due(self, time_s: float) -> bool:
        return not (self._searched.size and 0 <= time_s - self._looked_s < _LOOK_EVERY_S)

    def windows(self, frame: SteadyFrame, followed: Sequence[tuple[Array, float]]) -> list[Window]:
        """Returns windows in steady pixels. `followed` are circles round pieces known to be moving."""
        elapsed_s, self._looked_s = frame.time_s - self._looked_s, frame.time_s
        now = self._coarse(frame)
        if not self._searched.size:
            self._searched, self._settled, self._last = now, now.copy(), now.copy()
            return list(self._tiles)
        gain = min(max(gain_between(now[::23, ::23], self._last[::23, ::23]), 0.4), 2.5)
        if abs(gain - 1) > 0.03:
            for earlier in (self._searched, self._settled, self._last):
                cv2.convertScaleAbs(earlier, earlier, gain)
        new, self._last = self._new(now, followed), now
        windows, self._vacated = self._vacated, []
        for left, top, right, bottom in (np.reshape(windows, (-1, 4)).clip(0) // self._stride).astype(int):
            cells = np.s_[top : bottom + 1, left : right + 1]
            self._searched[cells] = self._settled[cells] = now[cells]
        if new is not None:
            counts = cv2.integral(new // 255)[:: self._side, :: self._side]
            busy = np.flatnonzero(np.diff(np.diff(counts, axis=0), axis=1)).tolist()
            busy.sort(key=self._searched_s.__getitem__)
            for index in busy[
                : math.ceil(len(self._tiles) * _MOST_SEARCHED * max(elapsed_s / _LOOK_EVERY_S, 1))
            ]:
                windows.append(self._take_change(index, now, new))
                self._searched_s[index] = frame.time_s
        first = int(self._swept)
        self._swept += len(self._tiles) * min(max(elapsed_s, 0) / _SWEEP_S, 1)
        return windows + [self._tiles[index % len(self._tiles)] for index in range(first, int(self._swept))]

    def forget(self, window: Window) -> None:
        """Has a place searched afresh, so that a tag which has left it is noticed if it is put back."""
        self._vacated.append(window)

    def _new(self, now: Array, followed: Sequence[tuple[Array, float]]) -> Array | None:
        """Returns a mask of the samples, if any, that could be on a tag which has not been searched for."""
        gap = cv2.min(cv2.absdiff(now, self._searched), from_settled := cv2.absdiff(now, self._settled))
        stirring = cv2.dilate(_over(cv2.absdiff(now, self._last), _CHANGE_GREY), _NEAR)
        # What has been searched and then stayed put is the floor's new look.
        cv2.copyTo(
            now,
            cv2.bitwise_not(stirring | _over(cv2.absdiff(now, self._searched), _SLIGHT_GREY))
            & _over(from_settled, _SLIGHT_GREY),
            self._settled,
        )
        new = _over(gap, _CHANGE_GREY)
        if not cv2.countNonZero(new):
            return None
        crowd = cv2.dilate(
            _over(cv2.blur(_over(gap, _SLIGHT_GREY), self._body), 150), np.ones(self._body, np.uint8)
        )
        for centre_px, radius_px in followed:
            centre = (centre_px / self._stride).round().astype(int).tolist()
            cv2.circle(crowd, centre, round(radius_px / self._stride), (255,), -1)
        new &= _over(cv2.morphologyEx(now, cv2.MORPH_GRADIENT, _NEAR), _CONTRAST_GREY) & ~(crowd & stirring)
        # A tag changes several neighbouring samples, and noise only one.
        new &= _over(cv2.blur(new, (3, 3)), 70)
        return new if cv2.countNonZero(new) else None

    def _coarse(self, frame: SteadyFrame) -> Array:
        """Padded to whole tiles."""
        coarse = np.zeros(self._shape, np.uint8)
        samples = frame.pixels[:: self._stride, :: self._stride]
        rows, columns = samples.shape
        if np.abs(frame.shifts_px).max() > _STILL_PX:
            samples = cv2.remap(
                frame.pixels,
                self._places(frame, rows, columns),
                None,
                cv2.INTER_LINEAR,
                None,
                cv2.BORDER_REPLICATE,
            )  # type: ignore[call-overload]
        coarse[:rows, :columns] = samples
        return coarse

    def _places(self, frame: SteadyFrame, rows: int, columns: int) -> Array:
        """Returns where each coarse sample lies in this frame."""
        if self._map is None or self._map[0] is not frame.shifts_px:
            height, width = frame.pixels.shape
            down, across = (
                _blend(np.arange(count) * self._stride * GRID_STEPS / (side - 1))
                for count, side in ((rows, height), (columns, width))
            )
            places = frame.shifts_px + np.stack(
                np.meshgrid(
                    *(np.linspace(0, side - 1, GRID_STEPS + 1, dtype=np.float32) for side in (width, height))
                ),
                -1,
            )
            self._map = (
                frame.shifts_px,
                (down @ (across @ places).reshape(GRID_STEPS + 1, -1)).reshape(rows, columns, 2),
            )
        return self._map[1]

    def _take_change(self, index: int, now: Array, new: Array) -> Window:
        """Returns the part of a tile to search, which counts as searched from now on."""
        left, top, _, _ = self._tiles[index]
        row, column = top // self._stride, left // self._stride
        x, y, width, height = cv2.boundingRect(new[row : row + self._side, column : column + self._side])
        cells = np.s_[row + y : row + y + height, column + x : column + x + width]
        self._searched[cells] = now[cells]
        # What changed may be only a corner of a tag.
        left, top, reach = left + x * self._stride, top + y * self._stride, self._reach_px
        right, bottom = left + (width - 1) * self._stride, top + (height - 1) * self._stride
        return left - reach, top - reach, right + reach, bottom + reach


def _over(image: Array, level: int) -> Array:
    return cv2.threshold(image, level, 255, cv2.THRESH_BINARY)[1]


def _blend(steps: Array) -> Array:
    """Returns the (n, GRID_STEPS + 1) weights that interpolate between a grid's points."""
    weights: Array = (1 - np.abs(steps[:, None] - np.arange(GRID_STEPS + 1))).clip(0).astype(np.float32)
    return weights
