"""Works out which guns may fire, and which falls would hit (S6 to S8, S13)."""

import math
from functools import lru_cache

from shapely import Polygon, get_coordinates

from rules.floor import Floor
from rules.sampson.actions import Battery
from rules.sampson.state import Plot, Shot, State, Warship
from rules.sampson.tables import Arc
from rules.sampson.view_models import SampsonAim, SealedEstimate
from rules.sampson.wording import banned
from rules.toolkit.shots import Sight, aim_along, sight_of
from tabletop import Piece

MOST_TARGETS = 2
EXACT = 1e-9
"""The margin that keeps limits inclusive, whatever rounding does."""


@lru_cache(maxsize=256)
def _edges(piece: Piece, margin_in: float) -> list[tuple[float, float, float]]:
    """Each side of the outline as its outward normal, to starboard and ahead, and its offset."""
    corners = piece.outline_in.tolist()
    if margin_in:
        corners = get_coordinates(Polygon(corners).buffer(margin_in).normalize())[:-1].tolist()
    sides = zip(corners, corners[1:] + corners[:1], strict=True)
    return [(y0 - y1, x1 - x0, (y0 - y1) * x0 + (x1 - x0) * y0) for (x0, y0), (x1, y1) in sides]


def depth_of_hull(piece: Piece, angle_rad: float, margin_in: float) -> tuple[float, float]:
    """Returns how far short of its mast (negative) and beyond it a hull lies on the line of fire (SR4).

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


def as_armed(state: State, ship: Warship) -> Warship:
    """Returns a ship as it fires, which with simultaneous fire ignores this turn's shells."""
    return state.unshelled.get(ship.tag, ship)


def shots_of(state: State, firer: Warship, target: int) -> list[Shot]:
    """Returns a ship's shots in this turn, counting those at other targets that await a ruling."""
    plots = [each.about for each in state.open_questions if isinstance(each.about, Plot)]
    waiting = [plot.shot for plot in plots if plot.turn == state.turn and plot.salvo.firer == firer.tag]
    return [*firer.shots, *(shot for shot in waiting if shot.target != target)]


def in_arc(state: State, arc: Arc, line: Sight | None) -> bool:
    """Says whether a target lies in an arc. The firer has the benefit of the camera's doubt."""
    if line is None or "ignore_arcs" in state.book.options:
        return True
    slack = math.degrees(2 * line.sigma_rad) + EXACT
    return arc[0] - slack <= abs(math.degrees(line.bearing_rad)) <= arc[1] + slack


def bears(state: State, ship: Warship, turret: int, line: Sight | None) -> bool:
    if line is not None:
        for jam in ship.under(state.turn, "port_only", "starboard_only"):
            off_rad = line.bearing_rad if jam.kind == "starboard_only" else -line.bearing_rad
            if jam.turret == turret and not EXACT < off_rad < math.pi - EXACT:
                return False
    return in_arc(state, ship.card.turrets[turret].arc, line)


def ready_turrets(state: State, firer: Warship, target: int, line: Sight | None) -> tuple[int, ...]:
    """Returns the turrets that work, bear, and have not taken another target (SR6)."""
    armed = as_armed(state, firer)
    used = {turret for shot in shots_of(state, firer, target) for turret in shot.turrets}
    working = (index for index, guns in enumerate(armed.guns) if guns and index not in used)
    return tuple(index for index in working if bears(state, armed, index, line))


def card_obstacle(
    state: State, firer: Warship, shots: list[Shot], target: int, battery: Battery, estimate_in: float | None
) -> str | None:
    """Returns why a shot is not allowed, judging by nothing but what the firer's own side knows."""
    armed = as_armed(state, firer)
    if reason := armed.absence or banned(state, armed, "no_firing"):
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


def target_obstacle(target: Warship) -> str | None:
    if reason := target.absence:
        return reason
    return (
        f"{target.name} is submerged, and cannot be shelled (SR25)." if target.depth == "submerged" else None
    )


def cautions(state: State, firer: Warship, target: Warship) -> list[str]:
    warnings = []
    if target.side == firer.side:
        warnings.append(f"{target.name} is on the same side.")
    elif (firer.side, target.tag) not in state.spotted and "ignore_spotting" not in state.book.options:
        warnings.append(f"{firer.side} has not spotted {target.name} (SR30).")
    return warnings


def sealed_for(state: State, firer: int, target: int) -> SealedEstimate | None:
    return next((each for each in state.estimates if (each.firer, each.target) == (firer, target)), None)


def aim(state: State, floor: Floor, firer: Warship, target: Warship) -> SampsonAim:
    line = sight_of(firer.fix(floor), target.fix(floor))
    shots = shots_of(state, firer, target.tag)
    turrets = ready_turrets(state, firer, target.tag, line)
    unfit = "A ship cannot fire at itself." if firer is target else target_obstacle(target)
    masked = None if turrets else f"No free turret of {firer.name} bears (S7)."
    obstacle = unfit or card_obstacle(state, firer, shots, target.tag, "main", None) or masked
    return SampsonAim(
        **dict(aim_along(line, firer.tag, target.tag, obstacle)),
        turrets=turrets,
        guns=sum(as_armed(state, firer).guns[turret] for turret in turrets),
        secondary=not (unfit or card_obstacle(state, firer, shots, target.tag, "secondary", None))
        and in_arc(state, state.tables.arcs["secondary"], line),
        sealed=sealed_for(state, firer.tag, target.tag),
        warnings=tuple(cautions(state, firer, target)),
    )
