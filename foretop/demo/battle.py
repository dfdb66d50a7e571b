"""The demo's battle: models in a simulated hall, which the page learns of only through the camera."""

import math
import multiprocessing
import time
from dataclasses import astuple
from functools import partial

import vision
from foretop.demo.players import ATTACKS, Players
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
FRAMES_PER_SECOND = 10.0
_LEFT_ALONE_S = 20.0
"""How long the players keep their hands off a ship that the referee has dragged."""


class DemoBattle:
    """Its floor is gridded from the hall's own origin, so that the chart's poses are also the hall's."""

    def __init__(self, *, playing: bool = True) -> None:
        # Shared memory outlives the camera's process, so pieces stay where they were put if that restarts.
        self._poses = {piece.tag: multiprocessing.RawArray("d", 3) for piece in FLEET}
        self._dragged_s = {tag: multiprocessing.RawValue("d", -math.inf) for tag in self._poses}
        self._playing = multiprocessing.RawValue("b", playing)
        for tag, pose in STATIONS.items():
            self.put(tag, pose)
        for attack in ATTACKS:
            self.put(attack.torpedo, attack.start(FLEET[attack.first_target], STATIONS[attack.first_target]))

    def watch(self) -> Watch:
        """Calibrates from a picture of the bare floor, as a referee would."""
        hall = _empty_hall()
        survey = vision.calibrate([hall.photograph()], hall.floor(gridded=True, taped_height=True))
        return Watch(self.open_camera, survey.calibration, FLEET)

    @property
    def playing(self) -> bool:
        return bool(self._playing.value)

    def play(self, playing: bool) -> None:
        self._playing.value = playing

    def move(self, tag: int, pose: Pose) -> None:
        """The referee's drag, to which the players give way."""
        self._dragged_s[tag].value = time.monotonic()
        self.put(tag, pose)

    def is_dragged(self, tag: int) -> bool:
        return tag in self._dragged_s and time.monotonic() - self._dragged_s[tag].value < _LEFT_ALONE_S

    def put(self, tag: int, pose: Pose | None) -> None:
        self._poses[tag][:] = astuple(pose) if pose else (math.nan,) * 3

    def pose(self, tag: int) -> Pose | None:
        """Where a piece truly is, or None if it is off the floor."""
        x_in, y_in, heading_rad = self._poses[tag][:]
        return None if math.isnan(x_in) else Pose(x_in, y_in, heading_rad)

    def open_camera(self, *, paced: bool = True) -> Camera:
        hall = _empty_hall()
        return SimulatedCamera(
            hall, FRAMES_PER_SECOND, partial(Players(FLEET, self).set_out, hall), paced=paced
        )


def _empty_hall() -> Hall:
    return Hall(OPTICS, FLEET, seed=1)
