"""Checks moves, and that ships keep in column (J1, J12)."""

import math

import shapely

from rules.jutland.state import Clerk, FleetAction, Warship
from rules.toolkit.geometry import grounds, towards, wake_of
from rules.toolkit.moves import SLACK_IN, SLACK_RAD
from tabletop.geometry.poses import wrap

_OUT_OF_LINE, _ASTERN, _KEPT_POINTS = 1.5, 120, 200


def leader_of(state: FleetAction, ship: Warship) -> Warship | None:
    return next((each for each in state.ahead_of(ship) if not each.jammed), None)


def check(clerk: Clerk, ship: Warship) -> None:
    book, passage, go = clerk.book, ship.passage, clerk.state.present_go
    assert passage
    turned_rad = abs(wrap(passage.end.heading_rad - passage.start.heading_rad))
    clerk.step(
        "measurement",
        "J1",
        f"{book.length(passage.length_in)} this turn, turning {math.degrees(turned_rad):.0f}°",
        passage.length_in,
    )
    if not go or (go.side, go.phase) != (ship.side, "move"):
        clerk.warn(f"It is not {ship.side}'s move.")
    if passage.length_in > ship.speed * book.scale + SLACK_IN:
        clerk.warn(
            f"She has steamed {book.length(passage.length_in)}, and may steam "
            f"{book.length(ship.speed * book.scale)}."
        )
    if ship.jammed and turned_rad > SLACK_RAD:
        clerk.warn("Her steering is jammed, so she must go straight ahead.")
    elif turned_rad > math.pi / 2 + SLACK_RAD:
        clerk.warn("She may turn at most 90° in a move.")
    for name, ground in grounds(book, "land", "shallows"):
        if wake_of(passage.points_in).intersects(ground):
            clerk.collide(ship, name, f"She cannot enter {name}.")


def check_columns(clerk: Clerk, side: str) -> None:
    """Warns of ships out of line once a side has moved, so that they may be moved in any order."""
    ships = [ship for ship in clerk.state.afloat() if ship.side == side]
    for ship in ships:
        if passage := ship.passage:
            astern = (towards(passage.points_in[0], passage.start.heading_rad, -_ASTERN),)
            ship.wake_in = ((ship.wake_in or astern) + passage.points_in)[-_KEPT_POINTS:]
    for ship in ships:
        leader = leader_of(clerk.state, ship)
        if leader and leader.wake_in and ship.passage and not ship.jammed:
            off_in = wake_of(leader.wake_in).distance(shapely.Point(ship.passage.points_in[-1]))
            if not clerk.book.within(off_in, _OUT_OF_LINE):
                clerk.open("note", "J12", f"{ship.name} is out of line.")
                clerk.warn(
                    f"She lies {clerk.book.length(off_in)} from the wake of {leader.name}, which she must "
                    "follow."
                )
    for ship in ships:
        ship.jammed = max(ship.jammed - 1, 0)
