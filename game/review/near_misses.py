"""Finds the salvos, torpedoes and depth charges that came nearest without hitting."""

import math
from collections.abc import Iterator, Mapping, Sequence

import shapely

from game.entries import TorpedoCall
from game.record import Record
from game.review.models import NearMiss, ReplayStep, ShipState, Waypoint
from rules.results import DepthChargeRun, Salvo, TorpedoRun
from tabletop import Piece, Pose

_MOST = 12
# In the target's beams, so as to suit models of any size.
_NEAR_SHELL, _NEAR_TORPEDO, _NEAR_CHARGES = 0.6, 1.0, 6.0


def near_misses_of(record: Record, beats: Sequence[ReplayStep]) -> list[NearMiss]:
    """Returns a game's near misses, the nearest first."""
    places: dict[int, Waypoint] = {}
    states: dict[int, ShipState] = {}
    found: list[NearMiss] = []
    passes: dict[tuple[str, int], NearMiss] = {}
    runs = (fact for beat in beats for fact in beat.facts if isinstance(fact, TorpedoRun))
    struck = {run.torpedo for run in runs if run.outcome == "hit"}
    for beat in beats:
        places |= {leg.ship: leg.points[-1] for leg in beat.legs}
        states |= {change.ship: change for change in beat.changes}
        for fact in beat.facts:
            if isinstance(fact, Salvo):
                found += _shells(record, beat, fact)
            elif isinstance(fact, DepthChargeRun):
                found += _charges(record, beat, fact, places, states)
            elif isinstance(fact, TorpedoRun) and fact.torpedo not in struck:
                for tag, miss in _passes(record, beat, fact, places, states):
                    earlier = passes.setdefault((fact.torpedo, tag), miss)
                    passes[fact.torpedo, tag] = min(earlier, miss, key=lambda each: each.margin_in)
    called = [
        miss
        for tag, miss in _calls(record)
        if all(tag != each[1] or miss.turn != passes[each].turn for each in passes)
    ]
    return sorted([*found, *passes.values(), *called], key=lambda miss: miss.margin_in)[:_MOST]


def _shells(record: Record, beat: ReplayStep, salvo: Salvo) -> Iterator[NearMiss]:
    firer, target = record.fleet[salvo.firer], record.fleet[salvo.target]
    if (
        salvo.verdict != "hit"
        and salvo.margin_in is not None
        and 0 <= salvo.margin_in < _NEAR_SHELL * target.beam_in
    ):
        way = "short of" if salvo.verdict == "short" else "beyond"
        text = f"A salvo from {firer.name} falls {way} {target.name}"
        yield NearMiss(entry=beat.entry, turn=beat.turn, text=text, margin_in=salvo.margin_in)


def _charges(
    record: Record,
    beat: ReplayStep,
    run: DepthChargeRun,
    places: Mapping[int, Waypoint],
    states: Mapping[int, ShipState],
) -> Iterator[NearMiss]:
    for tag, state in states.items():
        if state.status == "afloat" and state.depth != "surfaced" and tag in places and tag not in run.hits:
            gap_in = min((math.dist(point, places[tag][:2]) for point in run.points_in), default=math.inf)
            if gap_in < _NEAR_CHARGES * record.fleet[tag].beam_in:
                text = f"Depth charges from {record.fleet[run.ship].name} fall near {record.fleet[tag].name}"
                yield NearMiss(entry=beat.entry, turn=beat.turn, text=text, margin_in=gap_in)


def _hull(piece: Piece, place: Waypoint) -> shapely.Polygon:
    return shapely.Polygon(
        Pose(place[0], place[1], math.radians(place[2])).floor_from_local(piece.outline_in)
    )


def _passes(
    record: Record,
    beat: ReplayStep,
    run: TorpedoRun,
    places: Mapping[int, Waypoint],
    states: Mapping[int, ShipState],
) -> Iterator[tuple[int, NearMiss]]:
    if not (run.from_in and run.to_in) or run.from_in == run.to_in:
        return
    firer, reach_in = record.fleet[run.firer], math.dist(run.from_in, run.to_in)
    for tag, place in places.items():
        ship, state = record.fleet[tag], states[tag]
        exposed = state.status == "afloat" and state.depth == "surfaced" and tag != run.firer
        if exposed and math.dist(place[:2], run.to_in) < reach_in + ship.length_in:
            gap_in = _hull(ship, place).distance(shapely.LineString([run.from_in, run.to_in]))
            if 0 < gap_in < _NEAR_TORPEDO * ship.beam_in:
                whose = firer.name if firer.is_torpedo else f"A torpedo from {firer.name}"
                yield (
                    tag,
                    NearMiss(
                        entry=beat.entry, turn=beat.turn, text=f"{whose} passes {ship.name}", margin_in=gap_in
                    ),
                )


def _calls(record: Record) -> Iterator[tuple[int, NearMiss]]:
    """The camera also sees a hull go close by a resting tip."""
    for number, (entry, step) in enumerate(zip(record.entries, record.steps, strict=True), 1):
        call = entry.deed
        if (
            isinstance(call, TorpedoCall)
            and call.margin_in > 0
            and call.torpedo is not None
            and call.ship in record.fleet
        ):
            text = f"The camera sees {record.name_of(call.torpedo)} pass {record.name_of(call.ship)}"
            yield call.ship, NearMiss(entry=number, turn=step.turn, text=text, margin_in=call.margin_in)
