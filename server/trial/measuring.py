"""Measures a photograph of the trial kit, and explains any slip in the words that the kit's sheets use."""

import cmath
import math
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from calibration import Anchor, Calibration, Floor
from calibration.camera import CameraGeometry
from calibration.floor import DEFAULT_DICTIONARY
from calibration.handheld.survey import FEWEST_ANCHORS
from calibration.kit.trial_pieces import ANCHOR_IN, CHECK_LINE_IN, LETTERS, TAPED, trial_fleet, trial_floor
from calibration.orienting import Bearings, oriented
from calibration.solver.adjustment import sheet_poses
from calibration.solver.evidence import SurveyEvidence
from calibration.solver.survey import solved_layout
from tabletop import InputError, Units, format_length, format_sigma
from vision.photographs import calibrate_from_photographs, measure_photograph
from vision.pictures import Photograph
from vision.rangefinder import Measurement
from vision.reading.anchors import once_each
from vision.reading.detector import detect_tags

NAME = "The picture"
_LEAST_PRINT, _MOST_PRINT = 0.88, 1.08
"""The scales that fitting a page to the paper can give."""
_SAME_LENGTH, _WORTH_RETAPING = 0.008, 0.004
_RETAPE = "Measure again from the cross in the middle of A to the cross in the middle of B, and type that."


class TapeError(InputError):
    """The tape disagrees with the picture. The check line's length would show whether the printer is why."""


@dataclass(frozen=True, eq=False)
class MeasuredTable:
    calibration: Calibration
    measurement: Measurement
    """Its places are in a frame of its own, which its camera shares."""
    notes: list[str]


def measure_table(
    photograph: Photograph, units: Units, tape_in: float, line_in: float | None
) -> MeasuredTable:
    """Surveys the anchors and places the paper fleet. Raises `InputError`, with what to do differently."""
    try:
        survey = calibrate_from_photographs([photograph], trial_floor(units, tape_in, line_in), [NAME])
    except InputError:
        if not (rough := _rough_places(photograph)):
            raise
        # This tape is sure to fit, so if it is refused too, the picture is at fault.
        fitting = trial_floor(units, _spans_in(rough)[TAPED])
        as_stated = calibrate_from_photographs([photograph], fitting, [NAME])
        spans_in = _spans_in(_places(as_stated.calibration, as_stated.print_scale))
        raise TapeError(_slip(spans_in, units, tape_in, line_in)) from None
    calibration = survey.calibration
    measurement = measure_photograph(calibration, trial_fleet(survey.print_scale), photograph, NAME)
    if not measurement.ranges():
        raise InputError(
            "A range needs two ships, and fewer can be read. Lay the paper ships flat among the anchors, "
            "with nothing on their black squares, and take another picture."
        )
    notes = _missing(measurement)
    by_ruler = (line_in or CHECK_LINE_IN) / CHECK_LINE_IN
    if abs(by_ruler - 1) > _SAME_LENGTH:
        notes.append(f"Your printer made the sheets {by_ruler:.0%} of their size. That is allowed for.")
    if (doubt := abs(survey.print_scale / by_ruler - 1)) > _WORTH_RETAPING:
        notes.append(
            f"Your tape and the picture differ by {format_sigma(doubt * tape_in, units)}, which widens "
            "every ± figure. Measuring from A to B again may narrow them."
        )
    return MeasuredTable(_as_seen(calibration, measurement.calibration.camera), measurement, notes)


def _as_seen(calibration: Calibration, phone: CameraGeometry) -> Calibration:
    """Turns the chart so that it lies as the picture does. The survey has the taped diagonal run east."""
    right, own = (complex(*camera.floor_from_camera[:2, 0]) for camera in (phone, calibration.camera))
    return oriented(calibration, Bearings(round(cmath.phase(own / right) / (math.pi / 2)) % 4))


def _rough_places(photograph: Photograph) -> dict[int, complex]:
    """Returns the anchors' centres in inches, going by their stated size, or none if too few can be read."""
    pixels = photograph.pixels
    corners_px = once_each(detect_tags(pixels, DEFAULT_DICTIONARY), LETTERS)
    if len(corners_px) < FEWEST_ANCHORS:
        return {}
    sheets, size_px = tuple(Anchor(tag, ANCHOR_IN) for tag in corners_px), (pixels.shape[1], pixels.shape[0])
    floor = Floor(sheets, source="the picture")
    layout = solved_layout(SurveyEvidence(floor, size_px, sheets, np.array([*corners_px.values()]), (), ()))
    return {
        tag: complex(*pose[:2]) for tag, pose in zip(corners_px, sheet_poses(layout.unknowns), strict=True)
    }


def _places(calibration: Calibration, print_scale: float) -> dict[int, complex]:
    return {anchor.tag: complex(*anchor.pose.point_in) / print_scale for anchor in calibration.anchors}


def _spans_in(places: dict[int, complex]) -> dict[tuple[int, int], float]:
    """Returns the distance between each two anchors. Raises `InputError` unless both taped ones are there."""
    if unseen := [LETTERS[tag] for tag in TAPED if tag not in places]:
        raise InputError(
            f"The picture must show both ends of your tape, and {' and '.join(unseen)} cannot be read in it. "
            "Take the tape off the anchors, step back until all six are in view, and take another."
        )
    return {(one, other): abs(places[one] - places[other]) for one, other in combinations(sorted(places), 2)}


def _slip(spans_in: dict[tuple[int, int], float], units: Units, tape_in: float, line_in: float | None) -> str:
    """Never gives the picture's own figure, since a tape that was copied from it would check nothing."""
    printed = (line_in or CHECK_LINE_IN) / CHECK_LINE_IN
    share = tape_in / (spans_in[TAPED] * printed)
    if line_in is None and _LEAST_PRINT < share < _MOST_PRINT:
        return (
            f"Your printer may have {'shrunk' if share < 1 else 'enlarged'} the sheets, which does no harm. "
            "How long is the check line on the first sheet?"
        )
    finding = (
        f"{format_length(tape_in, units)} is too {'short' if share < 1 else 'long'} for the distance from A "
        f"to B in this picture{', going by your check line' * bool(line_in)}."
    )
    fitting = [
        f"from {LETTERS[one]} to {LETTERS[other]}"
        for (one, other), span_in in spans_in.items()
        if (one, other) != TAPED and abs(tape_in / (span_in * printed) - 1) < _SAME_LENGTH
    ]
    return " ".join([finding, *[f"Did you measure {' or '.join(fitting)}?"] * bool(fitting), _RETAPE])


def _missing(measurement: Measurement) -> list[str]:
    return [
        f"{piece.name} is in the picture twice. Pick one up."
        if piece.tag in measurement.duplicates
        else f"{piece.name} was not found. If she is there, uncover her black square or stand closer."
        for piece in measurement.fleet
        if piece.tag in measurement.duplicates or (piece.is_ship and piece.tag not in measurement.placements)
    ]
