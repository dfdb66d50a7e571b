"""Decides whether a torpedo's tip and a hull met, at any instant of either's move."""

import cmath
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache

import numpy as np

from tabletop.arrays import Array
from tabletop.fleet.pieces import Piece
from tabletop.geometry.motion import Path, centre_of
from tabletop.geometry.poses import Pose

FAR_IN = 6.0
"""A pair that plainly stays further apart than this is not swept."""
_COARSE_STEP_IN = 0.25
_FINE = np.linspace(0, 1, 33)


class Verdict(StrEnum):
    HIT = "hit"
    MISS = "miss"
    TOO_CLOSE = "too_close"


@dataclass(frozen=True)
class Approach:
    """How near a tip and a hull came."""

    margin_in: float
    """The least distance between them, or minus the deepest that the tip got inside the outline.

    Above `FAR_IN` it may be an underestimate, and the share is then that of the nearer end.
    """
    share: float
    """Along the path: of first contact, or else of the closest approach. Zero if they began in contact."""
    place_in: tuple[float, float]
    """Where the tip was then."""
    escape_in: float = 0.0
    """How far the tip's whole track would have to shift, at least, to avoid a contact.

    A tip that runs right through a narrow hull is never deep inside, yet no small error could save the ship.
    """

    @property
    def touched(self) -> bool:
        return self.margin_in <= 0


class _Outline:
    """A convex outline about its hull's centre. Points are complex: ahead + i to starboard."""

    def __init__(self, piece: Piece) -> None:
        corners = piece.outline_in[:, 1] - piece.centre_ahead_in + 1j * piece.outline_in[:, 0]
        sides = np.roll(corners, -1) - corners
        real = np.abs(sides) > 0
        self.corners, self._lengths = corners[real], np.abs(sides[real])
        self._directions = sides[real] / self._lengths
        self.reach_in = float(np.abs(corners).max())

    def distance(self, points: Array) -> Array:
        """(k,) distances of points from the outline, negative inside."""
        local = (points[:, None] - self.corners) * self._directions.conj()
        beyond = np.maximum(np.maximum(-local.real, local.real - self._lengths), 0)
        nearest = np.sqrt((beyond**2 + local.imag**2).min(1))
        signed: Array = np.where((local.imag > 0).all(1), -nearest, nearest)
        return signed

    def escape(self, track: Array) -> float:
        """A lower bound on the shift that takes a stretch of track clear: its chord's, less its bulge."""
        chord = complex(track[-1] - track[0])
        along = chord / abs(chord) if chord else 1
        bulge = np.abs(((track - track[0]) / along).imag).max()
        axes = np.append(self._directions, along)[:, None].conj()
        hull, ends = (self.corners * axes).imag, (track[[0, -1]] * axes).imag
        return float(np.minimum(hull.max(1) - ends.min(1), ends.max(1) - hull.min(1)).min() - bulge)


_outline = lru_cache(maxsize=512)(_Outline)


def _sweep(
    outline: _Outline, tip_at: Callable[[Array], Array], speed_in: float
) -> tuple[float, float, float]:
    """Margin, share and escape for a tip that moves about a hull at no more than a speed per share."""
    steps = max(1, math.ceil(speed_in / _COARSE_STEP_IN))
    track = tip_at(np.arange(steps + 1) / steps)
    coarse = outline.distance(track)
    # Distance changes no faster than the tip moves, which bounds what any step can hide.
    floors = (coarse[1:] + coarse[:-1] - speed_in / steps) / 2
    open_steps = np.flatnonzero(floors <= max(coarse.min(), 0) + 1e-9)
    shares = ((open_steps[:, None] + _FINE) / steps).ravel()
    fine = outline.distance(tip_at(shares))
    margin = float(fine.min())
    if margin > 0:
        return margin, float(shares[(fine <= margin + 1e-9).argmax()]), 0.0
    deepest = int(coarse.argmin())
    stretches = (track[max(deepest - reach, 0) : deepest + reach + 1] for reach in (8, 24, steps))
    return margin, float(shares[(fine <= 0).argmax()]), max(-margin, *map(outline.escape, stretches))


def _far_off(path: Path, point: complex, reach_in: float) -> tuple[float, float] | None:
    """A lower bound on the margin and the nearer end's share, if the path stays far from a point."""
    first, last = (abs(centre_of(pose, path.centre_ahead_in) - point) for pose in (path.start, path.end))
    margin = (first + last - path.top_speed_in(0)) / 2 - reach_in
    return (margin, float(last < first)) if margin > FAR_IN else None


def clearance(piece: Piece, pose: Pose, tip_in: Array | Sequence[float]) -> float:
    """Returns the distance from a resting hull's outline to a tip at (x, y), negative inside."""
    offset = complex(tip_in[1], tip_in[0]) - centre_of(pose, piece.centre_ahead_in)
    return float(_outline(piece).distance(np.array([offset * cmath.rect(1, -pose.heading_rad)]))[0])


def sweep_hull(piece: Piece, path: Path, tip_in: Array | Sequence[float]) -> Approach:
    """Returns how near a moving hull comes to a tip resting at (x, y), to within 0.005 in."""
    outline, place = _outline(piece), (float(tip_in[0]), float(tip_in[1]))
    tip, astray_in = complex(place[1], place[0]), path.centre_ahead_in - piece.centre_ahead_in
    if far := _far_off(path, tip, outline.reach_in + abs(astray_in)):
        return Approach(*far, place)

    def tip_at(shares: Array) -> Array:
        centres, headings = path.centres(shares)
        local: Array = (tip - centres) * np.exp(-1j * headings) + astray_in
        return local

    furthest_in = abs(tip - centre_of(path.start, path.centre_ahead_in)) + path.top_speed_in(0)
    margin, share, escape = _sweep(outline, tip_at, path.top_speed_in(furthest_in))
    return Approach(margin, share, place, escape)


def sweep_tip(path: Path, piece: Piece, pose: Pose) -> Approach:
    """Returns how near a moving tip comes to a hull resting at a pose, to within 0.005 in."""
    outline, centre = _outline(piece), centre_of(pose, piece.centre_ahead_in)

    def tip_at(shares: Array) -> Array:
        centres, headings = path.centres(shares)
        tips = centres - path.centre_ahead_in * np.exp(1j * headings)
        local: Array = (tips - centre) * cmath.rect(1, -pose.heading_rad)
        return local

    lever_in = abs(path.centre_ahead_in)
    if far := _far_off(path, centre, outline.reach_in + lever_in):
        margin, share, escape = *far, 0.0
    else:
        margin, share, escape = _sweep(outline, tip_at, path.top_speed_in(lever_in))
    tip = path.pose_at(share)
    return Approach(margin, share, (tip.x_in, tip.y_in), escape)


def judge(approaches: Iterable[Approach], sigma_in: float) -> Verdict:
    """Returns one verdict from the approaches along all of a move's likely paths.

    It is a hit or a miss only if every path agrees, and would still agree after an error of two sigma in
    the tip's place relative to the hull. Raises `ValueError` if there are no approaches.
    """
    verdicts = set()
    for approach in approaches:
        if approach.touched and max(-approach.margin_in, approach.escape_in) >= 2 * sigma_in:
            verdicts.add(Verdict.HIT)
        else:
            verdicts.add(Verdict.MISS if approach.margin_in > 2 * sigma_in else Verdict.TOO_CLOSE)
    if not verdicts:
        raise ValueError("A verdict needs at least one approach.")
    return verdicts.pop() if len(verdicts) == 1 else Verdict.TOO_CLOSE
