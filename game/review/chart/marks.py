"""Defines a drawing as a list of marks, in points from the page's top left, for any format to print."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from tabletop.files.typesetting import Align, Face, is_bundled, text_width

Dot = tuple[float, float]
Box = tuple[float, float, float, float]
"""The left, top, right and bottom edges."""

PAPER, SEA, LAND, SHOAL = "#faf6ea", "#fdfcf5", "#eadcb4", "#e3eef0"
INK, FAINT, HAIR = "#1d2430", "#6a6f72", "#cfd8d6"
LIVERIES = ("#173f7a", "#b3261e", "#1f6340", "#5e3a8c")


@dataclass(frozen=True)
class Line:
    points: Sequence[Dot]
    colour: str | None = INK
    width: float = 0.5
    dashes: tuple[float, ...] = ()
    fill: str | None = None
    closed: bool = False


@dataclass(frozen=True)
class Words:
    at: Dot
    """A point on the baseline."""
    text: str
    size: float
    face: Face = "Regular"
    colour: str = INK
    align: Align = "left"
    spacing: float = 0.0
    halo: str | None = None

    @property
    def gap(self) -> float:
        """The space to add between letters. A script whose letters join or reorder cannot have any."""
        return self.spacing if self.spacing and is_bundled(self.text, self.face) else 0.0

    @property
    def width(self) -> float:
        return text_width(self.text, self.size, self.face) + self.gap * (len(self.text) - 1)

    @property
    def box(self) -> Box:
        width = self.width
        left = self.at[0] - width * {"left": 0, "centre": 0.5, "right": 1}[self.align]
        return left, self.at[1] - self.size * 0.78, left + width, self.at[1] + self.size * 0.22


@dataclass
class Drawing:
    title: str
    width: float
    height: float
    marks: list[Line | Words] = field(default_factory=list)


def corners(box: Box) -> list[Dot]:
    left, top, right, bottom = box
    return [(left, top), (right, top), (right, bottom), (left, bottom)]


def polygon(centre: Dot, radius: float, sides: int = 24, turn_rad: float = 0.0) -> list[Dot]:
    """Returns the corners of a regular polygon, with one at the top unless it is turned."""
    return [towards(centre, turn_rad + step * math.tau / sides, radius) for step in range(sides)]


def towards(start: Dot, bearing_rad: float, length: float) -> Dot:
    return start[0] + length * math.sin(bearing_rad), start[1] - length * math.cos(bearing_rad)


def placed(shape: Sequence[Dot], at: Dot, heading_rad: float = 0.0, scale: float = 1.0) -> list[Dot]:
    """Returns a shape's points on the page, given their offsets to starboard and ahead."""
    sin, cos = math.sin(heading_rad) * scale, math.cos(heading_rad) * scale
    return [(at[0] + x * cos + y * sin, at[1] + x * sin - y * cos) for x, y in shape]
