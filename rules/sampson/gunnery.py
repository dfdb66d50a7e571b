"""A salvo, from the estimate to the fall of shot (S6 to S8, S13, S20)."""

import math
from dataclasses import replace

from rules.dice import Roll
from rules.errors import MeasurementNeededError, RefusalError
from rules.model import Point
from rules.results import Salvo
from rules.sampson import aiming
from rules.sampson.actions import Battery, Fire, SealEstimate
from rules.sampson.aiming import EXACT, Line
from rules.sampson.shells import land_shells
from rules.sampson.state import Pending, Plot, Ship, Shot
from rules.sampson.umpire import Umpire
from rules.views import Question, SealedEstimate
from rules.working import Draft

PERISCOPE_REACH_IN = 1.0
PERISCOPE_DICE = 2
SPLASH_ERROR_IN = 2.0
_SPLASH_CLEARANCE_IN = 0.25


def _check_turrets(firer: Ship, turrets: tuple[int, ...] | None) -> None:
    if turrets is not None and (not turrets or max(turrets) >= len(firer.guns)):
        raise RefusalError(f"Choose among the {len(firer.guns)} turrets of {firer.name}, counting from 0.")


def seal(umpire: Umpire, action: SealEstimate) -> None:
    umpire.require_play()
    state, firer = umpire.state, umpire.own_ship(action.firer, action.side)
    target = umpire.ship(action.target)
    others = tuple(each for each in state.estimates if (each.firer, each.target) != (firer.tag, target.tag))
    if action.estimate_in is None:
        umpire.change(estimates=others)
        umpire.open("estimate", "S8", f"{firer.name} withdraws its estimate for {target.name}.")
        return
    if target.side == firer.side or target.known_sunk:
        raise RefusalError(f"{target.name} is not an enemy afloat. Choose another target.")
    planned = [
        Shot(each.target, "main" if each.battery == "main" else "secondary", ())
        for each in others
        if each.firer == firer.tag
    ]
    shots = [*firer.doings.shots, *planned]
    umpire.forbid(aiming.card_obstacle(state, firer, shots, target.tag, action.battery, action.estimate_in))
    turrets = action.turrets if action.battery == "main" else None
    _check_turrets(firer, turrets)
    sealed = SealedEstimate(
        firer=firer.tag,
        target=target.tag,
        estimate_in=action.estimate_in,
        battery=action.battery,
        turrets=turrets,
    )
    umpire.change(estimates=(*others, sealed))
    umpire.open("estimate", "S8", f"{firer.name} seals an estimate for {target.name}.")


def fire(umpire: Umpire, action: Fire) -> None:
    umpire.require_play()
    state, firer, target = umpire.state, umpire.ship(action.firer), umpire.ship(action.target)
    if firer is target:
        raise RefusalError("A ship cannot fire at itself.")
    draft = umpire.open("shot", "S8")
    umpire.forbid(aiming.target_obstacle(state, target), force=action.force and not target.sunk)
    sealed = aiming.sealed_for(state, firer.tag, target.tag)
    estimate_in = sealed.estimate_in if sealed and action.estimate_in is None else action.estimate_in
    battery = action.battery or ("secondary" if sealed and sealed.battery == "secondary" else "main")
    shots = aiming.shots_of(state, firer, target.tag)
    umpire.forbid(
        aiming.card_obstacle(state, firer, shots, target.tag, battery, estimate_in), force=action.force
    )
    start, end = umpire.fix(firer), umpire.fix(target)
    line = aiming.line_between(start, end) if start and end else None
    turrets, guns = _choose_guns(umpire, action, battery, sealed, line)
    range_in = line.range_in if line and action.taped_range_in is None else action.taped_range_in
    if action.verdict is None and estimate_in is None:
        raise RefusalError(f"{firer.name} has no estimate for {target.name}. Type one, or call the shot.")
    if action.verdict is None and range_in is None:
        raise MeasurementNeededError(
            f"The floor does not show {target.name if start else firer.name}. "
            "Give a taped range, or call hit, short or over."
        )
    draft.warnings += aiming.cautions(state, umpire.floor, firer, target)
    sigma_in = line.sigma_in if line and action.taped_range_in is None else 0.0
    window_in, fall_in, margin_in, doubt_in, verdict = None, estimate_in, None, 0.0, action.verdict
    if range_in is not None:
        source = "Range" if action.taped_range_in is None else "Taped range"
        umpire.step("measurement", "S8", f"{source} {umpire.book.length(range_in)}", range_in, sigma_in)
        window_in, swings_in = _window(umpire, action, line, range_in)
    if estimate_in is not None:
        umpire.step("note", "S8", f"Estimate {umpire.book.length(estimate_in)}")
        fall_in = estimate_in + (0 if verdict else _scatter(umpire, firer, target))
    if window_in and fall_in is not None:
        gaps_in = (window_in[0] - fall_in, fall_in - window_in[1])
        margin_in = max(gaps_in)
        doubt_in = math.hypot(sigma_in, swings_in[gaps_in.index(margin_in)])
        verdict = verdict or ("hit" if margin_in <= EXACT else "short" if gaps_in[0] > 0 else "over")
        near, far, fall = map(umpire.book.length, (*window_in, fall_in))
        umpire.step("measurement", "SR4", f"It falls at {fall}; {near} to {far} hits", margin_in, doubt_in)
    if action.verdict:
        umpire.step("note", "S8", f"The referee calls it: {action.verdict}")
    salvo = Salvo(
        firer=firer.tag,
        target=target.tag,
        player=firer.card.player or firer.side,
        guns=guns,
        verdict=verdict or "hit",
        estimate_in=estimate_in,
        range_in=range_in,
        sigma_in=None if range_in is None else sigma_in,
        margin_in=margin_in,
        from_in=start.point_in if start else None,
        target_in=end.point_in if end else None,
    )
    armed = aiming.as_armed(state, firer)
    bore = armed.bore if battery == "main" else armed.secondary
    plot = Plot(state.turn, Shot(target.tag, battery, turrets), bore, salvo, fall_in, window_in)
    question = f"shot-{state.turn}-{firer.tag}-{target.tag}"
    if action.verdict is None and margin_in is not None and abs(margin_in) < 2 * doubt_in:
        _refer(umpire, draft, question, plot)
    else:
        umpire.drop_question(question)
        _resolve(umpire, draft, plot)


def _choose_guns(
    umpire: Umpire, action: Fire, battery: Battery, sealed: SealedEstimate | None, line: Line | None
) -> tuple[tuple[int, ...], int]:
    state, firer = umpire.state, umpire.ship(action.firer)
    if battery == "secondary":
        if not aiming.in_arc(state, state.book.tables.arcs["secondary"], line):
            umpire.forbid(f"The secondary gun of {firer.name} does not bear (S7).", force=action.force)
        return (), action.guns or 1
    _check_turrets(firer, action.turrets)
    armed = aiming.as_armed(state, firer)
    ready = aiming.ready_turrets(state, firer, action.target, line)
    free = aiming.ready_turrets(state, firer, action.target, None)
    if action.turrets is None:
        turrets = tuple(each for each in ready if not (sealed and sealed.turrets) or each in sealed.turrets)
        if not turrets:
            insists = action.force or action.guns is not None
            umpire.forbid(f"No free turret of {firer.name} bears (S7).", force=insists)
            turrets = free
    else:
        turrets = tuple(sorted(set(action.turrets)))
        for turret in turrets:
            name = f"The {firer.card.turrets[turret].name} of {firer.name}"
            if turret not in free:
                umpire.forbid(f"{name} is lost or has fired in this turn (SR6).", force=action.force)
            elif turret not in ready:
                umpire.warn(f"{name} does not bear (S7).")
    guns = action.guns or max(sum(armed.guns[turret] for turret in turrets), 1)
    if line:
        way = "port" if line.relative_rad < 0 else "starboard"
        off = f"{abs(math.degrees(line.relative_rad)):.0f}° to {way}"
        umpire.step("note", "S7", f"The target bears {off}; guns firing: {guns}")
    elif armed.under(state.turn, "port_only", "starboard_only"):
        umpire.warn(f"{firer.name} has a jammed turret. Check by eye that it bears (SR33).")
    return turrets, guns


def _window(
    umpire: Umpire, action: Fire, line: Line | None, range_in: float
) -> tuple[tuple[float, float], tuple[float, float]]:
    """The nearest and furthest falls that hit, and each one's error from the target's heading."""
    target = umpire.ship(action.target)
    if target.depth == "periscope":
        return (range_in - PERISCOPE_REACH_IN, range_in + PERISCOPE_REACH_IN), (0, 0)
    end, angle_rad, sigma_rad = umpire.fix(target), action.target_angle_rad, 0.0
    if angle_rad is None and line and end:
        angle_rad = end.heading_rad - line.bearing_rad
        sigma_rad = end.heading_sigma_rad if action.taped_range_in is None else 0.0
    elif angle_rad is None:
        angle_rad = math.pi / 2
        umpire.warn(f"{target.name} is taken to lie broadside on. Give its angle if it does not.")
    margin_in = umpire.book.house_rules.get("hull_margin", 0.0)
    (near, far), left, right = (
        aiming.depth_of_hull(target.card.piece, angle_rad + swing, margin_in)
        for swing in (0, -sigma_rad, sigma_rad)
    )
    swings_in = max(abs(left[0] - near), abs(right[0] - near)), max(abs(left[1] - far), abs(right[1] - far))
    return (range_in + near, range_in + far), swings_in


def _scatter(umpire: Umpire, firer: Ship, target: Ship) -> int:
    """What dice add to an estimate."""
    penalties = aiming.as_armed(umpire.state, firer).total(umpire.turn, "bad_estimates")
    secret = [
        Roll(key=f"penalty/{die}", label=f"Added to the estimate of {firer.name}", sides=6, secret=True)
        for die in range(1, penalties + 1)
    ]
    periscope = [
        Roll(key=f"periscope/{die}", label="Added to an estimate at a periscope", sides=6, side=firer.side)
        for die in range(1, PERISCOPE_DICE + 1)
        if target.depth == "periscope"
    ]
    return sum(umpire.roll_together("SR14", secret) + umpire.roll_together("S20", periscope))


def _along(salvo: Salvo, range_in: float | None) -> Point | None:
    if range_in is None or not salvo.from_in or not salvo.target_in:
        return None
    (x, y), (to_x, to_y) = salvo.from_in, salvo.target_in
    bearing = math.atan2(to_x - x, to_y - y)
    return x + range_in * math.sin(bearing), y + range_in * math.cos(bearing)


def _miss(plot: Plot) -> str:
    """Which miss the fall is nearer to being."""
    return "short" if (plot.fall_range_in or 0) < sum(plot.window_in or ()) / 2 else "over"


def _refer(umpire: Umpire, draft: Draft, question: str, plot: Plot) -> None:
    """Nothing that a player can see changes, or the wait would tell them how near they were."""
    salvo = plot.salvo
    draft.kind = "question"
    draft.summary = f"{umpire.ship(salvo.firer).name} at {umpire.ship(salvo.target).name}: too close to call."
    asked = Question(
        id=question,
        text=draft.summary,
        answers=("hit", _miss(plot)),
        suggested=salvo.verdict,
        ships=(salvo.firer, salvo.target),
        place_in=_along(salvo, plot.fall_range_in),
    )
    umpire.ask(Pending(asked, plot=replace(plot, steps=tuple(draft.steps))))


def rule_on_shot(umpire: Umpire, plot: Plot, answer: str) -> None:
    draft = umpire.open("shot", "S8")
    draft.steps += plot.steps
    umpire.step("note", "SR4", f"Too close to call, and the referee rules: {answer}")
    _resolve(umpire, draft, replace(plot, salvo=plot.salvo.model_copy(update={"verdict": answer})))


def _splash(umpire: Umpire, plot: Plot) -> Point | None:
    """Near the fall, but never onto or across the hull (SR31)."""
    if plot.fall_range_in is None or plot.window_in is None or _along(plot.salvo, 0) is None:
        return None
    error_in = umpire.book.house_rules.get("splash_error", SPLASH_ERROR_IN)
    least_in, most_in = max(plot.fall_range_in - error_in, 0), plot.fall_range_in + error_in
    if plot.salvo.verdict == "short":
        most_in = min(most_in, plot.window_in[0] - _SPLASH_CLEARANCE_IN)
        least_in = min(least_in, most_in)
    else:
        least_in = max(least_in, plot.window_in[1] + _SPLASH_CLEARANCE_IN)
        most_in = max(least_in, most_in)
    share = (umpire.roll("SR31", "splash", "Where the splash marker goes", 100, secret=True) - 1) / 99
    return _along(plot.salvo, least_in + share * (most_in - least_in))


def _resolve(umpire: Umpire, draft: Draft, plot: Plot) -> None:
    salvo = plot.salvo
    firer, target = umpire.ship(salvo.firer), umpire.ship(salvo.target)
    if plot.turn == umpire.turn:
        umpire.record(firer.tag, shots=(*firer.doings.shots, plot.shot))
        spent = aiming.sealed_for(umpire.state, firer.tag, target.tag)
        umpire.change(estimates=tuple(each for each in umpire.state.estimates if each is not spent))
    umpire.tell_all(f"{firer.name} fires at {target.name}: {salvo.verdict}.")
    hit = salvo.verdict == "hit"
    shells = land_shells(umpire, plot) if hit else 0
    splash_in = None if hit else _splash(umpire, plot)
    salvo = salvo.model_copy(
        update={"shells": shells, "fall_in": _along(salvo, plot.fall_range_in), "splash_in": splash_in}
    )
    draft.facts.insert(0, salvo)
    umpire.change(salvos=(*umpire.state.salvos, salvo))
    draft.summary = " ".join(said.text for said in draft.announcements if said.audience == "everybody")
