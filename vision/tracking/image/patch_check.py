"""The cheapest question in tracking: does this spot still look as it did?

Every watched spot is sampled in one call and compared with its own earlier look. That costs a few
microseconds each, is blind to dimming, and notices a shift of a fraction of a pixel.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tabletop.arrays import Array
from vision.reading.patches import normalised, sample_grey

_STEPS = np.linspace(-1, 1, 14)
_GRID = np.stack(np.meshgrid(_STEPS, _STEPS), -1).reshape(-1, 2)
_TURN = np.array([[0.0, 1.0], [-1.0, 0.0]])
_ALIKE = 0.9
_NUDGE_PX = 0.4


@dataclass(frozen=True, eq=False)
class Glance:
    points_px: Array
    """(2, samples)"""
    probes: Array
    """(4, samples). Against a later patch: its likeness, then its shift across, down and round, in pixels."""
    slack_px: float


def take_glances(pixels: Array, centres_px: Array, axes_px: Array) -> list[Glance]:
    """Remembers the patches that reach (n, 2, 2) axes, as rows, each way from (n, 2) centres."""
    offsets = _GRID @ axes_px
    radii = np.sqrt((axes_px * axes_px).sum((1, 2)) / 2)
    nudges = np.zeros((len(offsets), 7, *_GRID.shape))
    nudges[:, 1, :, 0] = nudges[:, 2, :, 1] = _NUDGE_PX
    nudges[:, 3] = offsets @ _TURN * (_NUDGE_PX / radii[:, None, None])
    nudges[:, 4:] = -nudges[:, 1:4]
    points = ((centres_px[:, None] + offsets)[:, None] + nudges).astype(np.float32)
    u, v = (points[..., axis].reshape(-1, len(_GRID)) for axis in (0, 1))
    patches = normalised(sample_grey(pixels, u.copy(), v.copy()).astype(np.float32)).reshape(
        len(offsets), 7, -1
    )
    looks, slopes = patches[:, :1], (patches[:, 1:4] - patches[:, 4:]) / (2 * _NUDGE_PX)
    shifts = np.linalg.solve(slopes @ slopes.transpose(0, 2, 1) + 1e-4 * np.eye(3), slopes)
    shifts -= (shifts @ looks.transpose(0, 2, 1)) * looks
    probes = np.concatenate([looks, shifts], 1).astype(np.float32)
    return [
        Glance(points[n, 0].T.copy(), probes[n], max(0.3, float(radius) / 50))
        for n, radius in enumerate(radii)
    ]


class Glancer:
    """Checks many glances at once. They stay stacked, and only those that have changed are stacked again."""

    def __init__(self) -> None:
        self._glances: list[Glance | None] = []

    def unmoved(self, pixels: Array, glances: Sequence[Glance]) -> list[bool]:
        count = len(glances)
        if not count:
            return []
        if count > len(self._glances):
            room = count + 8
            self._glances = [None] * room
            self._points_px = np.empty((2, room, len(_GRID)), np.float32)
            self._probes, self._slacks_px = np.empty((room, 4, len(_GRID)), np.float32), np.empty(room)
        for row, glance in enumerate(glances):
            if glance is not self._glances[row]:
                self._glances[row], self._points_px[:, row] = glance, glance.points_px
                self._probes[row], self._slacks_px[row] = glance.probes, glance.slack_px
        patches = normalised(sample_grey(pixels, *self._points_px[:, :count]).astype(np.float32))
        answers = (self._probes[:count] @ patches[..., None])[..., 0]
        still = np.abs(answers[:, 1:]).max(1) < self._slacks_px[:count]
        held: list[bool] = ((answers[:, 0] > _ALIKE) & still).tolist()
        return held
