"""A joint survey of four cameras over 40 by 24 feet, from true corners with a little noise."""

import itertools
from dataclasses import replace

import numpy as np
import pytest

from calibration.calibration_file import calibration_json, decode_calibration
from calibration.checks import span
from calibration.orienting import Bearings, oriented
from calibration.planner import Venue, make_plan
from calibration.solver.joining import Viewpoint, survey_together
from calibration.solver.refitting import refit_hall
from tabletop import Fleet, InputError
from vision.simulator.neighbours import Neighbours

SCENE = Neighbours((480, 288), (2, 2), Fleet(()))
FLOOR = SCENE.floor(gridded=False)


def viewpoints(change=lambda index, hall: None):
    rng, found = np.random.default_rng(1), {}
    for index, camera in enumerate(("main", "b", "c", "d")):
        hall = SCENE.hall(index)
        change(index, hall)
        corners = {tag: hall.corners_px(tag) + rng.normal(0, 0.08, (4, 2)) for tag in hall.anchors}
        found[camera] = Viewpoint(camera.upper(), hall.optics.size_px, corners)
    return found


@pytest.fixture(scope="module")
def surveyed():
    return survey_together(FLOOR, viewpoints()).calibration


def test_spans_across_seams_are_true_and_honest_even_once_turned_and_saved(surveyed):
    reopened = decode_calibration(calibration_json(oriented(surveyed, Bearings(1))), "hall")
    for one, other in itertools.combinations(list(SCENE.anchors)[::3], 2):
        found, true_in = span(reopened, one, other), SCENE.anchors[one].distance_to(SCENE.anchors[other])
        assert abs(found.measured_in - true_in) < min(0.2, 3 * found.sigma_in)
        assert found.sigma_in == pytest.approx(span(surveyed, one, other).sigma_in, rel=0.05)


def test_a_mistyped_tape_is_left_out():
    floor = SCENE.floor(gridded=False, tapes=4)
    slip = replace(floor.tapes[1], length_in=floor.tapes[1].length_in + 12)
    (warning,) = survey_together(
        replace(floor, tapes=(floor.tapes[0], slip, *floor.tapes[2:])), viewpoints()
    ).warnings
    assert warning.startswith(f"Left out the tape from {slip.from_tag} to {slip.to_tag}")


def test_a_camera_that_shares_too_little_is_named():
    seen = viewpoints()
    others = {tag for camera in ("main", "b", "c") for tag in seen[camera].corners_px}
    seen["d"] = replace(
        seen["d"], corners_px={tag: at for tag, at in seen["d"].corners_px.items() if tag not in others}
    )
    with pytest.raises(InputError, match="D must share at least two anchors"):
        survey_together(FLOOR, seen)


def test_an_anchor_kicked_between_two_pictures_is_named():
    with pytest.raises(InputError, match="do not agree on anchor 224"):
        survey_together(
            FLOOR,
            viewpoints(lambda index, hall: index == 1 and hall.move_anchor(224, hall.anchors[224].ahead(2))),
        )


def test_a_saved_hall_fits_after_a_knock_but_not_if_a_camera_slid_while_the_anchors_were_up(surveyed):
    def pictures(change):
        return {camera: (each.size_px, each.corners_px) for camera, each in viewpoints(change).items()}

    def relaid(slid):
        def change(index, hall):
            for tag, pose in hall.anchors.items():
                hall.move_anchor(tag, replace(pose.ahead(2), x_in=pose.ahead(2).x_in + slid * (index == 2)))

        return pictures(change)

    assert (
        "agree at the seams"
        in refit_hall(surveyed, pictures(lambda index, hall: index == 2 and hall.knock(0.5))).finding
    )
    assert "agree at the seams" in refit_hall(surveyed, relaid(0)).finding
    with pytest.raises(InputError, match="apart at a seam"):
        refit_hall(surveyed, relaid(1))


def test_the_planner_puts_three_anchors_in_every_overlap():
    plan = make_plan(Venue(120, 480, 264))
    seen = [
        {tag for tag, pose in plan.hall_anchors.items() if each.camera.sees(pose.point_in, 0, 40)}
        for each in plan.cameras
    ]
    assert len(seen) == 4
    assert sorted(len(one & other) for one, other in itertools.combinations(seen, 2))[2:] >= [3] * 4
    assert "use 4 cameras" in plan.notes[0]
