"""Reads frames from USB cameras and network streams."""

import os
import re
import sys
import threading
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import cv2

from tabletop import InputError
from vision.cameras.camera import Camera, CameraError, Frame
from vision.cameras.captures import grey, open_capture
from vision.cameras.settings import CameraSettings

_SCHEMES = ("http", "https", "rtsp", "rtsps", "rtmp")
_RETRY_S = 0.25
_TIMEOUTS_BEFORE_GIVING_UP = 3


class LiveCapture(Camera):
    """A capture that a thread keeps drained, so that each frame arrived after it was asked for.

    Only that thread touches the capture. However a driver hangs, the caller's wait ends.
    """

    live = True

    def __init__(
        self, connect: Callable[[], cv2.VideoCapture], name: str, cure: str, settings: CameraSettings
    ) -> None:
        self._connect = connect
        self._name, self._cure = name, cure
        self._settings = settings
        self._change = threading.Condition()
        self._closed = threading.Event()
        self._answered: bool | None = None
        self._wanted = False
        self._frame: Frame | None = None
        self._count = 0
        self._due_s = 0.0
        self._thread = threading.Thread(target=self._run, name="camera", daemon=True)
        self._thread.start()
        with self._change:
            self._change.wait_for(lambda: self._answered is not None, self._patience_s)
        if not self._answered:
            self.close()
            raise CameraError(f"{name} gives no pictures. {cure}")

    @property
    def _patience_s(self) -> float:
        return _TIMEOUTS_BEFORE_GIVING_UP * self._settings.timeout_s + 1 / (self._settings.fps or 1000)

    @property
    def lens_position(self) -> float | None:
        return self._settings.lens_position

    def _run(self) -> None:
        while True:
            try:
                capture = self._connect()
                try:
                    self._drain(capture)
                finally:
                    capture.release()
            except cv2.error:
                pass  # Some drivers raise where others return False. Either way, connect again.
            with self._change:
                if not self._answered:
                    self._answered = False
                    self._change.notify_all()
                    return
            if self._closed.wait(_RETRY_S):
                return

    def _drain(self, capture: cv2.VideoCapture) -> None:
        while not self._closed.is_set() and capture.grab():
            time_s = time.monotonic()
            frame = None
            if self._wanted and time_s >= self._due_s:
                decoded, pixels = capture.retrieve()
                frame = Frame(grey(pixels), self._count, time_s) if decoded else None
            with self._change:
                self._answered = True
                if frame and self._wanted:
                    self._frame, self._wanted = frame, False
                    self._count += 1
                    if fps := self._settings.fps:
                        self._due_s = max(self._due_s + 1 / fps, time_s + 0.5 / fps)
                self._change.notify_all()

    def frames(self) -> Iterator[Frame]:
        while True:
            with self._change:
                self._frame, self._wanted = None, True
                self._change.wait_for(lambda: not self._wanted or self._closed.is_set(), self._patience_s)
                frame, self._wanted = self._frame, False
            if self._closed.is_set():
                return
            if frame is None:
                raise CameraError(f"{self._name} has stopped sending pictures. {self._cure}")
            yield frame

    def close(self) -> None:
        if self._closed.is_set():
            return
        self._closed.set()
        with self._change:
            self._change.notify_all()
        self._thread.join(self._settings.timeout_s + 1)


def open_stream(url: str, settings: CameraSettings) -> Camera:
    scheme, _, rest = url.partition("://")
    # Messages reach logs and pages, so they leave out the password and any token in the query.
    shown = f"{scheme}://{re.split('[?#]', rest.rpartition('@')[2])[0]}"
    if scheme.lower() not in _SCHEMES or not rest:
        raise InputError(
            f"{shown} is not a stream's address. Give one such as http://HOST/video or rtsp://HOST."
        )
    timeout_ms = max(1, round(settings.timeout_s * 1000))
    timeouts = (cv2.CAP_PROP_OPEN_TIMEOUT_MSEC, timeout_ms, cv2.CAP_PROP_READ_TIMEOUT_MSEC, timeout_ms)
    return LiveCapture(
        lambda: open_capture(f"{scheme.lower()}://{rest}", cv2.CAP_FFMPEG, timeouts),
        f"The stream at {shown}",
        "Check that the camera is on and on this network, and that this is the address of the video itself.",
        CameraSettings(fps=settings.fps, timeout_s=settings.timeout_s),
    )


def usb_device(number: int, devices: Path = Path("/dev")) -> Path | int:
    """Returns the device of the USB camera with that number, counted from 0."""
    if sys.platform != "linux":
        return number
    # A Pi has a dozen video devices of its own, and a name by id survives being plugged in again.
    cameras = sorted(devices.glob("v4l/by-id/usb-*-video-index0"))
    if cameras and number >= len(cameras):
        raise CameraError(f"There is no usb:{number}. The last USB camera is usb:{len(cameras) - 1}.")
    return cameras[number] if cameras else devices / f"video{number}"


def open_usb(device: Path | int, settings: CameraSettings) -> Camera:
    if isinstance(device, Path):
        if not device.exists():
            raise CameraError(f"There is no USB camera at {device}. Plug it in, or try another socket.")
        if not os.access(device, os.R_OK | os.W_OK):
            raise CameraError(f"This user may not open {device}. Add the user to the group called video.")

    def connect() -> cv2.VideoCapture:
        by_path = isinstance(device, Path)
        capture = open_capture(
            device if isinstance(device, int) else str(device), cv2.CAP_V4L2 if by_path else cv2.CAP_ANY
        )
        # USB 2 carries full-size frames only as JPEGs. The driver answers a huge size with its largest.
        capture.set(cv2.CAP_PROP_FOURCC, int.from_bytes(b"MJPG", "little"))
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, 10_000)
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, 10_000)
        if settings.lens_position is not None:
            capture.set(cv2.CAP_PROP_AUTOFOCUS, 0)
            capture.set(cv2.CAP_PROP_FOCUS, settings.lens_position)
        return capture

    cure = "Close any other program that is using it, and plug it in again."
    return LiveCapture(connect, f"USB camera {device}", cure, settings)
