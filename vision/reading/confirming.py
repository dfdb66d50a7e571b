"""Decides which of some rough squares are tags, and places those exactly."""

from dataclasses import dataclass

import numpy as np

from tabletop.arrays import Array
from vision.reading.cell_fitting import fit_cells
from vision.reading.codebook import Codebook
from vision.reading.decoding import UNSOUND, decode
from vision.reading.fitting import Fits, fit_patterns
from vision.reading.patches import cell_px, corners_of, turns
from vision.reading.sightings import Sighting, distinct

_LEAST_MATCH = 0.6
_RESIZED = np.array([np.diag([scale, scale, 1]) for scale in (1, 0.91, 1.09)])
"""A tag printed to fit the page is smaller than its rough square, and a lifted one is larger."""
_MOST_TRIED = 400
_CRISP = 0.4  # cells of blur, below which each cell is checked on its own
_PLAIN_MISFIT = 0.15
"""A worse fit means uneven light, a partial cover or another tag, so the cells are judged one by one."""
_NEARLY = UNSOUND + 1.6
_SMALLEST_FREE_CELL_PX = 1.7


@dataclass(frozen=True, eq=False)
class Readings:
    sightings: list[Sighting]
    doubtful: list[Sighting]
    """Squares that look much like these tags, but not enough to be measured."""


def confirm(pixels: Array, book: Codebook, squares: Array, rounds: int = 6) -> Readings:
    """Reads the tags among (n, 3, 3) warps that are each good to about half a cell, at any quarter turn."""
    if not len(squares):
        return Readings([], [])
    tags, warps, scores = book.identify(pixels, (squares[:, None] @ _RESIZED).reshape(-1, 3, 3))
    likely = np.flatnonzero(scores > _LEAST_MATCH)
    likely = likely[np.argsort(-scores[likely])]
    likely = likely[_first_at_each_place(warps[likely])]
    tags, warps = tags[likely], warps[likely]
    if not len(tags):
        return Readings([], [])
    fits = _fitted(pixels, book, tags, warps, rounds)
    # A fit that wanders far from the square that suggested it has latched on to something else.
    near = np.abs(fits.warps[:, :2, 2] - warps[:, :2, 2] / warps[:, 2:, 2]).max(1) < 1.5 + cell_px(warps)
    exact = (
        fits.convincing & near & ((fits.misfit < _PLAIN_MISFIT) | (cell_px(warps) < _SMALLEST_FREE_CELL_PX))
    )
    settled = distinct(fits[np.flatnonzero(exact)[np.argsort(fits.misfit[exact])]].sightings(book.cells))
    starts = np.where((near & (fits.misfit < 0.45))[:, None, None], fits.warps, warps)[~exact]
    rest = [
        not any(Sighting(0, corners).overlaps(each) for each in settled)
        for corners in corners_of(starts, book.cells)
    ]
    if not any(rest):
        return Readings(settled, [])
    ranked = _by_cells(pixels, book, starts[rest])
    found = [sighting for misfit, sighting in ranked if misfit < 1]
    # Worn print and a camera's sharpening fit neither way closely, but both ways name the same tag.
    for plain in fits[fits.convincing & near & ~exact].sightings(book.cells):
        if any(
            misfit < UNSOUND and each.tag == plain.tag and each.overlaps(plain) for misfit, each in ranked
        ):
            found.append(plain)
    found = distinct(settled + found)
    doubtful = distinct(sighting for misfit, sighting in ranked if misfit < _NEARLY)
    return Readings(found, [each for each in doubtful if not any(map(each.overlaps, found))])


def _first_at_each_place(warps: Array) -> list[int]:
    """Returns the rows of warps that are not, to within a cell, much the same as an earlier one."""
    kept: list[tuple[int, complex, float]] = []
    centres = (warps[:, 0, 2] + 1j * warps[:, 1, 2]) / warps[:, 2, 2]
    for row, (centre, size) in enumerate(zip(centres.tolist(), cell_px(warps).tolist(), strict=True)):
        if not any(abs(centre - at) < size and 0.8 < other / size < 1.25 for _, at, other in kept):
            kept.append((row, centre, size))
            if len(kept) == _MOST_TRIED:
                break
    return [row for row, _, _ in kept]


def _fitted(pixels: Array, book: Codebook, tags: Array, warps: Array, rounds: int) -> Fits:
    fits = fit_patterns(pixels, book, tags, warps, rounds)
    # A rough square can suggest the wrong code. Once fitted, it shows the right one.
    unsure = np.flatnonzero(np.isfinite(fits.misfit) & ~(fits.convincing & (fits.blur < _CRISP)))
    if not len(unsure):
        return fits
    tags, warps, _ = book.identify(pixels, fits.warps[unsure])
    other = (tags != fits.tags[unsure]) | (warps != fits.warps[unsure]).any((1, 2))
    if not other.any():
        return fits
    rows = np.arange(len(fits.tags))
    rows[unsure[other]] = len(rows) + np.arange(other.sum())
    return Fits.join([fits, fit_patterns(pixels, book, tags[other], warps[other], rounds)])[rows]


def _by_cells(pixels: Array, book: Codebook, squares: Array) -> list[tuple[float, Sighting]]:
    """Returns each square's misfit and likeliest tag, the best first."""
    sizes_px = cell_px(squares)
    ranked: list[tuple[float, Sighting]] = []
    octaves = np.where(sizes_px < _SMALLEST_FREE_CELL_PX, -1, np.log2(sizes_px.clip(2, 16)).astype(int))
    for octave in set(octaves.tolist()) - {-1}:
        fits = fit_cells(pixels, squares[octaves == octave], book.cells)
        tags, quarters, misfits = decode(book, fits)
        corners = corners_of(fits.warps @ turns(quarters * (np.pi / 2)), book.cells)
        ranked += zip(
            misfits.tolist(), map(Sighting, tags.tolist(), corners, fits.sigma_px.tolist()), strict=True
        )
    return sorted(ranked, key=lambda each: each[0])
