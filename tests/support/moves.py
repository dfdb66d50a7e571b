"""Random legal moves, and a slow, plain way to follow them that shares nothing with `Path`."""

import math

import numpy as np

from tabletop import Piece, Pose
from tabletop.geometry.motion import Leg

DESTROYER = Piece("Kelly", "destroyer", 1, 1.5, 3, 10, 1.25, 3.5, 10)
CRUISER = Piece("Ajax", "cruiser", 2, 1.5, 4, 14, 2, 7, 13.75)
BATTLESHIP = Piece("Rodney", "battleship", 3, 1.5, 5, 20, 3, 12, 17.75)
TORPEDO = Piece("Torpedo", "torpedo", 100, 1.5, 0.3, 7, 0.25, 1.5)
SHIPS = (DESTROYER, CRUISER, BATTLESHIP)


def random_pose(rng):
    return Pose(*rng.uniform(-100, 100, 2), rng.uniform(0, math.tau))


def random_legs(rng, piece, count):
    """Legs of 4 to 14 in altogether, of which half the arcs are at the least radius and some go astern."""
    parts = rng.uniform(0.3, 1, count)
    lengths = parts / parts.sum() * rng.uniform(4, 14) * rng.choice([1, 1, 1, -1])
    helms = (
        rng.choice([-1, 1], count) * np.minimum(rng.uniform(0.2, 1.8, count), 1) * (rng.random(count) < 0.7)
    )
    return tuple(
        Leg(run, run * helm / piece.turning_radius_in) for run, helm in zip(lengths, helms, strict=True)
    )


def follow(piece, start, legs, step_in):
    """(n, 3) x, y and heading of the mast, by swinging the hull's centre round a point abeam of it."""
    centre = start.ahead(piece.centre_ahead_in)
    rows = [np.array([[centre.x_in, centre.y_in, centre.heading_rad]])]
    for leg in legs:
        x, y, heading = rows[-1][-1]
        done = np.linspace(0, 1, 2 + int(abs(leg.ahead_in) / step_in))[1:]
        headings = heading + done * leg.turn_rad
        if leg.turn_rad:
            radius = leg.ahead_in / leg.turn_rad
            east, north = (
                radius * (np.cos(heading) - np.cos(headings)),
                radius * (np.sin(headings) - np.sin(heading)),
            )
        else:
            east, north = done * leg.ahead_in * np.sin(heading), done * leg.ahead_in * np.cos(heading)
        rows.append(np.column_stack([x + east, y + north, headings]))
    track = np.vstack(rows)
    track[:, :2] -= piece.centre_ahead_in * np.column_stack([np.sin(track[:, 2]), np.cos(track[:, 2])])
    return track


def measured(rng, track, sigma_in, sigma_rad):
    """The rows of a track as noisy poses, with headings from 0 to 2 pi as a camera gives them."""
    noisy = track + rng.normal(0, (sigma_in, sigma_in, sigma_rad), track.shape)
    return [Pose(x, y, heading % math.tau) for x, y, heading in noisy.tolist()]
