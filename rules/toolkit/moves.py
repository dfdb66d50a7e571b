"""From a settled move to the way that the piece went. No move is refused for breaking a rule."""

import math

from rules.actions import MoveAction
from rules.errors import RefusalError
from rules.floor import MeasuredPose
from rules.model import Point
from rules.results import MoveFact
from rules.toolkit.battle import Passage
from rules.toolkit.geometry import centre_of
from tabletop import Piece
from tabletop.geometry.motion import Path
from tabletop.geometry.poses import wrap

SLACK_IN, SLACK_RAD = 0.25, math.radians(6)
"""What a careful hand may be out by."""
_NUDGE_IN, _NUDGE_RAD = 0.2, math.radians(3)
_LONGEST_IN = 600.0


def is_nudge(start: MeasuredPose, end: MeasuredPose) -> bool:
    near = math.dist(start.point_in, end.point_in) < _NUDGE_IN
    return near and abs(wrap(end.heading_rad - start.heading_rad)) < _NUDGE_RAD


def follow(
    piece: Piece, move: MoveAction, start: MeasuredPose, earlier: Passage | None, *, pivots: bool
) -> tuple[Passage, MoveFact]:
    """This turn's passage so far, and this move's track. A piece that pivots goes straight."""
    ends_in = centre_of(piece, start), centre_of(piece, move.end)
    runs_in = [sum(math.hypot(leg[0], leg[2]) for leg in course.legs) for course in move.courses]
    if max([math.dist(*ends_in), *runs_in]) > _LONGEST_IN:
        raise RefusalError(f"{piece.name} cannot have gone so far. Put it down there instead.")
    centres_in: tuple[Point, ...]
    masts_in: tuple[Point, ...]
    if pivots:
        centres_in, masts_in, length_in = ends_in, (start.point_in, move.end.point_in), math.dist(*ends_in)
        seen = move.seen and bool(runs_in) and runs_in[0] < length_in + SLACK_IN
    else:
        ahead_in = piece.centre_ahead_in
        path = (
            move.courses[0].path(start, move.end, ahead_in)
            if move.courses
            else Path.direct(start.pose, move.end.pose, ahead_in)
        )
        poses, length_in, seen = path.poses(1.0), path.length_in, move.seen
        masts_in = tuple((round(pose.x_in, 3), round(pose.y_in, 3)) for pose in poses)
        centres_in = tuple(centre_of(piece, MeasuredPose.at(pose)) for pose in poses)
    passage = Passage(start, move.end, centres_in, length_in)
    if earlier:
        passage = Passage(
            earlier.start, move.end, earlier.points_in + centres_in[1:], earlier.length_in + length_in
        )
    return passage, MoveFact(ship=piece.tag, points_in=masts_in, length_in=length_in, seen=seen)
