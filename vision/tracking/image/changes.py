"""Decides which parts of each frame are worth searching."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from tabletop.arrays import Array
from vision.reading.outlines import Window
from vision.tracking.image.steady_frame import SteadyFrame, gain_between

_CHANGE_GREY, _SLIGHT_GREY, _INK_GREY = 22, 10, 24
_REDO_S, _SWEEP_S = 0.7, 120.0
"""The least time in which every tile is searched, as when the light changes, and the most."""
_BODY_TAGS = 4.5
"""Anything solid that is this many tags wide is a person or a shadow, and no piece."""
_BODY_STEP = 3  # coarse samples
_NEAR, _ALONG_LINE = np.ones((3, 3), np.uint8), np.ones((11, 1), np.uint8)
_STAR = np.linspace(-1, 1, 17)[:, None, None] * [[1, 0], [0, 1], [0.7, 0.7], [0.7, -0.7]]
"""(17, 4, 2) points along four lines through one place, in tags' widths."""


class ChangeWatch:
    """Picks what looks new on a coarse copy, passing over moving people and the floor that they uncover.

    A slow sweep of everything else catches whatever slips between the coarse copy's samples.
    """

    def __init__(self, tiles: Sequence[Window], smallest_px: float, largest_px: float) -> None:
        """The sizes are those of the tags to be found."""
        self._tiles, self._reach_px = tiles, math.ceil(0.7 * largest_px)
        # A tag with its margin is a third wider than its size, so several samples fall on it.
        self._stride = max(round(smallest_px / 2), 2)
        self._tile_px = max(tiles[0][2:])
        self._columns = sum(tile[1] == 0 for tile in tiles)
        usual_px = (smallest_px + largest_px) / 2
        self._body = np.ones((round(_BODY_TAGS * usual_px / self._stride / _BODY_STEP) | 1,) * 2, np.uint8)
        self._star_px = np.rint(_STAR * usual_px).astype(int)
        self._searched_s = [-math.inf] * len(tiles)
        self._searched = self._settled = self._last = np.empty((0, 0), np.uint8)
        self._looked_s = self._swept = 0.0
        self._vacated: list[Window] = []

    def windows(self, frame: SteadyFrame, followed: Sequence[tuple[Array, float]]) -> list[Window]:
        """Returns windows in steady pixels. `followed` are circles round pieces known to be moving."""
        elapsed_s, self._looked_s = abs(frame.time_s - self._looked_s), frame.time_s
        now = frame.coarse(self._stride)
        if not self._searched.size:
            self._searched, self._settled, self._last = now, now.copy(), now.copy()
            return list(self._tiles)
        gain = min(max(gain_between(now[::23, ::23], self._last[::23, ::23]), 0.4), 2.5)
        if abs(gain - 1) > 0.03:
            for earlier in (self._searched, self._settled, self._last):
                cv2.convertScaleAbs(earlier, earlier, gain)
        windows, self._vacated = self._vacated, []
        for window in windows:
            left, top, right, bottom = (max(edge, 0) // self._stride for edge in window)
            cells = np.s_[top : bottom + 1, left : right + 1]
            self._searched[cells] = self._settled[cells] = now[cells]
        (rows, columns), self._last = self._new(now, followed), now
        if len(rows):
            down, across = np.array([rows, columns]) * self._stride // self._tile_px
            tiles = down * self._columns + across
            busy = sorted(set(tiles.tolist()), key=self._searched_s.__getitem__)
            if len(busy) > (most := math.ceil(len(self._tiles) * elapsed_s / _REDO_S)):
                busy = busy[:most]
                rows, columns, tiles = np.array([rows, columns, tiles])[:, np.isin(tiles, busy)]
            for tile in busy:
                self._searched_s[tile] = frame.time_s
            self._searched[rows, columns] = now[rows, columns]
            windows += self._round_ink(frame, np.column_stack([columns, rows]) * self._stride, tiles)
        first = int(self._swept)
        # The sweep can wait for a moment when there is less to do.
        self._swept += 0 if followed else len(self._tiles) * min(elapsed_s / _SWEEP_S, 1)
        return windows + [self._tiles[index % len(self._tiles)] for index in range(first, int(self._swept))]

    def forget(self, window: Window) -> None:
        """Has a place searched afresh, so that a tag which has gone from it is noticed when it is back."""
        self._vacated.append(window)

    def _new(self, now: Array, followed: Sequence[tuple[Array, float]]) -> tuple[Array, Array]:
        """Returns the rows and columns of the samples that could be on a tag not yet searched for."""
        from_searched, from_settled = cv2.absdiff(now, self._searched), cv2.absdiff(now, self._settled)
        gap = cv2.min(from_searched, from_settled)
        stirring = cv2.dilate(_over(cv2.absdiff(now, self._last), _CHANGE_GREY), _NEAR)
        # What has been searched and then stayed put is the floor's new look.
        stayed = cv2.subtract(
            _over(from_settled, _SLIGHT_GREY), stirring | _over(from_searched, _SLIGHT_GREY)
        )
        cv2.copyTo(now, stayed, self._settled)
        changed = _over(gap, _CHANGE_GREY)
        rows, columns = np.divmod(places := np.flatnonzero(changed != 0), now.shape[1])
        if not len(places):
            return rows, columns
        solid = cv2.blur(_over(gap[::_BODY_STEP, ::_BODY_STEP], _SLIGHT_GREY), self._body.shape)
        crowd, step_px = cv2.dilate(_over(solid, 150), self._body), self._stride * _BODY_STEP
        for centre_px, radius_px in followed:
            cv2.circle(
                crowd,
                np.rint(centre_px / step_px).astype(int).tolist(),
                round(radius_px / step_px),
                (255,),
                -1,
            )
        places = places[(crowd[rows // _BODY_STEP, columns // _BODY_STEP] & stirring.take(places)) == 0]
        # A tag changes several neighbouring samples, and noise only one.
        around = (np.arange(-1, 2)[:, None] * now.shape[1] + np.arange(-1, 2)).reshape(9, 1)
        places = places[np.count_nonzero(changed.take(places + around, mode="clip"), 0) >= 2]
        greys = now.take(places + around, mode="clip")
        places = places[greys.max(0) - greys.min(0) > _INK_GREY]
        return np.divmod(places, now.shape[1])

    def _round_ink(self, frame: SteadyFrame, points_px: Array, tiles: Array) -> list[Window]:
        """Returns a window in each tile, round those points that have something dark between two lights.

        Every tag has, and the edge of a person, a hull or a shadow has not.
        """
        if not len(tiles):
            return []
        flat = (1, frame.pixels.shape[1])
        places = np.rint(points_px + frame.shift_px(points_px)).astype(int) @ flat
        greys = frame.pixels.take((self._star_px @ flat)[..., None] + places, mode="clip")
        dips = cv2.morphologyEx(greys.reshape(len(greys), -1), cv2.MORPH_BLACKHAT, _ALONG_LINE)
        inked = np.count_nonzero(dips.max(0).reshape(4, -1) > _INK_GREY, 0) >= 3
        boxes: dict[int, Window] = {}
        for tile, (x, y) in zip(tiles[inked].tolist(), points_px[inked].tolist(), strict=True):
            left, top, right, bottom = boxes.get(tile, (x, y, x, y))
            boxes[tile] = min(left, x), min(top, y), max(right, x), max(bottom, y)
        # What changed may be only a corner of a tag.
        reach = self._reach_px
        return [
            (left - reach, top - reach, right + reach, bottom + reach)
            for left, top, right, bottom in boxes.values()
        ]


def _over(image: Array, level: int) -> Array:
    return cv2.threshold(image, level, 255, cv2.THRESH_BINARY)[1]
