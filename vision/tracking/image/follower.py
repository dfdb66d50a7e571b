"""Keeps up with where tags are in the picture, at a cost that follows what moves."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from tabletop.arrays import Array
from vision.reading.outlines import Window
from vision.reading.fitting import fit_patterns
from vision.reading.patches import warps_of
from vision.reading.reader import TagReader
from vision.reading.sightings import Sighting
from vision.tracking.image.changes import ChangeWatch
from vision.tracking.image.patch_check import Glance, Glancer, take_glances

READINGS_AVERAGED = 3
_SAME_PX = 0.5
_CHASE_S = 0.25


@dataclass(eq=False)
class Spot:
    """A tag in one place in the picture. A tag that moves leaves its spot and makes another."""

    sighting: Sighting
    """The mean of its first few readings, which then stays fixed."""
    glance: Glance
    found_s: float
    seen_s: float
    stride_px: Array
    """How far the tag came since the frame before, if it was seen there."""
    readings: int = 1
    kept: bool = False
    """Whether to go on watching while it is covered."""

    def matches(self, sighting: Sighting) -> bool:
        slack_px = max(_SAME_PX, 4 * sighting.sigma_px, sighting.size_px / 60)
        shift_px = np.abs(sighting.corners_px - self.sighting.corners_px).max()
        return sighting.tag == self.sighting.tag and bool(shift_px < slack_px)

    def add(self, sighting: Sighting) -> None:
        if self.readings < READINGS_AVERAGED:
            self.readings += 1
            mean = self.sighting.corners_px + (sighting.corners_px - self.sighting.corners_px) / self.readings
            self.sighting = Sighting(sighting.tag, mean, (sighting.sigma_px + self.sighting.sigma_px) / 2)


class Follower:
    """Each frame: `glance`, and then, once the camera is known to be steady, `follow`."""

    def __init__(self, reader: TagReader) -> None:
        self._reader = reader
        self._changes = ChangeWatch(reader.tiles, reader.tile_px, *reader.size_range_px)
        self._glancer = Glancer()
        self._spots: list[Spot] = []
        self._held: list[Spot] = []
        self._just_lost: list[Spot] = []
        self._followed_s = -math.inf

    def glance(self, pixels: Array) -> tuple[list[Spot], list[Spot]]:
        """The spots that look as they did, and those that were seen in the last frame followed but do not."""
        unmoved = self._glancer.unmoved(pixels, [spot.glance for spot in self._spots])
        self._held = [spot for spot, held in zip(self._spots, unmoved, strict=True) if held]
        self._just_lost = [
            spot
            for spot, held in zip(self._spots, unmoved, strict=True)
            if not held and spot.seen_s == self._followed_s
        ]
        return self._held, self._just_lost

    def follow(self, pixels: Array, time_s: float) -> list[Spot]:
        """Every spot that is in view in this frame."""
        for spot in self._held:
            spot.seen_s = time_s
        self._read_again(pixels, [spot for spot in self._held if spot.readings < READINGS_AVERAGED])
        windows = [self._ahead_of(spot) for spot in self._to_chase(time_s)] + self._changes.windows(
            pixels, time_s
        )
        if windows:
            guesses = self._unexplained(self._reader.candidates(pixels, windows))
            self._record(pixels, self._reader.read(pixels, guesses), time_s)
        self._followed_s = time_s
        seen = [spot for spot in self._spots if spot.seen_s == time_s]
        if len(seen) < len(self._spots):
            found_anew = {spot.sighting.tag for spot in seen if spot.found_s == time_s}
            self._spots = [
                spot
                for spot in self._spots
                if spot.kept
                or spot.seen_s == time_s
                or (time_s - spot.seen_s < _CHASE_S and spot.sighting.tag not in found_anew)
            ]
        return seen

    def _to_chase(self, time_s: float) -> Iterable[Spot]:
        """Tags that have just left their spots, and moving ones that a hand hid for a moment."""
        if len(self._held) < len(self._spots):
            yield from self._just_lost
            for spot in self._spots:
                if not spot.kept and spot.seen_s < self._followed_s and time_s - spot.seen_s < _CHASE_S:
                    yield spot

    def _ahead_of(self, spot: Spot) -> Window:
        stride = spot.stride_px if spot.found_s == spot.seen_s else np.zeros(2)
        u, v = (spot.sighting.centre_px + stride).tolist()
        reach = min(2 * spot.sighting.size_px + math.hypot(*stride) / 2, self._reader.tile_px)
        width, height = self._reader.tiles[-1][2:]
        u, v = min(max(u, 0), width - 1), min(max(v, 0), height - 1)
        return (
            max(int(u - reach), 0),
            max(int(v - reach), 0),
            min(int(u + reach), width),
            min(int(v + reach), height),
        )

    def _unexplained(self, guesses: Array) -> Array:
        """Drops the candidates that lie on a tag which is already accounted for."""
        if not (len(guesses) and self._held):
            return guesses
        centres = np.array([spot.sighting.centre_px for spot in self._held]) @ np.array([1, 1j])
        sizes = np.array([spot.sighting.size_px for spot in self._held])
        distances = np.abs((guesses[:, 0, 2] + 1j * guesses[:, 1, 2])[:, None] - centres)
        new: Array = guesses[(distances > 0.9 * sizes).all(1)]
        return new

    def _read_again(self, pixels: Array, spots: list[Spot]) -> None:
        if not spots:
            return
        book = self._reader.book
        warps = warps_of(np.array([spot.sighting.corners_px for spot in spots]), book.cells)
        fits = fit_patterns(pixels, book, np.array([spot.sighting.tag for spot in spots]), warps, rounds=2)
        for spot, sighting, good in zip(spots, fits.sightings(book.cells), fits.convincing, strict=True):
            spot.add(sighting if good else spot.sighting)

    def _record(self, pixels: Array, sightings: list[Sighting], time_s: float) -> None:
        if not sightings:
            return
        corners = np.array([sighting.corners_px for sighting in sightings])
        # Out to the middle of the margin: any further, and the floor behind would count.
        axes = np.stack([corners[:, 1] - corners[:, 0], corners[:, 3] - corners[:, 0]], 1)
        glances = take_glances(pixels, corners.mean(1), axes * (0.5 + 0.4 / self._reader.book.cells))
        for sighting, glance in zip(sightings, glances, strict=True):
            known = [spot for spot in self._spots if spot.sighting.tag == sighting.tag]
            if same := next((spot for spot in known if spot.matches(sighting)), None):
                same.glance, same.seen_s = glance, time_s
                same.add(sighting)
                continue
            left = [spot for spot in known if spot in self._just_lost]
            stride = sighting.centre_px - left[-1].sighting.centre_px if left else np.zeros(2)
            for spot in known:
                # One card cannot be in two overlapping places, so the older look has gone stale.
                if spot.seen_s == time_s and spot.sighting.overlaps(sighting):
                    spot.seen_s = self._followed_s
            self._spots.append(Spot(sighting, glance, time_s, time_s, stride))
