"""`foretop serve` under a simulated camera, in a hall where a test can make anything happen.

As a program, this is that server. The scene is kept in a file, so it outlasts the server.
"""

import pickle
import sys
from dataclasses import dataclass, field
from functools import partial
from types import SimpleNamespace

import vision
from calibration import write_calibration
from rules import rule_set
from tabletop import Fleet, Units, fleet_csv
from tabletop.files.saving import save
from vision.cameras import CameraError
from vision.simulator import Hall, Optics, SimulatedCamera

FLEET = Fleet(rule_set("sampson").sample().setup.pieces)
OPTICS = Optics(position_in=(120, 66, 106), tilt_deg=(0.5, -0.5, 0.3), size_px=(2304, 1296))


@dataclass
class Scene:
    poses: dict = field(default_factory=dict)
    lifts_in: dict = field(default_factory=dict)
    people: list = field(default_factory=list)
    knock_deg: float = 0.0
    light: float = 1.0
    unplugged: bool = False


class Clubhouse:
    def __init__(self, folder):
        self.folder, self.data, self.scene = folder, folder / "data", Scene()
        hall = Hall(OPTICS, FLEET, seed=1)
        self.data.mkdir()
        survey = vision.calibrate([hall.photograph()], hall.floor(gridded=True, taped_height=True))
        write_calibration(survey.calibration, self.data / "calibration.json")
        (self.data / "fleet.csv").write_text(fleet_csv(FLEET, Units.INCHES))
        self.change()

    def change(self, **changes):
        vars(self.scene).update(changes)
        save(self.folder / "scene", pickle.dumps(self.scene))

    def lay(self, poses):
        """None takes a piece away."""
        self.change(poses=self.scene.poses | poses)


def open_camera(folder, *_, **__):
    hall, knocked_deg = Hall(OPTICS, FLEET, seed=1), 0.0

    def set_out(_time_s):
        nonlocal knocked_deg
        scene = pickle.loads((folder / "scene").read_bytes())
        if scene.unplugged:
            raise CameraError("The camera is unplugged.")
        for tag, pose in scene.poses.items():
            hall.place(tag, pose, scene.lifts_in.get(tag, 0.0)) if pose else hall.remove(tag)
        hall.people[:], hall.light = scene.people, scene.light
        if scene.knock_deg != knocked_deg:
            hall.knock(scene.knock_deg - knocked_deg)
            knocked_deg = scene.knock_deg

    return SimulatedCamera(hall, 6, set_out)


if __name__ == "__main__":
    from foretop.commands import serve
    from server import app
    from tests.support import clubhouse

    # The camera's own process must be able to import whatever opens the camera.
    serve.camera_opener = lambda data, *_: partial(clubhouse.open_camera, data.parent)
    app.secrets = SimpleNamespace(token_hex=lambda: "club night")  # the seed of the dice
    serve.serve([*sys.argv[2:], "--camera", "pi"])
