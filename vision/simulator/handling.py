"""Simulates hands that hesitate, overshoot and lift, and solid hulls that stop or shove a tip."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np
import shapely

from tabletop import Piece, Pose
from vision.simulator.people import Cover, Hand, Occluder

Route = Callable[[float], Pose]
"""A piece's pose at each share of its move, from 0 to 1."""
Habit = Literal["slid", "hidden", "lifted", "raised first", "overshot", "held long"]

_LONG_HOLD_S = 35.0
_STEPS = 200


class Grip(NamedTuple):
    """A piece in the hand, in one frame."""

    pose: Pose | None
    """It is None while the piece is held out of the picture."""
    lift_in: float = 0.0
    is_hidden: bool = False

    def occluders(self, piece: Piece) -> list[Occluder]:
        """Returns the hand at its stern, and the player's body if that hides it."""
        if self.pose is None:
            return []
        palm = self.pose.ahead((0 if piece.is_torpedo else piece.tag_from_bow_in) - piece.length_in - 3)
        hand = Hand((palm.x_in, palm.y_in), self.pose.heading_rad, 1.2 + self.lift_in)
        return [hand, Cover((self.pose.x_in, self.pose.y_in), 12, 6)] if self.is_hidden else [hand]


def grips(route: Route, habit: Habit, fps: float, seconds: float, pause_s: float = 0.7) -> Iterator[Grip]:
    """Yields a move frame by frame. It takes `seconds`, besides any pause."""

    def eased(span_s: float) -> list[float]:
        count = max(round(span_s * fps), 1)
        return [(1 - math.cos(math.pi * step / count)) / 2 for step in range(count + 1)]

    def paused(grip: Grip, span_s: float) -> list[Grip]:
        return [grip] * round(span_s * fps)

    if habit == "raised first":
        yield from (Grip(route(0), 1.2 * share) for share in eased(0.2))
        yield from paused(Grip(route(0), 1.2), pause_s)
        yield from (Grip(route(0), 1.2 * (1 - share)) for share in eased(0.2))
    if habit == "overshot":
        end, too_far = route(1), route(1).ahead(3)
        yield from (Grip(route(share), min(6 * share, 0.6)) for share in eased(seconds))
        yield from (Grip(end.ahead(3 * share), 0.6) for share in eased(0.3))
        yield from paused(Grip(too_far, 0.6), pause_s)
        yield from (Grip(too_far.ahead(-3 * share), min(3 - 3 * share, 0.6)) for share in eased(0.6))
    elif habit == "held long":
        yield from (Grip(route(0), 8 * share) for share in eased(0.3))
        yield from paused(Grip(None), _LONG_HOLD_S)
        yield from (Grip(route(1), 8 - 8 * share) for share in eased(0.4))
    else:
        for share in eased(seconds):
            lift_in = 8 * min(1, 5 * share, 5 - 5 * share) if habit == "lifted" else 0
            yield Grip(route(share), lift_in, habit == "hidden")


def stopped_by(route: Route, ship: Piece, hull: Pose) -> Route:
    """Returns a sliding tip's route as far as a hull lets it go."""
    shares = np.linspace(0, 1, _STEPS * 3)
    tips_in = hull.local_from_floor(np.array([route(share).point_in for share in shares]))
    inside = shapely.contains_xy(shapely.Polygon(ship.outline_in), *tips_in.T)
    last = float(shares[inside.argmax()]) if inside.any() else 1.0
    return lambda share: route(share * last)


def shoved(tip: Pose, ship: Piece, before: Pose, after: Pose) -> Pose:
    """Returns where a dowel lies once a sliding hull has gone one step, pushing its tip out of the way."""
    outline, step = shapely.Polygon(ship.outline_in), straight(before, after)
    for share in np.linspace(0, 1, 2 + math.ceil(5 * before.distance_to(after))):
        hull = step(share)
        if outline.contains(point := shapely.Point(hull.local_from_floor(tip.point_in))):
            edge = outline.exterior.interpolate(outline.exterior.project(point))
            x_in, y_in = hull.floor_from_local(np.array([edge.x, edge.y])).tolist()
            tip = replace(tip, x_in=x_in, y_in=y_in)
    return tip


def straight(start: Pose, end: Pose) -> Route:
    """Returns the route that goes straight from one pose to another, turning evenly."""
    turn_rad = math.remainder(end.heading_rad - start.heading_rad, math.tau)
    return lambda share: Pose(
        start.x_in + share * (end.x_in - start.x_in),
        start.y_in + share * (end.y_in - start.y_in),
        start.heading_rad + share * turn_rad,
    )
