"""Anchors' corners straight from a known lens, for testing the survey without rendering."""

import math
from dataclasses import dataclass, replace

import numpy as np

from calibration import Anchor, Floor, Tape
from calibration.placing import TAG_CORNERS
from calibration.solver.survey import survey
from tabletop import Pose
from vision.simulator import Optics

TAPES = ((202, 214), (202, 212), (200, 214))


@dataclass
class KnownFloor:
    optics: Optics
    poses: dict
    view: dict
    floor: Floor

    def survey(self, **changes):
        return survey(replace(self.floor, **changes), self.optics.size_px, [self.view])

    def range_error_in(self, calibration, mast_in=4.0):
        """The 95th percentile over pairs of masts all over the picture."""
        pixels = np.random.default_rng(0).uniform(0.1, 0.9, (30, 2)) * self.optics.size_px
        true, found = (
            camera.on_plane(pixels, mast_in) @ [1, 1j] for camera in (self.optics, calibration.camera)
        )
        return np.percentile(np.abs(abs(true[:, None] - true) - abs(found[:, None] - found)), 95)


def known_floor(seed=0, optics=None, gridded=False, tapes=TAPES, print_scale=1.0, size_in=6.0, noise_px=0.08):
    """Fifteen sheets, numbered down each column of the picture from 200."""
    rng = np.random.default_rng(seed)
    optics = optics or Optics(tilt_deg=(2, -1, 3))
    shares = np.array([(u, v) for u in np.linspace(0.06, 0.94, 5) for v in np.linspace(0.1, 0.9, 3)])
    points = optics.on_plane((shares + rng.uniform(-0.015, 0.015, (15, 2))) * optics.size_px, 0.0)
    poses = {200 + n: Pose(x, y, rng.uniform(0, math.tau)) for n, (x, y) in enumerate(points)}
    view = {}
    for tag, pose in poses.items():
        corners = pose.floor_from_local(TAG_CORNERS * size_in * print_scale / 2)
        rises = (corners - pose.point_in) @ rng.normal(0, 0.003, 2)
        view[tag] = optics.project(corners, rises) + rng.normal(0, noise_px, (4, 2))
    floor = Floor(
        anchors=tuple(
            Anchor(tag, size_in, tuple(rng.normal(pose.point_in, 1 / 16).tolist()) if gridded else None)
            for tag, pose in poses.items()
        ),
        tapes=tuple(Tape(a, b, rng.normal(poses[a].distance_to(poses[b]), 1 / 16)) for a, b in tapes),
        camera_model="pi3-wide",
        source="floor.toml",
    )
    return KnownFloor(optics, poses, view, floor)
