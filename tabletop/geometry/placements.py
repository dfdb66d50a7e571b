"""Defines measured poses with their uncertainty, and the ranges between them."""

import math
from dataclasses import dataclass, field

import numpy as np

from tabletop.arrays import Array
from tabletop.geometry.poses import Pose, wrap


@dataclass(frozen=True, eq=False)
class Placement:
    """Where a piece was measured to be.

    Error comes in two parts, because what a calibration gets wrong moves neighbours together and
    largely cancels in the range between them.
    """

    tag: int
    pose: Pose
    covariance_in2: Array = field(default_factory=lambda: np.zeros((2, 2)))
    """(2, 2) error of this piece alone: tag reading and mast height."""
    shared_error_in: Array = field(default_factory=lambda: np.zeros((2, 0)))
    """(2, k) shift of the position for one sigma of each of the calibration's independent errors."""
    heading_sigma_rad: float = 0.0
    seen_height_in: float | None = None
    """The tag's height going by its size, if that contradicts the fleet. The error allows for it."""

    @property
    def sigma_in(self) -> float:
        """One standard deviation of the position, along its least certain direction."""
        (xx, xy), (_, yy) = self.covariance_in2 + self.shared_error_in @ self.shared_error_in.T
        return math.sqrt((xx + yy) / 2 + math.hypot((xx - yy) / 2, xy))


@dataclass(frozen=True)
class Range:
    """The line from one mast to another."""

    from_tag: int
    to_tag: int
    range_in: float
    sigma_in: float
    bearing_rad: float
    """Clockwise from north, 0 up to 2 pi."""
    relative_bearing_rad: float
    """Off the first ship's bow, -pi up to pi, positive to starboard."""
    bearing_sigma_rad: float
    relative_bearing_sigma_rad: float


def separation_covariance(first: Placement, second: Placement) -> Array:
    """Returns the (2, 2) covariance of the vector from one placement to the other."""
    one, other = first.shared_error_in, second.shared_error_in
    # Placements from different sources share nothing, so their errors simply add.
    shared = other - one if one.shape == other.shape else np.hstack([one, other])
    covariance: Array = first.covariance_in2 + second.covariance_in2 + shared @ shared.T
    return covariance


def range_between(first: Placement, second: Placement) -> Range:
    range_in, bearing = first.pose.distance_to(second.pose), first.pose.bearing_to(second.pose)
    along = np.array([math.sin(bearing), math.cos(bearing)])
    across = np.array([along[1], -along[0]])
    covariance = separation_covariance(first, second)
    bearing_sigma = math.atan2(math.sqrt(max(across @ covariance @ across, 0)), range_in)
    return Range(
        from_tag=first.tag,
        to_tag=second.tag,
        range_in=range_in,
        sigma_in=math.sqrt(max(along @ covariance @ along, 0)),
        bearing_rad=bearing,
        relative_bearing_rad=wrap(bearing - first.pose.heading_rad),
        bearing_sigma_rad=bearing_sigma,
        relative_bearing_sigma_rad=math.hypot(bearing_sigma, first.heading_sigma_rad),
    )
