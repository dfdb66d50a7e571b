"""Tells from two photographs, taken from anywhere, whether a piece has gone from its place or is covered."""

from dataclasses import dataclass

import cv2
import numpy as np
import shapely

from calibration.camera import CameraGeometry
from calibration.placing import TAG_CORNERS
from tabletop import Piece, Pose
from tabletop.arrays import Array

_RING, _REDUCTION = 40, 4
_SAME_SHADE, _SHARE_SAME = 0.15, 0.85
_SLACK = 0.08


class Shades:
    """A photograph's greys as shares of its median, since each one is exposed afresh."""

    def __init__(self, pixels: Array, camera: CameraGeometry) -> None:
        self.camera = camera
        self._small = cv2.resize(
            pixels, None, fx=1 / _REDUCTION, fy=1 / _REDUCTION, interpolation=cv2.INTER_AREA
        )
        self._median = max(float(np.median(self._small[::4, ::4])), 1.0)

    def at(self, points_in: Array, height_in: float = 0.0) -> Array:
        """Returns the (n,) shades of (n, 2) floor points, with NaN for those outside the picture."""
        seen = self.camera.sees(points_in, height_in, _REDUCTION)
        across, down = (self.camera.project(points_in, height_in)[seen] // _REDUCTION).astype(int).T
        shades = np.full(len(points_in), np.nan)
        shades[seen] = self._small[down, across] / self._median
        return shades


@dataclass(frozen=True, eq=False)
class Surroundings:
    """A ring of floor round a piece, as it looked while the piece was there."""

    piece: Piece
    pose: Pose
    ring_in: Array
    shades: Array

    @classmethod
    def of(cls, piece: Piece, pose: Pose, picture: Shades) -> "Surroundings":
        points_in = np.vstack([_card_in(piece, pose), pose.floor_from_local(piece.outline_in)])
        rim = shapely.MultiPoint(points_in).convex_hull.buffer(piece.tag_size_in).exterior
        spots = shapely.line_interpolate_point(rim, np.arange(_RING) / _RING, normalized=True)
        ring_in = shapely.get_coordinates(spots)
        return cls(piece, pose, ring_in, picture.at(ring_in))

    def is_bare(self, picture: Shades) -> bool:
        """Nothing can cover the piece without crossing the ring, so that must look as it did."""
        ring = picture.at(self.ring_in)
        same = np.abs(ring - self.shades) <= _SAME_SHADE * self.shades
        if same.mean() < _SHARE_SAME:
            return False
        card_in = _card_in(self.piece, self.pose)
        spots_in = np.vstack(
            [card_in.mean(0) + share * (card_in - card_in.mean(0)) for share in (1, 0.75, 0.4)]
        )
        inside = picture.at(spots_in, self.piece.tag_height_in)
        darkest, brightest = ring[same].min() * (1 - _SLACK), ring[same].max() * (1 + _SLACK)
        return bool(((inside >= darkest) & (inside <= brightest)).all())


def _card_in(piece: Piece, pose: Pose) -> Array:
    """Returns four points on the tag's white margin."""
    return piece.tag_pose(pose).floor_from_local(TAG_CORNERS * piece.tag_size_in * 0.55)
