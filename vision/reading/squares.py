"""Finds the place and angle of a black square in its white margin, near a candidate's centre."""

from functools import cache

import numpy as np

from tabletop.arrays import Array
from vision.reading.codebook import soft_step
from vision.reading.patches import grid, normalised, sample_grey, sample_maps, turns

_SHIFTS = np.linspace(-1.35, 1.35, 7)  # cells
_ANGLES = np.radians(np.arange(0, 90, 9))
_BLUR = 0.4


@cache
def _templates(cells: int) -> tuple[Array, Array, Array, Array]:
    """The sampling steps, and for every shift and angle a warp, its template and the template's mask."""
    steps = grid(cells / 2 + 2.2, 1.8)
    warps = np.repeat(turns(_ANGLES), len(_SHIFTS) ** 2, 0)
    warps[:, :2, 2] = np.tile(np.stack(np.meshgrid(_SHIFTS, _SHIFTS), -1).reshape(-1, 2), (len(_ANGLES), 1))
    x, y = sample_maps(np.linalg.inv(warps), steps)
    outside = (np.maximum(np.abs(x), np.abs(y)) - cells / 2).reshape(len(warps), -1)
    # Only the border and the margin are the same on every tag and every floor.
    masks = (np.abs(outside) < 0.8).astype(np.float32)
    masks /= masks.sum(1, keepdims=True)
    edge = soft_step(outside / _BLUR)
    edge -= (edge * masks).sum(1, keepdims=True)
    templates = edge * masks / np.sqrt((edge * edge * masks).sum(1, keepdims=True))
    return steps, warps, np.ascontiguousarray(templates.T), np.ascontiguousarray(masks.T)


def find_squares(pixels: Array, guesses: Array, cells: int) -> tuple[Array, Array]:
    """From n warps of the right size and shape, at any angle: better warps, and their correlations."""
    steps, warps, templates, masks = _templates(cells)
    patches = normalised(
        sample_grey(pixels, *sample_maps(guesses, steps)).reshape(len(guesses), -1).astype(np.float32)
    )
    spread = (patches * patches) @ masks - (patches @ masks) ** 2
    scores = (patches @ templates) / np.sqrt(np.maximum(spread, 1e-5))
    return guesses @ warps[scores.argmax(1)], scores.max(1)
