"""Makes the JPEGs that the referee's page shows: the floor from above, close-ups and the plain frame."""

import contextlib
from collections.abc import Sequence

import cv2
import numpy as np

from calibration import Calibration
from calibration.camera import CameraGeometry
from tabletop import InputError
from tabletop.arrays import Array
from tabletop.files.overhead_pictures import Bounds, stamped
from vision.lookout.messages import CloseUp, Crop, PictureKind, Subject
from vision.pictures import decode_picture
from vision.tracking.reports import Snapshot

LONGEST_SIDE_PX = 1920
_CLOSE_UP_PX = 720
_LIVE_CLOSE_UP_PX = 480
"""Smaller, since the tracker waits while it is drawn."""
_MOSAIC_PX = 2400


def floor_bounds_in(calibration: Calibration) -> Bounds:
    """Returns the west, south, east and north limits of the camera's coverage, and of the floor view."""
    (west, south), (east, north) = calibration.hall_coverage_in.min(0), calibration.hall_coverage_in.max(0)
    return float(west), float(south), float(east), float(north)


def close_up(snapshot: Snapshot, bounds_in: Bounds, side_px: int = _CLOSE_UP_PX) -> bytes:
    """Returns a JPEG of a square of floor, as if from straight above, north up."""
    across, down = _sources_px(snapshot.camera, bounds_in, side_px // 8, side_px // 8)
    left, top = snapshot.corner_px
    return _jpeg(cv2.remap(snapshot.pixels, across - left, down - top, cv2.INTER_CUBIC), quality=85)


def mosaic(calibration: Calibration, jpegs: Sequence[bytes | None]) -> bytes | None:
    """Joins each camera's floor view, or None, into the hall's. Each spot is from the nearest camera."""
    west, south, east, north = bounds_in = floor_bounds_in(calibration)
    scale = _MOSAIC_PX / max(east - west, north - south)
    size = round((east - west) * scale), round((north - south) * scale)
    x, y = (
        west + (np.arange(size[0], dtype=np.float32) + 0.5) / scale,
        north - (np.arange(size[1], dtype=np.float32) + 0.5) / scale,
    )
    whole, nearest = np.full(size[::-1], 128, np.uint8), np.full(size[::-1], np.inf, np.float32)
    for own, jpeg in zip(calibration.cameras.values(), jpegs, strict=True):
        with contextlib.suppress(InputError):
            pixels, (left, bottom, right, top) = (
                decode_picture(jpeg or b"", "A camera's picture"),
                floor_bounds_in(own),
            )
            across, down = (right - left) * scale / pixels.shape[1], (top - bottom) * scale / pixels.shape[0]
            placing = np.array(
                [
                    [across, 0, (left - west) * scale + (across - 1) / 2],
                    [0, down, (north - top) * scale + (down - 1) / 2],
                ]
            )
            seen = (
                cv2.fillPoly(
                    np.zeros_like(whole),
                    [((own.coverage_in - (west, north)) * (scale, -scale)).astype(np.int32)],
                    1,
                )
                > 0
            )
            away = (x - float(own.camera.position_in[0])) ** 2 + (
                y[:, None] - float(own.camera.position_in[1])
            ) ** 2
            taken = seen & (away < nearest)
            whole[taken], nearest[taken] = (
                cv2.warpAffine(pixels, placing, size, borderMode=cv2.BORDER_REPLICATE)[taken],
                away[taken],
            )
    return stamped(_jpeg(whole, quality=75), bounds_in) if np.isfinite(nearest).any() else None


def reduced_jpeg(pixels: Array) -> bytes:
    """Returns a JPEG that is small enough for a phone."""
    return _jpeg(_reduce(pixels), quality=80)


class PictureMaker:
    def __init__(self, calibration: Calibration | None) -> None:
        self._calibration = calibration
        self._camera = calibration.camera if calibration else None
        self._sources: tuple[Array, Array] | None = None

    def aim(self, camera: CameraGeometry) -> None:
        """Follows a knocked camera. The floor view keeps its bounds, which are the chart's."""
        if camera is not self._camera:
            self._camera, self._sources = camera, None

    def make_jpeg(self, pixels: Array, view: Subject) -> bytes | None:
        """Returns a view of a (height, width) frame, or None if that needs a calibration and none fits."""
        if isinstance(view, Crop):
            part = pixels[view.top : view.bottom, view.left : view.right]
            return _jpeg(part, quality=92) if part.size else None
        if view is PictureKind.FULL:
            return _jpeg(pixels, quality=97)
        if view is PictureKind.CAMERA:
            return reduced_jpeg(pixels)
        if self._calibration is None or self._camera is None or pixels.shape[::-1] != self._camera.size_px:
            return None
        if isinstance(view, CloseUp):
            x, y, reach = view.x_in, view.y_in, view.reach_in
            square_in = (x - reach, y - reach, x + reach, y + reach)
            return close_up(Snapshot(pixels, (0, 0), self._camera), square_in, _LIVE_CLOSE_UP_PX)
        reduced = _reduce(pixels)
        if self._sources is None:
            west, south, east, north = bounds_in = floor_bounds_in(self._calibration)
            step_in = 8 * max(east - west, north - south) / LONGEST_SIDE_PX
            columns, rows = max(round((east - west) / step_in), 2), max(round((north - south) / step_in), 2)
            across, down = _sources_px(self._camera, bounds_in, columns, rows)
            self._sources = (
                (across + 0.5) * (reduced.shape[1] / pixels.shape[1]) - 0.5,
                (down + 0.5) * (reduced.shape[0] / pixels.shape[0]) - 0.5,
            )
        overhead = cv2.remap(reduced, *self._sources, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        return stamped(_jpeg(overhead, quality=75), floor_bounds_in(self._calibration))


def _sources_px(camera: CameraGeometry, bounds_in: Bounds, columns: int, rows: int) -> tuple[Array, Array]:
    """Returns where each pixel of an overhead view lies in the frame, with eight to a column and row."""
    west, south, east, north = bounds_in
    # The lens bends smoothly, so projecting every eighth pixel is enough.
    x = west + (np.arange(-1, columns + 1) + 0.5) * (east - west) / columns
    y = north - (np.arange(-1, rows + 1) + 0.5) * (north - south) / rows
    coarse = camera.project(np.stack(np.meshgrid(x, y), -1))
    fine = cv2.resize(coarse.astype(np.float32), None, fx=8, fy=8)[8:-8, 8:-8]
    return np.ascontiguousarray(fine[..., 0]), np.ascontiguousarray(fine[..., 1])


def _reduce(pixels: Array) -> Array:
    factor = -(-max(pixels.shape) // (LONGEST_SIDE_PX * 5 // 4))
    if factor == 1:
        return pixels
    height, width = pixels.shape
    return cv2.resize(pixels, (width // factor, height // factor), interpolation=cv2.INTER_AREA)


def _jpeg(pixels: Array, quality: int) -> bytes:
    return cv2.imencode(".jpg", pixels, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()
