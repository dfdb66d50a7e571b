"""Resolves sailing rolls, and checks the move that follows (H4 to H7)."""

from rules.errors import MeasurementNeededError
from rules.floor import Floor, MeasuredPose
from rules.hms import damage, grid
from rules.hms.actions import Sail, Wind
from rules.hms.state import Clerk, SeaFight, Vessel, effects_of
from rules.toolkit import first_of
from rules.toolkit.geometry import grounds, wake_of
from tabletop.wording import counted, listed


def off_wind(state: SeaFight, fix: MeasuredPose) -> int:
    """Returns the degrees from her bow to where the wind comes from."""
    return 45 * grid.points_between(grid.facing(fix), state.wind)


def allowances(state: SeaFight, ship: Vessel, *, in_irons: bool) -> list[tuple[int, int]]:
    """Returns the squares and turns that she may choose among, the best row first."""
    if ship.dead_in_water or ship.struck:
        return []
    if in_irons:
        return [(0, 1)] if ship.sixes else []
    grade = ship.grades["sailing"]
    rows = [
        (row[f"{grade}_squares"], row[f"{grade}_turns"])
        for row in state.book.tables["sailing"]
        if row["from"] <= ship.sixes
    ]
    kept = [
        row
        for row in dict.fromkeys(rows)
        if not any(other != row and other[0] >= row[0] and other[1] >= row[1] for other in rows)
    ]
    return kept[::-1]


def in_words(choices: list[tuple[int, int]]) -> str:
    return (
        listed(
            [f"{counted(squares, 'square')} and {counted(turns, 'turn')}" for squares, turns in choices], "or"
        )
        or "no move"
    )


def why_no_roll(state: SeaFight, ship: Vessel, dice: int) -> str | None:
    return first_of(
        (state.phase != "move_and_fire", "The time for sailing is past."),
        (ship.passage or "sail" in ship.duties, "Sails are set and rolled for once, before she moves."),
        (dice and ship.dead_in_water, "She is dead in the water."),
        (dice and ship.sail_damage, "With her sails damaged, she has only her base move."),
    ) or (state.why_busy(ship, "sail") if dice else None)


def sail(clerk: Clerk, action: Sail) -> None:
    state, fix = clerk.state, clerk.floor.get(action.ship)
    ship = state.fighter(action.ship, action.side)
    clerk.open("sail", "H4")
    clerk.forbid(why_no_roll(state, ship, action.dice), force=action.force)
    ship.full_sails = action.full_sails
    if not action.dice:
        clerk.report(f"{ship.name} is under {'full' if ship.full_sails else 'fighting'} sails.")
        return
    angle = off_wind(state, fix) if fix and action.off_wind is None else action.off_wind
    if angle is None:
        raise MeasurementNeededError(
            "The floor does not show her. The referee must give her angle to the wind."
        )
    clerk.step("note", "H5", f"She lies {angle}° to the wind")
    rolls = clerk.throw("H3", "sail", f"{ship.name}'s sailing", action.dice, side=ship.side)
    ship.sixes, ship.duties = rolls.count(6), ship.duties | {"sail"}
    for holds, reason, change in (
        (angle == 45, "Close to the wind", -1),
        (angle == 135, "Wind on the quarter", 1),
        (ship.full_sails, "Full sails", 1),
    ):
        if holds and 6 in rolls:
            clerk.step("modifier", "H5", f"{reason}: {change:+}", change)
            ship.sixes += change
    irons = " in irons," * (angle == 0)
    clerk.report(
        f"{ship.name},{irons} with {counted(ship.sixes, 'six', 'sixes')}, has "
        f"{in_words(allowances(state, ship, in_irons=not angle))}."
    )
    damage.suffer(
        clerk,
        ship,
        effects_of(clerk, "sailing_ones", "H7", ship.grades["sailing"], rolls.count(1), "Ones"),
        "sail",
    )


def check(clerk: Clerk, ship: Vessel) -> None:
    state, book, passage = clerk.state, clerk.book, ship.passage
    assert passage
    (x, y), there = (grid.square_of(book, ship, fix) for fix in (passage.start, passage.end))
    start, end, in_irons = (
        grid.facing(passage.start),
        grid.facing(passage.end),
        not off_wind(state, passage.start),
    )
    made, choices = (there[0] - x, there[1] - y, end), allowances(state, ship, in_irons=in_irons)
    clerk.step("note", "H1", f"From square {x}, {y} to {there[0]}, {there[1]}, facing {grid.POINTS[end]}")
    if not any(made in grid.reachable(start, *choice) for choice in [(0, 0), *choices]):
        clerk.warn(f"She cannot get there{' from irons' * in_irons}: she has {in_words(choices)}.")
    elif (
        made[:2] != (0, 0)
        and grid.points_between(start, end) >= 2
        and (*made[:2], start) in grid.reachable(start, 6, 0)
    ):
        clerk.step("note", "H6", "Turning 90° after moving is discouraged")
    if unsure := grid.doubt(book, ship, passage.end):
        clerk.warn(unsure)
    earlier = state.order[: state.order.index(ship.tag)] if ship.tag in state.order else ()
    if waiting := [
        other.name for other in state.afloat() if other.tag in earlier and can_move(state, clerk.floor, other)
    ]:
        clerk.step("note", "H2", f"To windward, and yet to move: {listed(waiting)}")
    for name, ground in grounds(book, "land", "shallows"):
        if wake_of(passage.points_in).intersects(ground):
            clerk.collide(ship, name, f"She cannot enter {name}.")
    for other in (other for other in state.afloat() if other is not ship and other.tag in clerk.floor):
        before, after = (
            grid.sight(state, {**clerk.floor, ship.tag: fix}, other.tag, ship.tag)
            for fix in (passage.start, passage.end)
        )
        if not before or not after or not after.range_in:
            clerk.collide(ship, other.name, f"{other.name} is in that square.")
        elif (
            ship.breaking_off
            and other.side != ship.side
            and after.range_in < before.range_in
            and damage.reaches(book, other, after)
        ):
            clerk.warn(f"She is breaking off, and may not close with {other.name}.")


def can_move(state: SeaFight, floor: Floor, ship: Vessel) -> bool:
    in_irons = ship.tag in floor and not off_wind(state, floor[ship.tag])
    return ship.afloat and not ship.passage and bool(allowances(state, ship, in_irons=in_irons))


def shift_wind(clerk: Clerk, action: Wind) -> None:
    clerk.state.wind = action.point
    clerk.declare("wind", "H2", f"The wind is from the {grid.POINTS[action.point]}.")
