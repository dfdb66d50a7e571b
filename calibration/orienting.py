"""Turns and shifts a calibration's floor frame, which changes no range."""

import cmath
import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import NamedTuple

import cv2
import numpy as np

from calibration.calibration import Calibration
from calibration.camera import POSITION, ROTATION, CameraGeometry
from tabletop import InputError, Pose
from tabletop.arrays import Array

_SAME_PLACE = 0.1  # of an anchor's size

Points = Mapping[int, tuple[float, float]]


class CommonFrame(NamedTuple):
    origin: Pose
    """The earlier frame's origin in the present one, facing its north."""
    tags: list[int]
    """The points that agree."""


@dataclass(frozen=True)
class Bearings:
    """How the referee wants the chart to lie."""

    quarters: int = 0
    """North is the picture's top, turned clockwise by this many quarters."""
    along: tuple[int, int] | None = None
    """Two anchors in line with a wall or the grid. The first is the origin."""


def oriented(calibration: Calibration, bearings: Bearings) -> Calibration:
    """Returns the calibration turned as asked. Without `along`, the origin is south-west of every anchor."""
    camera, poses = calibration.camera, {anchor.tag: anchor.pose for anchor in calibration.hall_anchors}
    # The picture's right-hand side stays level however far the camera is tilted.
    east, north = camera.floor_from_camera[:2, 0]
    north_rad = math.atan2(east, north) + (bearings.quarters - 1) * math.pi / 2
    if bearings.along is None:
        axes = Pose(0, 0, north_rad)
        corner = axes.local_from_floor(np.array([pose.point_in for pose in poses.values()])).min(0)
        x_in, y_in = axes.floor_from_local(corner).tolist()
        return reframed(calibration, Pose(x_in, y_in, north_rad))
    first, second = bearings.along
    if first == second or not {first, second} <= poses.keys():
        raise InputError("To align the grid, choose two different anchors that the camera has found.")
    line_rad = poses[first].bearing_to(poses[second])
    north_rad += math.remainder(line_rad - north_rad, math.pi / 2)
    return reframed(calibration, replace(poses[first], heading_rad=north_rad))


def anchor_points(calibration: Calibration) -> dict[int, tuple[float, float]]:
    return {anchor.tag: (anchor.pose.x_in, anchor.pose.y_in) for anchor in calibration.hall_anchors}


def as_before(calibration: Calibration, earlier: Calibration) -> Calibration | None:
    """Returns the calibration in an earlier one's frame, if three or more anchors have lain still since."""
    found = frame_by_anchors(calibration, anchor_points(earlier))
    return reframed(calibration, found) if found else None


def frame_by_anchors(calibration: Calibration, earlier_in: Points) -> Pose | None:
    """Returns the origin of the frame in which the anchors had those places, if three or more agree."""
    same_in = _SAME_PLACE * calibration.hall_anchors[0].size_in
    found = common_frame(earlier_in, anchor_points(calibration), same_in)
    return found.origin if found else None


def common_frame(earlier_in: Points, now_in: Points, same_in: float) -> CommonFrame | None:
    """Finds the turn and shift that the most points agree on, to within `same_in`. It needs three."""
    tags = [tag for tag in now_in if tag in earlier_in]
    old, new = (np.array([complex(*points[tag]) for tag in tags]) for points in (earlier_in, now_in))

    def fit(rows: list[int]) -> tuple[complex, complex]:
        spin = np.vdot(old[rows] - old[rows].mean(), new[rows] - new[rows].mean())
        turn = cmath.exp(1j * cmath.phase(spin))
        return turn, complex(new[rows].mean() - turn * old[rows].mean())

    def still(pair: tuple[int, int]) -> list[int]:
        turn, shift = fit(list(pair))
        rows: list[int] = np.flatnonzero(abs(turn * old + shift - new) < same_in).tolist()
        return rows

    rows = max(map(still, itertools.combinations(range(min(len(tags), 30)), 2)), key=len, default=[])
    if len(rows) < 3:
        return None
    turn, shift = fit(rows)
    return CommonFrame(Pose(shift.real, shift.imag, -cmath.phase(turn)), [tags[row] for row in rows])


def reframed(calibration: Calibration, origin: Pose) -> Calibration:
    """Returns the calibration in a new frame. `origin` is in the present one, and faces the new north."""
    new_from_old = cv2.Rodrigues(np.array([0.0, 0.0, origin.heading_rad]))[0]

    def carried(parameters: Array, near: Array | None = None) -> Array:
        vector = cv2.Rodrigues(new_from_old @ cv2.Rodrigues(parameters[ROTATION])[0])[0].ravel()
        # A camera that looks down has turned by half a circle, where a rotation vector flips its sign.
        if near is not None and vector @ near[ROTATION] < 0:
            vector = vector * (1 - math.tau / np.linalg.norm(vector))
        place = parameters[POSITION]
        return np.concatenate([vector, origin.local_from_floor(place[:2]), parameters[POSITION.start + 2 :]])

    def pose(old: Pose) -> Pose:
        x_in, y_in = origin.local_from_floor(old.point_in).tolist()
        return Pose(x_in, y_in, (old.heading_rad - origin.heading_rad) % math.tau)

    before = calibration.camera.parameters
    after = carried(before)
    modes = [carried(before + mode, after) - after for mode in calibration.error_modes.T]
    return replace(
        calibration,
        camera=CameraGeometry(calibration.camera.size_px, after),
        error_modes=np.array(modes).T,
        ground=replace(calibration.ground, points_in=origin.local_from_floor(calibration.ground.points_in)),
        anchors=tuple(replace(anchor, pose=pose(anchor.pose)) for anchor in calibration.anchors),
        further={node: reframed(each, origin) for node, each in calibration.further.items()},
    )
