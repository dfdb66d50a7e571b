"""Turns the tags in view into moves and calls, in the same way for live play, replay and tests."""

from functools import partial

from calibration import Calibration
from tabletop import Fleet
from tabletop.geometry.manoeuvres import STRAIGHTS_AND_ARCS, Manoeuvres
from vision.cameras import Frame
from vision.tracking.floor.encounters import Encounters
from vision.tracking.floor.hull_cover import hull_ahead, is_under_a_hull
from vision.tracking.floor.tracks import SETTLE_S, Track
from vision.tracking.floor.verdicts import is_relaid, standing
from vision.tracking.reports import Arrival, Cause, Doubt, Event, Footing, Move, Problem, Report, State
from vision.tracking.sources.one_camera import OneCamera
from vision.tracking.sources.source import Source

_VANISHED_S = 0.55


class FloorTracker:
    """Follows a fleet through any source. It has no clock of its own, so a replay makes the same calls."""

    def __init__(
        self, fleet: Fleet, manoeuvres: Manoeuvres = STRAIGHTS_AND_ARCS, resume: Report | None = None
    ) -> None:
        """`manoeuvres` are the shapes of path that the rules allow a ship.

        `resume` is an earlier tracker's last report, from which resting places and spent torpedoes are kept.
        """
        self.fleet = fleet
        self._tracks = {piece.tag: Track(piece, manoeuvres) for piece in fleet}
        self._encounters = Encounters(fleet, self._tracks)
        self._cleared: list[int] = []
        self._departed: set[int] = set()
        self._buried: dict[int, Problem] = {}
        if resume:
            self._encounters.spent.update(tag for tag in resume.spent if tag in fleet)
            for tag in resume.pieces.keys() & self._tracks.keys():
                self._tracks[tag].resume(resume.pieces[tag], resume.time_s)
                if self._tracks[tag].state is State.OFF_FLOOR:
                    self._departed.add(tag)

    def set_spent(self, torpedo: int, spent: bool) -> None:
        """Takes the referee's word on whether a torpedo is spent, after a call is accepted or dismissed."""
        (self._encounters.spent.add if spent else self._encounters.spent.discard)(self.fleet[torpedo].tag)

    def clear(self, tag: int) -> None:
        """Takes the referee's word that a hidden piece has left the floor."""
        self._cleared.append(self.fleet[tag].tag)

    def step(self, source: Source, frame: int, time_s: float) -> Report:
        measuring = source.health.footing is not Footing.LOST
        events: list[Event] = []
        for tag, track in self._tracks.items():
            in_view = source.tags_in_view.get(tag)
            if track.stays(in_view, time_s):
                continue
            if in_view:
                settled = track.see(in_view, time_s, partial(source.is_covered, tag))
                if track.rest and track.state is State.RESTING:
                    source.note_rest(tag, track.rest.pose)
                if settled:
                    doubt = Doubt.START_COVERED if track.start_covered else None
                    events.append(self._hand_over(source, settled, time_s, doubt))
                elif track.stride:
                    events += self._encounters.watch(track.piece, *track.stride)
            elif track.state is not State.OFF_FLOOR:
                vacant = measuring and source.is_vacant(tag) and not is_under_a_hull(track, self._tracks)
                departure = (
                    track.leave(time_s)
                    if tag in self._cleared
                    else track.miss(time_s, vacant, source.is_whole)
                )
                if departure:
                    source.forget(tag)
                    self._departed.add(tag)
                    events.append(departure)
                elif measuring and (settled := self._settle_under_hull(source, track, time_s)):
                    events.append(settled)
        self._cleared.clear()
        if measuring:
            events += map(source.with_picture, self._encounters.rule(time_s, source.duplicates))
        return Report(
            frame=frame,
            time_s=time_s,
            pieces={tag: track.whereabouts for tag, track in self._tracks.items() if track.whereabouts},
            health=source.health,
            events=tuple(events),
            contacts=tuple(self._encounters.contacts.values()),
            duplicates=source.duplicates,
            spent=frozenset(self._encounters.spent),
            problems=self._problems(source),
        )

    def _problems(self, source: Source) -> tuple[Problem, ...]:
        """Returns the source's problems, but calls a torpedo that ran in under a hull covered."""
        self._buried = {
            tag: at for tag, at in self._buried.items() if self._tracks[tag].state is State.HIDDEN
        }
        if not self._buried:
            return source.problems
        return tuple(self._buried.get(problem.tag, problem) for problem in source.problems)

    def _settle_under_hull(self, source: Source, track: Track, time_s: float) -> Arrival | Move | None:
        """A torpedo that slid up to a hull and vanished, with nobody near, has its tag under that hull."""
        piece = track.piece
        tip = track.vanished_at if piece.is_torpedo and piece.tag not in self._encounters.spent else None
        if tip is None or (ahead := hull_ahead(tip, self._tracks)) is None:
            return None
        if source.quiet_s(piece.tag, tip, ahead[0].tag) < _VANISHED_S:
            return None
        ship, short_in = self.fleet[ahead[0].tag], ahead[1]
        if not (settled := track.settle_unseen(short_in + ship.beam_in / 2, time_s)):
            return None
        source.forget(piece.tag)
        self._buried[piece.tag] = Problem(piece.tag, Cause.COVERED, ((tip.x_in, tip.y_in),))
        return self._hand_over(source, settled, time_s, Doubt.COVERED if short_in else None)

    def _hand_over(
        self, source: Source, settled: Arrival | Move, time_s: float, doubt: Doubt | None = None
    ) -> Arrival | Move:
        """Passes a move to the umpire. A torpedo that was cleared away and laid again starts a new run."""
        tag, was_gone = settled.tag, settled.tag in self._departed
        self._departed.discard(tag)
        spent_and_cleared = was_gone and tag in self._encounters.spent
        if (
            isinstance(settled, Move)
            and self.fleet[tag].is_torpedo
            and (spent_and_cleared or is_relaid(settled))
        ):
            settled = Arrival(tag, settled.end, settled.ended_s)
        if isinstance(settled, Move):
            self._encounters.take(settled, time_s, doubt)
            return settled
        self._encounters.spent.discard(tag)
        # What lay in contact from the first, or has only been put back, has hit nothing.
        if settled.time_s > source.opened_s(tag) + SETTLE_S and not settled.put_back:
            self._encounters.take(standing(settled.placement, settled.time_s), time_s)
        return settled


class Tracker(FloorTracker):
    """Follows a fleet under one camera."""

    def __init__(
        self,
        calibration: Calibration,
        fleet: Fleet,
        manoeuvres: Manoeuvres = STRAIGHTS_AND_ARCS,
        resume: Report | None = None,
    ) -> None:
        super().__init__(fleet, manoeuvres, resume)
        self._source = OneCamera(calibration, fleet)

    @property
    def calibration(self) -> Calibration:
        """The calibration as the anchors last gave it afresh. The camera may swing a little about it."""
        return self._source.calibration

    def update(self, frame: Frame) -> Report:
        """Raises `InputError` if the frame is not of the calibration's size. Keeps no reference to it."""
        self._source.look(frame.pixels, frame.time_s)
        try:
            return self.step(self._source, frame.number, frame.time_s)
        finally:
            self._source.release()
