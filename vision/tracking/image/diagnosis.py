"""Works out why a tag cannot be read, from the pixels where it should be."""

import math

import numpy as np

from tabletop.arrays import Array
from vision.reading.codebook import Codebook
from vision.reading.patches import grid, normalised, sample_maps, warps_of
from vision.reading.sightings import Sighting
from vision.tracking.image.steady_frame import SteadyFrame
from vision.tracking.reports import Cause

SMALLEST_PX = 12
_SHOWING, _WHOLE = 0.3, 0.6
"""Correlations with its own pattern above which some of a tag shows, and all of it."""
_BURNT_GREY, _BRIGHT_GREY, _DIM_GREY, _BLACK_GREY = 230, 150, 70, 20


def diagnose(frame: SteadyFrame, book: Codebook, sighting: Sighting) -> Cause:
    """Returns the likely reason why a tag is not read at these steady corners."""
    u, v = sample_maps(warps_of(sighting.corners_px[None], book.cells), grid(book.cells / 2 + 1, 1))
    greys = frame.sample(np.column_stack([u.ravel(), v.ravel()]))
    white = book.patterns[sighting.tag].ravel() > 0
    likeness = float(normalised(np.log(greys + 12)) @ normalised(white.astype(np.float32)))
    papers, inks = sorted(greys[white].tolist()), sorted(greys[~white].tolist())
    darkest, paper, brightest = (papers[int(share * len(papers))] for share in (0.15, 0.5, 0.85))
    ink = inks[int(0.7 * len(inks))]
    if ink > _BURNT_GREY or (likeness > _SHOWING and darkest > _BRIGHT_GREY and ink > 0.7 * paper):
        return Cause.GLARE
    if brightest < _BLACK_GREY:
        return Cause.SHADOW
    corners = sighting.corners_px.tolist()
    if likeness > _WHOLE and min(map(math.dist, corners, corners[1:] + corners[:1])) < SMALLEST_PX:
        return Cause.TOO_SMALL
    if (likeness > _SHOWING and brightest < _DIM_GREY) or (
        likeness > _SHOWING and darkest < 0.6 * brightest and _is_shaded(greys, white)
    ):
        return Cause.SHADOW
    return Cause.COVERED


def _is_shaded(greys: Array, white: Array) -> bool:
    """Says whether the pattern shows among the darker cells, as it does in shadow but not under a cover."""
    side = round(len(greys) ** 0.5)
    greys, white = greys.reshape(side, side), white.reshape(side, side)
    pairs = [
        (greys[1:], greys[:-1], white[1:], white[:-1]),
        (greys[:, 1:], greys[:, :-1], white[:, 1:], white[:, :-1]),
    ]
    ratios = np.concatenate(
        [np.where(p, (a + 1) / (b + 1), (b + 1) / (a + 1))[p != q] for a, b, p, q in pairs]
    )
    return bool((ratios > 1.12).mean() > 0.85)
