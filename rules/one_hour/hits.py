"""Rolling a pool, and what hits do: O8, O14 and O22."""

import math

from rules.one_hour import pools, sighting
from rules.one_hour.pools import Pool
from rules.one_hour.state import Umpire, Unit
from rules.toolkit.geometry import base_of, towards
from tabletop.wording import counted

_SLICK = 3


def score(umpire: Umpire, pool: Pool, rule: str, key: str, label: str, side: str | None) -> int:
    for modifier_rule, reason, change in pool.modifiers:
        umpire.step("modifier", modifier_rule, f"{reason}: {change:+}", change)
    if "traditional" in umpire.book.options:
        bonus = pools.traditional_bonus(umpire.book, pool)
        umpire.step("row", "O22", f"A {pool.needs}+ weapon, so modified, scores D6{bonus:+}")
        return max(umpire.throw("O22", key, label, 1, side=side)[0] + bonus, 0)
    dice = pools.dice_in(umpire.book, pool)
    umpire.step("row", rule, f"{dice}@{pool.needs}+")
    return sum(die >= pool.needs for die in umpire.throw(rule, key, label, dice, side=side))


def strike(umpire: Umpire, ship: Unit, hits: int, cause: str, by: int | None = None) -> None:
    state = umpire.state
    name, ship.hits = state.called(ship.tag if ship.cover is None else ship.cover), ship.hits + hits
    umpire.report(f"{counted(hits, 'hit')} on {name}." if hits else "No hits.")
    umpire.wound(ship, hits, cause, by, state.strength(ship))
    if hits and not state.strength(ship) and ship.ashore:
        _lose(umpire, ship, cause, by, "is destroyed")
    elif hits and not state.strength(ship) and not ship.sinking:
        ship.sinking, ship.struck_by = True, by
        umpire.report(f"{name} is sinking.")


def cripple(umpire: Umpire, ship: Unit, hits: int, side: str) -> None:
    lost = sum(umpire.throw("O14", "crippling", "Movement lost", hits, side=side)) / (
        2 if ship.armored else 1
    )
    ship.slowed += lost
    umpire.report(
        f"She loses {lost:g} of her movement{'' if umpire.state.speed(ship) else ', and is Stationary'}."
    )


def _lose(umpire: Umpire, ship: Unit, cause: str, by: int | None, verb: str) -> None:
    umpire.sink(ship, cause, by, verb)
    umpire.state.contacts = tuple(each for each in umpire.state.contacts if each.boat != ship.tag)
    for other in umpire.state.ships.values():
        other.melee_with = None if ship.tag in (other.tag, other.melee_with) else other.melee_with


def incidents(umpire: Umpire, side: str) -> None:
    """At the end of a side's go. A ship of its own rolls only if she has just begun to sink."""
    state = umpire.state
    for ship in state.ships.values():
        ship.smoke_in = ship.smoke_in if ship.side == side else ()
        ship.sinking = ship.sinking or (ship.afloat and not ship.ashore and not state.strength(ship))

    def is_due(ship: Unit) -> bool:
        return ship.sinking and ship.rolled_turn < state.turn and (ship.side != side or not ship.rolled_turn)

    while ship_due := next(filter(is_due, state.afloat()), None):
        _roll_for_sinking(umpire, ship_due)


def _roll_for_sinking(umpire: Umpire, ship: Unit) -> None:
    umpire.open("sinking", "O8")
    ship.rolled_turn = umpire.turn
    roll = umpire.roll("O8", f"sinking/{ship.tag}", f"{ship.name}, sinking", 6, ship.side)
    fate = umpire.book.tables["sinking"].covering(roll)["fate"]
    if fate in ("floats", "burns"):
        ship.burning = ship.burning or fate == "burns"
        umpire.report(f"{umpire.state.called(ship.tag if ship.cover is None else ship.cover)} {fate}.")
        return
    near = _near(umpire, ship) if fate == "explodes" else []
    _lose(umpire, ship, "her damage", ship.struck_by, fate)
    if fate == "explodes" and (placed := umpire.state.placed(umpire.floor, ship.tag)):
        middle, half_in = base_of(*placed).centroid, _SLICK * umpire.book.scale / math.sqrt(2)
        corners = (
            towards((middle.x, middle.y), placed[1].heading_rad + math.pi / 4 * odd, half_in)
            for odd in (1, 3, 5, 7)
        )
        umpire.state.slicks_in += (tuple(corners),)
    for other in near:
        pool = pools.plain(umpire.book, "explosion")
        strike(
            umpire,
            other,
            score(
                umpire, pool, "O8", f"blast/{ship.tag}/{other.tag}", f"The blast, at {other.name}", ship.side
            ),
            "an explosion",
            ship.tag,
        )


def _near(umpire: Umpire, ship: Unit) -> list[Unit]:
    state, reach = umpire.state, umpire.book.tables["attacks"]["explosion"]["range"]
    lines = (
        (other, sighting.sight(state, umpire.floor, ship.tag, other.tag))
        for other in state.afloat()
        if other is not ship and not other.ashore
    )
    return [other for other, line in lines if line and umpire.book.within(line.range_in, reach)]
