"""Judges one settled move against one other piece."""

import math
from dataclasses import replace

import numpy as np

from tabletop import Fleet, Piece, Placement
from tabletop.geometry.interceptions import FAR_IN, Approach, Verdict, clearance, judge, sweep_hull, sweep_tip
from tabletop.geometry.motion import Path
from tabletop.geometry.paths import LikelyPaths
from tabletop.geometry.placements import separation_covariance
from tabletop.geometry.poses import wrap
from vision.tracking.reports import Doubt, Interception, Move

# A model is not quite its outline, and a hand does not quite follow the path fitted to its move.
_OUTLINE_SIGMA_IN, _SEEN_SIGMA_IN, _INFERRED_SIGMA_IN = 0.04, 0.04, 0.08
_ROUGHLY_AHEAD_RAD, _ROUGH_RUN_IN = math.radians(30), 20.0


def standing(placement: Placement, time_s: float) -> Move:
    """Returns a move of no length, by which a piece that was carried here is judged."""
    paths = LikelyPaths(Path.direct(placement.pose, placement.pose), seen=True)
    return Move(placement.tag, placement, placement, time_s, time_s, paths)


def is_relaid(move: Move) -> bool:
    """Says whether a torpedo's move is so unlike an advance that it was cleared away and laid again."""
    start, end = move.start.pose, move.end.pose
    if move.paths.legal:
        return False
    if start.distance_to(end) < 1 and abs(wrap(end.heading_rad - start.heading_rad)) < _ROUGHLY_AHEAD_RAD:
        return False
    swerves = (wrap(heading - start.heading_rad) for heading in (start.bearing_to(end), end.heading_rad))
    return start.distance_to(end) > _ROUGH_RUN_IN or max(map(abs, swerves)) > _ROUGHLY_AHEAD_RAD


def could_meet(move: Move, other: Placement, reach_in: float) -> bool:
    """Says, quickly and generously, whether a move came near a piece. `reach_in` is the ship's length."""
    span_in = 2 * move.start.pose.distance_to(move.end.pose) + move.paths.best.length_in
    return move.end.pose.distance_to(other.pose) < span_in + 2 * reach_in + FAR_IN


def rule_on(fleet: Fleet, move: Move, other: Placement) -> tuple[float, Interception]:
    """Returns the share of a move at which it came nearest to another piece, and the call on it."""
    mover = fleet[move.tag]
    ship, torpedo = (fleet[other.tag], mover) if mover.is_torpedo else (mover, fleet[other.tag])

    def sweep(path: Path) -> Approach:
        if mover.is_torpedo:
            return sweep_tip(path, ship, other.pose)
        return sweep_hull(ship, path, other.pose.point_in)

    def gap_in(placement: Placement) -> float:
        hull, tip = (other, placement) if mover.is_torpedo else (placement, other)
        return clearance(ship, hull.pose, tip.pose.point_in)

    best = sweep(move.paths.best)
    sigma_in = _sigma_in(ship, move, other)
    verdict = judge([best, *map(sweep, move.paths.rivals)], sigma_in)
    doubt = None
    if verdict is Verdict.TOO_CLOSE:
        doubt = Doubt.MARGIN if judge([best], sigma_in) is verdict else Doubt.PATH
    elif verdict is Verdict.HIT and not move.paths.legal and gap_in(move.end) > -2 * sigma_in:
        verdict, doubt = Verdict.TOO_CLOSE, Doubt.ILLEGAL
    call = Interception(
        verdict, torpedo.tag, ship.tag, best.place_in, best.margin_in, sigma_in, move, other, doubt
    )
    # A contact that was there before the move began has had its call, or was set up so.
    before_in = gap_in(move.start) if move.start is not move.end else math.inf
    if before_in < -2 * sigma_in or (before_in < 2 * sigma_in and best.margin_in > before_in - sigma_in):
        call = replace(call, verdict=Verdict.MISS, doubt=None, margin_in=math.inf)
    return best.share, call


def _sigma_in(ship: Piece, move: Move, other: Placement) -> float:
    """Of the tip's place relative to the hull."""
    hull = move.end if move.tag == ship.tag else other
    apart_in2 = float(np.linalg.eigvalsh(separation_covariance(move.end, other))[-1])
    swing_in = hull.heading_sigma_rad * ship.length_in / 2
    path_in = _SEEN_SIGMA_IN if move.paths.seen else _INFERRED_SIGMA_IN
    return math.sqrt(apart_in2 + swing_in**2 + path_in**2 + _OUTLINE_SIGMA_IN**2)
