"""Maps a hall with several cameras from above, to show its overlaps, gaps and anchors."""

import itertools
from collections.abc import Mapping

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from calibration import Calibration
from calibration.orienting import Bearings, oriented
from calibration.solver.joining import linked, similarity
from server.web.models import ApiModel, Point
from tabletop.arrays import Array

_LEAST_GAP = 0.002  # of the hall's area


class MappedCamera(ApiModel):
    id: str
    name: str
    outline: list[Point]


class MappedAnchor(ApiModel):
    tag: int
    place: Point
    shared: bool


class HallMap(ApiModel):
    """A plan of the hall that lies as the main camera's picture does: x runs right and y down, to `size`."""

    size: Point
    cameras: list[MappedCamera]
    anchors: list[MappedAnchor]
    overlaps: list[list[Point]]
    gaps: list[list[Point]]
    """The areas among the anchors that no camera sees."""


def rough_places(
    seen: Mapping[str, Mapping[int, Array]], sizes_px: Mapping[str, tuple[int, int]]
) -> tuple[dict[int, Array], dict[str, Array]]:
    """Returns the anchors, and the outline of each picture that joins on, in the main camera's pixels."""
    ids, corners, outlines = list(seen), dict[int, Array](), {}
    for camera in (ids[index] for index in linked(list(seen.values()), 1)):
        own = {tag: at @ np.array([1, 1j]) for tag, at in seen[camera].items()}
        shared, (width, height) = [tag for tag in own if tag in corners], sizes_px[camera]
        turn, shift = (
            similarity(*(np.concatenate([each[tag] for tag in shared]) for each in (own, corners)))
            if shared
            else (1, 0)
        )
        corners = {tag: at * turn + shift for tag, at in own.items()} | corners
        outlines[camera] = np.array([0, width, width + 1j * height, 1j * height]) * turn + shift
    places = {tag: np.array([at.mean().real, at.mean().imag]) for tag, at in corners.items()}
    return places, {camera: np.column_stack([at.real, at.imag]) for camera, at in outlines.items()}


def surveyed_map(calibration: Calibration, names: Mapping[str, str]) -> HallMap:
    upright, flip = oriented(calibration, Bearings()), np.array([1, -1])
    places = {anchor.tag: anchor.pose.point_in * flip for anchor in upright.hall_anchors}
    outlines = {camera: each.coverage_in * flip for camera, each in upright.cameras.items()}
    tags = {camera: [anchor.tag for anchor in each.anchors] for camera, each in upright.cameras.items()}
    return hall_map(places, outlines, tags, names)


def hall_map(
    places: Mapping[int, Array],
    outlines: Mapping[str, Array],
    tags: Mapping[str, list[int]],
    names: Mapping[str, str],
) -> HallMap:
    every = np.vstack([*outlines.values(), *places.values()])
    corner, (width, height) = every.min(0), np.ptp(every, axis=0).tolist()

    def points(found: Array) -> list[Point]:
        return [(x, y) for x, y in (found.reshape(-1, 2) - corner).round(1).tolist()]

    def rims(shape: BaseGeometry, least_area: float = 0) -> list[list[Point]]:
        parts = (part for part in shapely.get_parts(shape) if part.area > least_area)
        return [points(shapely.get_coordinates(part.exterior)) for part in parts]

    views = [shapely.Polygon(outline).buffer(0) for outline in outlines.values()]
    in_play = shapely.MultiPoint(list(places.values())).convex_hull
    return HallMap(
        size=(width, height),
        cameras=[
            MappedCamera(id=camera, name=names[camera], outline=points(outline))
            for camera, outline in outlines.items()
        ],
        anchors=[
            MappedAnchor(tag=tag, place=points(at)[0], shared=sum(tag in own for own in tags.values()) > 1)
            for tag, at in places.items()
        ],
        overlaps=[rim for one, other in itertools.combinations(views, 2) for rim in rims(one & other)],
        gaps=rims(in_play - shapely.union_all(views), _LEAST_GAP * width * height),
    )
