"""Steers the Jutland fusion's computer captains, and sets out its sample battle."""

from collections.abc import Iterator

from rules.actions import Action, MoveAction
from rules.dice import Chance
from rules.floor import Floor
from rules.jutland.state import FleetAction, Warship, gun_rate
from rules.scenario import Sample, Scenario
from rules.toolkit.captains import facing_fleets, handle_models, steer
from tabletop.fleet.piece_types import PieceType

TEMPLATES = {
    "fast battleship": PieceType(6.5, 1.1, 0),
    "battlecruiser": PieceType(6.75, 1, 0),
    "pre-dreadnought": PieceType(4.25, 1, 0),
    "armoured cruiser": PieceType(5, 1, 0),
    "light cruiser": PieceType(4.5, 1, 0),
    "destroyer": PieceType(2.75, 1, 0),
}


def handling(state: FleetAction, floor: Floor, to_move: list[int], chance: Chance) -> Iterator[Action]:
    def move(taken: Floor, ship: Warship) -> MoveAction:
        scale, most_rad = state.book.scale, 0 if ship.jammed else 1.2
        fighting = 8 if ship.salvos else 0.7 * gun_rate(state.book, ship.calibres["main"])["single"]
        return steer(state, taken, ship, ship.speed * scale, most_rad, fighting * scale, chance)

    return handle_models(state, floor, to_move, move)


def sample() -> Sample:
    line = (
        ("fast battleship", "Warspite", "Bayern", 30.0, 44.0),
        ("battlecruiser", "Lion", "Derfflinger", 18.0, 46.0),
        ("armoured cruiser", "Defence", "Roon", 24.0, 34.0),
        ("light cruiser", "Galatea", "Wiesbaden", 34.0, 24.0),
        ("destroyer", "Nestor", "V27", 38.0, 52.0),
    )
    scenario = Scenario(name="The Run to the South", sides=("Blue", "Red"), last_turn=30)
    return facing_fleets("jutland", scenario, TEMPLATES, line)
