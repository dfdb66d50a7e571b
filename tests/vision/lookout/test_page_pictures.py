from dataclasses import replace

import cv2
import numpy as np
import pytest

from tests.support.lookouts import small_hall
from vision.lookout import PictureKind
from vision.lookout.messages import CloseUp
from vision.lookout.page_pictures import PictureMaker, floor_bounds_in


def decode(jpeg):
    return cv2.imdecode(np.frombuffer(jpeg, np.uint8), cv2.IMREAD_GRAYSCALE)


@pytest.mark.parametrize("spot_in", [(0, 0), (-45, 22), (48, -20)])
def test_the_floor_view_puts_a_spot_where_the_chart_would(spot_in):
    calibration = small_hall()[0]
    u, v = calibration.camera.project(np.array(spot_in))
    down, across = np.indices((648, 1152))
    frame = (250 * np.exp(-((across - u) ** 2 + (down - v) ** 2) / 30)).astype(np.uint8)

    overhead = decode(PictureMaker(calibration).make_jpeg(frame, PictureKind.FLOOR))

    west, south, east, north = floor_bounds_in(calibration)
    row, column = (np.argwhere(overhead > 100).mean(0) + 0.5) / overhead.shape
    assert (west + column * (east - west), north - row * (north - south)) == pytest.approx(spot_in, abs=0.03)


def test_a_close_up_follows_a_knocked_camera():
    calibration = small_hall()[0]
    knocked = replace(calibration.camera, parameters=calibration.camera.parameters + 0.05 * np.eye(14)[0])
    u, v = knocked.project(np.array([22, 11]))
    down, across = np.indices((648, 1152))
    frame = (250 * np.exp(-((across - u) ** 2 + (down - v) ** 2) / 30)).astype(np.uint8)
    maker = PictureMaker(calibration)
    maker.aim(knocked)

    picture = decode(maker.make_jpeg(frame, CloseUp(20, 10, reach_in=5)))

    row, column = (np.argwhere(picture > 100).mean(0) + 0.5) / picture.shape
    assert (15 + 10 * column, 15 - 10 * row) == pytest.approx((22, 11), abs=0.05)
    assert maker.make_jpeg(frame[:100], CloseUp(20, 10, reach_in=5)) is None


def test_a_large_frame_is_reduced_for_a_phone_unless_it_is_wanted_whole():
    frame, maker = np.zeros((2592, 4608), np.uint8), PictureMaker(None)
    assert decode(maker.make_jpeg(frame, PictureKind.CAMERA)).shape == (1296, 2304)
    assert decode(maker.make_jpeg(frame, PictureKind.FULL)).shape == frame.shape
