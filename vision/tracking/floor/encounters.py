"""Tells the judge what the camera knows of the other pieces when one settles, and keeps its calls."""

import math
from collections.abc import Collection, Mapping

from tabletop import Fleet, Piece, Pose
from tabletop.geometry.interceptions import Verdict, clearance, sweep_hull, sweep_tip
from tabletop.geometry.motion import Path
from tabletop.geometry.torpedo_judge import Opponent, TorpedoJudge, Visibility
from tabletop.geometry.verdicts import Doubt, Encounter, Place, PlaceChange
from vision.tracking.floor.hull_cover import is_under_a_hull
from vision.tracking.floor.tracks import Track
from vision.tracking.reports import Arrival, Circumstances, Contact, Interception, Move, State

_WAIT_FOR_HIDDEN_S = 0.45
_LONG_HIDDEN_S = 3.0
"""A piece hidden for this long before a move may have been taken away. It is given as long to show."""
_NOTICED_GONE_S = 0.6
"""A piece that is lifted is known to have gone within this."""
_LONGEST_STRIDE_IN = 4.0
_NEAR_IN = 1.0
_OWED_S, _PUT_BACK_S = 1.0, 2.0


class Encounters:
    def __init__(self, fleet: Fleet, tracks: Mapping[int, Track]) -> None:
        self._fleet, self._tracks = fleet, tracks
        self._ships = [tracks[piece.tag] for piece in fleet if piece.is_ship]
        self._torpedoes = [tracks[piece.tag] for piece in fleet if piece.is_torpedo]
        self.judge = TorpedoJudge()
        self.spent: set[int] = set()
        self.contacts: dict[tuple[int, int], Contact] = {}
        """By the piece that is moving and the other."""
        self._passed_s: dict[int, float] = {}
        self._near: dict[int, tuple[Pose, list[Track]]] = {}

    def _opponents(self, piece: Piece) -> list[Track]:
        tracks = self._ships if piece.is_torpedo else self._torpedoes if piece.is_ship else []
        return [track for track in tracks if track.rest]

    def _live_opponents(self, piece: Piece) -> list[Track]:
        return [each for each in self._opponents(piece) if not {piece.tag, each.piece.tag} & self.spent]

    def watch(self, piece: Piece, start: Pose, end: Pose) -> list[Contact]:
        """Returns the new provisional contacts along one step of a piece that is being slid."""
        path = Path.direct(start, end, piece.centre_ahead_in)
        step_in, found = start.distance_to(end), []
        # After a long gap, only a piece that has kept to its course shows which way it came.
        if step_in > _LONGEST_STRIDE_IN and abs(path.legs[0].starboard_in) > 0.05 * step_in:
            return []
        for track in self._live_opponents(piece):
            ship, key = track.piece if piece.is_torpedo else piece, (piece.tag, track.piece.tag)
            rest = track.rest.pose if track.rest else end
            if track.away or key in self.contacts or end.distance_to(rest) > ship.length_in + step_in:
                continue
            hull, tip = (rest, end) if piece.is_torpedo else (end, rest)
            if clearance(ship, hull, tip.point_in) > 1.5 * step_in:
                continue
            near = sweep_tip(path, ship, hull) if piece.is_torpedo else sweep_hull(ship, path, tip.point_in)
            if near.touched and near.share > 0:
                self.contacts[key] = Contact(key[0] if piece.is_torpedo else key[1], ship.tag, near.place_in)
                found.append(self.contacts[key])
        return found

    def is_in_contact(self, tag: int) -> bool:
        """Says whether a piece has been seen to touch an opponent since it left its place."""
        return any(mover == tag for mover, _ in self.contacts)

    def drop_stale_contacts(self) -> None:
        for key in list(self.contacts):
            track = self._tracks[key[0]]
            if track.state is State.OFF_FLOOR or (track.state is not State.MOVING and not track.away):
                del self.contacts[key]

    def passed_near(self, track: Track, end: Pose) -> list[Track]:
        """Returns the live opponents that a move which is about to settle may have touched."""
        piece = track.piece
        if (known := self._near.get(piece.tag)) and known[0] is end:
            return known[1]
        path = Path.direct(track.rest.pose if track.rest else end, end, piece.centre_ahead_in)
        reach_in, near = _NEAR_IN + abs(path.legs[0].turn_rad) * path.legs[0].length_in / 4, []
        for other in self._live_opponents(piece):
            if other.rest and other.state is not State.OFF_FLOOR:
                rest = other.rest.pose
                met = (
                    sweep_tip(path, other.piece, rest)
                    if piece.is_torpedo
                    else sweep_hull(piece, path, rest.point_in)
                )
                near += [other] * (met.margin_in < reach_in)
        self._near[piece.tag] = end, near
        return near

    def wait_for_hidden_s(self, track: Track, near: Collection[Track]) -> float:
        """Returns how long a move should wait for those to show. The mover's arm is often still over them."""
        hidden = [other for other in near if other.state is State.HIDDEN and not other.away]
        unseen = any(other.seen_s < track.rested_s - _LONG_HIDDEN_S for other in hidden)
        return _LONG_HIDDEN_S if unseen else _WAIT_FOR_HIDDEN_S if hidden else 0.0

    def circumstances(self, track: Track, started_s: float, doubt: Doubt | None = None) -> Circumstances:
        opponents = self._opponents(track.piece)
        seen = {each.piece.tag: self._visibility(each, started_s) for each in opponents}
        others = {tag: visibility for tag, visibility in seen.items() if visibility is not Visibility.SEEN}
        for tag, visibility in others.items():
            if visibility is Visibility.LIFTED:
                self._passed_s[tag] = track.settled_s
            self._tracks[tag].owes_word |= self._tracks[tag].away
        during = frozenset(each.piece.tag for each in opponents if each.moved_s > started_s)
        return Circumstances(doubt, others, during)

    def _visibility(self, track: Track, started_s: float) -> Visibility:
        if track.state is State.OFF_FLOOR:
            return Visibility.GONE
        # Under a hull, a torpedo will never be seen again to show that it stayed. The referee must look.
        if track.seems_away and is_under_a_hull(track, self._tracks):
            return Visibility.BURIED
        if track.away_s is not None:
            was_gone = track.rested_s <= started_s and track.away_s <= started_s + _NOTICED_GONE_S
            return Visibility.LIFTED if was_gone else Visibility.DISTURBED
        if track.state is State.HIDDEN:
            return Visibility.UNSEEN if track.seen_s < started_s - _LONG_HIDDEN_S else Visibility.HIDDEN
        return Visibility.SEEN

    def sweep(self, settled: Arrival | Move, duplicates: Collection[int]) -> list[Interception]:
        """Returns the calls on a change of place, with the earliest contact first."""
        piece, known = self._fleet[settled.tag], settled.circumstances
        start, paths = settled.start, settled.paths if isinstance(settled, Move) else None
        end = settled.end if isinstance(settled, Move) else settled.placement
        hull, before = piece if piece.is_ship else None, Place.of(start) if start else None
        change = PlaceChange(piece.tag, hull, before, Place.of(end), paths, known.doubt, known.during)
        self.judge, found = self.judge.sweep(change, self._for_judge(piece, known))
        return self._calls(found, duplicates)

    def depart(self, track: Track, known: Circumstances, duplicates: Collection[int]) -> list[Interception]:
        piece = track.piece
        if track.rest is None:
            return []
        leaving = Opponent(piece.tag, piece if piece.is_ship else None, Place.of(track.rest))
        self.judge, found = self.judge.depart(leaving, self._for_judge(piece, known))
        return self._calls(found, duplicates)

    def is_overdue(self, track: Track, time_s: float) -> bool:
        """Says whether a call that is owed on a hidden piece can wait no longer for it to show."""
        due_s = max(track.seen_s + _OWED_S, self._passed_s.get(track.piece.tag, -math.inf) + _PUT_BACK_S)
        return time_s > due_s and self.judge.awaits(track.piece.tag)

    def is_against_a_hull(self, tip: Pose) -> bool:
        hulls = (
            (ship.piece, at.placement.pose) for ship in self._ships if (at := ship.whereabouts) and at.seen
        )
        return any(clearance(ship, pose, tip.point_in) < _NEAR_IN for ship, pose in hulls)

    def _for_judge(self, piece: Piece, known: Circumstances) -> list[Opponent]:
        return [
            Opponent(
                each.piece.tag,
                each.piece if each.piece.is_ship else None,
                each.place,
                known.others.get(each.piece.tag, Visibility.SEEN),
            )
            for each in self._live_opponents(piece)
            if each.place
        ]

    def _calls(self, found: list[Encounter], duplicates: Collection[int]) -> list[Interception]:
        calls = []
        for met in (each for each in found if each.torpedo not in self.spent):
            met = met.doubted(
                Doubt.DUPLICATE if met.torpedo in duplicates or met.ship in duplicates else None
            )
            calls.append(Interception(**vars(met)))
            if met.verdict is Verdict.HIT:
                self.spent.add(calls[-1].torpedo)
        return calls
