"""From a setup to the first state."""

from typing import Literal

from rules.house_rules import read_house_rules
from rules.sampson.cards import ShipCard, read_cards
from rules.sampson.house_rules import HOUSE_RULES
from rules.sampson.state import Book, Ship, State
from rules.sampson.tables import read_tables
from rules.scenario import Scenario, Setup
from rules.views import Go
from tabletop import InputError, Piece


def first_state(setup: Setup) -> State:
    scenario = setup.scenario
    pieces = {piece.tag: piece for piece in setup.pieces}
    if len(pieces) != len(setup.pieces):
        raise InputError("Two pieces in the fleet have the same tag. Give each its own.")
    tables = read_tables(scenario.tables)
    cards = read_cards([piece for piece in setup.pieces if piece.is_ship], tables, setup.units)
    sides = scenario.sides or tuple(dict.fromkeys(card.piece.side for card in cards.values()))
    _check(scenario, cards, sides)
    house_rules = read_house_rules(HOUSE_RULES, scenario.house_rules)
    periscopes, goes = _periscopes(pieces, cards), _goes(scenario, cards, sides)
    book = Book(scenario, setup.units, tables, house_rules, pieces, cards, periscopes, sides, goes)
    ships = {tag: _fresh(card, scenario) for tag, card in cards.items()}
    return State(book, ships, scenario.weather, scenario.marker_in)


def _check(scenario: Scenario, cards: dict[int, ShipCard], sides: tuple[str, ...]) -> None:
    if not cards:
        raise InputError("The fleet has no ships. Add some.")
    if len(set(sides)) != len(sides):
        raise InputError("The scenario names a side twice. Remove one.")
    for card in cards.values():
        if not card.piece.side or card.piece.side not in sides:
            raise InputError(f"{card.piece.name} is on none of the scenario's sides. Give it a side.")
    in_divisions = [tag for division in scenario.divisions for tag in division.ships]
    for tag in (*in_divisions, *scenario.entry_turns, *scenario.submerged):
        if tag not in cards:
            raise InputError(f"The scenario names tag {tag}, which is not a ship in the fleet. Remove it.")
        if in_divisions.count(tag) > 1:
            raise InputError(f"{cards[tag].piece.name} is in the divisions twice. Keep it in one place.")
        if tag in scenario.submerged and not cards[tag].is_submarine:
            raise InputError(f"{cards[tag].piece.name} cannot start submerged. Only submarines can.")
    for division in scenario.divisions:
        if len({cards[tag].piece.side for tag in division.ships}) > 1:
            raise InputError(f"The division {division.name} has ships of two sides. Split it.")
    scenario.check_areas(("land", "shallows"))


def _periscopes(pieces: dict[int, Piece], cards: dict[int, ShipCard]) -> dict[int, int]:
    """A boat has the marker in its `periscope` column, or else its side's next free one."""
    free = {tag: piece for tag, piece in pieces.items() if piece.type == "periscope"}
    boats = [card.piece for card in cards.values() if card.is_submarine]
    chosen = {}
    for boat in sorted(boats, key=lambda boat: "periscope" not in boat.card):
        if (named := boat.card.get("periscope")) is not None:
            tag = next((tag for tag in free if str(tag) == named.strip()), None)
            if tag is None:
                raise InputError(f"The card of {boat.name} (periscope): give the tag of a free periscope.")
        else:
            tag = next((tag for side in (boat.side, "") for tag in free if free[tag].side == side), None)
        if tag is not None:
            chosen[boat.tag] = free.pop(tag).tag
    return chosen


def _goes(scenario: Scenario, cards: dict[int, ShipCard], sides: tuple[str, ...]) -> tuple[Go, ...]:
    """One go for each player (S2), sunk or not, so that the order of play betrays nothing."""
    players = dict.fromkeys(
        (side, card.player) for side in sides for card in cards.values() if card.piece.side == side
    )
    phases: tuple[Literal["move_and_fire", "move", "fire"], ...]
    phases = ("move_and_fire",) if scenario.order_of_play == "in_turn" else ("move", "fire")
    return tuple(Go(side=side, player=player, phase=phase) for phase in phases for side, player in players)


def _fresh(card: ShipCard, scenario: Scenario) -> Ship:
    offset = scenario.submerged.get(card.piece.tag)
    return Ship(
        card=card,
        dp=card.dp,
        armor=card.armor,
        bore=card.bore,
        secondary=card.secondary,
        range_in=card.range_in,
        guns=tuple(turret.guns for turret in card.turrets),
        torpedoes=card.torpedoes,
        depth_attacks=card.depth_attacks,
        max_speed_in=card.speed_in,
        submerged_speed_in=card.submerged_speed_in,
        speed_in=card.submerged_speed_in if offset else card.start_speed_in,
        entry_turn=scenario.entry_turns.get(card.piece.tag, 0),
        depth="submerged" if offset else "surfaced",
        offset=offset,
    )
