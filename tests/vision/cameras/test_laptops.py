"""The fakes here behave as OpenCV's source says that its captures do. No real Mac or PC is involved."""

import json
import subprocess
import threading
from types import SimpleNamespace

import av
import cv2
import numpy as np
import pytest

from vision.cameras import CameraError
from vision.cameras.finding import may_be_pi, usb_cameras
from vision.cameras.settings import CameraSettings
from vision.cameras.usb import open_usb


class DirectShow:
    """A new size undoes the format, and `grab` succeeds at once whether or not there is a frame."""

    works = True

    def __init__(self):
        self.is_jpeg = self.is_large = False
        self.grabs = self.retrievals = 0

    def set(self, name, _value):
        if name == cv2.CAP_PROP_FRAME_HEIGHT:
            self.is_jpeg, self.is_large = False, True
        self.is_jpeg |= name == cv2.CAP_PROP_FOURCC

    def grab(self):
        self.grabs += 1
        return True

    def retrieve(self):
        self.retrievals += 1
        if not self.works:
            return False, None
        threading.Event().wait(0.002)
        return True, np.zeros((4, 6, 3), np.uint8)

    def release(self):
        pass


def test_directshow_keeps_its_jpegs_and_is_never_spun(monkeypatch):
    capture = DirectShow()
    monkeypatch.setattr(cv2, "VideoCapture", lambda _, backend, __: backend == cv2.CAP_DSHOW and capture)
    with open_usb(0, CameraSettings(timeout_s=20), "win32") as camera:
        assert (camera.still().pixels.shape, camera.mode) == ((4, 6), "USB camera 0")
    assert (capture.is_jpeg, capture.is_large, capture.grabs) == (True, True, capture.retrievals)

    capture = DirectShow()
    capture.works = False
    with pytest.raises(CameraError, match="let desktop apps use the camera"):
        open_usb(0, CameraSettings(timeout_s=20), "win32")
    assert capture.grabs < 100


def test_a_mac_is_asked_for_permission_from_the_main_thread(monkeypatch):
    asked = []

    def opened(*_):
        capture = DirectShow()
        if not any(asked):
            capture.grab = lambda: False
        asked.append(threading.current_thread() is threading.main_thread())
        return capture

    monkeypatch.setattr(cv2, "VideoCapture", opened)
    with open_usb(0, CameraSettings(timeout_s=20), "darwin") as camera:
        assert camera.still().pixels.shape == (4, 6)


def test_each_system_names_its_cameras_in_opencvs_order(tmp_path, monkeypatch):
    def listed(system):
        return [(each.source, each.name) for each in usb_cameras(system, tmp_path)]

    assert "if there is one" in listed("win32")[0][1]
    devices = [("Desk", "video"), ("Microphone", "audio"), ("Lid", "video")]
    found = [SimpleNamespace(description=name, media_types=[kind]) for name, kind in devices]
    monkeypatch.setattr(av, "enumerate_input_devices", lambda _: found)
    ids = [{"_name": "Lid", "spcamera_unique-id": "EAB7"}, {"_name": "Desk", "spcamera_unique-id": "0x11"}]
    said = SimpleNamespace(stdout=json.dumps({"SPCameraDataType": ids}))
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: said)
    assert listed("win32") == listed("darwin") == [("usb:0", "Desk"), ("usb:1", "Lid")]

    for folder in ("dev/v4l/by-id", "sys/class/video4linux/video2"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "dev/video2").touch()
    (link := tmp_path / "dev/v4l/by-id/usb-046d_C920-video-index0").symlink_to("../../video2")
    assert listed("linux") == [(str(link), "046d C920")]
    (tmp_path / "sys/class/video4linux/video2/name").write_text("HD Pro Webcam: HD Pro W\n")
    assert listed("linux") == [(str(link), "HD Pro Webcam")]


@pytest.mark.parametrize(("model", "is_pi"), [("Raspberry Pi 5 Model B\0", True), ("Apple MacBook", False)])
def test_a_pi_is_known_by_its_model(tmp_path, model, is_pi):
    (tmp_path / "proc/device-tree").mkdir(parents=True)
    (tmp_path / "proc/device-tree/model").write_text(model)
    assert may_be_pi(tmp_path) == is_pi
