"""Solves a camera from anchors' corners and the referee's floor file."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from calibration.calibration import Calibration, SurveyedAnchor
from calibration.camera import FOCAL, PARAMETERS
from calibration.expected_error import ExpectedError, expected_error
from calibration.floor import Floor
from calibration.ground import Ground
from calibration.solver.adjustment import FIRST_SHEET, PRINT_SCALE, SHEET, Adjustment, Solution, sheet_poses
from calibration.solver.disagreements import wary_of_gross_sizes, weed_claims, weigh_sheets
from calibration.solver.error_modes import condensed, error_modes
from calibration.solver.evidence import NamedLens, SurveyEvidence, gather
from calibration.solver.first_guess import first_guess, moved, squeeze
from calibration.solver.floor_frame import in_floor_frame
from calibration.solver.scale import settle_scale
from tabletop import InputError, Pose
from tabletop.arrays import Array

_VAGUEST_FOCAL = 0.1
_POOR_FIT, _MOST_SQUEEZE = 60.0, 0.04
_MODES_PER_CAMERA = 12
_FOCAL_GUESSES = (1.0, 0.5, 2.0)  # of the likeliest


@dataclass(frozen=True, eq=False)
class Survey:
    calibration: Calibration
    error: ExpectedError
    print_scale: float
    warnings: tuple[str, ...]
    """Sentences for the referee. The calibration already allows for each."""


def survey(
    floor: Floor,
    size_px: tuple[int, int],
    views: Sequence[Mapping[int, Array]],
    reading_px: Mapping[int, float] | None = None,
    focal_px: float | None = None,
) -> Survey:
    """Surveys one fixed camera. `views` holds the (4, 2) corners of each tag in each of its pictures.

    `reading_px` gives the sigma with which each tag was read, and `focal_px` a focal length that is known.
    Raises `InputError` when they cannot fix the camera, or contradict the floor file beyond repair.
    """
    evidence = replace(gather(floor, size_px, views), reading_px=reading_px or {})
    if focal_px:
        evidence = replace(evidence, claims=(*evidence.claims, NamedLens("", focal_px, 0.01)))
    layout, about_sheets = weigh_sheets(solved_layout(evidence))
    adjustment, start = in_floor_frame(layout)
    solution, about_claims = weed_claims(adjustment.solve(start), start)
    solution, about_scale = settle_scale(solution.tuned())
    check_focal(solution, FOCAL)
    calibration = solved_calibration(solution)
    error = expected_error(calibration)
    return Survey(
        calibration=replace(calibration, expected_error_in=error.typical_in),
        error=error,
        print_scale=float(solution.unknowns[PRINT_SCALE]),
        warnings=(*evidence.warnings, *about_sheets, *about_claims, *about_scale),
    )


def solved_layout(evidence: SurveyEvidence) -> Solution:
    """Solves the sheets' layout from the picture alone, which no mistyped figure can bend."""
    count = len(evidence.sheets)
    far = int(np.linalg.norm(evidence.corners_px[:, 0] - evidence.corners_px[0, 0], axis=1).argmax())
    adjustment = Adjustment(evidence, (), (0, (0.0, 0.0)), (0, far), print_sigma=1e-3)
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
    best = min(solutions, key=lambda solution: solution.cost, default=None)
    if (
        not (best and best.cost < _POOR_FIT * count)
        and abs(math.log(ratio := squeeze(evidence))) > _MOST_SQUEEZE
    ):
        raise InputError(
            f"The anchors all look {ratio:.0%} as wide as they are tall, so the picture seems to be "
            "squeezed, as some camcorders store it. Use a camera or a setting with square pixels, or save "
            "the picture at the shape that a player shows."
        )
    if best is None:
        raise InputError(
            f"The anchors in {evidence.floor.source} cannot lie on one floor. Check each sheet's size."
        )
    return best


def check_focal(solution: Solution, column: int) -> None:
    """Refuses a survey that leaves a focal length, in that column of the unknowns, too vague."""
    floor = solution.adjustment.evidence.floor
    if math.sqrt(solution.covariance[column, column]) > _VAGUEST_FOCAL * solution.unknowns[column]:
        raise InputError(
            "This camera looks too nearly straight down for its height to be told from its lens, and masts "
            f"cannot be allowed for without it. Under [camera] in {floor.source}, give its model or its "
            "taped height."
        )


def solved_calibration(solution: Solution) -> Calibration:
    (calibration,) = calibrations(solution, [solution.adjustment], [np.arange(len(solution.unknowns))])
    return calibration


def calibrations(
    solution: Solution, parts: Sequence[Adjustment], columns: Sequence[Array]
) -> list[Calibration]:
    """Returns each camera's calibration, given its adjustment and where its unknowns lie among them all."""
    count = len(solution.adjustment.evidence.sheets)
    heights = FIRST_SHEET + SHEET * np.arange(count) + 3
    kept = np.concatenate([*(own[:PARAMETERS] for own in columns), heights])
    modes = error_modes(solution.covariance[np.ix_(kept, kept)])
    ground = Ground(
        points_in=solution.unknowns[heights[:, None] - np.array([3, 2])],
        heights_in=solution.unknowns[heights],
        error_modes=modes[-count:],
        roughness_in=solution.adjustment.tolerances.roughness_in,
    )
    rows = zip(parts, columns, np.split(modes[:-count], len(parts)), strict=True)
    whole = [_calibration(part, solution.unknowns[own], errors, ground) for part, own, errors in rows]
    return condensed(whole, _MODES_PER_CAMERA * len(whole))


def _calibration(adjustment: Adjustment, unknowns: Array, modes: Array, ground: Ground) -> Calibration:
    evidence, scale = adjustment.evidence, float(unknowns[PRINT_SCALE])
    # A sheet seen in two places lies where it was seen last.
    anchors = {
        sheet.tag: SurveyedAnchor(sheet.tag, sheet.size_in * scale, Pose(x, y, heading % math.tau), corners)
        for sheet, (x, y, heading, _), corners in zip(
            evidence.sheets, sheet_poses(unknowns).tolist(), evidence.corners_px, strict=True
        )
    }
    return Calibration(
        camera=adjustment.camera(unknowns),
        error_modes=modes,
        anchors=tuple(anchors.values()),
        units=evidence.floor.units,
        dictionary=evidence.floor.dictionary,
        corner_sigma_px=adjustment.tolerances.corner_px,
        ground=ground,
        print_scale=scale,
    )
