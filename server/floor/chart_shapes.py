"""Turns the tracker's calls and moves into the shapes that the page draws, in inches."""

from typing import Any

import numpy as np

from server.floor.call_models import Call, Sketch, Wake
from server.web.models import Point
from tabletop import Fleet, Units
from tabletop.arrays import Array
from tabletop.geometry.interceptions import sweep_hull
from tabletop.geometry.motion import Path
from vision.tracking import Interception, Move

_PICTURE_REACH_IN = 11.0
_STEP_IN = 1.0


def call(number: int, made: Interception, fleet: Fleet, made_at: float) -> Call:
    ship, torpedo, path = fleet[made.ship], fleet[made.torpedo], made.move.paths.best
    ship_moved = made.move.tag == made.ship
    resting, tip = (
        (made.move.end.pose, made.other.pose) if ship_moved else (made.other.pose, made.move.end.pose)
    )
    meeting = path.pose_at(sweep_hull(ship, path, tip.point_in).share) if ship_moved else resting
    (x, y), reach = made.place_in, _PICTURE_REACH_IN
    tail = tip.ahead(-torpedo.length_in)
    sketch = Sketch(
        bounds=(x - reach, y - reach, x + reach, y + reach),
        hull=_points(meeting.floor_from_local(ship.outline_in)),
        hull_at_rest=_points(resting.floor_from_local(ship.outline_in)),
        dowel=((tail.x_in, tail.y_in), (tip.x_in, tip.y_in)),
        path=_track(path),
        place=(x, y),
    )
    return Call(
        id=number,
        verdict=made.verdict,
        torpedo=made.torpedo,
        ship=made.ship,
        torpedo_name=torpedo.name,
        ship_name=ship.name,
        mover="ship" if ship_moved else "torpedo",
        inferred=not made.move.paths.seen,
        # A call that depends on the order of two moves can carry the margin of one that was never near.
        margin=min(made.margin_in, reach),
        sigma=made.sigma_in,
        doubt=made.doubt,
        sketch=sketch,
        made_at=made_at,
    )


def wake(move: Move) -> Wake:
    paths = move.paths
    return Wake(
        tag=move.tag,
        path=_track(paths.best),
        length=paths.best.length_in,
        inferred=not paths.seen,
        legal=paths.legal,
    )


def call_in(units: Units, kept: Call) -> Call:
    sketch = Sketch(**{name: _scaled(value, units) for name, value in kept.sketch})
    lengths = {"margin": _scaled(kept.margin, units), "sigma": _scaled(kept.sigma, units)}
    return kept.model_copy(update={"sketch": sketch, **lengths})


def wake_in(units: Units, kept: Wake) -> Wake:
    return Wake(**dict(kept) | {"path": _scaled(kept.path, units), "length": _scaled(kept.length, units)})


def _scaled(lengths_in: object, units: Units) -> Any:
    return (np.array(lengths_in) * units.from_inches(1)).round(4).tolist()


def _track(path: Path) -> list[Point]:
    return _points(np.array([pose.point_in for pose in path.poses(_STEP_IN)]))


def _points(points_in: Array) -> list[Point]:
    return [(x, y) for x, y in points_in.round(3).tolist()]
