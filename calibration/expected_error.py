"""How well a calibration should measure, over the whole of its floor."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from calibration.calibration import STEEPEST_VIEW_RAD, Calibration
from calibration.placing import place, tag_corners_px
from tabletop import Piece, Pose, range_between
from tabletop.arrays import Array

_MAST_IN = 4.0
_READING_SIGMA_PX = 0.15
_SPOTS = (9, 5)


@dataclass(frozen=True, eq=False)
class ExpectedError:
    """Sigmas of ranges between ships with ordinary masts, standing at spots spread over the picture."""

    typical_in: float
    """The median."""
    worst_in: float
    """The 95th percentile."""
    by_spot_in: Array
    """(rows, columns) in the picture's layout: the median for ranges from each spot. NaN off the floor."""


def expected_error(calibration: Calibration) -> ExpectedError:
    camera = calibration.camera
    columns, rows = (
        np.linspace(0.05, 0.95, n) * side for n, side in zip(_SPOTS, camera.size_px, strict=True)
    )
    pixels = np.stack(np.meshgrid(columns, rows), -1).reshape(-1, 2)
    rays = camera.rays(pixels)
    on_floor = np.flatnonzero(-rays[:, 2] > np.cos(STEEPEST_VIEW_RAD) * np.linalg.norm(rays, axis=1))
    # A table's camera may hang lower than a floor model's mast is tall.
    mast = min(_MAST_IN, float(camera.position_in[2]) / 25)
    ships = [Piece("", "marker", int(spot), mast / 3, mast) for spot in on_floor]
    corners = [
        tag_corners_px(camera, Pose(x, y, 0), mast / 3, mast)
        for x, y in camera.on_plane(pixels[on_floor], mast)
    ]
    sigmas = np.full((len(pixels), len(pixels)), np.nan)
    for a, b in combinations(
        place(calibration, ships, np.array(corners), np.full(len(ships), _READING_SIGMA_PX)), 2
    ):
        sigmas[a.tag, b.tag] = sigmas[b.tag, a.tag] = range_between(a, b).sigma_in
    by_spot = np.full(len(pixels), np.nan)
    by_spot[on_floor] = np.nanmedian(sigmas[on_floor], 1)
    typical, worst = np.nanpercentile(sigmas, [50, 95]).tolist()
    return ExpectedError(typical, worst, by_spot.reshape(_SPOTS[::-1]))
