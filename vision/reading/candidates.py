"""Finds the few places in a picture that could hold a tag of known size and shape.

Whatever its code, its angle and the floor behind it, a tag is a dark ring inside a bright one. Testing
that in eight directions takes a few passes of byte arithmetic, and tile edges and carpet fail it.
"""

import cv2
import numpy as np

from tabletop.arrays import Array

_DIRECTIONS = np.array([[np.cos(a), np.sin(a)] for a in np.radians([0, 180, 90, 270, 45, 135, 225, 315])])
_SMALLEST_CELL_PX = 1.45
_LEAST_SCORE = 0.1  # of the bright ring's grey level
_LEAST_GREY_STEP = 8
_MOST_SPOTS, _MOST_PER_WINDOW = 300, 40

Window = tuple[int, int, int, int]
"""Left, top, right and bottom, the last two exclusive."""


class RingTest:
    """The test for one size of tag in one part of the picture."""

    def __init__(self, pixel_from_cell: Array, cells: int) -> None:
        longest, shortest = np.linalg.svd(pixel_from_cell, compute_uv=False)
        self._halvings = max(
            0, int(np.log2(min(np.sqrt(longest * shortest), 1.2 * shortest) / _SMALLEST_CELL_PX))
        )
        self._shrink = 2**self._halvings
        reach = _DIRECTIONS @ pixel_from_cell.T / self._shrink
        # A square's border lies further out towards its corners, so aim between the two.
        self._dark = np.rint(reach * 1.16 * (cells - 1) / 2).astype(int).tolist()
        self._bright = np.rint(reach * 1.16 * (cells + 1) / 2).astype(int).tolist()
        # Wider cells need more slack for the rings' radii, and are crisp enough to pass a harder test.
        wide = shortest / self._shrink > 2.3
        self._slack = np.ones((5, 5) if wide else (3, 3), np.uint8)
        self._least_score = _LEAST_SCORE * (2 if wide else 1)
        self._apart = max(2.5, 1.2 * longest / self._shrink)
        self._pad = int(np.abs(self._bright).max()) + 1

    def centres(self, pixels: Array, window: Window) -> Array:
        """(n, 2) likely centres within a window, the likeliest first."""
        shrink, pad = self._shrink, self._pad
        left, top = window[0] - pad * shrink, window[1] - pad * shrink
        width, height = -((window[0] - window[2]) // shrink), -((window[1] - window[3]) // shrink)
        small = _crop(pixels, left, top, (width + 2 * pad) * shrink, (height + 2 * pad) * shrink)
        for _ in range(self._halvings):
            small = cv2.resize(small, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        brightest, darkest = cv2.dilate(small, self._slack), cv2.erode(small, self._slack)

        def at(image: Array, offset: list[int]) -> Array:
            x, y = pad + offset[0], pad + offset[1]
            return image[y : y + height, x : x + width]

        def excess_of(score: Array, ring: Array) -> Array:
            return cv2.addWeighted(score, 1, ring, -self._least_score, -_LEAST_GREY_STEP)

        ring, border = at(brightest, self._bright[0]), at(darkest, self._dark[0])
        step = cv2.subtract(ring, border)
        for direction in range(1, len(_DIRECTIONS)):
            outer, inner = at(brightest, self._bright[direction]), at(darkest, self._dark[direction])
            ring, border = cv2.min(ring, outer), cv2.max(border, inner)
            step = cv2.min(step, cv2.subtract(outer, inner))
            # Three directions are enough to dismiss plain floor and lone edges.
            if direction == 2 and not cv2.countNonZero(excess_of(step, ring)):
                return np.empty((0, 2))
        # Texture can step up in every direction by chance, but seldom has all its ring above all its border.
        excess = excess_of(cv2.addWeighted(step, 0.5, cv2.subtract(ring, border), 0.5, 0), ring)
        if not cv2.countNonZero(excess):
            return np.empty((0, 2))
        found = np.asarray(cv2.findNonZero(excess), np.intp).reshape(-1, 2)
        spots = _peaks(found, excess[found[:, 1], found[:, 0]].astype(float), self._apart)
        centres: Array = (spots + 0.5) * shrink - 0.5 + window[:2]
        return centres


def _peaks(spots: Array, heights: Array, apart: float) -> Array:
    """The middles of the highest hills, from (n, 2) points on them."""
    best = np.argsort(-heights)[:_MOST_SPOTS]
    places, heights = spots[best] @ np.array([1, 1j]), heights[best]
    near = np.abs(places[:, None] - places) < apart
    weights = near[~np.tril(near, -1).any(1)][:_MOST_PER_WINDOW] * heights**2
    middles = weights @ places / weights.sum(1)
    return np.column_stack([middles.real, middles.imag])


def _crop(pixels: Array, left: int, top: int, width: int, height: int) -> Array:
    """A view where it can be; past the picture's edge, the edge is repeated."""
    rows, columns = pixels.shape
    inside = pixels[max(top, 0) : top + height, max(left, 0) : left + width]
    if inside.shape == (height, width):
        return inside
    beyond = (max(-top, 0), max(top + height - rows, 0), max(-left, 0), max(left + width - columns, 0))
    return cv2.copyMakeBorder(inside, *beyond, cv2.BORDER_REPLICATE)
