"""Checks a move (O3, O4, O10), and lays smoke and meets mines on the way."""

import math

import shapely

from rules.errors import RefusalError
from rules.one_hour import hits, pools
from rules.one_hour.actions import LaySmoke, Mines
from rules.one_hour.state import Clerk, Engagement, Unit
from rules.toolkit import first_of
from rules.toolkit.battle import Passage
from rules.toolkit.geometry import base_of, bearing, grounds, wake_of
from rules.toolkit.moves import SLACK_IN, SLACK_RAD
from tabletop.geometry.poses import wrap

LEAST_MOVE = 2
_CIRCLING = (3, 6)


def check(clerk: Clerk, tag: int, passage: Passage) -> None:
    """Warns of a move's faults. `tag` is the ship's own, or that of a marker which moves as she does."""
    state, book, ship = clerk.state, clerk.book, clerk.state.unit_at(tag)
    wake, go = wake_of(passage.points_in), state.present_go
    in_fog_in = wake.intersection(shapely.union_all([fog for _, fog in grounds(book, "fog")])).length
    used_in, most_in = passage.length_in + in_fog_in, state.speed(ship) * book.scale
    fog = f", with the {book.length(in_fog_in)} in fog counted twice" * (in_fog_in > 0)
    clerk.step("measurement", "O3", f"Her move comes to {book.length(used_in)}{fog}", used_in)
    if go and go.side != ship.side:
        clerk.warn(f"It is not {ship.side}'s go.")
    if used_in > most_in + SLACK_IN:
        clerk.warn(f"She has used {book.length(used_in)}, and may move {book.length(most_in)}.")
    elif used_in < (least_in := least_move_in(state, ship)) - SLACK_IN:
        clerk.warn(f"She must move at least {book.length(least_in)}.")
    if fault := _wrong_pivot(ship, passage):
        clerk.warn(fault)
    _check_ground(clerk, tag, ship, passage)
    if "blundering" in book.options and not state.sighted:
        _check_circling(clerk, passage)
    if "smoke" in ship.used:
        ship.smoke_in = passage.points_in
    crossed = any(wake.intersects(field) for _, field in grounds(book, "minefield"))
    if crossed and tag in (ship.tag, ship.cover) and "mines" not in ship.used and not ship.ashore:
        ship.mined = True
        clerk.tell_referee(f"{ship.name} has run into a minefield.")


def least_move_in(state: Engagement, ship: Unit) -> float:
    return 0 if ship.submerged or ship.ashore else min(LEAST_MOVE, state.speed(ship)) * state.book.scale


def _wrong_pivot(ship: Unit, passage: Passage) -> str | None:
    start, end, run_in = (
        passage.start.heading_rad,
        passage.end.heading_rad,
        math.dist(passage.points_in[0], passage.points_in[-1]),
    )
    course = bearing(passage.points_in[0], passage.points_in[-1]) if run_in > SLACK_IN else start
    slack_rad = SLACK_RAD + math.atan2(SLACK_IN, max(run_in, 1))
    before, after = abs(wrap(course - start)), abs(wrap(end - course))
    return first_of(
        (ship.row["pivot"] == "none" and abs(wrap(end - start)) > SLACK_RAD, "It cannot pivot."),
        (
            ship.row["pivot"] == "end" and before > slack_rad,
            "She must go straight ahead, and pivot only at the end.",
        ),
        (max(before, after) > math.pi / 2 + slack_rad and ship.kind != "troops", "A pivot is at most 90°."),
    )


def _check_ground(clerk: Clerk, tag: int, ship: Unit, passage: Passage) -> None:
    book, wake, base = clerk.book, wake_of(passage.points_in), base_of(clerk.book.pieces[tag], passage.end)
    shallow = ship.row["size"] == "small" and "closed_shallows" not in book.options
    for name, ground in grounds(book, "land", "river", *(() if shallow else ("shallows",))):
        if not ship.ashore and (wake.intersects(ground) or base.buffer(-0.05).intersects(ground)):
            clerk.collide(ship, name, f"She cannot enter {name}.")
    for other in clerk.state.afloat():
        if other is ship or other.submerged or ship.submerged or other.tag not in clerk.floor:
            continue
        theirs = base_of(other.piece, clerk.floor[other.tag])
        if base.buffer(-0.05).intersects(theirs):
            clerk.collide(ship, other.name, f"Her base overlaps that of {other.name}.")
        elif "ships_block" in book.options and wake.intersects(theirs):
            clerk.collide(ship, other.name, f"She cannot pass through {other.name}.")


def _check_circling(clerk: Clerk, passage: Passage) -> None:
    book, islands = clerk.book, [land for _, land in grounds(clerk.book, "land")]
    if not islands:
        return
    size_in = book.scenario.size_in
    middle = shapely.Point(size_in[0] / 2, size_in[1] / 2) if size_in else shapely.union_all(islands).centroid
    island = min(islands, key=middle.distance)
    was_in, now_in = (island.distance(shapely.Point(passage.points_in[end])) for end in (0, -1))
    least_in, most_in = (limit * book.scale for limit in _CIRCLING)
    if now_in < least_in - SLACK_IN or now_in > max(most_in + SLACK_IN, was_in - SLACK_IN):
        clerk.warn(
            f"Until the enemy is sighted she must close the island, and circle it {book.length(least_in)} to "
            f"{book.length(most_in)} off."
        )


def why_no_smoke(state: Engagement, ship: Unit) -> str | None:
    go = state.present_go
    return first_of(
        (go is None or go.side != ship.side, f"It is not {ship.side}'s go."),
        (
            ship.submerged or ship.ashore or not state.speed(ship),
            "Only a ship under way on the surface lays smoke.",
        ),
        (ship.used & {"smoke", "guns", "torpedoes"}, "Smoke is declared once, when she moves."),
    )


def lay_smoke(clerk: Clerk, action: LaySmoke) -> None:
    ship = clerk.state.fighter(action.ship, action.side)
    if "smoke" not in clerk.book.options:
        raise RefusalError("This game has no smoke screens.")
    clerk.declare("smoke", "O18", f"{clerk.state.called(ship.tag)} lays smoke.")
    clerk.forbid(why_no_smoke(clerk.state, ship), force=action.force)
    ship.used, ship.smoke_in = ship.used | {"smoke"}, ship.passage.points_in if ship.passage else ()


def mines(clerk: Clerk, action: Mines) -> None:
    ship = clerk.state.fighter(action.ship, action.side)
    clerk.open("mines", "O19")
    clerk.forbid(None if ship.mined else "She has not crossed a minefield.", force=action.force)
    ship.mined, ship.used = False, ship.used | {"mines"}
    scored = hits.score(
        clerk,
        pools.plain(clerk.book, "mines"),
        "O19",
        f"mines/{ship.tag}",
        f"Mines, at {ship.name}",
        ship.side if ship.cover is None else None,
    )
    # A marker that came to no harm might as well have been a dummy.
    if scored or ship.cover is None:
        clerk.report("Mines!")
        hits.strike(clerk, ship, scored, "mines")
    else:
        clerk.open("note", "O19", text := f"{ship.name} passes through the mines unharmed.")
        clerk.tell_side(ship.side, text)
