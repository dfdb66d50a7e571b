"""The calibrated reader. It knows how large, and how foreshortened, a fleet's tags are at every pixel."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from calibration.calibration import STEEPEST_VIEW_RAD
from calibration.camera import CameraGeometry
from tabletop.arrays import Array
from vision.reading.candidates import RingTest, Window
from vision.reading.codebook import codebook
from vision.reading.fitting import Fits, fit_patterns
from vision.reading.patches import cell_px, corners_of
from vision.reading.sightings import Sighting, distinct
from vision.reading.squares import find_squares

# Across a tile this much of the picture's width, tags change little in size.
_TILES_ACROSS, _SMALLEST_TILE_PX = 12, 128
_SAME_SIZE = 1.15
# A tag may look this much smaller or larger than it should: printed off size, leaning or lifted.
_SMALLEST, _LARGEST = 0.8, 1.3
_CRISP = 0.4  # cells of blur, below which each cell is checked on its own
_LEAST_SQUARE, _LEAST_MATCH = 0.55, 0.65


@dataclass(frozen=True)
class WantedTag:
    tag: int
    size_in: float
    height_in: float


class TagReader:
    """Finds the wanted tags and no others."""

    def __init__(self, camera: CameraGeometry, dictionary: str, wanted: Iterable[WantedTag]) -> None:
        self.book = codebook(dictionary)
        self._camera = camera
        # Each tag is treated as its shadow on the floor, cast from the lens: a level tag of another size.
        lens_in = float(camera.position_in[2])
        self._cell_in = np.full(len(self.book.patterns), np.nan)
        for tag in wanted:
            self._cell_in[tag.tag] = tag.size_in * lens_in / (lens_in - tag.height_in) / self.book.cells
        self._sizes_in = _size_classes(self._cell_in[np.isfinite(self._cell_in)])
        width, height = camera.size_px
        self.tile_px = max(_SMALLEST_TILE_PX, -(-max(width, height) // (16 * _TILES_ACROSS)) * 16)
        self.tiles: list[Window] = [
            (left, top, min(left + self.tile_px, width), min(top + self.tile_px, height))
            for top in range(0, height, self.tile_px)
            for left in range(0, width, self.tile_px)
        ]
        self._columns = -(-width // self.tile_px)
        middles = np.array(self.tiles).reshape(-1, 2, 2).mean(1)
        rays = camera.rays(middles)
        on_floor = -rays[:, 2] > np.cos(STEEPEST_VIEW_RAD + 0.1) * np.linalg.norm(rays, axis=1)
        shapes = self._shapes(middles)
        spans = np.linalg.svd(shapes[on_floor], compute_uv=False) * self.book.cells
        self.size_range_px = (
            float(np.percentile(spans.mean(1), 10)) * min(self._sizes_in, default=1),
            float(spans.max()) * max(self._sizes_in, default=1),
        )
        """About the smallest and the largest that a wanted tag looks."""
        self._tests = [
            [RingTest(shape * size, self.book.cells) for size in self._sizes_in] if seen else []
            for shape, seen in zip(shapes, on_floor, strict=True)
        ]

    def search(self, pixels: Array, windows: Sequence[Window] | None = None) -> list[Sighting]:
        """Reads the tags centred in some windows, none much larger than a tile, or in the whole picture.

        A tag that is on the floor twice is returned twice.
        """
        guesses = self.candidates(pixels, self.tiles if windows is None else windows)
        return self.read(pixels, guesses)

    def candidates(self, pixels: Array, windows: Sequence[Window]) -> Array:
        """(n, 3, 3) warps of the right size and shape, at no particular angle."""
        centres, sizes = [np.empty((0, 2))], []
        for window in windows:
            row, column = (
                (window[1] + window[3]) // (2 * self.tile_px),
                (window[0] + window[2]) // (2 * self.tile_px),
            )
            for test, size in zip(self._tests[row * self._columns + column], self._sizes_in, strict=False):
                centres.append(test.centres(pixels, window))
                sizes += [size] * len(centres[-1])
        guesses = np.zeros((len(sizes), 3, 3))
        if sizes:
            guesses[:, :2, 2], guesses[:, 2, 2] = np.vstack(centres), 1
            guesses[:, :2, :2] = self._shapes(guesses[:, :2, 2]) * np.array(sizes)[:, None, None]
        on_floor: Array = guesses[np.isfinite(guesses).all((1, 2))]
        return on_floor

    def read(self, pixels: Array, guesses: Array, only: int | None = None) -> list[Sighting]:
        """The wanted tags, or only one of them, among some candidates."""
        if not len(guesses):
            return []
        warps, scores = find_squares(pixels, guesses, self.book.cells)
        warps = _apart(warps[np.argsort(-scores)[: int((scores > _LEAST_SQUARE).sum())]])
        if not len(warps):
            return []
        tags, warps, scores = self.book.identify(pixels, warps)
        if not (likely := (scores > _LEAST_MATCH) & (only is None or tags == only)).any():
            return []
        fits = fit_patterns(pixels, self.book, tags[likely], warps[likely])
        # A rough square can suggest the wrong code. Once fitted, it shows the right one.
        unsure = np.flatnonzero(np.isfinite(fits.misfit) & ~(fits.convincing & (fits.blur < _CRISP)))
        if len(unsure):
            tags, warps, _ = self.book.identify(pixels, fits.warps[unsure])
            other = (tags != fits.tags[unsure]) | (warps != fits.warps[unsure]).any((1, 2))
            if other.any():
                again = fit_patterns(pixels, self.book, tags[other], warps[other])
                fits = Fits.join([fits[np.delete(np.arange(len(fits.tags)), unsure[other])], again])
        fits = fits[self.accepts(fits)]
        return distinct(fits[np.argsort(fits.misfit)].sightings(self.book.cells))

    def accepts(self, fits: Fits) -> Array:
        """Which fits are convincing, wanted, wholly in the picture, and of their tag's own size and shape."""
        corners = corners_of(fits.warps, self.book.cells)
        on_floor = self._camera.on_plane(corners)
        spans = np.linalg.norm(on_floor - on_floor[:, [1, 2, 3, 0]], axis=2) / self.book.cells
        diagonals = np.linalg.norm(on_floor[:, :2] - on_floor[:, 2:], axis=2) / (self.book.cells * np.sqrt(2))
        ratios = np.hstack([spans, diagonals]) / self._cell_in[fits.tags, None]
        inside = ((corners > 0) & (corners < np.array(self._camera.size_px) - 1)).all((1, 2))
        good: Array = fits.convincing & inside & ((ratios > _SMALLEST) & (ratios < _LARGEST)).all(1)
        return good

    def _shapes(self, centres_px: Array) -> Array:
        """(n, 2, 2) pixels for each inch east and south, at these places."""
        points = self._camera.on_plane(centres_px[:, None] + np.array([[0, 0], [1, 0], [0, 1]]))
        (a, c), (b, d) = ((points[:, 1:] - points[:, :1]) * (1, -1)).transpose(1, 2, 0)
        shapes: Array = (np.array([[d, -b], [-c, a]]) / (a * d - b * c)).transpose(2, 0, 1)
        return shapes


def _size_classes(sizes: Array) -> list[float]:
    """A few sizes, such that each of the given ones is near one of them."""
    classes, rest = [], np.sort(sizes)
    while len(rest):
        alike = rest[rest <= rest[0] * _SAME_SIZE]
        classes.append(float(alike[0] + alike[-1]) / 2)
        rest = rest[len(alike) :]
    return classes


def _apart(best_first: Array) -> Array:
    """Drops warps that repeat a better one."""
    centres, sizes = best_first[:, 0, 2] + 1j * best_first[:, 1, 2], cell_px(best_first)
    same = (np.abs(centres[:, None] - centres) < sizes) & (np.abs(sizes[:, None] / sizes - 1) < 0.1)
    kept: Array = best_first[~np.tril(same, -1).any(1)]
    return kept
