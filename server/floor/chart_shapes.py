"""Turns a game's calls and the tracker's moves into the shapes that the page draws, in inches."""

from typing import Any

import numpy as np

from game import Record
from game.calls import LoggedCall
from server.floor.call_models import Call, Sketch, Wake
from server.floor.dates import Dates
from server.web.models import Point
from tabletop import Units
from tabletop.arrays import Array
from tabletop.geometry.motion import Path
from vision.tracking import Move

_STEP_IN = 1.0


def call(record: Record, logged: LoggedCall, dates: Dates) -> Call:
    made, sketch = logged.call, logged.call.sketch
    assert sketch is not None
    return Call.model_validate(
        made.model_dump(include={"verdict", "torpedo", "ship", "torpedo_name", "mover", "inferred", "doubt"})
        | {
            "id": made.alert,
            "ship_name": record.name_of(made.ship),
            "margin": made.margin_in,
            "sigma": made.sigma_in,
            "sketch": {name.removesuffix("_in"): shape for name, shape in sketch}
            | {"bounds": made.bounds_in, "place": made.place_in},
            "made_at": dates.as_now_reckoned(made.made_s or record.entry(logged.entry).time_s),
            "answer": None if logged.hit is None else "accepted" if logged.hit else "dismissed",
        },
        strict=False,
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
