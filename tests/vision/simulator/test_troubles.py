"""Each trouble is measured in the pixels, and the tags are checked against the corners claimed for them."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from calibration.dictionaries import tag_cells
from tabletop import InputError, Pose
from vision.simulator import ROUGH, Cover, Hall, Optics, Shadow, SimulatedCamera, Troubles, sample_fleet
from vision.simulator.ground import Swells
from vision.simulator.neighbours import Neighbours

SHIP, ANCHOR = 1, 207
OPTICS = Optics((0, 0, 60), size_px=(960, 540), noise=0, blur_px=(0.7, 0.7))
SQUARE = np.float32([[0, 0], [6, 0], [6, 6], [0, 6]])


def small_hall(optics=OPTICS, tag_scale=1.0, **troubles):
    fleet = sample_fleet(3, 1, tag_size_in=4)
    hall = Hall(optics, fleet, anchor_size_in=4, tag_scale=tag_scale, troubles=Troubles(**troubles))
    hall.place(SHIP, Pose(16, 14, 0.4))
    return hall


def close_hall():
    """Its ship's cells are ten pixels wide."""
    hall = small_hall(replace(OPTICS, position_in=(16, 14, 32)))
    hall.anchors.clear()
    return hall


def light_of(picture):
    return (picture / 255) ** 2.2


def light_at(hall, picture, tag, cells):
    """At (n, 2) points counted in cells from the black square's top left corner."""
    pixel_from_cell = cv2.getPerspectiveTransform(SQUARE, np.float32(hall.corners_px(tag)))
    x, y = cv2.perspectiveTransform(np.float32([cells]), pixel_from_cell)[0].round().astype(int).T
    return light_of(picture[y, x])


def error_px(hall, picture, tag):
    """How far the worst drawn corner is from the claimed one, by fitting a shift, a turn and a scale."""
    corners = hall.corners_px(tag)
    low, high = np.floor(corners.min(0)).astype(int) - 4, np.ceil(corners.max(0)).astype(int) + 5
    fine = [(np.arange(8 * a, 8 * b) + 0.5) / 8 - 0.5 for a, b in zip(low, high, strict=True)]
    cell_from_pixel = cv2.getPerspectiveTransform(np.float32(corners), SQUARE)
    cells = cv2.perspectiveTransform(np.stack(np.meshgrid(*fine), -1), cell_from_pixel)
    column, row = np.moveaxis(np.floor(cells + 1).astype(int).clip(0, 7), -1, 0)
    white = np.pad(tag_cells(hall.dictionary, tag), 1, constant_values=True)[row, column]
    traced = cv2.GaussianBlur(white.reshape(high[1] - low[1], 8, -1, 8).mean((1, 3)), (0, 0), 0.7)
    inside = np.abs(cells[4::8, 4::8] - 3).max(-1) < 3.3
    down, across = np.gradient(traced)
    v, u = np.indices(traced.shape) + (low - corners.mean(0))[::-1, None, None]
    moves = [across, down, u * across + v * down, u * down - v * across]
    softening = cv2.Laplacian(traced, -1)
    terms = np.stack([traced, *moves, softening, np.ones_like(u), u, v, u * traced, v * traced], -1)
    light = light_of(picture[low[1] : high[1], low[0] : high[0]])
    contrast, x, y, scale, turn = np.linalg.lstsq(terms[inside], light[inside], rcond=None)[0][:5]
    return np.abs(x + 1j * y + (scale + 1j * turn) * ((corners - corners.mean(0)) @ (1, 1j))).max() / contrast


@pytest.mark.parametrize(
    "change",
    [
        {"sway_deg": 0.08},
        {"sway_deg": 0.5},
        {"rolling_shutter_px": 5},
        {"uneven_in": 0.5},
        {"sheet_slope": 0.05},
        {"paper_stretch": 0.03},
        {"tag_scale": 0.886},
        {"optics": replace(OPTICS, pixel_aspect=1.02)},
        {"sway_deg": 0.2, "rolling_shutter_px": -3, "uneven_in": 0.15, "flicker": 0.05},
    ],
    ids=" ".join,
)
def test_tags_move_and_are_drawn_at_their_true_corners(change):
    plain, hall = small_hall(), small_hall(**change)
    tags = (SHIP, 201, 206, ANCHOR, 213)
    for hall.time_s in (0.2, 0.9, 86_400.4):
        picture = hall.photograph()
        assert max(error_px(hall, picture, tag) for tag in tags) < 0.07
    assert max(np.abs(hall.corners_px(tag) - plain.corners_px(tag)).max() for tag in tags) > 0.3


def test_the_camera_swings_from_rest_about_once_a_second():
    hall = small_hall(replace(OPTICS, size_px=(320, 180)), sway_deg=0.1)
    assert np.array_equal(hall.photograph(), small_hall(hall.optics).photograph())
    hall.place(SHIP, Pose(0, 0, 0))
    resting, frames = hall.corners_px(SHIP), SimulatedCamera(hall, 10, paced=False).frames()
    shifts = np.array(
        [(hall.corners_px(SHIP) - resting).mean(0) for _ in zip(range(100), frames, strict=False)]
    )
    assert np.abs(shifts).max(0) == pytest.approx(np.radians(0.1) * hall.optics.focal_px, rel=0.05)
    rates_hz = np.abs(np.fft.rfft(shifts, axis=0)).argmax(0) / 10
    assert 0.5 <= rates_hz.min() < rates_hz.max() <= 1.5


def test_true_corners_wait_for_the_next_photograph():
    hall = small_hall(sway_deg=0.1)
    hall.time_s = 0.3
    hall.photograph()
    taken = hall.corners_px(SHIP)
    hall.time_s = 0.6
    assert np.array_equal(hall.corners_px(SHIP), taken)


def test_a_rolling_shutter_slides_rows_sideways():
    resting = small_hall().corners_px(213)
    slid = small_hall(rolling_shutter_px=5).corners_px(213) - resting
    assert slid == pytest.approx(np.outer(resting[:, 1] / 539 - 0.5, (5, 0)), abs=1e-4)


def test_swells_have_the_height_asked_for_and_slopes_to_match():
    swells, points = Swells(2), np.random.default_rng(0).uniform(-2000, 2000, (1000, 2))
    heights = [swells.under(Pose(x, y, 0), 0.15).height_in for x, y in points]
    assert np.sqrt(np.mean(np.square(heights))) == pytest.approx(0.15, rel=0.1)
    here, east, north = (swells.under(Pose(x, y, 0), 0.15) for x, y in ((0, 0), (0.01, 0), (0, 0.01)))
    rises = np.array([east.height_in, north.height_in]) - here.height_in
    assert rises / 0.01 == pytest.approx(here.slope, abs=1e-5)


def test_every_camera_sees_an_anchor_lying_on_the_same_uneven_floor():
    cameras = Neighbours((240, 120), (2, 1), sample_fleet(), seed=5, troubles=Troubles(uneven_in=0.5))
    halls = [cameras.hall(index) for index in (0, 1)]
    shared = halls[0].anchors.keys() & halls[1].anchors.keys()
    assert len(shared) >= 3
    for tag in shared:
        corners = cameras.anchors[tag].floor_from_local((SQUARE - 3) * (1, -1))
        heights = np.array([Swells(5).under(Pose(x, y, 0), 0.5).height_in for x, y in corners])
        # A sheet stays flat, so its corners miss the curved floor by a little.
        for hall in halls:
            assert hall.corners_px(tag) == pytest.approx(hall.optics.project(corners, heights), abs=0.15)


def test_stretched_paper_is_longer_and_no_wider():
    def sides_in(hall, tag):
        corners = hall.optics.on_plane(hall.corners_px(tag))
        return np.linalg.norm(np.diff(corners[:3], axis=0), axis=1)

    hall = small_hall(paper_stretch=0.02)
    assert sides_in(hall, ANCHOR) == pytest.approx([4, 4.08])
    assert sides_in(hall, SHIP) == pytest.approx(sides_in(small_hall(), SHIP))


def test_the_sun_lights_a_fifth_of_the_floor_and_burns_out_paper():
    hall = small_hall(replace(OPTICS, position_in=(0, 0, 150)))
    plain = hall.photograph()
    hall.troubles = Troubles(sun=3)
    sunny = hall.photograph()
    gain = light_of(sunny) / light_of(plain)
    shade, lit = np.median(gain), gain > 1.4
    assert 0.6 < shade < 0.8
    assert lit.mean() == pytest.approx(0.2, abs=0.04)
    assert np.median(gain[lit]) / shade == pytest.approx(3, rel=0.03)
    assert plain.max() < 255 == np.median(sunny[lit & (plain > 200)])
    hall.troubles = Troubles()
    assert np.array_equal(hall.photograph(), plain)


def test_glare_veils_cards_unevenly_and_leaves_the_floor_alone():
    plain, hall = small_hall(), small_hall(glare=1)
    before, after = plain.photograph(), hall.photograph()
    ink = [(0.5, 0.5), (5.5, 0.5), (5.5, 5.5), (0.5, 5.5)]
    veils = np.array([light_at(hall, after, t, ink) - light_at(hall, before, t, ink) for t in hall.anchors])
    assert 0 < veils.min() < 0.06
    assert veils.max() > 0.55
    assert np.ptp(veils, axis=1).max() > 0.2
    assert (before != after).mean() < 0.06


def test_flicker_rolls_bands_through_the_frames():
    plain, hall = light_of(small_hall().photograph()).sum(1), small_hall(flicker=0.1)
    first, second = (light_of(hall.photograph()).sum(1) / plain for hall.time_s in (0, 1 / 6))
    assert (first.min(), first.max()) == pytest.approx((0.9, 1.1), abs=0.01)
    assert np.abs(first - second).max() > 0.1


def test_creep_zooms_and_tilts_the_picture():
    hall = small_hall()
    before = hall.corners_px(206)
    hall.photograph()
    hall.creep(zoom=0.01, sag_deg=0)
    assert hall.corners_px(206) - OPTICS.centre_px == pytest.approx(1.01 * (before - OPTICS.centre_px))
    hall.creep(zoom=0, sag_deg=0.2)
    assert hall.optics.tilt_deg == pytest.approx((0.2, 0, 0))
    assert error_px(hall, hall.photograph(), 206) < 0.07


def test_a_shadow_darkens_the_half_of_a_tag_that_lies_ahead():
    hall = close_hall()
    before = hall.photograph()
    hall.shadows.append(Shadow((16, 14), 0.4, height_in=hall.fleet[SHIP].tag_height_in))
    margin = [(3, -0.5), (-0.5, 2.6), (6.5, 2.6), (-0.5, 3.4), (6.5, 3.4), (3, 6.5)]
    kept = light_at(hall, hall.photograph(), SHIP, margin) / light_at(hall, before, SHIP, margin)
    assert kept == pytest.approx([0.25] * 3 + [1] * 3, abs=0.02)


def test_a_trimmed_card_shows_the_dark_sea_beside_its_thin_margin():
    hall = close_hall()
    hall.people.append(Cover((16, 14), 100, height_in=-0.01, reflectance=0.03))
    beside = [(-0.2, 3), (6.2, 3), (-0.7, 3), (6.7, 3)]
    assert (light_at(hall, hall.photograph(), SHIP, beside) > 0.5).all()
    hall.trim_card(SHIP, 0.4)
    light = light_at(hall, hall.photograph(), SHIP, beside)
    assert light[:2].min() > 0.5
    assert light[2:].max() < 0.06


@pytest.mark.parametrize(("lean_deg", "kept"), [(30, (1, 0.866)), ((0, 30), (0.866, 1))])
def test_a_bent_card_is_foreshortened(lean_deg, kept):
    hall = close_hall()
    hall.bend_card(SHIP, 0)
    flat = hall.corners_px(SHIP)
    hall.bend_card(SHIP, lean_deg)
    spans = np.array([[-1, 1, 1, -1], [-1, -1, 1, 1]])
    bent, level = (np.linalg.norm(spans @ corners, axis=1) for corners in (hall.corners_px(SHIP), flat))
    assert bent / level == pytest.approx(kept, abs=0.01)
    assert error_px(hall, hall.photograph(), SHIP) < 0.07


def test_a_covered_corner_hides_ink_and_margin_and_no_more():
    hall = close_hall()
    before = hall.photograph()
    hall.cover_corner(SHIP, reflectance=0.4)
    after = hall.photograph()
    hidden, clear = [(0.5, 0.5), (1.1, 0.3), (-0.5, -0.5)], [(1.8, 0.5), (0.5, 1.8), (5.5, 5.5)]
    paper = light_at(hall, before, SHIP, hidden)[2]
    assert light_at(hall, after, SHIP, hidden) / paper == pytest.approx(0.4 / 0.85, abs=0.02)
    assert light_at(hall, after, SHIP, clear) == pytest.approx(light_at(hall, before, SHIP, clear), abs=0.005)


def test_redrawn_windows_match_a_fresh_picture_of_a_rough_hall():
    edited, fresh = small_hall(), small_hall()
    edited.troubles = replace(ROUGH, glare=0.3)
    edited.shadows.append(Shadow((0, 0), 1))
    edited.photograph()
    for hall in (edited, fresh):
        hall.troubles, hall.time_s, hall.shadows = replace(ROUGH, glare=0.6), 0.4, [Shadow((-20, 5), 2)]
        hall.place(SHIP, Pose(-20, 5, 1))
    assert np.abs(edited.photograph().astype(int) - fresh.photograph()).max() <= 1


@pytest.mark.parametrize(("trouble", "advice"), [({"sun": 0}, "Use 1"), ({"flicker": 5}, "from 0 to 1")])
def test_impossible_light_is_refused(trouble, advice):
    with pytest.raises(InputError, match=advice):
        Troubles(**trouble)
