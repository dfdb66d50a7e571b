"""Decides which moves and pieces must be judged against each other, when, and how often a torpedo can hit."""

from collections import deque
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from tabletop import Fleet, Piece, Placement, Pose
from tabletop.geometry.interceptions import Verdict, clearance, sweep_hull, sweep_tip
from tabletop.geometry.motion import Path
from vision.tracking.floor.hull_cover import is_under_a_hull
from vision.tracking.floor.tracks import LONGEST_ABSENCE_S, Track
from vision.tracking.floor.verdicts import could_meet, rule_on
from vision.tracking.reports import Contact, Doubt, Interception, Move, State

NEAR_MISS_IN = 2.0
"""A miss by more than this is not worth reporting."""
_WAIT_FOR_HIDDEN_S = 0.45
_LONG_HIDDEN_S = 3.0
"""A piece hidden for this long before a move may have been taken away. It is given as long to show."""
_LONGEST_STRIDE_IN = 4.0


@dataclass(eq=False)
class _Case:
    """A settled move that has yet to be judged against some pieces."""

    move: Move
    settled_s: float
    others: dict[int, Placement]
    """Where each was resting when the move settled."""
    doubt: Doubt | None


class Encounters:
    def __init__(self, fleet: Fleet, tracks: Mapping[int, Track]) -> None:
        self._fleet, self._tracks = fleet, tracks
        self._ships = [tracks[piece.tag] for piece in fleet if piece.is_ship]
        self._torpedoes = [tracks[piece.tag] for piece in fleet if piece.is_torpedo]
        self._cases: list[_Case] = []
        self._moves: dict[int, deque[Move]] = {piece.tag: deque(maxlen=4) for piece in fleet}
        self._judged_together: deque[tuple[Move, Move]] = deque(maxlen=256)
        self.spent: set[int] = set()
        self.contacts: dict[tuple[int, int], Contact] = {}
        """By the piece that is moving and the other."""

    def _opponents(self, piece: Piece) -> list[tuple[Track, Placement]]:
        if piece.tag in self.spent or not (piece.is_ship or piece.is_torpedo):
            return []
        tracks = self._ships if piece.is_torpedo else self._torpedoes
        return [(track, track.rest) for track in tracks if track.rest and track.piece.tag not in self.spent]

    def watch(self, piece: Piece, start: Pose, end: Pose) -> list[Contact]:
        """Returns the new provisional contacts along one step of a piece that is being slid."""
        path = Path.direct(start, end, piece.centre_ahead_in)
        step_in, found = start.distance_to(end), []
        # After a long gap, only a piece that has kept to its course shows which way it came.
        if step_in > _LONGEST_STRIDE_IN and abs(path.legs[0].starboard_in) > 0.05 * step_in:
            return []
        for track, rest in self._opponents(piece):
            ship, key = track.piece if piece.is_torpedo else piece, (piece.tag, rest.tag)
            if track.away or key in self.contacts or end.distance_to(rest.pose) > ship.length_in + step_in:
                continue
            hull, tip = (rest.pose, end) if piece.is_torpedo else (end, rest.pose)
            if clearance(ship, hull, tip.point_in) > 1.5 * step_in:
                continue
            near = sweep_tip(path, ship, hull) if piece.is_torpedo else sweep_hull(ship, path, tip.point_in)
            if near.touched and near.share > 0:
                self.contacts[key] = Contact(
                    piece.tag if piece.is_torpedo else rest.tag, ship.tag, near.place_in
                )
                found.append(self.contacts[key])
        return found

    def take(self, move: Move, time_s: float, doubt: Doubt | None = None) -> None:
        """Queues a settled move for `rule`. With a doubt, the move cannot prove a hit."""
        piece = self._fleet[move.tag]
        others = {
            rest.tag: rest
            for track, rest in self._opponents(piece)
            if track.away or could_meet(move, rest, (track.piece if piece.is_torpedo else piece).length_in)
        }
        self._cases.append(_Case(move, time_s, others, doubt))
        self._moves[move.tag].append(move)

    def rule(self, time_s: float, duplicates: Collection[int]) -> list[Interception]:
        """Returns every call that can be made by now, with each move's earliest contact first."""
        calls: list[Interception] = []
        for case in self._cases:
            calls += self._rule_on_case(case, time_s, duplicates)
        self._cases = [c for c in self._cases if c.others and time_s - c.settled_s < LONGEST_ABSENCE_S]
        for mover, other in list(self.contacts):
            pending = any(case.move.tag == mover and other in case.others for case in self._cases)
            track = self._tracks[mover]
            over = track.state is State.OFF_FLOOR or (track.state is not State.MOVING and not track.away)
            if over and not pending:
                del self.contacts[mover, other]
        return calls

    def _rule_on_case(self, case: _Case, time_s: float, duplicates: Collection[int]) -> list[Interception]:
        # Under a hull, a torpedo will never be seen again to show that it stayed. The referee must look.
        buried = [
            tag
            for tag in case.others
            if self._tracks[tag].seems_away and is_under_a_hull(self._tracks[tag], self._tracks)
        ]
        ready = [tag for tag in case.others if not self._tracks[tag].away] + buried
        hidden = any(self._tracks[tag].state is State.HIDDEN for tag in ready)
        # The arm that made the move is often still over the other piece, which may have moved too.
        if hidden and time_s - case.move.ended_s < _WAIT_FOR_HIDDEN_S:
            return []
        unseen = [
            tag
            for tag in ready
            if self._tracks[tag].state is State.HIDDEN
            and self._tracks[tag].seen_s < case.move.started_s - _LONG_HIDDEN_S
        ]
        # Only one that would be hit is worth waiting for.
        if time_s - case.settled_s < _LONG_HIDDEN_S and any(
            rule_on(self._fleet, case.move, case.others[tag])[1].verdict is Verdict.HIT for tag in unseen
        ):
            return []
        judged = [found for tag in ready if (found := self._judge(case.move, case.others.pop(tag)))]
        calls, in_doubt = [], set()
        for _, call in sorted(judged, key=lambda found: found[0]):
            if call.torpedo in self.spent:
                continue
            doubt = Doubt.EARLIER if call.torpedo in in_doubt else case.doubt
            if call.other.tag in unseen:
                doubt = Doubt.UNSEEN
            if call.torpedo in buried:
                doubt = Doubt.COVERED
            if call.torpedo in duplicates or call.ship in duplicates:
                doubt = Doubt.DUPLICATE
            if call.verdict is Verdict.HIT and doubt:
                call = replace(call, verdict=Verdict.TOO_CLOSE, doubt=doubt)
            if call.verdict is Verdict.HIT:
                self.spent.add(call.torpedo)
            elif call.verdict is Verdict.TOO_CLOSE:
                in_doubt.add(call.torpedo)
            if call.verdict is not Verdict.MISS or call.margin_in < NEAR_MISS_IN:
                calls.append(call)
        return calls

    def _judge(self, move: Move, rest: Placement) -> tuple[float, Interception] | None:
        """`rest` is where the other piece last rested as of the move's settling."""
        theirs = [
            m for m in self._moves[rest.tag] if m.started_s < move.ended_s and move.started_s < m.ended_s
        ]
        if not theirs:
            arrived = any(m.start is m.end and m.ended_s >= move.ended_s for m in self._moves[rest.tag])
            return None if arrived else rule_on(self._fleet, move, rest)
        other = theirs[-1]
        if (other, move) in self._judged_together:
            return None
        self._judged_together.append((move, other))
        if other.start is other.end or move.start is move.end:
            # One of them was carried in while the other moved: only where they both ended is known.
            real, carried = (move, other) if other.start is other.end else (other, move)
            share, call = rule_on(self._fleet, real, carried.end)
            agreed = rule_on(self._fleet, carried, real.end)[1].verdict is call.verdict
        else:
            orders = [self._in_order(move, other), self._in_order(other, move)]
            share, call = min(orders, key=lambda found: found[1].margin_in)
            agreed = orders[0][1].verdict is orders[1][1].verdict
        return share, call if agreed else replace(call, verdict=Verdict.TOO_CLOSE, doubt=Doubt.ORDER)

    def _in_order(self, first: Move, second: Move) -> tuple[float, Interception]:
        """The gravest call, had one move been over before the other began."""
        calls = [rule_on(self._fleet, first, second.start), rule_on(self._fleet, second, first.end)]
        gravity = (Verdict.HIT, Verdict.TOO_CLOSE, Verdict.MISS)
        return min(calls, key=lambda found: (gravity.index(found[1].verdict), found[1].margin_in))
