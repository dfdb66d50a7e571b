"""Measures ranges between bases, and finds what lies between them (O4, O5, O9, O18, O21)."""

import math
from dataclasses import replace

import shapely
from shapely.geometry.base import BaseGeometry

from rules.floor import Floor
from rules.model import Point
from rules.one_hour.state import Clerk, Engagement, Unit
from rules.toolkit import Sight, sight_of
from rules.toolkit.geometry import base_of, bearing, centre_of, grounds, is_screened, rim_of, towards, wake_of
from tabletop.geometry.poses import wrap


def outline(state: Engagement, floor: Floor, tag: int) -> shapely.Polygon | None:
    """Returns a piece's base, or the island that a battery holds."""
    if (placed := state.placed(floor, tag)) is None:
        return None
    base = base_of(*placed)
    if state.unit_at(tag).kind in ("battery", "airfield") and "based_batteries" not in state.book.options:
        return next((land for _, land in grounds(state.book, "land") if land.contains(base.centroid)), base)
    return base


def sight(state: Engagement, floor: Floor, firer: int, target: int) -> Sight | None:
    own, other = state.placed(floor, firer), state.placed(floor, target)
    if not own or not other or not (masts := sight_of(own[1], other[1])):
        return None
    ends = [_measured_from(state, floor, tag) for tag in (firer, target)]
    bearing_rad = wrap(bearing(centre_of(*own), centre_of(*other)) - own[1].heading_rad)
    # A base's corners swing with the doubt in its heading.
    swings_in = (fix.heading_sigma_rad * piece.length_in / 4 for piece, fix in (own, other))
    sigma_in = math.hypot(masts.sigma_in, *swings_in)
    return replace(masts, range_in=ends[0].distance(ends[1]), bearing_rad=bearing_rad, sigma_in=sigma_in)


def _measured_from(state: Engagement, floor: Floor, tag: int) -> BaseGeometry:
    ship, placed, base = state.unit_at(tag), state.placed(floor, tag), outline(state, floor, tag)
    assert placed is not None
    assert base is not None
    piece, fix = placed
    if "funnel_range" not in state.book.options or ship.ashore or not piece.is_ship:
        return base
    return shapely.MultiPoint(
        [towards(fix.point_in, fix.heading_rad, piece.tag_from_bow_in - each) for each in ship.funnels_in]
    )


def _is_hidden(state: Engagement, floor: Floor, firer: int, target: int, screens: list[BaseGeometry]) -> bool:
    """OR13: whether screens cross every line between two bases."""
    ends = [outline(state, floor, tag) for tag in (firer, target)] if screens else [None]
    rims = [rim_of(end.segmentize(end.length / 12)) for end in ends if end]
    return len(rims) == 2 and is_screened(rims[0], rims[1], screens)


def is_blocked(state: Engagement, floor: Floor, firer: int, target: int) -> bool:
    """Says whether the line of sight is blocked. What stands on an island sees over it, and is seen."""
    held = [
        base.centroid
        for tag in (firer, target)
        if state.unit_at(tag).ashore and (placed := state.placed(floor, tag))
        for base in [base_of(*placed)]
    ]
    screens: list[BaseGeometry] = [
        land for _, land in grounds(state.book, "land") if not any(map(land.contains, held))
    ]
    if "ships_block" in state.book.options:
        others = (s for s in state.afloat() if s.tag not in (firer, target) and not s.submerged)
        screens += [base_of(ship.piece, floor[ship.tag]) for ship in others if ship.tag in floor]
    return _is_hidden(state, floor, firer, target, screens)


def is_fogbound(state: Engagement, floor: Floor, firer: int, target: int) -> bool:
    banks: list[BaseGeometry] = [fog for _, fog in grounds(state.book, "fog")]
    for tag in (firer, target):
        placed = state.placed(floor, tag)
        if state.unit_at(tag).submerged or (
            placed and any(fog.intersects(shapely.Point(centre_of(*placed))) for fog in banks)
        ):
            return True
    return "fog_screens" in state.book.options and _is_hidden(state, floor, firer, target, banks)


def is_behind_smoke(state: Engagement, floor: Floor, firer: int, target: int) -> bool:
    screens: list[BaseGeometry] = [shapely.Polygon(slick) for slick in state.slicks_in]
    screens += [wake_of(ship.smoke_in) for ship in state.ships.values() if ship.smoke_in]
    alight = (ship for ship in state.afloat() if ship.burning and ship.tag not in (firer, target))
    screens += [base_of(ship.piece, floor[ship.tag]) for ship in alight if ship.tag in floor]
    return _is_hidden(state, floor, firer, target, screens)


def is_lit(state: Engagement, floor: Floor, tag: int) -> bool:
    """Says whether a piece shows at any range tonight."""
    base = outline(state, floor, tag)
    gaps_in = (base.distance(shapely.Point(flare)) for flare in state.flares_in if base)
    flashed = tag in state.ships and state.ships[tag].flashed
    return flashed or any(state.book.within(gap_in, state.book.options["night"]) for gap_in in gaps_in)


def sees(state: Engagement, floor: Floor, firer: int, target: int) -> bool:
    """Says whether one piece can see another. With no camera, everything is taken to be in sight."""
    book, line = state.book, sight(state, floor, firer, target)
    if line is None:
        return True
    if "night" in book.options and not (
        is_lit(state, floor, target) or book.within(line.range_in, book.options["night"])
    ):
        return False
    lost_in_fog = is_fogbound(state, floor, firer, target) and not book.within(line.range_in, 2)
    return not lost_in_fog and not is_blocked(state, floor, firer, target)


def look_out(clerk: Clerk) -> None:
    """Brings up to date who has been made out in the dark, and whether blundering is over."""
    state, options = clerk.state, clerk.book.options

    def is_seen(ship: Unit) -> bool:
        return any(sees(state, clerk.floor, foe.tag, ship.tag) for foe in state.foes(ship))

    for ship in state.afloat() if "night" in options else ():
        if ship.tag in clerk.out_of_view and not ship.flashed:
            continue
        was, ship.seen = ship.seen, ship.flashed or (ship.tag in clerk.floor and is_seen(ship))
        if ship.seen and not was and ship.cover is None:
            clerk.tell_all(f"Marker {ship.tag} is {ship.name}.")
    if "blundering" in options and not state.sighted and any(map(is_seen, state.afloat())):
        state.sighted = True
        clerk.tell_all("The fleets have sighted each other, and may steer as they please.")


def place_of(state: Engagement, floor: Floor, tag: int) -> Point | None:
    placed = state.placed(floor, tag)
    return centre_of(*placed) if placed else None
