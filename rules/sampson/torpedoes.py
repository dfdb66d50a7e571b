"""Runs Sampson's torpedoes, and decides what they hit (S15 to S17, SR20 to SR22, SR32)."""

import math

import shapely

from rules.actions import TorpedoContact
from rules.floor import MeasuredPose
from rules.model import Point
from rules.results import TorpedoRun
from rules.sampson.actions import RemoveTorpedo
from rules.sampson.damage import Blow, announce_losses, roll_on_table
from rules.sampson.state import Clerk, State, Warship
from rules.toolkit import questions
from rules.toolkit.battle import OpenQuestion, Torpedo
from rules.toolkit.geometry import bearing, grounds, towards
from rules.toolkit.torpedoes import ASTRAY_IN, computed_tip, named, running, spend, title, update, with_dowel
from rules.views import Question
from tabletop import Pose
from tabletop.geometry.interceptions import Approach, Verdict, judge, sweep_hull, sweep_tip
from tabletop.geometry.motion import Leg, Path
from tabletop.geometry.paths import LikelyPaths

RUN_IN = 12.0
ADVANCES = 3
_KICKED_IN = 4.0
"""A dowel this far off its computed run may have been kicked, so the referee is asked about its hits."""


def _can_hit(state: State, torpedo: Torpedo, ship: Warship) -> bool:
    options = state.book.options
    if state.turn == torpedo.launch_turn and (ship.tag == torpedo.firer or "arming_run" in options):
        return False
    if "no_friendly_torpedoes" in options and ship.side == state.ships[torpedo.firer].side:
        return False
    return ship.has_hull_showing


def _sigma(torpedo: Torpedo, ship: Warship, fix: MeasuredPose) -> float:
    return math.hypot(torpedo.sigma_in, fix.sigma_in, fix.heading_sigma_rad * ship.piece.length_in / 4)


def _strike(clerk: Clerk, torpedo: Torpedo, ship: Warship, place_in: Point | None) -> None:
    spend(clerk, torpedo, "hit", place_in, ship.tag)
    questions.close_all_about(clerk.state, torpedo.id)
    clerk.tell_all(f"A torpedo hits {ship.name}.")
    dp_before, blow = ship.dp, Blow(ship, "torpedo", "S17", f"torpedo/{torpedo.id}", torpedo.firer)
    roll_on_table(clerk, blow, "torpedo", "Torpedo hit")
    announce_losses(clerk, ship, dp_before)


def _meet(
    clerk: Clerk, torpedo: Torpedo, ship: Warship, approach: Approach, sigma_in: float, *, sure: bool
) -> bool:
    """Strikes, or else asks the referee. Says whether it struck."""
    if not sure and ship.tag in torpedo.cleared:
        return False
    earlier = any(
        each.about == torpedo.id and ship.tag not in each.question.ships
        for each in clerk.state.open_questions
    )
    sure = sure and not earlier and ship.tag not in torpedo.cleared
    name = title(clerk.state, torpedo)
    text = f"{name} hits {ship.name}." if sure else f"{name} and {ship.name}: too close to call."
    clerk.open("torpedo" if sure else "question", "S16", text)
    gap = f"{clerk.book.length(abs(approach.margin_in))} {'inside' if approach.touched else 'clear of'}"
    clerk.step("measurement", "S16", f"The tip comes {gap} the hull", approach.margin_in, sigma_in)
    if sure:
        _strike(clerk, torpedo, ship, approach.place_in)
        return True
    question = Question(
        id=f"torpedo-{torpedo.id}-{ship.tag}",
        text=text,
        answers=("hit", "miss"),
        suggested="hit" if approach.touched else "miss",
        ships=(ship.tag,),
        place_in=approach.place_in,
    )
    questions.ask(clerk, OpenQuestion(question, _rule_on_contact, torpedo.id))
    return False


def _rule_on_contact(clerk: Clerk, asked: OpenQuestion, answer: str) -> None:
    ship, place_in = asked.question.ships[0], asked.question.place_in
    contact(clerk, TorpedoContact(torpedo=asked.about, ship=ship, hit=answer == "hit", place_in=place_in))


def _landfall(state: State, start_in: Point, end_in: Point) -> Point | None:
    shores = [land for _, land in grounds(state.book, "land")]
    if not shores or start_in == end_in:
        return None
    line = shapely.LineString([start_in, end_in])
    points = [(x, y) for shore in shores for x, y in shapely.get_coordinates(line & shore).tolist()]
    return min(points, key=lambda point: math.dist(point, start_in), default=None)


def run(clerk: Clerk, torpedo: Torpedo, to_in: Point, *, computed: bool, trusted: bool = True) -> None:
    """Sweeps the tip to a new place. Its first contact, or land, spends it (SR22)."""
    from_in = torpedo.tip_in or to_in
    ashore_in = _landfall(clerk.state, from_in, to_in)
    end_in = ashore_in or to_in
    length_in = math.dist(from_in, end_in)
    path = Path(Pose(*from_in, bearing(from_in, end_in)), (Leg(length_in),))
    middle_in = (from_in[0] + end_in[0]) / 2, (from_in[1] + end_in[1]) / 2
    near = [
        (sweep_tip(path, ship.piece, fix.pose), ship, fix)
        for ship in clerk.state.ships.values()
        if (fix := clerk.floor.get(ship.tag))
        and math.dist(fix.point_in, middle_in) <= length_in / 2 + ship.piece.length_in + 1
        and _can_hit(clerk.state, torpedo, ship)
    ]
    whole_run = TorpedoRun(
        torpedo=torpedo.id, firer=torpedo.firer, from_in=from_in, to_in=end_in, computed=computed
    )
    for approach, ship, fix in sorted(near, key=lambda each: each[0].share):
        sigma_in = _sigma(torpedo, ship, fix)
        verdict = judge([approach], sigma_in)
        sure = verdict is Verdict.HIT and trusted
        if verdict is not Verdict.MISS and _meet(clerk, torpedo, ship, approach, sigma_in, sure=sure):
            return
    name = title(clerk.state, torpedo)
    if ashore_in:
        clerk.open("torpedo", "SR22", f"{name} runs aground.")
        spend(clerk, torpedo, "aground", ashore_in)
        clerk.tell_all("A torpedo runs aground.")
    else:
        clerk.open("torpedo_run", "S15", f"{name} runs {clerk.book.length(length_in)}.")
        clerk.fact(whole_run)
        update(clerk.state, torpedo, tip_in=to_in, due=False)


def _run_as_computed(clerk: Clerk, torpedo: Torpedo) -> None:
    if tip_in := computed_tip(torpedo, clerk.turn):
        run(clerk, torpedo, tip_in, computed=True)


def start_turn(clerk: Clerk) -> None:
    """Removes the expired, and advances the rest, except those whose dowels are there to be moved."""
    for torpedo in running(clerk.state):
        if clerk.turn > torpedo.launch_turn + ADVANCES:
            draft = clerk.open("torpedo_run", "S15", f"{title(clerk.state, torpedo)} has run out. Remove it.")
            spend(clerk, torpedo, "expired", torpedo.tip_in)
            clerk.tell_referee(draft.summary)
    for torpedo in running(clerk.state):
        dowel = None if torpedo.tag is None else clerk.floor.get(torpedo.tag)
        waits = bool(dowel and not dowel.stale) and "computed_torpedoes" not in clerk.book.options
        torpedo = update(clerk.state, torpedo, due=waits and torpedo.tip_in is not None, cleared=())
        if not waits:
            _run_as_computed(clerk, torpedo)


def run_those_due(clerk: Clerk) -> None:
    """Runs each torpedo whose dowel has not been moved along its computed run, as play goes on."""
    for torpedo in running(clerk.state):
        if torpedo.due:
            _run_as_computed(clerk, torpedo)


def dowel_moved(clerk: Clerk, tag: int, end: MeasuredPose) -> None:
    torpedo = with_dowel(clerk.state, tag)
    if torpedo is None or torpedo.spent_turn is not None:
        return
    wanted_in = computed_tip(torpedo, clerk.turn)
    if wanted_in is None:
        # First sight of a dowel whose launch the floor did not show.
        origin_in = towards(end.point_in, end.heading_rad, -RUN_IN * (1 + clerk.turn - torpedo.launch_turn))
        update(clerk.state, torpedo, origin_in=origin_in, bearing_rad=end.heading_rad, tip_in=end.point_in)
        return
    if torpedo.due and torpedo.tip_in is not None and math.dist(torpedo.tip_in, end.point_in) <= ASTRAY_IN:
        # Seen afresh where it lay, as after a restart. Its advance is still to come.
        return
    off_in = math.dist(wanted_in, end.point_in)
    if off_in > ASTRAY_IN:
        name = title(clerk.state, torpedo)
        clerk.open("torpedo_run", "SR32", f"{name} is off its computed run.")
        clerk.warn(f"{name} lies {clerk.book.length(off_in)} from where it belongs (SR32).")
    if "computed_torpedoes" not in clerk.book.options and torpedo.tip_in != end.point_in:
        torpedo = update(clerk.state, torpedo, sigma_in=end.sigma_in)
        run(clerk, torpedo, end.point_in, computed=False, trusted=off_in <= _KICKED_IN)


def sweep_ship(clerk: Clerk, ship: Warship, paths: LikelyPaths, end: MeasuredPose) -> None:
    """Sweeps a moving hull against resting tips. Where likely paths disagree, the referee is asked (SR3)."""
    piece = ship.piece
    reach_in = max(path.top_speed_in(0) for path in paths.all) + piece.length_in + 1
    met = []
    for torpedo in running(clerk.state):
        tip_in = torpedo.tip_in
        if tip_in and math.dist(tip_in, end.point_in) <= reach_in and _can_hit(clerk.state, torpedo, ship):
            approaches = [sweep_hull(piece, path, tip_in) for path in paths.all]
            if (verdict := judge(approaches, _sigma(torpedo, ship, end))) is not Verdict.MISS:
                met.append((approaches[0], torpedo, verdict is Verdict.HIT and paths.legal))
    for approach, torpedo, sure in sorted(met, key=lambda each: each[0].share):
        if not ship.sunk:
            _meet(clerk, torpedo, ship, approach, _sigma(torpedo, ship, end), sure=sure)


def contact(clerk: Clerk, action: TorpedoContact) -> None:
    torpedo, ship = named(clerk.state, action.torpedo), clerk.state.ship(action.ship)
    question, name = f"torpedo-{torpedo.id}-{ship.tag}", title(clerk.state, torpedo)
    was_asked = questions.find(clerk.state, question)
    questions.close(clerk.state, question)
    if torpedo.spent_turn is not None and not was_asked:
        clerk.open("torpedo", "SR22", f"{name} is already spent, so nothing more happens.")
    elif not action.hit or not ship.has_hull_showing:
        clerk.open("torpedo", "S16", f"{name} misses {ship.name}.")
        update(clerk.state, torpedo, cleared=(*torpedo.cleared, ship.tag))
        if action.hit:
            clerk.warn(f"{ship.name} is not on the surface, so no torpedo can hit it (SR22).")
    else:
        clerk.open("torpedo", "S16", f"{name} hits {ship.name}.")
        clerk.step("note", "S16", "The referee rules that they touched")
        if not _can_hit(clerk.state, torpedo, ship):
            clerk.warn(f"By the rules in force, this torpedo could not hit {ship.name} now (SR21, SR22).")
        _strike(clerk, torpedo, ship, action.place_in or torpedo.tip_in)


def remove(clerk: Clerk, action: RemoveTorpedo) -> None:
    torpedo = named(clerk.state, action.torpedo)
    clerk.open("torpedo_run", "S15", f"{title(clerk.state, torpedo)} is removed.")
    questions.close_all_about(clerk.state, torpedo.id)
    if torpedo.spent_turn is None:
        spend(clerk, torpedo, "expired", torpedo.tip_in)
