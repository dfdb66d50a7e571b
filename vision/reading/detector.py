"""Reads tags of any size and slant with no calibration: OpenCV proposes squares, and the fit judges them."""

import cv2
import numpy as np

from calibration.dictionaries import dictionary
from calibration.floor import DEFAULT_DICTIONARY
from tabletop.arrays import Array
from vision.reading.codebook import Codebook, codebook
from vision.reading.fitting import fit_patterns
from vision.reading.patches import cell_px, corners_of, warps_of
from vision.reading.sightings import Sighting, distinct

_SMALLEST_PERIMETER_PX = 44
_MOST_TRIED = 400


def detect_tags(pixels: Array, dictionary_name: str = DEFAULT_DICTIONARY) -> list[Sighting]:
    """Every tag of about 14 pixels or more in a grey picture, in order of tag."""
    book = codebook(dictionary_name)
    squares = _squares(pixels, dictionary_name)
    if not len(squares):
        return []
    tags, warps, scores = book.identify(pixels, warps_of(squares, book.cells))
    likely = np.argsort(-scores)[: min(_MOST_TRIED, int((scores > 0.6).sum()))]
    if not len(likely):
        return []
    return sorted(_confirmed(pixels, book, tags[likely], warps[likely]), key=lambda sighting: sighting.tag)


def _confirmed(pixels: Array, book: Codebook, tags: Array, warps: Array) -> list[Sighting]:
    fits = fit_patterns(pixels, book, tags, warps, rounds=10)
    # A fit that wanders far from the square that suggested it has latched on to something else.
    strayed = np.abs(corners_of(fits.warps, book.cells) - corners_of(warps, book.cells)).max((1, 2))
    kept = fits[fits.convincing & (strayed < 1.5 + cell_px(warps))]
    return distinct(kept[np.argsort(kept.misfit)].sightings(book.cells))


def _squares(pixels: Array, dictionary_name: str) -> Array:
    """(n, 4, 2) dark quadrilaterals, decoded or not, from the picture and smaller copies of it."""
    found = _quads(pixels, dictionary_name, 7, _SMALLEST_PERIMETER_PX, 0.07)
    found += _quads(pixels, dictionary_name, 13, _SMALLEST_PERIMETER_PX, 0.05)
    found += _quads(pixels, dictionary_name, 23, _SMALLEST_PERIMETER_PX, 0.035)
    level, scale = pixels, 1
    while min(level.shape) >= 64:
        level, scale = _halved(level), scale * 2
        found += [(quad + 0.5) * scale - 0.5 for quad in _quads(level, dictionary_name, 13, 64, 0.05)]
    return np.array(found, float).reshape(-1, 4, 2)


def _quads(
    pixels: Array, dictionary_name: str, window_px: int, perimeter_px: int, slack: float
) -> list[Array]:
    settings = cv2.aruco.DetectorParameters()
    # OpenCV states this as a share of the frame, which hides small tags in large pictures.
    settings.minMarkerPerimeterRate = perimeter_px / max(pixels.shape)
    settings.adaptiveThreshWinSizeMin = settings.adaptiveThreshWinSizeMax = window_px
    settings.polygonalApproxAccuracyRate = slack
    # Keep a tag's own square apart from the outline of its card.
    settings.minMarkerDistanceRate = 0.02
    settings.minDistanceToBorder = 1
    decoded, _, rejected = cv2.aruco.ArucoDetector(dictionary(dictionary_name), settings).detectMarkers(
        pixels
    )
    return [np.reshape(quad, (4, 2)) for quad in (*decoded, *rejected)]


def _halved(pixels: Array) -> Array:
    height, width = pixels.shape[0] // 2, pixels.shape[1] // 2
    return cv2.resize(pixels[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA)
