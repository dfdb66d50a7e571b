"""Checks a calibration against a fresh tape, and a mast's height against an anchor."""

import math
from dataclasses import dataclass

import numpy as np

from calibration.calibration import Calibration
from tabletop import InputError
from tabletop.arrays import Array

_TAPE_SIGMA_IN = 1 / 16
_STANDING_SIGMA = 0.012
"""How well a mast is centred on an anchor by eye, as a share of the anchor's size."""
_LEAST_STANDING_SIGMA_IN = 0.03
LEAST_SLANT = 0.45
"""An anchor's distance from under the camera, over the camera's height. Nearer in, height barely shows."""


@dataclass(frozen=True)
class Comparison:
    measured_in: float
    sigma_in: float
    """Of the difference from what the referee found by hand."""

    def agrees_with(self, by_hand_in: float) -> bool:
        return abs(by_hand_in - self.measured_in) <= 3 * self.sigma_in


def span(calibration: Calibration, from_tag: int, to_tag: int) -> Comparison:
    """Returns the distance between two anchors' centres, as the camera measures it."""
    seen = {
        anchor.tag: (each, anchor.corners_px)
        for each in calibration.cameras.values()
        for anchor in each.anchors
    }
    if from_tag == to_tag or not {from_tag, to_tag} <= seen.keys():
        raise InputError("Choose two different anchors that the camera has found.")
    start, end = (own.on_floor(corners_px).mean(0) for own, corners_px in (seen[from_tag], seen[to_tag]))
    errors = [
        own.shared_errors_in(corners_px.mean(0)[None], 0)[0]
        for own, corners_px in (seen[from_tag], seen[to_tag])
    ]
    length_in = math.dist(start, end)
    sigma_in = np.linalg.norm((end - start) / length_in @ (errors[1] - errors[0]))
    return Comparison(length_in, math.hypot(sigma_in, _TAPE_SIGMA_IN, 1.41 * calibration.leftover_in))


def far_anchors(calibration: Calibration) -> list[int]:
    """Returns the anchors on which a mast can be measured, the best first."""
    slants = {anchor.tag: _slant(calibration, anchor.pose.point_in) for anchor in calibration.anchors}
    return sorted((tag for tag in slants if slants[tag] >= LEAST_SLANT), key=lambda tag: -slants[tag])


def mast_on_anchor(calibration: Calibration, corners_px: Array) -> tuple[int, Comparison] | None:
    """Returns the far anchor under a tag with these (4, 2) corners, if any, and the tag's height."""
    eye, far = calibration.camera.position_in, far_anchors(calibration)
    shadow = calibration.camera.on_plane(corners_px).mean(0) - eye[:2]
    reach_in = float(np.linalg.norm(shadow))
    found = []
    for anchor in (anchor for anchor in calibration.anchors if anchor.tag in far):
        out = anchor.pose.point_in - eye[:2]
        ground_in = calibration.ground.height_in(anchor.pose.point_in)
        height_in = eye[2] * (1 - out @ shadow / reach_in**2) - ground_in
        beside_in = abs(out[0] * shadow[1] - out[1] * shadow[0]) / reach_in
        standing_in = max(_STANDING_SIGMA * anchor.size_in, _LEAST_STANDING_SIGMA_IN)
        sigma_in = standing_in / _slant(calibration, anchor.pose.point_in)
        if beside_in < 5 * standing_in and -3 * sigma_in < height_in < eye[2] / 6:
            found.append((anchor.tag, Comparison(max(float(height_in), 0), sigma_in)))
    return min(found, key=lambda each: each[1].measured_in, default=None)


def _slant(calibration: Calibration, point_in: Array) -> float:
    eye = calibration.camera.position_in
    return math.dist(point_in, eye[:2]) / float(eye[2])
