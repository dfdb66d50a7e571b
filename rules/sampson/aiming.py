"""Which guns may fire, and which falls would hit (S6 to S8, S13)."""

import math
from dataclasses import dataclass
from functools import lru_cache

from shapely import Polygon, get_coordinates

from rules.floor import Floor, MeasuredPose
from rules.sampson.actions import Battery
from rules.sampson.state import Ship, Shot, State
from rules.sampson.tables import Arc
from rules.sampson.umpire import absence, fix_of, ship_in
from rules.sampson.wording import banned
from rules.views import Aim, SealedEstimate
from tabletop import Piece, range_between
from tabletop.geometry.poses import wrap

MOST_TARGETS = 2
EXACT = 1e-9
"""Limits are inclusive, whatever rounding does."""


@dataclass(frozen=True)
class Line:
    """From the firer's mast to the target's."""

    range_in: float
    sigma_in: float
    bearing_rad: float
    relative_rad: float
    relative_sigma_rad: float


def line_between(start: MeasuredPose, end: MeasuredPose) -> Line:
    if start.sigma_in or end.sigma_in or start.shared_error_in or end.shared_error_in:
        line = range_between(start.placement(0), end.placement(1))
        sigma_in, sigma_rad = line.sigma_in, line.relative_bearing_sigma_rad
    else:
        sigma_in, sigma_rad = 0.0, start.heading_sigma_rad
    bearing = start.pose.bearing_to(end.pose)
    range_in = math.dist(start.point_in, end.point_in)
    return Line(range_in, sigma_in, bearing, wrap(bearing - start.heading_rad), sigma_rad)


@lru_cache(maxsize=256)
def _edges(piece: Piece, margin_in: float) -> list[tuple[float, float, float]]:
    """Each side of the outline as its outward normal, to starboard and ahead, and its offset."""
    corners = piece.outline_in.tolist()
    if margin_in:
        corners = get_coordinates(Polygon(corners).buffer(margin_in).normalize())[:-1].tolist()
    sides = zip(corners, corners[1:] + corners[:1], strict=True)
    return [(y0 - y1, x1 - x0, (y0 - y1) * x0 + (x1 - x0) * y0) for (x0, y0), (x1, y1) in sides]


def depth_of_hull(piece: Piece, angle_rad: float, margin_in: float) -> tuple[float, float]:
    """How far short of its mast (negative) and beyond it a hull lies along the line of fire (SR4).

    The angle is the target's heading less the line's bearing.
    """
    across, ahead = -math.sin(angle_rad), math.cos(angle_rad)
    near_in, far_in = -math.inf, math.inf
    for normal_x, normal_y, offset in _edges(piece, margin_in):
        rate = normal_x * across + normal_y * ahead
        if rate > EXACT:
            far_in = min(far_in, offset / rate)
        elif rate < -EXACT:
            near_in = max(near_in, offset / rate)
    return max(near_in, -piece.length_in - margin_in), min(far_in, piece.length_in + margin_in)


def as_armed(state: State, ship: Ship) -> Ship:
    """The card by which a ship fires, which with simultaneous fire ignores this turn's shells."""
    return state.unshelled.get(ship.tag, ship)


def shots_of(state: State, firer: Ship, target: int) -> list[Shot]:
    """This turn's, counting those at other targets that await a ruling."""
    plots = [each.plot for each in state.pending if each.plot and each.plot.turn == state.turn]
    waiting = [plot.shot for plot in plots if plot.salvo.firer == firer.tag and plot.shot.target != target]
    return [*firer.doings.shots, *waiting]


def in_arc(state: State, arc: Arc, line: Line | None) -> bool:
    """The firer has the benefit of the camera's doubt."""
    if line is None or "ignore_arcs" in state.book.house_rules:
        return True
    slack = math.degrees(2 * line.relative_sigma_rad) + EXACT
    return arc[0] - slack <= abs(math.degrees(line.relative_rad)) <= arc[1] + slack


def bears(state: State, ship: Ship, turret: int, line: Line | None) -> bool:
    if line is not None:
        for jam in ship.under(state.turn, "port_only", "starboard_only"):
            off_rad = line.relative_rad if jam.kind == "starboard_only" else -line.relative_rad
            if jam.turret == turret and not EXACT < off_rad < math.pi - EXACT:
                return False
    return in_arc(state, ship.card.turrets[turret].arc, line)


def ready_turrets(state: State, firer: Ship, target: int, line: Line | None) -> tuple[int, ...]:
    """Those that work, bear, and have not taken another target (SR6)."""
    armed = as_armed(state, firer)
    used = {turret for shot in shots_of(state, firer, target) for turret in shot.turrets}
    working = (index for index, guns in enumerate(armed.guns) if guns and index not in used)
    return tuple(index for index in working if bears(state, armed, index, line))


def card_obstacle(
    state: State, firer: Ship, shots: list[Shot], target: int, battery: Battery, estimate_in: float | None
) -> str | None:
    """Why a shot is not allowed, from nothing but what the firer's own side knows."""
    armed = as_armed(state, firer)
    if reason := absence(armed, state.turn) or banned(state, armed, "no_firing"):
        return reason
    if firer.depth != "surfaced":
        return f"{firer.name} must surface to fire its gun (S19)."
    if not (any(armed.guns) if battery == "main" else armed.secondary):
        return f"{firer.name} has no working {battery} guns."
    if any(shot.target == target for shot in shots):
        return f"{firer.name} has already fired at that target in this turn (S6, S13)."
    if len(shots) >= MOST_TARGETS:
        return f"{firer.name} has already engaged two targets in this turn (S6, SR8)."
    if battery == "secondary" and any(shot.battery == battery for shot in shots):
        return f"{firer.name} has already fired its secondary gun in this turn (S13)."
    reach_in = armed.range_in if battery == "main" else armed.card.secondary_range_in
    if estimate_in is not None and estimate_in > reach_in + EXACT:
        return f"The {battery} guns of {firer.name} reach only {state.book.length(reach_in)} (SR7)."
    return None


def target_obstacle(state: State, target: Ship) -> str | None:
    if reason := absence(target, state.turn):
        return reason
    return (
        f"{target.name} is submerged, and cannot be shelled (SR25)." if target.depth == "submerged" else None
    )


def cautions(state: State, floor: Floor, firer: Ship, target: Ship) -> list[str]:
    warnings = [
        f"{ship.name} is out of view, so its last known place is used."
        for ship in (firer, target)
        if (fix := fix_of(state, floor, ship)) and fix.stale
    ]
    if target.side == firer.side:
        warnings.append(f"{target.name} is on the same side.")
    elif (firer.side, target.tag) not in state.spotted and "ignore_spotting" not in state.book.house_rules:
        warnings.append(f"{firer.side} has not spotted {target.name} (SR30).")
    return warnings


def sealed_for(state: State, firer: int, target: int) -> SealedEstimate | None:
    return next((each for each in state.estimates if (each.firer, each.target) == (firer, target)), None)


def aim(state: State, floor: Floor, firer_tag: int, target_tag: int) -> Aim:
    firer, target = ship_in(state, firer_tag), ship_in(state, target_tag)
    start, end = fix_of(state, floor, firer), fix_of(state, floor, target)
    line = line_between(start, end) if start and end else None
    shots = shots_of(state, firer, target_tag)
    turrets = ready_turrets(state, firer, target_tag, line)
    unfit = "A ship cannot fire at itself." if firer is target else target_obstacle(state, target)
    obstacle = unfit or card_obstacle(state, firer, shots, target_tag, "main", None)
    return Aim(
        firer=firer_tag,
        target=target_tag,
        range_in=line.range_in if line else None,
        sigma_in=line.sigma_in if line else None,
        relative_bearing_rad=line.relative_rad if line else None,
        turrets=turrets,
        guns=sum(as_armed(state, firer).guns[turret] for turret in turrets),
        secondary=not (unfit or card_obstacle(state, firer, shots, target_tag, "secondary", None))
        and in_arc(state, state.book.tables.arcs["secondary"], line),
        sealed=sealed_for(state, firer_tag, target_tag),
        obstacle=obstacle or (None if turrets else f"No free turret of {firer.name} bears (S7)."),
        warnings=tuple(cautions(state, floor, firer, target)),
    )
