"""Provides what computer captains and sample battles have in common."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import shapely

from rules.actions import Action, EndGo, Lift, MoveAction, NextTurn
from rules.controls import Order
from rules.dice import Chance
from rules.floor import Floor, MeasuredPose
from rules.interface import RuleSet
from rules.scenario import Sample, Scenario, Setup
from rules.toolkit.battle import Battle, Ship, ShipT
from rules.toolkit.geometry import base_of, bearing
from tabletop import Piece
from tabletop.fleet.piece_types import PieceType
from tabletop.geometry.motion import Leg, Path
from tabletop.geometry.poses import wrap

SEA_IN = (120.0, 66.0)


def obey(rules: RuleSet[Any], order: Order, **answers: Any) -> Action:
    """Returns an order's action, with its blanks as offered unless they are answered."""
    offered = {blank.key: blank.value for blank in order.blanks if blank.value is not None}
    return rules.parse_action(order.action | offered | answers)


def first_allowed(rules: RuleSet[Any], orders: Iterable[Order]) -> list[Action]:
    """Returns the action of the first order that the rules allow and that needs no tape, if any."""
    for order in orders:
        if not order.obstacle and all(
            blank.value is not None or not blank.required for blank in order.blanks
        ):
            return [obey(rules, order)]
    return []


def pass_on(state: Battle[Any]) -> list[Action]:
    return [] if state.outcome else [EndGo() if state.present_go else NextTurn()]


def handle_models(
    state: Battle[ShipT], floor: Floor, to_move: list[int], move: Callable[[Floor, ShipT], MoveAction]
) -> Iterator[Action]:
    """Lifts the ships that have left the battle, and moves the others, each clear of those before her."""
    taken = dict(floor)
    for ship in (ship for ship in state.ships.values() if ship.tag in floor):
        if ship.status in ("sunk", "gone"):
            yield Lift(tag=ship.tag)
        elif ship.tag in to_move:
            made = move(taken, ship)
            taken[ship.tag] = made.end
            yield made


def steer(
    state: Battle[Any],
    floor: Floor,
    ship: Ship,
    run_in: float,
    most_rad: float,
    fighting_in: float,
    chance: Chance,
) -> MoveAction:
    """Returns an arc towards the nearest foe that ends clear of other hulls, if any does."""
    fix, foe = floor[ship.tag], nearest_foe(state, floor, ship)
    wanted_rad = wanted_turn_rad(state, fix, None if foe is None else floor[foe], fighting_in) + chance.gauss(
        0, 0.1
    )
    hulls = [base_of(state.book.pieces[tag], other) for tag, other in floor.items() if tag != ship.tag]
    for share, helm_rad in itertools.product((1, 0.6, 0.3), (0, 0.5, -0.5, 1.1, -1.1)):
        path = Path(
            fix.pose,
            (Leg(share * run_in, clamp(wanted_rad + helm_rad, most_rad)),),
            ship.piece.centre_ahead_in,
        )
        if not shapely.dwithin(hulls, base_of(ship.piece, MeasuredPose.at(path.end)), 1.0).any():
            break
    return MoveAction.along(ship.tag, path)


def clamp(value: float, most: float) -> float:
    return max(-most, min(value, most))


def nearest_foe(state: Battle[Any], floor: Floor, ship: Ship) -> int | None:
    tags = [foe.tag for foe in state.foes(ship) if foe.tag in floor]
    return min(tags, key=lambda tag: math.dist(floor[tag].point_in, floor[ship.tag].point_in), default=None)


def wanted_turn_rad(
    state: Battle[Any], own: MeasuredPose, foe: MeasuredPose | None, fighting_in: float
) -> float:
    """Returns the turn that closes to a range, then brings the broadside to bear, and avoids the edge."""
    width_in, depth_in = state.book.scenario.size_in or SEA_IN
    room_in = min(own.x_in, own.y_in, width_in - own.x_in, depth_in - own.y_in)
    if foe is None or room_in < depth_in / 7:
        return wrap(bearing(own.point_in, (width_in / 2, depth_in / 2)) - own.heading_rad)
    off_rad = wrap(bearing(own.point_in, foe.point_in) - own.heading_rad)
    if math.dist(own.point_in, foe.point_in) > fighting_in:
        return off_rad - math.copysign(0.3, off_rad) * (abs(off_rad) > 0.3)
    return off_rad - math.copysign(math.pi / 2, off_rad)


def facing_fleets(
    rules: str,
    scenario: Scenario,
    sizes: Mapping[str, PieceType],
    line: Sequence[tuple[str, str, str, float, float]],
    cards: Mapping[str, Mapping[str, str]] | None = None,
    others: Sequence[tuple[Piece, MeasuredPose | None]] = (),
) -> Sample:
    """Sets two like fleets face to face. `line` gives a type, two names, and the first side's place."""
    pieces, floor = [], {}
    for index, side in enumerate(scenario.sides):
        for tag, (kind, *names, x_in, y_in) in enumerate(line, 1 + index * len(line)):
            size, name = sizes[kind], str(names[index])
            lengths_in = size.length_in, size.beam_in, size.length_in / 2, size.turning_radius_in
            pieces.append(
                Piece(name, kind, tag, 1.0, 1.5, *lengths_in, side, dict((cards or {}).get(name, {})))
            )
            place = (SEA_IN[0] - x_in, SEA_IN[1] - y_in) if index else (x_in, y_in)
            floor[tag] = MeasuredPose(x_in=place[0], y_in=place[1], heading_rad=math.pi / 2 + index * math.pi)
    floor |= {piece.tag: fix for piece, fix in others if fix}
    scenario = scenario.model_copy(update={"size_in": SEA_IN})
    setup = Setup(rules=rules, pieces=(*pieces, *(piece for piece, _ in others)), scenario=scenario)
    return Sample(setup=setup, floor=floor, size_in=SEA_IN)
