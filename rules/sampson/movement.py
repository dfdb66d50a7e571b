"""Settled moves, which are never refused for breaking a rule (S3 to S5, SR3)."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
import shapely

from rules.actions import MoveAction
from rules.errors import RefusalError
from rules.floor import MeasuredPose
from rules.results import MoveFact
from rules.sampson import steering, torpedoes
from rules.sampson.actions import HelmOrder
from rules.sampson.damage import limit_speed
from rules.sampson.geometry import ground
from rules.sampson.state import Ship
from rules.sampson.submarines import note_place
from rules.sampson.umpire import Umpire, absence
from tabletop import Piece, Pose
from tabletop.geometry.paths import LikelyPaths, likely_paths
from tabletop.geometry.poses import wrap

_NUDGE_IN = 0.2
_NUDGE_RAD = math.radians(3)
_DRAG_SIGMA_IN = 0.1
_DRAG_SIGMA_RAD = math.radians(1)
_LONGEST_MOVE_IN = 600.0


@lru_cache(maxsize=4096)
def _inferred(piece: Piece, start: Pose, end: Pose, sigma_in: float, sigma_rad: float) -> LikelyPaths:
    """Remembered, because the search is slow and a game is folded again at every undo."""
    return likely_paths(piece, start, end, sigma_in=sigma_in, heading_sigma_rad=sigma_rad)


def _paths(piece: Piece, action: MoveAction, start: MeasuredPose) -> LikelyPaths:
    end = action.end
    runs_in = [sum(math.hypot(leg[0], leg[2]) for leg in course.legs) for course in action.courses]
    if max([math.dist(start.point_in, end.point_in), *runs_in]) > _LONGEST_MOVE_IN:
        raise RefusalError(f"{piece.name} cannot have steamed so far. Put it down there instead.")
    if action.courses:
        best, *rivals = (course.path(start, end, piece.centre_ahead_in) for course in action.courses)
        return LikelyPaths(best, tuple(rivals), action.seen, action.legal)
    sigma_in, sigma_rad = end.sigma_in or _DRAG_SIGMA_IN, end.heading_sigma_rad or _DRAG_SIGMA_RAD
    return _inferred(piece, start.pose, end.pose, sigma_in, sigma_rad)


def _is_nudge(action: MoveAction, start: MeasuredPose) -> bool:
    near = math.dist(start.point_in, action.end.point_in) < _NUDGE_IN
    return near and abs(wrap(action.end.heading_rad - start.heading_rad)) < _NUDGE_RAD


def move(umpire: Umpire, action: MoveAction) -> None:
    book, start = umpire.book, action.start
    if action.tag not in book.pieces:
        raise RefusalError(f"No piece in this game has tag {action.tag}.")
    piece = book.pieces[action.tag]
    if piece.is_torpedo:
        torpedoes.dowel_moved(umpire, piece.tag, action.end)
        return
    if piece.type == "marker":
        if book.scenario.marker_in is None and umpire.turn > 0 and umpire.state.marker_in is None:
            umpire.change(marker_in=action.end.point_in)
        return
    owner = next((boat for boat, tag in book.periscopes.items() if tag == piece.tag), piece.tag)
    ship = umpire.state.ships.get(owner)
    if ship is None or ship.sunk or ship.card.is_aircraft:
        return
    shown = umpire.state.shown_by(ship) == piece.tag
    if shown:
        note_place(umpire, ship.tag, action.end)
    if start is None or umpire.turn == 0 or _is_nudge(action, start):
        return
    if reason := absence(ship, umpire.turn) or (None if shown else f"{ship.name} is {ship.depth} (S19)."):
        umpire.open("move", "S3", f"{piece.name} moved, which does not count.")
        umpire.warn(reason)
        return
    # Torpedoes run at the turn's start, so they meet this ship where it was.
    umpire.floor = {**umpire.floor, piece.tag: start}
    torpedoes.run_those_due(umpire)
    umpire.floor = {**umpire.floor, piece.tag: action.end}
    if not umpire.ship(ship.tag).sunk:
        _steam(umpire, umpire.ship(ship.tag), _paths(piece, action, start), action.end)


def _steam(umpire: Umpire, ship: Ship, paths: LikelyPaths, end: MeasuredPose) -> None:
    path, helm = paths.best, steering.helm_for(umpire.state, ship)
    ship = umpire.record(ship.tag, paths=(*ship.doings.paths, path), helm=helm, reviewed=False)
    length = umpire.book.length(path.length_in)
    draft = umpire.open("move", "S3", f"{ship.name} moves {length}{' astern' * path.is_astern}.")
    how = "seen" if paths.seen else "inferred (SR3)"
    umpire.step("measurement", "S3", f"Path of {length}, {how}", path.length_in, math.sqrt(2) * end.sigma_in)
    draft.warnings += steering.excesses(umpire.state, ship)
    if not paths.legal:
        umpire.warn(f"No legal path takes {ship.name} there. If it was kicked, undo this (S4).")
    speed_in = ship.doings.travelled_in
    if helm.least_in - steering.SLACK_IN <= speed_in <= helm.most_in + steering.SLACK_IN:
        speed_in = min(max(speed_in, helm.least_in), helm.most_in)
    limit_speed(umpire, ship.tag, speed_in=round(speed_in, 6))
    poses = path.poses(1.0)
    points_in = tuple((round(pose.x_in, 3), round(pose.y_in, 3)) for pose in poses)
    umpire.fact(MoveFact(ship=ship.tag, points_in=points_in, length_in=path.length_in, seen=paths.seen))
    if ship.depth == "surfaced":
        draft.warnings += _collisions(umpire, ship, poses)
        torpedoes.sweep_ship(umpire, ship, paths, end)


def _collisions(umpire: Umpire, ship: Ship, poses: Sequence[Pose]) -> Iterator[str]:
    piece, middle = ship.card.piece, poses[len(poses) // 2]
    reach_in = max(middle.distance_to(pose) for pose in poses) + _reach(piece)
    obstacles = [
        (area.name or f"the {area.kind}", outline)
        for area in umpire.book.scenario.areas
        if (outline := ground(area)).distance(shapely.Point(middle.x_in, middle.y_in)) <= reach_in
    ]
    for other in umpire.state.ships.values():
        fix = umpire.floor.get(other.tag)
        near = fix and math.dist(fix.point_in, (middle.x_in, middle.y_in)) <= reach_in + _reach(
            other.card.piece
        )
        if fix and near and other.tag != ship.tag and other.has_hull_showing(umpire.turn):
            outline = shapely.Polygon(fix.pose.floor_from_local(other.card.piece.outline_in))
            obstacles.append((other.name, outline))
    if obstacles:
        hulls = shapely.polygons(np.array([pose.floor_from_local(piece.outline_in) for pose in poses[1:]]))
        for name, outline in obstacles:
            if np.any(shapely.intersects(hulls, outline)):
                yield f"{ship.name} touches {name}. You may rule that fatal (S5)."


def _reach(piece: Piece) -> float:
    return max(piece.tag_from_bow_in, piece.length_in - piece.tag_from_bow_in) + piece.beam_in / 2


def queue_order(umpire: Umpire, action: HelmOrder) -> None:
    ship = umpire.ship(action.ship)
    if not (delay := ship.total(umpire.turn, "late_orders")):
        raise RefusalError(f"{ship.name} gets its orders on time. Just move it.")
    due = umpire.turn + delay
    kept = tuple(order for order in ship.helm_orders if order[0] != due)
    umpire.refit(ship.tag, helm_orders=(*kept, (due, action.speed_in, action.turn_rad)))
    speed, course = umpire.book.length(action.speed_in), steering.ordered_course(action.turn_rad)
    draft = umpire.open("order", "SR19", f"In turn {due}, {ship.name} will move {speed} and {course}.")
    umpire.tell_side(ship.side, draft.summary)


def review_moves(umpire: Umpire, ships: Sequence[Ship]) -> None:
    """Warns, once, of moves that ended up too short or off their orders."""
    for ship in ships:
        if ship.doings.reviewed or absence(ship, umpire.turn):
            continue
        if ship.doings.paths or ((fix := umpire.fix(ship)) and not fix.stale):
            for warning in steering.shortfalls(umpire.state, umpire.floor, ship):
                umpire.warn(warning)
            umpire.refit(ship.tag, doings=replace(ship.doings, reviewed=True))
