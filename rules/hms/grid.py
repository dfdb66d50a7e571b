"""Reads squares, facings and the order of moving from the floor (H1, H2, HR1)."""

import math
from functools import cache

from rules.floor import Floor, MeasuredPose
from rules.hms.state import Clerk, SeaFight, Vessel
from rules.toolkit import Book, Sight
from rules.toolkit.geometry import bearing, centre_of
from tabletop.geometry.poses import wrap
from tabletop.wording import listed

POINTS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")
STEPS = ((0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1))
EIGHTH_RAD = math.pi / 4
_LINE_DOUBT, _FACING_DOUBT_RAD = 0.08, math.radians(5)
_MOST_TIES = 6

Square = tuple[int, int]


def square_in(book: Book) -> float:
    return book.options.get("square_size", 1.0)


def square_of(book: Book, ship: Vessel, fix: MeasuredPose) -> Square:
    x_in, y_in = centre_of(ship.piece, fix)
    return math.floor(x_in / square_in(book) + 1e-9), math.floor(y_in / square_in(book) + 1e-9)


def middle_of(book: Book, square: Square) -> tuple[float, float]:
    return (square[0] + 0.5) * square_in(book), (square[1] + 0.5) * square_in(book)


def facing(fix: MeasuredPose) -> int:
    return round(fix.heading_rad / EIGHTH_RAD) % 8


def points_between(one: int, other: int) -> int:
    return min((one - other) % 8, (other - one) % 8)


def doubt(book: Book, ship: Vessel, fix: MeasuredPose) -> str | None:
    """Returns a warning if her square or her facing might be read either way."""
    size_in = square_in(book)
    from_line_in = min(
        size_in / 2 - abs(along_in % size_in - size_in / 2) for along_in in centre_of(ship.piece, fix)
    )
    if from_line_in < max(2 * fix.sigma_in, _LINE_DOUBT * size_in):
        return f"{ship.name} lies on the line between two squares. Centre her in one."
    if abs(wrap(fix.heading_rad - facing(fix) * EIGHTH_RAD)) > EIGHTH_RAD / 2 - max(
        2 * fix.heading_sigma_rad, _FACING_DOUBT_RAD
    ):
        return f"{ship.name} faces between two points. Point her at a side or a corner of her square."
    return None


def sight(state: SeaFight, floor: Floor, firer: int, target: int) -> Sight | None:
    """Measures between two squares' centres, off the facing. The range is a count of squares, as a length."""
    if not {firer, target} <= floor.keys() & state.ships.keys():
        return None
    own, other = (square_of(state.book, state.ships[tag], floor[tag]) for tag in (firer, target))
    squares = (
        math.dist(own, other)
        if "euclidean" in state.book.options
        else max(abs(own[0] - other[0]), abs(own[1] - other[1]))
    )
    off_rad = wrap(bearing(own, other) - facing(floor[firer]) * EIGHTH_RAD) if own != other else math.pi / 2
    return Sight(squares * square_in(state.book), off_rad)


def squares(book: Book, line: Sight) -> float:
    return round(line.range_in / square_in(book), 6)


@cache
def reachable(start: int, most_squares: int, most_turns: int) -> frozenset[tuple[int, int, int]]:
    """Returns each offset east and north, with its facing, at which some steps and turns can end."""
    found = {(0, 0, start)}
    if most_squares:
        east, north = STEPS[start]
        found |= {(x + east, y + north, end) for x, y, end in reachable(start, most_squares - 1, most_turns)}
    for hand in (-1, 1) if most_turns else ():
        found |= reachable((start + hand) % 8, most_squares, most_turns - 1)
    return frozenset(found)


def windward_order(clerk: Clerk) -> tuple[int, ...]:
    """Returns the order of moving. Ships that the floor does not show come last, as they are listed."""
    state, (east, north) = clerk.state, STEPS[clerk.state.wind]
    ranks: dict[tuple[int, int, bool], list[Vessel]] = {}
    for ship in (ship for ship in state.afloat() if ship.tag in clerk.floor):
        x, y = square_of(clerk.book, ship, clerk.floor[ship.tag])
        ranks.setdefault((-x * east - y * north, ship.size, ship.grades["sailing"] != "good"), []).append(
            ship
        )
    if hidden := [ship.name for ship in state.afloat() if ship.tag in clerk.out_of_view]:
        clerk.warn(f"The camera cannot see {listed(hidden)}. Judge by eye where they come in the order.")
    placed = [ship.tag for _, level in sorted(ranks.items()) for ship in _diced(clerk, level, 1)]
    return (*placed, *(ship.tag for ship in state.afloat() if ship.tag not in clerk.floor))


def _diced(clerk: Clerk, level: list[Vessel], attempt: int) -> list[Vessel]:
    if len(level) < 2 or attempt > _MOST_TIES:
        return level
    rolls = [
        clerk.roll("HR9", f"tie/{ship.tag}/{attempt}", f"{ship.name}, to break a tie", 6) for ship in level
    ]
    ties = (
        [ship for ship, roll in zip(level, rolls, strict=True) if roll == face] for face in range(6, 0, -1)
    )
    return [ship for tie in ties for ship in _diced(clerk, tie, attempt + 1)]
