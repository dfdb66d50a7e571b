"""Judges how sharp and how well lit a picture is, by the outer edges of the tags in it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tabletop.arrays import Array
from vision.reading.codebook import codebook, soft_step
from vision.reading.patches import grid, sample_light, warps_of
from vision.reading.sightings import Sighting

_PER_CELL = 24
_REACH = 0.6
"""In cells each side of an edge. The pattern and the floor begin at one."""
_BLURS = np.geomspace(0.02, 0.8, 60)
_SHIFTS = np.linspace(-0.2, 0.2, 17)
_MOST_JUDGED = 15


@dataclass(frozen=True)
class Clarity:
    blur_px: float
    """The sigma of the Gaussian blur that best explains a typical tag's edges."""
    white: float
    """The grey level of the dimmest tag's paper, out of 255."""
    washed_out: tuple[int, ...]
    """Tags whose ink shines."""


def clarity(pixels: Array, sightings: Sequence[Sighting], dictionary: str) -> Clarity | None:
    """Judges a picture by its largest tags. Returns None if it has no tags."""
    largest = sorted(sightings, key=lambda sighting: -sighting.size_px)[:_MOST_JUDGED]
    if not largest:
        return None
    cells = codebook(dictionary).cells
    levels = {sighting.tag: _ink_and_paper(pixels, sighting) for sighting in largest}
    return Clarity(
        blur_px=float(np.median([_edge_blur_px(pixels, sighting, cells) for sighting in largest])),
        white=min(paper for _, paper in levels.values()),
        washed_out=tuple(sorted(tag for tag, (ink, paper) in levels.items() if ink > 0.6 * paper)),
    )


def _ink_and_paper(pixels: Array, sighting: Sighting) -> tuple[float, float]:
    a, b, c, d = sighting.corners_px
    across, down = (each.reshape(-1, 1) for each in np.meshgrid(*[np.linspace(-0.08, 1.08, 30)] * 2))
    spots = np.rint((a + (b - a) * across) * (1 - down) + (d + (c - d) * across) * down).astype(int)
    columns, rows = spots.clip(0, np.array(pixels.shape[::-1]) - 1).T
    ink, paper = np.percentile(pixels[rows, columns], [10, 90]).tolist()
    return ink, paper


def _edge_blur_px(pixels: Array, sighting: Sighting, cells: int) -> float:
    steps = grid(cells / 2 + 1, _PER_CELL)
    light = sample_light(pixels, warps_of(sighting.corners_px[None], cells), steps).reshape(len(steps), -1)
    # A wide lens bows a long edge, so only the middle of each is used.
    middle, across = np.abs(steps) < 0.75, np.abs(steps - cells / 2) < _REACH
    profiles = np.stack([np.rot90(light, quarter)[middle][:, across].mean(0) for quarter in range(4)])
    edges = soft_step((steps[across] - cells / 2 - _SHIFTS[:, None]) / _BLURS[:, None, None])
    edges -= edges.mean(-1, keepdims=True)
    likeness = (edges / np.linalg.norm(edges, axis=-1, keepdims=True)) @ profiles.T
    return float(np.median(_BLURS[likeness.max(1).argmax(0)])) * sighting.size_px / cells
