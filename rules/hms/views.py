"""Describes HMS's cards, and the grid, wind and arcs on its chart."""

import math
from collections.abc import Iterator

from rules.controls import Mark
from rules.floor import Floor
from rules.hms import combat, damage, grid, sailing
from rules.hms.state import QUALITIES, SeaFight, Vessel
from rules.toolkit import CardFace
from rules.toolkit.geometry import wedge
from rules.views import Stat
from tabletop.wording import listed

_MOST_LINES = 200


def face(state: SeaFight, ship: Vessel) -> CardFace:
    stats = [
        Stat(key="hull_hits", label="Hull hits", value=ship.hull_hits),
        Stat(key="crew_hits", label="Crew hits", value=ship.crew_hits),
        Stat(key="reach", label="Reach, in squares", value=damage.reach(ship)),
    ]
    effects = {
        "Sinking: she must rally every turn": ship.sinking,
        "Struck": ship.struck,
        "Breaking off": ship.breaking_off,
        "Sails damaged: base move only": ship.sail_damage,
        "In disorder: she may only rally": ship.rallying,
        "In disorder next turn": ship.disordered,
        "Dead in the water": ship.dead_in_water,
        "Dead in the water next turn": ship.stopping,
        f"Bound to her {ship.committed} this turn": ship.committed,
        f"Bound to her {ship.again} next turn": ship.again,
    }
    poor = [label.lower() for key, label in QUALITIES.items() if ship.grades[key] == "poor"]
    limits = [f"Poor {listed(poor)}" if poor else "Good in everything", *["Full sails"] * ship.full_sails]
    if ship.tag in state.order and state.phase == "move_and_fire" and not ship.passage:
        limits.append(f"Moves {state.order.index(ship.tag) + 1} of {len(state.order)}")
        if ship.sixes:
            limits.append(
                f"Unless in irons: {sailing.in_words(sailing.allowances(state, ship, in_irons=False))}"
            )
    return CardFace(stats, limits, filter(effects.get, effects))


def marks(state: SeaFight, floor: Floor) -> Iterator[Mark]:
    book, size_in = state.book, grid.square_in(state.book)
    squares = {
        ship.tag: grid.square_of(book, ship, floor[ship.tag]) for ship in state.afloat() if ship.tag in floor
    }
    if book.scenario.size_in:
        west, south, (east, north) = 0, 0, (int(each // size_in) for each in book.scenario.size_in)
    elif squares:
        xs, ys = zip(*squares.values(), strict=True)
        west, south, east, north = min(xs) - 4, min(ys) - 4, max(xs) + 5, max(ys) + 5
    else:
        return
    if east - west + north - south <= _MOST_LINES:
        for x in range(west, east + 1):
            yield Mark(
                look="grid", points_in=((x * size_in, south * size_in), (x * size_in, north * size_in))
            )
        for y in range(south, north + 1):
            yield Mark(look="grid", points_in=((west * size_in, y * size_in), (east * size_in, y * size_in)))
    step_x, step_y = grid.STEPS[state.wind]
    arrow = (grid.middle_of(book, (west + 2 + way * step_x, north - 3 + way * step_y)) for way in (1, -1))
    yield Mark(look="arrow", points_in=tuple(arrow), label="Wind")
    for tag, square in squares.items():
        for hand in (-2, 2):
            beam_rad, reach_in = (
                (grid.facing(floor[tag]) + hand) * grid.EIGHTH_RAD,
                (damage.reach(state.ships[tag]) + 0.5) * size_in,
            )
            yield Mark(
                look="arc",
                points_in=wedge(
                    grid.middle_of(book, square), beam_rad, math.radians(combat.half_arc_deg(state)), reach_in
                ),
                ship=tag,
            )
