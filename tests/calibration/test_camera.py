import math

import numpy as np
import pytest

from calibration.camera import CameraGeometry
from calibration.placing import TAG_CORNERS, tag_poses
from tabletop import Pose
from tabletop.geometry.poses import wrap


def camera(radial=(0, 0, 0), tilt=0.0):
    return CameraGeometry(
        (2001, 1001), np.array([math.pi + tilt, 0, 0, 10, 20, 100, 1000, 1000, 500, *radial, 0, 0])
    )


def test_a_camera_looking_down_has_east_to_the_right_and_north_up():
    assert camera().on_plane(np.array([1500, 400])) == pytest.approx([60, 30])


def test_a_mast_is_cut_at_its_own_height():
    assert camera().on_plane(np.array([2000, 500]), 5.0) == pytest.approx([105, 20])


@pytest.mark.parametrize("radial", [(0.08, -0.17, 0.12), (-0.1, 0.02, 0), (0.5, 0.3, 0.4)])
def test_projection_undoes_the_rays(radial):
    rng = np.random.default_rng(1)
    pixels, heights = rng.uniform(0, (2000, 1000), (200, 2)), rng.uniform(0, 9, 200)
    lens = camera(radial, tilt=0.2)
    assert lens.project(lens.on_plane(pixels, heights), heights) == pytest.approx(pixels, abs=1e-4)


def test_the_sky_has_no_floor_point_and_what_is_behind_is_out_of_view():
    level = camera(tilt=math.radians(85))
    assert np.isnan(level.on_plane(np.array([1000, 0]))).all()
    assert level.sees(np.array([[10, 500], [10, -500], [5000, 500]])).tolist() == [True, False, False]


@pytest.mark.parametrize("heading", np.radians([0, 37, 90, 200, 315]))
def test_a_leaning_card_keeps_its_heading(heading):
    """Far from the camera a lean of three degrees skews a tag by as much; the heading must not follow."""
    pose = Pose(95, 55, heading)
    corners = pose.floor_from_local(TAG_CORNERS * 0.6)
    pixels = camera().project(corners, 4 + (corners - pose.point_in) @ [-0.02, 0.05])
    found = tag_poses(camera(), pixels[None], np.array([0.03]), np.array([4.0]))
    assert abs(math.degrees(wrap(found.headings_rad[0] - heading))) < 0.1
    assert found.centres_in[0] == pytest.approx(pose.point_in, abs=0.01)
    assert found.sizes_in[0] == pytest.approx(1.2, rel=0.003)
