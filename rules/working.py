"""Writes down the working of one action, and rolls its dice."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from rules.dice import Dice, Roll
from rules.errors import OutOfTurnError, RefusalError
from rules.results import Announcement, Fact, Result, Step


@dataclass
class Draft:
    kind: str
    rule: str
    turn: int
    summary: str
    steps: list[Step] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    facts: list[Fact] = field(default_factory=list)
    announcements: list[Announcement] = field(default_factory=list)


class Scribe:
    def __init__(self, dice: Dice) -> None:
        self._dice = dice
        self._drafts: list[Draft] = []

    @property
    def turn(self) -> int:
        raise NotImplementedError

    def require_play(self) -> None:
        if self.turn == 0:
            raise OutOfTurnError("The game has not begun. Start the first turn.")

    def forbid(self, obstacle: str | None, *, force: bool = False) -> None:
        """Refuses if there is an obstacle, or only warns if the referee insists."""
        if obstacle and not force:
            raise RefusalError(obstacle)
        if obstacle:
            self.warn(obstacle)

    def open(self, kind: str, rule: str, summary: str = "") -> Draft:
        """Starts the result to which steps, warnings, facts and announcements then go."""
        self._drafts.append(Draft(kind, rule, self.turn, summary))
        return self._drafts[-1]

    def step(
        self,
        kind: Literal["measurement", "modifier", "row", "note"],
        rule: str,
        text: str,
        value: float | None = None,
        sigma_in: float | None = None,
    ) -> None:
        self._drafts[-1].steps.append(Step(kind=kind, rule=rule, text=text, value=value, sigma_in=sigma_in))

    def warn(self, text: str) -> None:
        self._drafts[-1].warnings.append(text)

    def fact(self, fact: Fact) -> None:
        self._drafts[-1].facts.append(fact)

    def tell_all(self, text: str) -> None:
        self._drafts[-1].announcements.append(Announcement(audience="everybody", text=text))

    def tell_side(self, side: str, text: str) -> None:
        self._drafts[-1].announcements.append(Announcement(audience="side", side=side, text=text))

    def tell_referee(self, text: str) -> None:
        self._drafts[-1].announcements.append(Announcement(audience="referee", text=text))

    def roll_together(self, rule: str, rolls: Sequence[Roll]) -> list[int]:
        values = list(self._dice.roll(rolls)) if rolls else []
        for roll, value in zip(rolls, values, strict=True):
            if not 1 <= value <= roll.sides:
                raise RefusalError(f"{roll.label}: a D{roll.sides} cannot roll {value}.")
            text = f"{roll.label}: D{roll.sides} rolls {value}"
            self._drafts[-1].steps.append(Step(kind="roll", rule=rule, text=text, value=value, roll=roll))
        return values

    def roll(
        self, rule: str, key: str, label: str, sides: int, side: str | None = None, *, secret: bool = False
    ) -> int:
        roll = Roll(key=key, label=label, sides=sides, side=side, secret=secret)
        return self.roll_together(rule, [roll])[0]

    def results(self) -> tuple[Result, ...]:
        return tuple(Result(**vars(draft)) for draft in self._drafts)
