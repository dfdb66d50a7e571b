import cv2
import numpy as np
import pytest

from calibration.dictionaries import dictionary
from vision.reading.codebook import codebook
from vision.reading.patches import warps_of


def identified(square, name):
    book, low, high = codebook(name), 19.5, 19.5 + len(square)
    picture = cv2.GaussianBlur(np.pad(square, 20, constant_values=255), (0, 0), 1.5)
    corners = np.array([[[low, low], [high, low], [high, high], [low, high]]])
    tags, _, scores = book.identify(picture, warps_of(corners, book.cells))
    return tags[0], scores[0]


@pytest.mark.parametrize("name", ["DICT_4X4_250", "DICT_APRILTAG_36h11", "DICT_ARUCO_ORIGINAL"])
def test_a_square_with_no_code_matches_nothing_and_even_the_darkest_tag_matches_itself(name):
    side = 6 * codebook(name).cells
    darkest = int(codebook(name).patterns.sum((1, 2)).argmin())
    tag, score = identified(dictionary(name).generateImageMarker(darkest, side), name)
    assert tag == darkest
    assert score > 0.6
    assert identified(np.zeros((side, side), np.uint8), name)[1] == 0
