"""Compares small patches of a frame with their earlier look, so that a resting tag is not read again.

Every patch is sampled in one call. That costs a few microseconds each, is blind to dimming, and measures a
shift of a fraction of a pixel.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tabletop.arrays import Array
from vision.reading.patches import normalised, sample_grey

_STEPS = np.linspace(-1, 1, 14)
_GRID = np.stack(np.meshgrid(_STEPS, _STEPS)).reshape(2, -1).astype(np.float32)
_NUDGE_PX = 0.4
_ALIKE = 0.9
_TURN_SLACK = 0.01  # radians


@dataclass(frozen=True, eq=False)
class Patch:
    centre_px: Array
    """In steady pixels, as are the points."""
    points_px: Array
    """(2, samples)"""
    probes: Array
    """(4, samples). Against a later look: its likeness, then its shift across, down and round, in pixels."""
    slack_px: Array
    """(3,) the least of each shift that counts as a movement."""


def take_patches(pixels: Array, centres_px: Array, axes_px: Array, shifts_px: Array) -> list[Patch]:
    """Remembers what lies within (n, 2, 2) axes, as columns, of (n, 2) steady centres that are so shifted."""
    count, offsets = len(centres_px), axes_px.astype(np.float32) @ _GRID
    radii = np.sqrt((axes_px * axes_px).sum((1, 2)) / 2)
    nudges = np.zeros((count, 7, *_GRID.shape), np.float32)
    nudges[:, 1, 0] = nudges[:, 2, 1] = _NUDGE_PX
    nudges[:, 3] = offsets[:, ::-1] * (np.array([[-_NUDGE_PX], [_NUDGE_PX]]) / radii[:, None, None])
    nudges[:, 4:] = -nudges[:, 1:4]
    points = offsets + centres_px[..., None].astype(np.float32)
    nudges += (points + shifts_px[..., None])[:, None]
    u, v = nudges.transpose(2, 0, 1, 3).reshape(2, count * 7, -1)
    patches = normalised(sample_grey(pixels, u, v).astype(np.float32)).reshape(count, 7, -1)
    looks, slopes = patches[:, :1], (patches[:, 4:] - patches[:, 1:4]) / (2 * _NUDGE_PX)
    shifts = np.linalg.solve(slopes @ slopes.transpose(0, 2, 1) + 1e-4 * np.eye(3, dtype=np.float32), slopes)
    shifts -= (shifts @ looks.transpose(0, 2, 1)) * looks
    probes = np.concatenate([looks, shifts], 1)
    slacks = np.maximum(radii[:, None] * (0.02, 0.02, _TURN_SLACK), (0.3, 0.3, 0.14))
    return list(map(Patch, centres_px, points, probes, slacks))


class PatchChecker:
    """Checks many patches at once. They stay stacked, and only those that have changed are stacked again."""

    def __init__(self) -> None:
        self._patches: list[Patch | None] = []
        self._count = 0

    def watch(self, patches: Sequence[Patch]) -> None:
        self._count = len(patches)
        if self._count >= len(self._patches):
            room = self._count + 8
            self._patches = [None] * room
            self._points_px = np.empty((2, room, _GRID.shape[1]), np.float32)
            self._probes = np.full((room, 5, _GRID.shape[1]), 1 / len(_STEPS), np.float32)
            self._centres_px, self._slacks_px, self._spreads = (np.empty((room, n)) for n in (2, 3, 3))
        for row, patch in enumerate(patches):
            if patch is not self._patches[row]:
                self._patches[row], self._points_px[:, row] = patch, patch.points_px
                self._probes[row, :4], self._slacks_px[row] = patch.probes, patch.slack_px
                self._centres_px[row] = patch.centre_px
                self._spreads[row] = (
                    np.einsum("ij,ij->i", patch.probes[1:], patch.probes[1:]) / _GRID.shape[1]
                )

    @property
    def centres_px(self) -> Array:
        return self._centres_px[: self._count]

    def compare(self, pixels: Array, shifts_px: Array) -> Array:
        """Returns each patch's (n, 4) likeness and further shifts, when looked for at (n, 2) shifts."""
        u, v = self._points_px[:, : self._count] + shifts_px.T[..., None].astype(np.float32)
        looks = sample_grey(pixels, u, v).astype(np.float32)[..., None]
        answers = (self._probes[: self._count] @ looks)[..., 0]
        # Each probe adds up to zero, so scaling the answers is as good as normalising the looks, and quicker.
        spreads2 = (looks.transpose(0, 2, 1) @ looks)[:, 0] - answers[:, 4:] ** 2
        scaled: Array = answers[:, :4] / np.sqrt(np.maximum(spreads2, 100))
        return scaled

    def unmoved(self, pixels: Array, shifts_px: Array) -> list[bool]:
        answers = self.compare(pixels, shifts_px)
        # Four sigmas of the noise that the likeness shows, which is more in a dim hall.
        noise2 = 32 * (1 - answers[:, :1]) * self._spreads[: self._count]
        still = (answers[:, 1:] ** 2 < np.maximum(self._slacks_px[: self._count] ** 2, noise2)).all(1)
        held: list[bool] = ((answers[:, 0] > _ALIKE) & still).tolist()
        return held
