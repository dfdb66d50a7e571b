"""Rendered pixels go in, and the simulator's truth must come out."""

import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

from tabletop import Fleet, InputError, Pose
from tabletop.geometry.poses import wrap
from tests.support.halls import OPTICS, surveyed_hall
from vision import Rangefinder, calibrate
from vision.simulator import Cover, sample_fleet
from vision.simulator.surfaces import SURFACES

TWELVE_PIXELS_IN = 12 * (OPTICS.position_in[2] - 3) / OPTICS.focal_px


def measure(scene, fleet=None):
    return Rangefinder(scene.calibration, fleet or scene.fleet).measure(scene.hall.photograph())


@pytest.mark.parametrize("surface", SURFACES)
def test_twelve_pixel_tags_are_read_on_every_floor(surface):
    scene = surveyed_hall(sample_fleet(30, 20, TWELVE_PIXELS_IN), surface=surface)
    shown = [piece.tag for piece in scene.fleet][5:-5]
    scene.hall.scatter(shown)
    found = measure(scene)
    assert list(found.placements) == shown
    for tag, placement in found.placements.items():
        assert placement.pose.distance_to(scene.truth(tag)) < min(0.25, 4 * placement.sigma_in)
        assert abs(wrap(placement.pose.heading_rad - scene.truth(tag).heading_rad)) < math.radians(1.5)
    errors = [r.range_in - scene.truth(r.from_tag).distance_to(scene.truth(r.to_tag)) for r in found.ranges()]
    assert len(errors) == 25 * 24 / 2
    assert np.percentile(np.abs(errors), 95) < 0.2


def test_a_tilted_camera_reads_mixed_sizes_in_dim_light():
    sizes = (1.8, 2.2, 3.0, 4.5)
    fleet = Fleet(tuple(replace(p, tag_size_in=sizes[p.tag % 4]) for p in sample_fleet(16, 4)))
    scene = surveyed_hall(fleet, replace(OPTICS, tilt_deg=(18, 0, 5)), surface="carpet")
    scene.hall.scatter(margin=0.15)
    scene.hall.light = 0.3
    found = measure(scene)
    assert len(found.placements) == 20
    assert max(p.pose.distance_to(scene.truth(tag)) for tag, p in found.placements.items()) < 0.3


def test_a_strangers_tag_is_never_taken_for_one_of_ours():
    everything = sample_fleet(60, 60, TWELVE_PIXELS_IN)
    scene = surveyed_hall(everything)
    scene.hall.scatter([piece.tag for piece in everything][::2], gap_in=0.2)
    assert measure(scene, Fleet(everything.pieces[1::2])).placements == {}


def test_a_tag_of_the_wrong_size_is_not_the_piece():
    scene = surveyed_hall(sample_fleet(2, 0, 3.0))
    scene.hall.scatter()
    first, second = scene.fleet
    assert list(measure(scene, Fleet((first, replace(second, tag_size_in=2.0)))).placements) == [first.tag]


@pytest.mark.parametrize("covered_in", [0.4, 0.7, 1.0, 1.4])
def test_a_partly_covered_tag_is_right_or_unread(covered_in):
    scene = surveyed_hall(sample_fleet(0, 40, 1.8))
    scene.hall.scatter(gap_in=4)
    for piece in scene.fleet:
        edge = piece.tag_pose(scene.hall.poses[piece.tag]).floor_from_local([2.9 - covered_in, 0.3])
        scene.hall.people.append(Cover(tuple(edge), 2.0, 0.35, reflectance=(0.03, 0.4, 0.8)[piece.tag % 3]))
    found = measure(scene)
    assert found.duplicates == ()
    assert all(p.pose.distance_to(scene.truth(tag)) < 0.3 for tag, p in found.placements.items())


def test_a_tag_on_the_floor_twice_is_named_and_not_placed():
    scene = surveyed_hall()
    scene.hall.place(1, Pose(-20, 15, 1))
    scene.hall.place(2, Pose(20, 15, 1))
    scene.hall.twins.append((1, Pose(20, -15, 2)))
    found = measure(scene)
    assert (list(found.placements), found.duplicates) == ([2], (1,))


def test_a_picture_of_another_size_is_refused():
    scene = surveyed_hall()
    with pytest.raises(InputError, match=r"still\.jpg is 1080 × 1920.*made at 1920 × 1080"):
        Rangefinder(scene.calibration, scene.fleet).measure(
            cv2.transpose(scene.hall.photograph()), "still.jpg"
        )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"tag": 203}, "is an anchor's"),
        ({"tag": 250}, "ends at 249"),
        ({"tag_height_in": 100}, "tag_height is"),
    ],
)
def test_a_fleet_that_cannot_be_on_this_floor_is_refused(change, message):
    scene = surveyed_hall()
    with pytest.raises(InputError, match=f"Warspite.*{message}"):
        Rangefinder(scene.calibration, Fleet((replace(scene.fleet[1], **change),)))


def test_an_anchor_on_the_floor_twice_stops_a_calibration():
    scene = surveyed_hall()
    scene.hall.twins.append((204, Pose(20, 20, 0)))
    with pytest.raises(InputError, match="anchor 204 twice"):
        calibrate([scene.hall.photograph()], scene.floor)


def test_a_sheet_rendered_curled_is_named():
    scene = surveyed_hall()
    scene.hall.curl_anchor(203)
    (warning,) = calibrate([scene.hall.photograph()], scene.floor).warnings
    assert "Anchor 203 is curled" in warning
