"""Defines dice, which are the rules' only source of chance."""

from collections.abc import Sequence
from typing import Protocol

from rules.model import RulesModel


class Roll(RulesModel):
    """One die that the rules want rolled."""

    key: str
    """A name for its purpose, as in `shell/2/score`, which is unique within one action.

    It does not shift when another roll appears or vanishes, and always has the same number of sides.
    Store a value under its log entry and its key, and a corrected game keeps everyone's dice.
    """
    label: str
    """Its purpose in words. It may name hidden things, so only the referee reads it."""
    sides: int
    secret: bool = False
    """Whether players must not even learn that it was rolled. The computer always rolls it."""
    side: str | None = None
    """The side whose players would throw it, or None for the referee."""
    hits_on: int | None = None
    """The least that hits, if nothing else about its value matters. Players may then just count the hits."""


class WantedRoll(Roll):
    """A real die that must be typed."""

    was: int | None = None
    """The value that it had before its action was undone."""


class Counted(int):
    """The value of a die whose face was never typed, but only whether it hit: its highest face, or 1."""


class Dice(Protocol):
    action_id: str
    """An id, such as `3-12-1`, that no other action of its type has and that no amendment changes."""

    def roll(self, rolls: Sequence[Roll]) -> Sequence[int]:
        """Returns a value from 1 to `sides` for each of one or more dice that are thrown together.

        It may raise `DiceNeededError`, which passes through `apply`.
        """


class DiceNeededError(Exception):
    """Real dice must be typed. Apply the same action again once their values are known."""

    def __init__(self, rolls: Sequence[Roll]) -> None:
        super().__init__("Roll: " + "; ".join(f"{roll.label} (D{roll.sides})" for roll in rolls))
        self.rolls = tuple(WantedRoll(**dict(roll)) for roll in rolls)


class Chance(Protocol):
    """The random numbers behind a computer captain's choices. A seeded `random.Random` will do."""

    def random(self) -> float: ...

    def gauss(self, mu: float, sigma: float) -> float: ...
