"""Serves `foretop demo --setup`: a simulated hall that is built to whatever the referee plans and lists."""

import contextlib
import threading
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from calibration import read_calibration
from calibration.planner import HallPlan, Venue, make_plan
from foretop.hall_files import HallFiles
from foretop.serving import Server, run_server
from server import Access, Host
from server.setup.plan_choices import read_choices
from server.setup.setup_files import SetupFiles
from tabletop import Fleet, InputError, Units, read_fleet
from vision.cameras import Camera
from vision.simulator import Hall, SimulatedCamera
from vision.simulator.planned_hall import deploy, planned_hall

_FRAMES_PER_SECOND = 5.0
_UNPLANNED = Venue(120, 240, 132)


def _plan(folder: Path) -> HallPlan:
    choices = read_choices(folder)
    return _plan_for(choices.venue or _UNPLANNED, choices.units)


_plan_for = lru_cache(maxsize=1)(make_plan)


def rehearsal_hall(folder: Path) -> Hall:
    """Returns the planned hall with its anchors and fleet down. Once calibrated, a ship is on an anchor."""
    setup_files, plan, units, fleet = SetupFiles.within(folder), _plan(folder), Units.INCHES, Fleet(())
    with contextlib.suppress(InputError):
        units = read_calibration(setup_files.calibration_path).units
    with contextlib.suppress(InputError):
        fleet = read_fleet(setup_files.fleet_path, units)
    hall = planned_hall(plan, fleet, surface_name="wood" if plan.venue.depth_in > 72 else "cloth")
    with contextlib.suppress(InputError):  # those that do not fit stay in their box
        deploy(hall, plan)
    if setup_files.calibration_path.exists() and (
        ship := next((each for each in fleet if each.is_ship), None)
    ):
        hall.place(ship.tag, replace(hall.anchors[min(hall.anchors)], heading_rad=np.pi / 2))
    return hall


def _open_camera(folder: Path, lens_position: float | None) -> Camera:
    plan = _plan(folder)

    def follow_the_plan(_time_s: float) -> None:
        nonlocal plan
        if _plan(folder) is not plan:
            plan, camera.hall = _plan(folder), rehearsal_hall(folder)

    camera = SimulatedCamera(rehearsal_hall(folder), _FRAMES_PER_SECOND, follow_the_plan)
    return camera


def _tape_in(folder: Path, from_tag: int, to_tag: int) -> float:
    anchors = planned_hall(_plan(folder), Fleet(())).anchors
    if not {from_tag, to_tag} <= anchors.keys():
        raise InputError("There is no such anchor in the simulated hall.")
    return round(anchors[from_tag].distance_to(anchors[to_tag]) * 8) / 8


@contextlib.contextmanager
def setup_demo(host: Host, folder: Path) -> Iterator[Server]:
    setup_files = replace(SetupFiles.within(folder), tape_in=partial(_tape_in, folder))
    files = HallFiles(setup_files.calibration_path, setup_files.fleet_path, partial(_open_camera, folder))
    with run_server(host, Access(folder), folder, files.read(), setup_files=setup_files) as running:
        stopping = threading.Event()
        follower = threading.Thread(target=files.follow, args=(running.lookout, lambda _: None, stopping))
        follower.start()
        try:
            yield running
        finally:
            stopping.set()
            follower.join()
