"""Reads frames from OpenCV's live captures, and opens network streams."""

import threading
import time
from collections.abc import Callable, Iterator

import cv2

from tabletop import InputError
from vision.cameras.addresses import SCHEMES, without_secrets
from vision.cameras.camera import Camera, CameraError, Frame
from vision.cameras.captures import grey, open_capture
from vision.cameras.settings import CameraSettings

_RETRY_S = 0.25
_LONGEST_NAME = 80
_AFTER_BAD_FRAME_S, _MOST_BAD_FRAMES = 0.02, 25
_TIMEOUTS_BEFORE_GIVING_UP = 3


class LiveCapture(Camera):
    """A capture that a thread keeps drained, so that each frame arrived after it was asked for.

    Only that thread touches the capture. However a driver hangs, the caller's wait ends.
    """

    live = True

    def __init__(
        self,
        connect: Callable[[], cv2.VideoCapture],
        name: str,
        cure: str,
        settings: CameraSettings,
        *,
        mode: str | None = None,
        grab_waits: bool = True,
    ) -> None:
        """Unless `grab_waits`, the capture's `grab` returns at once, and `retrieve` waits for the frame."""
        self._connect, self._mode, self._grab_waits = connect, mode, grab_waits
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
    def mode(self) -> str | None:
        return self._mode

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
        bad_frames = 0
        while bad_frames < _MOST_BAD_FRAMES and not self._closed.is_set() and capture.grab():
            time_s, frame = time.monotonic(), None
            is_due = self._wanted and time_s >= self._due_s
            if is_due or not self._grab_waits:
                decoded, pixels = capture.retrieve()
                if not decoded:
                    bad_frames += 1
                    self._closed.wait(_AFTER_BAD_FRAME_S)
                    continue
                bad_frames = 0
                if not self._grab_waits:
                    time_s = time.monotonic()
                    is_due = self._wanted and time_s >= self._due_s
                frame = Frame(grey(pixels), self._count, time_s) if is_due else None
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
    shown = without_secrets(url)
    if scheme.lower() not in SCHEMES or not rest:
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
        mode=f"the stream at {shown[:_LONGEST_NAME]}",
    )
