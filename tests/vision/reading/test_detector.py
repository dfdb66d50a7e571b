import cv2
import numpy as np
import pytest

from calibration.dictionaries import dictionary
from tests.support.halls import surveyed_hall
from vision import detect_tags


def printed(tag, name="DICT_4X4_250", cell_px=10, margin_cells=3.0, ground=255):
    cells = dictionary(name).markerSize + 2
    marker = dictionary(name).generateImageMarker(tag, cells * cell_px)
    card = np.pad(marker, round(margin_cells * cell_px), constant_values=255)
    return np.pad(card, 50 - round(margin_cells * cell_px), constant_values=ground)


@pytest.mark.parametrize("quarters", range(4))
def test_corners_run_clockwise_from_the_tags_top_left_in_pixel_centres(quarters):
    (found,) = detect_tags(np.ascontiguousarray(np.rot90(printed(23), -quarters)))
    square = np.array([[49.5, 49.5], [109.5, 49.5], [109.5, 109.5], [49.5, 109.5]])
    assert found.tag == 23
    assert found.corners_px == pytest.approx(np.roll(square, -quarters, 0), abs=0.05)


@pytest.mark.parametrize(
    "name", ["DICT_5X5_100", "DICT_6X6_1000", "DICT_APRILTAG_36h11", "DICT_ARUCO_ORIGINAL"]
)
def test_other_dictionaries(name):
    assert [found.tag for found in detect_tags(printed(41, name), name)] == [41]


def test_a_thin_margin_on_a_dark_floor_does_not_move_the_corners():
    (found,) = detect_tags(cv2.GaussianBlur(printed(5, margin_cells=0.5, ground=40), (0, 0), 0.8))
    assert found.corners_px[0] == pytest.approx([49.5, 49.5], abs=0.3)


def test_a_tag_with_a_wrong_cell_is_not_corrected_into_another():
    picture = printed(23)
    picture[60:70, 60:70] = 255 - picture[60:70, 60:70]
    assert detect_tags(picture) == []


def test_rendered_tags_are_placed_to_a_tenth_of_a_pixel():
    hall = surveyed_hall().hall
    hall.scatter()
    found = detect_tags(hall.photograph())
    assert [sighting.tag for sighting in found] == sorted([*hall.poses, *hall.anchors])
    assert np.sqrt(np.mean([(s.corners_px - hall.corners_px(s.tag)) ** 2 for s in found])) < 0.1


@pytest.mark.parametrize("grain", [1.0, 2.0, 5.0])
def test_blotches_are_not_tags(grain):
    blotches = cv2.GaussianBlur(np.random.default_rng(0).normal(size=(600, 800)), (0, 0), grain)
    assert detect_tags((128 + 120 * np.tanh(2 * blotches / blotches.std())).astype(np.uint8)) == []


@pytest.mark.parametrize("shape", [(1, 1), (3, 500), (40, 40)])
def test_a_tiny_picture_has_no_tags(shape):
    assert detect_tags(np.zeros(shape, np.uint8)) == []
