"""Decides whether one piece is resting, moving, hidden or gone, and finds its moves from rest to rest."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from tabletop import Piece, Placement, Pose
from tabletop.geometry.manoeuvres import Manoeuvres
from tabletop.geometry.paths import likely_paths
from tabletop.geometry.poses import wrap
from vision.tracking.reports import Arrival, Departure, Move, State, Whereabouts
from vision.tracking.sources.fixes import AnyFix
from vision.tracking.sources.source import TagInView

SETTLE_S = 0.29
LONGEST_MOVE_IN = 50.0
"""Further than a torpedo's whole run. A piece that goes further was carried."""
LONGEST_ABSENCE_S = 30.0

# Within the first pair a reading is noise; within the second the piece was only put back or brushed.
NOISE_IN, NOISE_RAD = 0.04, math.radians(0.6)
NUDGE_IN, NUDGE_RAD = 0.25, math.radians(3)
_LIFTED_SWELL = 0.011
_NO_HAND_IS_THIS_STILL_S = 20.0
_BENT_SWELL, _BENT_S = 0.045, 0.9
"""A tag that looks only this much too large may be on a bent card, and is not waited for so long."""
START_COVERED_S = 5.0
"""A tag that turns up unseen elsewhere may be a second copy, so its old place is given this long to show."""
_LINK_S, _LINK_IN = 0.6, 8.0
_HOVER_S = 2.5
"""A tag that two cameras find a little too high, and this still, has a mast taller than stated."""
_VACANT_AFTER_S, _SURELY_VACANT_AFTER_S, _GONE_AFTER_S = 0.15, 0.45, 2.0
_MOST_SAMPLES = 48
_IN_HAND_IN2, _IN_AIR_IN2 = np.eye(2) * 0.1**2, np.eye(2) * 0.6**2


class Track:
    def __init__(self, piece: Piece, manoeuvres: Manoeuvres) -> None:
        self.piece, self._manoeuvres = piece, manoeuvres
        self.whereabouts: Whereabouts | None = None
        self.rest: Placement | None = None
        self._told: Placement | None = None
        """Where the last event put it. Nudges too small to be moves change `rest`, until they add up."""
        self.start_covered = False
        """Whether the latest move was taken on trust, with its start still covered."""
        self._before_trust: Placement | None = None
        self._linked = True
        self._squash = 0.0
        self.away = False
        """Whether it is known to have left its resting place, rather than merely being covered."""
        self._surely_away = self._surely_vacant = False
        self.stride: tuple[Pose, Pose] | None = None
        """The step along the floor that the latest view of a moving piece showed."""
        self.seen_s = self.settled_s = self._rested_s = -math.inf
        self._in_view: TagInView | None = None
        self._swell: float | None = None
        self._samples: list[Pose] = []
        self._vacant_s: float | None = None
        self._left_s: float | None = None

    @property
    def state(self) -> State:
        return self.whereabouts.state if self.whereabouts else State.OFF_FLOOR

    @property
    def seems_away(self) -> bool:
        """Whether only a brief view of a bare place says that it has left. A passing sleeve can look so."""
        return self.away and not self._surely_away and self.state is State.HIDDEN

    def resume(self, was: Whereabouts, time_s: float) -> None:
        """Takes up from what another tracker last reported, at that time."""
        self._told = self.rest = was.start if was.state is State.MOVING else was.placement
        self.settled_s = time_s
        self.seen_s = self._rested_s = time_s if was.lost_s is None else was.lost_s
        if was.state is State.OFF_FLOOR:
            self.whereabouts, self.away, self._left_s = was, True, self.seen_s
        elif self.rest:
            self.whereabouts = Whereabouts(State.HIDDEN, self.rest, self.seen_s)

    def stays(self, in_view: TagInView | None, time_s: float) -> bool:
        """Says whether the piece is seen resting exactly as before. This usual case must be quick."""
        if in_view is None or in_view is not self._in_view or self.state is not State.RESTING:
            return False
        self.seen_s = self._rested_s = time_s
        return True

    def see(
        self, in_view: TagInView, time_s: float, is_start_covered: Callable[[], bool]
    ) -> Arrival | Move | None:
        fix, fresh = (
            in_view.fix,
            self._in_view is None or in_view.still_since_s != self._in_view.still_since_s,
        )
        if fresh and self._in_view:
            near = fix.pose.distance_to(self._in_view.fix.pose) < _LINK_IN
            self._linked &= near and time_s - self.seen_s < _LINK_S
        self._in_view, self.seen_s, self._vacant_s, self.stride = in_view, time_s, None, None
        still_s = time_s - in_view.still_since_s
        excess = max(self._excess(fix), 0)
        lifted = bool(excess) or in_view.lifted
        if self.rest and self._left_s is None and not lifted and _within(fix, self.rest, NOISE_IN, NOISE_RAD):
            self._swell = self._swell or fix.swell
            self._come_to_rest(self.rest, time_s)
            return None
        wait_s = (
            _NO_HAND_IS_THIS_STILL_S
            if excess > _BENT_SWELL
            else _HOVER_S
            if in_view.lifted
            else _BENT_S
            if excess
            else SETTLE_S
        )
        if in_view.averaged and still_s >= wait_s:
            self.start_covered = self._could_be_a_copy(fix) and is_start_covered()
            if not self.start_covered or still_s >= START_COVERED_S:
                return self._settle(in_view, self._widened(fix), time_s)
        # A hull's edge across a tag can bias its last reading, and that is no proof that it moved.
        self._surely_away |= self.rest is None or not _within(fix, self.rest, 2 * NUDGE_IN, 3 * NUDGE_RAD)
        self.away |= self._surely_away
        if fresh and not lifted and self.rest:
            self.stride = (self._samples[-1] if self._samples else self.rest.pose, fix.pose)
            self._samples.append(fix.pose)
            if len(self._samples) > _MOST_SAMPLES:
                del self._samples[-2::-2]
        errors = self.rest or fix.placement
        pose = fix.under(self._swell) if lifted and self._swell else fix.pose
        covariance = errors.covariance_in2 + (_IN_AIR_IN2 if lifted else _IN_HAND_IN2)
        self.whereabouts = Whereabouts(
            State.MOVING, replace(errors, pose=pose, covariance_in2=covariance), None, lifted, self.rest
        )
        return None

    def miss(self, time_s: float, vacant: bool, may_leave: bool = True) -> Departure | None:
        """Notes that the piece is not in view. `vacant` says that its resting place is plainly bare."""
        self.stride = None
        if self.whereabouts is None or self.state is State.OFF_FLOOR:
            return None
        if self.state is not State.HIDDEN:
            self.whereabouts = Whereabouts(State.HIDDEN, self.rest or self.whereabouts.placement, self.seen_s)
        if not vacant and self.rest:
            self._vacant_s = None
            return None
        self._vacant_s = time_s if self._vacant_s is None else self._vacant_s
        self.away |= time_s - self._vacant_s >= _VACANT_AFTER_S
        self._surely_vacant |= time_s - self._vacant_s >= _SURELY_VACANT_AFTER_S
        self._surely_away |= self._surely_vacant
        return self.leave(time_s) if may_leave and time_s - self._vacant_s >= _GONE_AFTER_S else None

    @property
    def vanished_at(self) -> Pose | None:
        """Where it was last seen, if it was being slid straight ahead and is now hidden."""
        if self.state is not State.HIDDEN or not (self.rest and self._in_view and self._samples):
            return None
        last = self._in_view.fix.pose
        aside_in, ahead_in = self.rest.pose.local_from_floor(last.point_in).tolist()
        return last if last is self._samples[-1] and ahead_in > max(1, 5 * abs(aside_in)) else None

    def settle_unseen(self, further_in: float, time_s: float) -> Arrival | Move | None:
        """Ends a hidden piece's move `further_in` ahead of where it was last seen."""
        if self._in_view is None:
            return None
        last, self.start_covered = self._in_view.fix.placement, False
        settled = self._settle(self._in_view, replace(last, pose=last.pose.ahead(further_in)), self.seen_s)
        self.miss(time_s, vacant=False)
        return settled

    def leave(self, time_s: float) -> Departure | None:
        if self.whereabouts is None or self.state is State.OFF_FLOOR:
            return None
        self.whereabouts = Whereabouts(State.OFF_FLOOR, self.rest or self.whereabouts.placement, self.seen_s)
        self.away, self._left_s = True, time_s
        return Departure(self.piece.tag, time_s) if self.rest else None

    def _could_be_a_copy(self, fix: AnyFix) -> bool:
        """Says whether the tag came here unseen, from further than the piece's own length."""
        if self._linked or self.rest is None or self._left_s is not None or self._surely_vacant:
            return False
        return fix.pose.distance_to(self.rest.pose) > max(self.piece.length_in, _LINK_IN / 2)

    def _excess(self, fix: AnyFix) -> float:
        """Returns the share by which the tag looks larger than at rest, or 0 if that could be noise."""
        change = fix.swell / self._swell - 1 if self._swell else 0.0
        return change if abs(change) > _LIFTED_SWELL + 3 * fix.swell_sigma else 0.0

    def _widened(self, fix: AnyFix) -> Placement:
        """A tag that rests at another size, unless a bent card explains it, may be at another height."""
        placement, excess = fix.placement, abs(self._excess(fix))
        if not (self._swell and excess):
            return placement
        unexplained = max(1 - abs(fix.squash - self._squash) / excess, 0)
        slide = (fix.under(self._swell).point_in - fix.pose.point_in) * unexplained
        return replace(placement, covariance_in2=placement.covariance_in2 + np.outer(slide, slide))

    def _come_to_rest(self, placement: Placement, time_s: float) -> None:
        self.rest, self._rested_s, self.away, self._left_s, self._samples = placement, time_s, False, None, []
        self._surely_away, self._surely_vacant, self._linked = False, False, True
        if (
            self.whereabouts is None
            or self.state is not State.RESTING
            or self.whereabouts.placement is not placement
        ):
            self.whereabouts = Whereabouts(State.RESTING, placement)

    def _settle(self, in_view: TagInView, end: Placement, time_s: float) -> Arrival | Move | None:
        fix, start, started_s, samples = in_view.fix, self._told, self._rested_s, self._samples
        left_s, before_trust = self._left_s, self._before_trust
        self._swell = (
            (3 * self._swell + fix.swell) / 4 if self._swell and not self._excess(fix) else fix.swell
        )
        self._squash, self.settled_s = fix.squash, time_s
        self._come_to_rest(end, time_s)
        if start and left_s is None and _within(fix, start, NUDGE_IN, NUDGE_RAD):
            return None
        self._told, self._before_trust = end, start if self.start_covered else None
        arrival = Arrival(self.piece.tag, end, in_view.still_since_s)
        # If it is back where it was covered, the tag that seemed to have moved was another copy.
        if any(at and _within(fix, at, NUDGE_IN, NUDGE_RAD) for at in (start, before_trust)):
            return replace(arrival, put_back=True)
        if start is None or start.pose.distance_to(end.pose) > LONGEST_MOVE_IN:
            return arrival
        if left_s is not None and time_s - left_s > LONGEST_ABSENCE_S:
            return arrival
        paths = likely_paths(
            self.piece,
            start.pose,
            end.pose,
            samples[:-1],
            sigma_in=math.sqrt(max(np.trace(end.covariance_in2) / 2, 0.03**2)),
            heading_sigma_rad=max(start.heading_sigma_rad, end.heading_sigma_rad, math.radians(0.3)),
            manoeuvres=self._manoeuvres,
        )
        return Move(self.piece.tag, start, end, started_s, in_view.still_since_s, paths)


def _within(fix: AnyFix, rest: Placement, distance_in: float, angle_rad: float) -> bool:
    turn_rad = abs(wrap(fix.pose.heading_rad - rest.pose.heading_rad))
    return fix.pose.distance_to(rest.pose) < distance_in and turn_rad < max(
        angle_rad, 2 * rest.heading_sigma_rad
    )
