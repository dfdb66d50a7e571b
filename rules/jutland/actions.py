"""Defines the Jutland fusion's own actions."""

from typing import Literal

from rules.toolkit import ShipOrder, Shot

BatteryName = Literal["main", "secondary", "tertiary"]
BoxName = Literal[
    "protection",
    "fore",
    "aft",
    "secondary_port",
    "secondary_starboard",
    "tertiary_port",
    "tertiary_starboard",
]


class FireBattery(Shot):
    type: Literal["salvo"] = "salvo"
    battery: BatteryName = "main"
    engaged: Literal["port", "starboard", "either"] | None = None
    """The target's engaged side as the referee gives it, in place of the camera's."""

    def may_be_sent_by(self, side: str | None) -> bool:
        return super().may_be_sent_by(side) and (side is None or self.engaged is None)


class ChooseDamage(ShipOrder):
    """The firer's choice after two sixes."""

    type: Literal["choose_damage"] = "choose_damage"
    critical: bool


class CrossOff(ShipOrder):
    type: Literal["cross_off"] = "cross_off"
    box: BoxName | None = None
    """The box. None takes all that is owed: the lightest guns while that is allowed, then protection."""


class LaunchTorpedoes(Shot):
    type: Literal["launch_torpedoes"] = "launch_torpedoes"


class ResolveTorpedoes(Shot):
    """Resolves torpedoes that the camera could not call. The range is from where they were launched."""

    type: Literal["resolve_torpedoes"] = "resolve_torpedoes"

    def may_be_sent_by(self, side: str | None) -> bool:
        return side is None
