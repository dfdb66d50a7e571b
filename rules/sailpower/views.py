"""Describes Sailpower's cards, chart marks and counters."""

import math
from collections.abc import Iterator

from rules.controls import Box, BoxRow, Counter, Mark
from rules.floor import Floor
from rules.sailpower.actions import MarkGun
from rules.sailpower.state import GRENADES_EACH, HANDS, Cruise, SailingShip, on_floor_in, value
from rules.toolkit import CardFace
from rules.toolkit.geometry import centre_of, rim_of, wake_of, wedge
from rules.toolkit.views import counter
from rules.views import Stat

_NATIONAL = {
    "united states": "Marksmen +2",
    "british": "The base game's broadside advantage",
    "colonial american": "Every man is a +2 marksman",
    "spanish": "Saves on 10+",
    "dutch": "Knows all shoals, and spots at +3",
    "pirates": "The base game's larger crew and small-arms bonus",
}


def face(state: Cruise, ship: SailingShip) -> CardFace:
    stats = [
        Stat(key="hits", label="Hits", value=ship.hits),
        Stat(key="crew_hits", label="Crew hits", value=ship.crew_hits),
        Stat(key="crew", label="Crew", value=ship.crew),
        Stat(key="masts", label="Masts", value=ship.masts, full=ship.full_masts, is_spent=True),
    ]
    if "grenades" in state.book.options and ship.grenadiers:
        stats.append(
            Stat(
                key="grenades",
                label="Grenades",
                value=ship.grenades,
                full=ship.grenadiers * GRENADES_EACH,
                is_spent=True,
            )
        )
    stats += [
        Stat(key=key, label=key.title(), value=getattr(ship, key))
        for key in ("aloft", "speed", "cost")
        if getattr(ship, key)
    ]
    limits = {
        _NATIONAL.get(ship.navy, ""): ship.navy in _NATIONAL,
        f"Under false colours: {ship.false_colours}": ship.false_colours,
        "Hatches shut": ship.hatches_shut,
        "Next spotting roll +4": ship.punished,
    }
    return CardFace(
        stats, filter(limits.get, limits), (), [_gun_row(state, ship, hand) for hand in HANDS if ship.guns]
    )


def _gun_row(state: Cruise, ship: SailingShip, hand: str) -> BoxRow:
    boxes = []
    for number in range(1, ship.guns + 1):
        lost = (hand, number) in ship.lost
        action = MarkGun.model_validate(
            {"side": ship.side, "ship": ship.tag, "hand": hand, "gunport": number, "lost": not lost}
        )
        boxes.append(Box(crossed=lost, action=None if state.outcome else action.model_dump(mode="json")))
    return BoxRow.model_validate({"label": "Guns", "place": hand, "boxes": boxes})


def marks(state: Cruise, floor: Floor) -> Iterator[Mark]:
    book = state.book
    for between in dict.fromkeys(cloud.between for cloud in state.clouds):
        ships = [ship for ship in state.afloat() if ship.tag in between and ship.tag in floor]
        if len(ships) == 2:
            gap = wake_of([floor[ship.tag].point_in for ship in ships])
            yield Mark(
                look="smoke",
                points_in=rim_of(gap.centroid.buffer(max(gap.length / 4, 1), 4)),
                label="Gunsmoke",
            )
    half_rad = math.radians(value(book, "gun arc, either side of the beam"))
    for ship in (ship for ship in state.afloat() if ship.tag in floor and ship.guns):
        for hand in (-1, 1):
            for band in ("short", "long"):
                reach_in, fix = on_floor_in(book, value(book, f"cannon, {band} range")), floor[ship.tag]
                yield Mark(
                    look="arc",
                    points_in=wedge(
                        centre_of(ship.piece, fix), fix.heading_rad + hand * math.pi / 2, half_rad, reach_in
                    ),
                    ship=ship.tag,
                )


def counters(state: Cruise, floor: Floor, side: str | None) -> Iterator[Counter]:
    for ship in (ship for ship in state.ships.values() if ship.tag in floor and ship.status != "waiting"):
        shown = counter(ship.piece, floor[ship.tag], sunk=not ship.afloat)
        if ship.false_colours and side != ship.side:
            unmasked = side in ship.known_to
            name = f"{state.called(ship.tag)} ({ship.true_colours if unmasked else ship.false_colours})"
            shown = shown.model_copy(update={"name": name, "side": ship.side * unmasked, "known": False})
        yield shown
