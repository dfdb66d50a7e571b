"""The rules' only source of chance."""

from collections.abc import Sequence
from typing import Protocol

from rules.model import RulesModel


class Roll(RulesModel):
    """One die that the rules want rolled."""

    key: str
    """Unique within one action, and named for its purpose, as in `shell/2/score`.

    It does not shift when another roll appears or vanishes, and always has the same number of sides.
    Store a value under its log entry and its key, and a corrected game keeps everyone's dice.
    """
    label: str
    """For people. It may name hidden things, so only the referee reads it."""
    sides: int
    secret: bool = False
    """Whether players must not even learn that it was rolled. Best left to the computer."""
    side: str | None = None
    """Whose players would throw it, or None for a chore of the referee's."""


class Dice(Protocol):
    def roll(self, rolls: Sequence[Roll]) -> Sequence[int]:
        """A value from 1 to `sides` for each of some dice that are thrown together. Never asked for none.

        It may raise `DiceNeededError`, which passes through `apply`.
        """


class DiceNeededError(Exception):
    """Real dice must be typed. Apply the same action again once their values are known."""

    def __init__(self, rolls: Sequence[Roll]) -> None:
        super().__init__("Roll: " + "; ".join(f"{roll.label} (D{roll.sides})" for roll in rolls))
        self.rolls = tuple(rolls)


class Chance(Protocol):
    """A computer captain's whims. A seeded `random.Random` will do."""

    def random(self) -> float: ...

    def gauss(self, mu: float, sigma: float) -> float: ...
