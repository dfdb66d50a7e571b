"""Watches for people where a torpedo has vanished."""

from collections.abc import Callable
from functools import cache

import numpy as np

from calibration.camera import CameraGeometry
from tabletop import Pose
from vision.tracking.image.hands import HandWatch
from vision.tracking.image.steady_frame import SteadyFrame

# To starboard and ahead of a tip: its dowel, and wherever a hand that holds it could be.
_IN_HAND = np.stack(np.meshgrid(np.linspace(-4, 4, 17), np.linspace(-14, 6, 41)), -1)
_STIR_GREY, _STIR, _STIRRED_SAMPLES = 12, 0.1, 10
_STILL_S = 0.45


class StirWatch:
    """Watches the place where a torpedo vanished, for anything that stirs there or lies over it."""

    def __init__(self, camera: CameraGeometry, tip: Pose, hand: Callable[[], HandWatch]) -> None:
        """`hand` is costly, so it is called only once the place has been still."""
        self.tip, self._hand = tip, cache(hand)
        self._is_covered: bool | None = None
        self._points_px = camera.project(tip.floor_from_local(_IN_HAND)).reshape(-1, 2)
        self._look, self._since_s = np.full(len(self._points_px), -255.0), 0.0

    def quiet_s(self, frame: SteadyFrame) -> float:
        look = frame.sample(self._points_px)
        if (np.abs(look - self._look) > _STIR_GREY + _STIR * look).sum() >= _STIRRED_SAMPLES:
            self._look, self._since_s, self._is_covered = look, frame.time_s, None
        still_s = frame.time_s - self._since_s
        if self._is_covered is None and still_s >= _STILL_S:
            self._is_covered = self._hand().is_held(frame)
        return still_s if self._is_covered is False else 0.0
