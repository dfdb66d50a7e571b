"""Gives the rules as they were while games were saved in format 1.

A game of that format must be played again to be converted, and must come out as it did. So whoever mends a
rule puts the old behaviour here, and never a switch in the rule set. The pinned games show the need.
"""

import contextlib
import copy
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from types import MappingProxyType
from typing import Any

from game.storage.format_1.released_torpedoes import StrikingTorpedoes, Unwatched, old_title
from rules import Action, EndGo, Floor, MoveAction, NextTurn, Result, RuleSet, rule_set
from rules.controls import Order
from rules.dice import Dice
from rules.floor import in_view
from rules.hms import damage as hms_damage
from rules.hms.actions import Rally
from rules.hms.rule_set import Hms
from rules.hms.state import SeaFight
from rules.jutland.rule_set import Jutland
from rules.jutland.state import Clerk
from rules.sailpower import crews, grenades
from rules.sailpower.actions import Grenades, RollHeadings
from rules.sailpower.rule_set import Sailpower
from rules.sampson.actions import Adjust, DepthCharge, Fire, Launch, SubmarineOrder
from rules.sampson.movement import steaming
from rules.sampson.rule_set import Sampson
from rules.sampson.state import Clerk as SampsonClerk
from rules.sampson.state import State
from rules.sampson.torpedoes import run_those_due
from rules.scenario import Scenario
from rules.toolkit import Clerk as AnyClerk
from rules.toolkit import PhasedRules, Shot
from rules.toolkit.torpedo_rules import TorpedoRules
from rules.toolkit.torpedoes import title
from rules.views import Go
from tabletop import Piece

_HMS_TROUBLES = ("hull_hits", "crew_hits", "sail_damage", "disordered", "sinking", "breaking_off", "struck")
_HMS_DOUBTS = ("lies on the line between", "faces between two points")


class _Released(PhasedRules[Any]):
    """A stale place was used with a warning, and a collision only warned.

    A division could hold ships of two sides.
    """

    torpedoes: TorpedoRules = Unwatched()
    usable = staticmethod(lambda floor: floor)
    ask_about_collision = staticmethod(lambda clerk, ship, obstacle, place_in: None)

    def check_divisions(self, scenario: Scenario, pieces: Mapping[int, Piece]) -> None:
        pass

    def handle(self, clerk: AnyClerk[Any], action: Action) -> None:
        is_stale = isinstance(action, Shot) and action.range_in is None and self._is_stale(clerk, action)
        super().handle(clerk, action)
        for draft in clerk._drafts if is_stale else ():
            if any(step.kind == "measurement" and step.text.startswith("Range ") for step in draft.steps):
                warning = "One of them is out of view, so its last known place is used."
                _insert(draft.warnings, [warning], before=_HMS_DOUBTS)
                break

    def _is_stale(self, clerk: AnyClerk[Any], shot: Shot) -> bool:
        pair = shot.firer, shot.target
        is_known = clerk.book.pieces.keys() >= set(pair)
        return is_known and self.sight(clerk.state, in_view(clerk.floor), *pair) is None


def _insert(warnings: list[str], more: list[str], *, before: tuple[str, ...]) -> None:
    later = (index for index, text in enumerate(warnings) if any(words in text for words in before))
    index = next(later, len(warnings))
    warnings[index:index] = more


class _Sampson(Sampson):
    torpedoes = StrikingTorpedoes()
    ask_about_collision = staticmethod(lambda clerk, ship, obstacle, place_in: None)

    @staticmethod
    def usable(floor: Floor) -> Floor:
        return floor

    def handle(self, clerk: SampsonClerk, action: Action) -> None:
        """A ship's stale place was used for all but a dive and the check of her move, and a shot warned."""
        stale, pieces = clerk.floor.keys() - in_view(clerk.floor).keys(), clerk.book.pieces
        dives = isinstance(action, SubmarineOrder) or (isinstance(action, Adjust) and action.depth)
        unused = {tag for tag in stale if dives or (tag in pieces and pieces[tag].is_torpedo)}
        clerk.floor = {tag: fix for tag, fix in clerk.floor.items() if tag not in unused}
        hidden = [ship for ship in clerk.state.ships.values() if ship.shown_by in stale]
        excused = [ship for ship in hidden if not (ship.paths or ship.move_reviewed)]
        for ship in excused:
            ship.move_reviewed = True
        self._handle(clerk, action)
        for ship in excused:
            ship.move_reviewed = False
        shot = clerk._drafts[-1] if isinstance(action, Fire) else None
        if shot and shot.rule == "S8":
            names = [ship.name for tag in action.subjects for ship in hidden if ship.tag == tag]
            warnings = [f"{name} is out of view, so its last known place is used." for name in names]
            _insert(
                shot.warnings, warnings, before=("is on the same side", "has not spotted", "broadside on")
            )

    def _handle(self, clerk: SampsonClerk, action: Action) -> None:
        """Torpedoes that were due struck at once, and their results came first."""
        if isinstance(action, EndGo | NextTurn | Fire | Launch | DepthCharge):
            ships = [clerk.state.ships[tag] for tag in action.subjects if tag in clerk.state.ships]
            unsunk = [ship for ship in ships if not ship.sunk]
            run_those_due(clerk)
            if sunk := next((ship for ship in unsunk if ship.sunk), None):
                clerk.open("note", "SR1", f"A torpedo sank {sunk.name} first, so nothing more happens.")
                return
        elif isinstance(action, MoveAction) and (ship := steaming(clerk.state, action)) and action.start:
            with clerk.with_piece_at(action.tag, action.start):
                run_those_due(clerk)
            if ship.sunk:
                return
        PhasedRules.handle(self, clerk, action)

    def apply(
        self, state: State, action: Action, floor: Floor, dice: Dice
    ) -> tuple[State, tuple[Result, ...]]:
        """Torpedoes and depth-charge attacks were numbered by counting the ship's earlier ones.

        A torpedo with no dowel was called by that number.
        """
        if isinstance(action, Launch | DepthCharge) and (ship := state.ships.get(action.ship)):
            earlier = len(ship.launches) if isinstance(action, Launch) else ship.attacks
            dice.action_id = f"{state.turn}-{ship.tag}-{earlier + 1}"
        state, results = super().apply(state, action, floor, dice)
        for torpedo in (each for each in state.launched.values() if each.tag is None):
            new, old = title(state, torpedo), old_title(state, torpedo)
            results = tuple(_reworded(each, new, old) for each in results)
        return state, results

    @staticmethod
    def start_turn(clerk: SampsonClerk) -> None:
        """A latecomer's entry was announced even if she had been sunk meanwhile."""
        del clerk.draft.announcements[1:]
        for ship in clerk.state.ships.values():
            if ship.entry_turn == clerk.turn > 1:
                clerk.tell_side(ship.side, f"{ship.name} enters.")
                clerk.tell_referee(f"{ship.name} enters.")
        Sampson.start_turn(clerk)


def _reworded(result: Result, new: str, old: str) -> Result:
    said = (each.model_copy(update={"text": each.text.replace(new, old)}) for each in result.announcements)
    words = {
        "summary": result.summary.replace(new, old),
        "warnings": tuple(text.replace(new, old) for text in result.warnings),
        "announcements": tuple(said),
    }
    return result.model_copy(update=words)


class _Jutland(_Released, Jutland):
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


def _rally(clerk: AnyClerk[Any], action: Rally) -> None:
    """A ship was said to rally whatever she rolled."""
    hms_damage.rally(clerk, action)
    ship, draft = clerk.state.ships[action.ship], clerk.draft
    first, *rest = (each for each in draft.announcements if each.text != hms_damage.RALLY_FAILS)
    draft.announcements = [first.model_copy(update={"text": f"{ship.name} rallies."}), *rest]
    draft.summary = " ".join(each.text for each in draft.announcements)


class _Hms(_Released, Hms):
    handlers = MappingProxyType({**Hms.handlers, Rally: _rally})

    def orders(self, state: SeaFight, floor: Floor) -> Iterator[Order]:
        """A rally was offered only for these troubles."""
        for each in super().orders(state, floor):
            ship = state.ships.get(-1 if each.ship is None else each.ship)
            if each.action["type"] != "rally" or any(getattr(ship, name) for name in _HMS_TROUBLES):
                yield each


def _throw_grenades(clerk: AnyClerk[Any], shot: Grenades) -> None:
    """Grenades from the deck reached any distance, and none were noted as a salvo."""
    if shot.aloft:
        grenades.throw(clerk, shot)
    else:
        grenades.resolve(clerk, shot, *grenades.declare(clerk, shot), None)
    clerk.draft.facts = [fact for fact in clerk.draft.facts if fact.fact != "salvo"]


def _roll_headings(clerk: AnyClerk[Any], action: RollHeadings) -> None:
    """Starting headings could be rolled at any time."""
    if "random_headings" in clerk.book.options:
        crews.announce_headings(clerk)
    else:
        crews.roll_headings(clerk, action)


class _Sailpower(_Released, Sailpower):
    handlers = MappingProxyType(
        {**Sailpower.handlers, Grenades: _throw_grenades, RollHeadings: _roll_headings}
    )


def released_rules(name: str, renamed: dict[str, str]) -> RuleSet[Any]:
    """Returns a rule set as it was. In `renamed` it notes how its dice's keys begin today."""
    mended: dict[str, Callable[[], RuleSet[Any]]] = {
        "sampson": _Sampson,
        "hms": _Hms,
        "sailpower": _Sailpower,
    }
    if name in mended:
        return mended[name]()
    if name == "jutland":
        return _Jutland(renamed)
    rules = copy.copy(rule_set(name))
    if isinstance(rules, PhasedRules):
        rules.__class__ = type(type(rules).__name__, (_Released, type(rules)), {})
    return rules
