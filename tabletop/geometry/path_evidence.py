"""Scores candidate paths against the poses that were seen during a move."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tabletop.arrays import Array
from tabletop.geometry.manoeuvres import MoveEnds
from tabletop.geometry.motion import Path, centre_of
from tabletop.geometry.poses import Pose

SHARES = np.linspace(0, 1, 33)
OUTLIER = 9.0
"""Squared sigmas from a path, beyond which a sample is not of a piece on that path."""
_MOST = 20
_QUORUM = 2 / 3
_WIDEST_GAP_IN = 4.0


def whiten(move: MoveEnds, centres: Array, headings_rad: Array) -> Array:
    """Returns (..., 3) north, east and heading, each in sigmas."""
    scaled = centres / move.slack_in
    return np.stack([scaled.real, scaled.imag, headings_rad / move.slack_rad], -1)


@dataclass(frozen=True, eq=False)
class Match:
    """How well a move's samples fit each of (...) paths."""

    shares: Array
    """(..., k) how far along each path each sample is nearest."""
    tangents: Array
    """(..., k, 3) unit direction of the whitened path there."""
    misfits: Array
    """(..., k) squared sigmas."""

    @property
    def cost(self) -> Array:
        """The (...) total misfit, in which no outlier counts for more than any other."""
        cost: Array = np.minimum(self.misfits, OUTLIER).sum(-1)
        return cost

    @property
    def agreement(self) -> float:
        """The share of the samples that lie on a single path."""
        return float((self.misfits < OUTLIER).mean()) if self.misfits.size else 0.0

    @property
    def is_convincing(self) -> bool:
        """Whether enough samples lie on the path. A lifted piece may cross a wrong one by chance."""
        return self.agreement >= _QUORUM and int((self.misfits < OUTLIER).sum()) >= 3

    def covers(self, path: Path) -> bool:
        """Says whether the samples leave no gap on the path in which a hull could have strayed."""
        gap = float(np.diff(np.sort([0, *self.shares[self.misfits < OUTLIER], 1])).max())
        return self.agreement >= _QUORUM and gap < 0.6 and gap * path.length_in <= _WIDEST_GAP_IN


class PathEvidence:
    """A move's samples, thinned so that a pause or a fast camera carries no extra weight."""

    def __init__(self, move: MoveEnds, samples: Sequence[Pose]) -> None:
        self._move = move
        spacing_in = min(max(0.4, abs(move.chord) / _MOST), _WIDEST_GAP_IN / 3)
        bow_in = move.piece.length_in / 4

        def apart(one: Pose, other: Pose) -> bool:
            swing_in = 2 * bow_in * abs(np.sin((one.heading_rad - other.heading_rad) / 2))
            return bool(max(one.distance_to(other), swing_in) >= spacing_in)

        kept = [move.start]
        for sample in samples:
            if apart(sample, kept[-1]) and apart(sample, move.start) and apart(sample, move.end):
                kept.append(sample)
        kept = kept[1 :: 1 + len(kept) // (2 * _MOST)]
        self._centres = np.array([centre_of(pose, move.piece.centre_ahead_in) for pose in kept], complex)
        midway = move.start.heading_rad + move.turn_rad / 2
        off = np.array([pose.heading_rad for pose in kept], float) - midway
        self._headings_rad = midway + (off + np.pi) % (2 * np.pi) - np.pi
        self.points = whiten(move, self._centres, self._headings_rad)
        """(k, 3) whitened."""

    def __len__(self) -> int:
        return len(self.points)

    def could_be_steered(self) -> bool:
        """Says whether most samples could lie on some path of straights and arcs between the ends.

        One pose leads to another without a loop only if neither's port turning circle overlaps the
        other's starboard one. That rules out most of a lifted piece's samples before any fitting.
        """
        move = self._move
        radius_in = move.piece.turning_radius_in
        abeam = 1j * radius_in * np.exp(1j * self._headings_rad)
        reachable = np.ones(len(self), bool)
        for centre, pose in ((move.origin, move.start), (move.origin + move.chord, move.end)):
            offset, circles = self._centres - centre, abeam + 1j * radius_in * np.exp(1j * pose.heading_rad)
            overlap_in = 2 * radius_in - np.minimum(np.abs(offset + circles), np.abs(offset - circles))
            reachable &= overlap_in < 3 * np.hypot(move.slack_in, np.abs(offset) * move.slack_rad / 2)
        return bool(len(self) and reachable.mean() >= _QUORUM)

    def against(self, tracks: Array) -> Match:
        """Matches the samples with (..., shares, 3) whitened paths."""
        middles = ((tracks[..., 1:, :] + tracks[..., :-1, :]) / 2).swapaxes(-1, -2)
        leg = ((middles * middles).sum(-2, keepdims=True) - 2 * self.points @ middles).argmin(-1)
        first, last = (np.take_along_axis(tracks, leg[..., None] + step, -2) for step in (0, 1))
        stride = last - first
        size = np.maximum(np.sqrt((stride * stride).sum(-1, keepdims=True)), 1e-9)
        tangents = stride / size
        along = (((self.points - first) * tangents).sum(-1, keepdims=True) / size).clip(0, 1)
        misfits = ((self.points - first - along * stride) ** 2).sum(-1)
        return Match((leg + along[..., 0]) * SHARES[1], tangents, misfits)

    def along(self, path: Path) -> Match:
        return self.against(whiten(self._move, *path.centres(SHARES)))
