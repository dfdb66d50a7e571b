"""Defines a torpedo call, which is the judge's verdict on a tip and a hull, with the shapes that show it."""

from typing import Literal

from rules.model import Name, Point, RulesModel, Tag


class CallShapes(RulesModel):
    """The shapes to draw over a call's picture."""

    hull_in: tuple[Point, ...]
    """The hull's outline at first contact, or at the closest approach."""
    hull_at_rest_in: tuple[Point, ...]
    dowel_in: tuple[Point, Point]
    """The torpedo's tail and tip, at rest."""
    path_in: tuple[Point, ...]
    """The path of the mast or the tip, whichever moved."""


class JudgedCall(RulesModel):
    """A verdict on a torpedo and a hull. By itself it changes nothing."""

    torpedo: Tag | None
    """Its dowel's tag, if it has one."""
    ship: Tag
    verdict: str
    place_in: Point
    margin_in: float
    """The least gap, or minus the deepest that the tip got inside the hull."""
    sigma_in: float
    doubt: str | None = None
    bounds_in: tuple[float, float, float, float] | None = None
    """The west, south, east and north edges of its picture."""
    key: str = ""
    """A name that stays the same for as long as no amendment changes the encounter."""
    torpedo_id: Name | None = None
    """The torpedo's id in the referee's view, once its launch is recorded."""
    torpedo_name: str = ""
    mover: Literal["torpedo", "ship"] = "torpedo"
    inferred: bool = False
    """Whether the path was not seen."""
    sketch: CallShapes | None = None
