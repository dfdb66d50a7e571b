"""Turns a decoded picture into the grey pixels that a player would show."""

from fractions import Fraction
from pathlib import Path

import numpy as np
from av.video.frame import VideoFrame
from av.video.reformatter import ColorRange, VideoReformatter

from tabletop.arrays import Array
from vision.pictures import check_pixels


class Display:
    """Shows every picture of a film as its first asks to be shown."""

    def __init__(self, first: VideoFrame, pixel_aspect: Fraction | None, path: Path) -> None:
        self.stored_size = first.width, first.height
        # Oblong pixels are made square by stretching, so that no detail is lost.
        aspect = float(pixel_aspect or 1)
        self._width, self._height = round(first.width * max(aspect, 1)), round(first.height / min(aspect, 1))
        check_pixels(self._width, self._height, path)
        self._reformatter = VideoReformatter()
        # `VideoFrame.rotation` cannot tell of a mirror. The matrix shows (x, y) at (ax + cy, bx + dy).
        matrix = first.side_data.get("DISPLAYMATRIX")
        a, b, _, c, d = (
            (1, 0, 0, 0, 1) if matrix is None else np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
        )
        self._transposed = abs(b) > abs(a)
        across, down = (c, b) if self._transposed else (a, d)
        self._row_step, self._column_step = -1 if down < 0 else 1, -1 if across < 0 else 1

    def pixels(self, picture: VideoFrame) -> Array:
        """Gives (height, width) uint8 grey, with black at 0 and white at 255."""
        grey = self._reformatter.reformat(
            picture,
            self._width,
            self._height,
            "gray",
            interpolation="BICUBIC",
            dst_color_range=ColorRange.JPEG,
            threads=1,
        ).to_ndarray()
        return np.ascontiguousarray(
            (grey.T if self._transposed else grey)[:: self._row_step, :: self._column_step]
        )
