"""Turning a calibration, and reopening it on another night."""

import math
from dataclasses import replace

import numpy as np
import pytest

from calibration.checks import span
from calibration.expected_error import expected_error
from calibration.orienting import Bearings, as_before, oriented, reframed
from calibration.solver.refitting import refit
from tabletop import InputError, Pose
from tests.support.halls import OPTICS, surveyed_hall
from vision.reading.detector import detect_tags
from vision.simulator import Hall, sample_fleet

PIXELS = np.array([[100.0, 100], [1800, 950], [960, 540]])


def corners(hall):
    return {sighting.tag: sighting.corners_px for sighting in detect_tags(hall.photograph())}


@pytest.mark.parametrize("degrees", [0, 37, 90, 178, 180, 182, 270])
def test_a_new_frame_moves_points_and_changes_no_error(degrees):
    before, origin = surveyed_hall().calibration, Pose(12, -30, math.radians(degrees))
    after = reframed(before, origin)
    assert after.camera.on_plane(PIXELS, 4) == pytest.approx(
        origin.local_from_floor(before.camera.on_plane(PIXELS, 4))
    )
    assert expected_error(after, (3, 2)).by_spot_in == pytest.approx(
        expected_error(before, (3, 2)).by_spot_in, rel=0.02
    )
    assert as_before(after, before).camera.on_plane(PIXELS) == pytest.approx(before.camera.on_plane(PIXELS))


@pytest.mark.parametrize(("quarters", "towards"), [(0, (0, -1)), (1, (1, 0)), (2, (0, 1)), (3, (-1, 0))])
def test_north_is_the_chosen_side_of_the_picture(quarters, towards):
    turned = oriented(reframed(surveyed_hall().calibration, Pose(5, 5, 1)), Bearings(quarters))
    start, end = turned.camera.on_plane(PIXELS[2] + np.array([(0, 0), towards]) * 100)
    assert (end - start) / math.dist(start, end) == pytest.approx([0, 1], abs=0.02)
    assert np.min([anchor.pose.point_in for anchor in turned.anchors], axis=0) == pytest.approx(
        [0, 0], abs=1e-6
    )


def test_the_grid_is_squared_to_two_anchors():
    poses = {a.tag: a.pose for a in oriented(surveyed_hall().calibration, Bearings(0, (214, 210))).anchors}
    assert (*poses[214].point_in, poses[210].y_in) == pytest.approx((0, 0, 0), abs=1e-6)
    assert poses[210].x_in < 0 < poses[200].y_in


def test_a_hall_fits_after_a_knock_that_is_allowed_for():
    surveyed = surveyed_hall()
    surveyed.hall.knock(1.5)
    surveyed.hall.move_anchor(207, Pose(10, 20, 1))
    fitted = refit(surveyed.calibration, OPTICS.size_px, corners(surveyed.hall))
    assert "camera has shifted" in fitted.finding
    for anchor in fitted.calibration.anchors:
        assert anchor.pose.distance_to(surveyed.hall.anchors[anchor.tag]) < 0.2


@pytest.mark.parametrize(
    ("change", "fits"),
    [({}, True), ({"position_in": (0, 0, 84.5)}, False), ({"tilt_deg": (3, -2.5, 2)}, False)],
    ids=["unmoved", "raised", "tilted"],
)
def test_with_anchors_laid_afresh_a_hall_fits_only_if_the_camera_is_as_it_was(change, fits):
    saved, hall = surveyed_hall().calibration, Hall(replace(OPTICS, **change), sample_fleet(0, 0), seed=5)
    if fits:
        found = span(refit(saved, OPTICS.size_px, corners(hall)).calibration, 200, 214)
        assert found.agrees_with(hall.anchors[200].distance_to(hall.anchors[214]))
        assert not found.agrees_with(found.measured_in + 0.75)
    else:
        with pytest.raises(InputError, match="no longer fits"):
            refit(saved, OPTICS.size_px, corners(hall))


def test_a_hall_cannot_be_checked_without_its_anchors_or_at_another_size():
    saved = surveyed_hall().calibration
    with pytest.raises(InputError, match="Too few"):
        refit(saved, OPTICS.size_px, {})
    with pytest.raises(InputError, match="now gives 640 × 360"):
        refit(saved, (640, 360), {})
