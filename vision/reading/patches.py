"""Samples small grids of pixels through each tag's homography.

Tag coordinates are in cells from the tag's centre, x to its right and y down it. A `warp` is the (3, 3)
homography pixel_from_tag.
"""

import cv2
import numpy as np

from tabletop.arrays import Array

# A lens blurs light, not grey levels, so patterns are compared after undoing the usual gamma.
_LIGHT_FROM_GREY = (np.linspace(0, 1, 256) ** 2.2).astype(np.float32)
# Shade multiplies light, so in its logarithm a pattern swings as far on either side of a shadow's edge.
_LOG_FROM_GREY = np.log(np.arange(256) + 12.0).astype(np.float32)
_REMAP_ROWS = 32000  # OpenCV's remap takes fewer than 2**15
_IDENTITY = np.eye(3)
_UNIT_SQUARE = np.array([[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]])


def grid(reach: float, per_cell: float) -> Array:
    """Returns evenly spaced coordinates that cover from -reach to reach."""
    count = round(2 * reach * per_cell)
    return ((np.arange(count) + 0.5) * (2 * reach / count) - reach).astype(np.float32)


def sample_maps(warps: Array, steps: Array) -> tuple[Array, Array]:
    """Returns the pixel columns and rows, each (n * g, g), of a g by g grid on each of n tags."""
    w = warps.astype(np.float32)[..., None, None]
    across, down = steps, steps[:, None]
    u, v = (w[:, k, 0] * across + (w[:, k, 1] * down + w[:, k, 2]) for k in (0, 1))
    depth = w[:, 2, 0] * across + (w[:, 2, 1] * down + w[:, 2, 2])
    return (u / depth).reshape(-1, len(steps)), (v / depth).reshape(-1, len(steps))


def sample_grey(pixels: Array, u: Array, v: Array) -> Array:
    parts = [
        cv2.remap(
            pixels,
            u[row : row + _REMAP_ROWS],
            v[row : row + _REMAP_ROWS],
            cv2.INTER_LINEAR,
            borderMode=cv2.BORDER_REPLICATE,
        )
        for row in range(0, len(u), _REMAP_ROWS)
    ]
    return parts[0] if len(parts) == 1 else np.vstack(parts)


def sample_light(pixels: Array, warps: Array, steps: Array) -> Array:
    """Returns (n, g * g) float32 samples of linear light, from 0 to 1."""
    grey = sample_grey(pixels, *sample_maps(warps, steps))
    return np.asarray(cv2.LUT(grey, _LIGHT_FROM_GREY)).reshape(len(warps), -1)


def sample_log(pixels: Array, warps: Array, steps: Array) -> Array:
    """Returns (n, g * g) float32 logarithms of the grey level."""
    grey = sample_grey(pixels, *sample_maps(warps, steps))
    return np.asarray(cv2.LUT(grey, _LOG_FROM_GREY)).reshape(len(warps), -1)


def normalised(patches: Array) -> Array:
    """Gives each row zero mean and unit length, so that dot products are correlations."""
    centred = patches - np.add.reduce(patches, -1, keepdims=True) / patches.shape[-1]
    unit: Array = centred / np.sqrt(np.einsum("...i,...i", centred, centred)[..., None] + 1e-12)
    return unit


def corners_of(warps: Array, cells: int) -> Array:
    """Returns the (n, 4, 2) corners of black squares that are `cells` wide."""
    points = np.column_stack([_UNIT_SQUARE * cells / 2, np.ones(4)]) @ warps.transpose(0, 2, 1)
    corners: Array = points[..., :2] / points[..., 2:]
    return corners


def warps_of(corners_px: Array, cells: int) -> Array:
    """Returns the (n, 3, 3) warps of black squares that have these corners."""
    square = (_UNIT_SQUARE * cells / 2).astype(np.float32)
    centres = corners_px.mean(1)
    local = (corners_px - centres[:, None]).astype(np.float32)
    warps = np.array([cv2.getPerspectiveTransform(square, quad) for quad in local]).reshape(-1, 3, 3)
    warps[:, :2] += centres[:, :, None] * warps[:, 2:]
    return warps


def cell_px(warps: Array) -> Array:
    """Returns the (n,) mean side of a cell under each warp."""
    linear = (warps[:, :2, :2] - warps[:, :2, 2:] * warps[:, 2:, :2] / warps[:, 2:, 2:]) / warps[:, 2:, 2:]
    side: Array = np.sqrt(np.abs(linear[:, 0, 0] * linear[:, 1, 1] - linear[:, 0, 1] * linear[:, 1, 0]))
    return side


def stepped(warps: Array, motion: Array, half: float) -> tuple[Array, Array]:
    """Returns the warps after an (n, 8) step, cut short if it is wild, and the steps' sizes in cells."""
    travel = np.abs(motion) @ np.array([half, half, 1, half, half, 1, half**2, half**2])
    small = np.zeros((len(motion), 9))
    small[:, :8] = motion / np.maximum(travel / 1.2, 1)[:, None]
    return warps @ np.linalg.inv(small.reshape(-1, 3, 3) + _IDENTITY), travel


def turns(angles_rad: Array) -> Array:
    """Returns (n, 3, 3) warps that turn a tag clockwise, as printed, about its centre."""
    turned = np.zeros((len(angles_rad), 3, 3))
    turned[:, 0, 0] = turned[:, 1, 1] = np.cos(angles_rad)
    turned[:, 1, 0] = np.sin(angles_rad)
    turned[:, 0, 1] = -turned[:, 1, 0]
    turned[:, 2, 2] = 1
    return turned
