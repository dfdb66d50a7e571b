"""Applies one entry to a game. Doing so for each entry in turn gives the game's state."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from game.amendments import Amendments
from game.dice import BadDieError, DiceSource, EntryDice
from game.entries import CAMERA, Act, Die, Entry, Leave, PutBack, Standing
from rules import Action, Floor, Lift, MeasuredPose, MoveAction, RefusalError, Result, RuleSet
from rules.actions import floor_after
from tabletop.geometry.poses import wrap

IN_PLACE_IN, IN_PLACE_RAD = 0.5, math.radians(5)
"""A piece that a hand puts this near its place is back in it."""


@dataclass(frozen=True)
class Position:
    """A game as it stood at one moment."""

    state: Any
    """The rule set's own state."""
    turn: int = 0
    floor: Floor = field(default_factory=dict)
    """The places where the game has the pieces. Shots resolve against these."""
    lying: Mapping[int, MeasuredPose | None] = field(default_factory=dict)
    """The camera's last place for each piece, whatever was ruled. It is None once a piece is lifted."""
    awaited: frozenset[int] = frozenset()
    """The pieces to be put back. Until they are, moving them counts for nothing."""

    def stale(self, hidden: frozenset[int]) -> tuple[int, ...]:
        """Returns the hidden pieces that the camera placed. One placed by hand never goes stale."""
        return tuple(tag for tag in sorted(hidden) if tag in self.floor and self.is_measured(tag))

    def is_measured(self, tag: int) -> bool:
        return self.floor[tag].sigma_in > 0 or self.floor[tag] is self.lying.get(tag)

    def floor_with(self, stale: tuple[int, ...]) -> Floor:
        marked = {
            tag: self.floor[tag].model_copy(update={"stale": True}) for tag in stale if tag in self.floor
        }
        return {**self.floor, **marked}


@dataclass(frozen=True)
class ReplayedEntry:
    """The outcome of one entry, as the log now reads."""

    after: Position
    standing: Standing = "stands"
    action: Action | None = None
    """The action as corrected, and as the rules were given it."""
    results: tuple[Result, ...] = ()
    dice: tuple[Die, ...] = ()
    refusal: RefusalError | None = field(default=None, compare=False)
    """The reason why it is set aside."""


def is_in_place(fix: MeasuredPose | None, place: MeasuredPose | None) -> bool:
    if fix is None or place is None:
        return fix is place
    return (
        math.dist(fix.point_in, place.point_in) <= IN_PLACE_IN
        and abs(wrap(fix.heading_rad - place.heading_rad)) <= IN_PLACE_RAD
    )


def step(
    rules: RuleSet[Any],
    before: Position,
    number: int,
    entry: Entry,
    amendments: Amendments,
    source: DiceSource,
) -> ReplayedEntry:
    """Returns what an entry comes to. It raises only `DiceNeededError` or `BadDieError`."""
    content, struck = entry.deed, amendments.struck.get(number)
    if not isinstance(content, Act):
        if struck:
            return ReplayedEntry(before, struck)
        if isinstance(content, PutBack):
            return ReplayedEntry(_awaiting(before, content))
        return (
            _leave(rules, before, number, content, amendments, source)
            if isinstance(content, Leave)
            else ReplayedEntry(before)
        )

    action, from_camera = rules.parse_action(content.action), entry.by.role == "camera"
    if from_camera and isinstance(action, MoveAction | Lift):
        lies = action.end if isinstance(action, MoveAction) else None
        before = replace(before, lying={**before.lying, action.tag: lies})
    if number in amendments.actions:
        action = rules.parse_action(amendments.actions[number])
    if struck:
        return ReplayedEntry(before, struck, action)

    if isinstance(action, MoveAction | Lift):
        if action.tag in before.awaited:
            if from_camera and not is_in_place(before.lying[action.tag], before.floor.get(action.tag)):
                return ReplayedEntry(before, "handled", action)
            before = replace(before, awaited=before.awaited - {action.tag})
            if from_camera and isinstance(action, MoveAction):
                action = MoveAction(tag=action.tag, end=action.end)
        if isinstance(action, MoveAction):
            action = _from_its_place(action, before.floor.get(action.tag))
    throw = EntryDice(source, number, content.throw, amendments.throws, entry.by)
    return _apply(rules, before, action, content.stale, throw)


def _apply(
    rules: RuleSet[Any], before: Position, action: Action, stale: tuple[int, ...], throw: EntryDice
) -> ReplayedEntry:
    floor = floor_after(before.floor, action)
    try:
        state, results = rules.apply(before.state, action, before.floor_with(stale), throw)
    except BadDieError:
        raise
    except RefusalError as refusal:
        # The piece lies where it lies, whatever the rules think of that.
        return ReplayedEntry(
            replace(before, floor=floor), "set_aside", action, refusal=refusal.with_traceback(None)
        )
    turn = before.turn if isinstance(action, MoveAction | Lift) else rules.public_view(state).turn
    after = replace(before, state=state, turn=turn, floor=floor)
    return ReplayedEntry(after, "stands", action, results, tuple(throw.used))


def _from_its_place(move: MoveAction, place: MeasuredPose | None) -> MoveAction:
    """A move starts where the game had the piece, even if a kick or a drag on the chart came between."""
    if move.start is None or place is None or is_in_place(move.start, place):
        return move
    return MoveAction(tag=move.tag, end=move.end, start=None if is_in_place(move.end, place) else place)


def _awaiting(before: Position, content: PutBack) -> Position:
    astray = {
        tag
        for tag in content.tags
        if tag in before.lying
        and (
            (tag in content.hidden and tag in before.floor)
            or not is_in_place(before.lying[tag], before.floor.get(tag))
        )
    }
    return replace(before, awaited=before.awaited.difference(content.tags) | astray)


def _leave(
    rules: RuleSet[Any],
    position: Position,
    number: int,
    content: Leave,
    amendments: Amendments,
    source: DiceSource,
) -> ReplayedEntry:
    results: list[Result] = []
    for tag in sorted(position.awaited.intersection(content.tags)):
        lies, name = position.lying[tag], f"leave/{number}/{tag}"
        throw = EntryDice(source, number, name, amendments.throws, CAMERA)
        left = _apply(rules, position, MoveAction(tag=tag, end=lies) if lies else Lift(tag=tag), (), throw)
        position = replace(left.after, awaited=position.awaited - {tag})
        results += left.results
    return ReplayedEntry(position, results=tuple(results))
