"""Defines where the pieces rest, as plain data."""

from collections.abc import Mapping
from typing import Self

import numpy as np
from pydantic import model_validator

from rules.model import Distance, Inches, Point, Radians, RulesModel
from tabletop import Placement, Pose
from tabletop.geometry.verdicts import Place


class MeasuredPose(RulesModel):
    """The settled place of a ship's mast or a torpedo's tip, with its errors."""

    x_in: Inches
    y_in: Inches
    heading_rad: Radians
    sigma_in: Distance = 0.0
    """This piece's own error, along its least certain direction."""
    heading_sigma_rad: Distance = 0.0
    shared_error_in: tuple[Point, ...] = ()
    """The shift for one sigma of each of the calibration's errors, which largely cancel in a range."""
    stale: bool = False
    """Whether the piece is out of view, and this is where it last rested."""

    @model_validator(mode="after")
    def _is_small(self) -> Self:
        if len(self.shared_error_in) > 1000:
            raise ValueError("A place has at most 1000 shared errors.")
        return self

    @classmethod
    def at(cls, pose: Pose) -> Self:
        """Returns an exact place, as dragged on the chart."""
        return cls(x_in=pose.x_in, y_in=pose.y_in, heading_rad=pose.heading_rad)

    @classmethod
    def of(cls, placement: Placement, *, stale: bool = False) -> Self:
        return cls(
            x_in=placement.pose.x_in,
            y_in=placement.pose.y_in,
            heading_rad=placement.pose.heading_rad,
            sigma_in=Placement(placement.tag, placement.pose, placement.covariance_in2).sigma_in,
            heading_sigma_rad=placement.heading_sigma_rad,
            shared_error_in=placement.shared_error_in.T.round(4).tolist(),
            stale=stale,
        )

    @property
    def pose(self) -> Pose:
        return Pose(self.x_in, self.y_in, self.heading_rad)

    @property
    def point_in(self) -> Point:
        return self.x_in, self.y_in

    @property
    def place(self) -> Place:
        """The same place, as the torpedo judge takes it."""
        return Place(
            self.pose, self.sigma_in, self.heading_sigma_rad, self.sigma_in > 0, self.shared_error_in
        )

    def placement(self, tag: int) -> Placement:
        shared_in = np.array(self.shared_error_in, float).reshape(-1, 2).T
        return Placement(tag, self.pose, np.eye(2) * self.sigma_in**2, shared_in, self.heading_sigma_rad)


Floor = Mapping[int, MeasuredPose]
"""The pieces' places, by tag. Any piece may be missing, and with no camera all may be."""


def in_view(floor: Floor) -> Floor:
    """Returns the floor without its stale places, on which nothing may be ruled."""
    is_whole = not any(fix.stale for fix in floor.values())
    return floor if is_whole else {tag: fix for tag, fix in floor.items() if not fix.stale}
