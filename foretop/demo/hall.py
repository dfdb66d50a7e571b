"""Holds the demo's simulated hall. The server moves its models, and the camera's process draws them."""

import contextlib
import math
import multiprocessing
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import astuple
from functools import partial

import vision
from tabletop import Fleet, Pose
from vision.cameras import Camera
from vision.lookout import Watch
from vision.simulator import Hall, Hand, Optics, SimulatedCamera, Troubles
from vision.simulator.neighbours import Neighbours, is_near

FRAMES_PER_SECOND = 6.0
_HEIGHT_PER_WIDTH = 0.44
"""How high a wide lens must hang to see the whole of a floor."""
_LEFT_ALONE_S = 3.0
_SLIDE_S = 1.2
_HAND = -1
_TROUBLES = Troubles(uneven_in=0.15, sun=3, sway_deg=0.04)

Script = Iterator[None]
"""What a simulated player does. It yields once for each frame, so that a slow computer slows the player."""


def frames_in(seconds: float) -> range:
    """Returns a number for each frame in that time, counting from 1."""
    return range(1, math.ceil(seconds * FRAMES_PER_SECOND) + 1)


class DemoHall:
    """A simulated hall whose floor is gridded from its own origin, so that the chart's poses are its own."""

    def __init__(
        self,
        fleet: Fleet,
        size_in: tuple[float, float],
        poses: Mapping[int, Pose],
        *,
        playing: bool,
        nodes: Sequence[str] = (),
        paced: bool = True,
    ) -> None:
        self.fleet, self._paced = fleet, paced
        width_in, depth_in = size_in
        self._optics = Optics(
            position_in=(width_in / 2, depth_in / 2, width_in * _HEIGHT_PER_WIDTH),
            tilt_deg=(0.5, -0.5, 0.3),
            size_px=(2304, 1296),
        )
        self._nodes = tuple(nodes)
        self._neighbours = None
        if nodes:
            grid = (2, 2) if len(nodes) == 3 else (len(nodes) + 1, 1)
            self._neighbours = Neighbours(
                size_in, grid, self.fleet, anchor_size_in=width_in / 48, troubles=_TROUBLES
            )
        tags = (_HAND, *(piece.tag for piece in self.fleet))
        self._poses = {tag: multiprocessing.RawArray("d", 3) for tag in tags}
        self._frames = multiprocessing.RawValue("q", 0)
        self._dragged_s: dict[int, float] = {}
        self.playing = playing
        self.spares: set[int] = set()
        """The dowels that the referee has put down. The players leave them until they have been launched."""
        for tag in tags:
            self.put(tag, poses.get(tag))

    def watch(self) -> Watch:
        """Calibrates from a picture of the bare floor, as a referee would."""
        if self._neighbours:
            return Watch(self.open_camera, self._neighbours.survey(self._nodes).calibration, self.fleet)
        hall = self._empty()
        survey = vision.calibrate([hall.photograph()], hall.floor(gridded=True, taped_height=True))
        return Watch(self.open_camera, survey.calibration, self.fleet)

    def open_camera(self, index: int = 0, **_settings: object) -> Camera:
        hall = self._neighbours.hall(index) if self._neighbours else self._empty()
        return SimulatedCamera(
            hall, FRAMES_PER_SECOND, partial(self._set_out, hall, index), paced=self._paced
        )

    def opener(self, index: int) -> Callable[..., Camera]:
        return partial(self.open_camera, index)

    @property
    def frames(self) -> int:
        """How many frames the camera has taken."""
        return int(self._frames.value)

    def play(self, playing: bool) -> None:
        self.playing = playing

    def move(self, tag: int, pose: Pose | None) -> None:
        """Moves a piece for the referee, to whom the players give way. None takes it off the floor."""
        self._dragged_s[tag] = time.monotonic()
        if self.fleet[tag].is_torpedo:
            self.spares.add(tag)
        self.put(tag, pose)

    def is_dragged(self, tag: int) -> bool:
        return time.monotonic() - self._dragged_s.get(tag, -math.inf) < _LEFT_ALONE_S

    def put(self, tag: int, pose: Pose | None) -> None:
        self._poses[tag][:] = astuple(pose) if pose else (math.nan,) * 3

    def pose(self, tag: int) -> Pose | None:
        """Returns where a piece truly is, or None if it is off the floor."""
        place = self._poses[tag][:]
        return None if any(map(math.isnan, place)) else Pose(*place)

    def wait(self, seconds: float) -> Script:
        """Lets time pass, and then waits for as long as the players are paused."""
        for _ in frames_in(seconds):
            yield
        while not self.playing:
            yield

    def slide(self, tag: int, pose_at: Callable[[float], Pose]) -> Script:
        """Moves a piece with a hand at its stern. The referee's drag takes it out of the hand."""
        stern_in, frames = float(self.fleet[tag].outline_in[:, 1].min()), frames_in(_SLIDE_S)
        for frame in frames:
            if self.is_dragged(tag):
                break
            pose = pose_at(frame / len(frames))
            self.put(tag, pose)
            self.put(_HAND, pose.ahead(stern_in - 2.5))
            yield
        self.put(_HAND, None)

    @contextlib.contextmanager
    def running(self, script: Script) -> Iterator[None]:
        """Steps a script on a thread of its own, whenever the camera has taken another frame."""
        stopping = threading.Event()

        def step() -> None:
            frames = 0
            while not stopping.wait(0.25 / FRAMES_PER_SECOND):
                if frames != self.frames:
                    frames = self.frames
                    next(script)

        thread = threading.Thread(target=step, name="demo hands")
        thread.start()
        try:
            yield
        finally:
            stopping.set()
            thread.join()

    def _empty(self) -> Hall:
        return Hall(self._optics, self.fleet, seed=1, troubles=_TROUBLES)

    def _set_out(self, hall: Hall, index: int, _time_s: float) -> None:
        for piece in self.fleet:
            if (pose := self.pose(piece.tag)) and is_near(hall.optics, pose):
                hall.place(piece.tag, pose)
            else:
                hall.remove(piece.tag)
        palm = self.pose(_HAND)
        hall.people[:] = [Hand((palm.x_in, palm.y_in), palm.heading_rad, height_in=2.5)] if palm else []
        if not index:
            self._frames.value += 1
