"""Draws what surrounds the sea: the title, the graduated border, the scale and the key."""

import datetime
import itertools
import math
from collections.abc import Callable, Iterator, Sequence

from game.review.chart import symbols
from game.review.chart.marks import FAINT, HAIR, INK, PAPER, Box, Dot, Line, Words, corners
from game.review.models import Review
from tabletop import Units
from tabletop.files.typesetting import shortened, text_width
from tabletop.wording import counted

Marks = list[Line | Words]
_IMPERIAL_IN = (1, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 6000)
_METRIC_IN = tuple(cm / 2.54 for cm in (2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 10000))
_BAND = 3.2
KEY_ROW = 11.0


def round_length_in(least_in: float, units: Units) -> float:
    steps = _METRIC_IN if units.is_metric else _IMPERIAL_IN
    return next((step for step in steps if step >= least_in), steps[-1])


def title(review: Review, frame: Box) -> Marks:
    middle, room = (frame[0] + frame[2]) / 2, frame[2] - frame[0]
    name = review.name.upper()
    size = max(min(19.0, 19 * room / (text_width(name, 19) + 2.4 * len(name))), 9)
    facts = [day_of(review.created_s), counted(review.turns, "turn") * bool(review.turns)]
    if review.outcome:
        facts.append(f"{review.outcome.winner} victorious" if review.outcome.winner else "Indecisive")
    words = shortened("  ·  ".join(filter(None, facts)), 9, room, "Italic")
    return [
        Words(
            (middle, frame[1] - 27),
            shortened(name, size, room - len(name)),
            size,
            align="centre",
            spacing=2.4 * (size > 9) * size / 19,
        ),
        Words((middle, frame[1] - 12), words, 9, "Italic", FAINT, "centre"),
    ]


def day_of(time_s: float) -> str:
    """Returns a date in words, or nothing if it comes from a Pi that believed it was 1970."""
    try:
        day = datetime.date.fromtimestamp(time_s)
    except (OSError, OverflowError, ValueError):
        return ""
    return f"{day.day} {day:%B %Y}" if day.year > 2000 else ""


def graticule(frame: Box, origin: Dot, step: float) -> tuple[Marks, Marks]:
    """Returns the grid that goes under everything, and the chequered border that goes over it."""
    lines: Marks = []
    outer = frame[0] - _BAND, frame[1] - _BAND, frame[2] + _BAND, frame[3] + _BAND
    border: Marks = [Line(corners(outer), INK, 1.1, closed=True), Line(corners(frame), INK, 0.4, closed=True)]
    for axis in (0, 1):
        low, high = frame[axis], frame[axis + 2]
        numbers = range(
            math.floor((low - origin[axis]) / step * 2), math.ceil((high - origin[axis]) / step * 2)
        )
        for number in numbers:
            start, end = (
                min(max(origin[axis] + each * step / 2, low), high) for each in (number, number + 1)
            )
            if number % 2:
                continue
            if low < start:
                ends = (
                    [(start, frame[1]), (start, frame[3])]
                    if axis == 0
                    else [(frame[0], start), (frame[2], start)]
                )
                lines.append(Line(ends, HAIR, 0.25))
            for near, far in ((outer[1 - axis], frame[1 - axis]), (frame[3 - axis], outer[3 - axis])):
                band = (start, near, end, far) if axis == 0 else (near, start, far, end)
                border.append(Line(corners(band), None, fill=INK, closed=True))
    return lines, border


def scale_bar(right: Dot, step_in: float, points_per_in: float, units: Units) -> Marks:
    step = step_in * points_per_in
    steps = max(1, min(4, int(150 / step)))
    left, y = right[0] - steps * step, right[1]
    unit_in, name = (12.0, "feet") if step_in >= 12 else (1.0, "inches")
    if units.is_metric:
        unit_in, name = (100 / 2.54, "metres") if step_in * 2.54 > 49 else (1 / 2.54, "centimetres")
    marks: Marks = [
        Words((left + steps * step / 2, y + 12), f"Scale of {name}", 6.5, "Italic", align="centre")
    ]
    for number in range(steps + 1):
        x = left + number * step
        marks.append(Words((x, y - 3), f"{number * step_in / unit_in:.4g}", 6.5, align="centre"))
        if number < steps:
            marks.append(
                Line(
                    corners((x, y, x + step, y + 3)), INK, 0.4, fill=PAPER if number % 2 else INK, closed=True
                )
            )
    return marks


def key(review: Review, used: Sequence[str], room: Box, rows: int = 3) -> Marks:
    """Returns a key to the signs that the chart uses, in columns."""
    marks: Marks = []
    entries, left = list(_key_entries(review, used)), room[0]
    for column in (entries[start : start + rows] for start in range(0, len(entries), rows)):
        width = 31 + max(text_width(words, 7, "Italic") for words, _ in column) + 14
        if left + width - 14 > room[2]:
            break
        for row, (words, sign) in enumerate(column):
            y = room[1] + row * KEY_ROW
            marks += [*sign((left, y), (left + 25, y)), Words((left + 31, y + 2.4), words, 7, "Italic")]
        left += width
    return marks


def _key_entries(
    review: Review, used: Sequence[str]
) -> Iterator[tuple[str, Callable[[Dot, Dot], Sequence[Line]]]]:
    def middle(a: Dot, b: Dot) -> Dot:
        return (a[0] + b[0]) / 2, a[1]

    def side_sign(livery: int) -> Callable[[Dot, Dot], Sequence[Line]]:
        return lambda a, b: [symbols.track([a, b], "seen", livery), symbols.tick(middle(a, b), livery)]

    for livery, side in enumerate(itertools.islice(review.sides, 4)):
        yield shortened(side, 7, 70, "Italic"), side_sign(livery)
    signs: dict[str, tuple[str, Callable[[Dot, Dot], Sequence[Line]]]] = {
        "tick": ("Where a turn ended", lambda a, b: [symbols.tick(middle(a, b), symbols.NO_SIDE)]),
        "inferred": ("Track inferred", lambda a, b: [symbols.track([a, b], "inferred", symbols.NO_SIDE)]),
        "submerged": ("Submerged", lambda a, b: [symbols.track([a, b], "submerged", symbols.NO_SIDE)]),
        "wreck": ("Sunk", lambda a, b: symbols.wreck(middle(a, b), symbols.NO_SIDE)[1:]),
        "gunfire": ("Gunfire that hit", lambda a, b: symbols.gunfire(a, (b[0] + 5, b[1]), symbols.NO_SIDE)),
        "torpedo": (
            "Torpedo, and its hit",
            lambda a, b: symbols.torpedo([a, (b[0] - 3, b[1])], symbols.NO_SIDE, hit=True),
        ),
        "hit": (
            "Salvo that hit",
            lambda a, b: symbols.salvo([a, (b[0] - 3, b[1])], symbols.NO_SIDE, hit=True),
        ),
        "miss": ("Salvo that missed", lambda a, b: symbols.salvo([a, b], symbols.NO_SIDE, hit=False)),
        "bold torpedo": (
            "Torpedo",
            lambda a, b: symbols.torpedo([a, b], symbols.NO_SIDE, hit=False, bold=True),
        ),
        "charges": ("Depth charges", lambda a, b: symbols.depth_charges(middle(a, b), symbols.NO_SIDE)),
    }
    yield from (sign for name, sign in signs.items() if name in used)
