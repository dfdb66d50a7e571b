"""Finds the few places in a picture that could hold a tag of known size and shape.

Whatever its code or its light, a tag gets brighter outwards across all four sides of its black square.
Only the direction of each gradient is counted, so shadow, glare and a thin margin make little difference.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cache

import cv2
import numpy as np

from tabletop.arrays import Array
from vision.reading.patches import turns

Window = tuple[int, int, int, int]
"""Left, top, right and bottom, the last two exclusive."""

_TILES_ACROSS, _SMALLEST_TILE_PX = 12, 128
_SAME_SIZE = 1.15
_PER_CELL = 8 / 3
_RADII = (1.0, 0.87)
"""Of half a side. The inner finds a tag printed small, or one with dark floor close outside a thin margin."""
_ANGLES = np.radians(np.arange(0, 90, 15))
_ALONG = np.linspace(-0.72, 0.72, 5)  # of half a side
_UNIT = 6
"""The vote of one sample. Twenty must add up within a signed byte."""
_FAINT_GRADIENT = 20.0
_LEAST_SCORE, _LEAST_SIDE = 0.47, 0.25
_WIDEST_STEP_PX = 2.4
_MOST_PER_WINDOW = 60
_BATCH_SAMPLES, _SPARE_SAMPLES = 90_000, 15_000
"""A batch should fit the processor's cache. Starting another costs as much as searching the spare samples."""
_PEAK = np.ones((7, 7), np.uint8)
_AROUND = np.array([(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1)])


def tiles_of(size_px: tuple[int, int]) -> list[Window]:
    """Cuts a picture into squares, row by row, across each of which tags change little in size."""
    width, height = size_px
    side = max(_SMALLEST_TILE_PX, -(-max(width, height) // (16 * _TILES_ACROSS)) * 16)
    return [
        (left, top, min(left + side, width), min(top + side, height))
        for top in range(0, height, side)
        for left in range(0, width, side)
    ]


def size_classes(sizes: Array) -> list[float]:
    """Returns a few sizes, such that a search for them finds tags of all the given ones."""
    classes, rest = [], np.sort(sizes)
    while len(rest):
        alike = rest[rest <= rest[0] * _SAME_SIZE]
        classes.append(float(alike[0] + alike[-1]) / 2)
        rest = rest[len(alike) :]
    return classes


@cache
def _sides(cells: int) -> tuple[list[tuple[float, float]], Array, Array]:
    """For two sides at each angle: the normals, the samples along each, and each one's distances out."""
    half, angles = cells / 2 * _PER_CELL, (_ANGLES[:, None] + (0, math.pi / 2)).ravel()
    x, y = np.cos(angles), np.sin(angles)
    along = _ALONG[:, None] * half * np.column_stack([-y, x])[:, None]
    out = np.array(_RADII)[:, None] * half * np.column_stack([x, y])[:, None]
    normals = list(zip(x.tolist(), y.tolist(), strict=True))
    return normals, np.rint(along).astype(int), np.rint(out).astype(int)


def find_outlines(pixels: Array, searches: Sequence[tuple[Window, Array]], cells: int) -> Array:
    """Returns the (n, 3, 3) warps of likely squares centred in some windows.

    Each window comes with the (2, 2) pixels that one cell of a tag spans there.
    """
    pad = math.ceil(0.64 * cells * _PER_CELL) + 2
    parts = [_evened(pixels, window, shape / _PER_CELL, pad) for window, shape in searches]
    found = [np.empty((0, 3, 3))]
    for batch in _batches(parts):
        lefts = np.cumsum([0] + [part.shape[1] for part, _ in batch])
        even, inside = np.zeros((2, len(batch[0][0]), lefts[-1]), np.uint8)
        for left, (part, _) in zip(lefts.tolist(), batch, strict=False):
            height, width = part.shape
            even[:height, left : left + width] = part
            inside[pad : height - pad, left + pad : left + width - pad] = 255
        warps = _squares(even, inside, pad, cells, _MOST_PER_WINDOW * len(batch))
        if len(warps):
            owners = np.searchsorted(lefts, warps[:, 0, 2]) - 1
            warps[:, 0, 2] -= lefts[owners]
            found.append(np.array([to_pixel for _, to_pixel in batch])[owners] @ warps)
    return np.concatenate(found)


def _batches(parts: list[tuple[Array, Array]]) -> Iterator[list[tuple[Array, Array]]]:
    """Groups windows of about one height, the tallest first, to be searched side by side."""
    batch: list[tuple[Array, Array]] = []
    tallest = total = 0
    for part in sorted(parts, key=lambda each: -len(each[0])):
        height, width = part[0].shape
        if batch and ((tallest - height) * width > _SPARE_SAMPLES or tallest * total > _BATCH_SAMPLES):
            yield batch
            batch = []
        tallest, total = (tallest, total + width) if batch else (height, width)
        batch.append(part)
    if batch:
        yield batch


def _squares(even: Array, inside: Array, pad: int, cells: int, most: int) -> Array:
    """Returns the warps of the likeliest squares that are centred within a mask."""
    height, width = even.shape
    across, down = (cv2.Sobel(even, cv2.CV_32F, *axis) for axis in ((1, 0), (0, 1)))
    steepness = cv2.magnitude(across, down) + np.float32(_FAINT_GRADIENT)
    across, down = (cv2.divide(each, steepness, scale=100, dtype=cv2.CV_8S) for each in (across, down))

    # On flattened rows every shift is a plain slice, which numpy adds many times faster.
    size, flat = height * width, np.array([1, width])
    first, last = pad * (width + 1), size - pad * (width + 1)
    normals, along, out = _sides(cells)
    lines = np.zeros((len(normals), size), np.int8)
    scores = np.zeros((len(_ANGLES), len(_RADII), size), np.int8)
    reaches = out @ flat
    for row, ((x, y), steps) in enumerate(zip(normals, (along @ flat).tolist(), strict=True)):
        votes = cv2.addWeighted(across, x * _UNIT / 100, down, y * _UNIT / 100, 0).ravel()
        rim = max(steps)
        a, b, c, d, e = (votes[rim + at : size - rim + at] for at in steps)
        line = np.add(a, b, out=lines[row, rim:-rim])
        line += c
        line += d
        line += e
        for score, reach in zip(scores[row // 2, :, first:last], reaches[row].tolist(), strict=True):
            score += lines[row, first + reach : last + reach]
            score -= lines[row, first - reach : last - reach]
    whole = 4 * len(_ALONG) * _UNIT
    best = scores.max((0, 1), initial=0).reshape(height, width).view(np.uint8)
    best &= inside
    places = np.flatnonzero((best >= round(_LEAST_SCORE * whole)) & (best == cv2.dilate(best, _PEAK)))
    if not len(places):
        return np.empty((0, 3, 3))

    # A corner of a floor tile has two good sides, and a plank's end has three.
    rows = 2 * scores[..., places].max(1).argmax(0)[:, None, None] + np.arange(2)[:, None]
    outward, at = reaches[rows[..., 0]], places[:, None, None]
    weakest = np.minimum(lines[rows, at + outward].max(2), -lines[rows, at - outward].min(2)).min(1)
    places = places[weakest >= _LEAST_SIDE * whole / 4]
    return _peak_warps(scores, places[np.argsort(~best.ravel()[places], kind="stable")[:most]], width)


def _peak_warps(scores: Array, places: Array, width: int) -> Array:
    """Places each peak between samples and between angles, by the mean of the top of its hill."""
    hills = scores[..., places[:, None] + _AROUND @ (1, width)].max(1).astype(float)
    hills = (hills - 0.7 * hills.max((0, 2), keepdims=True)).clip(0) ** 2
    warps = turns(np.angle(np.exp(4j * _ANGLES) @ hills.sum(2)) / 4)
    warps[:, :2] *= _PER_CELL
    offsets = hills.sum(0) @ _AROUND / hills.sum((0, 2))[:, None]
    warps[:, :2, 2] = np.column_stack([places % width, places // width]) + offsets
    return warps


def _evened(pixels: Array, window: Window, step_px: Array, pad: int) -> tuple[Array, Array]:
    """Returns a window redrawn so that tags are square and of one size, and its map to the picture."""
    (a, b), (_, d) = (step_px @ step_px.T).tolist()
    # The symmetric root stretches the window without turning it.
    area = math.sqrt(a * d - b * b)
    a, b, d = (each / math.sqrt(a + d + 2 * area) for each in (a + area, b, d + area))
    left, top, right, bottom = window
    width = math.ceil((d * (right - left) + abs(b) * (bottom - top)) / area) + 2 * pad + 1
    height = math.ceil((abs(b) * (right - left) + a * (bottom - top)) / area) + 2 * pad + 1
    u, v = (left + right - 1) / 2, (top + bottom - 1) / 2
    x, y = (width - 1) / 2, (height - 1) / 2
    to_pixel = np.array([[a, b, u - a * x - b * y], [b, d, v - b * x - d * y], [0, 0, 1]])
    source, to_source = pixels, to_pixel[:2]
    if (shrink := int(2 * min(a, d) / _WIDEST_STEP_PX)) > 1:
        # Samples far apart would miss what lies between them.
        reach_u, reach_v = a * x + abs(b) * y + shrink, abs(b) * x + d * y + shrink
        left, top = max(int(u - reach_u), 0), max(int(v - reach_v), 0)
        part = pixels[top : int(v + reach_v) + 1, left : int(u + reach_u) + 1]
        rows, columns = part.shape[0] // shrink, part.shape[1] // shrink
        if rows and columns:
            part = part[: rows * shrink, : columns * shrink]
            source = cv2.resize(part, (columns, rows), interpolation=cv2.INTER_AREA)
            to_source = (
                to_source - [[0, 0, left + (shrink - 1) / 2], [0, 0, top + (shrink - 1) / 2]]
            ) / shrink
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(source, to_source, (width, height), None, flags, cv2.BORDER_REPLICATE), to_pixel
