"""Makes sure that the camera still hangs as calibrated, and restores its pose if not."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from calibration import Calibration
from calibration.resection import resect
from tabletop.arrays import Array
from vision.reading.detector import detect_tags
from vision.reading.reader import TagReader, WantedTag
from vision.reading.sightings import Sighting
from vision.tracking.image.follower import Spot
from vision.tracking.image.patch_check import Glance, Glancer, take_glances
from vision.tracking.reports import Footing, Health

_CORNER_REACH_PX = 6.0
_WITNESS_SPREAD = 0.2  # of the picture's width
_QUIET_CHECK_S = 0.27
_RETRY_S, _SLOW_RETRY_S, _MISSING_EVERY_S = 0.4, 3.0, 2.0


class AnchorWatch:
    """Whatever has not shifted in the picture vouches for the camera: anchors, and resting pieces too."""

    def __init__(self, calibration: Calibration) -> None:
        self.calibration = calibration
        """Replaced whenever the camera's pose is restored."""
        self._corners_in = {a.tag: calibration.camera.on_plane(a.corners_px) for a in calibration.anchors}
        self._reader = self._new_reader()
        self._glancer = Glancer()
        self._glances: dict[int, Glance] = {}
        self._kicked: set[int] = set()
        self._footing = Footing.UNCHECKED
        self._knocks = self._expected = self._turn = 0
        self._surveyed_s = self._searched_s = self._sought_s = self._checked_s = -math.inf
        self._health = Health(self._footing, 0, len(self._corners_in), (), 0)

    def check(self, pixels: Array, time_s: float, held: Sequence[Spot], lost: Sequence[Spot]) -> Health:
        """`held` and `lost` are the pieces' spots that have, and have just not, kept their look."""
        pieces_vouch = self._spread_out([spot.glance for spot in held])
        quiet = pieces_vouch and 4 * len(lost) < len(held) and self._health.footing is Footing.STEADY
        if not (quiet and time_s - self._checked_s < _QUIET_CHECK_S):
            self._health, self._checked_s = self._check(pixels, time_s, pieces_vouch, lost), time_s
        return self._health

    def _check(self, pixels: Array, time_s: float, pieces_vouch: bool, lost: Sequence[Spot]) -> Health:
        unmoved = self._glancer.unmoved(pixels, list(self._glances.values()))
        seen = [tag for tag, same in zip(self._glances, unmoved, strict=True) if same]
        vouched = pieces_vouch or self._spread_out([self._glances[tag] for tag in seen])
        if self._footing is Footing.LOST:
            doubted = not vouched
        elif self._footing is Footing.UNCHECKED:
            doubted = not vouched and sum(spot.kept for spot in lost) >= 3
        else:
            doubted = not vouched and not 0 < self._expected <= len(seen)
        self._expected = max(self._expected, len(seen))
        if not doubted:
            self._footing = Footing.STEADY if self._glances else Footing.UNCHECKED
        unsure = doubted or len(seen) < 0.7 * self._expected
        wait_s = _RETRY_S if self._footing is Footing.LOST else 0 if unsure else _SLOW_RETRY_S
        if (unsure or not self._glances) and time_s - self._surveyed_s >= wait_s:
            seen = self._survey(pixels, time_s, doubted)
        elif (
            not doubted and len(seen) < len(self._corners_in) and time_s - self._sought_s >= _MISSING_EVERY_S
        ):
            self._sought_s = time_s
            self._seek_one(pixels, [tag for tag in self._corners_in if tag not in seen])
        return Health(
            self._footing, len(seen), len(self._corners_in), tuple(sorted(self._kicked)), self._knocks
        )

    def _spread_out(self, glances: Sequence[Glance]) -> bool:
        least_px = _WITNESS_SPREAD * max(self.calibration.camera.size_px)
        return any(
            math.dist(glances[0].points_px[:, 0], other.points_px[:, 0]) > least_px
            for other in glances[:0:-1]
        )

    def _new_reader(self) -> TagReader:
        wanted = [WantedTag(anchor.tag, anchor.size_in, 0.0) for anchor in self.calibration.anchors]
        return TagReader(self.calibration.camera, self.calibration.dictionary, wanted)

    def _survey(self, pixels: Array, time_s: float, doubted: bool) -> list[int]:
        """Reads every anchor afresh and solves the pose. Returns those in view."""
        self._surveyed_s = time_s
        sightings = self._once_each(self._reader.search(pixels))
        if (
            len(sightings) < 3
            and self._footing is Footing.LOST
            and time_s - self._searched_s >= _SLOW_RETRY_S
        ):
            # After a hard knock the anchors no longer have the shapes that the reader expects.
            self._searched_s = time_s
            sightings = self._once_each(detect_tags(pixels, self.calibration.dictionary))
        self._expected = len(sightings)
        found = None
        if sightings:
            known = np.array([self._corners_in[sighting.tag] for sighting in sightings])
            found = resect(self.calibration.camera, known, np.array([s.corners_px for s in sightings]))
        if found is None:
            # Anchors that are all out of place, with nothing to vouch for the camera, are as bad as none.
            if doubted or (sightings and not self._glances):
                self._footing = Footing.LOST
            self._expected = 0
            return []
        if found.camera is not self.calibration.camera:
            self.calibration = replace(self.calibration, camera=found.camera)
            self._reader, self._glances = self._new_reader(), {}
            self._knocks += 1
        self._footing = Footing.STEADY
        self._watch(pixels, sightings, found.agreeing.tolist())
        return [sighting.tag for sighting in sightings]

    def _once_each(self, sightings: list[Sighting]) -> list[Sighting]:
        counts = Counter(sighting.tag for sighting in sightings)
        return [s for s in sightings if counts[s.tag] == 1 and s.tag in self._corners_in]

    def _seek_one(self, pixels: Array, missing: list[int]) -> None:
        """Looks near one missing anchor's place, in turn, to tell a kicked one from a covered one."""
        self._turn += 1
        tag = missing[self._turn % len(missing)]
        corners = self.calibration.camera.project(self._corners_in[tag])
        (u, v), reach = corners.mean(0), 2 * np.ptp(corners, axis=0).max()
        near = [
            t
            for t in self._reader.tiles
            if t[0] - reach < u < t[2] + reach and t[1] - reach < v < t[3] + reach
        ]
        guesses = self._reader.candidates(pixels, near)
        for sighting in self._reader.read(pixels, guesses, only=tag)[:1]:
            self._watch(pixels, [sighting], [bool(np.abs(sighting.corners_px - corners).max() < 2)])

    def _watch(self, pixels: Array, sightings: list[Sighting], in_place: list[bool]) -> None:
        # A whole anchor is too coarse a pattern to show a shift of a pixel, but its corner is not.
        corners = np.array([sighting.corners_px[0] for sighting in sightings])
        glances = take_glances(pixels, corners, np.tile(np.eye(2) * _CORNER_REACH_PX, (len(corners), 1, 1)))
        for sighting, glance, stayed in zip(sightings, glances, in_place, strict=True):
            self._glances[sighting.tag] = glance
            if not stayed:
                # It serves as well where it now lies.
                self._corners_in[sighting.tag] = self.calibration.camera.on_plane(sighting.corners_px)
                self._kicked.add(sighting.tag)
