"""Simulates one floor under several cameras."""

import itertools
import math
from collections.abc import Mapping, Sequence

import numpy as np

from calibration.anchor_advice import next_tape
from calibration.calibration import OWN_CAMERA
from calibration.floor import FIRST_ANCHOR, Anchor, Floor, Tape
from calibration.solver.joining import JointSurvey, Viewpoint, survey_together
from tabletop import Fleet, Pose
from vision.reading.detector import detect_tags
from vision.simulator.hall import Hall
from vision.simulator.optics import Optics
from vision.simulator.troubles import NO_TROUBLES, Troubles

_HEIGHT_PER_WIDTH, _HEIGHT_PER_DEPTH = 0.5, 0.88
"""How high a wide lens must hang to see its own part of a floor, and some of its neighbours'."""


def is_near(optics: Optics, pose: Pose) -> bool:
    """Says whether anything at a pose could show in the picture."""
    return bool(optics.sees(pose.point_in[None], 0, -optics.size_px[0] / 12))


class Neighbours:
    """Columns and rows of cameras, each a little off, over a floor from (0, 0) with anchors along the seams.

    It is cheap to make and to pickle. `hall` gives each camera its own picture of the same anchors.
    """

    def __init__(
        self,
        size_in: tuple[float, float],
        grid: tuple[int, int],
        fleet: Fleet,
        *,
        size_px: tuple[int, int] = (2304, 1296),
        anchor_size_in: float = 6.0,
        seed: int = 0,
        troubles: Troubles = NO_TROUBLES,
    ) -> None:
        self.fleet, self._seed, self._anchor_size_in = fleet, seed, anchor_size_in
        self.troubles = troubles
        """Of every hall made from now on. They share one floor's shape and one sun, and sway apart."""
        rng, part_in = np.random.default_rng(seed), np.divide(size_in, grid)
        turned = part_in[1] > part_in[0]
        height_in = max(np.sort(part_in)[::-1] * (_HEIGHT_PER_WIDTH, _HEIGHT_PER_DEPTH))
        self.optics = [
            Optics(
                position_in=(
                    (column + 0.5) * part_in[0],
                    (row + 0.5) * part_in[1],
                    height_in * rng.uniform(0.99, 1.02),
                ),
                tilt_deg=(
                    rng.uniform(-0.8, 0.8),
                    rng.uniform(-0.8, 0.8),
                    rng.uniform(-0.8, 0.8) + 180 * (column % 2) + 90 * turned,
                ),
                size_px=size_px,
                focal_px=Optics(size_px=size_px).focal_px * rng.uniform(0.99, 1.01),
            )
            for row, column in itertools.product(range(grid[1]), range(grid[0]))
        ]
        xs, ys = (
            np.linspace(anchor_size_in, length_in - anchor_size_in, count * steps + 1)
            for length_in, count, steps in zip(size_in, grid, (3, 2), strict=True)
        )
        self.anchors = {
            FIRST_ANCHOR + index: Pose(
                x + rng.uniform(-1, 1), y + rng.uniform(-1, 1), rng.uniform(0, math.tau)
            )
            for index, (y, x) in enumerate(itertools.product(ys[::-1].tolist(), xs.tolist()))
        }

    def hall(self, index: int) -> Hall:
        hall = Hall(
            self.optics[index],
            self.fleet,
            seed=self._seed,
            anchor_size_in=self._anchor_size_in,
            troubles=self.troubles,
        )
        hall.anchors = {tag: pose for tag, pose in self.anchors.items() if is_near(hall.optics, pose)}
        return hall

    def set_out(
        self, hall: Hall, poses: Mapping[int, Pose | None], lifts_in: Mapping[int, float] | None = None
    ) -> None:
        """Places the pieces in one camera's hall, leaving out those that are not near its picture."""
        for tag, pose in poses.items():
            if pose and is_near(hall.optics, pose):
                hall.place(tag, pose, (lifts_in or {}).get(tag, 0.0))
            else:
                hall.remove(tag)

    def floor(self, *, gridded: bool, tapes: int = 3) -> Floor:
        """Returns the floor file as typed, off by 1/16 inch. A grid gives the four corner anchors' places."""
        rng, pairs = np.random.default_rng([self._seed, 1]), list[tuple[int, int]]()
        while len(pairs) < tapes and (
            pair := next_tape({tag: pose.point_in for tag, pose in self.anchors.items()}, pairs)
        ):
            pairs.append(pair)
        corners = {tag for pair in pairs[:2] for tag in pair} if gridded else set()

        def taped(length_in: float) -> float:
            return length_in + rng.normal(0, 1 / 16)

        return Floor(
            anchors=tuple(
                Anchor(
                    tag,
                    self._anchor_size_in,
                    (taped(pose.x_in), taped(pose.y_in)) if tag in corners else None,
                )
                for tag, pose in self.anchors.items()
            ),
            tapes=tuple(Tape(a, b, taped(self.anchors[a].distance_to(self.anchors[b]))) for a, b in pairs),
            camera_model="pi3-wide",
            source="the simulated floor",
        )

    def viewpoints(self, nodes: Sequence[str]) -> dict[str, Viewpoint]:
        """Returns what each camera sees of the bare floor. The first is the server's own."""
        return {
            camera: Viewpoint(
                f"Camera {index + 1}",
                self.optics[index].size_px,
                {each.tag: each.corners_px for each in detect_tags(self.hall(index).photograph())},
            )
            for index, camera in enumerate((OWN_CAMERA, *nodes))
        }

    def survey(self, nodes: Sequence[str], *, gridded: bool = True) -> JointSurvey:
        return survey_together(self.floor(gridded=gridded), self.viewpoints(nodes))
