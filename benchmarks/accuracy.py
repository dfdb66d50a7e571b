"""Errors of places, headings and ranges against the simulator's truth, and whether the sigmas are honest.

Each hall is calibrated afresh for each seed, from one picture and tapes that are off by 1/16 inch. Masts
are typed with a ruler's error of 1/32 inch, and the lens is up to 2% off its maker's figure. A rough
hall is uneven, sunlit and swaying, and its lens and mount creep between the survey and the measuring.
"""

import math
from dataclasses import replace

import click
import numpy as np

from foretop.commands.tables import print_table
from tabletop import Fleet
from tabletop.geometry.poses import wrap
from vision import Rangefinder, calibrate
from vision.simulator import ROUGH, Hall, Optics, Troubles, sample_fleet

# The camera's height and tilt, the floor, the tags' size, and whether the anchors are on a taped grid.
HALLS = {
    "10 ft ceiling, 3 tapes": (118, 2, "wood", 1.25, False),
    "8 ft ceiling, grid": (96, 2, "tiles", 1.25, True),
    "9 ft pole at 20°, 3 tapes": (108, 20, "carpet", 1.75, False),
    "14 ft ceiling, 3 tapes": (168, 3, "wood", 1.0, False),
}


def row(name: str, seeds: int, rough: bool) -> list[object]:
    height_in, tilt_deg, surface, size_in, gridded = HALLS[name]
    fleet = sample_fleet(24, 8, size_in)
    places, headings, ranges, sigmas = [], [], [], []
    for seed in range(seeds):
        rng = np.random.default_rng(seed)
        optics = Optics(
            (0, 0, height_in), (tilt_deg, 1, 3), focal_px=1964 * rng.uniform(0.98, 1.02), sharpening=0.4
        )
        hall = Hall(optics, fleet, surface=surface, seed=seed, troubles=ROUGH if rough else Troubles())
        floor = hall.floor(gridded, tapes=0 if gridded else 3)
        typed = Fleet(tuple(replace(p, tag_height_in=rng.normal(p.tag_height_in, 1 / 32)) for p in fleet))
        rangefinder = Rangefinder(calibrate([hall.photograph()], floor).calibration, typed)
        hall.scatter(margin=0.08)
        if rough:
            hall.creep()
            hall.time_s = 0.4
        found = rangefinder.measure(hall.photograph())
        truth = {tag: hall.in_floor_frame(pose, floor) for tag, pose in hall.poses.items()}
        for tag, placement in found.placements.items():
            places.append(placement.pose.distance_to(truth[tag]))
            headings.append(math.degrees(abs(wrap(placement.pose.heading_rad - truth[tag].heading_rad))))
        for line in found.ranges():
            ranges.append(abs(line.range_in - truth[line.from_tag].distance_to(truth[line.to_tag])))
            sigmas.append(line.sigma_in)
    return [
        name + " (kind)" * (not rough),
        f"{len(places) / (seeds * len(fleet)):.1%}",
        *(f"{figure:.2f}" for figure in (np.percentile(ranges, 95), max(ranges), np.percentile(places, 95))),
        f"{np.percentile(headings, 95):.1f}°",
        f"{np.median(sigmas):.2f}",
        f"{np.mean(np.array(ranges) <= 2 * np.array(sigmas)):.0%}",
    ]


@click.command(help=__doc__)
@click.option("--seeds", default=6, show_default=True)
def main(seeds: int) -> None:
    headings = ("Hall", "Read", "Range", "Worst", "Place", "Heading", "Median sigma", "Within 2 sigma")
    rows = [*(row(name, seeds, rough=True) for name in HALLS), row(next(iter(HALLS)), seeds, rough=False)]
    print_table("Errors in inches, at the 95th percentile", headings, rows)


if __name__ == "__main__":
    main()
