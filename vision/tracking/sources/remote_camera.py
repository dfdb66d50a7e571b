"""Turns the latest message from one of several cameras into views of the floor."""

import math
from dataclasses import replace

import numpy as np

from calibration import Calibration
from calibration.camera import FOCAL, POSITION, CameraGeometry
from tabletop import Fleet
from vision.reading.sightings import Sighting
from vision.tracking.floor.tracks import SETTLE_S
from vision.tracking.reports import Footing
from vision.tracking.sources.fixes import take_fixes
from vision.tracking.sources.fusion import CameraView
from vision.tracking.sources.node_reader import Sightings, Spotted

SILENT_S = 2.0
"""After this long a camera's last word no longer counts, and a word that took so long is not heeded."""
_SAME_MOMENT_S = 0.05
_FURTHEST_KNOCK = 0.5  # of the camera's height
_STEEPEST = 8.0


class RemoteCamera:
    def __init__(self, name: str, calibration: Calibration, fleet: Fleet) -> None:
        self.name, self.calibration, self._surveyed, self._fleet = name, calibration, calibration, fleet
        self.latest: Sightings | None = None
        self.time_s = -math.inf
        self.opened_s = math.inf
        self.views: dict[int, CameraView] = {}
        self.last_seen: frozenset[int] = frozenset()
        """The tags in view when it was last measuring."""
        self._spotted: dict[int, Spotted] = {}

    def is_live(self, now_s: float) -> bool:
        return (
            self.latest is not None
            and now_s - self.time_s < SILENT_S
            and self.latest.health.footing is not Footing.LOST
        )

    def hear(self, news: Sightings) -> None:
        """Raises `ValueError`, and changes nothing, if no camera could have seen that."""
        calibration = self._posed(news)
        known = self._spotted if calibration.camera is self.calibration.camera else {}
        spotted = {each.tag: each for each in news.tags}
        if not all(tag in self._fleet for tag in spotted):
            raise ValueError("a tag is not in the fleet")
        fresh = [
            each
            for tag, each in spotted.items()
            if tag not in known or known[tag].corners_px != each.corners_px
        ]
        sightings = [Sighting(each.tag, np.reshape(each.corners_px, (4, 2)), each.sigma_px) for each in fresh]
        _check(calibration.camera, sightings)
        fixes = take_fixes(calibration, [self._fleet[each.tag] for each in fresh], sightings) if fresh else []
        changed, views = {fix.piece.tag: fix for fix in fixes}, {}
        for tag, each in spotted.items():
            was, since_s = self.views.get(tag), news.time_s - each.still_s
            settled = each.averaged and each.still_s >= SETTLE_S
            if was and tag not in changed and (was.averaged, was.settled) == (each.averaged, settled):
                views[tag] = was
                continue
            fix = changed.get(tag) or self.views[tag].fix
            stayed = was is not None and since_s <= self.time_s + _SAME_MOMENT_S and each.still_s > 0
            if was and stayed:
                since_s, speed = was.since_s, 0.0 if each.averaged else was.speed
            elif was:
                left_s = self.time_s if was.averaged else was.since_s
                speed = fix.pose.distance_to(was.fix.pose) / max(since_s - left_s, _SAME_MOMENT_S)
            else:
                speed = math.inf
            speed = 0.0 if settled else min(speed, 100)
            views[tag] = CameraView(self.name, fix, since_s, each.averaged, settled, speed)
        self.calibration, self.latest, self.time_s, self.views, self._spotted = (
            calibration,
            news,
            news.time_s,
            views,
            spotted,
        )
        if news.health.footing is not Footing.LOST:
            self.opened_s, self.last_seen = min(self.opened_s, news.time_s), frozenset(views)

    def _posed(self, news: Sightings) -> Calibration:
        surveyed, camera = self._surveyed.camera, self.calibration.camera
        parameters = np.concatenate([news.pose, news.lens or surveyed.parameters[POSITION.stop :]])
        if np.abs(camera.parameters - parameters).max() > 1e-6:
            if (
                math.dist(parameters[POSITION], surveyed.position_in)
                > _FURTHEST_KNOCK * surveyed.position_in[2]
            ):
                raise ValueError("the camera cannot have gone so far")
            leeway = np.array(
                [0.4 * surveyed.focal_px, *[0.1 * max(surveyed.size_px)] * 2, 3, 3, 3, 0.1, 0.1]
            )
            if not (np.abs(parameters - surveyed.parameters)[FOCAL:] < leeway).all():
                raise ValueError("the lens cannot have changed so much")
            camera = CameraGeometry(camera.size_px, parameters)
        added_in = news.health.added_sigma_in
        if not all(0 <= length < 1000 for length in (added_in, news.health.sway_in, news.health.drift_in)):
            raise ValueError("its health is out of range")
        # No other camera shares its doubt about its own pose.
        leftover_in = math.hypot(self._surveyed.leftover_in, added_in / math.sqrt(2))
        if camera is self.calibration.camera and leftover_in == self.calibration.leftover_in:
            return self.calibration
        return replace(self.calibration, camera=camera, leftover_in=leftover_in)


def _check(camera: CameraGeometry, sightings: list[Sighting]) -> None:
    if not sightings:
        return
    corners = np.array([each.corners_px for each in sightings])
    rays, sides = camera.rays(corners), np.roll(corners, -1, 1) - corners
    turns = sides[..., 0] * np.roll(sides, -1, 1)[..., 1] - sides[..., 1] * np.roll(sides, -1, 1)[..., 0]
    inside = (corners > -20).all() and (corners < np.array(camera.size_px) + 20).all()
    if not (
        inside
        and (turns > 4).all()
        and (np.hypot(rays[..., 0], rays[..., 1]) < -_STEEPEST * rays[..., 2]).all()
    ):
        raise ValueError("those corners are not a tag's on the floor")
