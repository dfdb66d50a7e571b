"""Finds a dowel whose tip has been run up to a hull, by the half of its tag that the hull leaves in view."""

import math
from dataclasses import replace

import cv2
import numpy as np

from calibration import Calibration
from calibration.dictionaries import tag_cells
from tabletop import Piece, Pose
from vision.tracking.image.steady_frame import SteadyFrame

_PX_TO_THE_CELL = 6
_SHORT_IN, _BEYOND_IN, _ASIDE_IN = 2.0, 1.0, 0.9
_TWISTS_DEG = (0, -3, 3, -6, 6)
_LEAST_MATCH = 0.82


def find_by_half(frame: SteadyFrame, calibration: Calibration, dowel: Piece, guess: Pose) -> Pose | None:
    """Returns the pose of a tip that lies near a guess, or None if no half of its tag is to be seen."""
    cells = np.pad(tag_cells(calibration.dictionary, dowel.tag), 1, constant_values=True)
    whole = cv2.GaussianBlur(np.kron(cells, np.ones((_PX_TO_THE_CELL,) * 2)).astype(np.float32), (0, 0), 1.6)
    # Only the inner half of the white margin is sure to be there.
    trim, step_in = _PX_TO_THE_CELL // 2, dowel.tag_size_in / (len(cells) - 2) / _PX_TO_THE_CELL
    whole = whole[trim:-trim, trim:-trim]
    side, half = len(whole), len(whole) // 2
    ahead, astern, aside = (round(reach_in / step_in) for reach_in in (_BEYOND_IN, _SHORT_IN, _ASIDE_IN))
    rows, columns = np.mgrid[-ahead : side + astern, -aside : side + aside] + 0.5
    local_in = np.stack([columns - half, half - rows], -1).reshape(-1, 2) * step_in
    centre, camera, best, centre_in = dowel.tag_pose(guess), calibration.camera, 0.0, np.zeros(2)
    centre_px = camera.project(centre.point_in[None], dowel.tag_height_in)
    height_in = calibration.levels_in(centre_px, np.array([dowel.tag_height_in]))[0]
    for twist_deg in _TWISTS_DEG:
        turned = replace(centre, heading_rad=centre.heading_rad + math.radians(twist_deg))
        # Over a few inches the lens is as good as straight, and far quicker so.
        origin_px, *axes_px = camera.project(turned.floor_from_local(np.eye(3, 2, -1)), height_in)
        patch = frame.sample(origin_px + local_in @ (np.array(axes_px) - origin_px)).reshape(rows.shape)
        # The rear half, the left and the right.
        for top, left, right in ((half, 0, side), (0, 0, half), (0, half, side)):
            within = patch[top:, left : right + 2 * aside]
            matches = cv2.matchTemplate(within, whole[top:, left:right], cv2.TM_CCOEFF_NORMED)
            _, match, _, (column, row) = cv2.minMaxLoc(matches)
            if match > best:
                best, centre_in = (
                    match,
                    turned.floor_from_local(np.array([column - aside, ahead - row]) * step_in),
                )
        if best < _LEAST_MATCH - 0.2:
            return None
    # Half a tag gives its heading less well than the run that brought it here does.
    tag = Pose(float(centre_in[0]), float(centre_in[1]), guess.heading_rad)
    return dowel.pose_from_tag(tag) if best >= _LEAST_MATCH else None
