"""A club's own rules: one die a turn within 24 inches, hitting on 4 or more. Three hits sink a ship."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Literal

from rules import Action, Chance, Floor, Sample, Scenario
from rules.toolkit import (
    Battle,
    Book,
    CardFace,
    Clerk,
    Order,
    PhasedRules,
    Plan,
    Ship,
    Shot,
    Sight,
    Stat,
    facing_fleets,
    first_allowed,
    first_of,
    note_salvo,
    offers,
    pass_on,
    settle,
    sight_of,
)
from tabletop import PIECE_TYPES, Piece


@dataclass(kw_only=True)
class Boat(Ship):
    strength: int = 3
    fired_turn: int = 0


Skirmish = Battle[Boat]


class Potshot(Shot):
    type: Literal["potshot"] = "potshot"


def planner(state: Skirmish, boat: Boat) -> Callable[[Sight], Plan]:
    return lambda sight: Plan(
        note="One die, hitting on 4+",
        obstacle=first_of(
            (boat.fired_turn == state.turn, "She has fired."),
            (not state.book.within(sight.range_in, 24), "It is out of range."),
        ),
    )


def potshot(clerk: Clerk[Skirmish], shot: Potshot) -> None:
    boat, target = clerk.state.fighter(shot.firer, shot.side), clerk.state.fighter(shot.target)
    clerk.declare("shot", "1", f"{boat.name} fires at {target.name}.")
    seen = sight_of(clerk.floor.get(boat.tag), clerk.floor.get(target.tag))
    _, sight = settle(clerk, shot, seen, planner(clerk.state, boat), "1")
    hits = int(clerk.roll("1", "hit", "The shot", 6, boat.side) >= 4)
    boat.fired_turn, target.strength = clerk.turn, target.strength - hits
    note_salvo(clerk, boat, target.tag, sight, 1, hits)
    clerk.wound(target, hits, "gunfire", boat.tag, target.strength)
    clerk.report("A hit." if hits else "A miss.")
    if target.strength <= 0:
        clerk.sink(target, "gunfire", boat.tag)


class SkirmishRules(PhasedRules[Skirmish]):
    name, title, credit = "skirmish", "Skirmish", "Foretop's example of a club's own rules"
    house_rules = ()
    figures = MappingProxyType({"strength": "Strength"})
    handlers = MappingProxyType({Potshot: potshot})

    def fresh(self, book: Book, ships: list[Piece]) -> Skirmish:
        return Battle(book=book, ships={piece.tag: Boat(piece=piece) for piece in ships})

    def face(self, state: Skirmish, ship: Boat) -> CardFace:
        return CardFace([Stat(key="strength", label="Strength", value=ship.strength, full=3, is_spent=True)])

    def shots(self, state: Skirmish, floor: Floor, firer: Boat, target: int) -> Iterable[Order]:
        shot = Potshot(side=firer.side, firer=firer.tag, target=target)
        return offers("Fire", shot, self.sight(state, floor, firer.tag, target), planner(state, firer))

    def captain(self, state: Skirmish, floor: Floor, chance: Chance) -> Sequence[Action]:
        boats = state.afloat() if state.present_go else []
        shots = (
            each
            for boat in boats
            for foe in state.foes(boat)
            for each in self.shots(state, floor, boat, foe.tag)
        )
        return first_allowed(self, shots) or pass_on(state)

    def sample(self) -> Sample:
        scenario = Scenario(sides=("Blue", "Red"), last_turn=20)
        return facing_fleets(self.name, scenario, PIECE_TYPES, [("destroyer", "Wasp", "Hornet", 50, 30)])


RULES = SkirmishRules()
