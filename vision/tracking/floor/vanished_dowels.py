"""Ends the run of a dowel that has vanished at a hull, which now hides some or all of its tag."""

from collections.abc import Mapping
from dataclasses import replace

from tabletop import Pose
from tabletop.geometry.torpedo_judge import RUN_IN
from tabletop.geometry.verdicts import Doubt
from vision.tracking.floor.hull_cover import hull_ahead
from vision.tracking.floor.tracks import NUDGE_IN, Track
from vision.tracking.reports import Arrival, Cause, Circumstances, Move, Problem, State
from vision.tracking.sources.source import Source

_QUIET_S, _LOOK_EVERY_S, _KEEN_S = 0.55, 0.25, 6.0
_GLIMPSE_WAIT_S = 1.5
_HALF_TAG_SIGMA_IN = 0.06


class VanishedDowels:
    def __init__(self, tracks: Mapping[int, Track]) -> None:
        self._tracks = tracks
        self._covered: dict[int, Problem] = {}
        self._looks: dict[int, tuple[float, Pose | None]] = {}
        """When each dowel's half tag was last looked for, and where it was found."""

    def amend(self, problems: tuple[Problem, ...]) -> tuple[Problem, ...]:
        """Returns a source's problems, but calls a torpedo that ran in under a hull covered."""
        self._covered = {
            tag: at for tag, at in self._covered.items() if self._tracks[tag].state is State.HIDDEN
        }
        return tuple(self._covered.get(each.tag, each) for each in problems) if self._covered else problems

    def settle(self, source: Source, track: Track, time_s: float) -> Arrival | Move | None:
        """Returns the move of a hidden piece, once it is known to have stopped at a hull."""
        tag, last = track.piece.tag, track.last_on_floor
        if not (track.piece.is_torpedo and last):
            return None
        looked_s, found = self._looks.get(tag, (0.0, None))
        found = found if looked_s > track.seen_s else None
        # One that stays hidden for long is only looked for now and then.
        every_s = _LOOK_EVERY_S if found or time_s - track.seen_s < _KEEN_S else 8 * _LOOK_EVERY_S
        if time_s - max(looked_s, track.seen_s) >= every_s:
            ahead = hull_ahead(last, self._tracks, RUN_IN + 2)
            before, found = found, source.find_part_hidden(tag, last.ahead(ahead[1])) if ahead else None
            self._looks[tag] = time_s, found
            if found and track.rest and found.distance_to(track.rest.pose) <= 2 * NUDGE_IN:
                found = None
            if before and found and before.distance_to(found) < NUDGE_IN / 2:
                return self._covered_at(found, track.settle_unseen(found, time_s, _HALF_TAG_SIGMA_IN))
        return None if found else self._settle_under_hull(source, track, time_s)

    def _settle_under_hull(self, source: Source, track: Track, time_s: float) -> Arrival | Move | None:
        """A torpedo that slid up to a hull and vanished, with nobody near, has its tag under that hull."""
        if tip := track.last_glimpse:
            # It has no resting place whose bareness could tell of it later.
            ahead, is_over = hull_ahead(tip, self._tracks, RUN_IN), time_s - track.seen_s > _GLIMPSE_WAIT_S
        else:
            ahead = hull_ahead(tip, self._tracks) if (tip := track.vanished_at) else None
            is_over = bool(tip and ahead and source.quiet_s(track.piece.tag, tip, ahead[0].tag) >= _QUIET_S)
        if not (tip and ahead and is_over):
            return None
        ship, short_in = self._tracks[ahead[0].tag].piece, ahead[1]
        settled = self._covered_at(tip, track.settle_unseen(tip.ahead(short_in + ship.beam_in / 2), time_s))
        return settled and replace(settled, circumstances=Circumstances(Doubt.COVERED if short_in else None))

    def _covered_at(self, tip: Pose, settled: Arrival | Move | None) -> Arrival | Move | None:
        if settled:
            self._covered[settled.tag] = Problem(settled.tag, Cause.COVERED, ((tip.x_in, tip.y_in),))
        return settled
