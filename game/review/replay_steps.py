"""Cuts a game into the steps of its replay."""

import math
from collections.abc import Iterable, Sequence

from game.record import Record
from game.review.models import ReplayStep, TrackLeg
from game.review.ship_tracks import EntryEffect
from rules.results import DepthChargeRun, TorpedoRun, heard_by
from tabletop.wording import listed

_JOGGED_IN = 0.5


def beats_of(record: Record, passages: Sequence[EntryEffect]) -> list[ReplayStep]:
    sides = record.rules.public_view(record.opening.state).sides
    # Before the first turn ships are only being set out, unless the game never had turns.
    opening = 1
    while opening < len(passages) and not _begins_play(passages[opening], has_turns=record.now.turn > 0):
        opening += 1
    groups: list[list[EntryEffect]] = [list(passages[:opening])]
    for passage in passages[opening:]:
        if _is_ruling(record, passage):
            groups.append([passage])
        elif passage.legs or passage.facts or passage.changes:
            joins = len(groups) > 1 and _can_join(record, groups[-1], passage)
            earlier = (leg for group in reversed(groups) for each in reversed(group) for leg in each.legs)
            if joins or _is_trifle(passage, earlier):
                groups[-1].append(passage)
            else:
                groups.append([passage])
    return [_opening(groups[0]), *(_beat(record, group, sides) for group in groups[1:])]


def _begins_play(passage: EntryEffect, *, has_turns: bool) -> bool:
    return (
        passage.turn > 0
        if has_turns
        else bool(passage.facts or any(leg.way != "placed" for leg in passage.legs))
    )


def _is_ruling(record: Record, passage: EntryEffect) -> bool:
    """Anything but ships and torpedoes going their way, and the turn's own business."""
    results = record.steps[passage.entry - 1].results if passage.entry else ()
    if any(not isinstance(fact, TorpedoRun) or fact.outcome == "hit" for fact in passage.facts):
        return True
    told = (said for result in results if result.kind != "go" for said in result.announcements)
    return any(said.audience == "everybody" for said in told)


def _can_join(record: Record, group: list[EntryEffect], passage: EntryEffect) -> bool:
    """Ships that moved one after another are shown moving together."""
    moved = {leg.ship for each in group for leg in each.legs if leg.way != "placed"}
    again = any(leg.ship in moved for leg in passage.legs if leg.way != "placed")
    return not again and group[0].turn == passage.turn and not _is_ruling(record, group[0])


def _is_trifle(passage: EntryEffect, earlier: Iterable[TrackLeg]) -> bool:
    """A model that was jogged is not worth a step of its own."""
    if passage.facts or passage.changes or len(passage.legs) != 1 or passage.legs[0].way != "placed":
        return False
    (leg,) = passage.legs
    before = next((each for each in earlier if each.ship == leg.ship), None)
    return before is not None and math.dist(before.points[-1][:2], leg.points[0][:2]) < _JOGGED_IN


def _opening(group: list[EntryEffect]) -> ReplayStep:
    places = {leg.ship: leg for passage in group for leg in passage.legs}
    rest = {"way": "placed", "length_in": 0.0}
    return ReplayStep(
        turn=0,
        entry=group[-1].entry,
        text="The ships are set out.",
        heard={},
        legs=[leg.model_copy(update=rest | {"points": leg.points[-1:]}) for leg in places.values()],
        facts=[],
        changes=list({change.ship: change for passage in group for change in passage.changes}.values()),
    )


def _beat(record: Record, group: list[EntryEffect], sides: Sequence[str]) -> ReplayStep:
    results = [
        result for each in group for result in record.steps[each.entry - 1].results if result.kind != "go"
    ]
    legs = [leg for passage in group for leg in passage.legs]
    facts = [fact for passage in group for fact in passage.facts]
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
        changes=[change for passage in group for change in passage.changes],
    )
