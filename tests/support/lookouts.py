"""A small hall, and cameras and lookouts that misbehave to order."""

import functools
import itertools
import math
import os
import sys
import time
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

import vision
from tabletop import Placement, Pose
from tabletop.files.overhead_pictures import stamped
from tabletop.geometry.interceptions import Verdict
from tabletop.geometry.motion import Path as Track
from tabletop.geometry.paths import LikelyPaths
from tabletop.geometry.verdicts import Place, PlaceChange
from vision.cameras import Camera, CameraError, Frame, open_camera, pi_device
from vision.simulator import Cover, Hall, Optics, sample_fleet
from vision.tracking import Arrival, Interception, Move
from vision.tracking.reports import Snapshot

FLEET = sample_fleet(ships=3, torpedoes=1, tag_size_in=2.0)
POSES = {1: Pose(-20, 0, 0), 2: Pose(10, 0, math.pi / 2), 3: Pose(25, 10, 1), 100: Pose(-5, -10, 2)}
PATIENCE_S = float(os.environ.get("FORETOP_PATIENCE_S", 90))
FLOOR_JPEG = stamped(
    cv2.imencode(".jpg", np.full((300, 400), 200, np.uint8))[1].tobytes(), (-50, -50, 150, 100)
)
"""An overhead picture of a bare, pale floor."""


def bare_hall():
    return Hall(Optics(position_in=(0, 0, 50), size_px=(1152, 648)), FLEET, anchor_size_in=4)


@functools.cache
def small_hall():
    """Its calibration, a picture of every piece, and one with a hat over ship 2."""
    hall = bare_hall()
    survey = vision.calibrate([hall.photograph()], hall.floor(gridded=True, taped_height=True))
    for tag, pose in POSES.items():
        hall.place(tag, pose)
    everything = hall.photograph()
    hall.people.append(Cover((10, 0), height_in=6))
    return survey.calibration, everything, hall.photograph()


@functools.cache
def attack():
    """Pictures to order: a torpedo that is aimed at ship 1 and then run through her, and other troubles."""
    hall, aimed = bare_hall(), Pose(-13, -5, -math.pi / 2)
    for tag, pose in (POSES | {100: aimed}).items():
        hall.place(tag, pose)
    pictures = {"aimed": hall.photograph()}
    hall.place(100, aimed.ahead(12))
    pictures["struck"] = hall.photograph()
    hall.people.append(Cover((10, 0), height_in=6))
    pictures["covered"] = hall.photograph()
    hall.people.clear()
    hall.knock(1.0)
    pictures["knocked"] = hall.photograph()
    hall.knock(1.0)
    hall.anchors.clear()
    return pictures | {"adrift": hall.photograph()}


def run_past(x_in=5):
    """The tracker's events as torpedo 100 runs north along a line. Ship 1 lies across it from -10 to 10."""
    hull, start, end = Pose(0, 0, math.pi / 2), Pose(x_in, -7, 0), Pose(x_in, 5, 0)
    change = PlaceChange(100, None, Place(start), Place(end), LikelyPaths(Track.direct(start, end)))
    calibration, pixels, _ = small_hall()
    picture = Snapshot(np.array(pixels), (0, 0), calibration.camera)
    return (
        Arrival(1, placed(1, hull), 0),
        Arrival(100, placed(100, start), 0, start=placed(100, Pose(40, 40, 0))),
        moved(100, start, end),
        Interception(Verdict.HIT, 100, 1, (x_in, -1.5), -1.5, 0.1, change, Place(hull), picture=picture),
    )


def placed(tag, pose):
    return Placement(tag, pose, np.eye(2) * 0.002)


def moved(tag, start, end):
    return Move(
        tag, placed(tag, start), placed(tag, end), 0, 1, LikelyPaths(Track.direct(start, end), seen=True)
    )


def pi_camera_on_a_laptop():
    """Call it in the camera's own process."""
    sys.modules["picamera2"] = None
    pi_device.may_be_pi = lambda: False
    return open_camera("pi")


def amend_reports(switch):
    """Gives a function that sets the problems and the health in a running hub's reports from then on."""
    lookout = switch.live._own
    pass_on, wanted = lookout._pass_on, {"problems": (), "health": {}}

    def amended(watch, update, heard_s):
        if report := update.report:
            health = replace(report.health, **wanted["health"])
            update = replace(update, report=replace(report, problems=wanted["problems"], health=health))
        pass_on(watch, update, heard_s)

    lookout._pass_on = amended
    return lambda *problems, **health: wanted.update(problems=problems, health=health)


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
            time.sleep(0.07)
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
