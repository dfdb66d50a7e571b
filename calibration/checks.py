"""Checks a calibration against a fresh tape, and its lens against a raised anchor."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from calibration.calibration import Calibration
from calibration.camera import POSITION
from calibration.placing import size_sigmas, tag_poses
from tabletop import InputError
from tabletop.arrays import Array
from tabletop.lengths import LengthLimits

RAISED_HEIGHT = LengthLimits(1, 120)
_TAPE_SIGMA_IN = 1 / 16
_LEAST_GROWTH = 20
"""In sigmas of an anchor's apparent size. With less, a raised one says too little of the lens's height."""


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


def raised_anchor(
    calibration: Calibration, corners_px: Mapping[int, Array], raised_in: float
) -> tuple[int, Comparison]:
    """Finds the anchor that has been laid level at a height, and returns it with the height of the lens.

    How much larger it looks depends on the lens's true height alone, whatever camera the survey was told of.
    """
    anchors = [each for each in calibration.anchors if each.tag in corners_px]
    seen_px = np.array([corners_px[each.tag] for each in anchors]).reshape(-1, 4, 2)
    reading_px = np.full(len(anchors), calibration.corner_sigma_px)
    tags = tag_poses(calibration.camera, seen_px, reading_px, calibration.levels_in(seen_px.mean(1)))
    growths, sigmas = tags.sizes_in / [each.size_in for each in anchors] - 1, size_sigmas(seen_px, reading_px)
    if (growths > _LEAST_GROWTH * sigmas).sum() != 1:
        raise InputError(
            "Exactly one anchor must look much nearer the camera than it was. Lay one flat on something "
            "higher, such as a chair or a box, in plain view."
        )
    row = int((growths / sigmas).argmax())
    height_in, lens_in = (
        raised_in * (1 + 1 / growths[row]),
        np.linalg.norm(calibration.error_modes[POSITION][2]),
    )
    sigma_in = math.hypot(height_in * sigmas[row] / growths[row], lens_in, 0.01 * height_in)
    return anchors[row].tag, Comparison(float(height_in), sigma_in)
