"""Predicts the calibration that a referee would get from a planned camera, without a picture or a search."""

from collections.abc import Mapping

import numpy as np

from calibration.anchor_advice import next_tape
from calibration.calibration import Calibration
from calibration.floor import Anchor, Floor, Tape
from calibration.placing import tag_corners_px
from calibration.planner.camera_layout import CameraMount
from calibration.solver.adjustment import Adjustment, Solution
from calibration.solver.evidence import gather
from calibration.solver.survey import solved_calibration
from calibration.solver.tolerances import Tolerances
from tabletop import Pose

_TAPES = 3
_CORNER_SIGMA_PX = 0.12


def forecast(mount: CameraMount, anchors: Mapping[int, Pose], size_in: float) -> Calibration:
    """Returns a planned camera's calibration. Its errors follow from the survey's geometry alone."""
    camera = mount.camera
    corners = {tag: tag_corners_px(camera, pose, size_in, 0) for tag, pose in anchors.items()}
    pairs: list[tuple[int, int]] = []
    while len(pairs) < _TAPES and (pair := next_tape({t: p.point_in for t, p in anchors.items()}, pairs)):
        pairs.append(pair)
    floor = Floor(
        anchors=tuple(Anchor(tag, size_in) for tag in anchors),
        tapes=tuple(Tape(a, b, anchors[a].distance_to(anchors[b])) for a, b in pairs),
        camera_model=mount.venue.camera_model,
        source="the plan",
    )
    evidence = gather(floor, camera.size_px, [corners])
    poses = np.array([[pose.x_in, pose.y_in, pose.heading_rad, 0] for pose in anchors.values()])
    truth = np.concatenate([camera.parameters, [1, 0], poses.ravel()])
    adjustment = Adjustment(
        evidence,
        evidence.claims,
        origin=(0, (poses[0, 0], poses[0, 1])),
        east=(0, int(np.abs(poses[:, 0] - poses[0, 0]).argmax())),
        tolerances=Tolerances(corner_px=_CORNER_SIGMA_PX),
    ).about(truth)
    return solved_calibration(Solution(adjustment, truth, adjustment.residuals(truth)))
