"""Sweeps are compared with shapely's distances at closely spaced instants of the same move."""

import math

import numpy as np
import pytest
import shapely

from tabletop import Piece, Pose
from tabletop.geometry.interceptions import FAR_IN, Approach, Verdict, clearance, judge, sweep_hull, sweep_tip
from tabletop.geometry.motion import Leg, Path
from tabletop.geometry.paths import likely_paths
from tests.support.moves import CRUISER, DESTROYER, SHIPS, TORPEDO, follow, measured, random_legs, random_pose

NORTH = Pose(0, 0, 0)


def run(from_y_in, to_y_in, x_in=0):
    ends = Pose(x_in, from_y_in, 0), Pose(x_in, to_y_in, 0)
    return likely_paths(TORPEDO, *ends, sigma_in=0.05, heading_sigma_rad=0.01).best


def distances(outline, points):
    hull = shapely.Polygon(outline)
    return shapely.distance(hull.exterior, shapely.points(points)) * np.where(
        shapely.contains_xy(hull, points), -1, 1
    )


def agrees(approach, sampled, shares, step_in):
    """Asserts that a sweep matches sampled distances, which may miss half a step. Returns whether it hit."""
    least = sampled.min()
    if approach.margin_in > FAR_IN:
        assert approach.margin_in <= least + 0.005
        return False
    assert least - step_in / 2 - 1e-9 <= approach.margin_in <= least + 0.005
    assert np.interp(approach.share, shares, sampled) <= max(least, 0) + step_in
    if approach.touched:
        assert (sampled[shares < approach.share - 1e-9] > -0.01).all()
    return approach.touched


def test_worked_example_8_a_torpedo_hits_in_its_third_turn_or_at_launch():
    turns = [run(y, y + 12) for y in (0, 12, 24, 36)]
    far, near = ([sweep_tip(turn, CRUISER, Pose(0, y, math.pi / 2)) for turn in turns] for y in (30, 6))
    assert [judge([approach], 0.1) for approach in far] == ["miss", "miss", "hit", "miss"]
    assert [judge([approach], 0.1) for approach in near] == ["hit", "miss", "miss", "miss"]
    assert (*far[2].place_in, far[2].share, far[2].margin_in) == pytest.approx((0, 29, 5 / 12, -1), abs=0.01)
    assert (far[1].margin_in, far[1].share) == pytest.approx((5, 1))


def test_moving_hulls_agree_with_brute_force():
    rng, hits = np.random.default_rng(1), 0
    for piece in SHIPS * 500:
        start, legs = random_pose(rng), random_legs(rng, piece, rng.integers(1, 4))
        track = follow(piece, start, legs, 0.015)
        tip = track[rng.integers(len(track)), :2] + rng.normal(0, rng.choice([3, 5, 14]), 2)
        (east, north), sin, cos = (tip - track[:, :2]).T, np.sin(track[:, 2]), np.cos(track[:, 2])
        local = np.column_stack([east * cos - north * sin, east * sin + north * cos])
        centres = track[:, :2] + piece.centre_ahead_in * np.column_stack([sin, cos])
        gone = np.append(0, np.hypot(*np.diff(centres, axis=0).T).cumsum())
        approach = sweep_hull(piece, Path(start, legs, piece.centre_ahead_in), tip)
        step_in = np.hypot(*np.diff(local, axis=0).T).max()
        hits += agrees(approach, distances(piece.outline_in, local), gone / gone[-1], step_in)
    assert 250 < hits < 1250


def test_moving_tips_agree_with_brute_force():
    rng, hits = np.random.default_rng(2), 0
    for piece in SHIPS * 300:
        pose, heading = random_pose(rng), rng.uniform(0, math.tau)
        start = Pose(*(pose.point_in + rng.normal(0, rng.choice([4, 16]), 2)), heading).ahead(-6)
        track = follow(TORPEDO, start, (Leg(12),), 0.015)[:, :2]
        outline = pose.floor_from_local(piece.outline_in)
        sampled = distances(outline, track)
        approach = sweep_tip(Path(start, (Leg(12),)), piece, pose)
        hits += agrees(approach, sampled, np.linspace(0, 1, len(track)), 0.015)
        assert approach.place_in == pytest.approx(start.ahead(12 * approach.share).point_in)
        assert clearance(piece, pose, track[0]) == pytest.approx(sampled[0])
        if approach.touched:
            shifts = Pose(0, 0, rng.uniform(0, 7)).floor_from_local([[1, 0], [0, 1], [-1, 0], [0, -1]])
            shifted = shapely.linestrings(track[[0, -1]] + shifts[:, None] * approach.escape_in * 0.999)
            assert shapely.intersects(shapely.Polygon(outline), shifted).all()
    assert 150 < hits < 750


def test_a_stern_swings_out_onto_a_tip_that_both_rests_clear():
    path, tip = Path(NORTH, (Leg(10, 10 / 13.75),)), (-1.8, 0)
    assert min(clearance(CRUISER, pose, tip) for pose in (path.start, path.end)) > 0.5
    assert judge([sweep_hull(CRUISER, path, tip)], 0.1) is Verdict.HIT


def test_a_pivot_sweeps_and_a_piece_at_rest_does_not():
    pivot = Path(NORTH, (Leg(0, math.pi / 2),))
    assert sweep_hull(CRUISER, pivot, (2, 2)).margin_in == pytest.approx(-1, abs=0.005)
    assert sweep_hull(CRUISER, Path(NORTH, ()), (4, 0)) == Approach(3, 0, (4, 0))


def test_a_run_clean_through_a_narrow_hull_is_a_hit_however_shallow():
    through = sweep_tip(run(0, 12, 2), DESTROYER, Pose(3.5, 6, math.pi / 2))
    assert (through.margin_in, through.escape_in) == pytest.approx((-0.625, 5), abs=0.01)
    assert judge([through], 0.4) is Verdict.HIT
    assert judge([sweep_tip(run(0, 6, 2), DESTROYER, Pose(3.5, 6, math.pi / 2))], 0.4) is Verdict.TOO_CLOSE


def test_a_hull_without_beam_is_never_missed_by_a_tip_that_crosses_it():
    plank = Piece("Plank", "destroyer", 9, 1, 1, 10, 0, 5, 10)
    assert judge([sweep_tip(run(0, 12), plank, Pose(0, 6.1, math.pi / 2))], 0.05) is not Verdict.MISS


@pytest.mark.parametrize(
    ("margins_in", "verdict"),
    [
        ([-0.25, -0.6], Verdict.HIT),
        ([0.25, 9], Verdict.MISS),
        ([0.15], Verdict.TOO_CLOSE),
        ([-0.15], Verdict.TOO_CLOSE),
        ([-0.6, 2], Verdict.TOO_CLOSE),
        ([2, 0.1], Verdict.TOO_CLOSE),
    ],
)
def test_a_verdict_needs_every_path_clear_of_the_edge(margins_in, verdict):
    assert judge([Approach(margin, 0.5, (0, 0)) for margin in margins_in], 0.1) is verdict


def test_no_approaches_is_no_verdict():
    with pytest.raises(ValueError, match="at least one"):
        judge([], 0.1)


@pytest.mark.parametrize(("legs", "seen", "moves"), [(1, False, 150), (3, True, 24)])
def test_measured_moves_are_called_rightly_beyond_half_an_inch(legs, seen, moves):
    rng, calls = np.random.default_rng(3), []
    for piece in SHIPS * (moves // 3):
        truth = Path(random_pose(rng), random_legs(rng, piece, legs), piece.centre_ahead_in)
        start, *samples, end = measured(rng, follow(piece, truth.start, truth.legs, 0.5), 0.05, 0.009)
        likely = likely_paths(
            piece, start, end, samples if seen else (), sigma_in=0.05, heading_sigma_rad=0.009
        )
        for _ in range(6):
            tip = truth.pose_at(rng.random()).floor_from_local(
                rng.uniform(-1, 1, 2) * (3, piece.length_in / 2)
            )
            margin_in = sweep_hull(piece, truth, tip).margin_in
            if abs(margin_in) > 0.5:
                calls.append(judge([sweep_hull(piece, path, tip) for path in likely.all], 0.1))
                assert calls[-1] is not (Verdict.HIT if margin_in > 0 else Verdict.MISS)
    assert calls.count(Verdict.TOO_CLOSE) <= 0.05 * len(calls)
    assert min(calls.count(Verdict.HIT), calls.count(Verdict.MISS)) > moves
