"""Tags read when they are in shadow, trimmed close, partly covered, printed small or under glare."""

import math
from collections.abc import Callable
from dataclasses import replace

import click
import numpy as np

from benchmarks.films import surveyed
from benchmarks.peers import opencv
from foretop.commands.tables import print_table
from vision import Rangefinder
from vision.simulator import Cover, Hall, Optics, Shadow, sample_fleet
from vision.simulator.surfaces import SURFACES

OPTICS = Optics((0, 0, 96), (2, -1, 3), size_px=(2304, 1296), sharpening=0.4, noise=3)


def shade(hall: Hall) -> None:
    rng = np.random.default_rng(0)
    for tag, pose in hall.poses.items():
        piece = hall.fleet[tag]
        x, y = piece.tag_pose(pose).point_in + rng.uniform(-0.3, 0.3, 2) * piece.tag_size_in
        hall.shadows.append(Shadow((x, y), rng.uniform(0, math.tau), 3, 0.25, piece.tag_height_in))


def trim(hall: Hall) -> None:
    hall.people.append(Cover((0, 0), 500, height_in=-0.01, reflectance=0.03))
    for tag in hall.poses:
        hall.trim_card(tag, 0.3)


def cover_corners(hall: Hall) -> None:
    for tag in hall.poses:
        hall.cover_corner(tag, 1.8, reflectance=(0.1, 0.5, 0.8)[tag % 3])


def print_small(hall: Hall) -> None:
    hall.tag_scale = 0.886


def dazzle(hall: Hall) -> None:
    hall.troubles = replace(hall.troubles, glare=0.8)


MISHAPS: dict[str, Callable[[Hall], None]] = {
    "Half in shadow": shade,
    "Trimmed close, on a dark sea": trim,
    "A corner covered": cover_corners,
    "Printed at 88.6%": print_small,
    "Under glare": dazzle,
}


def bare_hall(size_px: float, surface: str, seed: int) -> Hall:
    fleet = sample_fleet(24, 12, size_px * (OPTICS.position_in[2] - 2.5) / OPTICS.focal_px)
    return Hall(OPTICS, fleet, surface=surface, seed=seed)


def row(name: str, size_px: int) -> list[object]:
    shown = read = theirs = wrong = 0
    for seed, surface in enumerate(SURFACES):
        hall = bare_hall(size_px, surface, seed)
        rangefinder = Rangefinder(surveyed(hall), hall.fleet)
        hall.scatter(margin=0.06)
        MISHAPS[name](hall)
        picture = hall.photograph()
        found = rangefinder.measure(picture)
        right = sum(at.pose.distance_to(hall.poses[tag]) < 0.5 for tag, at in found.placements.items())
        shown, read, wrong = shown + len(hall.poses), read + right, wrong + len(found.placements) - right
        theirs += len(opencv(tuned=True)(picture) & set(hall.poses))
    return [name, size_px, f"{read / shown:.0%}", wrong, f"{theirs / shown:.0%}"]


@click.command(help=__doc__)
def main() -> None:
    rows = [row(name, size_px) for name in MISHAPS for size_px in (16, 22)]
    print_table("Of 144 tags on four floors", ("Tags", "Pixels", "Read", "Wrong", "Tuned OpenCV"), rows)


if __name__ == "__main__":
    main()
