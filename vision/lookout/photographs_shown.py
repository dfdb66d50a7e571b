"""Makes the page's and the rulings' pictures from photographs, which may show only part of the floor."""

import cv2
import numpy as np

from calibration import Calibration
from calibration.camera import CameraGeometry
from tabletop.arrays import Array
from tabletop.files.overhead_pictures import stamped
from vision.lookout.messages import PictureKind, Subject
from vision.lookout.page_pictures import LONGEST_SIDE_PX, PictureMaker, floor_bounds_in

_STEP_PX = 8
_UNSEEN_GREY = 128


class PhotographsShown:
    """The floor view has each spot from the latest picture that showed it, faded unless that is the last."""

    def __init__(self, calibration: Calibration) -> None:
        self._calibration = calibration
        west, south, east, north = self._bounds_in = floor_bounds_in(calibration)
        step_in = _STEP_PX * max(east - west, north - south) / LONGEST_SIDE_PX
        columns, rows = max(round((east - west) / step_in), 2), max(round((north - south) / step_in), 2)
        x = west + (np.arange(-1, columns + 1) + 0.5) * (east - west) / columns
        y = north - (np.arange(-1, rows + 1) + 0.5) * (north - south) / rows
        self._grid_in = np.stack(np.meshgrid(x, y), -1)
        self._floor = np.full((rows * _STEP_PX, columns * _STEP_PX), _UNSEEN_GREY, np.uint8)
        self._latest: tuple[Array, CameraGeometry, bytes] | None = None

    def add(self, pixels: Array, camera: CameraGeometry) -> None:
        def fine(coarse: Array) -> Array:
            whole = cv2.resize(coarse.astype(np.float32), None, fx=_STEP_PX, fy=_STEP_PX)
            return whole[_STEP_PX:-_STEP_PX, _STEP_PX:-_STEP_PX]

        seen = fine(camera.sees(self._grid_in)) > 0.999
        sources_px = fine(np.nan_to_num(camera.project(self._grid_in)))
        overhead = cv2.remap(pixels, np.ascontiguousarray(sources_px), None, cv2.INTER_LINEAR)
        self._floor = np.where(seen, overhead, self._floor)
        shown = np.where(seen, overhead, self._floor // 2 + _UNSEEN_GREY // 2)
        jpeg = cv2.imencode(".jpg", shown, [cv2.IMWRITE_JPEG_QUALITY, 75])[1].tobytes()
        self._latest = pixels, camera, stamped(jpeg, self._bounds_in)

    def jpeg(self, view: Subject) -> bytes | None:
        if self._latest is None:
            return None
        pixels, camera, floor = self._latest
        if view is PictureKind.FLOOR:
            return floor
        maker = PictureMaker(self._calibration)
        maker.aim(camera)
        return maker.make_jpeg(pixels, view)
