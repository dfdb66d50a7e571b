"""Draws the floors that people play on, and the light that falls on them."""

from collections.abc import Callable

import cv2
import numpy as np

from tabletop.arrays import Array
from vision.simulator.sprites import fill
from vision.simulator.viewport import Viewport

_REPEAT_IN = 96
_COURT_LINE_IN = 2.0


def _mottle(rng: np.random.Generator, side_px: int, across_in: float, down_in: float) -> Array:
    """A square of smooth noise, of about unit strength, whose blotches have the given size."""
    shape = [min(side_px, max(2, round(_REPEAT_IN / size))) for size in (down_in, across_in)]
    noise = rng.standard_normal(shape, dtype=np.float32)
    # Wrapping lets the square repeat without a seam.
    scale_y, scale_x = (count / side_px for count in shape)
    stretch = np.array([[scale_x, 0, 0], [0, scale_y, 0]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(noise, stretch, (side_px, side_px), flags=flags, borderMode=cv2.BORDER_WRAP)


def _lines(along_in: Array, pitch_in: float, width_in: float) -> Array:
    """How much of each evenly spaced sample is covered by lines at a pitch."""
    step = along_in[1] - along_in[0]
    off = np.abs((along_in + pitch_in / 2) % pitch_in - pitch_in / 2)
    cover: Array = ((width_in / 2 - off) / step + 0.5).clip(0, min(1, width_in / step))
    return cover


def _wood(rng: np.random.Generator, along_in: Array) -> Array:
    side, board_in, length_in = len(along_in), 3, 48
    boards = _REPEAT_IN // board_in
    shifted = (along_in + rng.uniform(0, _REPEAT_IN, (boards, 1)).astype(np.float32)) % _REPEAT_IN
    tones = rng.normal(0.36, 0.035, (boards, 2)).astype(np.float32)
    rows = np.where(shifted < length_in, tones[:, :1], tones[:, 1:])
    rows *= 1 - 0.45 * (shifted % length_in < along_in[1])
    grain = 1 + 0.06 * _mottle(rng, side, 9, 0.16) + 0.04 * _mottle(rng, side, 16, 0.8)
    seams = 1 - 0.6 * _lines(along_in, board_in, 0.07)
    wood: Array = rows[(along_in // board_in).astype(int)] * grain * seams[:, None]
    return wood


def _tiles(rng: np.random.Generator, along_in: Array) -> Array:
    side, tile_in = len(along_in), 12
    count = _REPEAT_IN // tile_in
    chequer = np.where(np.indices((count, count)).sum(0) % 2, 0.13, 0.6) * rng.normal(1, 0.04, (count, count))
    tile = (along_in // tile_in).astype(int)
    tiles = chequer.astype(np.float32)[tile][:, tile] * (1 + 0.07 * _mottle(rng, side, 0.9, 0.35))
    joint = _lines(along_in, tile_in, 0.12)
    laid: Array = tiles + (0.2 - tiles) * np.maximum(joint, joint[:, None])
    return laid


def _carpet(rng: np.random.Generator, along_in: Array) -> Array:
    side = len(along_in)
    flecks = 0.3 * _mottle(rng, side, 0.14, 0.14) + 0.16 * _mottle(rng, side, 0.4, 0.4)
    carpet: Array = 0.17 * np.exp(flecks + 0.05 * _mottle(rng, side, 14, 14))
    return carpet


def _cloth(rng: np.random.Generator, along_in: Array) -> Array:
    side = len(along_in)
    cloth = 0.13 * (1 + 0.06 * _mottle(rng, side, 0.1, 0.1) + 0.07 * _mottle(rng, side, 12, 4))
    grid = _lines(along_in, 6, 0.1)
    ruled: Array = cloth + (0.6 - cloth) * np.maximum(grid, grid[:, None])
    return ruled


_PATTERNS: dict[str, Callable[[np.random.Generator, Array], Array]] = {
    "wood": _wood,
    "tiles": _tiles,
    "carpet": _carpet,
    "cloth": _cloth,
}
SURFACES = tuple(_PATTERNS)


def _paint_court(picture: Array, view: Viewport) -> None:
    """A badminton court in white, over the remains of a darker centre circle."""
    turn = np.linspace(0, 2 * np.pi, 121)
    lines = [(np.column_stack([np.sin(turn), np.cos(turn)]) * 71 + (-52, 9), 28)]
    for y in (-131, -113, -11, 91, 109):
        lines.append((np.linspace((-220, y), (308, y), 89), 175))
    for x in (-220, -190, -34, 122, 278, 308):
        lines.append((np.linspace((x, -131), (x, 109), 41), 175))
    for points, shade in lines:
        along = np.gradient(points, axis=0)
        aside = along[:, ::-1] * (1, -1) / np.linalg.norm(along, axis=1, keepdims=True) * _COURT_LINE_IN / 2
        left, right = view.optics.project(points - aside), view.optics.project(points + aside)
        # Short lengths follow the lens's curve, and those behind the camera can be left out.
        for quad in np.stack([left[:-1], left[1:], right[1:], right[:-1]], axis=1):
            if np.abs(quad).max() < 2 * max(view.optics.size_px):
                fill(picture, quad, shade)


def paint_floor(view: Viewport, surface: str, seed: int) -> Array:
    """Returns the (height, width) uint8 reflectance of the bare floor in the picture, 255 for white."""
    optics = view.optics
    side = round(_REPEAT_IN * min(optics.focal_px / optics.position_in[2], 20))
    along_in = np.arange(side, dtype=np.float32) * (_REPEAT_IN / side)
    pattern = _PATTERNS[surface](np.random.default_rng(seed), along_in)
    texture = cv2.convertScaleAbs(pattern, alpha=255)
    picture = np.empty(view.frame.shape, np.uint8)
    repeats = [(axis / _REPEAT_IN).astype(np.float32) for axis in view.floor_under(view.rays)]
    for strip in view.strips():
        x, y = (view.spread(axis, strip) for axis in repeats)
        x, y = (x - np.floor(x)) * side, (y - np.floor(y)) * side
        picture[strip.within(view.frame)] = cv2.remap(texture, x, y, cv2.INTER_LINEAR, None, cv2.BORDER_WRAP)
    if surface == "wood":
        _paint_court(picture, view)
    return picture


def lighting(view: Viewport, seed: int) -> Array:
    """Returns the share of full light at each of the view's nodes: pools from lamps, less vignetting."""
    x, y = view.floor_under(view.rays)
    phases = np.random.default_rng(seed).uniform(0, 2 * np.pi, 3)
    pools = np.cos(x / 27 + phases[0]) * np.cos(y / 23 + phases[1]) + np.sin((x + y / 2) / 70 + phases[2])
    light: Array = (0.84 + 0.08 * pools) * (1 - view.optics.vignetting * view.outwardness)
    return light.astype(np.float32)
