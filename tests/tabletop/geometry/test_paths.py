"""A known move is measured with noise, and the paths inferred from that are compared with it."""

import math
from dataclasses import astuple, replace

import numpy as np
import pytest

from tabletop import Piece, Pose
from tabletop.geometry.manoeuvres import STRAIGHTS_AND_ARCS, LegKind, Manoeuvres
from tabletop.geometry.motion import Leg, Path
from tabletop.geometry.paths import likely_paths
from tests.support.moves import CRUISER, DESTROYER, SHIPS, TORPEDO, follow, measured, random_legs, random_pose

NORTH = Pose(0, 0, 0)
SIGMA_IN, SIGMA_RAD = 0.05, math.radians(0.5)
COMPOUNDS = {
    "arc then straight": (Leg(7, 0.7), Leg(8)),
    "straight then arc": (Leg(8), Leg(7, -0.7)),
    "tightest S-bend": (Leg(6, 0.6), Leg(6, -0.6)),
    "wide S-bend": (Leg(9, -0.5), Leg(7, 0.4)),
    "three legs": (Leg(5, 0.5), Leg(6), Leg(5, -0.5)),
    "astern": (Leg(-6, 0.6), Leg(-7)),
}


def infer(piece, start, end, samples=(), **options):
    options = {"sigma_in": SIGMA_IN, "heading_sigma_rad": SIGMA_RAD, **options}
    return likely_paths(piece, start, end, samples, **options)


def watch(rng, piece, legs, start=NORTH):
    return measured(rng, follow(piece, start, legs, 0.5), SIGMA_IN, SIGMA_RAD)


def stray_in(path, piece, legs, start=NORTH):
    """The furthest that a path's mast gets from the true mast's track."""
    truth = follow(piece, start, legs, 0.02)[:, :2]
    return max(np.hypot(*(truth - pose.point_in).T).min() for pose in path.poses(0.5))


def test_worked_example_7_is_one_arc_of_the_least_radius():
    likely = infer(CRUISER, NORTH, Pose(3.48, 9.14, math.radians(41.67)))
    assert (likely.legal, likely.seen, likely.rivals, len(likely.best.legs)) == (True, False, (), 1)
    assert (likely.best.length_in, likely.best.tightest_radius_in) == pytest.approx((10, 13.75), abs=0.02)


@pytest.mark.parametrize(("sigma_in", "sigma_deg"), [(0.03, 0.3), (0.1, 1.0)])
def test_the_least_radius_plus_noise_never_gains_a_loop(sigma_in, sigma_deg):
    rng, sigma_rad = np.random.default_rng(3), math.radians(sigma_deg)
    singles = 0
    for piece in SHIPS * 100:
        run = rng.uniform(1, 25) * rng.choice([1, -1])
        legs = (Leg(run, run / piece.turning_radius_in * rng.choice([1, -1])),)
        start, end = measured(rng, follow(piece, random_pose(rng), legs, 99), sigma_in, sigma_rad)
        likely = infer(piece, start, end, sigma_in=sigma_in, heading_sigma_rad=sigma_rad)
        assert likely.legal
        assert likely.best.is_astern == (run < 0)
        assert likely.best.tightest_radius_in >= piece.turning_radius_in - 1e-9
        assert all(abs(path.length_in - abs(run)) < 6 * sigma_in for path in likely.all)
        singles += len(likely.best.legs) == 1
    assert singles >= 298


def test_hidden_straights_and_arcs_are_recovered():
    rng = np.random.default_rng(4)
    for piece in SHIPS * 50:
        origin, legs = random_pose(rng), random_legs(rng, piece, 1)
        start, *_, end = watch(rng, piece, legs, origin)
        likely = infer(piece, start, end)
        assert (likely.legal, likely.seen, len(likely.best.legs)) == (True, False, 1)
        assert max(stray_in(path, piece, legs, origin) for path in likely.all) < 0.25


@pytest.mark.parametrize("turn_rad", [0, 10 / 13.75])
@pytest.mark.parametrize("slip", [(0.25, 0), (-0.25, 0), (0, 0.25), (0, -0.25)])
@pytest.mark.parametrize("twist_deg", [-3, 3])
def test_an_unsteady_hand_still_makes_a_single_leg(turn_rad, slip, twist_deg):
    meant = Path(NORTH, (Leg(10, turn_rad),)).end
    end = Pose(*meant.floor_from_local(slip), meant.heading_rad + math.radians(twist_deg))
    likely = infer(CRUISER, NORTH, end)
    assert (likely.legal, likely.rivals, len(likely.best.legs)) == (True, (), 1)
    assert astuple(likely.best.pose_at(1 - 1e-9)) == pytest.approx(astuple(end), abs=1e-6)
    assert astuple(likely.best.pose_at(1e-9)) == pytest.approx((0, 0, 0), abs=1e-6)


@pytest.mark.parametrize("error_rad", [-0.01, 0.01])
@pytest.mark.parametrize("side", [-1, 1])
def test_a_u_turn_is_taken_ahead(side, error_rad):
    best = infer(CRUISER, NORTH, Pose(27.5 * side, 0, math.pi + error_rad)).best
    assert best.pose_at(0.5).point_in == pytest.approx([13.75 * side, 13.75], abs=0.2)


@pytest.mark.parametrize("legs", COMPOUNDS.values(), ids=COMPOUNDS)
def test_a_seen_compound_move_is_pinned_down(legs):
    rng = np.random.default_rng(5)
    for _ in range(4):
        start, *samples, end = watch(rng, DESTROYER, legs)
        samples[7] = replace(samples[7], x_in=samples[7].x_in + 3)
        likely = infer(DESTROYER, start, end, samples)
        assert (likely.legal, likely.seen) == (True, True)
        assert stray_in(likely.best, DESTROYER, legs) < 0.2
        assert all(stray_in(path, DESTROYER, legs) < 0.4 for path in likely.rivals)


@pytest.mark.parametrize("legs", COMPOUNDS.values(), ids=COMPOUNDS)
def test_a_hidden_compound_move_lies_among_legal_rivals(legs):
    start, *_, end = watch(np.random.default_rng(6), DESTROYER, legs)
    likely = infer(DESTROYER, start, end)
    assert (likely.legal, likely.seen) == (True, False)
    # Only the tightest S-bend leaves no room for another way.
    assert bool(likely.rivals) == (legs != COMPOUNDS["tightest S-bend"])
    assert min(stray_in(path, DESTROYER, legs) for path in likely.all) < 0.25
    for path in likely.all:
        assert path.tightest_radius_in >= DESTROYER.turning_radius_in - 1e-9
        assert path.length_in < 1.15 * sum(leg.length_in for leg in legs)
        assert path.pose_at(1 - 1e-9).distance_to(end) < 1e-6


def test_rivals_span_an_early_turn_and_a_late_one_until_samples_choose():
    early, late = (Leg(5, 0.5), Leg(5, -0.5), Leg(14)), (Leg(14), Leg(5, 0.5), Leg(5, -0.5))
    start, *samples, end = watch(np.random.default_rng(7), DESTROYER, early)
    hidden = infer(DESTROYER, start, end)
    for legs in (early, late):
        assert min(stray_in(path, DESTROYER, legs) for path in hidden.all) < 0.5
    half_seen = infer(DESTROYER, start, end, samples[:20])
    assert not half_seen.seen
    assert min(stray_in(path, DESTROYER, late) for path in half_seen.all) > 1.5


def test_samples_show_a_swerve_between_ends_that_fit_a_straight():
    legs = (Leg(4, 0.4), Leg(8, -0.8), Leg(4, 0.4))
    start, *samples, end = watch(np.random.default_rng(8), DESTROYER, legs)
    assert len(infer(DESTROYER, start, end).best.legs) == 1
    likely = infer(DESTROYER, start, end, samples)
    assert likely.seen
    assert stray_in(likely.best, DESTROYER, legs) < 0.2


@pytest.mark.parametrize("legs", [(Leg(12),), (Leg(12, 0.8),), COMPOUNDS["arc then straight"]])
@pytest.mark.parametrize("parallax_in", [(1.5, 0), (-2, 2), (4, -1)])
def test_a_lifted_piece_s_samples_change_nothing(legs, parallax_in):
    track = follow(DESTROYER, NORTH, legs, 0.5)
    track[:, :2] += np.sqrt(np.sin(np.linspace(0, 3.1415, len(track))))[:, None] * parallax_in
    start, *samples, end = measured(np.random.default_rng(9), track, SIGMA_IN, SIGMA_RAD)
    assert infer(DESTROYER, start, end, samples) == infer(DESTROYER, start, end)


def test_a_move_is_seen_only_if_the_samples_leave_no_long_gap():
    start, *samples, end = watch(np.random.default_rng(10), CRUISER, (Leg(12, 0.3),))
    assert infer(CRUISER, start, end, samples[::3]).seen
    assert not infer(CRUISER, start, end, samples[:5] * 9 + samples[-5:]).seen


@pytest.mark.parametrize(
    ("end", "length_in"),
    [(Pose(2, 0, 0), 2), (Pose(25, 0, 0), 25), (Pose(0, 0, 1.5), 0), (Pose(6, 6, math.pi / 2), 3 * math.pi)],
    ids=["nudge", "carried abeam", "spin", "too tight"],
)
def test_an_illegal_move_goes_directly(end, length_in):
    likely = infer(CRUISER, NORTH, end)
    assert (likely.legal, likely.rivals, likely.best.end) == (False, (), end)
    assert likely.best.length_in == pytest.approx(length_in, abs=1e-6)


def test_putting_a_ship_back_is_legal_and_goes_nowhere():
    for end in (NORTH, Pose(0.1, -0.05, 0.02)):
        likely = infer(CRUISER, NORTH, end, [Pose(3, 3, 0)] * 5)
        assert likely.legal
        assert likely.best.length_in == pytest.approx(NORTH.distance_to(end), abs=1e-6)


@pytest.mark.parametrize(
    ("end", "legal"),
    [
        (Pose(0.7, 12, 0.05), True),
        (Pose(5, 12, 0), False),
        (Pose(0, -4, 0), False),
        (Pose(0, 12, 1.5), False),
    ],
)
def test_a_tip_runs_straight(end, legal):
    likely = infer(TORPEDO, NORTH, end, [Pose(3, 6, 0)])
    assert (likely.legal, likely.rivals) == (legal, ())
    assert likely.best.pose_at(0.5).point_in == pytest.approx(end.point_in / 2)


def test_a_marker_may_go_anywhere():
    assert infer(Piece("Datum", "marker", 90, 2, 0), NORTH, Pose(5, 0, 2)).legal


def test_a_rule_set_can_supply_its_own_shapes():
    pivoting = Manoeuvres(
        ((LegKind.STRAIGHT,), (LegKind.PIVOT, LegKind.STRAIGHT), (LegKind.SHIFT,)), astern=False
    )
    likely = infer(CRUISER, NORTH, Pose(8, 0, math.pi / 2), manoeuvres=pivoting)
    assert likely.legal
    legs = np.array([astuple(leg) for leg in likely.best.legs])
    assert legs == pytest.approx(np.array([[0, math.pi / 2, 0], [8, 0, 0]]), abs=0.02)
    assert infer(CRUISER, NORTH, Pose(-2, 0, 0), manoeuvres=pivoting).legal
    assert not infer(CRUISER, NORTH, Pose(3.48, 9.14, 0.727), manoeuvres=pivoting).legal
    assert not infer(
        CRUISER, NORTH, Pose(0, -3, 0), manoeuvres=replace(STRAIGHTS_AND_ARCS, astern=False)
    ).legal
