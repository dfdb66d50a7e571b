"""The working of one action: a state that is replaced step by step, and the results so far."""

from dataclasses import replace
from typing import Any

from rules.dice import Dice
from rules.errors import NotYoursError, RefusalError
from rules.floor import Floor, MeasuredPose
from rules.sampson.state import Pending, Ship, State
from rules.working import Scribe


def ship_in(state: State, tag: int) -> Ship:
    if tag not in state.ships:
        raise RefusalError(f"No ship in this game has tag {tag}.")
    return state.ships[tag]


def fix_of(state: State, floor: Floor, ship: Ship) -> MeasuredPose | None:
    """Where its model or its periscope stands."""
    tag = state.shown_by(ship)
    return None if tag is None else floor.get(tag)


def absence(ship: Ship, turn: int) -> str | None:
    """Why a ship can take no part."""
    if ship.sunk:
        return f"{ship.name} has sunk."
    if ship.entry_turn > turn:
        return f"{ship.name} does not enter until turn {ship.entry_turn} (S2)."
    return f"{ship.name} only spots and is spotted (SR29)." if ship.card.is_aircraft else None


class Umpire(Scribe):
    def __init__(self, state: State, floor: Floor, dice: Dice) -> None:
        self.state, self.floor, self.book = state, floor, state.book
        super().__init__(dice)

    @property
    def turn(self) -> int:
        return self.state.turn

    def change(self, **fields: Any) -> None:
        self.state = replace(self.state, **fields)

    def ship(self, tag: int) -> Ship:
        return ship_in(self.state, tag)

    def own_ship(self, tag: int, side: str) -> Ship:
        ship = self.state.ships.get(tag)
        if ship is None or ship.side != side:
            raise NotYoursError(f"{side} has no ship with tag {tag}.")
        return ship

    def refit(self, tag: int, **fields: Any) -> Ship:
        ship = replace(self.state.ships[tag], **fields)
        self.change(ships={**self.state.ships, tag: ship})
        return ship

    def record(self, tag: int, **doings: Any) -> Ship:
        return self.refit(tag, doings=replace(self.state.ships[tag].doings, **doings))

    def fix(self, ship: Ship) -> MeasuredPose | None:
        return fix_of(self.state, self.floor, ship)

    def ask(self, pending: Pending) -> None:
        self.drop_question(pending.question.id)
        self.change(pending=(*self.state.pending, pending))
        self.tell_referee(pending.question.text)

    def drop_question(self, question: str) -> None:
        self.change(pending=tuple(each for each in self.state.pending if each.question.id != question))
