"""A game's state, and the clerk who changes a copy of it."""

import contextlib
import copy
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Self, TypeVar

from rules.dice import Dice, Roll
from rules.errors import NotYoursError, OutOfTurnError, RefusalError
from rules.floor import Floor, MeasuredPose
from rules.model import Point
from rules.results import Damage, Sinking
from rules.scenario import Scenario
from rules.toolkit.tables import Table
from rules.views import Go, Outcome, Status
from rules.working import Scribe
from tabletop import Piece, Units, format_length


@dataclass(frozen=True)
class Book:
    """What stays the same all game."""

    scenario: Scenario
    units: Units
    options: Mapping[str, float]
    """The house rules in force."""
    tables: Mapping[str, Table]
    pieces: Mapping[int, Piece]
    sides: tuple[str, ...]

    @property
    def scale(self) -> float:
        """Inches of floor to an inch of the rules."""
        return self.options.get("scale", 1.0)

    def within(self, floor_in: float, limit: float) -> bool:
        """Whether a length on the floor is inside a limit of the rules', or on it."""
        return floor_in <= limit * self.scale + 1e-6

    def length(self, length_in: float) -> str:
        """On the floor."""
        return (
            format_length(length_in, self.units) if self.units.is_metric else f"{round(length_in, 2):zg} in"
        )


@dataclass(frozen=True)
class Passage:
    """All of a piece's moves in one turn."""

    start: MeasuredPose
    end: MeasuredPose
    points_in: tuple[Point, ...]
    """Of its hull's centre."""
    length_in: float


@dataclass(kw_only=True)
class Ship:
    """A rule set adds fields, each holding something immutable."""

    piece: Piece
    status: Status = "afloat"
    passage: Passage | None = None

    @property
    def tag(self) -> int:
        return self.piece.tag

    @property
    def name(self) -> str:
        return self.piece.name

    @property
    def side(self) -> str:
        return self.piece.side

    @property
    def afloat(self) -> bool:
        return self.status == "afloat"


ShipT = TypeVar("ShipT", bound=Ship)


@dataclass(kw_only=True)
class Battle(Generic[ShipT]):
    """Only a `Clerk`'s own copy is ever changed. A rule set adds fields, each holding something immutable."""

    book: Book = field(repr=False)
    ships: dict[int, ShipT]
    turn: int = 0
    go: int = 0
    goes: tuple[Go, ...] = ()
    """This turn's."""
    outcome: Outcome | None = None

    @property
    def present_go(self) -> Go | None:
        return self.goes[self.go] if self.go < len(self.goes) and not self.outcome else None

    @property
    def phase(self) -> str:
        return self.present_go.phase if self.present_go else ""

    def copy(self) -> Self:
        return replace(self, ships={tag: copy.copy(ship) for tag, ship in self.ships.items()})

    def ship(self, tag: int, side: str | None = None) -> ShipT:
        """Raises `RefusalError` if there is none, or if it is not that side's."""
        ship = self.ships.get(tag)
        if side is not None and (ship is None or ship.side != side):
            raise NotYoursError(f"{side} has no ship with tag {tag}.")
        if ship is None:
            raise RefusalError(f"No ship in this game has tag {tag}.")
        return ship

    def fighter(self, tag: int, side: str | None = None) -> ShipT:
        """As `ship`, but she must be in play, in a game that has begun."""
        ship = self.ship(tag, side)
        if not self.turn:
            raise OutOfTurnError("The game has not begun. Start the first turn.")
        if not ship.afloat:
            raise RefusalError(f"{ship.name} is not in play.")
        return ship

    def afloat(self) -> list[ShipT]:
        return [ship for ship in self.ships.values() if ship.afloat]

    def foes(self, ship: Ship) -> list[ShipT]:
        return [other for other in self.afloat() if other.side != ship.side]


BattleT = TypeVar("BattleT", bound=Battle[Any])


class Clerk(Scribe, Generic[BattleT]):
    """Works one action out on `state`, which is its own to change."""

    def __init__(self, state: BattleT, floor: Floor, dice: Dice) -> None:
        super().__init__(dice)
        self.state, self.floor, self.book = state.copy(), floor, state.book
        self._stem = ""

    @contextlib.contextmanager
    def keys_under(self, stem: str) -> Iterator[None]:
        """For a deed that one action does several times over, so that each has dice of its own."""
        was, self._stem = self._stem, f"{self._stem}{stem}/"
        try:
            yield
        finally:
            self._stem = was

    def roll_together(self, rule: str, rolls: Sequence[Roll]) -> list[int]:
        return super().roll_together(
            rule,
            [
                roll.model_copy(update={"key": self._stem + roll.key}) if self._stem else roll
                for roll in rolls
            ],
        )

    @property
    def turn(self) -> int:
        return self.state.turn

    def declare(self, kind: str, rule: str, text: str) -> None:
        """Opens a result that everybody hears of."""
        self.open(kind, rule, text)
        self.tell_all(text)

    def report(self, text: str) -> None:
        """Adds to the present result's summary, and tells everybody."""
        self._drafts[-1].summary = f"{self._drafts[-1].summary} {text}".strip()
        self.tell_all(text)

    def throw(
        self, rule: str, key: str, label: str, count: int, sides: int = 6, side: str | None = None
    ) -> list[int]:
        """Some like dice together."""
        rolls: Sequence[Roll] = [
            Roll(
                key=f"{key}/{die}",
                label=f"{label}, die {die}" if count > 1 else label,
                sides=sides,
                side=side,
            )
            for die in range(1, count + 1)
        ]
        return self.roll_together(rule, rolls)

    def wound(self, ship: Ship, points: int, cause: str, by: int | None, left: float | None = None) -> None:
        """Notes damage for the review. The ship's own figures are the caller's to change."""
        if points:
            self.fact(Damage(ship=ship.tag, points=points, remaining=left, cause=cause, by=by))

    def sink(self, ship: Ship, cause: str, by: int | None = None, verb: str = "sinks") -> None:
        ship.status, fix = "sunk", self.floor.get(ship.tag)
        self.fact(Sinking(ship=ship.tag, cause=cause, by=by, place_in=fix.point_in if fix else None))
        self.report(f"{ship.name} {verb}.")
