"""Torpedoes in the water (S15 to S17, SR20 to SR22, SR32)."""

import math
from dataclasses import replace
from typing import Any, Literal

import shapely

from rules.actions import TorpedoContact
from rules.errors import RefusalError
from rules.floor import MeasuredPose
from rules.model import Point
from rules.results import TorpedoRun
from rules.sampson.actions import RemoveTorpedo
from rules.sampson.damage import Blow, announce_losses, roll_on_table
from rules.sampson.geometry import bearing, ground, towards
from rules.sampson.state import Fish, Pending, Ship, State
from rules.sampson.umpire import Umpire
from rules.views import Question
from tabletop import Pose
from tabletop.geometry.interceptions import Approach, Verdict, judge, sweep_hull, sweep_tip
from tabletop.geometry.motion import Leg, Path
from tabletop.geometry.paths import LikelyPaths

RUN_IN = 12.0
ADVANCES = 3
ASTRAY_IN = 1.0
_KICKED_IN = 4.0
"""A dowel this far off its computed run may have been kicked, so the referee is asked about its hits."""


def live(state: State) -> list[Fish]:
    return [fish for fish in state.torpedoes.values() if fish.spent_turn is None]


def computed_tip(fish: Fish, turn: int) -> Point | None:
    if fish.origin_in is None or fish.bearing_rad is None:
        return None
    return towards(fish.origin_in, fish.bearing_rad, RUN_IN * (1 + turn - fish.launch_turn))


def find(state: State, torpedo: int | str) -> Fish | None:
    """By its id, or the latest to have had a dowel's tag."""
    if isinstance(torpedo, str):
        return state.torpedoes.get(torpedo)
    return next((fish for fish in reversed(list(state.torpedoes.values())) if fish.tag == torpedo), None)


def update(umpire: Umpire, fish: Fish, **fields: Any) -> Fish:
    fish = replace(umpire.state.torpedoes.get(fish.id, fish), **fields)
    umpire.change(torpedoes={**umpire.state.torpedoes, fish.id: fish})
    return fish


def title(state: State, fish: Fish) -> str:
    return f"Torpedo {fish.id if fish.tag is None else fish.tag} from {state.ships[fish.firer].name}"


def _can_hit(state: State, fish: Fish, ship: Ship) -> bool:
    house_rules = state.book.house_rules
    if state.turn == fish.launch_turn and (ship.tag == fish.firer or "arming_run" in house_rules):
        return False
    if "no_friendly_torpedoes" in house_rules and ship.side == state.ships[fish.firer].side:
        return False
    return ship.has_hull_showing(state.turn)


def _sigma(fish: Fish, ship: Ship, fix: MeasuredPose) -> float:
    return math.hypot(fish.sigma_in, fix.sigma_in, fix.heading_sigma_rad * ship.card.piece.length_in / 4)


def _spend(
    umpire: Umpire,
    fish: Fish,
    outcome: Literal["hit", "aground", "expired"],
    place_in: Point | None,
    target: int | None = None,
) -> None:
    umpire.fact(
        TorpedoRun(
            torpedo=fish.id,
            firer=fish.firer,
            from_in=fish.tip_in,
            to_in=place_in,
            outcome=outcome,
            target=target,
        )
    )
    update(umpire, fish, spent_turn=umpire.turn, due=False, tip_in=place_in)


def _strike(umpire: Umpire, fish: Fish, ship: Ship, place_in: Point | None) -> None:
    _spend(umpire, fish, "hit", place_in, ship.tag)
    umpire.change(pending=tuple(each for each in umpire.state.pending if each.torpedo != fish.id))
    umpire.tell_all(f"A torpedo hits {ship.name}.")
    blow = Blow(ship.tag, "torpedo", "S17", f"torpedo/{fish.id}", fish.firer)
    roll_on_table(umpire, blow, "torpedo", "Torpedo hit")
    announce_losses(umpire, ship)


def _meet(umpire: Umpire, fish: Fish, ship: Ship, approach: Approach, sigma_in: float, *, sure: bool) -> bool:
    """Strikes, or else asks the referee. Says whether it struck."""
    if not sure and ship.tag in fish.cleared:
        return False
    earlier = any(
        each.torpedo == fish.id and ship.tag not in each.question.ships for each in umpire.state.pending
    )
    sure = sure and not earlier and ship.tag not in fish.cleared
    name = title(umpire.state, fish)
    text = f"{name} hits {ship.name}." if sure else f"{name} and {ship.name}: too close to call."
    umpire.open("torpedo" if sure else "question", "S16", text)
    gap = f"{umpire.book.length(abs(approach.margin_in))} {'inside' if approach.touched else 'clear of'}"
    umpire.step("measurement", "S16", f"The tip comes {gap} the hull", approach.margin_in, sigma_in)
    if sure:
        _strike(umpire, fish, ship, approach.place_in)
        return True
    question = Question(
        id=f"torpedo-{fish.id}-{ship.tag}",
        text=text,
        answers=("hit", "miss"),
        suggested="hit" if approach.touched else "miss",
        ships=(ship.tag,),
        place_in=approach.place_in,
    )
    umpire.ask(Pending(question, torpedo=fish.id))
    return False


def _landfall(state: State, start_in: Point, end_in: Point) -> Point | None:
    shores = [ground(area) for area in state.book.scenario.areas if area.kind == "land"]
    if not shores or start_in == end_in:
        return None
    line = shapely.LineString([start_in, end_in])
    points = [(x, y) for shore in shores for x, y in shapely.get_coordinates(line & shore).tolist()]
    return min(points, key=lambda point: math.dist(point, start_in), default=None)


def run(umpire: Umpire, fish: Fish, to_in: Point, *, computed: bool, trusted: bool = True) -> None:
    """Sweeps the tip to a new place. Its first contact, or land, spends it (SR22)."""
    from_in = fish.tip_in or to_in
    ashore_in = _landfall(umpire.state, from_in, to_in)
    end_in = ashore_in or to_in
    length_in = math.dist(from_in, end_in)
    path = Path(Pose(*from_in, bearing(from_in, end_in)), (Leg(length_in),))
    middle_in = (from_in[0] + end_in[0]) / 2, (from_in[1] + end_in[1]) / 2
    near = [
        (sweep_tip(path, ship.card.piece, fix.pose), ship, fix)
        for ship in umpire.state.ships.values()
        if (fix := umpire.floor.get(ship.tag))
        and math.dist(fix.point_in, middle_in) <= length_in / 2 + ship.card.piece.length_in + 1
        and _can_hit(umpire.state, fish, ship)
    ]
    running = TorpedoRun(torpedo=fish.id, firer=fish.firer, from_in=from_in, to_in=end_in, computed=computed)
    for approach, ship, fix in sorted(near, key=lambda each: each[0].share):
        sigma_in = _sigma(fish, ship, fix)
        verdict = judge([approach], sigma_in)
        sure = verdict is Verdict.HIT and trusted
        if verdict is not Verdict.MISS and _meet(umpire, fish, ship, approach, sigma_in, sure=sure):
            return
    name = title(umpire.state, fish)
    if ashore_in:
        umpire.open("torpedo", "SR22", f"{name} runs aground.")
        _spend(umpire, fish, "aground", ashore_in)
        umpire.tell_all("A torpedo runs aground.")
    else:
        umpire.open("torpedo_run", "S15", f"{name} runs {umpire.book.length(length_in)}.")
        umpire.fact(running)
        update(umpire, fish, tip_in=to_in, due=False)


def _run_as_computed(umpire: Umpire, fish: Fish) -> None:
    if tip_in := computed_tip(fish, umpire.turn):
        run(umpire, fish, tip_in, computed=True)


def start_turn(umpire: Umpire) -> None:
    """Removes the expired, and advances the rest, except those whose dowels are there to be moved."""
    for fish in live(umpire.state):
        if umpire.turn > fish.launch_turn + ADVANCES:
            draft = umpire.open("torpedo_run", "S15", f"{title(umpire.state, fish)} has run out. Remove it.")
            _spend(umpire, fish, "expired", fish.tip_in)
            umpire.tell_referee(draft.summary)
    for fish in live(umpire.state):
        dowel = None if fish.tag is None else umpire.floor.get(fish.tag)
        waits = bool(dowel and not dowel.stale) and "computed_torpedoes" not in umpire.book.house_rules
        fish = update(umpire, fish, due=waits and fish.tip_in is not None, cleared=())
        if not waits:
            _run_as_computed(umpire, fish)


def run_those_due(umpire: Umpire) -> None:
    """Once play goes on, the computed run stands in for each dowel that has not been moved."""
    for fish in live(umpire.state):
        if fish.due:
            _run_as_computed(umpire, fish)


def dowel_moved(umpire: Umpire, tag: int, end: MeasuredPose) -> None:
    fish = find(umpire.state, tag)
    if fish is None or fish.spent_turn is not None:
        return
    wanted_in = computed_tip(fish, umpire.turn)
    if wanted_in is None:
        # First sight of a dowel whose launch the floor did not show.
        origin_in = towards(end.point_in, end.heading_rad, -RUN_IN * (1 + umpire.turn - fish.launch_turn))
        update(umpire, fish, origin_in=origin_in, bearing_rad=end.heading_rad, tip_in=end.point_in)
        return
    if fish.due and fish.tip_in is not None and math.dist(fish.tip_in, end.point_in) <= ASTRAY_IN:
        # Seen afresh where it lay, as after a restart. Its advance is still to come.
        return
    off_in = math.dist(wanted_in, end.point_in)
    if off_in > ASTRAY_IN:
        name = title(umpire.state, fish)
        umpire.open("torpedo_run", "SR32", f"{name} is off its computed run.")
        umpire.warn(f"{name} lies {umpire.book.length(off_in)} from where it belongs (SR32).")
    if "computed_torpedoes" not in umpire.book.house_rules and fish.tip_in != end.point_in:
        fish = update(umpire, fish, sigma_in=end.sigma_in)
        run(umpire, fish, end.point_in, computed=False, trusted=off_in <= _KICKED_IN)


def sweep_ship(umpire: Umpire, ship: Ship, paths: LikelyPaths, end: MeasuredPose) -> None:
    """A moving hull against resting tips. Where likely paths disagree, the referee is asked (SR3)."""
    piece = ship.card.piece
    reach_in = max(path.top_speed_in(0) for path in paths.all) + piece.length_in + 1
    met = []
    for fish in live(umpire.state):
        tip_in = fish.tip_in
        if tip_in and math.dist(tip_in, end.point_in) <= reach_in and _can_hit(umpire.state, fish, ship):
            approaches = [sweep_hull(piece, path, tip_in) for path in paths.all]
            if (verdict := judge(approaches, _sigma(fish, ship, end))) is not Verdict.MISS:
                met.append((approaches[0], fish, verdict is Verdict.HIT and paths.legal))
    for approach, fish, sure in sorted(met, key=lambda each: each[0].share):
        if not (ship := umpire.ship(ship.tag)).sunk:
            _meet(umpire, fish, ship, approach, _sigma(fish, ship, end), sure=sure)


def _named(umpire: Umpire, torpedo: int | str) -> Fish:
    if fish := find(umpire.state, torpedo):
        return fish
    raise RefusalError(f"Torpedo {torpedo} has not been launched. Record its launch first.")


def contact(umpire: Umpire, action: TorpedoContact) -> None:
    fish, ship = _named(umpire, action.torpedo), umpire.ship(action.ship)
    question, name = f"torpedo-{fish.id}-{ship.tag}", title(umpire.state, fish)
    was_asked = any(each.question.id == question for each in umpire.state.pending)
    umpire.drop_question(question)
    if fish.spent_turn is not None and not was_asked:
        umpire.open("torpedo", "SR22", f"{name} is already spent, so nothing more happens.")
    elif not action.hit or not ship.has_hull_showing(umpire.turn):
        umpire.open("torpedo", "S16", f"{name} misses {ship.name}.")
        update(umpire, fish, cleared=(*fish.cleared, ship.tag))
        if action.hit:
            umpire.warn(f"{ship.name} is not on the surface, so no torpedo can hit it (SR22).")
    else:
        umpire.open("torpedo", "S16", f"{name} hits {ship.name}.")
        umpire.step("note", "S16", "The referee rules that they touched")
        if not _can_hit(umpire.state, fish, ship):
            umpire.warn(f"By the rules in force, this torpedo could not hit {ship.name} now (SR21, SR22).")
        _strike(umpire, fish, ship, action.place_in or fish.tip_in)


def remove(umpire: Umpire, action: RemoveTorpedo) -> None:
    fish = _named(umpire, action.torpedo)
    umpire.open("torpedo_run", "S15", f"{title(umpire.state, fish)} is removed.")
    umpire.change(pending=tuple(each for each in umpire.state.pending if each.torpedo != fish.id))
    if fish.spent_turn is None:
        _spend(umpire, fish, "expired", fish.tip_in)
