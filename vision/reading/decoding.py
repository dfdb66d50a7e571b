"""Names a tag from its cells' grey levels, judging each cell against its own neighbours."""

from functools import cache

import numpy as np

from tabletop.arrays import Array
from vision.reading.cell_fitting import CellFits
from vision.reading.codebook import Codebook
from vision.reading.patches import normalised

UNSOUND = 2.0
"""Added to the misfit of a square that has a cell of the wrong colour."""
_NEAR_CELLS = 1.1
_CODES_TRIED = 3
_WRONG, _TYPICAL = 0.45, 0.18
"""How far towards the other colour any one cell may lie, and all of them as a root mean square."""
_LEAST_COVERED = 3  # cells of border and margin, before one of the code is excused
_LEAST_STEP = 0.08  # between the logarithms of black and white
_MOST_NOISE = 0.1  # of the step from black to white


@cache
def _layout(book: Codebook) -> tuple[Array, Array, Array, Array, Array]:
    """Returns each turned pattern, its code as a unit vector, and the cells' nearness and kinds."""
    side = book.cells + 2
    patterns = np.stack([np.rot90(book.patterns, -quarter, (1, 2)) for quarter in range(4)], 1)
    patterns = patterns.reshape(-1, side * side)
    row, column = np.divmod(np.arange(side * side), side)
    gaps2 = (row[:, None] - row) ** 2 + (column[:, None] - column) ** 2
    nearness = np.exp(gaps2 / (-2 * _NEAR_CELLS**2)) * (gaps2 > 0)
    depth = np.minimum.reduce([row, column, side - 1 - row, side - 1 - column])
    corners = [down + across <= 4 for down in (row, side - 1 - row) for across in (column, side - 1 - column)]
    return patterns, normalised(_detail(patterns, nearness)), nearness, depth, np.array(corners)


def _detail(values: Array, nearness: Array) -> Array:
    detail: Array = values - values @ (nearness / nearness.sum(0))
    return detail


@cache
def _shadows(side: int) -> tuple[Array, Array]:
    """Every straight shadow and bar of shadow as each cell's share in it, and what each does to the frame."""
    row, column = np.indices((side, side)).reshape(2, -1) - (side - 1) / 2
    angles = np.radians(np.arange(0, 180, 10))[:, None, None]
    offsets = np.arange(-0.7 * side, 0.7 * side, 0.5)[:, None]
    edges = (column * np.cos(angles) + row * np.sin(angles) - offsets + 0.5).clip(0, 1)
    bars = [edges[:, :-width] - edges[:, width:] for width in (4, 6, 8, 11)]
    shares = np.concatenate([edges, *bars], 1).reshape(-1, side * side).astype(np.float32)
    out = np.maximum(np.abs(row), np.abs(column))
    effects = np.zeros_like(shares)
    for ring in (out == out.max(), out == out.max() - 1):
        effects[:, ring] = shares[:, ring] - shares[:, ring].mean(1, keepdims=True)
    # A shadow on only a few cells of the frame could as well be something lying there.
    telling = (effects**2).sum(1) > 4
    return shares[telling], effects[telling] / np.linalg.norm(effects[telling], axis=1, keepdims=True)


def _unshaded(logs: Array, side: int) -> Array:
    """Takes out the shadow that best explains the border and the margin, which are the same on every tag."""
    shares, effects = _shadows(side)
    strengths = logs @ effects.T
    best = np.abs(strengths).argmax(1)
    depths = strengths[np.arange(len(logs)), best] / (shares[best] * effects[best]).sum(1)
    unshaded: Array = logs - depths[:, None] * (shares[best] - shares[best].mean(1, keepdims=True))
    return unshaded


def decode(book: Codebook, fits: CellFits) -> tuple[Array, Array, Array]:
    """Returns each square's likeliest tag, its quarter turns, and how badly it fits: under 1 is a reading.

    Every cell of the code must agree, with no error correction. One corner may be covered, as far as the
    nearest cell of the code, which still leaves two cells between any tag and the next.
    """
    greys = fits.greys.reshape(len(fits.greys), -1)
    # Taking out blur can overshoot, and a logarithm would make too much of that.
    logs = np.log(np.maximum(greys, np.percentile(greys, 12, axis=1, keepdims=True).clip(0)) + 12)
    count, both = len(logs), np.vstack([logs, _unshaded(logs, book.cells + 2)])
    codes, misfits = (np.hstack(np.split(each, 2)) for each in _misfits(book, both, np.tile(fits.noise, 2)))
    best = codes[np.arange(count), misfits.argmin(1)]
    rivals = ((misfits < 1) & (codes != best[:, None])).any(1)
    return best // 4, best % 4, misfits.min(1) + UNSOUND * rivals


def _misfits(book: Codebook, logs: Array, noise: Array) -> tuple[Array, Array]:
    """Returns the likeliest few patterns for each square, and how badly each fits."""
    patterns, codes, nearness, depth, corners = _layout(book)
    tried = np.argsort(-normalised(_detail(logs, nearness)) @ codes.T, axis=1)[:, :_CODES_TRIED]
    # The axes are square, code, covered corner and cell.
    white, logs = patterns[tried][:, :, None], logs[:, None, None]
    shown = np.vstack([np.ones_like(corners[:1]), ~corners])
    paper, ink = (
        ((logs * own) @ nearness) / (own @ nearness + 1e-30) for own in (white * shown, (1 - white) * shown)
    )
    step = np.maximum(paper - ink, _LEAST_STEP)
    errors = np.where(white, paper - logs, logs - ink) / step
    errors = np.where(paper - ink > _LEAST_STEP, errors, 1)
    wrong = errors > _WRONG
    covered = (wrong & (depth < 2)).sum(-1, keepdims=True) >= _LEAST_COVERED
    sound = ~(wrong & (shown | ((depth > 1) & ~covered))).any(-1)
    # Whatever lies over a corner hides its tip. Anything else may reach further in than it seems to.
    row, column = np.divmod(np.arange(len(depth)), book.cells + 2)
    tips = (depth < 2) & ((row == column) | (row + column == book.cells + 1))
    sound &= ~wrong.any(-1) | (wrong & tips).any(-1)
    errors = np.maximum(errors, -0.7 * errors).clip(0, 1)
    typical = np.sqrt((errors**2 * shown).sum(-1) / shown.sum(-1)) / _TYPICAL
    swing = ((np.exp(paper) - np.exp(ink)) * shown).sum(-1) / shown.sum(-1)
    noisy = noise[:, None, None] / (_MOST_NOISE * np.maximum(swing, 1e-3))
    return tried, (np.maximum(typical, noisy) + UNSOUND * ~sound).min(2)
