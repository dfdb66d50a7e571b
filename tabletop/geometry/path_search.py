"""Fits many trial paths of several legs to a move at once, by damped least squares within bounds."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tabletop.arrays import Array
from tabletop.geometry.manoeuvres import LegKind, Manoeuvres, MoveEnds, Shape
from tabletop.geometry.motion import Leg, Path, trace
from tabletop.geometry.path_evidence import OUTLIER, SHARES, Match, PathEvidence, whiten

_NUDGE = 1e-6
_DETOUR = 1.75
"""The longest reasonable path, in chords. A half circle is 1.57."""
_MOST_TURNING_RAD = math.radians(215)


def _spread_evenly(count: int, dimensions: int) -> Array:
    """(count, dimensions) points that fill the unit cube without clumping, the first in its middle."""
    ratio = 2.0
    for _ in range(20):
        ratio = (1 + ratio) ** (1 / (dimensions + 1))
    points: Array = (0.5 + np.arange(count)[:, None] / ratio ** np.arange(1, dimensions + 1)) % 1
    return points


def _seeds(move: MoveEnds, shape: Shape, legs: int, way: int) -> list[Array]:
    """First guesses for one shape, as the arrays of `Trials`, padded with empty legs."""
    kinds = [*shape, *[None] * (legs - len(shape))]
    straight, arc, pivot, shift = (np.array([kind is wanted for kind in kinds]) for wanted in LegKind)
    freedom = len(shape) + int(arc.sum())
    count = 4 if freedom <= 3 and not pivot.any() else 12 if len(shape) < 3 else 32
    chord_in, helm = abs(move.chord), 1 / move.piece.turning_radius_in
    longest = np.select([straight | arc | shift, pivot], [_DETOUR * chord_in + 1, _MOST_TURNING_RAD])
    low = np.concatenate([[-0.5], -longest * (pivot | shift), pivot - helm * arc])
    high = np.concatenate([[0.5], longest, pivot + helm * arc])

    spread = _spread_evenly(count, 2 * legs)
    # Many start at full helm, since the paths that stray furthest are made of the tightest turns.
    rates = pivot + arc * helm * (4 * spread[:, legs:] - 2).clip(-1, 1)
    amounts = (spread[:, :legs] + 0.05) * (straight | arc)
    amounts *= chord_in / np.maximum(amounts.sum(1, keepdims=True), 1e-9)
    amounts = np.minimum(amounts, (abs(move.turn_rad) + 0.7) / np.maximum(np.abs(rates), 1e-9))
    amounts += pivot * (2 * spread[:, :legs] - 1) * math.pi / 2
    units = way * (straight | arc) + 1j * shift
    values = np.column_stack([np.zeros(count), amounts, rates])
    return [values, *(np.tile(row, (count, 1)) for row in (low, high, units)), np.full(count, freedom)]


@dataclass(frozen=True, eq=False)
class Trials:
    """A batch of n paths of m legs. Each has 1 + 2 m values: skew, the legs' amounts and their turn rates."""

    move: MoveEnds
    values: Array
    low: Array
    high: Array
    units: Array
    """(n, m) each leg's complex run per amount: 1 ahead, -1 astern, i abeam and 0 for a pivot."""
    freedoms: Array
    """(n,) how many numbers it takes to describe each path."""

    @classmethod
    def seeded(cls, move: MoveEnds, manoeuvres: Manoeuvres) -> Self:
        legs = max(len(shape) for shape in manoeuvres.shapes)
        ways = [1] if not manoeuvres.astern else [move.way] if manoeuvres.are_steered else [1, -1]
        groups = [_seeds(move, shape, legs, way) for shape in manoeuvres.shapes for way in ways]
        return cls(move, *(np.concatenate(arrays) for arrays in zip(*groups, strict=True)))

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, which: Array) -> "Trials":
        arrays = (self.values, self.low, self.high, self.units, self.freedoms)
        return Trials(self.move, *(array[which] for array in arrays))

    def _legs(self, values: Array) -> tuple[Array, Array]:
        legs = self.units.shape[1]
        amounts = values[..., 1 : 1 + legs]
        return amounts * self.units, amounts * values[..., 1 + legs :]

    @property
    def turns_rad(self) -> Array:
        return self._legs(self.values)[1]

    @property
    def lengths_in(self) -> Array:
        """The (n, m) length of each leg."""
        lengths: Array = np.abs(self._legs(self.values)[0])
        return lengths

    def _follow(self, values: Array, shares: Array) -> tuple[Array, Array, Array]:
        """(..., n, 4) sigmas by which paths miss the ends, and centres and headings at (n, k) shares."""
        move, skew = self.move, values[..., :1]
        with_end = np.column_stack([shares, np.ones(len(self))])
        offsets, headings = trace(move.start.heading_rad + skew, *self._legs(values), with_end)
        shift = move.chord - offsets[..., -1:]
        turn = move.start.heading_rad + move.turn_rad - headings[..., -1:]
        misses = np.concatenate([whiten(move, shift[..., 0], turn[..., 0]), skew / move.slack_rad], -1)
        centres = move.origin + offsets[..., :-1] + shares * shift
        return misses, centres, headings[..., :-1] + shares * turn - (1 - shares) * skew

    def tracks(self, shares: Array = SHARES) -> tuple[Array, Array]:
        """Returns (n, k) centres and headings at (k,) shares, as `Path.centres` would give them."""
        return self._follow(self.values, np.tile(shares, (len(self), 1)))[1:]

    def misfits(self) -> Array:
        """Returns the (n,) squared sigmas by which each misses the ends: infinite for loops and detours."""
        misses = self._follow(self.values, np.empty((len(self), 0)))[0]
        short = self.lengths_in.sum(1) <= _DETOUR * abs(self.move.chord) + 3 * self.move.slack_in
        # A pivot out and a pivot back are no loop.
        steady = np.abs(self.turns_rad * (self.units != 0)).sum(1) <= _MOST_TURNING_RAD
        return np.where(short & steady, (misses**2).sum(1), np.inf)

    def match(self, evidence: PathEvidence) -> Match:
        return evidence.against(whiten(self.move, *self.tracks()))

    def _residuals(self, values: Array, evidence: PathEvidence | None, match: Match | None) -> Array:
        if evidence is None or match is None:
            return self._follow(values, np.empty((len(self), 0)))[0]
        misses, centres, headings = self._follow(values, match.shares)
        off = whiten(self.move, centres, headings) - evidence.points
        # Nothing says how far along a sample should be, so only the part across the path counts.
        off -= (off * match.tangents).sum(-1, keepdims=True) * match.tangents
        off /= np.sqrt(1 + match.misfits / OUTLIER)[..., None]
        return np.concatenate([misses, off.reshape(*misses.shape[:-1], -1)], -1)

    def fitted(self, rounds: int, evidence: PathEvidence | None = None) -> "Trials":
        """Returns the trials, fitted to the ends and any samples. Each moves little, so they stay varied."""
        trials, span = self, self.high - self.low
        identity = np.eye(span.shape[1])
        nudges = np.vstack([np.zeros(len(identity)), identity])[:, None] * span * _NUDGE
        for done in range(rounds):
            match = None if evidence is None else trials.match(evidence)
            residuals = trials._residuals(trials.values + nudges, evidence, match)
            slopes = (residuals[1:] - residuals[0]).transpose(1, 0, 2) / _NUDGE
            normal, downhill = slopes @ slopes.transpose(0, 2, 1), -slopes @ residuals[0][..., None]
            damping = identity * max(300 * 0.4**done, 2)
            at_low, at_high = (trials.values <= self.low)[..., None], (trials.values >= self.high)[..., None]
            step = downhill
            free = np.ones(step.shape, bool)
            # A value that presses on its bound sits out, first by the slope and then by the step itself.
            for _ in range(2):
                free &= ~((at_low & (step < 0)) | (at_high & (step > 0)))
                step = np.linalg.solve(normal * (free & free.transpose(0, 2, 1)) + damping, downhill * free)
            step = step[..., 0] / np.maximum(np.abs(step).max(1) / 0.25, 1)
            trials = replace(trials, values=(trials.values + step * span).clip(self.low, self.high))
        return trials

    def path(self, index: int) -> Path:
        move = self.move
        runs, turns = (part[index].tolist() for part in self._legs(self.values))
        legs = tuple(
            Leg(run.real, turn, run.imag) for run, turn in zip(runs, turns, strict=True) if run or turn
        )
        return Path(move.start, legs, move.piece.centre_ahead_in, move.end, float(self.values[index, 0]))
