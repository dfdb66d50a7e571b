import queue
import sys
import threading
from itertools import islice
from unittest.mock import create_autospec

import cv2
import numpy as np
import pytest

from tabletop import InputError
from tests.support.streams import mjpeg_stream
from vision.cameras import CameraError, open_camera
from vision.cameras.live import LiveCapture
from vision.cameras.settings import CameraSettings
from vision.cameras.usb import open_usb, usb_device


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    # Its frames are flat, at a grey level of 50 times the number of the connection.
    with mjpeg_stream(lambda number: np.full((48, 64, 3), 50 * number % 256, np.uint8)) as server:
        yield server


def test_a_stream_gives_grey_frames_and_reconnects(server):
    with open_camera(server.url, timeout_s=20) as camera:
        frames = camera.frames()
        first = next(frames)
        assert camera.live
        assert camera.mode == f"the stream at {server.url}"
        assert first.pixels.shape == (48, 64)
        assert first.pixels.mean() == pytest.approx(50, abs=3)
        server.dropped = 1
        later = next(frame for frame in frames if frame.pixels.mean() > 75)
        assert later.time_s > first.time_s
    assert list(frames) == []


def test_a_silent_stream_times_out(server):
    server.silent = True
    with pytest.raises(CameraError, match="gives no pictures"):
        open_camera(server.url, timeout_s=0.2)


def test_a_wrong_address_is_named_without_its_secrets(server):
    with pytest.raises(CameraError, match=r"127\.0\.0\.1:\d+/video2 gives no") as refusal:
        open_camera(server.url.replace("//", "//me:sesame@") + "2?key=sesame")
    assert "sesame" not in str(refusal.value)
    with pytest.raises(InputError, match="not a stream's address"):
        open_camera(server.url.replace("http", "htp"))


class FedCapture:
    """A capture that blocks until the test feeds it a grey level."""

    def __init__(self):
        self.levels, self.waiting = queue.Queue(), threading.Semaphore(0)

    def grab(self):
        self.waiting.release()
        self.level = self.levels.get()
        return self.level is not None

    def retrieve(self):
        return True, np.full((4, 4), self.level, np.uint8)

    def release(self):
        pass


def test_frames_that_nobody_waited_for_are_dropped_and_a_hung_driver_times_out():
    capture = FedCapture()
    for level in range(5):
        capture.levels.put(level)
    with LiveCapture(lambda: capture, "The camera", "", CameraSettings(timeout_s=0.5)) as camera:
        for _ in range(6):
            assert capture.waiting.acquire(timeout=30)
        with pytest.raises(CameraError, match="has stopped sending"):
            next(camera.frames())
        capture.levels.put(None)


def test_a_frame_rate_caps_a_stream(server):
    with open_camera(server.url, fps=10, timeout_s=20) as camera:
        times_s = [frame.time_s for frame in islice(camera.frames(), 4)]
    assert times_s[-1] - times_s[0] >= 0.249


def test_a_usb_camera_is_asked_for_jpegs_at_full_size_and_a_fixed_focus(tmp_path, monkeypatch):
    capture = create_autospec(cv2.VideoCapture, instance=True)
    capture.grab.side_effect = lambda: not threading.Event().wait(0.002)
    capture.retrieve.return_value = True, np.full((4, 6, 3), 9, np.uint8)
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: capture)
    device = tmp_path / "video0"
    with pytest.raises(CameraError, match="no USB camera"):
        open_usb(device, CameraSettings())
    device.touch()
    with open_usb(device, CameraSettings(lens_position=30, timeout_s=20)) as camera:
        assert camera.still().pixels.tolist() == [[9] * 6] * 4
    asked = dict(call.args for call in capture.set.call_args_list)
    assert asked[cv2.CAP_PROP_FOURCC] == int.from_bytes(b"MJPG", "little")
    assert asked[cv2.CAP_PROP_FRAME_WIDTH] > 4096
    assert (asked[cv2.CAP_PROP_AUTOFOCUS], asked[cv2.CAP_PROP_FOCUS]) == (0, 30)
    capture.release.assert_called_once()


def test_usb_cameras_are_counted_apart_from_other_video_devices(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "platform", "linux")
    assert usb_device(0, tmp_path) == tmp_path / "video0"
    (tmp_path / "v4l/by-id").mkdir(parents=True)
    for name in ["usb-A-video-index0", "usb-A-video-index1", "usb-B-video-index0"]:
        (tmp_path / "v4l/by-id" / name).touch()
    assert usb_device(1, tmp_path).name == "usb-B-video-index0"
    with pytest.raises(CameraError, match="last USB camera is usb:1"):
        usb_device(2, tmp_path)
