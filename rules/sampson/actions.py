"""Defines Sampson's own actions, which name ships by tag."""

from typing import Annotated, Literal

from pydantic import Field

from rules.actions import Action, SideAction
from rules.model import Distance, Inches, Name, Point, Radians, Tag
from rules.scenario import Offset, Weather

Battery = Literal["main", "secondary"]
Depth = Literal["surfaced", "periscope", "submerged"]
Count = Annotated[int, Field(ge=0, le=9999)]


class SealEstimate(SideAction):
    """Seals a secret range for this turn. It replaces the firer's last for that target."""

    type: Literal["seal_estimate"] = "seal_estimate"
    firer: Tag
    target: Tag
    estimate_in: Distance | None
    """The estimated range, or None to withdraw it."""
    battery: Battery = "main"
    turrets: tuple[Count, ...] | None = None


class Fire(Action):
    """Fires one salvo. If it is too close to call, nothing is announced until the referee's `Ruling`."""

    type: Literal["fire"] = "fire"
    firer: Tag
    target: Tag
    estimate_in: Distance | None = None
    """The estimated range, or None for the sealed one. With a verdict there need be neither."""
    battery: Battery | None = None
    """The battery, or None for the one that was sealed, or else the main guns."""
    turrets: tuple[Count, ...] | None = None
    """The turrets, from 0 at the bow; arcs only warn of these. None is as sealed, or all that bear."""
    taped_range_in: Distance | None = None
    """The range from mast to mast, in place of the floor's."""
    target_angle_rad: Radians | None = None
    """The target's heading less the line of fire's. With a tape and no floor, broadside on is assumed."""
    verdict: Literal["hit", "short", "over"] | None = None
    """The referee's own call, in place of any measurement."""
    guns: Annotated[int, Field(ge=1, le=99)] | None = None
    """The number of guns, in place of the number in the turrets."""
    force: bool = False
    """Whether to turn what the card forbids from a refusal into a warning."""


class Launch(Action):
    """Launches one torpedo, which runs from the bow's place on this turn's move to where its tip lies.

    Give the dowel's tag, the tip or the bearing. A submarine needs none of them. Where the floor shows too
    little the torpedo is only counted, and its hit is a `TorpedoContact`.
    """

    type: Literal["launch"] = "launch"
    ship: Tag
    torpedo: Tag | None = None
    tip_in: Point | None = None
    bearing_rad: Radians | None = None
    """Its bearing, clockwise from north."""
    after_in: Distance | None = None
    """The distance along this turn's move. None is where the dowel points back to, or the move's end."""
    force: bool = False


class RemoveTorpedo(Action):
    type: Literal["remove_torpedo"] = "remove_torpedo"
    torpedo: Tag | Name


class SubmarineOrder(SideAction):
    """Gives a boat its one order of the turn: a change of depth, and then, if it is submerged, a move."""

    type: Literal["submarine_order"] = "submarine_order"
    boat: Tag
    depth: Depth | None = None
    north_in: Inches = 0.0
    east_in: Inches = 0.0

    subject_fields = ("boat",)


class DivePlace(Action):
    """Says where a boat dived, measured from the marker, if the camera could not see her then."""

    type: Literal["dive_place"] = "dive_place"
    boat: Tag
    north_in: Inches
    east_in: Inches

    subject_fields = ("boat",)


class DepthCharge(Action):
    """Drops depth charges along the move that the ship has made this turn, so send it after the move."""

    type: Literal["depth_charge"] = "depth_charge"
    ship: Tag
    after_in: Distance = 0.0
    """The declared point, as a distance along the move."""
    path_in: Annotated[tuple[Point, ...], Field(min_length=1, max_length=100)] | None = None
    """The attack's path, in place of the move."""
    taped_in: dict[Tag, Distance] | None = None
    """The least distance from the path to each boat, in place of the floor's."""
    force: bool = False


class HelmOrder(Action):
    """Gives a movement order to a ship whose orders arrive late. It comes due by itself."""

    type: Literal["helm_order"] = "helm_order"
    ship: Tag
    speed_in: Inches
    turn_rad: Radians = 0.0
    """The change of heading, positive to starboard."""


class Spot(Action):
    """Sets whether a side has spotted a ship or, given an observer and a taped range, rolls for it."""

    type: Literal["spot"] = "spot"
    side: Name
    ship: Tag
    spotted: bool = True
    observer: Tag | None = None
    taped_range_in: Distance | None = None


class Adjust(Action):
    """Overrides a card. What is None stays as it is. 0 DP sinks a ship, and more refloats it."""

    type: Literal["adjust"] = "adjust"
    ship: Tag
    dp: Count | None = None
    speed_in: Inches | None = None
    max_speed_in: Distance | None = None
    submerged_speed_in: Distance | None = None
    armor: Count | None = None
    bore: Annotated[float, Field(ge=0, le=99)] | None = None
    secondary: Annotated[float, Field(ge=0, le=99)] | None = None
    """The secondary gun's bore, or 0 for none."""
    range_in: Distance | None = None
    guns: tuple[Annotated[int, Field(ge=0, le=12)], ...] | None = None
    """The working guns in each turret."""
    torpedoes: Count | None = None
    depth_attacks: Count | None = None
    entry_turn: Count | None = None
    depth: Depth | None = None
    offset: Offset | None = None
    remove_effects: tuple[Name, ...] = ()
    """The effects to remove, by their ids on the card."""
    add_effects: Annotated[tuple[Name, ...], Field(max_length=20)] = ()
    """The effects to add, written as in the tables, such as `no_firing 2` or `burning 5 3`."""


class SetWeather(Action):
    type: Literal["set_weather"] = "set_weather"
    weather: Weather
