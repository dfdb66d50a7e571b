"""Defines everything that is settled before the first turn."""

from collections.abc import Collection
from typing import Literal

from pydantic import Field, JsonValue
from shapely import Polygon

from rules.floor import MeasuredPose
from rules.model import Inches, Name, Point, RulesModel, Tag
from tabletop import InputError, Piece, Units

Weather = Literal["fine", "average", "poor", "bad"]
AreaKind = Literal["land", "shallows", "fog", "river", "minefield"]


class Division(RulesModel):
    name: Name
    ships: tuple[Tag, ...] = Field(min_length=1)
    """The ships, with the leader first. The next afloat takes over."""


class Area(RulesModel):
    kind: AreaKind
    corners_in: tuple[Point, ...] = Field(min_length=3, max_length=500)
    name: Name = ""


class Offset(RulesModel):
    """A place measured from the reference marker."""

    north_in: Inches = 0.0
    east_in: Inches = 0.0


class Scenario(RulesModel):
    """The terms of a battle. Only the referee may see them, since they say where submarines start."""

    name: Name = ""
    sides: tuple[Name, ...] = ()
    """The sides in order of play. If empty, they are the ships' own sides in the fleet's order."""
    divisions: tuple[Division, ...] = ()
    weather: Weather = "average"
    entry_turns: dict[Tag, int] = Field(default_factory=dict)
    """The turn in which each latecomer enters."""
    areas: tuple[Area, ...] = ()
    order_of_play: Literal["in_turn", "move_then_fire"] = "in_turn"
    house_rules: dict[str, bool | float] = Field(default_factory=dict)
    """The house rules by name. True takes a rule's suggested value, and a number sets another."""
    tables: dict[str, JsonValue] = Field(default_factory=dict)
    """The tables by name, shaped like `RuleSet.default_tables()`, which supplies any left out."""
    submerged: dict[Tag, Offset] = Field(default_factory=dict)
    """The boats that start submerged."""
    marker_in: Point | None = None
    """The reference marker. If None, it is fixed where the floor shows it when the first turn begins."""
    size_in: Point | None = None
    """The sea runs from (0, 0) to here. Only computer captains keep to it."""
    last_turn: int | None = Field(default=None, ge=1)
    fight_to_finish: bool = True
    """Whether the game ends with the turn that leaves at most one side in the fight."""

    def check_areas(self, kinds: Collection[str]) -> None:
        """Raises `InputError` for an area that is not sound, or of a kind that the rules do not know."""
        for number, area in enumerate(self.areas, 1):
            name = area.name or f"area {number}"
            if area.kind not in kinds:
                raise InputError(f"The outline of {name} is {area.kind}, which these rules lack. Remove it.")
            if not Polygon(area.corners_in).is_valid:
                raise InputError(f"The outline of {name} crosses itself. Draw it again.")


class Setup(RulesModel):
    version: Literal[1] = 1
    rules: str = "sampson"
    pieces: tuple[Piece, ...]
    """The fleet. A piece's `card` overrides its type's defaults."""
    scenario: Scenario = Scenario()
    units: Units = Units.INCHES
    """The units of results' wording, and of bare lengths on cards. Every field is still in inches."""


class Sample(RulesModel):
    """A battle that is ready to play."""

    setup: Setup
    floor: dict[Tag, MeasuredPose]
    """The pieces that start on the floor."""
    size_in: Point
    """The floor runs from (0, 0) to here."""


class CardColumn(RulesModel):
    key: str
    label: str
    is_length: bool = False
    is_calibre: bool = False
    """Whether it is a real ship's bore or thickness of armour, for which a bare number is in inches."""
    words: tuple[str, ...] = ()
    """The words that it may be, if it is a choice."""
    other_headings: tuple[str, ...] = ()
    """What else a club may head it. Its key and its label are understood too."""


class HouseRule(RulesModel):
    name: str
    description: str
    ruling: str
    """The id of the default that it changes."""
    suggested: float | None = None
    """The usual value, for a rule that takes a number."""
    least: float = 0
    most: float = 999
    is_length: bool = False
    """Whether its number is in inches. The page then shows it in the club's units."""
    is_authors: bool = False
    """Whether it is one of the author's own options, and not a switch on a ruling of the project's."""
