"""Tells a piece that has been taken away from one that is only covered."""

from collections import deque

import cv2
import numpy as np

from calibration.camera import CameraGeometry
from calibration.placing import TAG_CORNERS
from tabletop import Piece, Pose
from tabletop.arrays import Array
from vision.reading.patches import sample_grey

_RING = 40
_CLEAR_OF_PIECE = 1.0  # tag sizes
_NOISE_GREY = 5.0
_DEEPEST_SHADOW = 1.4
_SLACK_GREY, _SLACK = 6.0, 0.06


class Berth:
    """A resting piece's place, with a close ring of floor around it.

    Nothing can cover the piece without crossing the ring. So if the ring looks as it did and what lies
    inside looks like more of it, the piece has gone.
    """

    def __init__(self, camera: CameraGeometry, piece: Piece, pose: Pose) -> None:
        card = piece.tag_pose(pose).floor_from_local(TAG_CORNERS * piece.tag_size_in * 0.55)
        outline = pose.floor_from_local(piece.outline_in)
        points = camera.project(
            np.vstack([card, outline]), np.repeat([piece.tag_height_in, 0], [4, len(outline)])
        )
        card_px, outline_px = points[:4], points[4:]
        rim = cv2.convexHull(points.astype(np.float32)).reshape(-1, 2) @ np.array([1, 1j])
        sides = np.roll(rim, -1) - rim
        ends = np.abs(sides).cumsum()
        along = (np.arange(_RING) + 0.5) * ends[-1] / _RING
        side = np.searchsorted(ends, along)
        direction = sides[side] / np.abs(sides[side])
        gap_px = _CLEAR_OF_PIECE * np.linalg.norm(card_px[0] - card_px[2]) / 1.55
        ring = np.roll(rim, -1)[side] + direction * (along - ends[side] - 1j * gap_px)
        keel = np.linspace(outline_px[0], outline_px[2:4].mean(0), 8)[1:-1]
        inside = np.vstack([card_px, (card_px + card_px.mean(0)) / 2, keel])
        self._u = np.concatenate([ring.real, inside[:, 0]]).astype(np.float32)[None]
        self._v = np.concatenate([ring.imag, inside[:, 1]]).astype(np.float32)[None]
        # The latest look may already show the hand that came to take the piece.
        self._looks: deque[Array] = deque(maxlen=3)

    def remember(self, pixels: Array) -> None:
        """Call now and then while the piece is in view."""
        self._looks.append(self._look(pixels)[:_RING])

    def is_clear(self, pixels: Array) -> bool:
        """Whether nothing much larger than a dowel has come near."""
        return bool(self._unchanged(self._look(pixels)).sum() >= _RING - 3)

    def is_vacant(self, pixels: Array) -> bool:
        look = self._look(pixels)
        floor, inside = look[:_RING][self._unchanged(look)], look[_RING:]
        # The piece's own shadow leaves with it, which brightens one side of the ring.
        unshaded = self._unchanged(look, brightening=_DEEPEST_SHADOW)
        if unshaded.sum() < _RING - 2:
            return False
        # A cover of the floor's own shade still lacks its grain, so most of the ring must match closely.
        if (np.abs(np.array(self._looks) - look[:_RING]).min(0) <= _NOISE_GREY).sum() < 0.6 * _RING:
            return False
        darkest, brightest = (
            floor.min() * (1 - _SLACK) - _SLACK_GREY,
            floor.max() * (1 + _SLACK) + _SLACK_GREY,
        )
        return bool(((inside < darkest) | (inside > brightest)).sum() <= 3)

    def _look(self, pixels: Array) -> Array:
        look: Array = sample_grey(pixels, self._u, self._v)[0].astype(np.float32)
        return look

    def _unchanged(self, look: Array, brightening: float = 1.0) -> Array:
        ring, before = look[:_RING], np.array(self._looks)
        slack = _SLACK_GREY + _SLACK * ring
        same: Array = ((ring > before - slack) & (ring < before * brightening + slack)).any(0)
        return same
