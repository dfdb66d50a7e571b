"""Other tag detectors, to measure against in the same run."""

import importlib
import time
from collections.abc import Callable, Sequence

import cv2

from tabletop.arrays import Array

Detector = Callable[[Array], set[int]]


def opencv(tuned: bool) -> Detector:
    """Tuned, it makes one threshold pass instead of three, and looks at small squares."""
    settings = cv2.aruco.DetectorParameters()
    if tuned:
        settings.adaptiveThreshWinSizeMin = settings.adaptiveThreshWinSizeMax = 11
        settings.minMarkerPerimeterRate, settings.maxMarkerPerimeterRate = 0.007, 0.25
        settings.polygonalApproxAccuracyRate = 0.07
        settings.perspectiveRemovePixelPerCell, settings.perspectiveRemoveIgnoredMarginPerCell = 6, 0.3
    detector = cv2.aruco.ArucoDetector(cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_250), settings)

    def detect(pixels: Array) -> set[int]:
        tags = detector.detectMarkers(pixels)[1]
        return set() if tags is None else set(map(int, tags.ravel()))

    return detect


def locus() -> Detector | None:
    """locus-tag, if it is installed. Its 4 by 4 families stop at tag 99, the last ship's."""
    try:
        package = importlib.import_module("locus")
    except ImportError:
        return None
    detector = package.Detector(families=[package.TagFamily.ArUco4x4_100], threads=1)
    return lambda pixels: set(map(int, detector.detect(pixels).ids))


def timed(detector: Detector, pictures: Sequence[Array]) -> tuple[float, list[set[int]]]:
    """The least CPU seconds a picture over three runs, on one thread, and what was read in each."""
    cv2.setNumThreads(1)
    spans = []
    for _ in range(3):
        start_s = time.process_time()
        found = [detector(pixels) for pixels in pictures]
        spans.append(time.process_time() - start_s)
    return min(spans) / len(pictures), found
