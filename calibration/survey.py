"""Solves a camera from anchors' corners and the referee's floor file."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from calibration.adjustment import PRINT_SCALE, Adjustment, Solution, sheet_poses
from calibration.calibration import Calibration, SurveyedAnchor
from calibration.camera import FOCAL, PARAMETERS
from calibration.disagreements import check_print_scale, wary_of_gross_sizes, weed_claims, weigh_sheets
from calibration.evidence import Evidence, gather
from calibration.expected_error import ExpectedError, expected_error
from calibration.first_guess import first_guess, moved
from calibration.floor import Floor
from calibration.floor_frame import in_floor_frame
from tabletop import InputError, Pose
from tabletop.arrays import Array

_VAGUEST_FOCAL = 0.1
_FOCAL_GUESSES = (1.0, 0.5, 2.0)  # of the likeliest


@dataclass(frozen=True, eq=False)
class Survey:
    calibration: Calibration
    error: ExpectedError
    print_scale: float
    warnings: tuple[str, ...]
    """Sentences for the referee. The calibration already allows for each."""


def survey(floor: Floor, size_px: tuple[int, int], views: Sequence[Mapping[int, Array]]) -> Survey:
    """`views` holds the (4, 2) corners of each tag in each picture from one fixed camera.

    Raises `InputError` when they cannot fix the camera, or contradict the floor file beyond repair.
    """
    evidence = gather(floor, size_px, views)
    layout, about_sheets = weigh_sheets(solved_layout(evidence))
    adjustment, start = in_floor_frame(layout)
    solution, about_claims = weed_claims(adjustment.solve(start), start)
    about_scale = check_print_scale(solution)
    calibration = solved_calibration(solution)
    check_focal(calibration, floor)
    error = expected_error(calibration)
    return Survey(
        calibration=replace(calibration, expected_error_in=error.typical_in),
        error=error,
        print_scale=float(solution.unknowns[PRINT_SCALE]),
        warnings=(*evidence.warnings, *about_sheets, *about_claims, *about_scale),
    )


def solved_layout(evidence: Evidence) -> Solution:
    """The sheets' layout from the picture alone, which no mistyped figure can bend."""
    count = len(evidence.sheets)
    far = int(np.linalg.norm(evidence.corners_px[:, 0] - evidence.corners_px[0, 0], axis=1).argmax())
    adjustment = Adjustment(evidence, (), np.full(count, 0.3), (0, (0.0, 0.0)), (0, far), print_sigma=1e-3)
    solutions = []
    for focal in _FOCAL_GUESSES:
        guess = first_guess(evidence, focal * evidence.likely_focal_px)
        if np.isfinite(guess).all():
            first, second = sheet_poses(guess)[[0, far], :2] @ np.array([1, 1j])
            turn = abs(second - first) / (second - first)
            start = moved(guess, turn, -turn * first)
            solutions.append(wary_of_gross_sizes(adjustment, start).solve(start))
            if solutions[-1].cost < 2 * count:
                break
    if not solutions:
        raise InputError(
            f"The anchors in {evidence.floor.source} cannot lie on one floor. Check each sheet's size."
        )
    return min(solutions, key=lambda solution: solution.cost)


def check_focal(calibration: Calibration, floor: Floor) -> None:
    if np.linalg.norm(calibration.error_modes[FOCAL]) > _VAGUEST_FOCAL * calibration.camera.focal_px:
        raise InputError(
            "This camera looks too nearly straight down for its height to be told from its lens, and masts "
            f"cannot be allowed for without it. Under [camera] in {floor.source}, give its model or its "
            "taped height."
        )


def error_modes(covariance: Array) -> Array:
    """Columns that are each one sigma of an independent error."""
    sigmas = np.sqrt(np.diag(covariance))
    values, vectors = np.linalg.eigh(covariance / np.outer(sigmas, sigmas))
    modes: Array = sigmas[:, None] * vectors * np.sqrt(values.clip(0))
    return modes


def solved_calibration(solution: Solution) -> Calibration:
    modes = error_modes(solution.covariance[:PARAMETERS, :PARAMETERS])
    return calibration_at(solution.adjustment, solution.unknowns, modes)


def calibration_at(adjustment: Adjustment, unknowns: Array, modes: Array) -> Calibration:
    evidence, scale = adjustment.evidence, float(unknowns[PRINT_SCALE])
    # A sheet seen in two places lies where it was seen last.
    anchors = {
        sheet.tag: SurveyedAnchor(sheet.tag, sheet.size_in * scale, Pose(x, y, heading % math.tau), corners)
        for sheet, (x, y, heading), corners in zip(
            evidence.sheets, sheet_poses(unknowns).tolist(), evidence.corners_px, strict=True
        )
    }
    return Calibration(
        camera=adjustment.camera(unknowns),
        error_modes=modes,
        anchors=tuple(anchors.values()),
        units=evidence.floor.units,
        dictionary=evidence.floor.dictionary,
        corner_sigma_px=float(adjustment.corner_sigmas_px.min()),
    )
