"""Finds the few places in a picture that could hold a tag of known size and shape.

Whatever its code, its angle and the floor behind it, a tag is a dark ring inside a bright one. Testing
that in eight directions takes a few passes of byte arithmetic, and tile edges and carpet fail it.
"""

import cv2
import numpy as np

from tabletop.arrays import Array

_DIRECTIONS = np.array([[np.cos(angle), np.sin(angle)] for angle in np.arange(8) * np.pi / 4])
_SMALLEST_CELL_PX = 1.45
_LEAST_SCORE = 0.09  # of the bright ring's grey level
_LEAST_GREY_STEP = 8
_MOST_PER_WINDOW = 24
_THREE = np.ones((3, 3), np.uint8)
_FIVE = np.ones((5, 5), np.uint8)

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
        self._pad = int(np.abs(self._bright).max()) + 1

    def centres(self, pixels: Array, window: Window) -> Array:
        """(n, 2) likely centres within a window, the likeliest first."""
        shrink, pad = self._shrink, self._pad
        left, top = window[0] - pad * shrink, window[1] - pad * shrink
        width, height = -((window[0] - window[2]) // shrink), -((window[1] - window[3]) // shrink)
        small = _crop(pixels, left, top, (width + 2 * pad) * shrink, (height + 2 * pad) * shrink)
        for _ in range(self._halvings):
            small = cv2.resize(small, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        brightest, darkest = cv2.dilate(small, _THREE), cv2.erode(small, _THREE)

        def at(image: Array, offset: list[int]) -> Array:
            x, y = pad + offset[0], pad + offset[1]
            return image[y : y + height, x : x + width]

        ring = at(brightest, self._bright[0])
        step = cv2.subtract(ring, at(darkest, self._dark[0]))
        for bright, dark in zip(self._bright[1:], self._dark[1:], strict=True):
            ring = cv2.min(ring, at(brightest, bright))
            step = cv2.min(step, cv2.subtract(at(brightest, bright), at(darkest, dark)))
        excess = cv2.addWeighted(step, 1, ring, -_LEAST_SCORE, -_LEAST_GREY_STEP)
        if not cv2.countNonZero(excess):
            return np.empty((0, 2))
        smooth = cv2.blur(excess, (3, 3))
        peaks = cv2.findNonZero(
            cv2.compare(smooth, cv2.max(cv2.dilate(smooth, _FIVE), np.ones(1)), cv2.CMP_GE)
        )
        if peaks is None:
            return np.empty((0, 2))
        spots = peaks.reshape(-1, 2)
        best = np.argsort(-(smooth[spots[:, 1], spots[:, 0]] / (ring[spots[:, 1], spots[:, 0]] + 16.0)))
        centres: Array = (spots[best[:_MOST_PER_WINDOW]] + 0.5) * shrink - 0.5 + window[:2]
        return centres


def _crop(pixels: Array, left: int, top: int, width: int, height: int) -> Array:
    """A view where it can be; past the picture's edge, the edge is repeated."""
    rows, columns = pixels.shape
    inside = pixels[max(top, 0) : top + height, max(left, 0) : left + width]
    if inside.shape == (height, width):
        return inside
    beyond = (max(-top, 0), max(top + height - rows, 0), max(-left, 0), max(left + width - columns, 0))
    return cv2.copyMakeBorder(inside, *beyond, cv2.BORDER_REPLICATE)
