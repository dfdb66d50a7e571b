"""Defines HMS's own actions."""

from typing import Annotated, Literal

from pydantic import Field

from rules.actions import Action
from rules.toolkit import ShipOrder, Shot

MOST_DICE = 12
Handful = Annotated[int, Field(ge=1, le=MOST_DICE)]


class Sail(ShipOrder):
    type: Literal["sail"] = "sail"
    dice: Annotated[int, Field(ge=0, le=MOST_DICE)]
    """The number of dice. With none, it only sets her sails."""
    full_sails: bool = False
    off_wind: Literal[0, 45, 90, 135, 180] | None = None
    """The referee's angle, in degrees from her bow to the wind's source, in place of the camera's."""

    def may_be_sent_by(self, side: str | None) -> bool:
        return super().may_be_sent_by(side) and (side is None or self.off_wind is None)


class Broadside(Shot):
    type: Literal["broadside"] = "broadside"
    dice: Handful
    at: Literal["hull", "crew"] = "hull"


class Melee(Shot):
    """Forces a melee, or answers one. It is resolved when both have rolled."""

    type: Literal["melee"] = "melee"
    dice: Handful


class Rally(ShipOrder):
    type: Literal["rally"] = "rally"
    dice: Handful
    mend: Literal["hull", "crew"] = "hull"


class Wind(Action):
    type: Literal["wind"] = "wind"
    point: Annotated[int, Field(ge=0, le=7)]
    """The point that it blows from, in eighths of a circle clockwise from north."""
