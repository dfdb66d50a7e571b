"""Works out the cameras, tags and anchors that a venue needs."""

import bisect
import itertools
import math
from dataclasses import dataclass, replace

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from calibration.expected_error import range_sigmas_in
from calibration.floor import FIRST_ANCHOR
from calibration.placing import least_px_per_in
from calibration.planner.camera_layout import (
    WHOLE,
    CameraMount,
    best_single,
    fewest_cameras,
    share_seen,
    surface,
)
from calibration.planner.forecast import forecast
from calibration.planner.venue import Mount, Venue
from tabletop import InputError, Pose, Units, format_length
from tabletop.fleet.tag_mounts import recommended_mount

TAG_PX = 16.0
"""Across a tag's most foreshortened side. The reader manages 12, which leaves some for a soft lens."""
_LEAST_TAG_PX = 14.0
_ANCHOR_PX = 24.0
_ANCHOR_ROWS, _ANCHOR_COLUMNS = 3, 5
_ANCHORS_ACROSS = 16  # would fit across the surface, so that the sheets never crowd it
_INCH_SIZES = (0.25, 0.375, 0.5, 0.625, 0.75, 1, 1.25, 1.5, 1.75, 2, 2.5, 3, 4, 5, 6)
_METRIC_SIZES = tuple(mm / 25.4 for mm in (6, 8, 10, 12, 15, 20, 25, 30, 35, 40, 50, 60, 75, 100, 125, 150))
_MOST_ANCHORS = 50
_CLUMSY_TAG_IN = 2.5


@dataclass(frozen=True, eq=False)
class HallPlan:
    venue: Venue
    cameras: tuple[CameraMount, ...]
    """The fewest cameras that see the whole surface. There are none if no layout within reason does."""
    single: CameraMount
    """The best place for one camera. All that follows is for the part that it sees."""
    share_seen: float
    tag_size_in: float
    tag_px: float
    """The least that a tag of that size shows."""
    anchor_size_in: float
    anchors: dict[int, Pose]
    typical_error_in: float
    """The median sigma of a range."""
    worst_error_in: float
    """The 95th percentile of those sigmas."""
    hall_anchors: dict[int, Pose]
    """For all of `cameras`, if there are several, with some in each overlap."""
    notes: tuple[str, ...]

    @property
    def model_in(self) -> float:
        """The length of the shortest model, or of one that would suit the surface."""
        return self.venue.model_in or min(math.ceil(self.venue.depth_in / 13), 10)

    @property
    def tag_mount(self) -> str:
        """The recommended way for that model to carry its tag."""
        return recommended_mount(self.model_in, self.tag_size_in)

    @property
    def least_tag_in(self) -> float:
        return self.tag_size_in / self.tag_px * _LEAST_TAG_PX


def make_plan(venue: Venue, units: Units = Units.INCHES) -> HallPlan:
    """Plans a venue, in round figures of `units`. Raises `InputError` if no sheet of paper would serve."""
    single, sizes_in = best_single(venue), _METRIC_SIZES if units.is_metric else _INCH_SIZES
    seen = single.view & surface(venue)
    if seen.area < 25:
        raise InputError(
            "From there this camera sees almost none of the surface. Raise it, or hang it above."
        )
    rim_in = shapely.get_coordinates(seen.segmentize(venue.depth_in / 6))
    tag_px_per_in, floor_px_per_in = (least_px_per_in(single.camera, rim_in, at) for at in (venue.mast_in, 0))
    if floor_px_per_in * sizes_in[-1] < _ANCHOR_PX:
        raise InputError(
            f"From {format_length(venue.height_in, units)} up, even an anchor that fills a page is too small "
            "for this camera at the far edge. Lower it, or use a narrower lens or a smaller surface."
        )
    tag_size_in = next(size for size in sizes_in if size * tag_px_per_in >= TAG_PX)
    west, south, east, north = seen.bounds
    roomy_in = min(east - west, north - south) / _ANCHORS_ACROSS
    anchor_size_in = max(
        next(size for size in sizes_in if size * floor_px_per_in >= _ANCHOR_PX),
        min(sizes_in, key=lambda size: abs(size - roomy_in)),
    )
    anchors = {
        FIRST_ANCHOR + index: Pose(x, y, 0)
        for index, (x, y) in enumerate(_spread(seen, _ANCHOR_COLUMNS, _ANCHOR_ROWS, anchor_size_in))
    }
    spots_in = np.array(_spread(seen, 7, 5, anchor_size_in))
    sigmas = range_sigmas_in(forecast(single, anchors, anchor_size_in), spots_in, venue.mast_in)
    typical_in, worst_in = np.nanpercentile(sigmas, [50, 95]).tolist()
    cameras = fewest_cameras(venue)
    plan = HallPlan(
        venue=venue,
        cameras=cameras,
        hall_anchors=hall_anchors(cameras, anchor_size_in) if len(cameras) > 1 else {},
        single=single,
        share_seen=share_seen((single,)),
        tag_size_in=tag_size_in,
        tag_px=tag_size_in * tag_px_per_in,
        anchor_size_in=anchor_size_in,
        anchors=anchors,
        typical_error_in=typical_in,
        worst_error_in=worst_in,
        notes=(),
    )
    return replace(plan, notes=tuple(_notes(plan, units)))


def hall_anchors(cameras: tuple[CameraMount, ...], size_in: float) -> dict[int, Pose]:
    """Returns a lattice of anchors with lines along the seams, or none if the kit has too few for one."""
    venue = cameras[0].venue
    views = [mount.view.buffer(-size_in) for mount in cameras]
    xs, ys = (sorted({round(getattr(mount, axis), 3) for mount in cameras}) for axis in ("x_in", "y_in"))

    def lines(centres_in: list[float], length_in: float, steps: int) -> list[float]:
        seams_in = [size_in, *((a + b) / 2 for a, b in itertools.pairwise(centres_in)), length_in - size_in]
        found: list[float] = np.interp(
            np.arange(len(centres_in) * steps + 1) / steps, range(len(seams_in)), seams_in
        ).tolist()
        return found

    for along, across in ((3, 2), (2, 2), (2, 1), (1, 1)):
        along, across = (across, along) if cameras[0].turned else (along, across)
        spots = [
            shapely.Point(x, y)
            for y in lines(ys, venue.depth_in, across)[::-1]
            for x in lines(xs, venue.width_in, along)
        ]
        seen = [spot for spot in spots if any(view.contains(spot) for view in views)]
        if len(seen) <= _MOST_ANCHORS:
            return {FIRST_ANCHOR + index: Pose(spot.x, spot.y, 0) for index, spot in enumerate(seen)}
    return {}


def _spread(area: BaseGeometry, columns: int, rows: int, margin_in: float) -> list[tuple[float, float]]:
    """Points in rows from the north, each row running the width of a convex area."""
    inner = area.buffer(-margin_in)
    if inner.area < (margin_in * 6) ** 2:
        raise InputError(
            "This surface is too small for anchors that the camera could read. Lower the camera."
        )
    west, south, east, north = inner.bounds
    points = []
    for y_in in np.linspace(north, south, rows) * 0.99 + (north + south) / 2 * 0.01:
        left, _, right, _ = (inner & shapely.LineString([(west, y_in), (east, y_in)])).bounds
        # A rounded far edge leaves its row no width, so the row is bent round it.
        left, right = min(left, west + (east - west) / 8), max(right, east - (east - west) / 8)
        for x_in in np.linspace(left, right, columns):
            x, y = shapely.get_coordinates(shapely.shortest_line(inner, shapely.Point(x_in, y_in)))[0]
            points.append((float(x), float(y)))
    return points


def _notes(plan: HallPlan, units: Units) -> list[str]:
    venue, notes = plan.venue, []
    if plan.share_seen < WHOLE:
        height_in = _height_for_one_in(venue)
        higher = f"raise it to {format_length(height_in, units)}, " if height_in else ""
        wider = "use the wide lens, " if venue.camera_model != "pi3-wide" else ""
        several = f"use {len(plan.cameras)} cameras, " if plan.hall_anchors else ""
        cures = f"{several}{higher}{wider}"
        notes.append(
            f"One camera sees {math.floor(plan.share_seen * 100)}% of this surface. To see the whole battle, "
            f"{cures}{'or ' * bool(cures)}play in the part seen."
        )
    if plan.tag_size_in >= _CLUMSY_TAG_IN and plan.tag_mount == "mast":
        cure = "A camera overhead" if venue.mount is Mount.POLE else "A lower camera or a narrower lens"
        notes.append(f"Tags this large are clumsy on a mast. {cure} would allow smaller ones.")
    return notes


def _height_for_one_in(venue: Venue) -> float | None:
    """The least height at which one camera would do, up to thrice the present one."""
    step_in = 6 if venue.height_in > 72 else 2
    heights = itertools.count(math.ceil(venue.height_in / step_in) * step_in, step_in)
    trials = list(itertools.takewhile(lambda height_in: height_in <= 3 * venue.height_in, heights))

    def suffices(height_in: float) -> bool:
        return share_seen((best_single(replace(venue, height_in=height_in)),)) >= WHOLE

    first = bisect.bisect_left(trials, True, key=suffices)
    return trials[first] if first < len(trials) else None
