"""A small hall, and cameras and lookouts that misbehave to order."""

import functools
import itertools
import math
import os
import time
from dataclasses import dataclass
from pathlib import Path

import vision
from tabletop import Pose
from vision.cameras import Camera, CameraError, Frame
from vision.simulator import Hall, Optics, sample_fleet

FLEET = sample_fleet(ships=3, torpedoes=1, tag_size_in=2.0)
POSES = {1: Pose(-20, 0, 0), 2: Pose(10, 0, math.pi / 2), 3: Pose(25, 10, 1), 100: Pose(-5, -10, 2)}
PATIENCE_S = 90


@functools.cache
def small_hall():
    """Its calibration, a picture of every piece, and one without ship 2."""
    hall = Hall(Optics(position_in=(0, 0, 50), size_px=(1152, 648)), FLEET, anchor_size_in=4)
    survey = vision.calibrate([hall.photograph()], hall.floor(gridded=True, taped_height=True))
    for tag, pose in POSES.items():
        hall.place(tag, pose)
    everything = hall.photograph()
    hall.remove(2)
    return survey.calibration, everything, hall.photograph()


def eventually(condition):
    """The condition's first true value. The limit is only there so that a failure ends."""
    deadline = time.monotonic() + PATIENCE_S
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return value


def is_running(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    # An orphan that has ended stays listed until somebody collects it.
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0] != "Z"
    except OSError:
        return True


@dataclass
class Script:
    """Opens a camera that shows whichever picture, or does whichever mischief, was last ordered."""

    folder: Path
    pictures: dict
    mode: str | None = None

    def order(self, word):
        (self.folder / "draft").write_text(word)
        (self.folder / "draft").replace(self.folder / "order")

    @property
    def pids(self):
        """Of each process that has opened the camera."""
        path = self.folder / "pids"
        return [int(pid) for pid in path.read_text().split()] if path.exists() else []

    def __call__(self):
        with (self.folder / "pids").open("a") as file:
            file.write(f"{os.getpid()}\n")
        return ScriptedCamera(self)


class ScriptedCamera(Camera):
    live = True

    def __init__(self, script):
        self._script = script

    @property
    def mode(self):
        return self._script.mode

    def frames(self):
        for number in itertools.count():
            order = (self._script.folder / "order").read_text()
            if order == "hang":
                (self._script.folder / "hung").touch()
                time.sleep(600)
            if order == "crash":
                os._exit(3)
            if order == "unplug":
                raise CameraError("The camera is unplugged. Plug it in.")
            yield Frame(self._script.pictures[order], number, time.monotonic())

    def close(self):
        (self._script.folder / "closed").touch()


@dataclass
class Recording(Camera):
    pictures: list
    live = False

    def frames(self):
        return (Frame(pixels, number, number / 20) for number, pixels in enumerate(self.pictures))

    def close(self):
        pass
