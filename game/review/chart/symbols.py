"""Draws the chart's conventional signs. Sides differ in shape and filling as well as colour."""

import math
from dataclasses import replace

from game.review.chart.marks import FAINT, INK, LIVERIES, SEA, Dot, Line, Words, placed, polygon, towards

NO_SIDE = -4
"""The livery of a ship with no side: grey, with the first side's shapes."""
DASHES = {"seen": (), "inferred": (3.0, 1.8), "submerged": (0.1, 2.0)}
_FLASH = "#e08a00"
_HULL = ((0, 6.5), (1.9, 2.5), (1.9, -5), (-1.9, -5), (-1.9, 2.5))
_WRECK = ((-4.2, 0), (3.4, 6.6), (3.6, 3.4), (0.6, 0))


def colour_of(livery: int) -> str:
    return LIVERIES[livery % len(LIVERIES)] if livery >= 0 else FAINT


def _filling(livery: int) -> str:
    return SEA if livery % 2 else colour_of(livery)


def track(points: list[Dot], way: str, livery: int) -> Line:
    return Line(points, colour_of(livery), 1.1 if way == "submerged" else 0.8, DASHES[way])


def tick(at: Dot, livery: int) -> Line:
    sides, radius, turn_rad = ((12, 1.25, 0), (4, 1.8, 0), (3, 1.9, 0), (4, 1.7, math.pi / 4))[livery % 4]
    return Line(
        polygon(at, radius, sides, turn_rad), colour_of(livery), 0.5, fill=_filling(livery), closed=True
    )


def hull(at: Dot, heading_rad: float, livery: int) -> Line:
    return outline(placed(_HULL, at, heading_rad), livery)


def outline(points: list[Dot], livery: int) -> Line:
    return Line(points, colour_of(livery), 0.7, fill=_filling(livery), closed=True)


def faded(line: Line) -> Line:
    return replace(line, colour=line.colour and _paled(line.colour), fill=line.fill and _paled(line.fill))


def arrow(at: Dot, heading_rad: float, colour: str, size: float = 1.0) -> Line:
    head = ((0, 0), (1.7, -5), (0, -3.9), (-1.7, -5))
    return Line(placed(head, at, heading_rad, size), None, fill=colour, closed=True)


def wreck(at: Dot, livery: int) -> list[Line]:
    """Returns the sign for a wreck, which is a bow standing out of the water."""
    colour, water = colour_of(livery), (at[0], at[1] + 2)
    return [
        Line(polygon(at, 6), None, fill=SEA, closed=True),
        Line(placed(_WRECK, water), colour, 0.7, fill=_filling(livery), closed=True),
        Line(placed(((-1.2, 2.6), (-3.4, 5.4)), water), colour, 0.9),
        Line(placed(((-6, 0), (6, 0)), water), colour, 0.8),
    ]


def gunfire(start: Dot, end: Dot, livery: int) -> list[Line]:
    bearing_rad, colour = math.atan2(end[0] - start[0], start[1] - end[1]), _paled(colour_of(livery))
    tip = towards(end, bearing_rad, -min(5, math.dist(start, end) / 3))
    return [Line([start, tip], colour, 0.35), arrow(tip, bearing_rad, colour, 0.75)]


def salvo(points: list[Dot], livery: int, *, hit: bool) -> list[Line]:
    fall = (
        burst(points[-1], _FLASH, 2) if hit else Line(polygon(points[-1], 3), INK, 0.7, fill=SEA, closed=True)
    )
    return [Line(points, colour_of(livery), 0.8, (5, 2)), fall]


def torpedo(points: list[Dot], livery: int, *, hit: bool, bold: bool = False) -> list[Line]:
    colour = colour_of(livery) if hit or bold else _paled(colour_of(livery))
    wake = Line(points, colour, 0.8 if bold else 0.45, (3.5, 1.2, 0.3, 1.2))
    return [wake, burst(points[-1], _FLASH if bold else colour, 1 + bold)] if hit else [wake]


def burst(at: Dot, colour: str, size: float = 1.0) -> Line:
    points = [towards(at, step * math.pi / 8, size * (1.3 if step % 2 else 3.6)) for step in range(16)]
    return Line(points, None, fill=colour, closed=True)


def depth_charges(at: Dot, livery: int) -> list[Line]:
    return [Line(polygon(at, radius), colour_of(livery), 0.45, closed=True) for radius in (1.3, 3)]


def compass(at: Dot, radius: float) -> list[Line | Words]:
    marks: list[Line | Words] = [
        Line(polygon(at, radius, 72), INK, 0.5, fill=SEA, closed=True),
        Line(polygon(at, radius * 0.84, 72), INK, 0.25, closed=True),
    ]
    for step in range(72):
        inner = radius * (0.84 if step % 9 == 0 else 0.92)
        marks.append(Line([towards(at, step * math.tau / 72, each) for each in (inner, radius)], INK, 0.25))
    for step in (1, 3, 5, 7, 0, 2, 4, 6):
        reach, half = (
            (radius * 0.56, radius * 0.09)
            if step % 2
            else (radius * (1.2 if step == 0 else 0.84), radius * 0.13)
        )
        for hand, fill in ((1, INK), (-1, SEA)):
            blade = placed(((0, 0), (hand * half, half), (0, reach)), at, step * math.pi / 4)
            marks.append(Line(blade, INK, 0.3, fill=fill, closed=True))
    return [*marks, Words((at[0], at[1] - radius * 1.2 - 2.5), "N", 8, "Bold", align="centre")]


def _paled(colour: str) -> str:
    """Mixed with the sea, since not every printer honours transparency."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(SEA[1:]), strict=True)
    return "#" + bytes(round(own * 0.42 + sea * 0.58) for own, sea in pairs).hex()
