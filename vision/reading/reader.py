"""Reads tags with a calibration, which tells how large and how foreshortened they are at every pixel."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from calibration.calibration import STEEPEST_VIEW_RAD
from calibration.camera import CameraGeometry
from tabletop.arrays import Array
from vision.reading.codebook import codebook
from vision.reading.confirming import Readings, confirm
from vision.reading.outlines import Window, find_outlines, size_classes, tiles_of
from vision.reading.sightings import Sighting

# A tag may look this much smaller or larger than it should: printed off size, leaning or lifted.
_SMALLEST, _LARGEST = 0.8, 1.3


@dataclass(frozen=True)
class WantedTag:
    tag: int
    size_in: float
    height_in: float


class TagReader:
    """Finds the tags that are about as large as the wanted ones."""

    def __init__(
        self, camera: CameraGeometry, dictionary: str, wanted: Iterable[WantedTag], print_scale: float = 1.0
    ) -> None:
        """The tags may be of their stated size, or of that size times `print_scale`."""
        self.book = codebook(dictionary)
        self._camera, self._scales = camera, sorted((1.0, print_scale))
        # Each tag is treated as its shadow on the floor, cast from the lens: a level tag of another size.
        lens_in = float(camera.position_in[2])
        self.sizes_in = np.full(len(self.book.patterns), np.nan)
        """By tag."""
        for tag in wanted:
            self.sizes_in[tag.tag] = tag.size_in * lens_in / (lens_in - tag.height_in)
        sizes_in = np.outer(self.sizes_in[np.isfinite(self.sizes_in)], self._scales).ravel()
        self._cells_in = size_classes(sizes_in / self.book.cells)
        self.tiles = tiles_of(camera.size_px)
        self.tile_px = max(self.tiles[0][2:])
        self._columns = sum(tile[1] == 0 for tile in self.tiles)
        middles = np.array(self.tiles).reshape(-1, 2, 2).mean(1)
        rays = camera.rays(middles)
        self._on_floor = -rays[:, 2] > np.cos(STEEPEST_VIEW_RAD + 0.1) * np.linalg.norm(rays, axis=1)
        self._tile_shapes = self.shapes(middles)
        spans = np.linalg.svd(self._tile_shapes[self._on_floor], compute_uv=False) * self.book.cells
        self.size_range_px = (
            float(np.percentile(spans.mean(1), 10)) * min(self._cells_in, default=1),
            float(spans.max()) * max(self._cells_in, default=1),
        )
        """About the smallest and the largest that a wanted tag looks."""

    def search(self, pixels: Array, windows: Sequence[Window] | None = None) -> list[Sighting]:
        """Reads the wanted tags centred in some windows of at most a tile's size, or in the whole picture.

        A tag that is on the floor twice is returned twice.
        """
        found = self.read(
            pixels, self.candidates(pixels, self.tiles if windows is None else windows)
        ).sightings
        return [sighting for sighting, good in zip(found, self.accepts(found), strict=True) if good]

    @staticmethod
    def window_round(centre_px: Array, reach_px: float) -> Window:
        u, v = centre_px.tolist()
        return int(u - reach_px), int(v - reach_px), int(u + reach_px) + 1, int(v + reach_px) + 1

    def candidates(self, pixels: Array, windows: Sequence[Window], scales: Sequence[float] = (1,)) -> Array:
        """Returns the (n, 3, 3) warps of squares of the right shape, at multiples of the right size."""
        cells_in = [cell_in * scale for cell_in in self._cells_in for scale in scales]
        searches, (width, height) = [], self._camera.size_px
        for window in windows:
            left, top, right, bottom = window
            u, v = min(max((left + right) // 2, 0), width - 1), min(max((top + bottom) // 2, 0), height - 1)
            tile = v // self.tile_px * self._columns + u // self.tile_px
            if self._on_floor[tile]:
                searches += [(window, self._tile_shapes[tile] * cell_in) for cell_in in cells_in]
        return find_outlines(pixels, searches, self.book.cells)

    def read(self, pixels: Array, squares: Array) -> Readings:
        """Reads any tag of the dictionary, wanted or not."""
        return confirm(pixels, self.book, squares)

    def accepts(self, sightings: Sequence[Sighting]) -> list[bool]:
        """Says which are wanted, wholly in the picture, and of their tag's own size and shape."""
        corners = np.array([sighting.corners_px for sighting in sightings]).reshape(-1, 4, 2)
        on_floor = self._camera.on_plane(corners) @ np.array([1, 1j])
        spans = np.abs(on_floor[:, [0, 1, 2, 3, 0, 1]] - on_floor[:, [1, 2, 3, 0, 2, 3]]) / np.sqrt(
            [1] * 4 + [2] * 2
        )
        ratios = spans / self.sizes_in[[sighting.tag for sighting in sightings], None]
        sized = (ratios > _SMALLEST * self._scales[0]) & (ratios < _LARGEST * self._scales[1])
        inside = ((corners > 0) & (corners < np.array(self._camera.size_px) - 1)).all((1, 2))
        good: list[bool] = (inside & sized.all(1)).tolist()
        return good

    def shapes(self, centres_px: Array) -> Array:
        """Returns the (n, 2, 2) pixels for each inch east and south, at these places."""
        points = self._camera.on_plane(centres_px[:, None] + np.array([[0, 0], [1, 0], [0, 1]]))
        (a, c), (b, d) = ((points[:, 1:] - points[:, :1]) * (1, -1)).transpose(1, 2, 0)
        shapes: Array = (np.array([[d, -b], [-c, a]]) / (a * d - b * c)).transpose(2, 0, 1)
        return shapes
