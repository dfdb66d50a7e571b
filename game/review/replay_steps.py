"""Cuts a game into the steps of its replay."""

import math
from collections.abc import Iterable, Sequence

from game.record import Record
from game.review.models import ReplayStep, TrackLeg
from game.review.ship_tracks import EntryEffect
from rules.results import DepthChargeRun, TorpedoRun, heard_by
from tabletop.wording import listed

_JOGGED_IN = 0.5


def beats_of(record: Record, effects: Sequence[EntryEffect]) -> list[ReplayStep]:
    sides = record.opening.sides
    # Before the first turn ships are only being set out, unless the game never had turns.
    opening = 1
    while opening < len(effects) and not _begins_play(effects[opening], has_turns=record.now.turn > 0):
        opening += 1
    groups: list[list[EntryEffect]] = [list(effects[:opening])]
    for effect in effects[opening:]:
        if _is_ruling(record, effect):
            groups.append([effect])
        elif effect.legs or effect.facts or effect.changes:
            joins = len(groups) > 1 and _can_join(record, groups[-1], effect)
            earlier = (leg for group in reversed(groups) for each in reversed(group) for leg in each.legs)
            if joins or _is_trifle(effect, earlier):
                groups[-1].append(effect)
            else:
                groups.append([effect])
    return [_opening(groups[0]), *(_beat(record, group, sides) for group in groups[1:])]


def _begins_play(effect: EntryEffect, *, has_turns: bool) -> bool:
    return (
        effect.turn > 0
        if has_turns
        else bool(effect.facts or any(leg.way != "placed" for leg in effect.legs))
    )


def _is_ruling(record: Record, effect: EntryEffect) -> bool:
    """Anything but ships and torpedoes going their way, and the turn's own business."""
    results = record.steps[effect.entry - 1].results if effect.entry else ()
    if any(not isinstance(fact, TorpedoRun) or fact.outcome == "hit" for fact in effect.facts):
        return True
    told = (said for result in results if result.kind != "go" for said in result.announcements)
    return any(said.audience == "everybody" for said in told)


def _can_join(record: Record, group: list[EntryEffect], effect: EntryEffect) -> bool:
    """Ships that moved one after another are shown moving together."""
    moved = {leg.ship for each in group for leg in each.legs if leg.way != "placed"}
    again = any(leg.ship in moved for leg in effect.legs if leg.way != "placed")
    return not again and group[0].turn == effect.turn and not _is_ruling(record, group[0])


def _is_trifle(effect: EntryEffect, earlier: Iterable[TrackLeg]) -> bool:
    """A model that was jogged is not worth a step of its own."""
    if effect.facts or effect.changes or len(effect.legs) != 1 or effect.legs[0].way != "placed":
        return False
    (leg,) = effect.legs
    before = next((each for each in earlier if each.ship == leg.ship), None)
    return before is not None and math.dist(before.points[-1][:2], leg.points[0][:2]) < _JOGGED_IN


def _opening(group: list[EntryEffect]) -> ReplayStep:
    places = {leg.ship: leg for effect in group for leg in effect.legs}
    rest = {"way": "placed", "length_in": 0.0}
    return ReplayStep(
        turn=0,
        entry=group[-1].entry,
        text="The ships are set out.",
        heard={},
        legs=[leg.model_copy(update=rest | {"points": leg.points[-1:]}) for leg in places.values()],
        facts=[],
        changes=list({change.ship: change for effect in group for change in effect.changes}.values()),
    )


def _beat(record: Record, group: list[EntryEffect], sides: Sequence[str]) -> ReplayStep:
    results = [
        result for each in group for result in record.steps[each.entry - 1].results if result.kind != "go"
    ]
    legs = [leg for effect in group for leg in effect.legs]
    facts = [fact for effect in group for fact in effect.facts]
    names = list(dict.fromkeys(record.fleet[leg.ship].name for leg in legs))
    if _is_ruling(record, group[0]):
        # Only the boat's own side was told what depth charges did.
        secret = any(isinstance(fact, DepthChargeRun) for fact in facts)
        audiences = ("everybody", "side") if secret else ("everybody",)
        told = (
            said.text for result in results for said in result.announcements if said.audience in audiences
        )
        text = " ".join(told) or results[0].summary
    elif len(results) == 1:
        text = results[0].summary
    elif names:
        text = f"{listed(names) if len(names) <= 3 else f'{len(names)} ships'} move{'s' * (len(names) == 1)}."
    else:
        text = "Torpedoes run." if facts else "The referee changes a card."
    return ReplayStep(
        turn=group[0].turn,
        entry=group[0 if _is_ruling(record, group[0]) else -1].entry,
        text=text,
        heard={side: " ".join(said) for side in sides if (said := heard_by(results, side))},
        legs=legs,
        facts=facts,
        changes=[change for effect in group for change in effect.changes],
    )
