"""The camera's process: it measures frames and reports them until the server hangs up."""

import contextlib
import ctypes
import os
import queue
import signal
import sys
import threading
import time
from dataclasses import replace
from multiprocessing.connection import Connection

from tabletop import InputError
from tabletop.arrays import Array
from vision.cameras import Camera, CameraError, Frame
from vision.lookout.measuring import Measurer
from vision.lookout.messages import Fault, Picture, Report, View, Watch
from vision.lookout.pictures import Darkroom

CLOSING_S = 2.0
"""How long the camera is given to close."""
_REST_SHARE = 0.5
"""Rest for at least this share of the time that measuring took, which leaves the server room to answer."""
_PR_SET_PDEATHSIG = 1


def keep_watch(watch: Watch, earlier: Report | None, orders: Connection, reports: Connection) -> None:
    """The process's whole life. It ends when the camera fails, so that the next one starts afresh."""
    # Ctrl-C reaches the whole process group, and the server decides when to stop.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "linux":
        # The listening thread cannot help if a driver hangs while holding the interpreter's lock.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    with contextlib.suppress(BrokenPipeError, _HungUpError):
        try:
            post = _Post(watch, earlier, orders, reports)
            with watch.open_camera() as camera:
                post.watch(camera)
        except (CameraError, InputError) as error:
            reports.send(Fault(str(error)))


class _HungUpError(Exception):
    """The server has closed its end of the pipe."""


class _Post:
    def __init__(self, watch: Watch, earlier: Report | None, orders: Connection, reports: Connection) -> None:
        self._watch = watch
        self._reports = reports
        self._wanted: queue.SimpleQueue[View | None] = queue.SimpleQueue()
        threading.Thread(target=self._listen, args=(orders,), daemon=True).start()
        self._darkroom = Darkroom(watch.calibration)
        self._measurer = None
        if watch.calibration is not None and watch.fleet is not None:
            self._measurer = Measurer(watch.calibration, watch.fleet, earlier)

    def watch(self, camera: Camera) -> None:
        kept, recorded_from_s = None, None
        due_s = time.monotonic()
        for frame in camera.frames():
            if not camera.live:
                # A recording plays at its own speed, or slower, and counts as happening now.
                if recorded_from_s is None:
                    recorded_from_s = time.monotonic() - frame.time_s
                kept = frame.pixels.copy()
                self._rest(kept, until_s=recorded_from_s + frame.time_s)
                frame = replace(frame, time_s=time.monotonic())
            started_s = time.monotonic()
            self._reports.send(self._measure(frame, camera.mode))
            now_s = time.monotonic()
            due_s = max(due_s + 1 / self._watch.frames_per_second, now_s + (now_s - started_s) * _REST_SHARE)
            self._rest(frame.pixels, until_s=due_s)
        while True:
            self._reports.send(Fault("The recording has ended. Start Foretop again to replay it."))
            self._rest(kept, until_s=time.monotonic() + 1)

    def _measure(self, frame: Frame, mode: str | None) -> Report | Fault:
        if self._measurer is None or self._watch.calibration is None:
            return Report(frame.time_s)
        calibrated_mode = self._watch.calibration.camera_mode
        if mode and calibrated_mode and mode != calibrated_mode:
            return Fault(
                f"The camera is set to {mode}, but was calibrated at {calibrated_mode}. "
                "Set it back, or calibrate again."
            )
        try:
            return self._measurer.update(frame)
        except InputError as error:
            # The camera itself works, and the referee needs its pictures to calibrate again.
            return Fault(str(error))

    def _rest(self, pixels: Array | None, until_s: float) -> None:
        """Waits, answering requests for pictures. Past the time, it still answers one."""
        with contextlib.suppress(queue.Empty):
            while True:
                view = self._wanted.get(timeout=max(until_s - time.monotonic(), 0))
                if view is None:
                    raise _HungUpError
                jpeg = None if pixels is None else self._darkroom.develop(pixels, view)
                self._reports.send(Picture(view, jpeg))
                if time.monotonic() >= until_s:
                    return

    def _listen(self, orders: Connection) -> None:
        with contextlib.suppress(EOFError, OSError):
            while True:
                self._wanted.put(orders.recv())
        self._wanted.put(None)
        time.sleep(CLOSING_S)
        os._exit(0)
