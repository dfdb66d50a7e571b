"""Reads the tags under one of several cameras, and leaves moves and calls to the server."""

import math
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from calibration import Calibration
from calibration.camera import POSITION
from tabletop import Fleet, Pose
from tabletop.arrays import Array
from vision.reading.sightings import Sighting
from vision.tracking.floor.tracks import SETTLE_S, START_COVERED_S
from vision.tracking.reports import Cause, Footing, Health
from vision.tracking.sources.one_camera import OneCamera
from vision.tracking.sources.source import TagInView

_MOST_TAGS = 1000
_FORGET_VACANT_S, _LONGEST_HIDDEN_S = 10.0, 30.0
_NEAR_HULL_IN = 4.0

_Figure = Annotated[float, Field(ge=-1e5, le=1e5)]
_Span = Annotated[float, Field(ge=0, le=1e9)]
_Tags = Annotated[tuple[int, ...], Field(max_length=_MOST_TAGS)]


class Message(BaseModel):
    """The base of a camera's messages. Unknown fields are ignored, so that a newer one can be heard."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Spotted(Message):
    tag: int
    corners_px: Annotated[tuple[_Figure, ...], Field(min_length=8, max_length=8)]
    sigma_px: Annotated[float, Field(ge=1e-9, le=100)]
    """A weight is made from it, which must not overflow."""
    still_s: _Span
    """How long it had been in that place when the frame was taken."""
    averaged: bool


class Unread(Message):
    """The reason why this camera cannot measure a tag."""

    tag: Annotated[int, Field(ge=0, le=10_000)]
    cause: Cause
    places_in: Annotated[tuple[tuple[_Figure, _Figure], ...], Field(max_length=20)]


class Sightings(Message):
    """A message with all that one frame shows, so that nothing is lost by missing the one before."""

    time_s: float
    """When the frame was taken."""
    pose: Annotated[tuple[_Figure, ...], Field(min_length=6, max_length=6)]
    """The rotation and position of the camera to which the corners refer. Any sway has been taken out."""
    lens: Annotated[tuple[_Figure, ...], Field(min_length=8, max_length=8)] | None = None
    """That camera's other parameters."""
    health: Health
    tags: Annotated[tuple[Spotted, ...], Field(max_length=_MOST_TAGS)] = ()
    vacant: _Tags = ()
    """Those whose resting places are plainly bare."""
    covered: _Tags = ()
    """Those whose resting places something may be hiding."""
    twice: _Tags = ()
    unread: Annotated[tuple[Unread, ...], Field(max_length=_MOST_TAGS)] = ()
    quiet_s: Annotated[dict[int, _Span], Field(max_length=_MOST_TAGS)] = {}
    """By torpedo: how long nothing has stirred where it vanished beside a ship."""


class NodeReader:
    def __init__(self, calibration: Calibration, fleet: Fleet) -> None:
        self._fleet, self._source = fleet, OneCamera(calibration, fleet)
        self._resting: dict[int, Pose] = {}
        self._vacant_s: dict[int, float] = {}
        self._sliding: dict[int, tuple[Pose, float]] = {}
        self._last: dict[int, TagInView] = {}
        self.stirred = False
        """Whether the latest frame showed anything new."""

    @property
    def calibration(self) -> Calibration:
        return self._source.calibration

    def look(self, pixels: Array, time_s: float) -> Sightings:
        """Raises `InputError` if the frame is not of the calibration's size."""
        source = self._source
        source.look(pixels, time_s)
        self.stirred, self._last = source.tags_in_view != self._last, dict(source.tags_in_view)
        covered = tuple(
            tag
            for tag, pose in self._resting.items()
            if tag not in source.tags_in_view
            or source.tags_in_view[tag].fix.pose.distance_to(pose) > _NEAR_HULL_IN
            if source.is_covered(tag)
        )
        for tag, in_view in source.tags_in_view.items():
            self._vacant_s.pop(tag, None)
            if in_view.averaged and time_s - in_view.still_since_s >= (
                START_COVERED_S + 1 if tag in covered else SETTLE_S
            ):
                source.note_rest(tag, in_view.fix.pose)
                self._resting[tag] = in_view.fix.pose
                self._sliding.pop(tag, None)
            elif self._fleet[tag].is_torpedo:
                self._sliding[tag] = in_view.fix.pose, time_s
        measuring = source.health.footing is not Footing.LOST
        found = Sightings(
            time_s=time_s,
            pose=self.calibration.camera.parameters[: POSITION.stop].tolist(),
            lens=self.calibration.camera.parameters[POSITION.stop :].tolist(),
            health=source.health,
            tags=tuple(
                _spotted(source.sighting(tag), in_view, time_s)
                for tag, in_view in source.tags_in_view.items()
            ),
            vacant=self._vacant(time_s) if measuring else (),
            covered=covered,
            twice=tuple(source.duplicates),
            unread=tuple(
                Unread(tag=each.tag, cause=each.cause, places_in=each.places_in[:20])
                for each in source.problems
                if each.places_in or each.cause is not Cause.OUT_OF_PICTURE
            ),
            quiet_s=self._quiet_s(time_s) if measuring else {},
        )
        source.release()
        return found

    def _vacant(self, time_s: float) -> tuple[int, ...]:
        vacant = tuple(
            filter(self._source.is_vacant, self._resting.keys() - self._source.tags_in_view.keys())
        )
        for tag in vacant:
            if time_s - self._vacant_s.setdefault(tag, time_s) > _FORGET_VACANT_S:
                self._source.forget(tag)
                del self._resting[tag], self._vacant_s[tag]
        return vacant

    def _quiet_s(self, time_s: float) -> dict[int, float]:
        found = {}
        for tag, (tip, seen_s) in self._sliding.items():
            if 0 < time_s - seen_s < _LONGEST_HIDDEN_S:
                ships = (
                    (tip.distance_to(pose) - self._fleet[each].length_in / 2, each)
                    for each, pose in self._resting.items()
                    if self._fleet[each].is_ship
                )
                gap_in, ship = min(ships, default=(math.inf, 0))
                if gap_in < _NEAR_HULL_IN:
                    found[tag] = self._source.quiet_s(tag, tip, ship)
        return found


def _spotted(sighting: Sighting, in_view: TagInView, time_s: float) -> Spotted:
    return Spotted(
        tag=sighting.tag,
        corners_px=tuple(sighting.corners_px.round(3).ravel().tolist()),
        sigma_px=max(round(sighting.sigma_px, 4), 1e-4),
        still_s=max(round(time_s - in_view.still_since_s, 3), 0),
        averaged=in_view.averaged,
    )
