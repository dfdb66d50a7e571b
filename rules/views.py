"""What each role sees. Every view is built from scratch, never by hiding another's fields."""

from typing import Literal, NamedTuple

from pydantic import Field

from rules.controls import BoxRow, Counter, Mark, Order
from rules.model import Point, RulesModel
from rules.results import Salvo
from rules.scenario import Area, Offset

Status = Literal["waiting", "afloat", "sunk", "gone"]
"""A ship is `gone` if it has been taken, or has left the battle."""


class Outcome(RulesModel):
    winner: str | None
    reason: str


class Go(RulesModel):
    side: str
    """Empty if it is everybody's."""
    player: str = ""
    phase: str = "move_and_fire"
    """What is to be done, with underscores for spaces."""


class Stat(RulesModel):
    key: str
    label: str
    value: float
    full: float | None = None
    """What the ship started with."""
    is_length: bool = False
    """Whether `value` and `full` are lengths."""
    is_spent: bool = False
    """Whether it is a count that runs down, which a printed card gives boxes to cross off."""


class GunMount(RulesModel):
    """A turret."""

    index: int
    name: str
    guns: int
    full: int
    fired: bool = False


class Effect(RulesModel):
    """Something that lasts."""

    id: str
    text: str


class Card(RulesModel):
    tag: int
    name: str
    side: str
    type: str
    player: str
    division: str
    status: Status
    stats: tuple[Stat, ...]
    mounts: tuple[GunMount, ...]
    effects: tuple[Effect, ...]
    limits: tuple[str, ...]
    """All that binds the ship now, effects included, in plain words."""
    boxes: tuple[BoxRow, ...] = ()
    """For a card that is drawn."""
    elsewhere: bool = False
    """Whether a marker stands for her, so that her model belongs off the floor."""


class Presence(NamedTuple):
    """How a ship stands at one moment, for the review. It is asked for after every action, so it is light."""

    status: Status = "afloat"
    strength: float | None = None
    """What it has left of whatever its `Damage` counts."""
    known_to: frozenset[str] | None = None
    """The other sides that know where it is, or that it has sunk. None is all of them."""
    depth: Literal["surfaced", "periscope", "submerged"] = "surfaced"
    shown_by: int | None = None
    """The tag that stands for it on the floor, if not its own."""
    hidden_in: Point | None = None
    """Where it is while submerged."""
    smoking: bool = False


class Vessel(RulesModel):
    """What anyone may know of a ship."""

    tag: int
    name: str
    side: str
    type: str


class SealedEstimate(RulesModel):
    firer: int
    target: int
    estimate_in: float
    battery: str
    turrets: tuple[int, ...] | None


class Submarine(RulesModel):
    tag: int
    depth: str
    offset: Offset | None
    """Only while it is submerged."""
    ordered: bool
    """Whether it has had its order for this turn."""


class HiddenSubmarine(Submarine):
    place_in: Point | None


class Torpedo(RulesModel):
    id: str
    firer: int
    tag: int | None
    tip_in: Point | None
    """Where the rules have it now."""
    put_at_in: Point | None
    """Where the computed run says that its tip belongs this turn."""
    heading_rad: float | None
    task: Literal["none", "advance", "remove"]


class Question(RulesModel):
    """A call that the referee must make, with a `Ruling`. Play goes on meanwhile."""

    id: str
    text: str
    answers: tuple[str, ...]
    suggested: str
    ships: tuple[int, ...]
    place_in: Point | None = None


class SpottingView(RulesModel):
    side: str
    ship: int
    spotted: bool
    chance: int | None
    """The side's best percentage as the floor stands, if it has not spotted the ship and can be measured."""


class Aim(RulesModel):
    """For the referee, before a shot."""

    firer: int
    target: int
    range_in: float | None
    sigma_in: float | None
    relative_bearing_rad: float | None
    turrets: tuple[int, ...] = ()
    """The indices of those that work, bear and have not fired. With no bearing, all are taken to bear."""
    guns: int = 0
    secondary: bool = False
    """Whether the secondary gun may fire at this target."""
    sealed: SealedEstimate | None = None
    obstacle: str | None
    """Why the main guns may not fire."""
    warnings: tuple[str, ...] = ()
    orders: tuple[Order, ...] = ()
    """What the firer could do to the target, under rules that describe their orders."""


class PublicView(RulesModel):
    turn: int
    """0 until the first `NextTurn`."""
    go: Go | None
    """None before the first turn and once every go is done."""
    sides: tuple[str, ...]
    weather: str
    sunk: tuple[Vessel, ...]
    outcome: Outcome | None


class SideView(RulesModel):
    side: str
    public: PublicView
    cards: tuple[Card, ...]
    estimates: tuple[SealedEstimate, ...] = ()
    submarines: tuple[Submarine, ...] = ()
    spotted: tuple[Vessel, ...] = ()


class RefereeView(RulesModel):
    public: PublicView
    prompt: str
    """What the turn needs next."""
    goes: tuple[Go, ...] = ()
    to_move: tuple[int, ...] = ()
    """The ships of this go that have yet to move."""
    questions: tuple[Question, ...] = ()
    torpedoes: tuple[Torpedo, ...] = ()
    effects_due: tuple[str, ...] = ()
    """What the start of the next turn will bring."""
    spotting: tuple[SpottingView, ...] = ()
    cards: tuple[Card, ...] = ()
    estimates: tuple[SealedEstimate, ...] = ()
    submarines: tuple[HiddenSubmarine, ...] = ()
    salvos: tuple[Salvo, ...] = ()
    """This turn's, with their splash points."""
    orders: tuple[Order, ...] = ()
    """All but those that need a target, which `Aim` gives."""
    targets: dict[int, tuple[int, ...]] = Field(default_factory=dict)
    """The pieces worth aiming at, by firer."""
    marks: tuple[Mark, ...] = ()


class PlayersChart(RulesModel):
    """The floor as a side, or everybody, may see it, under rules that allow that."""

    counters: tuple[Counter, ...]
    areas: tuple[Area, ...]
    marks: tuple[Mark, ...]
    size_in: Point | None
    orders: tuple[Order, ...]
    """What this side may do now."""
