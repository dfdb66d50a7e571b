"""Finds a moving tag again by its own earlier look, which costs a fraction of searching and reading."""

import cv2
import numpy as np

from tabletop.arrays import Array
from vision.reading.sightings import Sighting

_SQUARE = np.array([[-1, -1, 1], [1, -1, 1], [1, 1, 1], [-1, 1, 1]])
_AFFINE_FROM_CORNERS = _SQUARE / 4
_REACH = 1.15  # of half a side, which is into the white margin
_ROUGH, _FINE = 11, 22  # samples across a template
_FINE_CORNERS = np.column_stack([_SQUARE[:, :2] * _FINE / 2 / _REACH + (_FINE - 1) / 2, np.ones(4)])
_LEAST_ROUGH, _LEAST_FINE = 0.55, 0.93
_UNTIL = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 10, 2e-3)
_INVERSE = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP


class Template:
    """A tag's picture, upright and square, as it was when it was last read in full."""

    def __init__(self, pixels: Array, sighting: Sighting, corners_px: Array) -> None:
        """Cuts out a sighted tag, whose corners in these pixels are given."""
        self._tag, self._sigma_px = sighting.tag, 1.5 * sighting.sigma_px
        frame = corners_px.T @ _AFFINE_FROM_CORNERS
        self._rough, self._fine = (_cut(pixels, frame, side, 0)[0] for side in (_ROUGH, _FINE))

    def find(self, pixels: Array, corners_px: Array, reach: float) -> Sighting | None:
        """Returns where the like is, if it lies within so many tags' widths of these (4, 2) corners."""
        frame = corners_px.T @ _AFFINE_FROM_CORNERS
        around, to_pixel = _cut(pixels, frame, _ROUGH, round(reach * _ROUGH / _REACH))
        _, best, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(around, self._rough, cv2.TM_CCOEFF_NORMED))
        if best < _LEAST_ROUGH:
            return None
        frame[:, 2] = to_pixel @ (x + (_ROUGH - 1) / 2, y + (_ROUGH - 1) / 2, 1)
        rim = _FINE // 4
        around, to_pixel = _cut(pixels, frame, _FINE, rim)
        start = np.array([[1, 0, rim], [0, 1, rim]], np.float32)
        try:
            best, warp = cv2.findTransformECC(self._fine, around, start, cv2.MOTION_AFFINE, _UNTIL, None, 1)  # type: ignore[call-overload]
        except cv2.error:
            # This is how OpenCV says that the two are unlike.
            return None
        if best < _LEAST_FINE:
            return None
        found_px = _FINE_CORNERS @ warp.T @ to_pixel[:, :2].T + to_pixel[:, 2]
        inside = found_px.min() > 0 and (found_px.max(0) < np.array(pixels.shape[::-1]) - 1).all()
        return Sighting(self._tag, found_px, self._sigma_px) if inside else None


def _cut(pixels: Array, frame: Array, side: int, rim: int) -> tuple[Array, Array]:
    """Returns a tag `side` samples across, with a rim of its surroundings, and the (2, 3) map to pixels."""
    step, whole = 2 * _REACH / side, side + 2 * rim
    first = (1 - whole) / 2 * step
    to_pixel = frame @ ((step, 0, first), (0, step, first), (0, 0, 1))
    return cv2.warpAffine(pixels, to_pixel, (whole, whole), None, _INVERSE, cv2.BORDER_REPLICATE), to_pixel
