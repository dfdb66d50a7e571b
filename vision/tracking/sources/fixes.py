"""Turns one camera's sighting of a tag into a fix, which is its piece's pose on the floor."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from calibration import Calibration
from calibration.placing import place, tag_poses
from tabletop import Piece, Placement, Pose
from vision.reading.sightings import Sighting


class AnyFix(Protocol):
    """A `Fix`, or several made into one."""

    @property
    def pose(self) -> Pose: ...
    @property
    def swell(self) -> float: ...
    @property
    def swell_sigma(self) -> float: ...
    @property
    def squash(self) -> float: ...
    @property
    def placement(self) -> Placement: ...
    def under(self, resting_swell: float) -> Pose: ...


@dataclass(frozen=True, eq=False)
class Fix:
    piece: Piece
    pose: Pose
    """Supposing that the piece stands on the floor."""
    swell: float
    """The tag's apparent size over its stated size. It grows as the piece is lifted."""
    swell_sigma: float
    squash: float
    """How far from square the tag looks on the floor, as a share of its size. A bent card's is large."""
    sighting: Sighting
    calibration: Calibration

    @cached_property
    def placement(self) -> Placement:
        """The pose with its errors, which cost too much to work out for every frame of a moving piece."""
        corners, sigma = self.sighting.corners_px, self.sighting.sigma_px
        return place(self.calibration, [self.piece], corners[None], np.array([sigma]))[0]

    def under(self, resting_swell: float) -> Pose:
        """Returns the pose on the floor beneath a lifted piece."""
        x, y = self.calibration.camera.position_in[:2].tolist()
        tag, nearer = self.piece.tag_pose(self.pose), 1 - resting_swell / self.swell
        east_in, north_in = (x - tag.x_in) * nearer, (y - tag.y_in) * nearer
        return Pose(self.pose.x_in + east_in, self.pose.y_in + north_in, self.pose.heading_rad)


def take_fixes(calibration: Calibration, pieces: Sequence[Piece], sightings: Sequence[Sighting]) -> list[Fix]:
    corners_px = np.array([sighting.corners_px for sighting in sightings])
    tags = tag_poses(
        calibration.camera,
        corners_px,
        np.array([sighting.sigma_px for sighting in sightings]),
        calibration.levels_in(corners_px[:, 0], np.array([piece.tag_height_in for piece in pieces])),
    )
    rows = zip(
        pieces,
        sightings,
        tags.centres_in.tolist(),
        tags.headings_rad.tolist(),
        tags.sizes_in.tolist(),
        tags.squashes.tolist(),
        strict=True,
    )
    return [
        Fix(
            piece=piece,
            pose=piece.pose_from_tag(Pose(x, y, heading)),
            swell=size / piece.tag_size_in,
            swell_sigma=sighting.sigma_px / sighting.size_px * math.sqrt(0.5),
            squash=squash,
            sighting=sighting,
            calibration=calibration,
        )
        for piece, sighting, (x, y), heading, size, squash in rows
    ]
