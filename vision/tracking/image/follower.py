"""Keeps up with where tags are, in steady pixels, at a cost that follows what moves."""

import math

import numpy as np

from tabletop.arrays import Array
from vision.reading.outlines import Window
from vision.reading.patches import warps_of
from vision.reading.reader import TagReader
from vision.reading.sightings import Sighting, unexplained
from vision.tracking.image.changes import ChangeWatch
from vision.tracking.image.chasing import Template
from vision.tracking.image.diagnosis import SMALLEST_PX
from vision.tracking.image.patch_check import PatchChecker, take_patches
from vision.tracking.image.spots import Spot
from vision.tracking.image.steady_frame import SteadyFrame

_SOONEST_LOOK_S, _LATEST_LOOK_S = 0.35, 0.47
_CONFIRM_S, _CHASE_S = 0.25, 0.55
_HULL_TAGS = 12
"""A hull and the hand on it reach about this many tags' widths from its own."""
_MOST_ODD, _LEAST_WITNESSES = 40, 3
_MISTYPED_SCALES = (0.39, 0.5, 0.63, 0.79, 1.27, 1.6, 2.0, 2.54)


class Follower:
    """Finds the fleet's tags in each frame, given to `follow` in order."""

    def __init__(self, reader: TagReader) -> None:
        self.reader = reader
        self.changes = ChangeWatch(reader.tiles, *reader.size_range_px)
        self._checker = PatchChecker()
        self._spots: list[Spot] = []
        self.unwanted: list[Spot] = []
        """Tags in view that are not the fleet's, or not of their stated size."""
        self.doubtful: list[Spot] = []
        """Squares in view that look much like these tags, but cannot be read."""
        self._checked: tuple[float, Array, set[Spot]] | None = None
        self._has_found = False
        self._followed_s = self.looked_s = -math.inf

    def is_unshaken(self, frame: SteadyFrame) -> bool:
        """Says whether there are several resting tags, and all of them lie just as they did."""
        held, just_lost = self._sorted(frame)
        return len(held) >= _LEAST_WITNESSES and not any(spot.confirmed for spot in just_lost)

    def follow(self, frame: SteadyFrame) -> list[Spot]:
        """Returns every wanted spot that is in view."""
        time_s, (held, just_lost) = frame.time_s, self._sorted(frame)
        gone = [spot for spot in self.unwanted if spot not in held]
        self.unwanted = [spot for spot in self.unwanted if spot in held]
        self.doubtful = [spot for spot in self.doubtful if spot in held]
        stopped = []
        for spot in held:
            spot.seen_s = time_s
            if not spot.confirmed and time_s - spot.found_s > _CONFIRM_S:
                spot.confirmed = True
                stopped += [spot] * (not spot.exact)
        sizes_in = self.reader.sizes_in
        sought = [s for s in just_lost if s.confirmed or s.has_gone_far(time_s, sizes_in[s.sighting.tag])]
        # Reading costs much the same for one tag as for several, so what is nearly due is done together.
        looking = not 0 <= time_s - self.looked_s < (_SOONEST_LOOK_S if sought or stopped else _LATEST_LOOK_S)
        if looking:
            sought = [
                spot
                for spot in self._spots
                if spot in just_lost or not (spot.kept or spot in held or time_s - spot.seen_s > _CHASE_S)
            ]
        if sought or stopped or looking:
            self._read(frame, held, sought, sorted(stopped, key=self._spots.index), looking)
        moved = {spot.sighting.tag for spot in self._spots if spot.found_s == time_s}
        for spot in just_lost:
            # Between readings, a moving tag is taken to be where it was last found.
            if not (spot in sought or spot.sighting.tag in moved):
                spot.seen_s = time_s
        self._followed_s, self._checked = time_s, None
        seen = [spot for spot in self._spots if spot.seen_s == time_s]
        gone += [s for s in just_lost if s.seen_s != time_s and (s.confirmed or s.sighting.tag not in moved)]
        for spot in gone:
            self.changes.forget(self.reader.window_round(spot.sighting.centre_px, spot.sighting.size_px))
        if len(seen) < len(self._spots):
            self._spots = [
                spot
                for spot in self._spots
                if spot.kept
                or spot.seen_s == time_s
                or (time_s - spot.seen_s < _CHASE_S and spot.sighting.tag not in moved)
            ]
        return seen

    def _sorted(self, frame: SteadyFrame) -> tuple[set[Spot], list[Spot]]:
        """Returns the spots that look as they did, and those that have just ceased to."""
        if not (self._checked and self._checked[0] == frame.time_s and self._checked[1] is frame.shifts_px):
            self._checked = frame.time_s, frame.shifts_px, self._held(frame)
        held = self._checked[2]
        return held, [spot for spot in self._spots if spot.seen_s == self._followed_s and spot not in held]

    def _held(self, frame: SteadyFrame) -> set[Spot]:
        spots = [*self._spots, *self.unwanted, *self.doubtful]
        if not spots:
            return set()
        self._checker.watch([spot.patch for spot in spots])
        unmoved = self._checker.unmoved(frame.pixels, frame.shift_px(self._checker.centres_px))
        return {spot for spot, same in zip(spots, unmoved, strict=True) if same}

    def _read(
        self, frame: SteadyFrame, held: set[Spot], sought: list[Spot], stopped: list[Spot], looking: bool
    ) -> None:
        """Chases the sought tags, and reads in full those that got away, have stopped or have turned up."""
        time_s, reader = frame.time_s, self.reader
        chased = self._chase(frame, sought)
        # A tag that has hardly moved needs the exactness of a full reading.
        near = [chased.pop(spot) for spot in list(chased) if _is_near(chased[spot], spot.sighting)]
        again = near + [spot.sighting for spot in stopped]
        windows = []
        for spot in sought:
            if spot not in chased and not any(each.overlaps(spot.sighting) for each in near):
                stride_px, reach_px = spot.expected(time_s)
                centre_px = spot.sighting.centre_px + stride_px
                windows.append(reader.window_round(centre_px, min(reach_px, reader.tile_px)))
        if looking:
            self.looked_s = time_s
            movers = [(each.centre_px, _HULL_TAGS * each.size_px) for each in chased.values()]
            windows += self.changes.windows(frame, movers)
        # A piece may stand on an anchor, so a far larger tag does not account for what lies on it.
        unsure = self.doubtful + [
            s for s in self.unwanted if s.sighting.size_px > 1.5 * reader.size_range_px[1]
        ]
        known = [*(spot.sighting for spot in held if spot not in unsure), *chased.values(), *near]
        squares = self._new_squares(frame, windows, known)
        if again:
            squares = np.concatenate([warps_of(frame.corners_px(again), reader.book.cells), squares])
        readings = reader.read(frame.pixels, squares)
        found, doubtful = frame.steadied(readings.sightings), frame.steadied(readings.doubtful)
        if found or doubtful or chased:
            self._record(frame, found, doubtful, chased, sought)

    def _chase(self, frame: SteadyFrame, spots: list[Spot]) -> dict[Spot, Sighting]:
        found: dict[Spot, Sighting] = {}
        for spot, corners_px in zip(spots, frame.corners_px([each.sighting for each in spots]), strict=True):
            (stride_px, reach_px), was = spot.expected(frame.time_s), spot.sighting
            if sighting := spot.template.find(frame.pixels, corners_px + stride_px, reach_px / was.size_px):
                found[spot] = sighting
        if found:
            # A neighbour's code may differ by too few cells for a template to tell.
            book, corners = self.reader.book, np.array([each.corners_px for each in found.values()])
            tags = book.identify(frame.pixels, warps_of(corners, book.cells))[0].tolist()
            found = {spot: at for (spot, at), tag in zip(found.items(), tags, strict=True) if tag == at.tag}
        return dict(zip(found, frame.steadied(list(found.values())), strict=True))

    def _new_squares(self, frame: SteadyFrame, windows: list[Window], known: list[Sighting]) -> Array:
        if not windows:
            return np.empty((0, 3, 3))
        corners = np.array(windows)
        shifts = frame.shift_px((corners[:, :2] + corners[:, 2:]) / 2).round().astype(int)
        windows = (corners + np.hstack([shifts, shifts])).tolist()
        squares = self.reader.candidates(frame.pixels, windows)
        # If every tag's size was mistyped, only a search at other sizes can say so.
        if not (self._has_found or self.reader.read(frame.pixels, squares).sightings):
            scales = [each for each in _MISTYPED_SCALES if each * self.reader.size_range_px[0] >= SMALLEST_PX]
            squares = self.reader.candidates(frame.pixels, windows, scales)
        if not len(squares):
            return squares
        steady = squares.copy()
        steady[:, :2, 2] -= frame.shift_px(squares[:, :2, 2])
        return squares[unexplained(steady, known)]

    def _record(
        self,
        frame: SteadyFrame,
        found: list[Sighting],
        doubtful: list[Sighting],
        chased: dict[Spot, Sighting],
        sought: list[Spot],
    ) -> None:
        time_s, sightings = frame.time_s, [*found, *chased.values(), *doubtful]
        corners = np.array([sighting.corners_px for sighting in sightings])
        # Out to the middle of the margin: any further, and the floor behind would count.
        axes = (corners[:, 1::2] - corners[:, :1]).transpose(0, 2, 1) * (0.5 + 0.4 / self.reader.book.cells)
        centres = corners.mean(1)
        shifts = frame.shift_px(centres)
        patches = take_patches(frame.pixels, centres, axes, shifts)
        wanted = dict(zip(found, self.reader.accepts(found) if found else (), strict=True))
        inherited = {sighting: spot.template for spot, sighting in chased.items()}
        for sighting, patch, seen_px in zip(sightings, patches, corners + shifts[:, None], strict=True):
            template = inherited.get(sighting) or Template(frame.pixels, sighting, seen_px)
            spot = Spot(sighting, patch, template, time_s, time_s, exact=sighting not in inherited)
            self.doubtful = [each for each in self.doubtful if not each.sighting.overlaps(sighting)]
            if sighting in inherited or wanted.get(sighting):
                self._place(spot, sought)
            elif sighting in wanted:
                self.unwanted = [*self.unwanted[-_MOST_ODD:], spot]
            else:
                self.doubtful = [*self.doubtful[-_MOST_ODD:], spot]

    def _place(self, new: Spot, sought: list[Spot]) -> None:
        sighting, time_s = new.sighting, new.found_s
        known = [spot for spot in self._spots if spot.sighting.tag == sighting.tag]
        if same := next((spot for spot in known if spot.matches(sighting)), None):
            same.renew(new)
            return
        if left := [spot for spot in known if spot in sought]:
            # One that was at rest set off at some time since it was last seen.
            since_s = (left[-1].seen_s + time_s) / 2 if left[-1].confirmed else left[-1].found_s
            new.speed_px = (sighting.centre_px - left[-1].sighting.centre_px) / max(time_s - since_s, 0.01)
        for spot in known:
            # One card cannot be in two overlapping places, so the older look has gone stale.
            if spot.seen_s == time_s and spot.sighting.overlaps(sighting):
                spot.seen_s = self._followed_s
        self._spots.append(new)
        self._has_found = True


def _is_near(one: Sighting, other: Sighting) -> bool:
    return math.dist(one.centre_px, other.centre_px) < 0.1 * one.size_px
