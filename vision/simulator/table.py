"""A simulated table, 5 ft by 3½ ft, and pictures of it from a phone that is held somewhere else each time."""

import io
import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from PIL import Image

from calibration import Floor
from calibration.floor import Anchor, Tape
from tabletop import Fleet, Piece, Pose
from tabletop.arrays import Array
from vision.pictures import Photograph
from vision.simulator.hall import Hall
from vision.simulator.optics import Optics

PLACES = [(0, 0), (28, 0), (56, 0), (56, 19), (56, 38), (28, 38), (0, 38), (0, 19)]
"""Of the anchors, from 200. The hall's frame is the calibration's."""
ANCHOR_IN = 3.0
SHIPS = tuple(
    Piece(f"Ship {tag}", "destroyer", tag, 1.0, 1 + tag % 3 / 2, 6.0, 1.0, 2.5, 6.0, ("Red", "Blue")[tag % 2])
    for tag in range(1, 7)
)
FLEET = Fleet((*SHIPS, Piece("Torpedo 1", "torpedo", 100, 1.0, 0.1, 5.0, 0.25, 1.5, 0.0, "Blue")))


def phone(
    at_in: tuple[float, float, float] = (28, -12, 50),
    towards_in: tuple[float, float] = (28, 17),
    *,
    size_px: tuple[int, int] = (2688, 2016),
    focal: float = 0.73,
    roll_deg: float = 0.0,
    **more: Any,
) -> Optics:
    """A phone to the south of where it points. `focal` is a share of the picture's width."""
    east, north, down = towards_in[0] - at_in[0], towards_in[1] - at_in[1], at_in[2]
    tilt = (
        math.degrees(math.atan2(math.hypot(east, north), down)),
        roll_deg,
        -math.degrees(math.atan2(east, north)),
    )
    lens: dict[str, Any] = {"radial": (0.02, 0.01), "blur_px": (0.7, 1.0), "vignetting": 0.15} | more
    return Optics(at_in, tilt, size_px, focal * size_px[0], **lens)


@dataclass
class Table:
    hall: Hall
    floor: Floor
    rng: np.random.Generator

    def pixels(self, optics: Optics | None = None) -> Array:
        """By default, the whole table from a new place."""
        x, y, z = self.rng.uniform((20, -14, 50), (36, -4, 58)).tolist()
        self.hall.move_camera(optics or phone((x, y, z), roll_deg=self.rng.normal(0, 2)))
        return self.hall.photograph()

    def photograph(self, optics: Optics | None = None) -> Photograph:
        return Photograph(self.pixels(optics))

    def jpeg(self, optics: Optics | None = None) -> bytes:
        file = io.BytesIO()
        Image.fromarray(self.pixels(optics)).save(file, "JPEG", quality=90)
        return file.getvalue()

    def scatter(self) -> None:
        """Stands the ships on the table, well apart."""
        spots = self.rng.permutation([(x, y) for x in (10, 22, 34, 46) for y in (9, 19, 29)])
        for ship, (x, y) in zip((each for each in self.hall.fleet if each.is_ship), spots, strict=False):
            east, north, heading = self.rng.uniform((-1, -1, 0), (1, 1, math.tau)).tolist()
            self.hall.place(ship.tag, Pose(x + east, y + north, heading))


def table(seed: int = 0, fleet: Fleet = FLEET, **more: Any) -> Table:
    """Returns a table whose anchors are laid and taped, with no piece on it yet."""
    rng, hall = np.random.default_rng(seed), Hall(phone(), fleet, seed=seed, anchor_size_in=ANCHOR_IN, **more)
    hall.anchors = {200 + n: Pose(x, y, rng.uniform(0, math.tau)) for n, (x, y) in enumerate(PLACES)}
    tapes = tuple(
        Tape(one, other, hall.anchors[one].distance_to(hall.anchors[other]) + rng.normal(0, 1 / 32))
        for one, other in ((200, 202), (200, 204))
    )
    return Table(hall, Floor(tuple(Anchor(tag, ANCHOR_IN) for tag in hall.anchors), tapes), rng)
