"""Cuts an overhead picture down to the pieces that an entry concerns, so that it shows none of the people."""

import io
from collections.abc import Iterator

import shapely
from PIL import Image, ImageDraw, JpegImagePlugin
from shapely.geometry.base import BaseGeometry

from game.record import Record
from rules.model import Point
from rules.results import DepthChargeRun, MoveFact, Salvo, TorpedoRun
from tabletop.files.overhead_pictures import Bounds, stamp_of, stamped

_MARGIN_IN = 2.5
_BLANK = "#808080"
_MOST_PIXELS = 30_000_000


def close_ups(record: Record, entry: int, jpeg: bytes) -> tuple[bytes, Bounds] | None:
    """Returns a picture that is blank away from those pieces, and its bounds, or None if it shows none."""
    call = record.entry(entry).call
    bounds_in, whole = stamp_of(jpeg) or (call.bounds_in if call else None), decoded(jpeg)
    if bounds_in is None or whole is None or bounds_in[2] <= bounds_in[0] or bounds_in[3] <= bounds_in[1]:
        return None
    west, south, east, north = bounds_in
    across, down = whole.width / (east - west), whole.height / (north - south)
    mask = Image.new("1", whole.size)
    for shape in _concerned(record, entry):
        outline = shapely.get_coordinates(shape.buffer(_MARGIN_IN).intersection(shapely.box(*bounds_in)))
        if len(outline) > 2:
            ImageDraw.Draw(mask).polygon([((x - west) * across, (north - y) * down) for x, y in outline], 1)
    if (box := mask.getbbox()) is None:
        return None
    left, top, right, bottom = box
    file = io.BytesIO()
    kept = Image.composite(whole, Image.new(whole.mode, whole.size, _BLANK), mask).crop(box)
    kept.save(file, "JPEG", quality=75, optimize=True)
    kept_in = west + left / across, north - bottom / down, west + right / across, north - top / down
    return stamped(file.getvalue(), kept_in), kept_in


def decoded(jpeg: bytes) -> Image.Image | None:
    try:
        image = JpegImagePlugin.JpegImageFile(io.BytesIO(jpeg))
        return image.copy() if image.width * image.height <= _MOST_PIXELS else None
    except (OSError, SyntaxError, ValueError):
        return None


def _concerned(record: Record, entry: int) -> Iterator[BaseGeometry]:
    """Yields convex shapes. An entry that names no piece concerns them all."""
    step, then, call = record.step(entry), record.position(entry), record.entry(entry).call
    tags = {call.ship, call.torpedo or call.ship} if call else set(step.subjects) or set(then.floor)
    points_in = [call.place_in, *(call.sketch.path_in if call.sketch else ())] if call else []
    for fact in (fact for result in step.results for fact in result.facts):
        points_in += filter(None, _points(fact))
        if isinstance(fact, TorpedoRun) and fact.target is not None:
            tags.add(fact.target)
    yield from map(shapely.Point, points_in)
    if call and call.sketch:
        for corners_in in (call.sketch.hull_in, call.sketch.hull_at_rest_in, call.sketch.dowel_in):
            yield shapely.MultiPoint(corners_in).convex_hull
    for tag in tags & then.floor.keys():
        piece, pose = then.fleet[tag], then.floor[tag].pose
        yield shapely.MultiPoint(pose.floor_from_local(piece.outline_in)).convex_hull
        # Seen from one side, a masthead lies off its hull.
        yield shapely.Point(pose.point_in).buffer(piece.tag_height_in / 2)


def _points(fact: object) -> Iterator[Point | None]:
    if isinstance(fact, Salvo):
        yield from (fact.from_in, fact.target_in, fact.fall_in)
    elif isinstance(fact, TorpedoRun):
        yield from (fact.from_in, fact.to_in)
    elif isinstance(fact, MoveFact | DepthChargeRun):
        yield from fact.points_in
