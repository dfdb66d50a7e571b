"""Damage points, sinking, and what each table's effects do (S12, S17, S22)."""

from dataclasses import dataclass, replace
from typing import Any

from rules.results import Damage, Sinking, Smoke
from rules.sampson.state import Condition, Ship
from rules.sampson.tables import parse_effect
from rules.sampson.umpire import Umpire
from rules.sampson.wording import describe

_BANS = ("no_firing", "no_torpedoes", "no_depth_charges")
_JAMS = ("jammed_port", "jammed_starboard")
_ONCE = ("radio_lost", "no_starboard_turns", "drifting", "no_periscope", "surfaces_for_good")


@dataclass(frozen=True)
class Blow:
    """Who is struck, by what, and under which key its dice are kept."""

    ship: int
    cause: str
    rule: str
    key: str = ""
    by: int | None = None
    secret: bool = False


def roll_for(umpire: Umpire, blow: Blow, key: str, label: str, sides: int) -> int:
    side = None if blow.secret or blow.by is None else umpire.ship(blow.by).side
    return umpire.roll(blow.rule, f"{blow.key}/{key}", label, sides, side, secret=blow.secret)


def lose_points(umpire: Umpire, blow: Blow, points: int) -> None:
    """A ship sinks as soon as it has none left (S1)."""
    ship = umpire.ship(blow.ship)
    if ship.sunk or points <= 0:
        return
    points = min(points, ship.dp)
    ship = umpire.refit(ship.tag, dp=ship.dp - points, sunk_secretly=blow.secret and points == ship.dp)
    umpire.fact(Damage(ship=ship.tag, points=points, remaining=ship.dp, cause=blow.cause, by=blow.by))
    if ship.sunk:
        fix = umpire.fix(ship)
        place_in = fix.point_in if fix else umpire.state.hidden_place(ship)
        umpire.fact(
            Sinking(ship=ship.tag, cause=blow.cause, by=blow.by, place_in=place_in, secret=blow.secret)
        )


def announce_losses(umpire: Umpire, before: Ship) -> None:
    """Says what a ship has lost since it was as given."""
    ship = umpire.ship(before.tag)
    if ship.sunk and not before.sunk:
        if ship.sunk_secretly:
            umpire.tell_side(ship.side, f"{ship.name} is lost.")
            umpire.tell_referee(f"In secret: {ship.name} is lost.")
        else:
            umpire.tell_all(f"{ship.name} sinks.")
    elif ship.dp < before.dp:
        umpire.tell_all(f"{ship.name} loses {before.dp - ship.dp} DP.")


def roll_on_table(umpire: Umpire, blow: Blow, table: str, title: str) -> None:
    """One flat D100 (SR9), whose DP apply even where its effect finds nothing to break (SR17)."""
    name = umpire.ship(blow.ship).name
    row = umpire.book.tables.row(table, roll_for(umpire, blow, "d100", f"{title} on {name}", 100))
    umpire.step("row", blow.rule, "; ".join((f"{title}, {row.span}: {row.dp} DP", *row.effects)), row.dp)
    lose_points(umpire, blow, row.dp)
    for index, effect in enumerate(row.effects):
        if not umpire.ship(blow.ship).sunk:
            inflict(umpire, replace(blow, key=f"{blow.key}/effect/{index}"), effect)


def inflict(umpire: Umpire, blow: Blow, effect: str) -> None:
    """Applies an effect, written as in the tables, and tells the ship's side."""
    kind, numbers = parse_effect(effect)
    ship = umpire.ship(blow.ship)
    if kind in ("explodes", "sinks"):
        lose_points(umpire, blow, ship.dp)
        return
    if kind == "dice_damage":
        sides = int(numbers[0])
        lose_points(umpire, blow, roll_for(umpire, blow, f"d{sides}", f"DP lost by {ship.name}", sides))
        return
    if kind in ("gun_lost", "foremost_gun_lost", "turret_lost", "turret_jammed"):
        text = _strike_guns(umpire, blow, kind, numbers)
    else:
        amount = numbers[0] if numbers else 0.0
        text = _weaken(umpire, ship, kind, amount) or _linger(umpire, blow, kind, numbers)
    umpire.step("note", blow.rule, f"{ship.name}: {text}")
    umpire.tell_side(ship.side, f"{ship.name}: {text}")
    if kind == "smoke":
        umpire.fact(Smoke(ship=ship.tag, turns=int(numbers[0])))
        if not blow.secret:
            umpire.tell_all(f"{ship.name} is smoking.")
    umpire.fact(Damage(ship=ship.tag, points=0, remaining=ship.dp, cause=blow.cause, by=blow.by, effect=text))


def limit_speed(umpire: Umpire, tag: int, **speeds_in: Any) -> Ship:
    """Sets speeds. A ship drops at once to a lowered maximum, which is never below 0 (SR2, SR34)."""
    ship = replace(umpire.ship(tag), **speeds_in)
    most_in, dived_in = max(ship.max_speed_in, 0), max(ship.submerged_speed_in, 0)
    top_in = max(ship.top_speed_in, 0)
    speed_in = min(max(ship.speed_in, -top_in / 4), top_in)
    return umpire.refit(tag, max_speed_in=most_in, submerged_speed_in=dived_in, speed_in=speed_in)


def _weaken(umpire: Umpire, ship: Ship, kind: str, amount: float) -> str | None:
    """The effects that only change a number on the card."""
    most_in, dived_in, speed_in = ship.max_speed_in, ship.submerged_speed_in, ship.speed_in
    match kind:
        case "torpedoes_lost":
            umpire.refit(ship.tag, torpedoes=0)
            return "Torpedoes lost."
        case "depth_charges_lost":
            umpire.refit(ship.tag, depth_attacks=0)
            return "Depth charges lost."
        case "torpedoes_left":
            ship = umpire.refit(ship.tag, torpedoes=min(ship.torpedoes, int(amount)))
            return f"Torpedoes left: {ship.torpedoes}."
        case "max_speed_down":
            most_in -= amount
        case "speed_down":
            most_in -= amount
            speed_in -= min(max(speed_in, -amount), amount)
        case "max_speed_halved":
            most_in /= 2
        case "speed_halved":
            most_in, speed_in = most_in / 2, speed_in / 2
        case "submerged_speed_down":
            dived_in -= amount
        case "all_speeds_halved":
            most_in, dived_in, speed_in = most_in / 2, dived_in / 2, speed_in / 2
        case _:
            return None
    ship = limit_speed(umpire, ship.tag, max_speed_in=most_in, submerged_speed_in=dived_in, speed_in=speed_in)
    dived = f", or {umpire.book.length(ship.submerged_speed_in)} dived" if ship.card.is_submarine else ""
    return f"Maximum speed is now {umpire.book.length(ship.max_speed_in)}{dived}."


def _strike_guns(umpire: Umpire, blow: Blow, kind: str, numbers: tuple[float, ...]) -> str:
    """Random guns and turrets are chosen evenly among those that work (SR33)."""
    ship = umpire.ship(blow.ship)
    by_gun = kind == "gun_lost"
    choices = [index for index, guns in enumerate(ship.guns) for _ in range(guns if by_gun else min(guns, 1))]
    if not choices:
        return "A gun mounting is hit, but no gun was working."
    turret = choices[0]
    if kind != "foremost_gun_lost" and len(choices) > 1:
        label = f"Which working {'gun' if by_gun else 'turret'} of {ship.name}, from the bow"
        turret = choices[roll_for(umpire, blow, f"which/d{len(choices)}", label, len(choices)) - 1]
    if kind == "turret_jammed":
        port = roll_for(umpire, blow, "side", "Jammed turret: 1 to 3 port, 4 to 6 starboard", 6) <= 3
        turns = numbers[:1] if port else numbers[1:]
        return _linger(umpire, blow, "port_only" if port else "starboard_only", turns, turret)
    guns = list(ship.guns)
    guns[turret] = 0 if kind == "turret_lost" else guns[turret] - 1
    umpire.refit(ship.tag, guns=tuple(guns))
    name = ship.card.turrets[turret].name
    return f"Its {name} is lost." if kind == "turret_lost" else f"A gun in its {name} is lost."


def _next_go(umpire: Umpire, ship: Ship, phase: str) -> int:
    """The turn in which a ship will next move or fire (SR15)."""
    state, doings = umpire.state, ship.doings
    acted = doings.paths if phase == "move" else doings.shots or doings.launches or doings.attacks
    spared = phase == "fire" and ship.tag in state.unshelled
    return state.turn + bool(acted or spared or state.turn == 0 or state.go > state.go_of(ship, phase))


def _linger(
    umpire: Umpire, blow: Blow, kind: str, numbers: tuple[float, ...], turret: int | None = None
) -> str:
    ship, turn = umpire.ship(blow.ship), umpire.turn
    amount, turns = (numbers[0], int(numbers[-1])) if numbers else (0.0, 0)
    first, last, kept = turn, None, ship.conditions
    if kind in _BANS or turret is not None:
        same = [each for each in kept if (each.kind, each.turret) == (kind, turret)]
        last = max([_next_go(umpire, ship, "fire") + turns - 1, *(each.last_turn or 0 for each in same)])
        kept = tuple(each for each in kept if each not in same)
    elif kind in _JAMS:
        first = _next_go(umpire, ship, "move")
        last = first + turns - 1
    elif kind in ("burning", "sinking"):
        first, last = turn + 1, turn + turns
    elif kind == "smoke":
        last = turn + turns
    elif kind == "surfaces_in_place":
        first = last = turn + 1
    elif kind in ("slowing", "foundering", "surfaces_for_good"):
        first = turn + 1
    if kind in _ONCE and (already := [each for each in kept if each.kind == kind]):
        return describe(umpire.state, ship, already[0])
    taken = {each.id for each in kept}
    name = next(name for n in range(1, len(kept) + 2) if (name := f"{kind}-{turn}-{n}") not in taken)
    condition = Condition(name, kind, amount, first, last, turret, blow.by)
    return describe(umpire.state, umpire.refit(ship.tag, conditions=(*kept, condition)), condition)
