"""Allows for a hull that covers the tag of the torpedo that hit it."""

import math
from collections.abc import Mapping

from tabletop import Placement, Pose
from tabletop.geometry.interceptions import clearance, sweep_tip
from tabletop.geometry.motion import Path
from vision.tracking.floor.tracks import Track
from vision.tracking.reports import State


def is_under_a_hull(
    track: Track, tracks: Mapping[int, Track], overhang_in: float = 1.0, stayed_s: float = -math.inf
) -> bool:
    """Says whether a ship may have come to cover a hidden tag. A grey hull can pass for bare floor."""
    if track.rest is None or track.piece.is_ship:
        return False
    tag = track.piece.tag_pose(track.rest.pose)
    return any(
        clearance(ship.piece, at.placement.pose, tag.point_in) < overhang_in + track.piece.tag_size_in
        for ship in tracks.values()
        if ship.piece.is_ship and (at := ship.whereabouts) and at.state is not State.OFF_FLOOR
        if ship.away or ship.settled_s >= max(track.seen_s, stayed_s)
        if at.placement.pose.distance_to(tag) < ship.piece.length_in + overhang_in
    )


def hull_ahead(tip: Pose, tracks: Mapping[int, Track], within_in: float) -> tuple[Placement, float] | None:
    """Returns the resting ship that a tip is in or about to reach, and how far off she is."""
    path = Path.direct(tip, tip.ahead(within_in))
    found = [
        (ship.rest, near.share * within_in)
        for ship in tracks.values()
        if ship.piece.is_ship and ship.rest and not ship.away
        if tip.distance_to(ship.rest.pose) < ship.piece.length_in + within_in
        if (near := sweep_tip(path, ship.piece, ship.rest.pose)).touched
    ]
    return min(found, key=lambda ship: ship[1], default=None)
