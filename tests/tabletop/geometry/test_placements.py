import math

import numpy as np
import pytest

from tabletop import Piece, Placement, Pose, range_between


def test_a_range_and_its_bearings():
    line = range_between(Placement(1, Pose(0, 0, math.radians(90))), Placement(2, Pose(30, 40, 0)))
    assert line.range_in == 50
    assert math.degrees(line.bearing_rad) == pytest.approx(36.87, abs=0.01)
    assert math.degrees(line.relative_bearing_rad) == pytest.approx(-53.13, abs=0.01)


def test_only_error_along_the_line_counts_and_shared_error_cancels():
    own, shared = np.diag([0.03**2, 5.0]), np.array([[2.0], [0.0]])
    first, second = Placement(1, Pose(0, 0, 0), own, shared), Placement(2, Pose(100, 0, 0), own, shared)
    assert range_between(first, second).sigma_in == pytest.approx(0.03 * math.sqrt(2))
    assert first.sigma_in == pytest.approx(math.sqrt(5))


def test_a_hull_heading_east_has_its_bow_east_of_its_mast():
    ship = Piece("Ajax", "cruiser", 1, 1.25, 4, length_in=14, beam_in=2, tag_from_bow_in=5)
    pose = Pose(10, 10, math.pi / 2)
    outline = pose.floor_from_local(ship.outline_in)
    assert outline[:3] == pytest.approx(np.array([[15, 10], [11.5, 9], [1, 9]]))
    assert pose.local_from_floor(outline) == pytest.approx(ship.outline_in)


def test_a_heading_just_west_of_north_is_never_360():
    assert Pose(0, 0, -1e-18).heading_deg == 0
