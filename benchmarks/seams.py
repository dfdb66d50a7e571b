"""Errors of ranges between ships under different cameras, against the simulator's truth.

Four cameras cover 40 by 24 feet. Each seed has its own survey, from three tapes that are off by 1/16 inch.
"""

import itertools
import math

import click
import numpy as np

from foretop.commands.tables import print_table
from tabletop import Pose, range_between
from vision.simulator import sample_fleet
from vision.simulator.neighbours import Neighbours
from vision.tracking.sources.node_reader import NodeReader
from vision.tracking.sources.several_cameras import SeveralCameras
from vision.tracking.tracker import FloorTracker

_SIZE_IN, _FRAMES, _FPS = (480, 288), 12, 10


def row(seed: int) -> list[object]:
    fleet, rng = sample_fleet(24, 0, 2.0), np.random.default_rng(seed)
    scene = Neighbours(_SIZE_IN, (2, 2), fleet, seed=seed)
    calibration = scene.survey(["b", "c", "d"], gridded=False).calibration
    spots = itertools.product((40, 125, 205, 243, 355, 440), (40, 110, 168, 250))
    poses = {p.tag: Pose(*spot, rng.uniform(0, math.tau)) for p, spot in zip(fleet, spots, strict=True)}
    posts = [
        (name, scene.hall(n), NodeReader(own, fleet))
        for n, (name, own) in enumerate(calibration.cameras.items())
    ]
    source, tracker = SeveralCameras(calibration, fleet), FloorTracker(fleet)
    for frame in range(_FRAMES):
        for name, hall, node_reader in posts:
            scene.set_out(hall, poses)
            source.hear(name, node_reader.look(hall.photograph(), frame / _FPS), frame / _FPS)
        source.look(frame / _FPS)
        found = tracker.step(source, frame, frame / _FPS).pieces

    def part(tag: int) -> tuple[bool, bool]:
        return poses[tag].x_in > _SIZE_IN[0] / 2, poses[tag].y_in > _SIZE_IN[1] / 2

    pairs = [(a, b) for a, b in itertools.combinations(found, 2) if part(a) != part(b)]
    lines = [range_between(found[a].placement, found[b].placement) for a, b in pairs]
    errors = [abs(line.range_in - poses[line.from_tag].distance_to(poses[line.to_tag])) for line in lines]
    figures = np.percentile(errors, 95), max(errors), np.median([line.sigma_in for line in lines])
    return [seed, f"{len(found)} of {len(fleet)}", *(f"{figure:.2f}" for figure in figures)]


@click.command(help=__doc__)
@click.option("--seeds", default=4, show_default=True)
def main(seeds: int) -> None:
    headings = ("Seed", "Ships", "95th percentile", "Worst", "Median sigma")
    print_table("Errors in inches", headings, [row(seed) for seed in range(seeds)])


if __name__ == "__main__":
    main()
