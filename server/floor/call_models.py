"""The JSON of torpedo calls and of ships' wakes, as /api/log sends it."""

from typing import Literal

from server.web.models import ApiModel, Point
from tabletop import Units
from tabletop.geometry.interceptions import Verdict
from vision import tracking

Answer = Literal["accepted", "dismissed"]


class Sketch(ApiModel):
    """The shapes to draw over a call's picture."""

    bounds: tuple[float, float, float, float]
    """West, south, east and north edges of the picture."""
    hull: list[Point]
    """The hull's outline at first contact, or at the closest approach."""
    hull_at_rest: list[Point]
    dowel: tuple[Point, Point]
    """The torpedo's tail and tip, at rest."""
    path: list[Point]
    """The path of the mast or the tip, whichever moved."""
    place: Point
    """The tip's place at first contact, or at the closest approach."""


class Call(ApiModel):
    id: int
    verdict: Verdict
    torpedo: int | None
    """Its dowel's tag, if it has one."""
    ship: int
    torpedo_name: str
    ship_name: str
    mover: Literal["torpedo", "ship"]
    inferred: bool
    """The path was not seen."""
    margin: float
    """The least gap, or minus the deepest that the tip got inside the hull."""
    sigma: float
    doubt: tracking.Doubt | None
    sketch: Sketch
    made_at: float
    """Unix time, by the server's clock."""
    answer: Answer | None = None
    """A hit or a close call with none is an alert."""


class Wake(ApiModel):
    tag: int
    path: list[Point]
    length: float
    inferred: bool
    legal: bool


class LogJson(ApiModel):
    edition: str
    game: str | None
    """A name for the open game, within which the calls are numbered."""
    units: Units
    now: float
    """Unix time, by the server's clock."""
    calls: list[Call]
    """Every alert and the latest other calls, oldest first."""
    wakes: list[Wake]
    """Each ship's latest moves, oldest first."""
    trouble: str | None
    """Why the camera's moves are not being checked for hits."""
