"""Presents the simulated hall as a live camera."""

import itertools
import threading
import time
from collections.abc import Callable, Iterator

from vision.cameras import Camera, Frame
from vision.simulator.hall import Hall


class SimulatedCamera(Camera):
    """Photographs a hall at up to `fps` frames a second, until closed.

    `before_frame` is called with each frame's time, on the thread that reads the frames: that is the safe
    place to change the hall. Unpaced, the camera never waits and its clock counts frames from zero, so
    that a test sees the same times however busy the machine is.
    """

    live = True

    def __init__(
        self,
        hall: Hall,
        fps: float = 14.0,
        before_frame: Callable[[float], object] | None = None,
        *,
        paced: bool = True,
    ) -> None:
        self.hall, self.fps, self.before_frame = hall, fps, before_frame
        self._paced = paced
        self._numbers = itertools.count()
        self._closed = threading.Event()

    def frames(self) -> Iterator[Frame]:
        due_s = time.monotonic()
        while not self._closed.wait(max(due_s - time.monotonic(), 0) if self._paced else 0):
            number = next(self._numbers)
            time_s = time.monotonic() if self._paced else number / self.fps
            # A late reader gets the present scene next, never a burst of old ones.
            due_s = max(due_s + 1 / self.fps, time_s + 0.5 / self.fps)
            self.hall.time_s = time_s
            if self.before_frame is not None:
                self.before_frame(time_s)
            yield Frame(self.hall.photograph(), number, time_s)

    def close(self) -> None:
        self._closed.set()
