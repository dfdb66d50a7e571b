"""Lays one picture's anchors over another's, when the camera has swung a little between the two."""

from collections.abc import Mapping

import cv2
import numpy as np

from calibration.solver.resection import are_spread
from tabletop.arrays import Array

_MOST_SWING, _AGREE_PX, _LEAST_SHARED = 0.003, 0.7, 4
"""The first is a share of the picture's width. Further than that, a lens's distortion would show."""


def aligned(view: Mapping[int, Array], to: Mapping[int, Array], size_px: tuple[int, int]) -> dict[int, Array]:
    """Returns a view's (4, 2) corners in another's pixels, or unchanged if too few anchors tie the two."""
    shared = [
        tag for tag in view if tag in to and np.abs(view[tag] - to[tag]).max() < _MOST_SWING * max(size_px)
    ]
    if len(shared) < _LEAST_SHARED:
        return dict(view)
    here, there = (np.concatenate([each[tag] for tag in shared]) for each in (view, to))
    warp, agreeing = cv2.findHomography(here, there, cv2.RANSAC, _AGREE_PX)
    if warp is None or not are_spread(here[::4][agreeing.reshape(-1, 4).all(1)], size_px):
        return dict(view)
    return {tag: cv2.perspectiveTransform(corners[None], warp)[0] for tag, corners in view.items()}
