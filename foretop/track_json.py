"""Turns a tracker's reports into the JSON that `foretop track` writes, a line for each frame."""

import json
import math
from typing import Any

from foretop.commands.options import degrees_json, length_json, piece_json
from tabletop import Fleet, Pose, Units
from tabletop.geometry.interceptions import Verdict
from vision.tracking import (
    Arrival,
    Contact,
    Departure,
    Event,
    Health,
    Interception,
    Move,
    Problem,
    Report,
    State,
    Whereabouts,
)
from vision.tracking.wording import camera_note, explain

CALL_TYPES = {Verdict.HIT: "torpedo_hit", Verdict.TOO_CLOSE: "torpedo_close", Verdict.MISS: "torpedo_miss"}
_PATH_STEP_IN = 1.0


class TrackLines:
    def __init__(self, fleet: Fleet, units: Units) -> None:
        self._fleet, self._units = fleet, units
        self._written: dict[int, tuple[Whereabouts, str]] = {}
        self._health: tuple[Health | None, str] = None, ""
        self._problems: tuple[tuple[Problem, ...], str] = (), "[]"

    def line(self, report: Report) -> str:
        # These seldom change, and encoding them for every frame would slow the tracker down.
        if report.health is not self._health[0]:
            self._health = report.health, self._camera(report.health)
        if report.problems is not self._problems[0]:
            self._problems = report.problems, json.dumps([self._problem(each) for each in report.problems])
        on_floor = ((tag, at) for tag, at in report.pieces.items() if at.state is not State.OFF_FLOOR)
        rest = {
            "events": [self._event(event) for event in report.events],
            "duplicates": sorted(report.duplicates),
        }
        pieces = ", ".join(self._piece(tag, at, report.time_s) for tag, at in on_floor)
        start = f'"frame": {report.frame}, "time": {report.time_s:.3f}, "pieces": [{pieces}]'
        return f'{{{start}, {json.dumps(rest)[1:-1]}, {self._health[1]}, "problems": {self._problems[1]}}}'

    def _camera(self, health: Health) -> str:
        fields = {
            "camera": health.footing,
            "anchors_seen": health.anchors_seen,
            "sway": length_json(health.sway_in, self._units),
            "drift": length_json(health.drift_in, self._units),
            "added_sigma": length_json(health.added_sigma_in, self._units),
            "mirrored": health.mirrored,
            "camera_note": camera_note(health, self._units),
        }
        return json.dumps(fields)[1:-1]

    def _problem(self, problem: Problem) -> dict[str, Any]:
        finding, cure = explain(problem, self._fleet)
        places = [self._point(*place_in) for place_in in problem.places_in]
        return {
            "tag": problem.tag,
            "cause": problem.cause,
            "places": places,
            "finding": finding,
            "cure": cure,
        }

    def _piece(self, tag: int, at: Whereabouts, time_s: float) -> str:
        # Most pieces are as they were, and encoding them again would cost more than tracking them.
        was, text = self._written.get(tag, (None, ""))
        if was is not at:
            fields = piece_json(self._fleet[tag], at.placement, self._units)
            text = json.dumps(fields | {"seen": at.seen, "state": at.state, "lifted": at.lifted, "age": 0})
            self._written[tag] = (at, text)
        return text if at.lost_s is None else f"{text[:-2]}{round(time_s - at.lost_s, 2)}}}"

    def _point(self, x_in: float, y_in: float) -> dict[str, float]:
        return {"x": length_json(x_in, self._units), "y": length_json(y_in, self._units)}

    def _pose(self, pose: Pose) -> dict[str, float]:
        return self._point(pose.x_in, pose.y_in) | {"heading": degrees_json(pose.heading_deg)}

    def _event(self, event: Event) -> dict[str, Any]:
        units = self._units
        match event:
            case Arrival():
                return {"type": "arrived", "tag": event.tag, **self._pose(event.placement.pose)}
            case Departure():
                return {"type": "left", "tag": event.tag}
            case Move():
                path = event.paths.best
                radius = path.tightest_radius_in
                return {
                    "type": "move",
                    "tag": event.tag,
                    "start": self._pose(event.start.pose),
                    "end": self._pose(event.end.pose),
                    "length": length_json(path.length_in, units),
                    "tightest_radius": length_json(radius, units) if math.isfinite(radius) else None,
                    "path": [self._pose(pose) for pose in path.poses(_PATH_STEP_IN)],
                    "inferred": not event.paths.seen,
                    "legal": event.paths.legal,
                }
            case Contact():
                pair = {"torpedo": event.torpedo, "ship": event.ship}
                return {"type": "torpedo_contact", **pair, **self._point(*event.place_in)}
            case Interception():
                return {
                    "type": CALL_TYPES[event.verdict],
                    "torpedo": event.torpedo,
                    "ship": event.ship,
                    **self._point(*event.place_in),
                    "margin": length_json(event.margin_in, units),
                    "sigma": length_json(event.sigma_in, units),
                    "inferred": not event.move.way.seen,
                    "doubt": event.doubt,
                }
