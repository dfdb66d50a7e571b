"""One camera's side of tracking: from frames to what can be said of each tag."""

import math
from dataclasses import dataclass, field

from calibration import Calibration
from tabletop import Fleet, Pose
from tabletop.arrays import Array
from vision.rangefinder import fleet_reader
from vision.reading.sightings import Sighting
from vision.tracking.image.camera_pose import AnchorWatch
from vision.tracking.image.follower import READINGS_AVERAGED, Follower, Spot
from vision.tracking.image.vacancy import Berth
from vision.tracking.reports import Footing, Health
from vision.tracking.sources.fixes import Reading, take_fixes

_REMEMBER_EVERY_S = 1.5


@dataclass(frozen=True)
class Sight:
    """A tag in view. It is the same object for as long as nothing about it changes."""

    fix: Reading
    still_since_s: float
    averaged: bool
    lifted: bool = False
    """Whether two cameras find it above its resting height."""


@dataclass
class _Tag:
    spot: Spot | None = None
    sight: Sight | None = None
    sighting: Sighting | None = None
    home: Spot | None = None
    twins: list[Spot] = field(default_factory=list)
    berth: Berth | None = None
    remembered_s: float = -math.inf


class Watch:
    def __init__(self, calibration: Calibration, fleet: Fleet) -> None:
        self._fleet = fleet
        self._anchors = AnchorWatch(calibration)
        self._follower = Follower(fleet_reader(calibration, fleet))
        self._tags = {piece.tag: _Tag() for piece in fleet}
        self.duplicates: frozenset[int] = frozenset()

    @property
    def calibration(self) -> Calibration:
        return self._anchors.calibration

    def look(self, pixels: Array, time_s: float) -> tuple[Health, dict[int, Sight]]:
        """The camera's health, and a sight of each tag in view. There are none while its pose is lost."""
        before = self.calibration
        before.check_size(pixels, "The camera's picture")
        health = self._anchors.check(pixels, time_s, *self._follower.glance(pixels))
        if health.footing is Footing.LOST:
            return health, {}
        if self.calibration is not before:
            self._start_afresh()
        spots: dict[int, list[Spot]] = {}
        for spot in self._follower.follow(pixels, time_s):
            spots.setdefault(spot.sighting.tag, []).append(spot)
        self.duplicates = frozenset(tag for tag, found in spots.items() if len(found) > 1)
        chosen = {tag: one for tag, found in spots.items() if (one := self._choose(tag, found))}
        self._fix(chosen)
        sights = {}
        for tag, spot in chosen.items():
            known = self._tags[tag]
            if spot is known.home and known.berth and time_s - known.remembered_s > _REMEMBER_EVERY_S:
                known.berth.remember(pixels)
                known.remembered_s = time_s
            if known.sight:
                sights[tag] = known.sight
        return health, sights

    def sighting(self, tag: int) -> Sighting:
        """Behind a sight that `look` has just given."""
        found = self._tags[tag].sighting
        assert found is not None
        return found

    def note_rest(self, tag: int, pose: Pose, pixels: Array) -> None:
        """The piece is at rest where it is now seen, so that spot is worth watching while it is covered."""
        known = self._tags[tag]
        if known.spot is None or known.spot is known.home:
            return
        if known.home:
            known.home.kept = False
        known.home, known.spot.kept = known.spot, True
        known.berth = Berth(self.calibration.camera, self._fleet[tag], pose)
        known.berth.remember(pixels)

    def is_vacant(self, tag: int, pixels: Array) -> bool:
        """Whether the floor is plainly bare where the piece last rested."""
        berth = self._tags[tag].berth
        return berth is not None and berth.is_vacant(pixels)

    def is_clear(self, tag: int, pixels: Array) -> bool:
        """Whether nobody is leaning over a resting piece."""
        berth = self._tags[tag].berth
        return berth is not None and berth.is_clear(pixels)

    def forget(self, tag: int) -> None:
        """The piece has left the floor, so any other copy of its tag may now stand for it."""
        known = self._tags[tag]
        for spot in (known.home, *known.twins):
            if spot:
                spot.kept = False
        self._tags[tag] = _Tag()

    def _start_afresh(self) -> None:
        """Every pixel has moved. Only where the pieces lay on the floor is still true."""
        self._follower = Follower(fleet_reader(self.calibration, self._fleet))
        self._tags = {tag: _Tag(sight=known.sight) for tag, known in self._tags.items()}

    def _choose(self, tag: int, spots: list[Spot]) -> Spot | None:
        """Of a tag that is in view twice, the copy that was there first is the piece."""
        known = self._tags[tag]
        if known.twins:
            # A spare is remembered while it is covered, but only the latest few.
            for twin in known.twins[:-3]:
                twin.kept = False
            known.twins = [twin for twin in known.twins if twin.kept]
            spots = [spot for spot in spots if spot not in known.twins]
        if len(spots) < 2:
            return spots[0] if spots else None
        first = next((spot for spot in spots if spot in (known.home, known.spot)), None)
        if first is None and known.sight:
            # After a knock no spot is familiar, but the piece's place on the floor is.
            fixes = take_fixes(self.calibration, [self._fleet[tag]] * len(spots), [s.sighting for s in spots])
            was = known.sight.fix.pose
            first = next(
                (s for s, fix in zip(spots, fixes, strict=True) if fix.pose.distance_to(was) < 1), None
            )
        for spot in spots:
            if first and spot is not first:
                spot.kept = True
                known.twins.append(spot)
        return first

    def _fix(self, spots: dict[int, Spot]) -> None:
        stale = [
            spot
            for tag, spot in spots.items()
            if (known := self._tags[tag]).spot is not spot
            or not known.sight
            or known.sighting is not spot.sighting
        ]
        if stale:
            pieces = [self._fleet[spot.sighting.tag] for spot in stale]
            for spot, fix in zip(
                stale, take_fixes(self.calibration, pieces, [s.sighting for s in stale]), strict=True
            ):
                known = self._tags[fix.piece.tag]
                known.sighting = spot.sighting
                known.spot, known.sight = spot, Sight(fix, spot.found_s, spot.readings >= READINGS_AVERAGED)
