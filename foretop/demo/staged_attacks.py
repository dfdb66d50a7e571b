"""Stages torpedo attacks on twelve ships, for the demo that has no game: `foretop demo --rules none`."""

import itertools
import math
import random
from dataclasses import dataclass

import numpy as np
import shapely

from foretop.demo.hall import DemoHall, Script
from tabletop import Piece, Pose
from tabletop.geometry.motion import Leg, Path
from vision.simulator import sample_fleet

FLEET = sample_fleet(ships=12, torpedoes=4, tag_size_in=1.75)
SIZE_IN = (216.0, 120.0)


def _pose(x_in: float, y_in: float, heading_deg: float) -> Pose:
    return Pose(x_in, y_in, math.radians(heading_deg))


# Two lines converge eastwards, and each has sent destroyers in. Odd tags are British.
STATIONS = {
    3: _pose(158, 88, 106),
    1: _pose(122, 95, 96),
    9: _pose(86, 96, 88),
    5: _pose(52, 80, 122),
    7: _pose(28, 92, 112),
    11: _pose(186, 72, 128),
    4: _pose(138, 31, 74),
    2: _pose(100, 24, 84),
    10: _pose(62, 23, 92),
    6: _pose(170, 42, 48),
    8: _pose(34, 40, 62),
    12: _pose(190, 24, 66),
}
_SEA = shapely.box(14, 12, 202, 108)
_MIDDLE_IN = np.array(SIZE_IN) / 2
_SEA_ROOM_IN = 3.5
_ADVANCE_IN = 12.0


@dataclass(frozen=True)
class _Attack:
    torpedo: int
    astern_in: float | None
    """How far astern of the target the tip crosses; negative is through her. None lies in wait ahead."""

    def start(self, ship: Piece, pose: Pose) -> Pose:
        """Returns the torpedo's place before the deciding move, on the side nearer the floor's middle."""
        side = 1 if pose.local_from_floor(_MIDDLE_IN)[0] > 0 else -1
        if self.astern_in is None:
            offset = (0.0, ship.tag_from_bow_in + 3)
        else:
            offset = (side * (_ADVANCE_IN - 5), ship.tag_from_bow_in - ship.length_in - self.astern_in)
        x, y = pose.floor_from_local(np.array(offset)).tolist()
        return Pose(x, y, pose.heading_rad - side * math.pi / 2)

    def move(self, ship: Piece, pose: Pose) -> tuple[Piece, Path]:
        """Returns the piece that makes the deciding move, and its path."""
        if self.astern_in is None:
            return ship, Path(pose, (Leg(ship.length_in + 6, 0.03),), ship.centre_ahead_in)
        return FLEET[self.torpedo], Path(self.start(ship, pose), (Leg(_ADVANCE_IN),))


# A hit, a near miss, a close call, and a ship that steams onto a tip.
_ATTACKS = (_Attack(100, -4.0), _Attack(101, 1.2), _Attack(102, 0.0), _Attack(103, None))


def _outline(piece: Piece, pose: Pose) -> shapely.Polygon:
    return shapely.Polygon(pose.floor_from_local(piece.outline_in))


def _swept(piece: Piece, path: Path) -> shapely.Geometry:
    return shapely.MultiPolygon([_outline(piece, pose) for pose in path.poses(4)]).convex_hull


def staged_hall(*, playing: bool = True, paced: bool = True) -> DemoHall:
    """Returns a hall with the twelve ships at their stations."""
    return DemoHall(FLEET, SIZE_IN, STATIONS, playing=playing, paced=paced)


class StagedAttacks:
    """A player who takes turns at staging an attack and at steaming other ships."""

    def __init__(self, hall: DemoHall) -> None:
        self._hall, self._chance = hall, random.Random(1)
        self._ships = [piece for piece in FLEET if piece.is_ship]

    def script(self) -> Script:
        """Plays for ever. A pause takes hold between two moves."""
        ships = itertools.cycle(self._ships)
        yield from self._hall.wait(2.0)
        for attack, following in itertools.pairwise(itertools.cycle(_ATTACKS)):
            # Clearing a dowel away well before it is laid again starts a new run.
            self._hall.put(following.torpedo, None)
            yield from self._stage(attack)
            for ship in itertools.islice(ships, 2):
                yield from self._hall.wait(0.5)
                if not self._hall.is_dragged(ship.tag) and (path := self._course(ship)):
                    yield from self._hall.slide(ship.tag, path.pose_at)
            yield from self._hall.wait(0.5)

    def _stage(self, attack: _Attack) -> Script:
        """Lays the torpedo by an enemy who has room round her, and makes the deciding move."""
        enemies = [ship for ship in self._ships if ship.side != FLEET[attack.torpedo].side]
        for ship in self._chance.sample(enemies, len(enemies)):
            pose = self._hall.pose(ship.tag)
            if pose is None or self._hall.is_dragged(ship.tag):
                continue
            mover, path = attack.move(ship, pose)
            water = _swept(mover, path)
            if _SEA.contains(water) and self._is_clear(water, ship):
                self._hall.put(attack.torpedo, attack.start(ship, pose))
                yield from self._hall.wait(2.0)
                if self._hall.pose(ship.tag) == pose:
                    yield from self._hall.slide(mover.tag, path.pose_at)
                yield from self._hall.wait(1.0)
                return

    def _is_clear(self, water: shapely.Geometry, ship: Piece) -> bool:
        others = [_outline(p, pose) for p in FLEET if p is not ship and (pose := self._hall.pose(p.tag))]
        return not shapely.dwithin(others, water, _SEA_ROOM_IN).any()

    def _course(self, ship: Piece) -> Path | None:
        """Returns a legal arc or straight through clear water, ahead if there is any."""
        pose = self._hall.pose(ship.tag)
        assert pose is not None
        for run_in in (self._chance.uniform(9, 14), -7.0):
            most_rad = 0.9 * abs(run_in) / ship.turning_radius_in
            paths = [
                Path(pose, (Leg(run_in, most_rad * helm),), ship.centre_ahead_in)
                for helm in (-1, -0.5, 0, 0.5, 1)
            ]
            # Looking well ahead turns her from the edge in time.
            paths.sort(
                key=lambda p: _SEA.distance(shapely.Point(p.end.ahead(30).point_in)) + self._chance.random()
            )
            for path in paths:
                afloat = _SEA.contains(shapely.Point(path.end.point_in))
                if afloat and self._is_clear(_swept(ship, path), ship):
                    return path
        return None
