"""Carries a solved layout of sheets into the floor file's frame and scale."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from calibration.floor import Anchor, Tape
from calibration.solver.adjustment import Adjustment, Solution, sheet_poses
from calibration.solver.first_guess import moved
from tabletop import InputError
from tabletop.arrays import Array


def in_floor_frame(layout: Solution) -> tuple[Adjustment, Array]:
    """Returns the adjustment with every claim in it, and a start that one mistyped claim cannot spoil."""
    evidence = layout.adjustment.evidence
    points = sheet_poses(layout.unknowns)[:, :2] @ np.array([1, 1j])
    gridded = {evidence.row(c.tag): c.grid_in for c in evidence.claims if isinstance(c, Anchor) and c.grid_in}
    whole = replace(layout.adjustment, claims=evidence.claims, origin=None, east=None, print_sigma=0.2)
    if len(gridded) >= 2:
        seen, typed = points[list(gridded)], np.array([complex(*place) for place in gridded.values()])
        miss, turn, shift = _best_match(seen, typed)
        if len(gridded) >= 3 and _best_match(seen.conj(), typed)[0] < 0.2 * miss and miss > 0.05:
            raise InputError(
                f"The grid in {evidence.floor.source} is a mirror image of the floor. Seen from above, x "
                "runs east and y north, a quarter turn anticlockwise from x. Swap x and y, or reverse one."
            )
        return whole, moved(layout.unknowns, turn, shift)
    tapes = [claim for claim in evidence.claims if isinstance(claim, Tape)]
    ends = [(evidence.row(tape.from_tag), evidence.row(tape.to_tag)) for tape in tapes]
    scales = [tape.length_in / abs(points[b] - points[a]) for tape, (a, b) in zip(tapes, ends, strict=True)]
    direction = points[ends[0][1]] - points[ends[0][0]]
    turn = np.median([*scales, 1.0] if len(scales) == 2 else scales) * abs(direction) / direction
    origin = next(iter(gridded.items()), (ends[0][0], (0.0, 0.0)))
    claims = tuple(claim for claim in evidence.claims if not isinstance(claim, Anchor))
    start = moved(layout.unknowns, turn, complex(*origin[1]) - turn * points[origin[0]])
    return replace(whole, claims=claims, origin=origin, east=ends[0]), start


def _best_match(seen: Array, typed: Array) -> tuple[float, complex, complex]:
    """Of the turns and shifts that pairs of anchors suggest, the one that suits most of the others.

    The first value is the typical miss, as a share of the layout's size.
    """
    first, second = np.array([(a, b) for a, b in combinations(range(len(seen)), 2) if typed[a] != typed[b]]).T
    turn = (typed[second] - typed[first]) / (seen[second] - seen[first])
    shift = typed[first] - turn * seen[first]
    misses = np.sort(np.abs((typed - shift[:, None]) / turn[:, None] - seen), 1) / np.std(seen)
    # Each pair fits itself, so the middle of the others judges it. Printed size settles a near tie.
    typical = misses[:, min(len(seen) // 2 + 1, len(seen) - 1)]
    best = int((typical + 0.5 * np.abs(np.log(np.abs(turn))) * (len(seen) == 3)).argmin())
    return float(typical[best]), complex(turn[best]), complex(shift[best])
