"""Defines a calibration: all that is needed to turn a camera's pixels into places, with their errors."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import shapely

from calibration.camera import CameraGeometry
from calibration.ground import Ground
from tabletop import InputError, Pose, Units
from tabletop.arrays import Array

# Beyond this angle from straight down a level tag is too foreshortened to read.
STEEPEST_VIEW_RAD = math.radians(72)
OWN_CAMERA = "main"
"""The id of the server's own camera, among several."""


@dataclass(frozen=True, eq=False)
class SurveyedAnchor:
    tag: int
    size_in: float
    """As measured, which allows for the printer's scale."""
    pose: Pose
    corners_px: Array
    """(4, 2), as the calibration's camera sees them."""


@dataclass(frozen=True, eq=False)
class Calibration:
    camera: CameraGeometry
    error_modes: Array
    """(14, k): each column is one sigma of an independent error in the camera's parameters."""
    anchors: tuple[SurveyedAnchor, ...]
    units: Units
    dictionary: str
    corner_sigma_px: float
    """How far the anchors' corners lay from the model. It also stands for what the lens model misses."""
    ground: Ground
    print_scale: float = 1.0
    """The anchors' true size over their stated size. The pieces' tags may have come off the same printer."""
    leftover_in: float = 0.0
    """The sigma of each coordinate of a place, from errors that are too small or too local for a mode."""
    expected_error_in: float = 0.0
    """The median sigma of a range across this floor."""
    camera_mode: str | None = None
    lens_position: float | None = None
    """The focus that the camera was locked at, where it has one. Refocusing changes the scale a little."""
    handheld: bool = False
    """Whether it was made from hand-held pictures. Its camera is then an imaginary one, straight above."""
    further: Mapping[str, "Calibration"] = field(default_factory=dict)
    """The hall's other cameras, by id. All share one frame, and one list of errors."""

    @cached_property
    def cameras(self) -> dict[str, "Calibration"]:
        """Each camera's own calibration by its id, with this one first."""
        return {OWN_CAMERA: replace(self, further={}) if self.further else self, **self.further}

    @cached_property
    def hall_anchors(self) -> tuple[SurveyedAnchor, ...]:
        """The anchors of every camera, once each."""
        return (
            tuple(
                {
                    anchor.tag: anchor for each in reversed(self.cameras.values()) for anchor in each.anchors
                }.values()
            )
            if self.further
            else self.anchors
        )

    @cached_property
    def hall_coverage_in(self) -> Array:
        """The (n, 2) outline round all that the cameras see."""
        if not self.further:
            return self.coverage_in
        whole = shapely.union_all(
            [shapely.Polygon(each.coverage_in).buffer(0) for each in self.cameras.values()]
        )
        outline: Array = shapely.get_coordinates(
            shapely.get_exterior_ring(whole if whole.geom_type == "Polygon" else whole.convex_hull)
        )[:-1]
        return outline

    @cached_property
    def _nudged(self) -> list[CameraGeometry]:
        size, parameters = self.camera.size_px, self.camera.parameters
        return [CameraGeometry(size, parameters + mode / 100) for mode in self.error_modes.T]

    def levels_in(self, pixels_px: Array, heights_in: float | Array = 0.0) -> Array:
        """Returns the (...,) heights over the floor's plane of points that stand so far above the ground."""
        levels: Array = heights_in + self.ground.height_in(self.camera.on_plane(pixels_px, heights_in))
        return levels

    def on_floor(self, pixels_px: Array, heights_in: float | Array = 0.0) -> Array:
        """Returns the (..., 2) floor points under what pixels see at heights above the ground."""
        return self.camera.on_plane(pixels_px, self.levels_in(pixels_px, heights_in))

    def shared_errors_in(self, pixels_px: Array, heights_in: float | Array) -> Array:
        """Returns (n, 2, k) shifts of the floor points seen at (n, 2) pixels, for one sigma of each error."""
        points, eye = self.camera.on_plane(pixels_px, heights_in), self.camera.position_in
        nudged = np.stack([camera.on_plane(pixels_px, heights_in) for camera in self._nudged], -1)
        inward = (eye[:2] - points) / np.asarray(eye[2] - heights_in)[..., None]
        rises = self.ground.weights(points) @ self.ground.error_modes
        shifts: Array = (nudged - points[..., None]) * 100 + inward[..., None] * rises[:, None]
        return shifts

    @cached_property
    def coverage_in(self) -> Array:
        """The (n, 2) outline of the floor on which tags can be read."""
        right, bottom = (side - 1 for side in self.camera.size_px)
        corners = np.array([[0, 0], [right, 0], [right, bottom], [0, bottom], [0, 0]])
        rim = np.vstack([np.linspace(corners[n], corners[n + 1], 16, endpoint=False) for n in range(4)])
        rays = self.camera.rays(rim)
        level = np.hypot(rays[:, 0], rays[:, 1])
        fall = np.maximum(-rays[:, 2], level / math.tan(STEEPEST_VIEW_RAD))
        outline: Array = (
            self.camera.position_in[:2] + rays[:, :2] * (self.camera.position_in[2] / fall)[:, None]
        )
        return outline

    def check_size(self, pixels: Array, name: str = "The picture") -> None:
        height, width = pixels.shape[:2]
        if self.handheld:
            raise InputError(
                "This hall was calibrated from hand-held photographs. To measure with a fixed camera, "
                "calibrate the hall with that camera."
            )
        if (width, height) != self.camera.size_px:
            raise InputError(
                f"{name} is {width} × {height} pixels, but the calibration was made at "
                f"{self.camera.size_px[0]} × {self.camera.size_px[1]}. Use the camera's own picture, not "
                "resized, turned or cropped, or calibrate again at this size."
            )
