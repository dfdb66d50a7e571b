"""Watches for movement where a torpedo has vanished."""

import numpy as np

from calibration.camera import CameraGeometry
from tabletop import Pose
from vision.tracking.image.steady_frame import SteadyFrame

# To starboard and ahead of a tip: its dowel, and wherever a hand that holds it could be.
_IN_HAND = np.stack(np.meshgrid(np.linspace(-4, 4, 17), np.linspace(-14, 6, 41)), -1)
_STIR_GREY, _STIRRED_SAMPLES = 18, 3


class StirWatch:
    """Watches the place where a sliding torpedo vanished, for as long as anything stirs there."""

    def __init__(self, camera: CameraGeometry, tip: Pose) -> None:
        self.tip = tip
        self._points_px = camera.project(tip.floor_from_local(_IN_HAND)).reshape(-1, 2)
        self._look, self._since_s = np.full(len(self._points_px), -255.0), 0.0

    def quiet_s(self, frame: SteadyFrame, crowded: bool) -> float:
        look = frame.sample(self._points_px)
        if crowded or (np.abs(look - self._look) > _STIR_GREY).sum() >= _STIRRED_SAMPLES:
            self._look, self._since_s = look, frame.time_s
        return frame.time_s - self._since_s
