"""Gives the rules as they were while games were saved in format 1.

A game of that format must be played again to be converted, and must come out as it did. So whoever mends a
rule puts the old behaviour here, and never a switch in the rule set. The pinned games show the need.
"""

import contextlib
import copy
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from game.storage.format_1.released_torpedoes import StrikingTorpedoes, Unwatched
from rules import Action, EndGo, Floor, MoveAction, NextTurn, Result, RuleSet, rule_set
from rules.dice import Dice
from rules.jutland.rule_set import Jutland
from rules.jutland.state import Clerk
from rules.sampson.actions import DepthCharge, Fire, Launch
from rules.sampson.movement import steaming
from rules.sampson.rule_set import Sampson
from rules.sampson.state import Clerk as SampsonClerk
from rules.sampson.state import State
from rules.sampson.torpedoes import run_those_due
from rules.toolkit import PhasedRules
from rules.views import Go


class _Sampson(Sampson):
    torpedoes = StrikingTorpedoes()

    def handle(self, clerk: SampsonClerk, action: Action) -> None:
        """Torpedoes that were due struck at once, and their results came first."""
        if isinstance(action, EndGo | NextTurn | Fire | Launch | DepthCharge):
            ships = [clerk.state.ships[tag] for tag in action.subjects if tag in clerk.state.ships]
            unsunk = [ship for ship in ships if not ship.sunk]
            run_those_due(clerk)
            if sunk := next((ship for ship in unsunk if ship.sunk), None):
                clerk.open("note", "SR1", f"A torpedo sank {sunk.name} first, so nothing more happens.")
                return
        elif isinstance(action, MoveAction) and (ship := steaming(clerk.state, action)) and action.start:
            after, clerk.floor = clerk.floor, {**clerk.floor, action.tag: action.start}
            run_those_due(clerk)
            clerk.floor = after
            if ship.sunk:
                return
        PhasedRules.handle(self, clerk, action)

    def apply(
        self, state: State, action: Action, floor: Floor, dice: Dice
    ) -> tuple[State, tuple[Result, ...]]:
        """Torpedoes and depth-charge attacks were numbered by counting the ship's earlier ones."""
        if isinstance(action, Launch | DepthCharge) and (ship := state.ships.get(action.ship)):
            earlier = len(ship.launches) if isinstance(action, Launch) else ship.attacks
            dice.action_id = f"{state.turn}-{ship.tag}-{earlier + 1}"
        return super().apply(state, action, floor, dice)

    @staticmethod
    def start_turn(clerk: SampsonClerk) -> None:
        """A latecomer's entry was announced even if she had been sunk meanwhile."""
        del clerk.draft.announcements[1:]
        for ship in clerk.state.ships.values():
            if ship.entry_turn == clerk.turn > 1:
                clerk.tell_side(ship.side, f"{ship.name} enters.")
                clerk.tell_referee(f"{ship.name} enters.")
        Sampson.start_turn(clerk)


class _Jutland(Jutland):
    """The dice of torpedoes and straddles were named by their places in a list."""

    def __init__(self, renamed: dict[str, str]) -> None:
        super().__init__()
        self._renamed = renamed

    def end_go(self, clerk: Clerk, go: Go) -> None:
        for ship in clerk.state.ships.values() if go.phase != "move" else ():
            names = (f"{ship.tag}/{left}" for left in range(len(ship.straddles), 0, -1))
            ship.straddles = tuple(self._named("chosen", each, next(names)) for each in ship.straddles)
        with self._numbered_torpedoes(clerk, last_chance=False):
            super().end_go(clerk, go)

    def end_turn(self, clerk: Clerk) -> None:
        with self._numbered_torpedoes(clerk, last_chance=True):
            super().end_turn(clerk)

    @contextlib.contextmanager
    def _numbered_torpedoes(self, clerk: Clerk, *, last_chance: bool) -> Iterator[None]:
        state, own = clerk.state, clerk.state.running
        # Those of earlier turns, which alone are resolved, come first.
        state.running = tuple(
            self._named("running", each, f"{each.firer}/{index}/{last_chance:d}")
            for index, each in enumerate(own)
        )
        originals = dict(zip(state.running, own, strict=True))
        yield
        state.running = tuple(originals[each] for each in state.running)

    def _named(self, prefix: str, thing: Any, old_id: str) -> Any:
        self._renamed[f"{prefix}/{old_id}/"] = f"{prefix}/{thing.id}/"
        return replace(thing, id=old_id)


def released_rules(name: str, renamed: dict[str, str]) -> RuleSet[Any]:
    """Returns a rule set as it was. In `renamed` it notes how its dice's keys begin today."""
    if name == "sampson":
        return _Sampson()
    rules = _Jutland(renamed) if name == "jutland" else copy.copy(rule_set(name))
    if isinstance(rules, PhasedRules):
        rules.torpedoes = Unwatched()
    return rules
