"""Holds a game's state: its ships, its torpedoes, its open questions, and what never changes."""

import copy
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Self, TypeVar

from rules.calls import JudgedCall
from rules.errors import NotYoursError, OutOfTurnError, RefusalError
from rules.floor import MeasuredPose
from rules.model import Point
from rules.scenario import Scenario
from rules.toolkit.tables import Table
from rules.views import Go, Outcome, Question, Status
from tabletop import Piece, Units, format_length
from tabletop.geometry.paths import LikelyPaths
from tabletop.geometry.torpedo_judge import TorpedoJudge


@dataclass(frozen=True)
class Book:
    """The facts that stay the same all game: the scenario, house rules, tables, pieces and sides."""

    scenario: Scenario
    units: Units
    options: Mapping[str, float]
    """The house rules in force."""
    tables: Mapping[str, Table]
    pieces: Mapping[int, Piece]
    sides: tuple[str, ...]

    @property
    def scale(self) -> float:
        """The inches of floor that stand for one inch of the rules."""
        return self.options.get("scale", 1.0)

    def piece(self, tag: int | str) -> Piece:
        """Returns the piece with a tag. Raises `RefusalError` if there is none."""
        if not isinstance(tag, int) or tag not in self.pieces:
            raise RefusalError(f"No piece in this game has tag {tag}.")
        return self.pieces[tag]

    def check_side(self, side: str) -> None:
        if side not in self.sides:
            raise RefusalError(f"There is no side called {side}.")

    def within(self, floor_in: float, limit: float) -> bool:
        """Says whether a length on the floor is inside one of the rules' limits, or on it."""
        return floor_in <= limit * self.scale + 1e-6

    def length(self, length_in: float) -> str:
        """Writes a length on the floor in the game's units."""
        return (
            format_length(length_in, self.units) if self.units.is_metric else f"{round(length_in, 2):zg} in"
        )


@dataclass(frozen=True)
class Passage:
    """All of a piece's moves in one turn."""

    start: MeasuredPose
    end: MeasuredPose
    points_in: tuple[Point, ...]
    """The track of its hull's centre."""
    length_in: float
    moves: tuple[LikelyPaths, ...]
    """The paths that each move may have taken. A piece that pivots has none."""


@dataclass(kw_only=True)
class Ship:
    """One ship's state. A rule set's subclass adds fields, each holding something immutable."""

    piece: Piece
    status: Status = "afloat"
    entry_turn: int = 0
    """The turn in which she enters, if she is waiting."""
    passage: Passage | None = None
    stopped_turn: int | None = None
    """The last turn in which the referee stopped her, after she ran into something."""
    stopped_along_in: tuple[Point, ...] = ()
    """The track on which she did so. Putting her back on it is no move."""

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

    @property
    def known_sunk(self) -> bool:
        """Whether everybody knows that she has sunk."""
        return self.status == "sunk"

    @property
    def has_acted(self) -> bool:
        """Whether she has done anything on the floor in this turn."""
        return self.passage is not None


ShipT = TypeVar("ShipT", bound=Ship)


@dataclass(frozen=True)
class Torpedo:
    """A torpedo that runs on the floor. Its places are None if the floor did not show its launch."""

    id: str
    firer: int
    tag: int | None
    """The tag of the dowel that stands for it, if it has one."""
    launch_turn: int
    run_in: float
    """The distance that it runs in each turn."""
    origin_in: Point | None = None
    bearing_rad: float | None = None
    tip_in: Point | None = None
    sigma_in: float = 0.0
    due: bool = False
    """Whether this turn's advance awaits its dowel."""
    spent_turn: int | None = None
    struck: int | None = None
    """The ship that it hit."""
    was_reprieved: bool = False
    """Whether the referee has ever ruled that it missed, when players may have thought it spent."""
    cleared: tuple[int, ...] = ()
    """The ships that the referee says it has missed in this turn."""


@dataclass(frozen=True)
class OpenQuestion:
    """A question that awaits the referee's ruling, with the function that will act on the answer."""

    question: Question
    on_answer: Callable[[Any, "OpenQuestion", str], None]
    """It is called with a `Clerk`, this question and the answer."""
    about: Any = None
    """Anything immutable that `on_answer` needs. A question about a torpedo has that torpedo's id."""
    call: JudgedCall | None = None
    """The torpedo call, if the question is an alert."""
    is_of_earlier_run: bool = False
    """Whether the alert's dowel has been laid again since."""


@dataclass(kw_only=True)
class Battle(Generic[ShipT]):
    """A game's whole state. Only a `Clerk`'s own copy is ever changed.

    A rule set's subclass adds fields, each holding something immutable.
    """

    book: Book = field(repr=False)
    ships: dict[int, ShipT]
    turn: int = 0
    go: int = 0
    goes: tuple[Go, ...] = ()
    """The goes of this turn, among which `go` counts."""
    launched: Mapping[str, Torpedo] = field(default_factory=dict)
    """Every torpedo that has run on the floor, by its id."""
    spent_dowels: frozenset[int] = frozenset()
    """The dowels that are harmless until they are laid again."""
    lifted: Mapping[int, MeasuredPose] = field(default_factory=dict)
    """The last place of each piece that has left the floor."""
    judge: TorpedoJudge = field(default_factory=TorpedoJudge)
    near_misses: tuple[JudgedCall, ...] = ()
    """The latest of those whose torpedoes are still on the same run, which may yet be called hits."""
    open_questions: tuple[OpenQuestion, ...] = ()
    outcome: Outcome | None = None

    @property
    def present_go(self) -> Go | None:
        return self.goes[self.go] if self.turn and self.go < len(self.goes) and not self.outcome else None

    @property
    def phase(self) -> str:
        return self.present_go.phase if self.present_go else ""

    def copy(self) -> Self:
        return replace(self, ships={tag: copy.copy(ship) for tag, ship in self.ships.items()})

    def ship(self, tag: int, side: str | None = None) -> ShipT:
        """Returns the ship with a tag. Raises `RefusalError` if there is none, or she is not that side's."""
        ship = self.ships.get(tag)
        if side is not None and (ship is None or ship.side != side):
            raise NotYoursError(f"{side} has no ship with tag {tag}.")
        if ship is None:
            raise RefusalError(f"No ship in this game has tag {tag}.")
        return ship

    def fighter(self, tag: int, side: str | None = None) -> ShipT:
        """Returns a ship as `ship` does, but refuses unless she is in play and the game has begun."""
        ship = self.ship(tag, side)
        self.require_play()
        if not ship.afloat:
            raise RefusalError(f"{ship.name} is not in play.")
        return ship

    def require_play(self) -> None:
        if not self.turn:
            raise OutOfTurnError("The game has not begun. Start the first turn.")

    def afloat(self) -> list[ShipT]:
        return [ship for ship in self.ships.values() if ship.afloat]

    def foes(self, ship: Ship) -> list[ShipT]:
        return [other for other in self.afloat() if other.side != ship.side]

    def ahead_of(self, ship: Ship) -> list[ShipT]:
        """Returns the ships in play that come before one in her division, its leader first."""
        line = next((each.ships for each in self.book.scenario.divisions if ship.tag in each.ships), ())
        ahead = line[: line.index(ship.tag)] if line else ()
        return [self.ships[tag] for tag in ahead if self.ships[tag].afloat]


BattleT = TypeVar("BattleT", bound=Battle[Any])
