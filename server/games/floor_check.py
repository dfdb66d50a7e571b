"""Checks that the floor under the camera is the one that a game left, before any of it is believed."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from calibration import Calibration
from calibration.orienting import common_frame, frame_by_anchors
from game import Record
from rules import Floor
from tabletop import Pose
from vision.tracking import Report, State

_IN_PLACE_IN, _LONGEST_MOVE_IN = 1.0, 30.0
_SAME_FRAME_IN, _SAME_FRAME_RAD = 0.1, 0.001


class FloorCheck(NamedTuple):
    in_place: int = 0
    """How many of the game's ships lie where it left them."""
    ships: int = 0
    origin: Pose | None = None
    """The game's origin in the calibration's frame, if that is another frame."""

    @property
    def passes(self) -> bool:
        return self.origin is None and 2 * self.in_place >= self.ships


def check_floor(
    record: Record, calibration: Calibration, report: Report, game_tags: Mapping[int, int]
) -> FloorCheck:
    origin = frame_by_anchors(calibration, record.header.anchors_in)
    if origin and not is_same_frame(origin):
        return FloorCheck(origin=origin)
    now = record.now
    if not now.turn:
        return FloorCheck()
    seen_in = {
        game_tags[tag]: (piece.placement.pose.x_in, piece.placement.pose.y_in)
        for tag, piece in report.pieces.items()
        if tag in game_tags and piece.state is not State.OFF_FLOOR and tag not in report.recalled
    }
    floors = (_as_played(record), record.floor_at())
    # A piece whose model has changed is not looked for, and one that is to be put back is known to be astray.
    # A photograph says nothing of the places that lie outside it.
    unlooked = report.recalled & report.kept
    wanted = {own for tag, own in game_tags.items() if tag not in unlooked} - now.awaited
    ships = {
        tag for floor in (now.floor, *floors) for tag in floor if tag in wanted and record.fleet[tag].is_ship
    }
    in_place = sum(
        any(tag in floor and math.dist(floor[tag].point_in, seen_in[tag]) < _IN_PLACE_IN for floor in floors)
        for tag in ships & seen_in.keys()
    )
    check = FloorCheck(in_place, len(ships))
    if check.passes or origin:
        return check
    # The anchors were laid afresh. One side may have steamed on in formation, so the frame needs both.
    left_in = {tag: now.floor[tag].point_in for tag in ships & now.floor.keys()}
    found = common_frame(left_in, seen_in, _IN_PLACE_IN / 2)
    if found and 2 * len(found.tags) > len(ships) and len({record.fleet[tag].side for tag in found.tags}) > 1:
        return check._replace(origin=found.origin)
    return check


def _as_played(record: Record) -> Floor:
    """Returns the places, but for those to which the camera may have watched pieces being packed away."""
    moment, floor = record.moment(), record.now.floor
    before, since = record.floor_at(moment), map(record.step, range(moment + 1, record.count + 1))
    warned = {tag for step in since if any(each.warnings for each in step.results) for tag in step.subjects}
    return {
        tag: fix
        for tag, fix in floor.items()
        if tag not in warned and math.dist(fix.point_in, before.get(tag, fix).point_in) < _LONGEST_MOVE_IN
    }


def is_same_frame(origin: Pose) -> bool:
    return math.hypot(origin.x_in, origin.y_in) < _SAME_FRAME_IN and abs(origin.heading_rad) < _SAME_FRAME_RAD
