import itertools
import math
from dataclasses import astuple

import numpy as np
import pytest

from tabletop import Pose
from tabletop.geometry.motion import Leg, Path
from tests.support.moves import SHIPS, follow, random_legs, random_pose

NORTH = Pose(0, 0, 0)


def test_worked_example_7_a_cruiser_goes_ten_inches_hard_to_starboard():
    path = Path(NORTH, (Leg(10, 10 / 13.75),))
    assert (path.end.x_in, path.end.y_in, path.end.heading_deg) == pytest.approx(
        (3.48, 9.14, 41.67), abs=0.005
    )
    assert (path.length_in, path.tightest_radius_in) == pytest.approx((10, 13.75))


def test_legs_swing_about_the_hull_s_centre_and_not_the_mast():
    rng = np.random.default_rng(1)
    for piece in SHIPS * 30:
        start, legs = random_pose(rng), random_legs(rng, piece, 3)
        path = Path(start, legs, piece.centre_ahead_in)
        assert astuple(path.end) == pytest.approx(follow(piece, start, legs, 1)[-1])
        share = legs[0].length_in / path.length_in
        assert astuple(path.pose_at(share)) == pytest.approx(follow(piece, start, legs[:1], 1)[-1])


def test_pivots_and_shifts():
    path = Path(NORTH, (Leg(0, math.pi / 2), Leg(0, 0, 3)), centre_ahead_in=2)
    assert astuple(path.end) == pytest.approx((-2, -1, math.pi / 2))
    assert (path.length_in, path.tightest_radius_in) == (3, 0)


def test_a_shortfall_is_spread_along_the_way():
    finish = Pose(0.3, 10.4, math.tau - 0.04)
    path = Path(NORTH, (Leg(10),), finish=finish, skew_rad=0.02)
    assert astuple(path.pose_at(1e-9)) == pytest.approx((0, 0, 0), abs=1e-6)
    assert astuple(path.pose_at(0.5)) == pytest.approx((0.15, 5.2, -0.02))
    assert path.length_in == pytest.approx(NORTH.distance_to(finish))
    poses = path.poses(0.5)
    assert (poses[0], poses[-1]) == (NORTH, finish)
    assert all(0.4 < a.distance_to(b) <= 0.5 for a, b in itertools.pairwise(poses))


def test_the_direct_motion_needs_no_blending():
    rng = np.random.default_rng(2)
    for _ in range(50):
        assert Path.direct(random_pose(rng), random_pose(rng), 1.5).shortfall == pytest.approx(
            (0, 0), abs=1e-9
        )
