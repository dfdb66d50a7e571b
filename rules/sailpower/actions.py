"""Defines Sailpower's own actions."""

from typing import Annotated, Literal

from pydantic import Field

from rules.actions import Action
from rules.model import Tag
from rules.toolkit import ShipOrder, Shot

Count = Annotated[int, Field(ge=0, le=200)]


class Cannon(Shot):
    type: Literal["cannon"] = "cannon"
    guns: Annotated[int, Field(ge=1, le=200)] | None = None
    """The number of guns, or None for all that bear."""


class SmallArms(Shot):
    type: Literal["small_arms"] = "small_arms"
    men: Count
    marksmen: Count = 0
    """The marksmen who fire as well as the men."""
    boarding: bool = False
    sees_deck: Literal["yes", "no", "roll"] | None = None
    """The referee's ruling, when the target stands higher."""

    def may_be_sent_by(self, side: str | None) -> bool:
        return super().may_be_sent_by(side) and (side is None or self.sees_deck is None)


class RailGuns(Shot):
    """Fires the rail guns in the fighting tops."""

    type: Literal["rail_guns"] = "rail_guns"


class Grenades(Shot):
    """Throws all of a ship's grenades for a turn. Only the referee sends it, and so consents to it."""

    type: Literal["grenades"] = "grenades"
    from_deck: Count = 0
    boarding: Count = 0
    boarding_armed: Count = 0
    """The grenades thrown by boarders who also use small arms."""
    aloft: Count = 0

    def may_be_sent_by(self, side: str | None) -> bool:
        return side is None


class Hatches(ShipOrder):
    type: Literal["hatches"] = "hatches"
    shut: bool


class Spyglass(ShipOrder):
    type: Literal["spyglass"] = "spyglass"
    target: Tag | None = None
    """The ship looked at, or None for an island or anything else that only the referee knows of."""
    aloft: bool = False


class Punish(ShipOrder):
    type: Literal["punish"] = "punish"


class MarkGun(ShipOrder):
    """Loses the gun at a port, or moves one there."""

    type: Literal["mark_gun"] = "mark_gun"
    hand: Literal["port", "starboard"]
    gunport: Annotated[int, Field(ge=1, le=60)]
    """The port's number, counted from the bow."""
    lost: bool = True

    def may_be_sent_by(self, side: str | None) -> bool:
        return super().may_be_sent_by(side) and (side is None or self.lost)


class MastFalls(Action):
    type: Literal["mast_falls"] = "mast_falls"
    ship: Tag


class RollHeadings(Action):
    type: Literal["roll_headings"] = "roll_headings"
