"""Lists an entry's hits in one form, whatever the weapon, the rule set and the way that each was ruled."""

from collections.abc import Iterable, Iterator
from typing import Literal

from game.model import GameModel
from rules.results import DepthChargeRun, Fact, Result, Salvo, TorpedoRun, Weapon


class Hit(GameModel):
    weapon: Weapon | Literal["depth_charges"]
    firer: int | None
    """The ship that fired, or None for a torpedo whose launch the rules do not record."""
    target: int
    count: int = 1
    """How many of a salvo struck. It is 0 if the target had already sunk."""
    torpedo: str | None = None
    """The id of a torpedo that had a run of its own, which is its dowel's tag if it has no firer."""


def hits_in(results: Iterable[Result]) -> tuple[Hit, ...]:
    return tuple(hit for result in results for fact in result.facts for hit in _hits(fact))


def _hits(fact: Fact) -> Iterator[Hit]:
    match fact:
        case Salvo(verdict="hit"):
            yield Hit(weapon=fact.weapon, firer=fact.firer, target=fact.target, count=fact.shells)
        case TorpedoRun(outcome="hit", target=int(target)):
            # A dowel that nobody launched is recorded as its own firer.
            firer = None if fact.torpedo == str(fact.firer) else fact.firer
            yield Hit(weapon="torpedoes", firer=firer, target=target, torpedo=fact.torpedo)
        case DepthChargeRun():
            yield from (Hit(weapon="depth_charges", firer=fact.ship, target=boat) for boat in fact.hits)
