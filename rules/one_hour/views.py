"""Describes One-Hour's cards, chart marks and counters."""

import math
from collections.abc import Iterator
from dataclasses import replace

from rules.controls import Box, BoxRow, Counter, Mark
from rules.floor import Floor
from rules.one_hour import pools
from rules.one_hour.state import Engagement, Unit
from rules.toolkit import CardFace
from rules.toolkit.geometry import base_corners, centre_of, rim_of, wake_of, wedge
from rules.toolkit.views import counter
from rules.views import Stat


def face(state: Engagement, ship: Unit) -> CardFace:
    book, left = state.book, state.strength(ship)
    full = 15 if "traditional" in book.options else 6
    stats = [Stat(key="hits", label="Hits left", value=left, full=full, is_spent=True)]
    if ship.row["move"]:
        stats.append(
            Stat(
                key="move",
                label="Move",
                value=state.speed(ship) * book.scale,
                full=ship.row["move"] * book.scale,
                is_length=True,
            )
        )
    if ship.row["range"]:
        stats.append(Stat(key="range", label="Range", value=ship.row["range"] * book.scale, is_length=True))
        stats.append(
            Stat(key="hit", label="Hits on", value=3 if ship.elite and ship.ashore else ship.row["hit"])
        )
    if (salvos := book.options.get("salvos")) and pools.torpedoes_of(book, ship):
        stats.append(
            Stat(
                key="salvos",
                label="Torpedo salvos",
                value=max(salvos - ship.salvos_fired, 0),
                full=salvos,
                is_spent=True,
            )
        )
    effects = {
        "Sinking": ship.sinking,
        "Burning": ship.burning,
        "Stationary": ship.row["move"] and not ship.sinking and not state.speed(ship),
    }
    limits = {
        "Submerged" if ship.cover is None else f"Submerged, at marker {ship.cover}": ship.submerged,
        "Laying smoke": "smoke" in ship.used,
        "In melee": ship.melee_with is not None,
        "Unseen": not ship.seen,
        "Has fired": ship.used & {"guns", "torpedoes"},
    }
    boxes = BoxRow(
        label="Hits", place="hull", boxes=tuple(Box(crossed=index >= left) for index in range(full))
    )
    return CardFace(
        stats, filter(limits.get, limits), filter(effects.get, effects), [boxes], ship.cover is not None
    )


def marks(state: Engagement, floor: Floor) -> Iterator[Mark]:
    book = state.book
    for slick in state.slicks_in:
        yield Mark(look="smoke", points_in=slick, label="Slick")
    for flare in state.flares_in:
        yield Mark(
            look="light",
            points_in=wedge(flare, 0, math.pi, book.options["night"] * book.scale),
            label="Flare",
        )
    for ship in state.ships.values():
        if ship.smoke_in:
            yield Mark(
                look="smoke",
                points_in=rim_of(wake_of(ship.smoke_in).buffer(0.35 * book.scale, 3)),
                label="Smoke",
            )
        if not ship.afloat or not (placed := state.placed(floor, ship.tag)):
            continue
        if ship.burning and not ship.submerged:
            yield Mark(look="smoke", points_in=tuple(base_corners(*placed)), label="Fire")
        for hand in (-1, 1) if ship.row["range"] and not ship.ashore else ():
            reach_in = ship.row["range"] * book.scale + ship.piece.beam_in / 2
            yield Mark(
                look="arc",
                points_in=wedge(
                    centre_of(*placed), placed[1].heading_rad + hand * math.pi / 2, math.pi / 4, reach_in
                ),
                ship=ship.tag,
            )


def counters(state: Engagement, floor: Floor, side: str | None) -> Iterator[Counter]:
    for ship in state.ships.values():
        if ship.tag in floor and ship.cover is None and ship.status in ("afloat", "sunk"):
            if ship.seen or ship.side == side or not ship.afloat:
                yield counter(ship.piece, floor[ship.tag], sunk=not ship.afloat)
            else:
                yield _marker(state, floor, ship.tag, ship.side, f"Marker {ship.tag}")
    for contact in state.contacts:
        boat = state.ships[contact.boat]
        if contact.tag in floor:
            own = boat.side == side and boat.cover == contact.tag
            yield _marker(state, floor, contact.tag, boat.side, boat.name if own else f"Marker {contact.tag}")


def _marker(state: Engagement, floor: Floor, tag: int, side: str, name: str) -> Counter:
    blank = replace(state.book.pieces[tag], name=name, side=side, type="marker", tag_size_in=state.book.scale)
    return counter(blank, floor[tag]).model_copy(update={"known": False})
