"""A game at one moment. Nothing here is ever changed in place."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from rules.model import Point
from rules.results import Salvo, Step
from rules.sampson.actions import Battery, Depth
from rules.sampson.cards import ShipCard
from rules.sampson.tables import Tables
from rules.scenario import Offset, Scenario, Weather
from rules.views import Go, Outcome, Question, SealedEstimate
from tabletop import Piece, Units, format_length
from tabletop.geometry.motion import Path


@dataclass(frozen=True)
class Book:
    """What stays the same all game."""

    scenario: Scenario
    units: Units
    tables: Tables
    house_rules: Mapping[str, float]
    pieces: Mapping[int, Piece]
    cards: Mapping[int, ShipCard]
    periscopes: Mapping[int, int]
    """The tag of each boat's marker."""
    sides: tuple[str, ...]
    goes: tuple[Go, ...]

    def length(self, length_in: float) -> str:
        if self.units.is_metric:
            return format_length(length_in, self.units)
        return f"{round(length_in, 2):zg} in"


@dataclass(frozen=True)
class Condition:
    """A lasting effect."""

    id: str
    kind: str
    amount: float
    first_turn: int
    last_turn: int | None = None
    turret: int | None = None
    by: int | None = None


@dataclass(frozen=True)
class Shot:
    target: int
    battery: Battery
    turrets: tuple[int, ...]


@dataclass(frozen=True)
class Helm:
    """What a ship's move must be like. Speeds are negative astern."""

    least_in: float
    most_in: float
    forced: int = 0
    """-1 if it must start with a turn to port, and 1 to starboard."""
    forced_in: float = 0.0
    turning_in: float | None = None
    """The most that it may turn, as a length at its least radius."""
    no_starboard: bool = False
    ordered_turn_rad: float | None = None
    leader: int | None = None
    """Whom it must follow."""


@dataclass(frozen=True)
class Doings:
    """What a ship has done in this turn."""

    paths: tuple[Path, ...] = ()
    helm: Helm | None = None
    """As it stood when the move began."""
    reviewed: bool = False
    shots: tuple[Shot, ...] = ()
    launches: tuple[tuple[float | None, float | None], ...] = ()
    """How far along the move, and on what bearing."""
    attacks: int = 0
    ordered: bool = False

    @property
    def travelled_in(self) -> float:
        """Negative astern."""
        return sum(-path.length_in if path.is_astern else path.length_in for path in self.paths)


@dataclass(frozen=True)
class Ship:
    card: ShipCard
    dp: int
    armor: int
    bore: float
    secondary: float
    range_in: float
    guns: tuple[int, ...]
    torpedoes: int
    depth_attacks: int
    max_speed_in: float
    submerged_speed_in: float
    speed_in: float
    entry_turn: int
    depth: Depth = "surfaced"
    offset: Offset | None = None
    up_since: int = 0
    """The turn in which a boat last came up from submerged."""
    sunk_secretly: bool = False
    conditions: tuple[Condition, ...] = ()
    helm_orders: tuple[tuple[int, float, float], ...] = ()
    """The turn in which each comes due, its speed and its change of heading."""
    doings: Doings = Doings()

    @property
    def tag(self) -> int:
        return self.card.piece.tag

    @property
    def name(self) -> str:
        return self.card.piece.name

    @property
    def side(self) -> str:
        return self.card.piece.side

    @property
    def sunk(self) -> bool:
        return self.dp <= 0

    @property
    def known_sunk(self) -> bool:
        return self.sunk and not self.sunk_secretly

    @property
    def top_speed_in(self) -> float:
        return self.max_speed_in if self.depth == "surfaced" else self.submerged_speed_in

    def in_play(self, turn: int) -> bool:
        return not self.sunk and self.entry_turn <= turn

    def has_hull_showing(self, turn: int) -> bool:
        return self.in_play(turn) and self.depth == "surfaced" and not self.card.is_aircraft

    def under(self, turn: int, *kinds: str) -> list[Condition]:
        """The conditions of some kinds that bind it in a turn, oldest first."""
        return [each for each in self.conditions if each.kind in kinds and each.first_turn <= turn]

    def total(self, turn: int, kind: str) -> int:
        return int(sum(each.amount for each in self.under(turn, kind)))


@dataclass(frozen=True)
class Fish:
    """A torpedo. Its places are None if it was launched where the floor showed nothing."""

    id: str
    firer: int
    tag: int | None
    launch_turn: int
    origin_in: Point | None
    bearing_rad: float | None
    tip_in: Point | None
    sigma_in: float = 0.0
    due: bool = False
    """Whether this turn's advance awaits its dowel."""
    spent_turn: int | None = None
    cleared: tuple[int, ...] = ()
    """The ships that the referee says it has missed in this turn."""


@dataclass(frozen=True)
class Plot:
    """A salvo that has been measured and awaits its verdict."""

    turn: int
    shot: Shot
    bore: float
    salvo: Salvo
    fall_range_in: float | None
    window_in: tuple[float, float] | None
    """The nearest and furthest falls that hit."""
    steps: tuple[Step, ...] = ()


@dataclass(frozen=True)
class Pending:
    """A question, and the salvo, torpedo or depth-charging ship that it is about."""

    question: Question
    plot: Plot | None = None
    torpedo: str | None = None


@dataclass(frozen=True)
class State:
    book: Book = field(repr=False)
    ships: Mapping[int, Ship]
    weather: Weather
    marker_in: Point | None
    turn: int = 0
    go: int = 0
    torpedoes: Mapping[str, Fish] = field(default_factory=dict)
    estimates: tuple[SealedEstimate, ...] = ()
    spotted: frozenset[tuple[str, int]] = frozenset()
    pending: tuple[Pending, ...] = ()
    salvos: tuple[Salvo, ...] = ()
    unshelled: Mapping[int, Ship] = field(default_factory=dict)
    """With simultaneous fire, ships as they were before this turn's first shell struck them."""
    outcome: Outcome | None = None

    def shown_by(self, ship: Ship) -> int | None:
        """The tag that stands for a ship on the floor."""
        if ship.depth == "periscope":
            return self.book.periscopes.get(ship.tag, ship.tag)
        return None if ship.depth == "submerged" else ship.tag

    def hidden_place(self, ship: Ship) -> Point | None:
        if self.marker_in is None or ship.offset is None:
            return None
        return self.marker_in[0] + ship.offset.east_in, self.marker_in[1] + ship.offset.north_in

    def go_of(self, ship: Ship, phase: str) -> int:
        """The index of the go in which a ship does its `move` or its `fire`."""
        return next(
            index
            for index, go in enumerate(self.book.goes)
            if (go.side, go.player) == (ship.side, ship.card.player) and phase in go.phase
        )
