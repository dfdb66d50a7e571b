"""Reads tags of any size and slant, with no calibration."""

import cv2
import numpy as np

from calibration.dictionaries import dictionary
from calibration.floor import DEFAULT_DICTIONARY
from tabletop.arrays import Array
from vision.reading.codebook import Codebook, codebook
from vision.reading.confirming import confirm
from vision.reading.outlines import find_outlines, tiles_of
from vision.reading.patches import warps_of
from vision.reading.sightings import Sighting, distinct, unexplained

_SMALLEST_PERIMETER_PX = 44
_SIZE_STEP = 1.22
_ROUNDS = 10
_QUICK_SIDE_PX = 1600
_PERSPECTIVE_FROM_PX, _TWIST = 56, np.array([1, -1, 1, -1])


def detect_tags(pixels: Array, dictionary_name: str = DEFAULT_DICTIONARY) -> list[Sighting]:
    """Returns every tag of about 14 pixels or more in a grey picture, in order of number."""
    book = codebook(dictionary_name)
    squares = warps_of(_squares(pixels, dictionary_name), book.cells)
    found = confirm(pixels, book, squares, _ROUNDS).sightings
    if found:
        squares = _squares_like(pixels, book, found)
        squares = squares[unexplained(squares, found)]
        found = distinct(found + confirm(pixels, book, squares, _ROUNDS).sightings)
    return sorted(found, key=lambda sighting: sighting.tag)


def detect_large_tags(pixels: Array, dictionary_name: str) -> list[Sighting]:
    """Quickly returns the tags that are wider than about a hundredth of the picture, as anchors are."""
    book, levels = codebook(dictionary_name), [pixels]
    while max(levels[-1].shape) > _QUICK_SIDE_PX:
        levels.append(_halved(levels[-1]))
    quads = np.reshape(_quads(levels[-1], dictionary_name, 15, _SMALLEST_PERIMETER_PX, 0.04), (-1, 4, 2))
    # A tag is fitted at twice the size at which it was found, which is plenty.
    level = max(len(levels) - 2, 0)
    squares = warps_of((quads.astype(float) + 0.5) * 2 ** (len(levels) - 1 - level) - 0.5, book.cells)
    return [
        Sighting(each.tag, (each.corners_px + 0.5) * 2**level - 0.5, each.sigma_px * 2**level)
        for each in distinct(confirm(levels[level], book, squares, _ROUNDS).sightings)
    ]


def _squares_like(pixels: Array, book: Codebook, found: list[Sighting]) -> Array:
    """Finds squares of about the size and slant of the nearest tags, whose outlines OpenCV found broken."""
    corners = np.array([sighting.corners_px for sighting in found])
    shapes = np.stack([corners[:, 1] - corners[:, 0], corners[:, 3] - corners[:, 0]], 2)
    sizes = np.array([sighting.size_px for sighting in found])
    searches = []
    for tile in tiles_of((pixels.shape[1], pixels.shape[0])):
        nearest = np.argsort(np.linalg.norm(corners.mean(1) - np.reshape(tile, (2, 2)).mean(0), axis=1))
        # Tags come in kinds, as anchors and ships do, and the nearest of each kind is the best guide.
        while len(nearest):
            row, ratios = nearest[0], sizes[nearest] / sizes[nearest[0]]
            nearest = nearest[(ratios < 0.5) | (ratios > 2)]
            for scale in (1 / _SIZE_STEP, 1, _SIZE_STEP) if sizes[row] > 6 * book.cells else (1,):
                searches.append((tile, shapes[row] * scale / book.cells))
    return find_outlines(pixels, searches, book.cells)


def _squares(pixels: Array, dictionary_name: str) -> Array:
    """(n, 4, 2) dark quadrilaterals, decoded or not, from the picture and smaller copies of it."""
    found = _quads(pixels, dictionary_name, 7, _SMALLEST_PERIMETER_PX, 0.07)
    found += _quads(pixels, dictionary_name, 13, _SMALLEST_PERIMETER_PX, 0.05)
    found += _quads(pixels, dictionary_name, 23, _SMALLEST_PERIMETER_PX, 0.035)
    level, scale = pixels, 1
    while min(level.shape) >= 64:
        level, scale = _halved(level), scale * 2
        found += [(quad + 0.5) * scale - 0.5 for quad in _quads(level, dictionary_name, 13, 64, 0.05)]
    quads = np.array(found, float).reshape(-1, 4, 2)
    # A small tag's perspective is only noise in its outline, and the fit would keep it.
    small = np.ptp(quads, axis=1).max(1) < _PERSPECTIVE_FROM_PX
    quads[small] -= _TWIST[:, None] * (_TWIST @ quads[small])[:, None] / 4
    return quads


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
