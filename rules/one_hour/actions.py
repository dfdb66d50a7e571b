"""Defines One-Hour's own actions."""

from typing import Literal

from rules.model import Tag
from rules.toolkit import ShipOrder, Shot
from rules.toolkit.shots import ForceableAction


class Guns(Shot):
    type: Literal["guns"] = "guns"
    dice: Literal[1, 2, 3] = 3
    """The dice to use, which are fewer than three if the fire is split."""


class Torpedoes(Shot):
    type: Literal["torpedoes"] = "torpedoes"


class Assault(Shot):
    """A transport's landing, or troops' melee, against something ashore."""

    type: Literal["assault"] = "assault"


class Flare(Shot):
    type: Literal["flare"] = "flare"


class AirfieldStrike(ForceableAction):
    type: Literal["airfield_strike"] = "airfield_strike"
    firer: Tag
    target: Tag


class CallAircraft(ForceableAction):
    """Rolls for the number of targets."""

    type: Literal["call_aircraft"] = "call_aircraft"


class AirStrike(ForceableAction):
    type: Literal["air_strike"] = "air_strike"
    target: Tag


class LaySmoke(ShipOrder):
    """Lays smoke along this turn's move, whether that is made before or after."""

    type: Literal["lay_smoke"] = "lay_smoke"


class Dive(ShipOrder):
    type: Literal["dive"] = "dive"
    to: Literal["surface", "submerge", "leave"]


class Mines(ShipOrder):
    """The attack on a ship that has crossed a minefield."""

    type: Literal["mines"] = "mines"
