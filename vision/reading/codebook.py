"""Holds a dictionary's patterns, and finds the one that a patch looks most like."""

from functools import cache

import numpy as np

from calibration.dictionaries import dictionary, tag_cells
from tabletop.arrays import Array
from vision.reading.patches import grid, normalised, sample_log, turns

_MATCH_BLUR = 0.4  # cells; also absorbs the error in a candidate's place
_DETAIL_CELLS = 0.7


def soft_step(distances: Array) -> Array:
    """Returns an edge under a blur of unit width. This curve is within 1% of a Gaussian's, and quicker."""
    step: Array = 0.5 + 0.5 * np.tanh(0.85 * distances)
    return step


def cell_shares(edges: Array) -> Array:
    """Turns (..., c + 1) steps across the edges into (..., c + 2) shares of the cells and two margins."""
    shares = np.empty((*edges.shape[:-1], edges.shape[-1] + 1), np.float32)
    shares[..., 0] = 1 - edges[..., 0]
    shares[..., 1:-1] = edges[..., :-1] - edges[..., 1:]
    shares[..., -1] = edges[..., -1]
    return shares


class Codebook:
    """Matches against the whole dictionary, so that a stranger's tag is not taken for the nearest of ours."""

    def __init__(self, name: str) -> None:
        count = len(dictionary(name).bytesList)
        cells = np.array([tag_cells(name, tag) for tag in range(count)])
        self.cells: int = cells.shape[1]
        """Cells across the black square."""
        self.patterns = np.pad(cells, ((0, 0), (1, 1), (1, 1)), constant_values=True).astype(np.float32)
        """(tags, cells + 2, cells + 2), 1 for white, with the margin."""
        self.edges = (np.arange(self.cells + 1) - self.cells / 2).astype(np.float32)
        self._steps = grid(self.cells / 2, 2)
        # Only fine detail is compared. A turret, a plank's end or a shadow has a tag's broad shapes too.
        smooth = np.exp((self._steps[:, None] - self._steps) ** 2 / (-2 * _DETAIL_CELLS**2))
        self._smooth = smooth / smooth.sum(1, keepdims=True)
        shares = cell_shares(soft_step((self._steps[:, None] - self.edges) / _MATCH_BLUR))
        blurred = shares @ self.patterns @ shares.T
        turned = np.stack([np.rot90(blurred, -quarter, (1, 2)) for quarter in range(4)], 1)
        self._templates = np.ascontiguousarray(self._detail(turned).T)
        blank = np.pad(np.zeros((self.cells, self.cells), np.float32), 1, constant_values=1)
        self._blank = self._detail(shares @ blank @ shares.T)[0]

    def identify(self, pixels: Array, warps: Array) -> tuple[Array, Array, Array]:
        """Returns the likeliest tag in each square, with its upright warp and its correlation.

        That is 0 for a square that looks more like one with no code, as each on a gridded cloth does.
        """
        detail = self._detail(sample_log(pixels, warps, self._steps))
        scores = detail @ self._templates
        tags, quarters = np.divmod(scores.argmax(1), 4)
        best = scores.max(1)
        return tags, warps @ turns(quarters * (np.pi / 2)), best * (best > detail @ self._blank)

    def _detail(self, patches: Array) -> Array:
        patches = patches.reshape(-1, *self._smooth.shape)
        return normalised((patches - self._smooth @ patches @ self._smooth.T).reshape(len(patches), -1))


@cache
def codebook(name: str) -> Codebook:
    return Codebook(name)
