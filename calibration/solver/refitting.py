"""Judges from the anchors now in view whether a saved calibration still suits the camera."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from calibration.calibration import OWN_CAMERA, Calibration, SurveyedAnchor
from calibration.placing import tag_poses
from calibration.solver.joining import linked
from calibration.solver.resection import resect
from tabletop import InputError, Pose, format_sigma
from tabletop.arrays import Array

_LEAST_RELAID = 6
_UNMOVED_PX = 0.5
_LEAST_SPREAD = 0.3  # of the picture's shorter side
_MOST_STRETCH = 0.002
"""Of a range: 3/8 inch in fifteen feet."""


@dataclass(frozen=True, eq=False)
class Refit:
    calibration: Calibration
    """With the anchors where they now lie."""
    finding: str


def refit(saved: Calibration, size_px: tuple[int, int], corners_px: Mapping[int, Array]) -> Refit:
    """Fits a saved calibration to the (4, 2) corners in view. Raises `InputError` if it no longer fits."""
    if size_px != saved.camera.size_px:
        raise InputError(
            f"This hall was calibrated at {saved.camera.size_px[0]} × {saved.camera.size_px[1]} pixels, but "
            f"the camera now gives {size_px[0]} × {size_px[1]}. Set the camera back, or calibrate again."
        )
    found = [anchor for anchor in saved.anchors if anchor.tag in corners_px]
    if len(found) < 3:
        raise InputError(
            "Too few of this hall's anchors are in view to check it. Lay them out, and try again."
        )
    now_px = np.array([corners_px[anchor.tag] for anchor in found])
    settled = resect(saved, corners_px)
    if settled and len(settled.agreeing) >= 3:
        moved = "The camera has shifted, and that is allowed for. " * (settled.shift_px > _UNMOVED_PX)
        finding = f"{moved}{len(settled.agreeing)} anchors are where they were."
        kicked = {tag: corners for tag, corners in corners_px.items() if tag not in settled.agreeing}
        return Refit(with_anchors_at(settled.calibration, kicked), finding)
    _check_sizes(saved, found, now_px)
    finding = "The anchors are in new places, and look the right size everywhere."
    return Refit(with_anchors_at(saved, corners_px), finding)


def refit_hall(
    saved: Calibration, pictures: Mapping[str, tuple[tuple[int, int], Mapping[int, Array]]]
) -> Refit:
    """Refits each camera, from its size and corners. Neighbours must also agree on what they share."""
    fits = {camera: refit(each, *pictures[camera]) for camera, each in saved.cameras.items()}
    places = [
        {a.tag: a.pose for a in fit.calibration.anchors if a.tag in pictures[camera][1]}
        for camera, fit in fits.items()
    ]
    gaps_in = [
        one[tag].distance_to(other[tag])
        for one, other in combinations(places, 2)
        for tag in one.keys() & other.keys()
    ]
    if len(linked(places)) < len(places):
        raise InputError(
            "Lay two or more of this hall's anchors in each overlap, to check that the cameras agree."
        )
    if gaps_in and max(gaps_in) > _MOST_STRETCH * saved.camera.position_in[2]:
        raise InputError(
            f"This hall no longer fits: two cameras are {format_sigma(max(gaps_in), saved.units)} apart at a "
            "seam. Calibrate again."
        )
    main = fits.pop(OWN_CAMERA)
    further = {camera: fit.calibration for camera, fit in fits.items()}
    return Refit(
        replace(main.calibration, further=further),
        main.finding + " The cameras agree at the seams." * bool(further),
    )


def _check_sizes(saved: Calibration, found: list[SurveyedAnchor], now_px: Array) -> None:
    """A camera that has risen or tilted makes sheets look the wrong size, in proportion to its errors."""
    centres_px = now_px.mean(1)
    spread_px = np.ptp(centres_px, axis=0).min()
    if len(found) < _LEAST_RELAID or spread_px < _LEAST_SPREAD * min(saved.camera.size_px):
        raise InputError(
            f"The anchors have moved since this hall was saved. Spread {_LEAST_RELAID} or more over the "
            "whole floor to check it, or calibrate again."
        )
    tags = tag_poses(saved.camera, now_px, np.ones(len(found)), saved.levels_in(centres_px))
    ratios = tags.sizes_in / [anchor.size_in for anchor in found] - 1
    plane = np.column_stack([np.ones(len(found)), tags.centres_in - tags.centres_in.mean(0)])
    stretch = math.inf
    if np.isfinite(plane).all():
        misses = np.abs(ratios - plane @ np.linalg.lstsq(plane, ratios, rcond=None)[0])
        flat = misses <= 3 * np.median(misses)  # leaves out a curled sheet
        stretch = float(np.abs(plane @ np.linalg.lstsq(plane[flat], ratios[flat], rcond=None)[0]).max())
    if stretch > _MOST_STRETCH:
        reach_in = float(np.ptp(tags.centres_in, axis=0).max())
        out = f" Ranges could be {format_sigma(stretch * reach_in, saved.units)} out." * (stretch < 0.2)
        raise InputError(
            f"This hall no longer fits: the camera has moved, or the anchors were printed again.{out} "
            "Calibrate again."
        )


def with_anchors_at(calibration: Calibration, corners_px: Mapping[int, Array]) -> Calibration:
    """Moves anchors to where their (4, 2) corners are now seen. The rest may only be covered, and stay."""

    def relaid(anchor: SurveyedAnchor) -> SurveyedAnchor:
        corners = corners_px[anchor.tag][None]
        tags = tag_poses(calibration.camera, corners, np.ones(1), calibration.levels_in(corners.mean(1)))
        x_in, y_in = tags.centres_in[0].tolist()
        return replace(anchor, pose=Pose(x_in, y_in, float(tags.headings_rad[0])), corners_px=corners[0])

    anchors = tuple(relaid(anchor) if anchor.tag in corners_px else anchor for anchor in calibration.anchors)
    return replace(calibration, anchors=anchors)
