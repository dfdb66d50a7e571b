"""Cuts an overhead picture down to close-ups of what a ruling concerns, so that a game stays small."""

import io
from collections.abc import Iterator

from PIL import Image, ImageDraw

from game import Record
from rules.model import Point
from rules.results import DepthChargeRun, MoveFact, Salvo, TorpedoRun
from tabletop.files.overhead_pictures import stamp_of, stamped

Circle = tuple[Point, float]
"""A centre, and a radius in inches."""

_MARGIN_IN = 2.5
_BLANK = "#808080"


def circles_for(record: Record, entry: int) -> list[Circle]:
    """Returns the parts of the floor that an entry concerns. One that names no piece concerns them all."""
    step, then = record.step(entry), record.position(entry)
    floor = then.floor
    tags, circles = set(step.subjects) or set(floor), list[Circle]()
    for fact in (fact for result in step.results for fact in result.facts):
        circles += ((point, _MARGIN_IN) for point in _points(fact) if point)
        if isinstance(fact, TorpedoRun) and fact.target is not None:
            tags.add(fact.target)
    for tag in tags & floor.keys():
        piece = then.fleet[tag]
        middle = floor[tag].pose.ahead(piece.centre_ahead_in)
        circles.append(
            ((middle.x_in, middle.y_in), piece.length_in * (0.5 if piece.is_ship else 1) + _MARGIN_IN)
        )
    return circles


def _points(fact: object) -> Iterator[Point | None]:
    if isinstance(fact, Salvo):
        yield from (fact.from_in, fact.target_in, fact.fall_in)
    elif isinstance(fact, TorpedoRun):
        yield from (fact.from_in, fact.to_in)
    elif isinstance(fact, MoveFact | DepthChargeRun):
        yield from fact.points_in


def close_ups(jpeg: bytes, circles: list[Circle]) -> bytes:
    """Returns a picture that is blank outside the circles, which keep their places and their detail."""
    if (bounds_in := stamp_of(jpeg)) is None:
        return jpeg
    west, south, east, north = bounds_in
    whole = Image.open(io.BytesIO(jpeg), formats=["JPEG"])
    across, down = whole.width / (east - west), whole.height / (north - south)
    mask = Image.new("1", whole.size)
    for (x_in, y_in), reach_in in circles:
        x, y = (x_in - west) * across, (north - y_in) * down
        ImageDraw.Draw(mask).ellipse(
            (x - reach_in * across, y - reach_in * down, x + reach_in * across, y + reach_in * down), 1
        )
    if (box := mask.getbbox()) is None:
        return jpeg
    left, top, right, bottom = box
    file = io.BytesIO()
    kept = Image.composite(whole, Image.new(whole.mode, whole.size, _BLANK), mask).crop(box)
    kept.save(file, "JPEG", quality=75, optimize=True)
    return stamped(
        file.getvalue(),
        (west + left / across, north - bottom / down, west + right / across, north - top / down),
    )
