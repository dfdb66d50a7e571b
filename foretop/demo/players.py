"""The demo's two players. One moves ships, and the other stages torpedo attacks on them."""

import itertools
import math
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np
import shapely

from tabletop import Fleet, Piece, Pose
from tabletop.geometry.motion import Leg, Path
from vision.simulator import Hall, Hand, Occluder, Person

ADVANCE_IN = 12.0
_SEA = shapely.box(14, 12, 202, 108)
_MIDDLE = Pose(108, 60, 0)
_SEA_ROOM_IN = 3.5
_LONGEST_TICK_S = 0.25

Script = Iterator[None]
"""Yields once for each frame."""


class Table(Protocol):
    """Where the models lie, which the referee can change too."""

    @property
    def playing(self) -> bool: ...

    def pose(self, tag: int) -> Pose | None: ...

    def put(self, tag: int, pose: Pose | None) -> None: ...

    def is_dragged(self, tag: int) -> bool: ...


@dataclass(frozen=True)
class Attack:
    torpedo: int
    first_target: int
    astern_in: float | None
    """How far astern of the target the tip crosses; negative is through her. None lies in wait ahead."""

    def start(self, ship: Piece, pose: Pose) -> Pose:
        """The torpedo's place before the deciding move, on the side towards the middle of the floor."""
        side = 1 if pose.local_from_floor(_MIDDLE.point_in)[0] > 0 else -1
        if self.astern_in is None:
            offset = (0.0, ship.tag_from_bow_in + 3)
        else:
            offset = (side * (ADVANCE_IN - 5), ship.tag_from_bow_in - ship.length_in - self.astern_in)
        x, y = pose.floor_from_local(np.array(offset)).tolist()
        return Pose(x, y, pose.heading_rad - side * math.pi / 2)


ATTACKS = (Attack(100, 2, -4.0), Attack(101, 3, 1.2), Attack(102, 4, 0.0), Attack(103, 5, None))


def _outline(piece: Piece, pose: Pose) -> shapely.Polygon:
    return shapely.Polygon(pose.floor_from_local(piece.outline_in))


class Players:
    def __init__(self, fleet: Fleet, table: Table) -> None:
        self._fleet, self._table = fleet, table
        self._rng = random.Random(1)
        self._clock_s = 0.0
        self._frame_s: float | None = None
        self._lifts_in: dict[int, float] = {}
        self._people: dict[int, Occluder] = {}
        self._targets = {attack.torpedo: attack.first_target for attack in ATTACKS}
        self._lanes: dict[int, shapely.Geometry] = {}
        """Water that a piece is about to cross."""
        self._scripts = (self._attack(), self._sail())

    def set_out(self, hall: Hall, time_s: float) -> None:
        """Plays on to a frame's time, and arranges the hall to match."""
        # A slow computer slows the players too, or the camera would miss whole moves.
        self._clock_s += 0 if self._frame_s is None else min(time_s - self._frame_s, _LONGEST_TICK_S)
        self._frame_s = time_s
        for script in self._scripts:
            next(script)
        for piece in self._fleet:
            if pose := self._table.pose(piece.tag):
                hall.place(piece.tag, pose, self._lifts_in.get(piece.tag, 0.0))
            else:
                hall.remove(piece.tag)
        hall.people[:] = self._people.values()

    def _during(self, seconds: float) -> Iterator[float]:
        """For each frame, the share of the time gone, eased at both ends."""
        began_s = self._clock_s
        while (share := (self._clock_s - began_s) / seconds) < 1:
            yield share * share * (3 - 2 * share)
        yield 1.0

    def _wait(self, seconds: float) -> Script:
        """A pause from the page takes hold here, so that nothing is left in the air."""
        for _ in self._during(seconds):
            yield
        while not self._table.playing:
            yield

    def _reach(self, piece: Piece, pose: Pose, hiding: bool, short_in: float = 0.0) -> None:
        """Holds a piece by its stern, or crouches with a hand over its tag."""
        outward_rad = _MIDDLE.bearing_to(pose)
        if hiding:
            over = replace(piece.tag_pose(pose), heading_rad=outward_rad).ahead(short_in)
            feet = replace(over, heading_rad=pose.heading_rad + math.pi).ahead(22)
            self._people[piece.tag] = Person(
                (feet.x_in, feet.y_in),
                reach_in=(over.x_in, over.y_in),
                hand_height_in=piece.tag_height_in + self._lifts_in.get(piece.tag, 0.0) + 1.5,
            )
        else:
            palm = pose.ahead(float(piece.outline_in[:, 1].min()) - 2.5 - short_in)
            self._people[piece.tag] = Hand((palm.x_in, palm.y_in), pose.heading_rad, height_in=2.5)

    def _handle(
        self, piece: Piece, pose_at: Callable[[float], Pose], lift_in: float = 0.0, hiding: bool = False
    ) -> Script:
        """Reaches in, moves a piece and draws back. The referee's drag takes it out of the hand."""
        tag = piece.tag
        for share in self._during(0.4):
            self._reach(piece, pose_at(0), hiding, short_in=10 * (1 - share))
            yield
        for share in self._during(1.6):
            if self._table.is_dragged(tag):
                break
            self._lifts_in[tag] = lift_in * min(1, 5 * share, 5 * (1 - share))
            self._table.put(tag, pose_at(share))
            self._reach(piece, pose_at(share), hiding)
            yield
        self._lifts_in.pop(tag, None)
        for share in self._during(0.4):
            self._reach(piece, pose_at(1), hiding, short_in=10 * share)
            yield
        del self._people[tag]

    def _is_clear(self, water: shapely.Geometry, *ours: int) -> bool:
        others = [lane for tag, lane in self._lanes.items() if tag not in ours]
        others += [
            _outline(p, at) for p in self._fleet if p.tag not in ours and (at := self._table.pose(p.tag))
        ]
        return not shapely.dwithin(others, water, _SEA_ROOM_IN).any()

    def _sail(self) -> Script:
        for count, ship in enumerate(itertools.cycle(p for p in self._fleet if p.is_ship)):
            yield from self._wait(0.3)
            free = ship.tag not in self._targets.values() and not self._table.is_dragged(ship.tag)
            if free and (path := self._course(ship)):
                self._lanes[ship.tag] = self._swept(ship, path)
                yield from self._handle(
                    ship, path.pose_at, 2.0 * (count % 5 == 2), hiding=count % 5 in (2, 3)
                )
                del self._lanes[ship.tag]
                yield from self._wait(0.6)

    @staticmethod
    def _swept(piece: Piece, path: Path) -> shapely.Geometry:
        return shapely.MultiPolygon([_outline(piece, pose) for pose in path.poses(4)]).convex_hull

    def _course(self, ship: Piece) -> Path | None:
        """A legal arc or straight through clear water, ahead if there is any."""
        pose = self._table.pose(ship.tag)
        assert pose is not None
        for run_in in (self._rng.uniform(9, 14), -7.0):
            most_rad = 0.9 * abs(run_in) / ship.turning_radius_in
            paths = [
                Path(pose, (Leg(run_in, most_rad * helm),), ship.centre_ahead_in)
                for helm in (-1, -0.5, 0, 0.5, 1)
            ]
            # Looking well ahead turns her from the edge in time.
            paths.sort(
                key=lambda p: _SEA.distance(shapely.Point(p.end.ahead(30).point_in)) + self._rng.random()
            )
            for path in paths:
                afloat = _SEA.contains(shapely.Point(path.end.point_in))
                if afloat and self._is_clear(self._swept(ship, path), ship.tag):
                    return path
        return None

    def _lane(self, attack: Attack, ship: Piece, pose: Pose) -> shapely.Geometry:
        torpedo, start = self._fleet[attack.torpedo], attack.start(ship, pose)
        if attack.astern_in is None:
            return shapely.union(self._swept(ship, self._onto_tip(ship, pose)), _outline(torpedo, start))
        return self._swept(torpedo, Path(start, (Leg(ADVANCE_IN),)))

    @staticmethod
    def _onto_tip(ship: Piece, pose: Pose) -> Path:
        return Path(pose, (Leg(ship.length_in + 6, 0.03),), ship.centre_ahead_in)

    def _attack(self) -> Script:
        for attack in ATTACKS:
            if pose := self._table.pose(attack.first_target):
                self._lanes[attack.torpedo] = self._lane(attack, self._fleet[attack.first_target], pose)
        yield from self._wait(2.0)
        for count, attack in enumerate(itertools.cycle(ATTACKS)):
            yield from self._wait(0.5)
            if count >= len(ATTACKS):
                yield from self._lay_again(attack)
            if attack.torpedo in self._targets:
                yield from self._strike(attack, hiding=count % 3 == 0)
                yield from self._wait(2.0 if count < len(ATTACKS) else 5.0)
                del self._targets[attack.torpedo], self._lanes[attack.torpedo]

    def _strike(self, attack: Attack, hiding: bool) -> Script:
        ship = self._fleet[self._targets[attack.torpedo]]
        if attack.astern_in is not None:
            if start := self._table.pose(attack.torpedo):
                path = Path(start, (Leg(ADVANCE_IN),))
                yield from self._handle(self._fleet[attack.torpedo], path.pose_at, hiding=hiding)
        elif not self._table.is_dragged(ship.tag) and (pose := self._table.pose(ship.tag)):
            path = self._onto_tip(ship, pose)
            if _SEA.contains(shapely.Point(path.end.point_in)):
                yield from self._handle(ship, path.pose_at)

    def _lay_again(self, attack: Attack) -> Script:
        torpedo = self._fleet[attack.torpedo]
        if old := self._table.pose(torpedo.tag):
            yield from self._handle(torpedo, lambda _: old)
            self._table.put(torpedo.tag, None)
            yield from self._wait(3.0)
        ships = [piece for piece in self._fleet if piece.is_ship and piece.side != torpedo.side]
        for ship in self._rng.sample(ships, len(ships)):
            pose = self._table.pose(ship.tag)
            if pose is None or ship.tag in self._lanes or self._table.is_dragged(ship.tag):
                continue
            lane, start = self._lane(attack, ship, pose), attack.start(ship, pose)
            if _SEA.contains(lane) and self._is_clear(lane, ship.tag, torpedo.tag):
                self._targets[torpedo.tag], self._lanes[torpedo.tag] = ship.tag, lane
                self._table.put(torpedo.tag, start)
                yield from self._wait(3.0)
                return
