"""The pixels are checked against the truth that the hall claims for them."""

import cv2
import numpy as np
import pytest

from calibration.dictionaries import tag_cells
from tabletop import Pose
from vision.simulator import Cover, Hall, Hand, Optics, Person, sample_fleet
from vision.simulator.surfaces import SURFACES

SHIP = 1


def small_hall(optics=None, **options):
    optics = Optics((0, 0, 60), size_px=(960, 540), **(optics or {}))
    return Hall(optics, sample_fleet(3, 1, tag_size_in=3), anchor_size_in=4, **options)


def read(picture):
    """OpenCV's corners for each sighting, as (tag, corners) pairs."""
    parameters = cv2.aruco.DetectorParameters()
    parameters.minMarkerDistanceRate = 0.05
    detector = cv2.aruco.ArucoDetector(cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_4X4_250), parameters)
    corners, tags, _ = detector.detectMarkers(picture)
    return (
        []
        if tags is None
        else [(int(t), c.reshape(4, 2)) for t, c in zip(tags.ravel(), corners, strict=True)]
    )


def tags_in(picture):
    return [tag for tag, _ in read(picture)]


def offset_px(hall, picture, tag, pose, size_in, height_in):
    """How far a drawn tag lies from one traced through 64 points in each pixel, by least squares."""
    corners = hall.corners_px(tag)
    low, high = np.floor(corners.min(0)).astype(int) - 5, np.ceil(corners.max(0)).astype(int) + 6
    fine = [(np.arange(8 * a, 8 * b) + 0.5) / 8 - 0.5 for a, b in zip(low, high, strict=True)]
    local = pose.local_from_floor(hall.optics.on_plane(np.stack(np.meshgrid(*fine), -1), height_in))
    column, row = np.moveaxis(np.floor(local * (1, -1) / size_in * 6 + 4).astype(int), -1, 0)
    white = np.pad(tag_cells(hall.dictionary, tag), 1, constant_values=True)[
        row.clip(0, 7), column.clip(0, 7)
    ]
    traced = white.reshape(high[1] - low[1], 8, -1, 8).mean((1, 3))
    traced = cv2.GaussianBlur(traced, (0, 0), hall.optics.blur_px[0])
    inside = np.abs(local[4::8, 4::8]).max(-1) < size_in * 0.52
    down, across = np.gradient(traced)
    v, u = np.indices(traced.shape)
    terms = np.stack([traced, across, down, np.ones_like(u), u, v, u * traced, v * traced], -1)
    light = (picture[low[1] : high[1], low[0] : high[0]] / 255) ** 2.2
    fit = np.linalg.lstsq(terms[inside], light[inside], rcond=None)[0]
    return np.hypot(*fit[1:3]) / np.ptp(light[inside])


@pytest.mark.parametrize("tilt_deg", [(0, 0, 0), (18, -7, 25)])
def test_tags_are_drawn_within_a_fiftieth_of_a_pixel(tilt_deg):
    hall = small_hall({"tilt_deg": tilt_deg, "noise": 0, "blur_px": (0.7, 0.7)}, lean_deg=0)
    hall.scatter(margin=0.2)
    picture = hall.photograph()
    tags = [(tag, hall.anchors[tag], 4, 0) for tag in (207, 210, 214)]
    tags += [(p.tag, p.tag_pose(hall.poses[p.tag]), p.tag_size_in, p.tag_height_in) for p in hall.fleet]
    assert max(offset_px(hall, picture, *tag) for tag in tags) < 0.02


@pytest.mark.parametrize("surface", SURFACES)
def test_opencv_finds_the_anchors_at_their_true_corners(surface):
    hall = small_hall(surface=surface)
    found = [(tag, corners) for tag, corners in read(hall.photograph()) if tag in hall.anchors]
    assert len(found) >= 13
    assert np.median([np.abs(corners - hall.corners_px(tag)).max() for tag, corners in found]) < 1.5


def test_redrawn_windows_match_a_fresh_picture():
    edited, fresh = (small_hall({"noise": 0, "sharpening": 1}) for _ in range(2))
    edited.scatter()
    edited.people.append(Person((10, -10), reach_in=(0, 15)))
    edited.photograph()
    for hall in (edited, fresh):
        for tag in list(hall.poses):
            hall.remove(tag)
        hall.place(SHIP, Pose(-68, 12, 1), lift_in=2)
        hall.move_anchor(207, Pose(5, 5, 2))
        hall.remove_anchor(200)
        hall.people = [Hand((20, -10))]
    assert np.abs(edited.photograph().astype(int) - fresh.photograph()).max() <= 1


def test_noise_is_seeded_and_fresh_in_every_frame():
    hall = small_hall(seed=3)
    first, second = hall.photograph(), hall.photograph()
    assert np.array_equal(first, small_hall(seed=3).photograph())
    assert not np.array_equal(first, small_hall(seed=4).photograph())
    assert (first.astype(int) - second).std() == pytest.approx(2 * np.sqrt(2), rel=0.05)


def test_a_quarter_of_the_light_is_about_half_as_bright():
    hall = small_hall()
    bright = hall.photograph().mean()
    hall.light = 0.25
    assert hall.photograph().mean() / bright == pytest.approx(0.53, abs=0.01)


@pytest.mark.parametrize(
    "occluder", [Cover((10, 10), 4, 8), Hand((9.7, 9.7), 0, 7), Person((10, -15), reach_in=(9.7, 9.7))]
)
def test_occluders_hide_a_tag_until_they_go(occluder):
    hall = small_hall()
    hall.place(SHIP, Pose(10, 10, 0.4))
    hall.people.append(occluder)
    assert SHIP not in tags_in(hall.photograph())
    hall.people.clear()
    assert SHIP in tags_in(hall.photograph())


def test_a_lifted_tag_seems_further_from_the_camera_s_foot():
    hall = small_hall()
    hall.place(SHIP, Pose(40, 15, 0.4), lift_in=5)
    seen = dict(read(hall.photograph()))[SHIP].mean(0)
    assert hall.optics.on_plane(seen, 5) == pytest.approx(np.array([40, 15]) * 55 / 50, abs=0.15)


def test_a_twin_is_seen_as_well():
    hall = small_hall()
    hall.place(SHIP, Pose(15, 15, 0.4))
    hall.twins += [(SHIP, Pose(-15, 15, 2)), (207, Pose(-15, -15, 1))]
    seen = tags_in(hall.photograph())
    assert (seen.count(SHIP), seen.count(207)) == (2, 2)


def test_spoilt_anchors_are_drawn_where_their_true_corners_go():
    hall = small_hall()
    flat = hall.corners_px(208)
    hall.print_scale = 0.94
    assert np.ptp(hall.corners_px(208), axis=0) == pytest.approx(0.94 * np.ptp(flat, axis=0), rel=1e-3)
    hall.print_scale = 1
    hall.curl_anchor(208, 0.3)
    moved = np.hypot(*(hall.corners_px(208) - flat).T)
    assert moved[[1, 2]].min() > 1
    assert moved[[0, 3]].max() == 0
    off = dict(read(hall.photograph()))[208] - hall.corners_px(208)
    assert np.abs(off.mean(0)).max() < 0.4


def test_a_knock_moves_the_whole_picture():
    hall = small_hall()
    before = dict(read(hall.photograph()))[207]
    hall.knock(1.5)
    after = dict(read(hall.photograph()))[207]
    assert np.hypot(*(after - before).mean(0)) > 8
    assert np.abs(after - hall.corners_px(207)).max() < 2


def test_a_moving_piece_smears_along_its_way_until_it_stops():
    hall = small_hall({"noise": 0}, shutter=0.5)
    hall.place(SHIP, Pose(14, 15, 0))
    hall.photograph()
    hall.place(SHIP, Pose(15.5, 15, 0))
    (left, top), _, (right, bottom), _ = hall.corners_px(SHIP).round().astype(int)
    moving, still = (hall.photograph()[top:bottom, left:right].astype(float) for _ in range(2))
    kept = [np.abs(np.diff(moving, axis=a)).max() / np.abs(np.diff(still, axis=a)).max() for a in (0, 1)]
    assert kept[1] < 0.6 < kept[0]


def test_sharpening_overshoots():
    plain, sharpened = (small_hall({"noise": 0, "sharpening": s}).photograph() for s in (0, 1))
    assert sharpened.max() > plain.max() + 10
