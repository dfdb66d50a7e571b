"""Fits a tag's grid with every cell free to be any grey, for tags in shadow or glare, or partly covered.

It is slower and a little less exact than fitting a known pattern, so it is tried on what that fit turns down.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from tabletop.arrays import Array
from vision.reading.codebook import cell_shares, soft_step
from vision.reading.patches import cell_px, grid, sample_grey, sample_maps, stepped

_MARGIN, _BEYOND = 0.4, 0.8
"""In cells past the black square: the part that should be white, and the part that may be floor."""
_ROUNDS, _SETTLED = 8, 0.04
_PERSPECTIVE_FROM_PX = 7.0
_BURNT_GREY = 245
_LEAST_SIGMA_PX, _LEAST_SIGMA = 0.1, 0.012  # the second is in cells


@dataclass(frozen=True, eq=False)
class CellFits:
    """The results of fitting some squares, with a row for each, at any quarter turn."""

    warps: Array
    greys: Array
    """(n, cells + 2, cells + 2) grey levels of the cells and the margin, with the blur taken out."""
    noise: Array
    """The typical grey level that the cells leave unexplained. It is infinite if the fit did not settle."""
    blur: Array
    """In cells."""
    sigma_px: Array


def fit_cells(pixels: Array, warps: Array, cells: int) -> CellFits:
    """Refines n > 0 warps of similar size, each good to about a third of a cell."""
    half, count, size_px = cells / 2, len(warps), cell_px(warps)
    per_cell = float(np.clip(0.8 * np.median(size_px), 3, 10))
    steps = grid(half + _BEYOND, per_cell)
    edges = np.concatenate([[-half - _MARGIN], np.arange(cells + 1) - half, [half + _MARGIN]]).astype(
        np.float32
    )
    # The margin's two parts are too narrow to tell apart under much blur, so they are held alike.
    rim = np.zeros((2, cells + 4), np.float32)
    rim[0, :2] = rim[1, -2:] = 1, -1
    stiffness = per_cell * (0.02 * rim.T @ rim + 1e-4 * np.eye(cells + 4, dtype=np.float32))
    blur = (0.9 / size_px).clip(0.7 / per_cell, 0.45).astype(np.float32)
    terms = 11 if size_px.min() >= _PERSPECTIVE_FROM_PX else 9
    for _ in range(_ROUNDS):
        patch = (
            sample_grey(pixels, *sample_maps(warps, steps)).reshape(count, len(steps), -1).astype(np.float32)
        )
        edge = soft_step((steps[:, None] - edges) / blur[:, None, None])
        shares = cell_shares(edge)
        unblur = np.linalg.solve(shares.transpose(0, 2, 1) @ shares + stiffness, shares.transpose(0, 2, 1))
        greys = unblur @ patch @ unblur.transpose(0, 2, 1)
        residual = (patch - shares @ greys @ shares.transpose(0, 2, 1)).reshape(count, -1)
        design = _design(greys, shares, edge[..., 1:-1], steps, blur)[:, :terms]
        # Only what the cells' greys cannot mimic says anything of the grid's place.
        keep = (shares @ unblur)[:, None]
        design = (design - keep @ design @ keep.transpose(0, 1, 3, 2)).reshape(count, terms, -1)
        # A cell that a shadow's edge crosses has no one grey, so its sides are not to be trusted.
        rough = cv2.blur(np.abs(residual).reshape(-1, len(steps)), (int(per_cell) | 1,) * 2).reshape(
            count, -1
        )
        usual = np.partition(rough, rough.shape[1] // 3, 1)[:, rough.shape[1] // 3, None] + 0.5
        weighted = design / (1 + (rough / (2 * usual)) ** 4)[:, None]
        normal = (weighted @ design.transpose(0, 2, 1)).astype(float) + np.eye(terms)
        change = np.linalg.solve(normal, weighted @ residual[..., None])[..., 0]
        motion = np.zeros((count, 8))
        motion[:, : terms - 3] = change[:, 3:]
        warps, travel = stepped(warps, motion, half)
        blur = (blur * (1 + change[:, 0].clip(-0.25, 0.25))).clip(0.5 / per_cell, 0.5).astype(np.float32)
        if travel.max() < _SETTLED:
            break
    residual -= (change[:, None].astype(np.float32) @ design)[:, 0]
    noise = 1.25 * np.abs(residual).mean(1) + 0.5
    # Samples closer together than a pixel, or than the grain of its noise, repeat each other.
    repeats = np.maximum((2 * per_cell / size_px) ** 2, 1)
    slope = np.sqrt((normal[:, 5, 5] + normal[:, 8, 8]) / 2)
    return CellFits(
        warps=warps / warps[:, 2:, 2:],
        greys=greys[:, 1:-1, 1:-1],
        noise=np.where(travel < 0.3, noise, np.inf),
        blur=blur,
        sigma_px=np.hypot(
            3 * size_px * noise * np.sqrt(repeats) / slope, np.hypot(_LEAST_SIGMA_PX, _LEAST_SIGMA * size_px)
        ),
    )


def _design(greys: Array, shares: Array, edge: Array, steps: Array, blur: Array) -> Array:
    """Returns the (n, 11, g, g) changes made by more blur, two kinds of bleeding and a warp's terms."""
    width = blur[:, None, None]
    slope = edge * (1 - edge) * (1.7 / width)
    bend = slope * (1 - 2 * edge) * (1.7 * width)
    across, down = greys[:, :, 2:-1] - greys[:, :, 1:-2], greys[:, 2:-1] - greys[:, 1:-2]
    rows, columns = shares @ across, down @ shares.transpose(0, 2, 1)
    along_x, along_y = rows @ slope.transpose(0, 2, 1), slope @ columns
    x, y = steps, steps[:, None]
    inward = -(along_x * x + along_y * y)
    softer = rows @ bend.transpose(0, 2, 1) + bend @ columns
    bleeding = np.abs(rows) @ slope.transpose(0, 2, 1) + slope @ np.abs(columns)
    warping = [along_x * x, along_x * y, along_x, along_y * x, along_y * y, along_y, inward * x, inward * y]
    # White that has burnt out bleeds further than the rest.
    burnt = (
        np.maximum(greys[:, :, 2:-1], greys[:, :, 1:-2]) > _BURNT_GREY,
        np.maximum(greys[:, 2:-1], greys[:, 1:-2]) > _BURNT_GREY,
    )
    burning = shares @ (np.abs(across) * burnt[0]) @ slope.transpose(0, 2, 1) + slope @ (
        np.abs(down) * burnt[1]
    ) @ shares.transpose(0, 2, 1)
    return np.stack([softer, bleeding, burning, *warping], 1)
