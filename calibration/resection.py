"""Finds a knocked camera's new pose from the anchors that stayed where they were."""

from dataclasses import dataclass

import numpy as np

from calibration.camera import POSITION, CameraGeometry
from tabletop.arrays import Array

_POSE = POSITION.stop
_AGREE_PX = 1.5
_UNMOVED_PX = 0.2
_LEAST_SPREAD = 0.08  # of the picture's width


@dataclass(frozen=True, eq=False)
class Resection:
    camera: CameraGeometry
    """The very same object, if it has not moved."""
    agreeing: Array
    """For each anchor, whether it fits. The others have been kicked."""


def resect(camera: CameraGeometry, corners_in: Array, corners_px: Array) -> Resection | None:
    """From anchors' (n, 4, 2) known floor corners and their pixels. None if they do not settle it."""

    def misses_px(trial: CameraGeometry) -> Array:
        misses: Array = np.sqrt(((trial.project(corners_in) - corners_px) ** 2).sum(2).mean(1))
        return misses

    misses = misses_px(camera)
    agreeing = misses < _AGREE_PX
    stayed = agreeing.sum() >= 2 or agreeing.all()
    if stayed and np.median(misses[agreeing]) < _UNMOVED_PX:
        return Resection(camera, agreeing)
    moved = camera
    # Trust narrows step by step, until kicked anchors count for nothing.
    for scale_px in np.geomspace(max(float(np.median(misses)), 2.0) * 2, 0.5, 14):
        moved = _step(moved, corners_in, corners_px, 1 / (1 + (misses_px(moved) / scale_px) ** 2))
    fitting = misses_px(moved) < _AGREE_PX
    if fitting.sum() >= 3 and fitting.mean() > 0.5:
        centres = corners_px[fitting].mean(1)
        # Anchors in a huddle or a line would fit many poses.
        if np.linalg.svd(centres - centres.mean(0), compute_uv=False)[1] > _LEAST_SPREAD * max(
            camera.size_px
        ):
            for _ in range(2):
                moved = _step(moved, corners_in, corners_px, fitting.astype(float))
            shift_px = np.abs(moved.project(corners_in) - camera.project(corners_in)).max()
            return Resection(moved if shift_px > _UNMOVED_PX else camera, fitting)
    return Resection(camera, agreeing) if stayed else None


def _step(camera: CameraGeometry, corners_in: Array, corners_px: Array, weights: Array) -> CameraGeometry:
    """One Gauss-Newton step in the pose. The lens stays as surveyed."""
    now, nudges = camera.project(corners_in), np.eye(len(camera.parameters))[:_POSE] * 1e-4
    nudged = [
        CameraGeometry(camera.size_px, camera.parameters + nudge).project(corners_in) for nudge in nudges
    ]
    slopes = ((np.array(nudged) - now) * weights[:, None, None]).reshape(_POSE, -1).T
    step = np.linalg.lstsq(slopes, ((corners_px - now) * weights[:, None, None]).ravel(), rcond=1e-7)[0]
    return CameraGeometry(camera.size_px, camera.parameters + step @ nudges)
