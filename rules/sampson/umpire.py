"""The working of one action: a state that is replaced step by step, and the results so far."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from rules.dice import Dice, Roll
from rules.errors import NotYoursError, OutOfTurnError, RefusalError
from rules.floor import Fix, Floor
from rules.results import Announcement, Fact, Result, Step
from rules.sampson.state import Pending, Ship, State


@dataclass
class Draft:
    kind: str
    rule: str
    turn: int
    summary: str
    steps: list[Step] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)
    announcements: list[Announcement] = field(default_factory=list)


def ship_in(state: State, tag: int) -> Ship:
    if tag not in state.ships:
        raise RefusalError(f"No ship in this game has tag {tag}.")
    return state.ships[tag]


def fix_of(state: State, floor: Floor, ship: Ship) -> Fix | None:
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


class Umpire:
    def __init__(self, state: State, floor: Floor, dice: Dice) -> None:
        self.state, self.floor, self.book = state, floor, state.book
        self._dice = dice
        self._drafts: list[Draft] = []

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

    def fix(self, ship: Ship) -> Fix | None:
        return fix_of(self.state, self.floor, ship)

    def require_play(self) -> None:
        if self.turn == 0:
            raise OutOfTurnError("The game has not begun. Start the first turn.")

    def forbid(self, obstacle: str | None, *, force: bool = False) -> None:
        """Refuses if there is an obstacle, or only warns if the referee insists."""
        if obstacle and not force:
            raise RefusalError(obstacle)
        if obstacle:
            self.warn(obstacle)

    def ask(self, pending: Pending) -> None:
        self.drop_question(pending.question.id)
        self.change(pending=(*self.state.pending, pending))
        self.tell_referee(pending.question.text)

    def drop_question(self, question: str) -> None:
        self.change(pending=tuple(each for each in self.state.pending if each.question.id != question))

    def open(self, kind: str, rule: str, summary: str = "") -> Draft:
        """Starts the result to which steps, warnings, facts and announcements then go."""
        self._drafts.append(Draft(kind, rule, self.turn, summary))
        return self._drafts[-1]

    def step(
        self,
        kind: Literal["measurement", "modifier", "row", "note"],
        rule: str,
        text: str,
        value: float | None = None,
        sigma_in: float | None = None,
    ) -> None:
        self._drafts[-1].steps.append(Step(kind=kind, rule=rule, text=text, value=value, sigma_in=sigma_in))

    def warn(self, text: str) -> None:
        self._drafts[-1].warnings.append(text)

    def fact(self, fact: Fact) -> None:
        self._drafts[-1].facts.append(fact)

    def tell_all(self, text: str) -> None:
        self._drafts[-1].announcements.append(Announcement(audience="everybody", text=text))

    def tell_side(self, side: str, text: str) -> None:
        self._drafts[-1].announcements.append(Announcement(audience="side", side=side, text=text))

    def tell_referee(self, text: str) -> None:
        self._drafts[-1].announcements.append(Announcement(audience="referee", text=text))

    def roll_together(self, rule: str, rolls: Sequence[Roll]) -> list[int]:
        values = list(self._dice.roll(rolls)) if rolls else []
        for roll, value in zip(rolls, values, strict=True):
            if not 1 <= value <= roll.sides:
                raise RefusalError(f"{roll.label}: a D{roll.sides} cannot roll {value}.")
            text = f"{roll.label}: D{roll.sides} rolls {value}"
            self._drafts[-1].steps.append(Step(kind="roll", rule=rule, text=text, value=value, roll=roll))
        return values

    def roll(
        self, rule: str, key: str, label: str, sides: int, side: str | None = None, *, secret: bool = False
    ) -> int:
        roll = Roll(key=key, label=label, sides=sides, side=side, secret=secret)
        return self.roll_together(rule, [roll])[0]

    def results(self) -> tuple[Result, ...]:
        return tuple(Result(**vars(draft)) for draft in self._drafts)
