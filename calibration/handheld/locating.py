"""Solves a hand-held picture's camera from the surveyed anchors that it shows, whatever its lens."""

import math
from dataclasses import dataclass, replace

import numpy as np

from calibration.calibration import Calibration
from calibration.camera import PARAMETERS
from calibration.handheld.bundle import SHEET, AnchorView, Bundle, rough_camera, sheet_corners_in
from calibration.handheld.survey import FEWEST_ANCHORS, POOREST_FIT
from calibration.solver.error_modes import error_modes
from calibration.solver.resection import anchor_corners_in
from tabletop.arrays import Array

_LEAST_PLACE_IN, _LEAST_HEIGHT_IN = 0.008, 0.015
_FEW_ANCHORS = {3: (1.4, 3.0), 4: (3.0, 1.8)}
"""By their count, the poorest fit that is taken and the factor on its errors.

A lens can be found to suit a few anchors even if one of them has been nudged.
"""


@dataclass(frozen=True, eq=False)
class Located:
    calibration: Calibration
    """With this picture's camera. Its errors are the survey's, and after them this picture's own."""
    agreeing: frozenset[int]


def locate(calibration: Calibration, view: AnchorView) -> Located | None:
    """Returns None if the anchors in a view are not where the calibration has them."""
    anchors = [anchor for anchor in calibration.hall_anchors if anchor.tag in view.corners_px]
    tags, sizes_in = [anchor.tag for anchor in anchors], np.array([anchor.size_in for anchor in anchors])
    points_in, ground = np.array([anchor.pose.point_in for anchor in anchors]), calibration.ground
    believed = np.column_stack(
        [points_in, [each.pose.heading_rad for each in anchors], ground.height_in(points_in)]
    )
    camera = calibration.camera
    read_in = calibration.corner_sigma_px * camera.position_in[2] / camera.focal_px
    place_in = np.full(len(tags), math.hypot(_LEAST_PLACE_IN, read_in, calibration.leftover_in))
    heights_in = np.hypot(_LEAST_HEIGHT_IN, ground.unknown_in(points_in))
    sigmas = np.column_stack([place_in, place_in, place_in / sizes_in, heights_in])
    start = rough_camera(view, dict(zip(tags, sheet_corners_in(believed, sizes_in), strict=True)))
    bundle = Bundle([view], tags, sizes_in, believed, sigmas)
    fit = bundle.solve_without_strays(np.concatenate([start, believed.ravel()]), FEWEST_ANCHORS)
    found = fit.bundle.camera(fit.unknowns, 0)
    agreeing = fit.bundle.views[0].corners_px
    poorest, widening = _FEW_ANCHORS.get(len(agreeing), (POOREST_FIT, 1.0))
    if not (fit.misfit < poorest and found.position_in[2] > 0 and found.focal_px > 0):
        return None
    # The camera follows wherever the survey put the anchors wrongly.
    gain = fit.covariance[:PARAMETERS, PARAMETERS:] / sigmas.ravel() ** 2
    carried = gain @ _survey_errors(calibration, tags).reshape(SHEET * len(tags), -1)
    own = error_modes(fit.covariance[:PARAMETERS, :PARAMETERS]) * max(fit.misfit, 1) * widening
    here = replace(
        calibration,
        camera=found,
        error_modes=np.hstack([carried, own]),
        ground=replace(ground, error_modes=np.pad(ground.error_modes, ((0, 0), (0, PARAMETERS)))),
        anchors=tuple(
            replace(each, corners_px=agreeing[each.tag]) for each in anchors if each.tag in agreeing
        ),
        corner_sigma_px=0.3 * max(fit.misfit, 1),
        further={},
        handheld=False,
    )
    return Located(here, frozenset(agreeing))


def _survey_errors(calibration: Calibration, tags: list[int]) -> Array:
    """Returns the (n, SHEET, k) shift of each anchor, for one sigma of each of the survey's errors."""
    errors: dict[int, Array] = {}
    for each in calibration.cameras.values():
        corners_in, levels_in = anchor_corners_in(each)
        corners_px = np.array([anchor.corners_px for anchor in each.anchors])
        shifts = each.shared_errors_in(corners_px.reshape(-1, 2), levels_in.repeat(4)).reshape(
            len(corners_in), 4, 2, -1
        )
        east, north = (corners_in - corners_in.mean(1, keepdims=True)).transpose(2, 0, 1)[..., None]
        turns = (north * shifts[:, :, 0] - east * shifts[:, :, 1]).sum(1) / (east**2 + north**2).sum(1)
        rises = each.ground.weights(corners_in.mean(1)) @ each.ground.error_modes
        sheets = np.concatenate([shifts.mean(1), turns[:, None], rises[:, None]], 1)
        errors = dict(zip((anchor.tag for anchor in each.anchors), sheets, strict=True)) | errors
    return np.array([errors[tag] for tag in tags])
