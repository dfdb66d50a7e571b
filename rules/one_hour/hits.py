"""Rolls a pool of dice, and applies its hits (O8, O14, O22)."""

import math

from rules.one_hour import pools, sighting
from rules.one_hour.pools import Pool
from rules.one_hour.state import Clerk, Unit
from rules.toolkit.geometry import base_of, towards
from tabletop.wording import counted

_SLICK = 3


def score(clerk: Clerk, pool: Pool, rule: str, key: str, label: str, side: str | None) -> int:
    for modifier_rule, reason, change in pool.modifiers:
        clerk.step("modifier", modifier_rule, f"{reason}: {change:+}", change)
    if "traditional" in clerk.book.options:
        bonus = pools.traditional_bonus(clerk.book, pool)
        clerk.step("row", "O22", f"A {pool.needs}+ weapon, so modified, scores D6{bonus:+}")
        return max(clerk.throw("O22", key, label, 1, side=side)[0] + bonus, 0)
    dice = pools.dice_in(clerk.book, pool)
    clerk.step("row", rule, f"{dice}@{pool.needs}+")
    return sum(
        die >= pool.needs for die in clerk.throw(rule, key, label, dice, side=side, hits_on=pool.needs)
    )


def strike(clerk: Clerk, ship: Unit, hits: int, cause: str, by: int | None = None) -> None:
    state = clerk.state
    name, ship.hits = state.called(ship.tag if ship.cover is None else ship.cover), ship.hits + hits
    clerk.report(f"{counted(hits, 'hit')} on {name}." if hits else "No hits.")
    clerk.wound(ship, hits, cause, by, state.strength(ship))
    if hits and not state.strength(ship) and ship.ashore:
        _lose(clerk, ship, cause, by, "is destroyed")
    elif hits and not state.strength(ship) and not ship.sinking:
        ship.sinking, ship.struck_by = True, by
        clerk.report(f"{name} is sinking.")
        clerk.milestone("critical", ship, by, "began to sink" if by is None else "left her sinking")


def cripple(clerk: Clerk, ship: Unit, hits: int, side: str) -> None:
    lost = sum(clerk.throw("O14", "crippling", "Movement lost", hits, side=side)) / (2 if ship.armored else 1)
    ship.slowed += lost
    clerk.report(
        f"She loses {lost:g} of her movement{'' if clerk.state.speed(ship) else ', and is Stationary'}."
    )


def _lose(clerk: Clerk, ship: Unit, cause: str, by: int | None, verb: str) -> None:
    clerk.sink(ship, cause, by, verb)
    clerk.state.contacts = tuple(each for each in clerk.state.contacts if each.boat != ship.tag)
    for other in clerk.state.ships.values():
        other.melee_with = None if ship.tag in (other.tag, other.melee_with) else other.melee_with


def incidents(clerk: Clerk, side: str) -> None:
    """Rolls for sinking ships as a side's go ends. Its own roll only if they have just begun to sink."""
    state = clerk.state
    for ship in state.ships.values():
        ship.smoke_in = ship.smoke_in if ship.side == side else ()
        ship.sinking = ship.sinking or (ship.afloat and not ship.ashore and not state.strength(ship))

    def is_due(ship: Unit) -> bool:
        return ship.sinking and ship.rolled_turn < state.turn and (ship.side != side or not ship.rolled_turn)

    while ship_due := next(filter(is_due, state.afloat()), None):
        _roll_for_sinking(clerk, ship_due)


def _roll_for_sinking(clerk: Clerk, ship: Unit) -> None:
    clerk.open("sinking", "O8")
    ship.rolled_turn = clerk.turn
    roll = clerk.roll("O8", f"sinking/{ship.tag}", f"{ship.name}, sinking", 6, ship.side)
    fate = clerk.book.tables["sinking"].covering(roll)["fate"]
    if fate in ("floats", "burns"):
        ship.burning = ship.burning or fate == "burns"
        clerk.report(f"{clerk.state.called(ship.tag if ship.cover is None else ship.cover)} {fate}.")
        return
    near = _near(clerk, ship) if fate == "explodes" else []
    _lose(clerk, ship, "her damage", ship.struck_by, fate)
    if fate == "explodes" and (placed := clerk.state.placed(clerk.floor, ship.tag)):
        middle, half_in = base_of(*placed).centroid, _SLICK * clerk.book.scale / math.sqrt(2)
        corners = (
            towards((middle.x, middle.y), placed[1].heading_rad + math.pi / 4 * odd, half_in)
            for odd in (1, 3, 5, 7)
        )
        clerk.state.slicks_in += (tuple(corners),)
    for other in near:
        pool = pools.plain(clerk.book, "explosion")
        strike(
            clerk,
            other,
            score(
                clerk, pool, "O8", f"blast/{ship.tag}/{other.tag}", f"The blast, at {other.name}", ship.side
            ),
            "an explosion",
            ship.tag,
        )


def _near(clerk: Clerk, ship: Unit) -> list[Unit]:
    state, reach = clerk.state, clerk.book.tables["attacks"]["explosion"]["range"]
    lines = (
        (other, sighting.sight(state, clerk.floor, ship.tag, other.tag))
        for other in state.afloat()
        if other is not ship and not other.ashore
    )
    return [other for other, line in lines if line and clerk.book.within(line.range_in, reach)]
