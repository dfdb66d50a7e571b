"""Finds a starting point for the adjustment, from the sheets' apparent sizes alone."""

import cv2
import numpy as np

from calibration.camera import POSITION, ROTATION, CameraGeometry
from calibration.placing import TAG_CORNERS, tag_poses
from calibration.solver.adjustment import PRINT_SCALE, sheet_poses
from calibration.solver.evidence import SurveyEvidence
from tabletop.arrays import Array


def first_guess(evidence: SurveyEvidence, focal_px: float) -> Array:
    """Returns unknowns in a frame under the camera. Sizes give distances, and those give a plane."""
    centre = (np.array(evidence.size_px) - 1) / 2
    lens = np.array([[focal_px, 0, centre[0]], [0, focal_px, centre[1]], [0, 0, 1]])
    square = np.column_stack([TAG_CORNERS, np.zeros(4)])
    places = np.array(
        [
            cv2.solvePnP(square * sheet.size_in / 2, corners, lens, np.zeros(5), flags=cv2.SOLVEPNP_SQPNP)[
                2
            ].ravel()
            for sheet, corners in zip(evidence.sheets, evidence.corners_px, strict=True)
        ]
    )
    # Inverse depth is linear across the picture of a plane. Reweighting sets a mistyped size aside.
    rays, weights = places / places[:, 2:], np.ones(len(places))
    for _ in range(10):
        plane = np.linalg.lstsq(rays * weights[:, None], weights / places[:, 2], rcond=None)[0]
        weights = 1 / np.hypot(rays @ plane * places[:, 2] - 1, 0.02)
    height = 1 / np.linalg.norm(plane)
    up = -plane * height
    east = np.array([1.0, 0, 0]) - up[0] * up
    east /= np.linalg.norm(east)
    rotation = cv2.Rodrigues(np.array([east, np.cross(up, east), up]))[0].ravel()
    parameters = np.concatenate([rotation, [0, 0, height, focal_px], centre, np.zeros(5)])
    count = len(places)
    tags = tag_poses(
        CameraGeometry(evidence.size_px, parameters), evidence.corners_px, np.ones(count), np.zeros(count)
    )
    sheets = np.column_stack([tags.centres_in, tags.headings_rad, np.zeros(count)])
    return np.concatenate([parameters, [1, 0], sheets.ravel()])


def moved(unknowns: Array, turn: complex, shift: complex) -> Array:
    """Returns the same scene in a frame where each floor point z = x + iy becomes turn * z + shift."""
    result, angle = unknowns.copy(), float(np.angle(turn))
    about_z = cv2.Rodrigues(np.array([0, 0, angle]))[0]
    result[ROTATION] = cv2.Rodrigues(about_z @ cv2.Rodrigues(unknowns[ROTATION])[0])[0].ravel()
    for points in (sheet_poses(result), result[POSITION][None]):
        placed = (points[:, 0] + 1j * points[:, 1]) * turn + shift
        points[:, 0], points[:, 1] = placed.real, placed.imag
    sheet_poses(result)[:, 2] -= angle
    sheet_poses(result)[:, 3] *= abs(turn)
    result[POSITION][2] *= abs(turn)
    result[PRINT_SCALE] *= abs(turn)
    return result


def squeeze(evidence: SurveyEvidence) -> float:
    """Returns how wide the anchors look for their height in the picture, or 1 if they do not agree."""
    sides = evidence.corners_px.transpose(0, 2, 1) @ TAG_CORNERS
    ratios = np.linalg.norm(sides[:, 0], axis=1) / np.linalg.norm(sides[:, 1], axis=1)
    typical = float(np.median(ratios))
    return typical if np.median(np.abs(ratios - typical)) < abs(typical - 1) / 2 else 1.0
