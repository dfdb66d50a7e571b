"""From frames to moves and calls: the one path for live play, replay and tests."""

import math
from dataclasses import replace

import numpy as np

from calibration import Calibration
from tabletop import Fleet
from tabletop.arrays import Array
from tabletop.paths import STRAIGHTS_AND_ARCS, Manoeuvres
from vision.cameras import Frame
from vision.tracking.hull_cover import Vigil, hull_ahead, is_under_a_hull
from vision.tracking.reports import (
    Arrival,
    Doubt,
    Event,
    Footing,
    Interception,
    Move,
    Report,
    Snapshot,
    State,
)
from vision.tracking.tracks import SETTLE_S, Track
from vision.tracking.umpire import Umpire
from vision.tracking.verdicts import is_relaid, standing
from vision.tracking.watch import Watch

_VANISHED_S = 0.55
_PICTURE_REACH_IN = 16.0
_LARGEST_PICTURE_PX = 1200


class Tracker:
    """Follows a fleet under one camera. It has no clock but the frames', so a replay makes the same calls."""

    def __init__(
        self,
        calibration: Calibration,
        fleet: Fleet,
        manoeuvres: Manoeuvres = STRAIGHTS_AND_ARCS,
        resume: Report | None = None,
    ) -> None:
        """`manoeuvres` are the shapes of path that the rules allow a ship.

        `resume` is an earlier tracker's last report, from which resting places and spent torpedoes are kept.
        """
        self.fleet = fleet
        self._watch = Watch(calibration, fleet)
        self._tracks = {piece.tag: Track(piece, manoeuvres) for piece in fleet}
        self._umpire = Umpire(fleet, self._tracks)
        self._first_s = math.inf
        self._cleared: list[int] = []
        self._departed: set[int] = set()
        self._vigils: dict[int, Vigil] = {}
        if resume:
            self._umpire.spent.update(tag for tag in resume.spent if tag in fleet)
            for tag in resume.pieces.keys() & self._tracks.keys():
                self._tracks[tag].resume(resume.pieces[tag], resume.time_s)
                if self._tracks[tag].state is State.OFF_FLOOR:
                    self._departed.add(tag)

    @property
    def calibration(self) -> Calibration:
        """With the camera's present pose, which differs from the surveyed one after a knock."""
        return self._watch.calibration

    def set_spent(self, torpedo: int, spent: bool) -> None:
        """The referee's word: a dismissed hit leaves a torpedo live, and an accepted close call spends it."""
        (self._umpire.spent.add if spent else self._umpire.spent.discard)(self.fleet[torpedo].tag)

    def clear(self, tag: int) -> None:
        """The referee's word that a hidden piece has left the floor."""
        self._cleared.append(self.fleet[tag].tag)

    def update(self, frame: Frame) -> Report:
        """Raises `InputError` if the frame is not of the calibration's size. Keeps no reference to it."""
        pixels, time_s = frame.pixels, frame.time_s
        health, sights = self._watch.look(pixels, time_s)
        measuring = health.footing is not Footing.LOST
        if measuring:
            self._first_s = min(self._first_s, time_s)
        events: list[Event] = []
        for tag, track in self._tracks.items():
            sight = sights.get(tag)
            if track.stays(sight, time_s):
                continue
            if sight:
                settled = track.see(sight, time_s)
                if track.rest and track.state is State.RESTING:
                    self._watch.moor(tag, track.rest.pose, pixels)
                if settled:
                    events.append(self._hand_over(settled, time_s))
                elif track.stride:
                    events += self._umpire.watch(track.piece, *track.stride)
            elif track.state is not State.OFF_FLOOR:
                vacant = (
                    measuring
                    and self._watch.is_vacant(tag, pixels)
                    and not is_under_a_hull(track, self._tracks)
                )
                departure = track.leave(time_s) if tag in self._cleared else track.miss(time_s, vacant)
                if departure:
                    self._watch.cast_off(tag)
                    self._departed.add(tag)
                    events.append(departure)
                elif measuring and (settled := self._settle_under_hull(track, pixels, time_s)):
                    events.append(settled)
        self._cleared.clear()
        if measuring:
            events += [
                self._with_picture(call, pixels) for call in self._umpire.rule(time_s, self._watch.duplicates)
            ]
        return Report(
            frame=frame.number,
            time_s=time_s,
            pieces={tag: track.whereabouts for tag, track in self._tracks.items() if track.whereabouts},
            health=health,
            events=tuple(events),
            contacts=tuple(self._umpire.contacts.values()),
            duplicates=self._watch.duplicates,
            spent=frozenset(self._umpire.spent),
        )

    def _settle_under_hull(self, track: Track, pixels: Array, time_s: float) -> Arrival | Move | None:
        """A torpedo that slid up to a hull and vanished, with nobody near, has its tag under that hull."""
        piece = track.piece
        tip = track.vanished_at if piece.is_torpedo and piece.tag not in self._umpire.spent else None
        if tip is None or (ahead := hull_ahead(tip, self._tracks)) is None:
            return None
        vigil = self._vigils.get(piece.tag)
        if vigil is None or vigil.tip is not tip:
            vigil = self._vigils[piece.tag] = Vigil(self.calibration.camera, tip)
        if (
            vigil.quiet_s(pixels, time_s, crowded=not self._watch.is_clear(ahead[0].tag, pixels))
            < _VANISHED_S
        ):
            return None
        ship, short_in = self.fleet[ahead[0].tag], ahead[1]
        if not (settled := track.settle_unseen(short_in + ship.beam_in / 2, time_s)):
            return None
        self._watch.cast_off(piece.tag)
        return self._hand_over(settled, time_s, Doubt.COVERED if short_in else None)

    def _hand_over(
        self, settled: Arrival | Move, time_s: float, doubt: Doubt | None = None
    ) -> Arrival | Move:
        """Passes a move to the umpire. A torpedo that was cleared away and laid again starts a new run."""
        tag, was_gone = settled.tag, settled.tag in self._departed
        self._departed.discard(tag)
        spent_and_cleared = was_gone and tag in self._umpire.spent
        if (
            isinstance(settled, Move)
            and self.fleet[tag].is_torpedo
            and (spent_and_cleared or is_relaid(settled))
        ):
            settled = Arrival(tag, settled.end, settled.ended_s)
        if isinstance(settled, Move):
            self._umpire.take(settled, time_s, doubt)
            return settled
        self._umpire.spent.discard(tag)
        # What lay in contact from the first, or has only been put back, has hit nothing.
        if settled.time_s > self._first_s + SETTLE_S and not settled.put_back:
            self._umpire.take(standing(settled.placement, settled.time_s), time_s)
        return settled

    def _with_picture(self, call: Interception, pixels: Array) -> Interception:
        camera = self.calibration.camera
        corners = camera.project(
            call.place_in + np.array([[-1, -1], [-1, 1], [1, 1], [1, -1]]) * _PICTURE_REACH_IN
        )
        reach = min(np.ptp(corners, axis=0).max(), _LARGEST_PICTURE_PX) / 2
        centre = camera.project(np.array(call.place_in)).clip(0, np.array(camera.size_px) - 1)
        left, top = np.maximum(centre - reach, 0).astype(int).tolist()
        right, bottom = (centre + reach + 1).astype(int).tolist()
        return replace(call, picture=Snapshot(pixels[top:bottom, left:right].copy(), (left, top), camera))
