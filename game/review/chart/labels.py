"""Finds each label a place near its mark, clear of every other label and of as much ink as may be."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from game.review.chart.marks import Box, Dot, Line, Words, towards

_CELL = 1.5
_PAD = 1.0
_BEARINGS_RAD = [math.radians(degrees) for degrees in (90, 270, 0, 180, 45, 315, 135, 225, 70, 290, 110, 250)]
_LEADER_FROM = 11.0


class Lettering:
    def __init__(self, frame: Box) -> None:
        self._frame = frame
        shape = math.ceil((frame[3] - frame[1]) / _CELL) + 1, math.ceil((frame[2] - frame[0]) / _CELL) + 1
        self._ink, self._taken = np.zeros(shape), np.zeros(shape, bool)

    def note_ink(self, line: Line, weight: float = 1.0) -> None:
        """Notes a line that labels had better not cross."""
        points = np.array([*line.points, *line.points[: line.closed]])
        along = np.concatenate([[0], np.hypot(*np.diff(points, axis=0).T).cumsum()])
        steps = np.linspace(0, along[-1], min(int(along[-1] / _CELL) + 2, 5000))
        columns, rows = (
            (np.interp(steps, along, points[:, axis]) - self._frame[axis]) // _CELL for axis in (0, 1)
        )
        inside = (rows >= 0) & (columns >= 0) & (rows < self._ink.shape[0]) & (columns < self._ink.shape[1])
        self._ink[rows[inside].astype(int), columns[inside].astype(int)] += weight

    def reserve(self, box: Box) -> None:
        """Notes a box that labels must not touch."""
        self._taken[self._cells(box)] = True

    def clutter(self, box: Box) -> float:
        """Returns the ink in a box, or infinity if it leaves the frame or touches what is reserved."""
        left, top, right, bottom = self._frame
        if (
            box[0] < left
            or box[1] < top
            or box[2] > right
            or box[3] > bottom
            or self._taken[self._cells(box)].any()
        ):
            return math.inf
        return float(self._ink[self._cells(box)].sum())

    def place(
        self, words: Words, gaps: Sequence[float], most_clutter: float = math.inf
    ) -> list[Line | Words]:
        """Returns a label beside `words.at`, at one of some distances, or nothing if it has no room."""
        cost, gap, box = min(self._trials(words, gaps), key=lambda trial: trial[0] + 0.55 * trial[1])
        if cost == math.inf or cost > most_clutter:
            return []
        self.reserve(box)
        label = replace(words, at=(box[0] + _PAD, box[3] - _PAD - words.size * 0.22), align="left")
        if gap < _LEADER_FROM:
            return [label]
        end = _nearest(box, words.at)
        share = min(gaps[0] / math.dist(words.at, end), 1)
        start = words.at[0] + (end[0] - words.at[0]) * share, words.at[1] + (end[1] - words.at[1]) * share
        leader = Line([start, end], words.colour, 0.3)
        self.note_ink(leader, 4)
        return [leader, label]

    def _trials(self, words: Words, gaps: Sequence[float]) -> Iterator[tuple[float, float, Box]]:
        half_width, half_height = words.width / 2 + _PAD, words.size / 2 + _PAD
        for gap, bearing_rad in itertools.product(gaps, _BEARINGS_RAD):
            x, y = towards(words.at, bearing_rad, gap)
            # The box's nearest side or corner goes at that distance.
            x += half_width * max(-1, min(1, 1.6 * math.sin(bearing_rad)))
            y -= half_height * max(-1, min(1, 1.6 * math.cos(bearing_rad)))
            box = x - half_width, y - half_height, x + half_width, y + half_height
            cost = self.clutter(box)
            if gap >= _LEADER_FROM and cost < math.inf:
                cost += self._crossings(words.at, _nearest(box, words.at), gaps[0])
            yield cost, gap, box

    def _crossings(self, start: Dot, end: Dot, clear: float) -> float:
        """A leader through another label would seem to belong to it."""
        shares = np.linspace(min((clear + 3) / max(math.dist(start, end), 1e-6), 1), 1, 12)
        spots = ((start[0] + (end[0] - start[0]) * at, start[1] + (end[1] - start[1]) * at) for at in shares)
        return 25.0 * sum(bool(self._taken[self._cells((x, y, x, y))].any()) for x, y in spots)

    def _cells(self, box: Box) -> tuple[slice, slice]:
        left, top, right, bottom = (max(int((box[n] - self._frame[n % 2]) // _CELL), 0) for n in range(4))
        return slice(top, bottom + 1), slice(left, right + 1)


def _nearest(box: Box, to: Dot) -> Dot:
    return min(max(to[0], box[0]), box[2]), min(max(to[1], box[1]), box[3])
