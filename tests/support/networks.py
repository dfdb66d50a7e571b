"""A hall under several cameras: stepped by hand with no network, or with a real broker and node processes.

As a program, this is `foretop camera` looking at a simulated hall.
"""

import contextlib
import functools
import pickle
import subprocess
import sys
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

from calibration import write_calibration
from foretop.hall_files import HallFiles
from foretop.serving import run_server
from server import Access, Host
from server.setup.setup_files import SetupFiles
from tabletop import Fleet
from tabletop.files.saving import save
from tests.support.lookouts import PATIENCE_S
from tests.support.programs import require
from tests.support.routes import signed_in
from vision.simulator import SimulatedCamera, sample_fleet
from vision.simulator.neighbours import Neighbours
from vision.tracking.sources.node_reader import NodeReader, Sightings
from vision.tracking.sources.several_cameras import SeveralCameras
from vision.tracking.tracker import FloorTracker

FLEET = sample_fleet(ships=24, torpedoes=2, tag_size_in=2.0)
FPS = 10


@functools.cache
def two_cameras():
    """They meet at x = 120, and both see from about 100 to 140."""
    hall = Neighbours((240, 72), (2, 1), FLEET, size_px=(1536, 864), anchor_size_in=5)
    return hall, hall.survey(["east"]).calibration


class Rehearsal:
    """Each camera's frame is taken a little after the one before, as unsynchronised cameras' are."""

    def __init__(self, poses, stated=()):
        """`stated` are pieces as the referee believes them to be."""
        self.scene, calibration = two_cameras()
        fleet = Fleet(tuple({piece.tag: piece for piece in (*FLEET, *stated)}.values()))
        self.halls = {name: self.scene.hall(index) for index, name in enumerate(calibration.cameras)}
        self.node_readers = {name: NodeReader(each, fleet) for name, each in calibration.cameras.items()}
        self.source, self.tracker = SeveralCameras(calibration, fleet), FloorTracker(fleet)
        self.poses, self.lifts_in, self.time_s, self.events, self.reports = dict(poses), {}, 0.0, [], []
        self.post = lambda name, news: [(name, news)]
        self.wait(1.5)
        self.events, self.reports = [], []

    def frame(self, change=lambda: None):
        for name, hall in self.halls.items():
            self.time_s += 1 / FPS / len(self.halls)
            change()
            hall.time_s = self.time_s
            self.scene.set_out(hall, self.poses, self.lifts_in)
            news = Sightings.model_validate_json(
                self.node_readers[name].look(hall.photograph(), self.time_s).model_dump_json()
            )
            for each in self.post(name, news):
                self.source.hear(*each, self.time_s)
            self.source.look(self.time_s)
            self.reports.append(self.tracker.step(self.source, 0, self.time_s))
            self.events += self.reports[-1].events

    def wait(self, seconds):
        for _ in range(round(seconds * FPS)):
            self.frame()

    def slide(self, tag, distance_in, seconds):
        start, began_s = self.poses[tag], self.time_s
        while self.time_s < began_s + seconds:
            self.frame(
                lambda: self.poses.update(
                    {tag: start.ahead(distance_in * min((self.time_s - began_s) / seconds, 1))}
                )
            )

    def of(self, kind):
        return [event for event in self.events if isinstance(event, kind)]

    def places(self, tag):
        return [report.pieces[tag] for report in self.reports]


def open_hall_camera(folder, index, *_, **__):
    scene = pickle.loads((folder / "scene").read_bytes())
    hall = scene.hall(index)
    return SimulatedCamera(
        hall, 6, lambda _: scene.set_out(hall, pickle.loads((folder / "poses").read_bytes()))
    )


class Venue:
    def __init__(self, folder, scene, running):
        self.folder, self.scene, self.server, self.hub = folder, scene, running, running.lookout.live
        self.referee, self.processes, self.events = signed_in(running.app), {}, []
        self.hub.subscribe(lambda _, report: self.events.extend(report.events))
        self.poses = {}

    def lay(self, poses):
        self.poses |= poses
        save(self.folder / "poses", pickle.dumps(self.poses))

    def start(self, index):
        options = [
            "--server",
            self.server.host.local_origin,
            "--name",
            f"Pi {index}",
            "--data",
            self.folder / str(index),
        ]
        command = [sys.executable, "-m", __name__, self.folder, index, *options]
        self.processes[index] = subprocess.Popen(list(map(str, command)), cwd=Path(__file__).parents[2])

    def kill(self, index):
        process = self.processes.pop(index)
        process.kill()
        process.wait()

    def until(self, condition):
        deadline_s = time.monotonic() + PATIENCE_S
        while not (found := condition()):
            assert time.monotonic() < deadline_s, f"it never came to that: {self.hub.cameras()}"
            time.sleep(0.1)
        return found

    def pair_all(self):
        """Returns their ids, in the order of the scene's cameras."""
        for index in range(1, len(self.scene.optics)):
            self.start(index)
        self.until(lambda: len(self.referee.get("/api/nodes").json["knocking"]) == len(self.processes))
        knocking = sorted(self.referee.get("/api/nodes").json["knocking"], key=lambda each: each["name"])
        for each in knocking:
            assert (
                self.referee.put(f"/api/nodes/{each['id']}", json={"name": each["name"]}).status_code == 200
            )
        return [each["id"] for each in knocking]

    def measure_with(self, calibration):
        write_calibration(calibration, self.folder / "calibration.json")
        self.hub.assign(
            replace(self.hub.outlook.watch, calibration=calibration, fleet=self.scene.fleet, wanting=())
        )

    @property
    def state(self):
        return self.referee.get("/api/state").json

    def faults(self):
        return [each["name"] for each in self.state["cameras"] if each["fault"] or not each["surveyed"]]

    def place(self, tag):
        return next((each for each in self.state["pieces"] if each["tag"] == tag), None)

    def rests_at(self, tag, pose):
        at = self.place(tag)
        return at and at["state"] == "resting" and abs(at["x"] - pose.x_in) + abs(at["y"] - pose.y_in) < 0.5


@contextlib.contextmanager
def venue(folder, scene):
    require("mosquitto", "/usr/sbin/mosquitto")
    save(folder / "scene", pickle.dumps(scene))
    save(folder / "poses", pickle.dumps({}))
    setup_files = SetupFiles.within(folder)
    files = HallFiles(setup_files, partial(open_hall_camera, folder, 0))
    with (
        Host("127.0.0.1", 0) as host,
        run_server(host, Access(folder), folder, files.read(), setup_files=setup_files) as running,
    ):
        made = Venue(folder, scene, running)
        made.files = files
        try:
            yield made
        finally:
            for index in list(made.processes):
                made.kill(index)


if __name__ == "__main__":
    from foretop.commands import camera
    from tests.support import networks

    # The camera's own process must be able to import whatever opens the camera.
    camera.open_node_camera = partial(networks.open_hall_camera, Path(sys.argv[1]), int(sys.argv[2]))
    camera.camera(sys.argv[3:])
