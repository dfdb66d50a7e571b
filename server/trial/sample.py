"""Renders the trial kit's own PDF, cuts it up, lays it on a table and photographs that at a slant."""

import functools
import math
from collections.abc import Mapping

import cv2
import numpy as np

from calibration.kit.trial import trial_pdf, trial_slips
from calibration.kit.trial_pieces import TAPED
from server.trial.measuring import NAME, measure_table
from server.trial.views import TrialRanges, ranges_view
from tabletop import Units
from tabletop.arrays import Array
from tabletop.files.pdf import RENDERING, Paper
from vision.pictures import decode_photograph

Layout = Mapping[int, tuple[float, float, float]]
"""By tag, the inches east and north of a slip's mark, and the degrees that it is turned anticlockwise."""

SAMPLE: Layout = {
    200: (-20, -13, 4),
    201: (21, 14, -7),
    202: (-21, 13.5, -3),
    203: (19, -13.5, 8),
    204: (0, 15, 5),
    205: (-0.5, -14, -5),
    1: (-14, 8, 8),
    2: (-9, -6, 20),
    3: (11, 6.5, 172),
    4: (13, -6.5, 195),
    100: (-3, -10, 10),
}
_DOTS_PER_IN = 100
_WOOD_BGR = np.array([88, 128, 168], np.float32)


def photograph_of(
    pdf: bytes,
    paper: Paper,
    layout: Layout,
    eye_in: tuple[float, float, float] = (2, -26, 44),
    print_scale: float = 1.0,
    size_px: tuple[int, int] = (2800, 2100),
) -> bytes:
    """Returns the JPEG that a phone takes from `eye_in`, when it is aimed near the table's middle."""
    import pypdfium2  # Most servers never need it.

    with RENDERING:
        document = pypdfium2.PdfDocument(pdf)
        pages = [page.render(scale=_DOTS_PER_IN / 72).to_numpy()[..., :3].copy() for page in document]
        document.close()
    picture_from_table = _camera(np.array(eye_in, float), size_px)
    picture, slips = _table(picture_from_table, size_px), trial_slips(paper)
    for tag, (x_in, y_in, turn_deg) in layout.items():
        slip, turn = slips[tag], math.radians(turn_deg)
        page = pages[slip.page]
        across, down = page.shape[1] / paper.size_in[0], page.shape[0] / paper.size_in[1]
        left, bottom, right, top = np.rint(np.multiply(slip.box_in, (across, down) * 2)).astype(int)
        cut = page[len(page) - top : len(page) - bottom, left:right]
        mark_from_cut = np.array(
            [
                [1 / across, 0, (left + 0.5) / across - slip.mark_in[0]],
                [0, -1 / down, (top - 0.5) / down - slip.mark_in[1]],
                [0, 0, 1],
            ]
        )
        cos, sin = math.cos(turn) * print_scale, math.sin(turn) * print_scale
        table_from_mark = np.array([[cos, -sin, x_in], [sin, cos, y_in], [0, 0, 1]])
        # Ink is not quite black, nor paper white. The blur stands for the lens, and prevents aliasing.
        printed = cv2.GaussianBlur(cv2.convertScaleAbs(cut, alpha=0.82, beta=30), (0, 0), 1.2)
        picture_from_cut = picture_from_table @ table_from_mark @ mark_from_cut
        cv2.warpPerspective(printed, picture_from_cut, size_px, picture, borderMode=cv2.BORDER_TRANSPARENT)
    return cv2.imencode(".jpg", cv2.GaussianBlur(picture, (0, 0), 0.6), [cv2.IMWRITE_JPEG_QUALITY, 88])[
        1
    ].tobytes()


@functools.cache
def sample() -> tuple[bytes, TrialRanges]:
    """Returns the sample's JPEG, and what is measured in it from its one taped distance."""
    jpeg = photograph_of(trial_pdf(Paper.A4, Units.INCHES), Paper.A4, SAMPLE)
    tape_in = math.dist(*(SAMPLE[tag][:2] for tag in TAPED))
    return jpeg, ranges_view(measure_table(decode_photograph(jpeg, NAME), Units.INCHES, tape_in, None))


def _camera(eye_in: Array, size_px: tuple[int, int]) -> Array:
    """Returns the (3, 3) homography from the table's inches to pixels."""
    forward = np.array([0, -2, 0]) - eye_in
    forward /= np.linalg.norm(forward)
    right = np.cross(forward, (0, 0, 1))
    right /= np.linalg.norm(right)
    camera_from_table = np.array([right, np.cross(forward, right), forward])
    (width, height), focal_px = size_px, 0.85 * max(size_px)
    lens = np.array([[focal_px, 0, (width - 1) / 2], [0, focal_px, (height - 1) / 2], [0, 0, 1]])
    homography: Array = lens @ np.column_stack([camera_from_table[:, :2], -camera_from_table @ eye_in])
    return homography


def _table(picture_from_table: Array, size_px: tuple[int, int]) -> Array:
    streaks = np.random.default_rng(0).normal(1, 0.05, (500, 14, 1)).astype(np.float32)
    wood = cv2.resize(streaks * _WOOD_BGR, (1000, 1000), interpolation=cv2.INTER_CUBIC).astype(np.uint8)
    table_from_wood = np.array([[0.1, 0, -50], [0, 0.1, -50], [0, 0, 1]])
    return cv2.warpPerspective(
        wood, picture_from_table @ table_from_wood, size_px, borderMode=cv2.BORDER_REFLECT
    )
