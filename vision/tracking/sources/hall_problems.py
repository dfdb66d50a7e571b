"""Joins what each of several cameras says of its health, and of the tags that it cannot measure."""

from collections.abc import Collection, Mapping

from tabletop import Fleet
from vision.tracking.reports import Cause, Footing, Health, Problem
from vision.tracking.sources.remote_camera import RemoteCamera
from vision.tracking.sources.source import TagInView

_SAME_PLACE_IN = 8.0
_TELLING = (
    Cause.WRONG_SIZE,
    Cause.GLARE,
    Cause.SHADOW,
    Cause.COVERED,
    Cause.CAMERA_DOWN,
    Cause.TOO_SMALL,
    Cause.OUT_OF_PICTURE,
)
"""The most telling first: a piece that has left one camera's picture may lie covered in the next."""


def hall_health(cameras: Collection[RemoteCamera], live: Collection[RemoteCamera]) -> Health:
    """Returns the worst of what the measuring cameras say."""
    heard = [each.latest.health for each in cameras if each.latest]
    now = [each.latest.health for each in live if each.latest]
    footings = {health.footing for health in now}
    return Health(
        footing=next(
            (each for each in (Footing.UNCHECKED, Footing.STEADY) if each in footings), Footing.LOST
        ),
        anchors_seen=sum(health.anchors_seen for health in now),
        anchors=sum(len(each.calibration.anchors) for each in cameras),
        kicked=tuple(sorted({tag for health in heard for tag in health.kicked})),
        knocks=sum(health.knocks for health in heard),
        sway_in=max((health.sway_in for health in now), default=0.0),
        drift_in=max((health.drift_in for health in now), default=0.0),
        added_sigma_in=max((health.added_sigma_in for health in now), default=0.0),
        mirrored=not now and any(health.mirrored for health in heard),
    )


def hall_problems(
    fleet: Fleet,
    cameras: Collection[RemoteCamera],
    live: Collection[RemoteCamera],
    tags_in_view: Mapping[int, TagInView],
    twice: Collection[int],
) -> tuple[Problem, ...]:
    anchors = {anchor.tag for each in cameras for anchor in each.calibration.anchors}
    said = [Problem(u.tag, u.cause, u.places_in) for each in live if each.latest for u in each.latest.unread]
    said += [
        Problem(tag, Cause.CAMERA_DOWN) for each in cameras if each not in live for tag in each.last_seen
    ]
    found = {each.tag: each for each in said if each.cause is Cause.NOT_IN_FLEET and each.tag not in anchors}
    for tag in (piece.tag for piece in fleet):
        if tag in twice:
            found[tag] = Problem(tag, Cause.TWICE, _copies(tag, live, said))
        elif tag not in tags_in_view:
            own = [each for each in said if each.tag == tag and each.cause in _TELLING]
            found[tag] = min(
                own, key=lambda each: _TELLING.index(each.cause), default=Problem(tag, Cause.OUT_OF_PICTURE)
            )
    return tuple(found.values())


def _copies(tag: int, live: Collection[RemoteCamera], said: list[Problem]) -> tuple[tuple[float, float], ...]:
    places = [at for each in said if each.tag == tag and each.cause is Cause.TWICE for at in each.places_in]
    for fix in (each.views[tag].fix for each in live if tag in each.views):
        x, y = fix.calibration.camera.on_plane(fix.sighting.centre_px).round(1).tolist()
        if all(abs(complex(x, y) - complex(*at)) > _SAME_PLACE_IN for at in places):
            places.append((x, y))
    return tuple(places)
