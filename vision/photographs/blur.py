"""Measures how blurred a picture is, from the edges of its anchors."""

import math
from collections.abc import Iterable

import cv2
import numpy as np

from tabletop.arrays import Array

_ACROSS, _ALONG = 41, 16


def blur_px(pixels: Array, corners_px: Iterable[Array], cells: int) -> float:
    """Returns the sigma of the blur on the usual tag, in its worst direction. A shaken camera blurs only one.

    `cells` is the number of cells along a tag's side.
    """
    worst = [max(_edge_px(pixels, tag[n - 1], tag[n], cells) for n in range(4)) for tag in corners_px]
    return float(np.median(worst))


def _edge_px(pixels: Array, start: Array, end: Array, cells: int) -> float:
    side = end - start
    reach = 0.6 * side[::-1] * (1, -1) / cells
    along = start + np.linspace(0.2, 0.8, _ALONG)[:, None, None] * side
    points = (along + np.linspace(-1, 1, _ACROSS)[:, None] * reach).astype(np.float32)
    profile = cv2.remap(pixels, points, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).mean(0)
    # Between a quarter and three quarters of the way up, a blurred step is 1.35 sigmas wide.
    shares = np.maximum.accumulate((profile - profile[0]) / max(profile[-1] - profile[0], 1))
    low, high = np.interp((0.25, 0.75), shares, np.linspace(-1, 1, _ACROSS))
    return float((high - low) * math.hypot(*reach) / 1.35)
