"""Puts one entry to the rules, and gives what it comes to and the position after it."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

from game.amendments import Terms
from game.dice import BadDieError, DiceSource, EntryDice
from game.entries import CAMERA, Act, Entry, Leave, PutBack, ResolvedEntry
from game.position import Position
from rules import Action, Lift, MeasuredPose, MoveAction, RefusalError, Result, RuleSet, Ruling
from rules.actions import ChangeFleet
from rules.results import TorpedoRun
from tabletop.geometry.poses import wrap

IN_PLACE_IN, IN_PLACE_RAD = 0.5, math.radians(5)
"""A piece that a hand puts this near its place is back in it."""


class Resolved(NamedTuple):
    step: ResolvedEntry
    after: Position
    refusal: RefusalError | None = None


def is_in_place(fix: MeasuredPose | None, place: MeasuredPose | None) -> bool:
    if fix is None or place is None:
        return fix is place
    return (
        math.dist(fix.point_in, place.point_in) <= IN_PLACE_IN
        and abs(wrap(fix.heading_rad - place.heading_rad)) <= IN_PLACE_RAD
    )


def resolve(
    get_rules: Callable[[], RuleSet[Any]],
    before: Position,
    number: int,
    entry: Entry,
    terms: Terms,
    earlier: ResolvedEntry | None,
    source: DiceSource,
) -> Resolved:
    """Resolves an entry, with the dice of its `earlier` step. Raises `DiceNeededError` or `BadDieError`."""
    content = entry.deed
    if isinstance(content, Act):
        dice = EntryDice(source, number, content.throw, entry.by, earlier)
        resolved = _resolve_act(get_rules(), before, content, entry.by.role == "camera", terms, dice)
        return _with_its_hits(get_rules(), resolved, earlier, dice) if earlier else resolved
    if isinstance(content, Leave) and not terms.struck:
        return _leave(get_rules(), before, number, content, source)
    after = _awaiting(before, content) if isinstance(content, PutBack) and not terms.struck else before
    return Resolved(ResolvedEntry(turn=after.turn, standing=terms.struck or "stands"), after)


def _resolve_act(
    rules: RuleSet[Any], before: Position, content: Act, from_camera: bool, terms: Terms, dice: EntryDice
) -> Resolved:
    def resolved(
        action: Action | None, after: Position, refusal: RefusalError | None = None, **more: Any
    ) -> Resolved:
        step = ResolvedEntry(
            turn=after.turn,
            action=action.model_dump(mode="json") if action else terms.corrected or content.action,
            corrected=terms.corrected,
            action_id=dice.action_id,
            subjects=tuple(tag for tag in action.subjects if isinstance(tag, int)) if action else (),
            reason=str(refusal) if refusal else None,
            **more,
        )
        return Resolved(step, after, refusal)

    try:
        action = rules.parse_action(content.action) if from_camera or not terms.corrected else None
        if from_camera and isinstance(action, MoveAction | Lift) and action.tag in before.fleet:
            lies = action.end if isinstance(action, MoveAction) else None
            before = replace(before, lying={**before.lying, action.tag: lies})
        if action is None or terms.corrected:
            action = rules.parse_action(terms.corrected)
    except RefusalError as refusal:
        # Mended rules may no longer take an old action.
        return resolved(None, before, refusal, standing=terms.struck or "set_aside")
    if terms.struck:
        return resolved(action, before, standing=terms.struck)

    if isinstance(action, MoveAction | Lift):
        if action.tag not in before.fleet:
            return resolved(
                action, before, RefusalError("That piece is not in the game."), standing="set_aside"
            )
        if action.tag in before.awaited:
            if from_camera and not is_in_place(before.lying[action.tag], before.floor.get(action.tag)):
                return resolved(action, before, standing="handled")
            before = replace(before, awaited=before.awaited - {action.tag})
            if from_camera and isinstance(action, MoveAction):
                action = MoveAction(tag=action.tag, end=action.end)
        if isinstance(action, MoveAction):
            action = _from_its_place(action, before.floor.get(action.tag))
    after, results, refused = _apply(rules, before, action, content.stale, dice)
    if refused:
        return resolved(action, after, refused, standing="set_aside")
    return resolved(action, after, results=results, dice=tuple(dice.used))


def _with_its_hits(
    rules: RuleSet[Any], resolved: Resolved, earlier: ResolvedEntry, dice: EntryDice
) -> Resolved:
    """A hit that an entry gave with no alert, as in a converted game, is accepted if it happens again."""
    facts = (fact for result in earlier.results for fact in result.facts)
    hits = {(fact.torpedo, fact.target) for fact in facts if isinstance(fact, TorpedoRun)}
    step, after, _ = resolved
    for question, call in rules.alerts(after.state).items() if step.standing == "stands" else ():
        if (call.torpedo_id, call.ship) in hits:
            after, more, _ = _apply(rules, after, Ruling(question=question, answer="hit"), (), dice)
            step = step.model_copy(update={"results": step.results + more, "dice": tuple(dice.used)})
    return Resolved(step, after, resolved.refusal)


def _apply(
    rules: RuleSet[Any], before: Position, action: Action, stale: tuple[int, ...], dice: EntryDice
) -> tuple[Position, tuple[Result, ...], RefusalError | None]:
    after = before.after(action)
    try:
        state, results = rules.apply(before.state, action, before.floor_with(stale), dice)
    except BadDieError:
        raise
    except RefusalError as refusal:
        # A piece lies where it lies, whatever the rules think of that.
        return before if isinstance(action, ChangeFleet) else after, (), refusal.with_traceback(None)
    return after.with_state(rules, state), results, None


def _from_its_place(move: MoveAction, place: MeasuredPose | None) -> MoveAction:
    """A move starts where the game had the piece, even if a kick or a drag on the chart came between."""
    if move.start is None or place is None or is_in_place(move.start, place):
        return move
    start = None if is_in_place(move.end, place) else place
    return MoveAction(tag=move.tag, end=move.end, start=start, sighting=move.sighting)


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
    rules: RuleSet[Any], position: Position, number: int, content: Leave, source: DiceSource
) -> Resolved:
    results: list[Result] = []
    for tag in sorted(position.awaited.intersection(content.tags)):
        lies, dice = position.lying[tag], EntryDice(source, number, f"leave/{number}/{tag}", CAMERA, None)
        action = MoveAction(tag=tag, end=lies) if lies else Lift(tag=tag)
        after, more, _ = _apply(rules, position, action, (), dice)
        position = replace(after, awaited=position.awaited - {tag})
        results += more
    return Resolved(ResolvedEntry(turn=position.turn, results=tuple(results)), position)
