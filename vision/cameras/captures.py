"""Opens OpenCV's video input quietly, and turns its frames grey."""

import os
from collections.abc import Sequence

import cv2

from tabletop.arrays import Array


def open_capture(source: str | int, backend: int, parameters: Sequence[int] = ()) -> cv2.VideoCapture:
    """Returns a capture, which may have failed to open. The caller says why; OpenCV and FFmpeg keep quiet."""
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")
    if "OPENCV_LOG_LEVEL" not in os.environ:
        # The function moved between OpenCV's releases.
        getattr(cv2.utils, "logging", cv2).setLogLevel(0)
    capture = cv2.VideoCapture(source, backend, list(parameters))
    # A phone held flat over the floor guesses its orientation, and a calibration needs the sensor's own.
    capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 0)
    return capture


def grey(pixels: Array) -> Array:
    return pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)
