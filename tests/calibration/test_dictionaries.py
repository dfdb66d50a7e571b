import cv2
import numpy as np
import pytest

from calibration.dictionaries import dictionary, dictionary_name, tag_cells, tag_count
from tabletop import InputError


@pytest.mark.parametrize("name", ["DICT_4X4_250", "4x4_250", " dict_4x4_250 ", "4×4 250"])
def test_names_are_forgiving(name):
    assert dictionary_name(name) == "DICT_4X4_250"
    assert tag_count(name) == 250


def test_no_dictionary_is_smaller_than_four_by_four():
    assert min(dictionary(name).markerSize for name in dir(cv2.aruco) if name.startswith("DICT_")) == 4
    with pytest.raises(InputError, match="no tag dictionary"):
        dictionary("3x3_50")


def test_an_unknown_name_gets_a_suggestion():
    with pytest.raises(InputError, match="Did you mean DICT_4X4_250"):
        dictionary("4x4_2500")


@pytest.mark.parametrize(
    ("name", "tag"), [("4x4_250", 0), ("4x4_250", 249), ("6x6_50", 9), ("apriltag_36h11", 12)]
)
def test_opencv_reads_the_cells_the_right_way_up(name, tag):
    picture = np.pad(np.kron(tag_cells(name, tag), np.full((10, 10), 255, np.uint8)), 20, constant_values=255)
    corners, tags, _ = cv2.aruco.ArucoDetector(dictionary(name)).detectMarkers(picture)
    assert tags.ravel().tolist() == [tag]
    assert corners[0].reshape(4, 2)[0] == pytest.approx([20, 20], abs=1.5)


@pytest.mark.parametrize("tag", [-1, 50])
def test_a_tag_beyond_the_dictionary_is_refused(tag):
    with pytest.raises(InputError, match="from 0 to 49"):
        tag_cells("4x4_50", tag)
