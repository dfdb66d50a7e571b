"""Whether anything stirs where a torpedo has vanished."""

import numpy as np

from calibration.camera import CameraGeometry
from tabletop import Pose
from tabletop.arrays import Array
from vision.reading.patches import sample_grey

# To starboard and ahead of a tip: its dowel, and wherever a hand that holds it could be.
_IN_HAND = np.stack(np.meshgrid(np.linspace(-4, 4, 17), np.linspace(-14, 6, 41)), -1)
_STIR_GREY, _STIRRED_SAMPLES = 18, 3


class Vigil:
    """Watches the place where a sliding torpedo vanished, for as long as anything stirs there."""

    def __init__(self, camera: CameraGeometry, tip: Pose) -> None:
        self.tip = tip
        self._u, self._v = (
            camera.project(tip.floor_from_local(_IN_HAND)).transpose(2, 0, 1).astype(np.float32)
        )
        self._look, self._since_s = np.full(self._u.shape, -255), 0.0

    def quiet_s(self, pixels: Array, time_s: float, crowded: bool) -> float:
        look = sample_grey(pixels, self._u, self._v).astype(int)
        if crowded or (np.abs(look - self._look) > _STIR_GREY).sum() >= _STIRRED_SAMPLES:
            self._look, self._since_s = look, time_s
        return time_s - self._since_s
