"""A tracker's reports as the JSON that `foretop track` writes, a line for each frame."""

import json
import math
from typing import Any

from foretop.commands.options import degrees_json, length_json, piece_json
from tabletop import Fleet, Pose, Units
from tabletop.interceptions import Verdict
from vision.tracking import Arrival, Contact, Departure, Event, Interception, Move, Report, State, Whereabouts

CALL_TYPES = {Verdict.HIT: "torpedo_hit", Verdict.TOO_CLOSE: "torpedo_close", Verdict.MISS: "torpedo_miss"}
_PATH_STEP_IN = 1.0


class TrackLines:
    def __init__(self, fleet: Fleet, units: Units) -> None:
        self._fleet, self._units = fleet, units
        self._written: dict[int, tuple[Whereabouts, str]] = {}

    def line(self, report: Report) -> str:
        on_floor = ((tag, at) for tag, at in report.pieces.items() if at.state is not State.OFF_FLOOR)
        rest = {
            "events": [self._event(event) for event in report.events],
            "camera": report.health.footing,
            "anchors_seen": report.health.anchors_seen,
            "duplicates": sorted(report.duplicates),
        }
        pieces = ", ".join(self._piece(tag, at, report.time_s) for tag, at in on_floor)
        start = f'"frame": {report.frame}, "time": {report.time_s:.3f}, "pieces": [{pieces}]'
        return f"{{{start}, {json.dumps(rest)[1:]}"

    def _piece(self, tag: int, at: Whereabouts, time_s: float) -> str:
        # Most pieces are as they were, and encoding them again would cost more than tracking them.
        was, text = self._written.get(tag, (None, ""))
        if was is not at:
            fields = piece_json(self._fleet[tag], at.placement, self._units)
            text = json.dumps(fields | {"seen": at.seen, "state": at.state, "lifted": at.lifted})[:-1]
            self._written[tag] = (at, text)
        return f'{text}, "age": {0 if at.lost_s is None else round(time_s - at.lost_s, 2)}}}'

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
                    "inferred": not event.move.paths.seen,
                    "doubt": event.doubt,
                }
