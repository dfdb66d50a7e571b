"""Steers HMS's computer captains, and sets out its sample battle."""

import math
from collections.abc import Iterator

from rules.actions import Action, Lift, MoveAction
from rules.dice import Chance
from rules.floor import Floor, MeasuredPose
from rules.hms import grid, sailing
from rules.hms.state import SeaFight, Vessel
from rules.scenario import Sample, Scenario
from rules.toolkit.captains import SEA_IN, facing_fleets, nearest_foe
from rules.toolkit.geometry import bearing, pose_with_centre
from tabletop.fleet.piece_types import PieceType
from tabletop.geometry.poses import wrap

_LINE, _SMALL = PieceType(3.5, 1.25, 0), PieceType(2.5, 1, 0)
TEMPLATES = {
    "british line": _LINE,
    "french line": _LINE,
    "spanish line": _LINE,
    "frigate": PieceType(3, 1, 0),
    "american privateer": _SMALL,
    "sloop": _SMALL,
    "merchant": PieceType(3, 1.25, 0),
}


def handling(state: SeaFight, floor: Floor, chance: Chance) -> Iterator[Action]:
    """Yields the lifts and moves. A ship that can still roll waits to, but every third does without."""
    taken = dict(floor)
    for ship in (ship for ship in state.ships.values() if ship.tag in floor):
        content = sailing.why_no_roll(state, ship, 1) or not (ship.tag + state.turn) % 3
        if ship.status in ("sunk", "gone"):
            yield Lift(tag=ship.tag)
        elif (
            state.phase == "move_and_fire"
            and content
            and sailing.can_move(state, floor, ship)
            and (end := _steer(state, taken, ship, chance))
        ):
            taken[ship.tag] = end
            yield MoveAction(tag=ship.tag, start=floor[ship.tag], end=end)


def _steer(state: SeaFight, floor: Floor, ship: Vessel, chance: Chance) -> MeasuredPose | None:
    book, fix = state.book, floor[ship.tag]
    (x, y), foe = grid.square_of(book, ship, fix), nearest_foe(state, floor, ship)
    held = {
        grid.square_of(book, other, floor[other.tag])
        for other in state.afloat()
        if other is not ship and other.tag in floor
    }
    goal = grid.square_of(book, state.ships[foe], floor[foe]) if foe is not None else (x, y)
    width, depth = (size_in / grid.square_in(book) for size_in in book.scenario.size_in or SEA_IN)

    def cost(end: tuple[int, int, int]) -> float:
        there, (east, north) = (x + end[0], y + end[1]), grid.STEPS[end[2]]
        away, off_rad = math.dist(there, goal), abs(wrap(bearing(there, goal) - end[2] * grid.EIGHTH_RAD))
        ashore = max(
            0,
            2
            - min(
                there[0] + east, there[1] + north, width - 1 - there[0] - east, depth - 1 - there[1] - north
            ),
        )
        prize = foe is not None and state.ships[foe].struck
        fight = (
            abs(away - 3) / 3 + 2 * abs(off_rad - math.pi / 2) if away < 8 and not prize else away + off_rad
        )
        return (
            (-away if ship.breaking_off else fight)
            + 9 * ashore
            + 9 * (end[2] == state.wind)
            + chance.random() / 2
        )

    choices = sailing.allowances(state, ship, in_irons=not sailing.off_wind(state, fix))
    ends = {end for choice in choices for end in grid.reachable(grid.facing(fix), *choice)} - {
        (0, 0, grid.facing(fix))
    }
    best = min(sorted(end for end in ends if (x + end[0], y + end[1]) not in held), key=cost, default=None)
    if best is None:
        return None
    return MeasuredPose.at(
        pose_with_centre(
            ship.piece, grid.middle_of(book, (x + best[0], y + best[1])), best[2] * grid.EIGHTH_RAD
        )
    )


def sample() -> Sample:
    line = (
        ("british line", "Bellona", "Redoutable", 38.0, 38.0),
        ("british line", "Orion", "Fougueux", 26.0, 38.0),
        ("frigate", "Euryalus", "Hortense", 34.0, 50.0),
        ("sloop", "Pickle", "Furet", 30.0, 22.0),
    )
    french = {name: {"class": "french line"} for name in ("Redoutable", "Fougueux")}
    scenario = Scenario(
        name="A meeting off Ushant", sides=("Blue", "Red"), house_rules={"square_size": 4}, last_turn=25
    )
    made = facing_fleets("hms", scenario, TEMPLATES, line, french)
    # The floor is not a whole number of squares deep, so the second fleet needs centring in its own.
    floor = {tag: fix.model_copy(update={"y_in": fix.y_in // 4 * 4 + 2}) for tag, fix in made.floor.items()}
    return made.model_copy(update={"floor": floor})
