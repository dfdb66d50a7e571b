"""The demo's battle: models in a simulated hall, which the page learns of only through the camera."""

import math
import multiprocessing
import time
from dataclasses import astuple

import vision
from tabletop import Pose
from vision.cameras import Camera
from vision.lookout import Watch
from vision.simulator import Hall, Optics, SimulatedCamera, sample_fleet

OPTICS = Optics(position_in=(108.0, 60.0, 92.0), tilt_deg=(1.0, -1.0, 0.5), size_px=(2304, 1296))
FLEET = sample_fleet(ships=12, torpedoes=4, tag_size_in=1.75)


def _pose(x_in: float, y_in: float, heading_deg: float) -> Pose:
    return Pose(x_in, y_in, math.radians(heading_deg))


# Two lines converge eastwards, and each has sent destroyers in. Odd tags are British.
STATIONS = {
    3: _pose(158, 88, 106),
    1: _pose(122, 95, 96),
    9: _pose(86, 96, 88),
    5: _pose(52, 80, 122),
    7: _pose(28, 92, 112),
    11: _pose(186, 72, 128),
    4: _pose(138, 31, 74),
    2: _pose(100, 24, 84),
    10: _pose(62, 23, 92),
    6: _pose(170, 42, 48),
    8: _pose(34, 40, 62),
    12: _pose(190, 24, 66),
}
TORPEDO_RUNS = {
    100: _pose(66, 70, 132),
    102: _pose(70, 75, 124),
    101: _pose(160, 50, 312),
    103: _pose(156, 45, 304),
}
RUN_IN = 42.0
TORPEDO_IN_PER_S = 1.0


class DemoBattle:
    """Its floor is gridded from the hall's own origin, so that the chart's poses are also the hall's."""

    def __init__(self) -> None:
        # Shared memory outlives the camera's process, so ships stay where they were put if that restarts.
        self._poses = {tag: multiprocessing.RawArray("d", astuple(pose)) for tag, pose in STATIONS.items()}
        self._launched_s = time.monotonic()

    def watch(self) -> Watch:
        """Calibrates from a picture of the bare floor, as a referee would."""
        hall = _empty_hall()
        survey = vision.calibrate([hall.photograph()], hall.floor(gridded=True, taped_height=True))
        return Watch(self._open_camera, survey.calibration, FLEET, frames_per_second=4)

    def move(self, tag: int, pose: Pose) -> None:
        self._poses[tag][:] = astuple(pose)

    def pose(self, tag: int) -> Pose:
        """Where a ship truly is."""
        return Pose(*self._poses[tag])

    def _open_camera(self) -> Camera:
        hall = _empty_hall()

        def set_out(time_s: float) -> None:
            for tag in self._poses:
                hall.place(tag, self.pose(tag))
            for tag, launch in TORPEDO_RUNS.items():
                # The sides fire by turns, half a run apart.
                run_in = (time_s - self._launched_s) * TORPEDO_IN_PER_S + RUN_IN * (0.2 + tag % 2 / 2)
                hall.place(tag, launch.ahead(run_in % RUN_IN))

        return SimulatedCamera(hall, before_frame=set_out)


def _empty_hall() -> Hall:
    return Hall(OPTICS, FLEET, seed=1)
