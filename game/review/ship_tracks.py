"""Follows every ship through the log as it now reads, corrections included."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from game.entries import ResolvedEntry
from game.position import Position
from game.record import Record
from game.review.models import Happening, ShipState, TrackLeg, Way, Waypoint
from rules.results import MoveFact, Smoke, TorpedoRun
from rules.views import Presence
from tabletop.geometry.poses import wrap

_STILL_IN, _STILL_DEG = 0.02, 0.5
_PLAIN = Presence()


@dataclass(frozen=True)
class EntryEffect:
    """The tracks, facts and changes of state that came of one entry."""

    entry: int
    turn: int
    legs: list[TrackLeg]
    facts: list[Happening]
    changes: list[ShipState]


def entry_effects(record: Record) -> Iterator[EntryEffect]:
    """Yields the effect of each entry, starting from entry 0, which is the opening."""
    follower, steps = _Follower(record), (ResolvedEntry(turn=0), *record.steps)
    for number, (step, after) in enumerate(zip(steps, record.positions(), strict=True)):
        yield follower.follow(number, step, after)


class _Follower:
    def __init__(self, record: Record) -> None:
        self._record, self._ships = record, {piece.tag: piece for piece in record.fleet if piece.is_ship}
        self._sides = record.opening.sides
        self._position: Position | None = None
        self._presences: dict[int, Presence] = {}
        self._changes: dict[int, ShipState] = {}
        self._places: dict[int, Waypoint] = {}

    def follow(self, entry: int, step: ResolvedEntry, after: Position) -> EntryEffect:
        before, self._position = self._position, after
        changed = self._update(after) if before is None or before.presences is not after.presences else []
        effect = EntryEffect(entry, after.turn, [], [], [])
        for fact in (fact for result in step.results for fact in result.facts):
            if not isinstance(fact, MoveFact | Smoke):
                effect.facts.append(fact)
            elif isinstance(fact, MoveFact) and fact.ship in self._ships:
                effect.legs.append(self._steamed(effect, fact, step))
            elif isinstance(fact, MoveFact) and self._record.fleet[fact.ship].is_torpedo:
                # Where no rules run the torpedoes, a dowel's own move is its run.
                start, end = fact.points_in[0], fact.points_in[-1]
                effect.facts.append(
                    TorpedoRun(torpedo=str(fact.ship), firer=fact.ship, from_in=start, to_in=end)
                )
        shifted = before is not None and before.floor is not after.floor
        for tag in self._ships if shifted else changed:
            showing = self._presences[tag].shown_by or tag
            if tag in changed or (before and before.floor.get(showing) is not after.floor.get(showing)):
                effect.legs.extend(self._placed(effect, tag, after))
        for tag in changed:
            if (change := self._change(tag)) != self._changes.get(tag):
                self._changes[tag] = change
                effect.changes.append(change)
        return effect

    def _update(self, position: Position) -> list[int]:
        now = {tag: position.presences.get(tag, _PLAIN) for tag in self._ships}
        changed = [tag for tag in now if now[tag] != self._presences.get(tag)]
        self._presences = now
        return changed

    def _change(self, tag: int) -> ShipState:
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

    def _steamed(self, effect: EntryEffect, track: MoveFact, step: ResolvedEntry) -> TrackLeg:
        move = step.move
        ends = (move.start.heading_rad, move.end.heading_rad) if move and move.start else None
        usual_rad = math.radians(self._places.get(track.ship, (0, 0, 0))[2])
        headings = _headings_rad(track.points_in, ends, usual_rad)
        points = [_waypoint(x, y, heading) for (x, y), heading in zip(track.points_in, headings, strict=True)]
        self._places[track.ship] = points[-1]
        way: Way = "submerged" if track.submerged else "seen" if track.seen else "inferred"
        return TrackLeg(
            ship=track.ship,
            entry=effect.entry,
            turn=effect.turn,
            way=way,
            points=points,
            length_in=round(track.length_in, 3),
            sigma_in=round(move.end.sigma_in, 3) if move else 0,
        )

    def _placed(self, effect: EntryEffect, tag: int, position: Position) -> Iterator[TrackLeg]:
        """A ship that is lifted keeps its place, and so does a wreck, wherever its model goes."""
        presence, was = self._presences[tag], self._places.get(tag)
        fix = (
            position.floor.get(presence.shown_by or tag)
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
                entry=effect.entry,
                turn=effect.turn,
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
