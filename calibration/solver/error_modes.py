"""Reduces a calibration's errors to a short list of independent ways in which the whole floor may be out."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from calibration.calibration import Calibration
from calibration.expected_error import ordinary_mast_in, spots_on_floor_px
from tabletop.arrays import Array


def error_modes(covariance: Array) -> Array:
    """Returns columns that are each one sigma of an independent error."""
    sigmas = np.sqrt(np.diag(covariance))
    values, vectors = np.linalg.eigh(covariance / np.outer(sigmas, sigmas))
    modes: Array = sigmas[:, None] * vectors * np.sqrt(values.clip(0))
    return modes


def condensed(cameras: Sequence[Calibration], count: int) -> list[Calibration]:
    """Keeps the `count` mixtures of the cameras' errors that move ships most, since every place stores each.

    What is dropped goes into `leftover_in`. If little is dropped, the first `count` modes stay nearly as they
    were, so that places measured before and after still share their errors.
    """
    shifts = np.vstack(
        [each.shared_errors_in(spots_on_floor_px(each.camera), ordinary_mast_in(each)) for each in cameras]
    )
    shifts = shifts.reshape(-1, shifts.shape[-1])
    _, sizes, mixtures = np.linalg.svd(shifts)
    left, _, right = np.linalg.svd(mixtures[:count, :count])
    mixture = mixtures[:count].T @ left @ right
    dropped_in = math.sqrt((sizes[count:] ** 2).sum() / len(shifts))
    return [
        replace(
            each,
            error_modes=each.error_modes @ mixture,
            ground=replace(each.ground, error_modes=each.ground.error_modes @ mixture),
            leftover_in=math.hypot(each.leftover_in, dropped_in),
        )
        for each in cameras
    ]
