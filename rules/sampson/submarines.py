"""Diving, hidden movement and depth charges (S18 to S22, SR24, SR26, SR35)."""

import math

import numpy as np
import shapely
from shapely.ops import substring

from rules.errors import MeasurementNeededError, OutOfTurnError, RefusalError
from rules.floor import MeasuredPose
from rules.model import Point
from rules.results import DepthChargeRun, MoveFact
from rules.sampson.actions import Depth, DepthCharge, SubmarineOrder
from rules.sampson.aiming import EXACT
from rules.sampson.damage import Blow, announce_losses, limit_speed, roll_on_table
from rules.sampson.geometry import ground, length_of, stations
from rules.sampson.state import Pending, Ship, State
from rules.sampson.umpire import Umpire, absence
from rules.sampson.wording import banned
from rules.scenario import Offset
from rules.views import Question

ATTACK_IN = 12.0
BLAST_IN = 4.0
DEPTHS = {"surfaced": "on the surface", "periscope": "at periscope depth", "submerged": "submerged"}


def note_place(umpire: Umpire, tag: int, fix: MeasuredPose) -> None:
    """Keeps a visible boat's offset ready for its next dive."""
    if umpire.ship(tag).card.is_submarine and (marker_in := umpire.state.marker_in):
        north_in, east_in = fix.y_in - marker_in[1], fix.x_in - marker_in[0]
        umpire.refit(tag, offset=Offset(north_in=round(north_in, 3), east_in=round(east_in, 3)))


def set_depth(umpire: Umpire, boat: Ship, depth: Depth) -> None:
    if depth == boat.depth:
        return
    if (fix := umpire.fix(boat)) and not fix.stale:
        note_place(umpire, boat.tag, fix)
    up_since = umpire.turn if boat.depth == "submerged" else boat.up_since
    umpire.refit(boat.tag, depth=depth, up_since=up_since)
    boat = limit_speed(umpire, boat.tag)
    umpire.tell_side(boat.side, f"{boat.name} is {DEPTHS[depth]}.")
    if depth == "submerged":
        umpire.tell_referee(f"Take {boat.name} off the floor.")
        if boat.offset is None:
            umpire.refit(boat.tag, offset=Offset())
            umpire.warn(f"It is not known where {boat.name} dived. Set its offset from the marker (S18).")
    else:
        what = boat.name if depth == "surfaced" else f"the periscope of {boat.name}"
        where = f" {offset_in_words(umpire.state, boat.offset)}" if boat.offset else ""
        umpire.tell_referee(f"Put {what} on the floor{where}.")


def offset_in_words(state: State, offset: Offset) -> str:
    north = f"{state.book.length(abs(offset.north_in))} {'south' if offset.north_in < 0 else 'north'}"
    east = f"{state.book.length(abs(offset.east_in))} {'west' if offset.east_in < 0 else 'east'}"
    return f"{north} and {east} of the marker"


def depth_obstacle(state: State, boat: Ship, depth: Depth) -> str | None:
    if depth != "surfaced" and (reason := banned(state, boat, "surfaces_for_good", "surfaces_in_place")):
        return reason
    return banned(state, boat, "no_periscope") if depth == "periscope" else None


def order(umpire: Umpire, action: SubmarineOrder) -> None:
    """Nothing here may depend on, or disturb, anything outside the boat's own side."""
    umpire.require_play()
    boat = umpire.own_ship(action.boat, action.side)
    if not boat.card.is_submarine:
        raise RefusalError(f"{boat.name} is not a submarine.")
    umpire.forbid(absence(boat, umpire.turn))
    if boat.doings.ordered or boat.doings.paths:
        raise OutOfTurnError(f"{boat.name} has already moved or had its order in this turn (SR24).")
    depth, distance_in = action.depth or boat.depth, math.hypot(action.north_in, action.east_in)
    umpire.forbid(depth_obstacle(umpire.state, boat, depth))
    if distance_in and depth != "submerged":
        raise RefusalError(f"Unless it is submerged, {boat.name} is moved on the floor (S19).")
    if distance_in > boat.submerged_speed_in + EXACT:
        raise RefusalError(f"{boat.name} may move only {umpire.book.length(boat.submerged_speed_in)} (S19).")
    draft = umpire.open("submarine", "S19", f"{boat.name} is {DEPTHS[depth]}.")
    set_depth(umpire, boat, depth)
    boat = umpire.record(boat.tag, ordered=True)
    if depth != "submerged" or boat.offset is None:
        return
    start_in = umpire.state.hidden_place(boat)
    north_in, east_in = boat.offset.north_in + action.north_in, boat.offset.east_in + action.east_in
    offset = Offset(north_in=round(north_in, 6), east_in=round(east_in, 6))
    end_in = umpire.state.hidden_place(umpire.refit(boat.tag, offset=offset))
    draft.summary = f"{boat.name} lies {offset_in_words(umpire.state, offset)}."
    umpire.tell_side(boat.side, draft.summary)
    if start_in and end_in:
        umpire.fact(
            MoveFact(ship=boat.tag, points_in=(start_in, end_in), length_in=distance_in, submerged=True)
        )
        for area in umpire.book.scenario.areas:
            if ground(area).intersects(shapely.MultiPoint([start_in, end_in]).convex_hull):
                umpire.warn(f"{boat.name} touches {area.name or f'the {area.kind}'} (S5).")


def attack_obstacle(state: State, ship: Ship) -> str | None:
    if reason := absence(ship, state.turn) or banned(state, ship, "no_depth_charges"):
        return reason
    return f"{ship.name} has no depth charges." if ship.depth_attacks <= 0 else None


def _attack_path(umpire: Umpire, ship: Ship, action: DepthCharge) -> list[Point]:
    """The hull centre's track from the declared point. What it does not travel is forfeited (S21)."""
    if action.path_in:
        if len(set(action.path_in)) == 1:
            return [action.path_in[0]]
        return [(x, y) for x, y, *_ in substring(shapely.LineString(action.path_in), 0, ATTACK_IN).coords]
    if paths := ship.doings.paths:
        travelled_in = length_of(paths)
        if action.after_in > travelled_in + 0.5:
            raise RefusalError(f"{ship.name} has moved only {umpire.book.length(travelled_in)} in this turn.")
        distances_in = np.linspace(action.after_in, action.after_in + ATTACK_IN, 25).clip(0, travelled_in)
        return [(x, y) for x, y in stations(paths, np.unique(distances_in))[0].tolist()]
    if fix := umpire.fix(ship):
        umpire.warn(f"{ship.name} has not moved, so the attack covers only the place where it lies (S21).")
        centre = fix.pose.ahead(ship.card.piece.centre_ahead_in)
        return [(centre.x_in, centre.y_in)]
    return []


def depth_charge(umpire: Umpire, action: DepthCharge) -> None:
    """Whatever it finds, the attacker hears the same and is asked for no dice (SR26)."""
    umpire.require_play()
    ship = umpire.ship(action.ship)
    draft = umpire.open("depth_charge", "S21", f"{ship.name} drops depth charges.")
    umpire.forbid(attack_obstacle(umpire.state, ship), force=action.force)
    points_in = _attack_path(umpire, ship, action)
    if not points_in and action.taped_in is None:
        raise MeasurementNeededError(
            f"The floor does not show {ship.name}. Give its path, or taped distances."
        )
    umpire.tell_all(draft.summary)
    umpire.refit(ship.tag, depth_attacks=max(ship.depth_attacks - 1, 0))
    number = umpire.record(ship.tag, attacks=ship.doings.attacks + 1).doings.attacks
    hits = []
    for boat in list(umpire.state.ships.values()):
        if boat.depth == "surfaced" or not boat.in_play(umpire.turn):
            continue
        distance_in, sigma_in = _distance(umpire, ship, boat, points_in, action)
        if distance_in is not None:
            text = f"{boat.name} is {umpire.book.length(distance_in)} from the path"
            umpire.step("measurement", "S21", text, distance_in, sigma_in)
        inside = distance_in is not None and distance_in <= BLAST_IN + EXACT
        if distance_in is None or abs(distance_in - BLAST_IN) < 2 * sigma_in:
            question = Question(
                id=f"depth-{umpire.turn}-{ship.tag}-{number}-{boat.tag}",
                text=f"Did {ship.name} pass within {umpire.book.length(BLAST_IN)} of {boat.name}?",
                answers=("hit", "miss"),
                suggested="hit" if inside else "miss",
                ships=(ship.tag, boat.tag),
            )
            umpire.ask(Pending(question))
        elif inside:
            hits.append(boat.tag)
            shake(umpire, ship.tag, boat)
    draft.facts.insert(0, DepthChargeRun(ship=ship.tag, points_in=tuple(points_in), hits=tuple(hits)))


def _distance(
    umpire: Umpire, ship: Ship, boat: Ship, points_in: list[Point], action: DepthCharge
) -> tuple[float | None, float]:
    if action.taped_in and boat.tag in action.taped_in:
        return action.taped_in[boat.tag], 0.0
    periscope, hunter = umpire.fix(boat), None if action.path_in else umpire.fix(ship)
    place_in = periscope.point_in if periscope else umpire.state.hidden_place(boat)
    if place_in is None or not points_in:
        return None, 0.0
    track = shapely.LineString(points_in) if len(points_in) > 1 else shapely.Point(points_in[0])
    sigma_in = math.hypot(*(fix.sigma_in for fix in (periscope, hunter) if fix))
    return track.distance(shapely.Point(place_in)), sigma_in


def shake(umpire: Umpire, attacker: int, boat: Ship) -> None:
    """One secret hit."""
    umpire.tell_side(boat.side, f"Depth charges hit {boat.name}.")
    umpire.tell_referee(f"In secret: {boat.name} is hit.")
    blow = Blow(boat.tag, "depth charges", "S22", f"depth/{boat.tag}", attacker, secret=True)
    roll_on_table(umpire, blow, "depth_charge", "Depth-charge hit")
    if umpire.ship(boat.tag).sunk:
        announce_losses(umpire, boat)
