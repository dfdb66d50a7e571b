"""Works out the shapes of hulls and ground, and the lines of sight between them."""

import itertools
import math
from collections.abc import Iterable, Sequence
from functools import lru_cache

import shapely
from shapely.geometry.base import BaseGeometry

from rules.floor import Floor, MeasuredPose
from rules.model import Point
from rules.scenario import Area, AreaKind
from rules.toolkit.battle import Book
from tabletop import Piece, Pose


def centre_of(piece: Piece, fix: MeasuredPose) -> Point:
    centre = fix.pose.ahead(piece.centre_ahead_in)
    return centre.x_in, centre.y_in


def bearing(start: Point, end: Point) -> float:
    return math.atan2(end[0] - start[0], end[1] - start[1])


def towards(start: Point, bearing_rad: float, distance_in: float) -> Point:
    return start[0] + distance_in * math.sin(bearing_rad), start[1] + distance_in * math.cos(bearing_rad)


def base_corners(piece: Piece, fix: MeasuredPose) -> list[Point]:
    """Returns the corners of the rectangle that a model stands on. A marker's is its tag."""
    half_length, half_beam = (
        (size_in or piece.tag_size_in) / 2 for size_in in (piece.length_in, piece.beam_in)
    )
    ends = (towards(centre_of(piece, fix), fix.heading_rad, way * half_length) for way in (1, -1))
    hands = ((-1, 1), (1, -1))
    return [
        towards(end, fix.heading_rad + math.pi / 2, hand * half_beam)
        for end, both in zip(ends, hands, strict=True)
        for hand in both
    ]


@lru_cache(maxsize=512)
def base_of(piece: Piece, fix: MeasuredPose) -> shapely.Polygon:
    return shapely.Polygon(base_corners(piece, fix))


@lru_cache(maxsize=256)
def ground(area: Area) -> shapely.Polygon:
    return shapely.Polygon(area.corners_in)


def grounds(book: Book, *kinds: AreaKind) -> list[tuple[str, shapely.Polygon]]:
    """Returns the scenario's areas of some kinds, each with its name."""
    return [
        (area.name or f"the {area.kind}", ground(area)) for area in book.scenario.areas if area.kind in kinds
    ]


def wake_of(points_in: Sequence[Point]) -> BaseGeometry:
    return shapely.LineString(points_in) if len(set(points_in)) > 1 else shapely.Point(points_in[0])


def rim_of(shape: BaseGeometry) -> tuple[Point, ...]:
    return tuple((round(x, 3), round(y, 3)) for x, y in shapely.get_coordinates(shape).tolist())


def is_behind_land(book: Book, floor: Floor, firer: int, target: int) -> bool:
    """Says whether land lies on the line between two masts that the floor shows."""
    ends = [floor[tag].point_in for tag in (firer, target) if tag in floor]
    return len(ends) == 2 and any(wake_of(ends).intersects(land) for _, land in grounds(book, "land"))


def is_screened(starts: Sequence[Point], ends: Sequence[Point], screens: Iterable[BaseGeometry]) -> bool:
    """Says whether every line from one set of points to the other meets a screen."""
    if not (shapes := list(screens)):
        return False
    if not shapely.intersects(shapely.LineString([starts[0], ends[0]]), shapes).any():
        return False
    lines = shapely.linestrings(list(itertools.product(starts, ends)))
    return bool(shapely.intersects(lines[:, None], shapes).any(1).all())


def wedge(apex: Point, middle_rad: float, half_rad: float, reach_in: float) -> tuple[Point, ...]:
    steps = max(round(half_rad / 0.06), 1)
    rim = [towards(apex, middle_rad + half_rad * step / steps, reach_in) for step in range(-steps, steps + 1)]
    dots = rim if half_rad >= math.pi else [apex, *rim]
    return tuple((round(x, 2), round(y, 2)) for x, y in dots)


def pose_with_centre(piece: Piece, centre: Point, heading_rad: float) -> Pose:
    return Pose(*centre, heading_rad).ahead(-piece.centre_ahead_in)
