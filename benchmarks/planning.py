"""The planner's predictions, against what the simulator gives a referee who follows the plan.

Each seed has its own lens, up to 1.5% off the maker's figure, its own aim, anchors and tapes, and pieces
out to the edge of the part that the plan says is seen. Masts are typed with a ruler's error of 1/32 inch.
"""

from dataclasses import dataclass, replace

import click
import numpy as np

from calibration.planner import HallPlan, Mount, Venue, make_plan
from foretop.commands.tables import print_table
from tabletop import Fleet, Piece
from vision import Rangefinder, calibrate
from vision.simulator.planned_hall import deploy, planned_hall

# Each venue, its surface, and whether the anchors lie on a printed grid in place of being taped.
VENUES = {
    "20 by 11 ft floor, 10 ft ceiling": (Venue(120, 240, 132), "wood", False),
    "14 by 9 ft floor, 9 ft pole": (Venue(108, 168, 108, mount=Mount.POLE), "carpet", False),
    "16 by 9 ft floor, narrow lens, 14 ft": (Venue(168, 192, 108, camera_model="pi3"), "tiles", False),
    "6 by 4 ft table, 4 ft up": (Venue(48, 72, 48, mast_in=1.5), "cloth", False),
    "30 in gridded cloth, 3 ft up": (Venue(36, 30, 30, mast_in=1), "cloth", True),
}


@dataclass(frozen=True)
class Trial:
    read: float
    """The share of the pieces."""
    least_px: float
    errors_in: list[float]
    sigmas_in: list[float]


def follow(plan: HallPlan, surface: str, gridded: bool, seed: int, ships: int = 16) -> Trial:
    size_in, mast_in, length_in = plan.tag_size_in, plan.venue.mast_in, plan.venue.depth_in / 14
    fleet = Fleet(
        tuple(
            Piece(f"Ship {tag}", "cruiser", tag, size_in, mast_in, length_in, length_in / 7, length_in / 2)
            for tag in range(1, ships + 1)
        )
    )
    hall, rng = planned_hall(plan, fleet, seed, surface), np.random.default_rng(seed)
    floor = hall.floor(gridded, tapes=0 if gridded else 3)
    typed = Fleet(tuple(replace(piece, tag_height_in=rng.normal(mast_in, 1 / 32)) for piece in fleet))
    rangefinder = Rangefinder(calibrate([hall.photograph()], floor).calibration, typed)
    deploy(hall, plan, seed)
    found = rangefinder.measure(hall.photograph())
    lines, truth = found.ranges(), hall.poses
    corners = np.array([hall.corners_px(tag) for tag in truth])
    spans = np.stack([corners[:, 1] - corners[:, 0], corners[:, 3] - corners[:, 0]], 1)
    return Trial(
        read=len(found.placements) / len(fleet),
        least_px=float(np.linalg.svd(spans, compute_uv=False).min()),
        errors_in=[abs(at.range_in - truth[at.from_tag].distance_to(truth[at.to_tag])) for at in lines],
        sigmas_in=[line.sigma_in for line in lines],
    )


def row(name: str, seeds: int) -> list[object]:
    venue, surface, gridded = VENUES[name]
    plan = make_plan(venue)
    trials = [follow(plan, surface, gridded, seed) for seed in range(seeds)]
    return [
        name,
        f"{plan.share_seen:.0%}",
        f"{plan.tag_size_in:g} / {plan.anchor_size_in:g}",
        f"{np.mean([trial.read for trial in trials]):.1%}",
        f"{plan.tag_px:.0f} / {min(trial.least_px for trial in trials):.0f}",
        f"{plan.typical_error_in:.3f} / {np.median(np.concatenate([t.sigmas_in for t in trials])):.3f}",
        f"{np.percentile(np.concatenate([trial.errors_in for trial in trials]), 95):.3f}",
    ]


@click.command(help=__doc__)
@click.option("--seeds", default=6, show_default=True)
def main(seeds: int) -> None:
    headings = ("Venue", "Seen", "Tag / anchor", "Read", "Least px", "Median sigma", "Error, 95th")
    print_table("In inches, planned / found", headings, [row(name, seeds) for name in VENUES])


if __name__ == "__main__":
    main()
