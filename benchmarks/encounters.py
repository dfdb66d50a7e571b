"""Missed, false and too-close calls over random encounters, from rendered pixels.

Truth comes from stepping the hull's polygon finely along the true move with shapely, which the tracker does
not use. An encounter is clear if shifting the tip half an inch, any way, would not change the outcome.
"""

import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

import click
import numpy as np
import shapely

from benchmarks.films import Film, Manner, surveyed
from calibration import Calibration
from foretop.commands.tables import print_table
from tabletop import Fleet, Piece, Pose
from tabletop.geometry.interceptions import Verdict
from tabletop.geometry.motion import Leg, Path
from vision.simulator import ROUGH, Hall, Optics, Person, Troubles, sample_fleet
from vision.simulator.surfaces import SURFACES
from vision.tracking import Interception

CLEAR_IN = 0.5
KINDS: dict[str, tuple[Manner, int]] = {
    "Torpedo, seen": ("slid", 0),
    "Torpedo, hidden": ("hidden", 0),
    "Torpedo, lifted": ("lifted", 0),
    "One leg, seen": ("slid", 1),
    "One leg, hidden": ("hidden", 1),
    "One leg, lifted": ("lifted", 1),
    "Compound, seen": ("slid", 2),
    "Compound, hidden": ("hidden", 2),
}
"""How the piece is moved, and the ship's legs. With none, it is the torpedo that moves."""


@dataclass(frozen=True)
class Encounter:
    mover: Piece
    route: Callable[[float], Pose]
    other: Piece
    other_pose: Pose
    hit: bool
    clear: bool


def _route(rng: np.random.Generator, piece: Piece, start: Pose, legs: int) -> Callable[[float], Pose]:
    """A legal move as a hand makes it: wandering a little, and ending a little off."""
    shares = rng.uniform(0.4, 1, legs + (legs > 1 and rng.random() < 0.3))
    runs = shares / shares.sum() * rng.uniform(5, 13) * (1 if rng.random() < 0.9 else -0.3)
    helms = rng.choice([-1, 0, 1], len(runs), replace=False) * np.minimum(rng.uniform(0.4, 1.6, len(runs)), 1)
    steered = [Leg(run, run * helm / piece.turning_radius_in) for run, helm in zip(runs, helms, strict=True)]
    path = Path(start, tuple(steered) or (Leg(12),), piece.centre_ahead_in)
    wander, miss = rng.normal(0, (0.05, 0.05, math.radians(0.7)), (2, 3))

    def route(share: float) -> Pose:
        pose = path.pose_at(share)
        x, y, turn = (wander * math.sin(math.pi * share) + miss * share).tolist()
        return Pose(pose.x_in + x, pose.y_in + y, pose.heading_rad + turn)

    return route


def random_encounter(rng: np.random.Generator, hall: Hall, legs: int) -> Encounter:
    ships = [piece for piece in hall.fleet if piece.is_ship]
    ship, torpedo = ships[rng.integers(len(ships))], next(piece for piece in hall.fleet if piece.is_torpedo)
    hull = shapely.Polygon(ship.outline_in)
    shifts = CLEAR_IN * np.array([[math.cos(a), math.sin(a)] for a in np.arange(16) * math.tau / 16])
    while True:
        x, y = hall.optics.on_plane(rng.uniform(0.25, 0.75, 2) * hall.optics.size_px, 0.0).tolist()
        route = _route(rng, ship if legs else torpedo, Pose(x, y, rng.uniform(0, math.tau)), legs)
        track = [route(share) for share in np.linspace(0, 1, 200)]
        # A point in or near the hull at some moment of the move.
        spot = rng.uniform(ship.outline_in.min(0) - 1.5, ship.outline_in.max(0) + 1.5)
        then, heading = track[rng.integers(40, 200)], rng.uniform(0, math.tau)
        if legs:
            x, y = then.floor_from_local(spot).tolist()
            other = Pose(x, y, heading)
            tips = np.array([pose.local_from_floor(other.point_in) for pose in track])
            tag = track[0].local_from_floor(torpedo.tag_pose(other).point_in)
        else:
            x, y = replace(then, heading_rad=heading).floor_from_local(-spot).tolist()
            other = Pose(x, y, heading)
            tips = other.local_from_floor(np.array([pose.point_in for pose in track]))
            tag = other.local_from_floor(torpedo.tag_pose(track[0]).point_in)
            if hull.distance(shapely.Point(other.local_from_floor(torpedo.tag_pose(track[-1]).point_in))) < 3:
                continue
        if hull.distance(shapely.Point(tips[0])) > 0.6 and hull.distance(shapely.Point(tag)) > 3:
            break
    gap_in = hull.distance(shapely.LineString(tips))
    clear = gap_in > CLEAR_IN or all(hull.intersects(shapely.LineString(tips + shift)) for shift in shifts)
    mover, still = (ship, torpedo) if legs else (torpedo, ship)
    return Encounter(mover, route, still, other, gap_in == 0, clear)


def play(rng: np.random.Generator, hall: Hall, calibration: Calibration, kind: str) -> tuple[bool, str]:
    """Whether the encounter was clear, and its outcome: right, missed, false or too close."""
    manner, legs = KINDS[kind]
    encounter = random_encounter(rng, hall, legs)
    hall.poses.clear()
    hall.people = []
    hall.place(encounter.mover.tag, encounter.route(0))
    hall.place(encounter.other.tag, encounter.other_pose)
    film = Film(hall, calibration, fps=10)
    # A new tag may take a second to be found, and has no move until it has been seen at rest.
    film.wait(1.4)
    # An onlooker, who may well be in the way until the move is over.
    hall.people = [
        Person(tuple(encounter.route(0.5).point_in + rng.normal(0, 25, 2)), rng.uniform(0, math.tau))
    ]
    film.move(encounter.mover.tag, encounter.route, manner, rng.uniform(1, 1.8))
    hall.people = []
    film.wait(1.0)
    verdicts = [call.verdict for call in film.take(Interception) if call.verdict is not Verdict.MISS]
    if verdicts == [Verdict.TOO_CLOSE]:
        return encounter.clear, "too close"
    if verdicts == [Verdict.HIT] * encounter.hit:
        return encounter.clear, "right"
    return encounter.clear, "false" if verdicts else "missed"


def encounter_hall(surface: str, seed: int, troubles: Troubles = ROUGH) -> tuple[Hall, Calibration]:
    """A hall with tags of 17 pixels, and masts that are not all amidships."""
    pieces = [
        replace(piece, tag_from_bow_in=piece.length_in * (0.5, 0.38)[piece.tag % 2])
        if piece.is_ship
        else piece
        for piece in sample_fleet(14, 1, 1.7)
    ]
    optics = Optics((0, 0, 100), (3, -2, 2), (2304, 1296), sharpening=0.4)
    hall = Hall(optics, Fleet(tuple(pieces)), surface=surface, seed=seed, shutter=0.2, troubles=troubles)
    return hall, surveyed(hall)


@click.command(help=__doc__)
@click.option("--each", default=60, show_default=True, help="Encounters of each kind.")
@click.option("--seed", default=1, show_default=True)
def main(each: int, seed: int) -> None:
    tally: Counter[tuple[str, bool, str]] = Counter()
    for number, surface in enumerate(SURFACES):
        hall, calibration = encounter_hall(surface, seed + number)
        for row, kind in enumerate(KINDS):
            for trial in range(number, each, len(SURFACES)):
                tally[kind, *play(np.random.default_rng([seed, row, trial]), hall, calibration, kind)] += 1
    outcomes = ("right", "missed", "false", "too close")
    for clear, title in ((True, "Margin over 1/2 inch"), (False, "Margin under 1/2 inch")):
        rows = [[kind, *(tally[kind, clear, outcome] for outcome in outcomes)] for kind in KINDS]
        print_table(title, ("Move", *outcomes), rows)


if __name__ == "__main__":
    main()
