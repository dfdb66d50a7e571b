"""Describes the Jutland fusion's drawn cards and chart marks."""

import math
from collections.abc import Iterator
from typing import Any

from rules.controls import Box, BoxRow, Mark
from rules.floor import Floor
from rules.jutland import damage, gunnery
from rules.jutland.actions import CrossOff
from rules.jutland.state import BOXES, FleetAction, Warship, gun_rate
from rules.toolkit import CardFace
from rules.toolkit.geometry import wedge
from rules.views import Stat
from tabletop.lengths import format_calibre
from tabletop.wording import counted


def debts(ship: Warship) -> list[str]:
    turrets = [counted(ship.turrets_owed, "turret")] if ship.turrets_owed and ship.fore + ship.aft else []
    return turrets + [
        f"{counted(each.boxes, 'box', 'boxes')} from {each.engaged.replace('either', 'either side')}"
        for each in ship.owed
    ]


def face(state: FleetAction, ship: Warship) -> CardFace:
    scale = state.book.scale
    stats = [
        Stat(
            key="protection",
            label="Protection",
            value=ship.protection,
            full=ship.full["protection"],
            is_spent=True,
        ),
        Stat(
            key="speed",
            label="Speed",
            value=ship.speed * scale,
            full=ship.full["speed"] * scale,
            is_length=True,
        ),
    ]
    if ship.full["salvos"]:
        stats.append(
            Stat(
                key="salvos",
                label="Torpedo salvos",
                value=ship.salvos,
                full=ship.full["salvos"],
                is_spent=True,
            )
        )
    effects = [f"Steering jammed for {counted(ship.jammed, 'move')}"] * bool(ship.jammed) + [
        "Fire control wrecked"
    ] * ship.fire_control_hit
    limits = [f"To cross off: {debt}" for debt in debts(ship) if ship.afloat]
    return CardFace(
        stats, limits, effects, [_row(state, ship, box) for box in BOXES if ship.full[box] or ship.left(box)]
    )


def _row(state: FleetAction, ship: Warship, box: Any) -> BoxRow:
    battery, _, place = box.rpartition("_")
    may = ship.afloat and not state.outcome and not damage.why_not_now(state) and box in damage.eligible(ship)
    action = CrossOff(side=ship.side, ship=ship.tag, box=box).model_dump(mode="json") if may else None
    left, count = ship.left(box), max(ship.full[box], ship.left(box))
    boxes = tuple(
        Box(crossed=index >= left, action=action if index < left else None) for index in range(min(count, 60))
    )
    if box == "protection":
        return BoxRow(label=BOXES[box], place="hull", boxes=boxes)
    return BoxRow(
        label=format_calibre(ship.calibres[battery or "main"], state.book.units), place=place, boxes=boxes
    )


def marks(state: FleetAction, floor: Floor) -> Iterator[Mark]:
    book = state.book
    for running in state.running:
        if running.start and running.target in floor:
            yield Mark(
                look="arrow",
                points_in=(running.start.point_in, floor[running.target].point_in),
                label="Torpedoes",
            )
    for ship in (ship for ship in state.afloat() if ship.tag in floor and ship.fore + ship.aft):
        for band, times in gunnery.BANDS.items():
            reach_in = gun_rate(book, ship.calibres["main"])[band] * book.scale
            yield Mark(
                look="arc",
                points_in=wedge(floor[ship.tag].point_in, 0, math.pi, reach_in),
                label=f"×{times:g}",
                ship=ship.tag,
            )
