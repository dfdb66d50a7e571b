"""Works out where cameras must hang to see a whole surface, and how many it takes."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
import shapely

from calibration.camera import CameraGeometry
from calibration.camera_models import CAMERA_MODELS
from calibration.planner.venue import Mount, Venue
from tabletop.arrays import Array

WHOLE = 0.995
"""The share of a surface that counts as all of it. Nobody steers into the very corners."""
_MOST_ALONG = 8
_SLACK = 0.02  # of the picture at each edge, since a camera is aimed by hand
_FLATTEST_RAD = math.radians(66)
_OVERLAP = 0.12  # of a camera's view, for the anchors that neighbours share
_POLE_BACK = 0.05  # of its height


@dataclass(frozen=True)
class CameraMount:
    """One camera's place."""

    venue: Venue
    x_in: float
    y_in: float
    tilt_deg: float = 0.0
    """Northwards from straight down."""
    turned: bool = False
    """Whether the picture's long side runs north."""

    @cached_property
    def camera(self) -> CameraGeometry:
        """The camera's geometry, with the lens that the maker describes and no distortion."""
        model = CAMERA_MODELS[self.venue.camera_model]
        spin = cv2.Rodrigues(np.array([0, 0, math.pi / 2 * self.turned]))[0]
        tilt = cv2.Rodrigues(np.array([math.radians(self.tilt_deg), 0, 0]))[0]
        rotation = cv2.Rodrigues(tilt @ spin @ np.diag([1.0, -1.0, -1.0]))[0].ravel()
        place = [self.x_in, self.y_in, self.venue.height_in]
        centre = (np.array(model.sensor_px) - 1) / 2
        return CameraGeometry(
            model.sensor_px, np.concatenate([rotation, place, [model.focal_px], centre, np.zeros(5)])
        )

    @cached_property
    def view(self) -> shapely.Polygon:
        """The area in which both an anchor and a masthead are in the picture, and not seen too flat."""
        drop_in = self.venue.height_in - self.venue.mast_in
        near = shapely.Point(self.x_in, self.y_in).buffer(drop_in * math.tan(_FLATTEST_RAD))
        seen = near & self._outline(0) & self._outline(self.venue.mast_in)
        return seen if isinstance(seen, shapely.Polygon) else shapely.Polygon()

    def _outline(self, height_in: float) -> shapely.Polygon:
        box = np.array([[0, 0], [1, 0], [1, 1], [0, 1], [0, 0]]) * (1 - 2 * _SLACK) + _SLACK
        rim = np.linspace(box[:-1], box[1:], 8, endpoint=False).reshape(-1, 2)
        rays = self.camera.rays(rim * self.camera.size_px)
        # Rays near or above the horizon are brought down to a distance that is out of reach anyway.
        fall = np.maximum(-rays[:, 2], np.hypot(rays[:, 0], rays[:, 1]) / 20)
        reach: Array = rays[:, :2] * ((self.venue.height_in - height_in) / fall)[:, None]
        hull = shapely.MultiPoint(reach + np.array([self.x_in, self.y_in])).convex_hull
        assert isinstance(hull, shapely.Polygon)
        return hull


def surface(venue: Venue) -> shapely.Polygon:
    return shapely.box(0, 0, venue.width_in, venue.depth_in)


def share_seen(cameras: tuple[CameraMount, ...]) -> float:
    whole = surface(cameras[0].venue)
    return (shapely.union_all([mount.view for mount in cameras]) & whole).area / whole.area


def best_single(venue: Venue) -> CameraMount:
    """Returns the one camera that sees most."""
    if venue.mount is Mount.POLE:
        return _poles(venue, 1, both_sides=False)[0]
    middle = (CameraMount(venue, venue.width_in / 2, venue.depth_in / 2, turned=way) for way in (False, True))
    return max(middle, key=lambda mount: round(share_seen((mount,)), 3))


def fewest_cameras(venue: Venue) -> tuple[CameraMount, ...]:
    """Returns the fewest cameras that see the whole surface, or none if no layout within reason does."""
    if share_seen(single := (best_single(venue),)) >= WHOLE:
        return single
    layouts = _pole_layouts(venue) if venue.mount is Mount.POLE else _ceiling_layouts(venue)
    return next((layout for layout in layouts if share_seen(layout) >= WHOLE), ())


def _ceiling_layouts(venue: Venue) -> list[tuple[CameraMount, ...]]:
    layouts = []
    for turned in (False, True):
        west, south, east, north = CameraMount(venue, 0, 0, turned=turned).view.bounds
        xs, ys = _spaced(venue.width_in, east - west), _spaced(venue.depth_in, north - south)
        if max(len(xs), len(ys)) <= _MOST_ALONG:
            layouts.append(
                tuple(CameraMount(venue, x, y, turned=turned) for y, x in itertools.product(ys, xs))
            )
    return sorted(layouts, key=len)


def _spaced(length_in: float, view_in: float) -> list[float]:
    count = max(1, math.ceil((length_in - view_in * _OVERLAP) / (view_in * (1 - _OVERLAP))))
    # What the views have to spare is shared between the overlaps and the two ends.
    spare_in = (count * view_in - length_in - (count - 1) * view_in * _OVERLAP) / (count + 1)
    first_in = view_in / 2 - spare_in
    return [float(at) for at in np.linspace(first_in, length_in - first_in, min(count, _MOST_ALONG + 1))]


def _pole_layouts(venue: Venue) -> Iterator[tuple[CameraMount, ...]]:
    for count in range(2, _MOST_ALONG + 1):
        if count % 2 == 0:
            yield _poles(venue, count // 2, both_sides=True)
        if count <= _MOST_ALONG // 2:
            yield _poles(venue, count, both_sides=False)


def _poles(venue: Venue, along: int, *, both_sides: bool) -> tuple[CameraMount, ...]:
    """Poles spread along the south edge, or both long edges, at the tilt that leaves most to spare."""
    width_in, back_in = venue.width_in / along, venue.height_in * _POLE_BACK
    own = shapely.box(0, 0, width_in, venue.depth_in * (0.55 if both_sides else 1))
    roomy = own.buffer(venue.height_in / 8, join_style="mitre")

    def merit(trial: CameraMount) -> tuple[float, float]:
        return round(min((trial.view & own).area / own.area, WHOLE), 3), (trial.view & roomy).area

    trials = itertools.product((False, True), range(10, 61, 5))
    best = max(
        (CameraMount(venue, width_in / 2, -back_in, tilt, turned) for turned, tilt in trials), key=merit
    )
    sides = [(-back_in, best.tilt_deg), (venue.depth_in + back_in, -best.tilt_deg)][: 1 + both_sides]
    return tuple(
        CameraMount(venue, (index + 0.5) * width_in, y_in, tilt_deg, best.turned)
        for y_in, tilt_deg in sides
        for index in range(along)
    )
