"""Decides which parts of each frame are worth searching."""

import math
from collections import deque
from collections.abc import Sequence

import cv2
import numpy as np

from tabletop.arrays import Array
from vision.reading.outlines import Window
from vision.tracking.image.steady_frame import SteadyFrame, gain_between

_CHANGE_GREY, _SLIGHT_GREY, _INK_GREY = 22, 10, 24
_REDO_S, _SWEEP_S = 0.7, 120.0
"""The least time in which every tile is searched, as when the light changes, and the most."""
_KEEP_A_LOOK_S, _LOOKS_KEPT = 1.2, 14
_BODY_TAGS = 4.5
"""Anything solid that is this many tags wide is likely to be a person or a shadow."""
_CRISP = 0.4
"""Near such a thing, only ink that is this much darker than its paper is searched before things settle."""
_FLICKER = 0.06  # of the grey level
_BODY = np.ones((5, 5), np.uint8)
_NEAR, _ALONG_LINE = np.ones((3, 3), np.uint8), np.ones((11, 1), np.uint8)
_STAR = np.linspace(-1, 1, 17)[:, None, None] * [[1, 0], [0, 1], [0.7, 0.7], [0.7, -0.7]]
"""(17, 4, 2) points along four lines through one place, in tags' widths."""


class ChangeWatch:
    """Picks what looks new on a coarse copy, passing over moving people and the floor that they uncover.

    A slow sweep of everything else catches whatever slips between the coarse copy's samples.
    """

    def __init__(self, tiles: Sequence[Window], smallest_px: float, largest_px: float) -> None:
        """Prepares to watch some tiles for tags between two sizes."""
        self._tiles, self._reach_px = tiles, math.ceil(0.7 * largest_px)
        # A tag with its margin is a third wider than its size, so several samples fall on it.
        self.stride = max(round(smallest_px / 2), 2)
        self._tile_px = max(tiles[0][2:])
        self._columns = sum(tile[1] == 0 for tile in tiles)
        usual_px = (smallest_px + largest_px) / 2
        self._body_step = max(round(_BODY_TAGS * usual_px / self.stride / len(_BODY)), 1)
        self._star_px = np.rint(_STAR * usual_px).astype(int)
        self._searched_s = [-math.inf] * len(tiles)
        self._searched = self._settled = self._last = np.empty((0, 0), np.uint8)
        self._looked_s = self._swept = 0.0
        self._vacated: list[Window] = []
        self._looks: deque[tuple[float, Array]] = deque(maxlen=_LOOKS_KEPT)

    def windows(self, frame: SteadyFrame, followed: Sequence[tuple[Array, float]]) -> list[Window]:
        """Returns windows in steady pixels. `followed` are circles round pieces known to be moving."""
        elapsed_s, self._looked_s = abs(frame.time_s - self._looked_s), frame.time_s
        now = frame.coarse(self.stride)
        if not self._looks or abs(frame.time_s - self._looks[-1][0]) > _KEEP_A_LOOK_S:
            self._looks.append((frame.time_s, now.copy()))
        if not self._searched.size:
            self._searched, self._settled, self._last = now, now.copy(), now.copy()
            return list(self._tiles)
        gain = min(max(gain_between(now[::23, ::23], self._last[::23, ::23]), 0.4), 2.5)
        if abs(gain - 1) > 0.03:
            for earlier in (self._searched, self._settled, self._last):
                cv2.convertScaleAbs(earlier, earlier, gain)
        windows, self._vacated = self._vacated, []
        for window in windows:
            left, top, right, bottom = (max(edge, 0) // self.stride for edge in window)
            cells = np.s_[top : bottom + 1, left : right + 1]
            self._searched[cells] = self._settled[cells] = now[cells]
        (rows, columns, crowded), self._last = self._new(now, followed), now
        if len(rows):
            down, across = np.array([rows, columns]) * self.stride // self._tile_px
            tiles = down * self._columns + across
            busy = sorted(set(tiles.tolist()), key=self._searched_s.__getitem__)
            if len(busy) > (most := math.ceil(len(self._tiles) * elapsed_s / _REDO_S)):
                busy, taken = busy[:most], np.isin(tiles, busy[:most])
                rows, columns, tiles, crowded = rows[taken], columns[taken], tiles[taken], crowded[taken]
            for tile in busy:
                self._searched_s[tile] = frame.time_s
            points_px = np.column_stack([columns, rows]) * self.stride
            inked = self._inked(frame, points_px, crowded)
            done = rows[~crowded], columns[~crowded]
            self._searched[done] = now[done]
            windows += self._windows_round(points_px[inked], tiles[inked])
        first = int(self._swept)
        # The sweep can wait for a moment when there is less to do.
        self._swept += 0 if followed else len(self._tiles) * min(elapsed_s / _SWEEP_S, 1)
        return windows + [self._tiles[index % len(self._tiles)] for index in range(first, int(self._swept))]

    def looks_before(self, time_s: float) -> list[Array]:
        """Returns the last few coarse copies from before a time, or else the oldest that is kept."""
        return [look for at_s, look in self._looks if at_s <= time_s][-5:] or [self._looks[0][1]]

    def forget(self, window: Window) -> None:
        """Has a place searched afresh, so that a tag which has gone from it is noticed when it is back."""
        self._vacated.append(window)

    def _new(self, now: Array, followed: Sequence[tuple[Array, float]]) -> tuple[Array, Array, Array]:
        """Returns the rows and columns of samples that could be on a new tag, and which are in a crowd."""
        from_searched, from_settled = cv2.absdiff(now, self._searched), cv2.absdiff(now, self._settled)
        gap = cv2.min(from_searched, from_settled)
        stirring = cv2.dilate(_over(cv2.absdiff(now, self._last), _CHANGE_GREY), _NEAR)
        # What has been searched and then stayed put is the floor's new look.
        stayed = cv2.subtract(
            _over(from_settled, _SLIGHT_GREY), stirring | _over(from_searched, _SLIGHT_GREY)
        )
        cv2.copyTo(now, stayed, self._settled)
        changed = _over(gap, _CHANGE_GREY)
        places = np.flatnonzero(changed != 0)
        if not len(places):
            return places, places, places
        step, width = self._body_step, now.shape[1]
        beyond_flicker = cv2.addWeighted(gap[::step, ::step], 1, now[::step, ::step], -_FLICKER, 0)
        solid = cv2.blur(_over(beyond_flicker, _SLIGHT_GREY // 2), _BODY.shape)
        # A crowd is marked 1, and the surroundings of a moving piece 2.
        busy = cv2.dilate(_over(solid, 160) // 255, _BODY)
        for centre_px, radius_px in followed:
            centre = np.rint(centre_px / (self.stride * step)).astype(int).tolist()
            cv2.circle(busy, centre, round(radius_px / (self.stride * step)), (2,), -1)
        around = (np.arange(-1, 2)[:, None] * width + np.arange(-1, 2)).reshape(9, 1)
        greys = now.take(places + around, mode="clip")
        brightest, contrast = greys.max(0), np.ptp(greys, axis=0)
        rows, columns = np.divmod(places, width)
        marks = busy[rows // step, columns // step] & stirring.take(places)
        likely = (contrast > _INK_GREY) & ((marks == 0) | ((marks == 1) & (contrast > _CRISP * brightest)))
        # A tag changes several neighbouring samples, and noise only one.
        likely[likely] = np.count_nonzero(changed.take(places[likely] + around, mode="clip"), 0) >= 2
        return rows[likely], columns[likely], marks[likely] == 1

    def _inked(self, frame: SteadyFrame, points_px: Array, crowded: Array) -> Array:
        """Says which points have something dark between two lights, along most lines through them.

        Every tag has, and the edge of a person, a hull or a shadow has not.
        """
        if not len(points_px):
            return crowded
        flat = (1, frame.pixels.shape[1])
        places = np.rint(points_px + frame.shift_px(points_px)).astype(int) @ flat
        greys = frame.pixels.take((self._star_px @ flat)[..., None] + places, mode="clip")
        dips = cv2.morphologyEx(greys.reshape(len(greys), -1), cv2.MORPH_BLACKHAT, _ALONG_LINE)
        # Near either end of a line, a mere step would count as a dip.
        dips = dips[len(_ALONG_LINE) // 2 : -(len(_ALONG_LINE) // 2)]
        least = np.maximum(_CRISP * greys.max(0) * crowded, _INK_GREY)
        inked: Array = np.count_nonzero(dips.max(0).reshape(4, -1) > least, 0) >= 3
        return inked

    def _windows_round(self, points_px: Array, tiles: Array) -> list[Window]:
        """Returns one for each tile. What changed may be only a corner of a tag."""
        boxes: dict[int, Window] = {}
        for tile, (x, y) in zip(tiles.tolist(), points_px.tolist(), strict=True):
            left, top, right, bottom = boxes.get(tile, (x, y, x, y))
            boxes[tile] = min(left, x), min(top, y), max(right, x), max(bottom, y)
        by = self._reach_px
        return [(left - by, top - by, right + by, bottom + by) for left, top, right, bottom in boxes.values()]


def _over(image: Array, level: int) -> Array:
    return cv2.threshold(image, level, 255, cv2.THRESH_BINARY)[1]
