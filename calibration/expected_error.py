"""Predicts how well a calibration should measure, over the whole of its floor."""

import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from calibration.calibration import STEEPEST_VIEW_RAD, Calibration
from calibration.camera import CameraGeometry
from calibration.placing import place, tag_corners_px
from tabletop import Piece, Placement, Pose, range_between
from tabletop.arrays import Array

_MAST_IN = 4.0
_READING_SIGMA_PX = 0.15
_SPOTS = (9, 5)
_MOST_ANCHORS = 16


@dataclass(frozen=True, eq=False)
class ExpectedError:
    """Sigmas of ranges between ships with ordinary masts, standing at spots spread over the floor."""

    typical_in: float
    """The median, for ranges from anchor to anchor."""
    worst_in: float
    """The 95th percentile."""
    by_spot_in: Array
    """(rows, columns) in the picture's layout: the median for ranges from each spot. NaN off the floor."""


def expected_error(calibration: Calibration, spots: tuple[int, int] = _SPOTS) -> ExpectedError:
    """Predicts the sigmas of ranges. `spots` are how many places to try across the picture and down it."""
    camera = calibration.camera
    pixels = spots_px(camera.size_px, spots).reshape(-1, 2)
    on_floor = _on_floor(camera, pixels)
    mast_in = ordinary_mast_in(calibration)
    # Beyond a table's edge nobody measures, so ranges are taken to the anchors.
    anchors_in = np.array([anchor.pose.point_in for anchor in calibration.anchors])
    anchors_in = anchors_in[:: math.ceil(len(anchors_in) / _MOST_ANCHORS)]
    on_anchors = _ships_at(calibration, anchors_in, mast_in)
    by_spot = np.full(len(pixels), np.nan)
    by_spot[on_floor] = [
        np.median([range_between(ship, other).sigma_in for other in on_anchors])
        for ship in _ships_at(calibration, camera.on_plane(pixels[on_floor], mast_in), mast_in)
    ]
    typical, worst = np.nanpercentile(_sigmas_in(on_anchors), [50, 95]).tolist()
    return ExpectedError(typical, worst, by_spot.reshape(spots[::-1]))


def spots_px(size_px: tuple[int, int], spots: tuple[int, int]) -> Array:
    """Returns (rows, columns, 2) pixels spread over a picture, out to a twentieth from its edges."""
    columns, rows = (np.linspace(0.05, 0.95, n) * side for n, side in zip(spots, size_px, strict=True))
    return np.stack(np.meshgrid(columns, rows), -1)


def spots_on_floor_px(camera: CameraGeometry) -> Array:
    """Returns (n, 2) pixels spread over the part of the picture in which tags can be read."""
    pixels = spots_px(camera.size_px, _SPOTS).reshape(-1, 2)
    return pixels[_on_floor(camera, pixels)]


def _on_floor(camera: CameraGeometry, pixels_px: Array) -> Array:
    rays = camera.rays(pixels_px)
    return np.flatnonzero(-rays[:, 2] > np.cos(STEEPEST_VIEW_RAD) * np.linalg.norm(rays, axis=1))


def ordinary_mast_in(calibration: Calibration) -> float:
    # A table's camera may hang lower than a floor model's mast is tall.
    return min(_MAST_IN, float(calibration.camera.position_in[2]) / 25)


def range_sigmas_in(calibration: Calibration, points_in: Array, mast_in: float) -> Array:
    """Returns the (n, n) sigmas of the ranges between ships at (n, 2) floor points. The diagonal is NaN."""
    return _sigmas_in(_ships_at(calibration, points_in, mast_in))


def long_range_sigma_in(calibration: Calibration) -> float:
    """Returns the sigma of the longest ranges across the picture, as a root mean square."""
    camera, mast_in = calibration.camera, ordinary_mast_in(calibration)
    points_in = camera.on_plane(spots_on_floor_px(camera), mast_in)
    sigmas = range_sigmas_in(
        calibration, points_in[np.linspace(0, len(points_in) - 1, 6).astype(int)], mast_in
    )
    return float(np.sqrt(np.mean(np.sort(sigmas[np.isfinite(sigmas)])[-10:] ** 2)))


def hall_sigmas_in(calibration: Calibration) -> Array:
    """Returns the sigmas of ranges between ships on every anchor, each as one of the cameras places it."""
    placed = [
        ship
        for each in calibration.cameras.values()
        for ship in _ships_at(
            each, np.array([anchor.pose.point_in for anchor in each.anchors]), ordinary_mast_in(each)
        )
    ]
    return _sigmas_in(placed)


def _ships_at(calibration: Calibration, points_in: Array, mast_in: float) -> list[Placement]:
    size_in = ordinary_mast_in(calibration) / 3
    ships = [Piece("", "marker", spot, size_in, mast_in) for spot in range(len(points_in))]
    corners = [tag_corners_px(calibration.camera, Pose(x, y, 0), size_in, mast_in) for x, y in points_in]
    return place(calibration, ships, np.array(corners), np.full(len(ships), _READING_SIGMA_PX))


def _sigmas_in(placed: list[Placement]) -> Array:
    sigmas = np.full((len(placed), len(placed)), np.nan)
    for a, b in combinations(range(len(placed)), 2):
        sigmas[a, b] = sigmas[b, a] = range_between(placed[a], placed[b]).sigma_in
    return sigmas
