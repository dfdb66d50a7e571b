"""From frames to moves and calls: the one path for live play, replay and tests."""

import math
from dataclasses import replace

import numpy as np

from calibration import Calibration
from tabletop import Fleet
from tabletop.arrays import Array
from tabletop.interceptions import clearance
from tabletop.paths import STRAIGHTS_AND_ARCS, Manoeuvres
from vision.cameras import Frame
from vision.tracking.reports import Arrival, Event, Footing, Interception, Move, Report, Snapshot, State
from vision.tracking.tracks import SETTLE_S, Track
from vision.tracking.umpire import Umpire
from vision.tracking.verdicts import is_relaid, standing
from vision.tracking.watch import Watch

_HULL_COVERS_IN = 1.0
_VANISHED_S = 0.7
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
                vacant = measuring and self._watch.is_vacant(tag, pixels) and not self._under_a_hull(track)
                departure = track.leave(time_s) if tag in self._cleared else track.miss(time_s, vacant)
                if departure:
                    self._watch.cast_off(tag)
                    self._departed.add(tag)
                    events.append(departure)
        self._cleared.clear()
        if measuring:
            events += self._settle_under_hulls(pixels, time_s)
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

    def _under_a_hull(self, track: Track) -> bool:
        """Whether a ship may be covering a tag. A grey hull can pass for bare floor."""
        if track.rest is None or track.piece.is_ship:
            return False
        tag = track.piece.tag_pose(track.rest.pose)
        return any(
            clearance(ship.piece, at.placement.pose, tag.point_in) < _HULL_COVERS_IN + track.piece.tag_size_in
            for ship in self._tracks.values()
            if ship.piece.is_ship
            and (at := ship.whereabouts)
            and at.state is not State.OFF_FLOOR
            and at.placement.pose.distance_to(tag) < ship.piece.length_in + _HULL_COVERS_IN
        )

    def _settle_under_hulls(self, pixels: Array, time_s: float) -> list[Event]:
        """A torpedo that slid into a hull and vanished, with nobody near, has its tag under that hull."""
        events: list[Event] = []
        for (mover, ship), contact in list(self._umpire.contacts.items()):
            track = self._tracks[mover]
            vanished = (
                mover == contact.torpedo
                and track.state is State.HIDDEN
                and time_s - track.seen_s > _VANISHED_S
            )
            if vanished and self._watch.is_clear(ship, pixels) and (settled := track.settle_unseen(time_s)):
                self._watch.cast_off(mover)
                events.append(self._hand_over(settled, time_s))
        return events

    def _hand_over(self, settled: Arrival | Move, time_s: float) -> Arrival | Move:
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
            self._umpire.take(settled, time_s)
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
