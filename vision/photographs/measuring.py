"""Finds the anchors in a hand-held photograph, refuses one that cannot be trusted, and measures the rest."""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

import cv2
import numpy as np

from calibration import Calibration, Floor, Survey
from calibration.handheld.bundle import AnchorView
from calibration.handheld.locating import locate
from calibration.handheld.survey import FEWEST_ANCHORS, survey_handheld
from calibration.placing import least_px_per_in
from calibration.solver.evidence import anchors_named
from tabletop import Fleet, InputError, Placement
from tabletop.wording import counted
from vision.photographs.blur import blur_px
from vision.pictures import Photograph
from vision.rangefinder import Measurement, measure_pieces
from vision.reading.anchors import once_each
from vision.reading.codebook import codebook
from vision.reading.detector import detect_large_tags, detect_tags
from vision.reading.sightings import Sighting

_STEEPEST_DEG = 60
_SHARP_PX, _MOST_BLUR_CELLS = 1.8, 0.4
_LEAST_WIDTH = 0.08  # of the anchors' spread, as a share of its length


def calibrate_from_photographs(
    photographs: Iterable[Photograph], floor: Floor, names: Sequence[str] = ()
) -> Survey:
    """Surveys a floor from one or more photographs of its anchors. `names` are for messages."""
    listed, views, used = {anchor.tag for anchor in floor.anchors}, [], []
    for number, photograph in enumerate(photographs):
        used.append(names[number] if names else f"Picture {number + 1}")
        views.append(_anchors_in(photograph, floor.dictionary, listed, used[-1], wanted=len(listed))[0])
    return survey_handheld(floor, views, used)


def measure_photograph(
    calibration: Calibration, fleet: Fleet, photograph: Photograph, name: str = "The picture"
) -> Measurement:
    """Measures the pieces in a photograph from any camera, or raises `InputError` with the cure."""
    anchors = {anchor.tag for anchor in calibration.hall_anchors}
    view, detected = _anchors_in(photograph, calibration.dictionary, anchors, name, FEWEST_ANCHORS + 1)
    if (found := locate(calibration, view)) is None:
        raise InputError(
            f"The anchors in {_within(name)} are not where the calibration has them. Lay each flat "
            "where it was, "
            "show more of them, and do not crop or edit the picture. If they have been laid afresh, "
            "calibrate again."
        )
    _check_view(found.calibration, fleet, photograph, name)
    measurement = measure_pieces(
        calibration, found.calibration, len(found.agreeing), fleet, photograph.pixels, detected
    )
    shared = calibration.error_modes.shape[1]
    placements = {tag: _on_its_own(each, shared) for tag, each in measurement.placements.items()}
    return replace(
        measurement, placements=placements, kicked=tuple(sorted(view.corners_px.keys() - found.agreeing))
    )


def _within(name: str) -> str:
    """Returns a picture's name for the middle of a sentence."""
    return name.lower() if name.startswith(("The picture", "Picture ")) else name


def _anchors_in(
    photograph: Photograph, dictionary: str, anchors: Collection[int], name: str, wanted: int
) -> tuple[AnchorView, list[Sighting]]:
    """Returns the anchors, and all tags found. It looks harder if fewer than `wanted` anchors show."""
    pixels = photograph.pixels
    detected = detect_large_tags(pixels, dictionary)
    if len(once_each(detected, anchors)) < wanted:
        detected = detect_tags(pixels, dictionary)
    if twice := [
        tag for tag, count in Counter(each.tag for each in detected).items() if count > 1 and tag in anchors
    ]:
        raise InputError(f"{name} shows {anchors_named(twice)} twice. Pick up the spare, and take it again.")
    corners_px = once_each(detected, anchors)
    if len(corners_px) < FEWEST_ANCHORS:
        if len(once_each(detect_large_tags(cv2.flip(pixels, 1), dictionary), anchors)) >= FEWEST_ANCHORS:
            raise InputError(
                f"{name} is a mirror image, as a phone's front camera saves. Use the back camera."
            )
        seen = f"only {counted(len(corners_px), 'anchor')}" if corners_px else "no anchor that can be read"
        raise InputError(
            f"{name} shows {seen}, and it needs at least three. The anchors are the large "
            "black-and-white squares. "
            "Step back until more of them are in the picture, hold the phone still, and take it from "
            "higher up."
        )
    centres = np.mean(list(corners_px.values()), 1)
    length, width = np.linalg.svd(centres - centres.mean(0), compute_uv=False)
    if width < _LEAST_WIDTH * length:
        raise InputError(
            f"The anchors in {_within(name)} lie in one line. Take it from higher up, and include one "
            "that is off that line."
        )
    sigmas_px = {each.tag: each.sigma_px for each in detected}
    return AnchorView(
        (pixels.shape[1], pixels.shape[0]), corners_px, sigmas_px, photograph.focal_px
    ), detected


def _check_view(here: Calibration, fleet: Fleet, photograph: Photograph, name: str) -> None:
    """A picture in which pieces would go unread must not pass for one in which they are absent."""
    camera = here.camera
    middle_in = np.mean([anchor.pose.point_in for anchor in here.anchors], 0)
    slant_deg = math.degrees(math.atan2(math.dist(middle_in, camera.position_in[:2]), camera.position_in[2]))
    if slant_deg > _STEEPEST_DEG:
        raise InputError(
            f"{name} was taken at too much of a slant. Hold the phone higher, or stand closer, so that "
            "it looks "
            "down on the ships."
        )
    cells = codebook(here.dictionary).cells
    smallest_in = min((piece.tag_size_in for piece in fleet), default=math.inf)
    cell_px = least_px_per_in(camera, middle_in[None], 0.0) * smallest_in / cells
    blur = blur_px(photograph.pixels, (anchor.corners_px for anchor in here.anchors), cells)
    if blur > max(_SHARP_PX, _MOST_BLUR_CELLS * cell_px):
        raise InputError(
            f"{name} is too blurred to read the ships' tags. Tap the screen to focus, hold the phone "
            "still with "
            "both hands, and add light if you can."
        )


def _on_its_own(placement: Placement, shared: int) -> Placement:
    """Places from other pictures share only the survey's errors, so the rest become each piece's own."""
    surveys, own = np.hsplit(placement.shared_error_in, [shared])
    return replace(placement, covariance_in2=placement.covariance_in2 + own @ own.T, shared_error_in=surveys)
