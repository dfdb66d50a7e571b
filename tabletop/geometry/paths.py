"""Finds which legal paths could have taken a piece from one resting pose to the next."""

import cmath
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tabletop.arrays import Array
from tabletop.fleet.pieces import Piece
from tabletop.geometry.manoeuvres import (
    HAND_IN,
    HAND_RAD,
    STRAIGHTS_AND_ARCS,
    WORST_MISFIT,
    LegKind,
    Manoeuvres,
    MoveEnds,
)
from tabletop.geometry.motion import Leg, Path
from tabletop.geometry.path_evidence import PathEvidence
from tabletop.geometry.path_search import Trials
from tabletop.geometry.poses import Pose, wrap

_PRICE_OF_FREEDOM = 3.0
"""The squared sigmas that one more number in a path's description must save."""
_RIVAL_MISFIT = 6.0
"""How many squared sigmas worse than the best a rival may fit."""
_CLEAR_AGREEMENT = 0.85
"""The share of samples that confirms a single leg, or that another path needs to overrule one."""
_SAME_IN = 0.1
_MOST_RIVALS = 16
_MOST_LEGS = 24
_LEAST_TURN_RAD, _WIDEST_UNSEEN_TURN_RAD = math.radians(4), math.radians(100)
_IDLE_TURNING_RAD = math.radians(25)


@dataclass(frozen=True)
class LikelyPaths:
    """The paths that could explain a move. Each starts and ends exactly at the measured poses."""

    best: Path
    """The simplest legal path that fits, or the direct motion if none does."""
    rivals: tuple[Path, ...] = ()
    """Other plausible legal paths, chosen to differ as much as they can."""
    seen: bool = False
    """Whether samples followed the whole of the best path. Otherwise it is inferred."""
    legal: bool = True
    outliers: tuple[Path, ...] = ()
    """Legal paths that are less simple than the best, but that nothing seen rules out."""

    @property
    def all(self) -> tuple[Path, ...]:
        return (self.best, *self.rivals)

    @property
    def possible(self) -> tuple[Path, ...]:
        """Every path on which a sure verdict must agree."""
        return (*self.all, *self.outliers)


def likely_paths(
    piece: Piece,
    start: Pose,
    end: Pose,
    samples: Sequence[Pose] = (),
    *,
    sigma_in: float,
    heading_sigma_rad: float,
    manoeuvres: Manoeuvres = STRAIGHTS_AND_ARCS,
) -> LikelyPaths:
    """Explains a move from rest to rest, allowing for the camera's error and for an unsteady hand.

    `samples` are the poses seen on the way, in order, and the sigmas are those of one measured pose.
    Samples choose among legal paths only when most of them lie on one, which a lifted piece's do not.
    A torpedo's tip runs straight, and a piece with no turning radius may go anywhere.
    """
    move = MoveEnds(piece, start, end, sigma_in, heading_sigma_rad)
    if piece.turning_radius_in > 0 and (long_way := _seen_going_round(move, samples)):
        return long_way
    evidence = PathEvidence(move, samples)
    if piece.is_torpedo:
        return _torpedo_run(move, evidence)
    if piece.turning_radius_in <= 0:
        return _direct(move, evidence, legal=True)

    simple = _single_leg(move, manoeuvres)
    telling = len(evidence) >= 3 and (not manoeuvres.are_steered or evidence.could_be_steered())
    if simple:
        match = evidence.along(simple[0])
        plain = LikelyPaths(simple[0], simple[1:], match.covers(simple[0]))
        is_straight = abs(move.turn_rad) < _LEAST_TURN_RAD
        if (is_straight or plain.seen) and (not telling or match.agreement >= _CLEAR_AGREEMENT):
            return plain

    trials = Trials.seeded(move, manoeuvres).fitted(12)
    trials = trials[trials.misfits() <= WORST_MISFIT]
    if telling and len(trials):
        watched, costs = _fit_to_samples(trials, evidence)
        if len(watched):
            likely = _choose(watched, costs, evidence)
            found = evidence.along(likely.best)
            if found.is_convincing and (
                not simple or (found.agreement >= _CLEAR_AGREEMENT and found.cost < match.cost - WORST_MISFIT)
            ):
                return likely
    if simple:
        is_on_floor = telling and match.agreement >= _CLEAR_AGREEMENT
        more = () if plain.seen else _other_ways(plain.best, trials, evidence if is_on_floor else None)
        return replace(plain, outliers=more)
    if len(trials):
        return _choose(trials, trials.misfits(), None)
    return _direct(move, evidence, legal=False)


def _seen_going_round(move: MoveEnds, samples: Sequence[Pose]) -> LikelyPaths | None:
    """A turn of over half a circle, whose ends alone would suggest the short way round, astern."""
    poses = [move.start, *samples, move.end]
    turns = [wrap(after.heading_rad - before.heading_rad) for before, after in itertools.pairwise(poses)]
    if abs(sum(turns) - move.turn_rad) < math.pi or max(map(abs, turns)) > _WIDEST_UNSEEN_TURN_RAD:
        return None
    ahead_in = move.piece.centre_ahead_in
    legs = tuple(Path.direct(before, after, ahead_in).legs[0] for before, after in itertools.pairwise(poses))
    # A model that is spun round in the hand has gone nowhere.
    if sum(leg.ahead_in for leg in legs) < 0.8 * move.piece.turning_radius_in * abs(sum(turns)):
        return None
    evidence = PathEvidence(round_about := replace(move, seen_turn_rad=sum(turns)), samples)
    for arc in _single_leg(round_about, STRAIGHTS_AND_ARCS):
        if (match := evidence.along(arc)).agreement >= _CLEAR_AGREEMENT:
            return LikelyPaths(arc, seen=match.covers(arc))
    stride = math.ceil(len(poses) / _MOST_LEGS)
    marks = [*poses[:-1:stride], move.end]
    legs = tuple(Path.direct(before, after, ahead_in).legs[0] for before, after in itertools.pairwise(marks))
    return LikelyPaths(Path(move.start, legs, ahead_in, move.end), seen=True)


def _other_ways(arc: Path, trials: Trials, evidence: PathEvidence | None) -> tuple[Path, ...]:
    """The paths that turn earlier, later or the other way round, and end as a single arc does."""
    move = trials.move
    others: list[Path] = []
    if arc.is_astern and abs(move.turn_rad) > _WIDEST_UNSEEN_TURN_RAD and evidence is None:
        long_way = replace(move, seen_turn_rad=move.turn_rad - math.copysign(math.tau, move.turn_rad))
        others += _single_leg(long_way, STRAIGHTS_AND_ARCS)
    if len(trials):
        costs = trials.misfits() + (trials.match(evidence).cost if evidence else 0)
        own = move.misfit(arc) + (float(evidence.along(arc).cost) if evidence else 0)
        # Nobody weaves for no reason, so a path that puts the helm both ways is left out.
        one_way = np.abs(trials.turns_rad).sum(1) <= abs(move.turn_rad) + _LEAST_TURN_RAD
        if len(trials := trials[one_way & (costs <= own + _RIVAL_MISFIT)]):
            others += map(trials.path, _most_different(trials, 0)[: _MOST_RIVALS // 2])
    return tuple(others)


def _direct(move: MoveEnds, evidence: PathEvidence, *, legal: bool) -> LikelyPaths:
    path = Path.direct(move.start, move.end, move.piece.centre_ahead_in)
    return LikelyPaths(path, (), evidence.along(path).covers(path), legal)


def _torpedo_run(move: MoveEnds, evidence: PathEvidence) -> LikelyPaths:
    start, end = move.start, move.end
    run = move.chord * cmath.rect(1, -start.heading_rad)
    path = Path(start, (Leg(run.real, 0.0, run.imag),), finish=end)
    # A dowel is laid by eye, so only a plain departure from both of its headings' lines counts.
    slack_in = 3 * math.hypot(HAND_IN, move.slack_in)
    aside_in = slack_in + abs(run) * 3 * math.hypot(HAND_RAD, move.slack_rad)
    runs = (run, move.chord * cmath.rect(1, -end.heading_rad))
    legal = all(run.real >= -slack_in and abs(run.imag) <= aside_in for run in runs)
    return LikelyPaths(path, (), evidence.along(path).covers(path), legal)


def _single_leg(move: MoveEnds, manoeuvres: Manoeuvres) -> tuple[Path, ...]:
    """The straight or arc that fits, then the arc if a straight was only just preferred. Closed form."""
    way = move.way if manoeuvres.astern else 1
    chord_in, turn = abs(move.chord), move.turn_rad
    radius_in, centre_ahead_in = move.piece.turning_radius_in, move.piece.centre_ahead_in
    variance_in2, variance_rad2 = move.slack_in**2, move.slack_rad**2
    # An arc's chord bisects its turn. Share any disagreement between the headings and the positions.
    crab = wrap(cmath.phase(way * move.chord) - move.start.heading_rad - turn / 2)
    aside = crab / (1 + chord_in**2 * variance_rad2 / (2 * variance_in2))
    span_in = max(chord_in * math.cos(aside), 0)

    def laid(length_in: float, swing: float) -> Path:
        skew = crab - aside + (turn - swing) / 2
        return Path(move.start, (Leg(way * length_in, swing),), centre_ahead_in, move.end, skew)

    straight = laid(span_in, 0.0)
    lacking_in = 2 * radius_in * math.sin(abs(turn) / 2) - span_in
    if lacking_in <= 0:
        arc = laid(span_in / float(np.sinc(turn / math.tau)), turn)
    else:
        # Too tight: keep to the least radius, and give up a little of the turn and a little of the place.
        lever_in = radius_in * math.cos(turn / 2)
        eased = lacking_in * lever_in / (lever_in**2 + variance_in2 / (2 * variance_rad2))
        swing = max(abs(turn) - eased, 0)
        arc = laid(radius_in * swing, math.copysign(swing, turn))

    straight_misfit, arc_misfit = (
        move.misfit(path) if (kind,) in manoeuvres.shapes else math.inf
        for path, kind in ((straight, LegKind.STRAIGHT), (arc, LegKind.ARC))
    )
    if straight_misfit <= min(WORST_MISFIT, arc_misfit + _PRICE_OF_FREEDOM):
        bulge_in = chord_in * abs(turn) / 8
        return (straight, arc) if bulge_in > _SAME_IN and arc_misfit < straight_misfit else (straight,)
    return (arc,) if arc_misfit <= WORST_MISFIT else ()


def _fit_to_samples(trials: Trials, evidence: PathEvidence) -> tuple[Trials, Array]:
    """The trials nearest to the samples and a spread of the rest, refitted, with their total misfits."""
    nearest = np.log1p(trials.match(evidence).misfits).sum(1).argsort()
    shortlist = {*nearest[:16].tolist(), *_most_different(trials, int(nearest[0]))}
    shortlist |= {int(nearest[trials.freedoms[nearest] == freedom][0]) for freedom in set(trials.freedoms)}
    trials = trials[np.array(sorted(shortlist))].fitted(7, evidence)
    misfits = trials.misfits()
    fits = misfits <= WORST_MISFIT
    return trials[fits], (misfits + trials.match(evidence).cost)[fits]


def _choose(trials: Trials, costs: Array, evidence: PathEvidence | None) -> LikelyPaths:
    """The simplest of the trials, and a spread of those that fit about as well without wandering."""
    close = costs <= costs.min() + _RIVAL_MISFIT
    turns, lengths = trials.turns_rad, trials.lengths_in
    turning, length = np.abs(turns).sum(1), lengths.sum(1)
    # Putting the helm over to the other side is plausible only if the move needs it, or by a little.
    helm = np.sign(turns) * (np.abs(turns) > HAND_RAD)
    for leg in range(1, helm.shape[1]):
        helm[:, leg] = np.where(helm[:, leg], helm[:, leg], helm[:, leg - 1])
    reversals = (helm[:, 1:] * helm[:, :-1] < 0).sum(1)
    purposeful = (reversals <= reversals[close].min()) | (turning <= turning[close].min() + _IDLE_TURNING_RAD)
    plausible = close & purposeful & (length <= 1.25 * length[close].min() + 1)
    if not plausible.any():
        plausible = close

    # Between equally simple paths the smoothest wins, and ahead beats astern.
    bending = (turns**2 / np.maximum(lengths, 1)).sum(1)
    astern = (trials.units.real < 0).any(1)
    scores = costs + _PRICE_OF_FREEDOM * trials.freedoms + bending / max(bending.max(), 1e-9) + astern
    trials, scores = trials[plausible], scores[plausible]
    best, *rivals = (trials.path(index) for index in _most_different(trials, int(scores.argmin())))
    return LikelyPaths(best, tuple(rivals), evidence is not None and evidence.along(best).covers(best))


def _most_different(trials: Trials, first: int) -> list[int]:
    """One trial, then over and over the one whose bow or stern strays furthest from all those before."""
    centres, headings = trials.tracks(np.linspace(0.1, 0.9, 9))
    half = trials.move.piece.length_in / 2 * np.exp(1j * headings)
    ends = np.hstack([centres + half, centres - half])
    chosen, distances_in = [first], np.full(len(trials), np.inf)
    while len(chosen) <= _MOST_RIVALS:
        distances_in = np.minimum(distances_in, np.abs(ends - ends[chosen[-1]]).max(1))
        if distances_in.max() < _SAME_IN:
            break
        chosen.append(int(distances_in.argmax()))
    return chosen
