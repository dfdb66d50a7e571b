"""Follows each ship's track and state from entry to entry, working only on the ships that changed."""

import itertools
import math
from collections.abc import Iterator, Sequence

from game.position import PositionChange
from game.record import Record
from game.review.models import ShipState, TrackLeg, Way, Waypoint
from rules import MeasuredPose, MoveAction
from rules.results import MoveFact
from rules.views import Presence
from tabletop.geometry.poses import wrap

_STILL_IN, _STILL_DEG = 0.02, 0.5


class ShipTracker:
    """For each entry, call `update`, then `steamed` for each of its moves, and then `placed`."""

    def __init__(self, record: Record) -> None:
        self._ships = {piece.tag: piece for piece in record.fleet if piece.is_ship}
        self._sides = record.opening.sides
        self._floor: dict[int, MeasuredPose | None] = {}
        self._presences: dict[int, Presence] = {}
        self._stands_for: dict[int, int] = {}
        self._states: dict[int, ShipState] = {}
        self._places: dict[int, Waypoint] = {}

    def update(self, change: PositionChange) -> list[ShipState]:
        """Takes in an entry's change, and returns the ships' new states."""
        self._floor |= change.floor
        states = []
        # A ship that joins later is waiting until then.
        for tag in change.presences if self._presences else self._ships:
            if tag in self._ships:
                presence = self._presences[tag] = change.presences.get(tag) or Presence("waiting")
                self._stands_for[presence.shown_by or tag] = tag
                if (state := self._state(tag)) != self._states.get(tag):
                    self._states[tag] = state
                    states.append(state)
        return states

    def placed(self, entry: int, change: PositionChange) -> Iterator[TrackLeg]:
        """Yields a leg for each ship that an entry left somewhere other than the end of her track."""
        moved = (self._stands_for.get(tag, tag) for tag in change.floor)
        for tag in dict.fromkeys((*change.presences, *moved)):
            if tag in self._ships:
                yield from self._placed(entry, change.turn, tag)

    def _state(self, tag: int) -> ShipState:
        presence, own = self._presences[tag], self._ships[tag].side
        others = self._sides if presence.known_to is None else presence.known_to
        return ShipState(
            ship=tag,
            status=presence.status,
            strength=presence.strength,
            known_to=[side for side in self._sides if side == own or side in others],
            depth=presence.depth,
            smoking=presence.smoking,
        )

    def steamed(self, entry: int, turn: int, track: MoveFact, move: MoveAction | None) -> TrackLeg:
        ends = (move.start.heading_rad, move.end.heading_rad) if move and move.start else None
        usual_rad = math.radians(self._places.get(track.ship, (0, 0, 0))[2])
        headings = _headings_rad(track.points_in, ends, usual_rad)
        points = [_waypoint(x, y, heading) for (x, y), heading in zip(track.points_in, headings, strict=True)]
        self._places[track.ship] = points[-1]
        way: Way = "submerged" if track.submerged else "seen" if track.seen else "inferred"
        return TrackLeg(
            ship=track.ship,
            entry=entry,
            turn=turn,
            way=way,
            points=points,
            length_in=round(track.length_in, 3),
            sigma_in=round(move.end.sigma_in, 3) if move else 0,
        )

    def _placed(self, entry: int, turn: int, tag: int) -> Iterator[TrackLeg]:
        """A ship that is lifted keeps its place, and so does a wreck, wherever its model goes."""
        presence, was = self._presences[tag], self._places.get(tag)
        fix = (
            self._floor.get(presence.shown_by or tag)
            if presence.hidden_in is None and (presence.shown_by or presence.depth != "submerged")
            else None
        )
        if presence.status in ("sunk", "gone") or not (fix or presence.hidden_in):
            return
        if fix:
            place = _waypoint(fix.x_in, fix.y_in, fix.heading_rad)
        else:
            x_in, y_in = presence.hidden_in or (0, 0)
            place = _waypoint(x_in, y_in, math.radians(was[2] if was else 0))
        turned_deg = abs(math.remainder(place[2] - was[2], 360)) if was else 0
        if was is None or math.dist(was[:2], place[:2]) > _STILL_IN or turned_deg > _STILL_DEG:
            self._places[tag], sigma_in = place, round(fix.sigma_in, 3) if fix else 0
            yield TrackLeg(
                ship=tag,
                entry=entry,
                turn=turn,
                way="placed",
                points=[place],
                sigma_in=sigma_in,
            )


def _waypoint(x_in: float, y_in: float, heading_rad: float) -> Waypoint:
    return round(x_in, 3), round(y_in, 3), round(math.degrees(heading_rad) % 360, 1) % 360


def _headings_rad(
    points: Sequence[tuple[float, float]], ends: tuple[float, float] | None, usual_rad: float
) -> list[float]:
    """Along the track, less whatever makes its ends agree with the ship's: astern, that is half a circle."""
    last, tangents = len(points) - 1, []
    for index in range(len(points)):
        (x0, y0), (x1, y1) = points[max(index - 1, 0)], points[min(index + 1, last)]
        tangents.append(
            math.atan2(x1 - x0, y1 - y0) if math.hypot(x1 - x0, y1 - y0) > _STILL_IN else usual_rad
        )
    if ends is None:
        return tangents
    first = wrap(ends[0] - tangents[0])
    swing = wrap(ends[1] - tangents[-1] - first)
    shares = (index / max(last, 1) for index in itertools.count())
    return [tangent + first + swing * share for tangent, share in zip(tangents, shares, strict=False)]
