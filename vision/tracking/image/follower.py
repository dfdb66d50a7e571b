"""Keeps up with where tags are, in steady pixels, at a cost that follows what moves."""

import math
from dataclasses import dataclass

import numpy as np

from tabletop.arrays import Array
from vision.reading.outlines import Window
from vision.reading.patches import warps_of
from vision.reading.reader import TagReader
from vision.reading.sightings import Sighting, unexplained
from vision.tracking.image.changes import ChangeWatch
from vision.tracking.image.patch_check import Patch, PatchChecker, take_patches
from vision.tracking.image.steady_frame import SteadyFrame

_SAME_PX, _NUDGE_PX = 0.5, 0.15
_SOONEST_S, _STRIDE_TAGS = 0.13, 1.5
"""A moving tag is read each time it has gone this many of its widths. More would tell no more of its path."""
_CONFIRM_S, _LOOK_S, _LATEST_S = 0.28, 0.28, 0.37
"""When a tag that has stopped is read again, and the least and most time between looks for change."""
_CHASE_S = 0.45
_HULL_TAGS = 12
"""A hull and the hand on it reach about this many tags' widths from its own."""
_MOST_ODD = 40


@dataclass(eq=False)
class Spot:
    """A tag in one place in the picture. A tag that moves leaves its spot and makes another."""

    sighting: Sighting
    """It is replaced only by a reading that differs by more than noise."""
    patch: Patch
    found_s: float
    seen_s: float
    speed_px: Array
    """In pixels a second, if the tag was seen coming."""
    confirmed: bool = False
    """Whether it has been read here twice, so that its reading is not a smear."""
    kept: bool = False
    """Whether to go on watching while it is covered."""

    def matches(self, sighting: Sighting) -> bool:
        slack_px = max(_SAME_PX, 4 * max(sighting.sigma_px, self.sighting.sigma_px), sighting.size_px / 60)
        return sighting.tag == self.sighting.tag and self._gap_px(sighting) < slack_px

    def add(self, sighting: Sighting) -> None:
        """Takes another reading of the same place."""
        if not self.confirmed or self._gap_px(sighting) > max(_NUDGE_PX, 3 * sighting.sigma_px):
            self.sighting, self.confirmed = sighting, True

    def has_gone_far(self, time_s: float) -> bool:
        """Says whether a moving tag may be a stride from here by now."""
        gone_px = math.hypot(*self.speed_px) * (time_s - self.found_s)
        return not gone_px or gone_px > _STRIDE_TAGS * self.sighting.size_px

    def _gap_px(self, sighting: Sighting) -> float:
        return float(np.abs(sighting.corners_px - self.sighting.corners_px).max())


class Follower:
    """Call `follow` for each frame."""

    def __init__(self, reader: TagReader) -> None:
        self.reader = reader
        self._changes = ChangeWatch(reader.tiles, *reader.size_range_px)
        self._checker = PatchChecker()
        self._spots: list[Spot] = []
        self.unwanted: list[Spot] = []
        """Tags in view that are not the fleet's, or not of their stated size."""
        self.doubtful: list[Spot] = []
        """Squares in view that look much like these tags, but cannot be read."""
        self._followed_s = self._read_s = self.looked_s = -math.inf

    def follow(self, frame: SteadyFrame) -> list[Spot]:
        """Returns every wanted spot that is in view."""
        time_s, held = frame.time_s, self._held(frame)
        just_lost = [spot for spot in self._spots if spot.seen_s == self._followed_s and spot not in held]
        for spot in held:
            spot.seen_s = time_s
        fresh = [spot for spot in self._spots if not spot.confirmed and spot in held]
        if self._is_due(time_s, just_lost, fresh):
            self._read(frame, held, just_lost, fresh)
        else:
            for spot in just_lost:
                spot.seen_s = time_s
        self._followed_s = time_s
        seen = [spot for spot in self._spots if spot.seen_s == time_s]
        if len(seen) < len(self._spots):
            self._drop_lost(time_s, {spot.sighting.tag for spot in seen if spot.found_s == time_s})
        return seen

    def _is_due(self, time_s: float, just_lost: list[Spot], fresh: list[Spot]) -> bool:
        """Reading costs much the same for one tag as for several, so all that is due is read together."""
        if not 0 <= time_s - self.looked_s < _LATEST_S or any(spot.confirmed for spot in just_lost):
            return True
        return time_s - self._read_s >= _SOONEST_S and (
            any(time_s - spot.found_s >= _CONFIRM_S for spot in fresh)
            or any(spot.has_gone_far(time_s) for spot in just_lost)
        )

    def _drop_lost(self, time_s: float, found_anew: set[int]) -> None:
        for spot in [each for each in self._spots if each.seen_s != time_s and not each.kept]:
            if spot.sighting.tag in found_anew or time_s - spot.seen_s >= _CHASE_S:
                self._spots.remove(spot)
                if spot.confirmed:
                    self._changes.forget(self.reader.window_round(spot.sighting.centre_px, spot.sighting.size_px))

    def _held(self, frame: SteadyFrame) -> set[Spot]:
        """Returns the spots that look as they did, and forgets the odd ones that do not."""
        spots = [*self._spots, *self.unwanted, *self.doubtful]
        if not spots:
            return set()
        self._checker.watch([spot.patch for spot in spots])
        unmoved = self._checker.unmoved(frame.pixels, frame.shift_px(self._checker.centres_px))
        held = {spot for spot, same in zip(spots, unmoved, strict=True) if same}
        self.unwanted, self.doubtful = (
            [s for s in odd if s in held] for odd in (self.unwanted, self.doubtful)
        )
        return held

    def _read(self, frame: SteadyFrame, held: set[Spot], just_lost: list[Spot], fresh: list[Spot]) -> None:
        time_s, reader = frame.time_s, self.reader
        self._read_s = time_s
        chased = just_lost + [
            spot
            for spot in self._spots
            if not (spot.kept or spot in held or spot in just_lost) and time_s - spot.seen_s < _CHASE_S
        ]
        windows = [self._ahead_of(spot, time_s) for spot in chased]
        if not 0 <= time_s - self.looked_s < _LOOK_S:
            self.looked_s = time_s
            movers = [spot.sighting for spot in just_lost if not spot.confirmed]
            windows += self._changes.windows(
                frame, [(each.centre_px, _HULL_TAGS * each.size_px) for each in movers]
            )
        squares = self._new_squares(frame, windows, held)
        if fresh:
            corners = np.array([spot.sighting.corners_px for spot in fresh])
            corners += frame.shift_px(corners.mean(1))[:, None]
            squares = np.concatenate([warps_of(corners, reader.book.cells), squares])
        readings = reader.read(frame.pixels, squares)
        found, doubtful = frame.steadied(readings.sightings), frame.steadied(readings.doubtful)
        # A tag on the edge of being readable has still not moved.
        for spot in fresh:
            spot.confirmed = not any(each.overlaps(spot.sighting) for each in found)
        if found or doubtful:
            self._record(frame, found, doubtful, chased)

    def _new_squares(self, frame: SteadyFrame, windows: list[Window], held: set[Spot]) -> Array:
        squares = self.reader.candidates(frame.pixels, _shifted(frame, windows) if windows else [])
        if not len(squares):
            return squares
        steady = squares.copy()
        steady[:, :2, 2] -= frame.shift_px(squares[:, :2, 2])
        return squares[unexplained(steady, [spot.sighting for spot in held if spot not in self.doubtful])]

    def _ahead_of(self, spot: Spot, time_s: float) -> Window:
        stride = np.zeros(2) if spot.confirmed else spot.speed_px * (time_s - spot.found_s)
        reach = (1.3 if spot.confirmed else 2) * spot.sighting.size_px + math.hypot(*stride) / 2
        return self.reader.window_round(spot.sighting.centre_px + stride, min(reach, self.reader.tile_px))

    def _record(
        self, frame: SteadyFrame, found: list[Sighting], doubtful: list[Sighting], chased: list[Spot]
    ) -> None:
        time_s, sightings = frame.time_s, found + doubtful
        corners = np.array([sighting.corners_px for sighting in sightings])
        # Out to the middle of the margin: any further, and the floor behind would count.
        axes = np.stack([corners[:, 1] - corners[:, 0], corners[:, 3] - corners[:, 0]], 2)
        centres = corners.mean(1)
        patches = take_patches(
            frame.pixels, centres, axes * (0.5 + 0.4 / self.reader.book.cells), frame.shift_px(centres)
        )
        wanted = self.reader.accepts(found)
        for row, (sighting, patch) in enumerate(zip(sightings, patches, strict=True)):
            spot = Spot(sighting, patch, time_s, time_s, np.zeros(2))
            self.doubtful = [each for each in self.doubtful if not each.sighting.overlaps(sighting)]
            if row >= len(found):
                self.doubtful = [*self.doubtful[-_MOST_ODD:], spot]
            elif wanted[row]:
                self._place(spot, chased)
            else:
                self.unwanted = [*self.unwanted[-_MOST_ODD:], spot]

    def _place(self, new: Spot, chased: list[Spot]) -> None:
        sighting, time_s = new.sighting, new.found_s
        known = [spot for spot in self._spots if spot.sighting.tag == sighting.tag]
        if same := next((spot for spot in known if spot.matches(sighting)), None):
            same.patch, same.seen_s = new.patch, time_s
            same.add(sighting)
            return
        if left := [spot for spot in known if spot in chased]:
            since_s = left[-1].seen_s if left[-1].confirmed else left[-1].found_s
            new.speed_px = (sighting.centre_px - left[-1].sighting.centre_px) / max(time_s - since_s, 0.01)
        for spot in known:
            # One card cannot be in two overlapping places, so the older look has gone stale.
            if spot.seen_s == time_s and spot.sighting.overlaps(sighting):
                spot.seen_s = self._followed_s
        self._spots.append(new)


def _shifted(frame: SteadyFrame, windows: list[Window]) -> list[Window]:
    corners = np.array(windows)
    shifts = frame.shift_px((corners[:, :2] + corners[:, 2:]) / 2).round().astype(int)
    return list(map(tuple, (corners + np.tile(shifts, 2)).tolist()))
