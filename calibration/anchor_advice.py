"""Suggests where another anchor would help most, and which distances are worth taping."""

import itertools
import math
from collections.abc import Collection, Mapping

import numpy as np

from tabletop.arrays import Array

_BARE = 0.15  # of the diagonal of the area to be covered
_MOST_GAPS = 4


def next_tape(places: Mapping[int, Array], taped: Collection[tuple[int, int]]) -> tuple[int, int] | None:
    """Picks a long distance between unused anchors, across the earlier tapes. Places may be in pixels."""
    earlier = [(a, b) for a, b in taped if a in places and b in places]
    used, directions = set(itertools.chain(*earlier)), [_direction(places[b] - places[a]) for a, b in earlier]

    def merit(pair: tuple[int, int]) -> float:
        run = places[pair[1]] - places[pair[0]]
        across = min((abs(math.sin(_direction(run) - other)) for other in directions), default=1)
        return math.hypot(*run) * (0.7 + 0.3 * across) * 0.6 ** len(used & set(pair))

    pairs = [pair for pair in itertools.combinations(sorted(places), 2) if set(pair) not in map(set, earlier)]
    return max(pairs, key=merit, default=None)


def _direction(run: Array) -> float:
    return math.atan2(run[1], run[0])


def bare_spots_px(anchors_px: Array, outline_px: Array) -> list[Array]:
    """Returns where to add anchors, the barest first, within an outline of four corners in the picture."""
    across, down = (grid.reshape(-1, 1) for grid in np.meshgrid(np.linspace(0, 1, 5), np.linspace(0, 1, 3)))
    a, b, c, d = outline_px
    spots = (a + (b - a) * across) * (1 - down) + (d + (c - d) * across) * down
    least_px = _BARE * max(math.dist(a, c), math.dist(b, d))
    laid = list(anchors_px)
    bare: list[Array] = []
    while laid and len(bare) < _MOST_GAPS:
        gaps_px = np.linalg.norm(spots[:, None] - np.array(laid), axis=2).min(1)
        if gaps_px.max() < least_px:
            break
        bare.append(spots[gaps_px.argmax()])
        laid.append(bare[-1])
    return bare
