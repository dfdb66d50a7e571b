"""Cuts a game into the steps of its replay."""

import math
from collections.abc import Iterator, Sequence

from game.record import Record
from game.review.entry_effects import EntryEffect
from game.review.models import Event, ReplayStep, Waypoint
from rules.results import DepthChargeRun, heard_by
from tabletop.wording import listed

_JOGGED_IN = 0.5


def grouped(record: Record, effects: Sequence[EntryEffect]) -> list[list[EntryEffect]]:
    """Returns the effects that make each step. Ships that moved one after another move together."""
    # Before the first turn ships are only being set out, unless the game never had turns.
    opening = 1
    while opening < len(effects) and not _begins_play(effects[opening], has_turns=record.now.turn > 0):
        opening += 1
    groups = [list(effects[:opening])]
    places = {leg.ship: leg.points[-1] for effect in groups[0] for leg in effect.legs}
    moved: set[int] = set()
    is_open = False
    for effect in effects[opening:]:
        is_ruling, movers = _is_ruling(effect), {leg.ship for leg in effect.legs if leg.way != "placed"}
        if not (is_ruling or effect.legs or effect.facts or effect.changes):
            continue
        joins = is_open and groups[-1][0].turn == effect.turn and moved.isdisjoint(movers)
        if is_ruling or not (joins or _is_trifle(effect, places)):
            groups.append([])
            moved, is_open = set(), not is_ruling
        groups[-1].append(effect)
        moved |= movers
        places |= {leg.ship: leg.points[-1] for leg in effect.legs}
    return groups


def beats_of(record: Record, groups: Sequence[list[EntryEffect]]) -> list[ReplayStep]:
    return [_opening(groups[0]), *(_beat(record, group) for group in groups[1:])]


def events_of(record: Record, groups: Sequence[list[EntryEffect]]) -> Iterator[Event]:
    """Yields each fact with its own entry and words, which a step of several entries does not keep."""
    for beat, group in enumerate(groups):
        for effect in (effect for effect in group if effect.facts):
            text = _text(record, [effect])
            yield from (Event(effect.entry, effect.turn, beat, text, fact) for fact in effect.facts)


def _begins_play(effect: EntryEffect, *, has_turns: bool) -> bool:
    return (
        effect.turn > 0
        if has_turns
        else bool(effect.facts or any(leg.way != "placed" for leg in effect.legs))
    )


def _is_ruling(effect: EntryEffect) -> bool:
    """Anything but ships and torpedoes going their way, and the turn's own business."""
    if effect.is_decisive:
        return True
    told = (said for result in effect.results if result.kind != "go" for said in result.announcements)
    return any(said.audience == "everybody" for said in told)


def _is_trifle(effect: EntryEffect, places: dict[int, Waypoint]) -> bool:
    """A model that was jogged is not worth a step of its own."""
    if effect.facts or effect.changes or len(effect.legs) != 1 or effect.legs[0].way != "placed":
        return False
    (leg,) = effect.legs
    return leg.ship in places and math.dist(places[leg.ship][:2], leg.points[0][:2]) < _JOGGED_IN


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


def _beat(record: Record, group: list[EntryEffect]) -> ReplayStep:
    results = [result for effect in group for result in effect.results if result.kind != "go"]
    return ReplayStep(
        turn=group[0].turn,
        entry=group[0 if _is_ruling(group[0]) else -1].entry,
        text=_text(record, group),
        heard={side: " ".join(said) for side in record.opening.sides if (said := heard_by(results, side))},
        legs=[leg for effect in group for leg in effect.legs],
        facts=[fact for effect in group for fact in effect.facts],
        changes=[change for effect in group for change in effect.changes],
    )


def _text(record: Record, group: list[EntryEffect]) -> str:
    results = [result for each in group for result in each.results if result.kind not in ("go", "turn_end")]
    facts = [fact for effect in group for fact in effect.facts]
    if _is_ruling(group[0]) and results:
        # Only the boat's own side was told what depth charges did.
        secret = any(isinstance(fact, DepthChargeRun) for fact in facts)
        audiences = ("everybody", "side") if secret else ("everybody",)
        told = (
            said.text for result in results for said in result.announcements if said.audience in audiences
        )
        return " ".join(told) or results[0].summary
    if len(results) == 1 or (len(group) == 1 and facts and results):
        return " ".join(result.summary for result in results)
    if names := list(dict.fromkeys(record.fleet[leg.ship].name for each in group for leg in each.legs)):
        return f"{listed(names) if len(names) <= 3 else f'{len(names)} ships'} move{'s' * (len(names) == 1)}."
    return "Torpedoes run." if facts else "The referee changes a card."
