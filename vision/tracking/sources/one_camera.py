"""What the tracker asks of whatever watches the floor, and the answers that one camera gives."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Protocol

import numpy as np

from calibration import Calibration
from calibration.camera import CameraGeometry
from tabletop import Fleet, Pose
from tabletop.arrays import Array
from vision.tracking.image.hidden_torpedoes import Vigil
from vision.tracking.reports import Footing, Health, Interception, Snapshot
from vision.tracking.sources.watch import Sight, Watch

_PICTURE_REACH_IN = 16.0
_LARGEST_PICTURE_PX = 1200


class Source(Protocol):
    """As of one moment."""

    health: Health
    sights: Mapping[int, Sight]
    duplicates: frozenset[int]
    is_whole: bool
    """False while a piece could lie where a camera has lately failed."""

    def note_rest(self, tag: int, pose: Pose) -> None:
        """The piece is at rest where it is now seen."""

    def forget(self, tag: int) -> None:
        """The piece has left the floor."""

    def is_vacant(self, tag: int) -> bool:
        """Whether the floor is plainly bare where the piece last rested."""

    def quiet_s(self, torpedo: int, tip: Pose, ship: int) -> float:
        """How long nothing has stirred where a torpedo vanished beside a ship."""

    def opened_s(self, tag: int) -> float:
        """When the part of the floor where the piece is seen was first looked at."""

    def with_picture(self, call: Interception) -> Interception: ...


def window_px(camera: CameraGeometry, place_in: tuple[float, float]) -> tuple[int, int, int, int]:
    """Left, top, right and bottom of the part of a frame that a call needs."""
    corners = camera.project(place_in + np.array([[-1, -1], [-1, 1], [1, 1], [1, -1]]) * _PICTURE_REACH_IN)
    reach = min(np.ptp(corners, axis=0).max(), _LARGEST_PICTURE_PX) / 2
    centre = camera.project(np.array(place_in)).clip(0, np.array(camera.size_px) - 1)
    left, top = np.maximum(centre - reach, 0).astype(int).tolist()
    right, bottom = (centre + reach + 1).astype(int).tolist()
    return left, top, right, bottom


class OneCamera:
    """Call `look` for each frame, and `blink` when done with it."""

    is_whole = True

    def __init__(self, calibration: Calibration, fleet: Fleet) -> None:
        self.watch = Watch(calibration, fleet)
        self.health = Health(Footing.UNCHECKED, 0, len(calibration.anchors), (), 0)
        self.sights: Mapping[int, Sight] = {}
        self.duplicates: frozenset[int] = frozenset()
        self._pixels: Array = np.zeros((0, 0))
        self._time_s = self._first_s = math.inf
        self._vigils: dict[int, Vigil] = {}

    def look(self, pixels: Array, time_s: float) -> None:
        self.health, self.sights = self.watch.look(pixels, time_s)
        self._pixels, self._time_s, self.duplicates = pixels, time_s, self.watch.duplicates
        if self.health.footing is not Footing.LOST:
            self._first_s = min(self._first_s, time_s)

    def blink(self) -> None:
        """A frame's buffer is only lent."""
        self._pixels = np.zeros((0, 0))

    def note_rest(self, tag: int, pose: Pose) -> None:
        self.watch.note_rest(tag, pose, self._pixels)

    def forget(self, tag: int) -> None:
        self.watch.forget(tag)

    def is_vacant(self, tag: int) -> bool:
        return self.watch.is_vacant(tag, self._pixels)

    def quiet_s(self, torpedo: int, tip: Pose, ship: int) -> float:
        vigil = self._vigils.get(torpedo)
        if vigil is None or vigil.tip is not tip:
            vigil = self._vigils[torpedo] = Vigil(self.watch.calibration.camera, tip)
        return vigil.quiet_s(self._pixels, self._time_s, crowded=not self.watch.is_clear(ship, self._pixels))

    def opened_s(self, tag: int) -> float:
        return self._first_s

    def with_picture(self, call: Interception) -> Interception:
        camera = self.watch.calibration.camera
        left, top, right, bottom = window_px(camera, call.place_in)
        return replace(
            call, picture=Snapshot(self._pixels[top:bottom, left:right].copy(), (left, top), camera)
        )
