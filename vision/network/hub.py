"""The server's lookout. In a hall surveyed with several cameras, it tracks from all their sightings."""

import logging
import math
import queue
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Self

import numpy as np

from calibration.calibration import OWN_CAMERA
from tabletop import InputError
from vision.lookout import Lookout, PictureKind, Watch
from vision.lookout.messages import Bulletin, CloseUp, Crop, Order, Post, Rig, Subject
from vision.lookout.page_pictures import mosaic
from vision.network.hub_connection import HubConnection
from vision.network.paired_nodes import PairedNodes
from vision.pictures import decode_picture
from vision.recording import TrackerCommand
from vision.tracking import Footing
from vision.tracking.reports import Snapshot
from vision.tracking.sources.one_camera import window_px
from vision.tracking.sources.remote_camera import SILENT_S, RemoteCamera
from vision.tracking.sources.several_cameras import SeveralCameras
from vision.tracking.tracker import FloorTracker

USUAL_BROKER_PORT = 1884
OWN_NAME = "Main camera"
_STEP_S, _IDLE_S, _BULLETIN_S = 0.04, 0.25, 0.13
_CLOSE_UP_S, _MOSAIC_KEEPS_S = 1.0, 1.0
_SILENT = "It is not being heard. Check its power and its Wi-Fi. It rejoins by itself."
_ADRIFT = "It has been knocked, and cannot see enough anchors. Uncover them, or calibrate again."
_ALL_SILENT = "No camera is being heard. Use the tape meanwhile."


def _is_joint(watch: Watch) -> bool:
    return bool(watch.calibration and watch.calibration.further and watch.fleet is not None)


class Hub(Lookout):
    """With one camera it is an ordinary lookout, and starts no broker."""

    def __init__(
        self,
        watch: Watch,
        roster_path: Path,
        address: str = "127.0.0.1",
        port: int = 0,
        mains_hz: Callable[[], int | None] = lambda: None,
    ) -> None:
        """The broker listens at `address` and `port`."""
        super().__init__(watch)
        self.exchange = HubConnection(PairedNodes(roster_path), address, port, mains_hz)
        self._joint: tuple[Watch, SeveralCameras, FloorTracker] | None = None
        self._rulings: queue.SimpleQueue[TrackerCommand] = queue.SimpleQueue()
        self._own_fault: str | None = None
        self._own_rate = self._told_s = 0.0
        self._mosaic: tuple[float, bytes | None] = (0.0, None)
        self._piecing = threading.Lock()
        self._thread = threading.Thread(target=self._run, name="hub", daemon=True)

    def __enter__(self) -> Self:
        self._thread.start()
        return super().__enter__()

    def __exit__(self, *_: object) -> None:
        super().__exit__()
        self.exchange.stirred.set()
        self._thread.join()

    def name_of(self, camera: str) -> str:
        member = self.exchange.roster.members.get(camera)
        return member.name if member else OWN_NAME if camera == OWN_CAMERA else "A camera that was removed"

    def rig_of(self, camera: str) -> Rig | None:
        heard = self.exchange.heard.get(camera)
        return heard.status.rig if heard else self.outlook.rig if camera == OWN_CAMERA else None

    def picture_from(self, camera: str, view: Subject, timeout_s: float = 10.0) -> bytes | None:
        if camera == OWN_CAMERA:
            return super().picture(view, timeout_s)
        return self.exchange.picture(camera, view, timeout_s) if self._is_heard(camera) else None

    def picture(self, view: Subject, timeout_s: float = 5.0) -> bytes | None:
        watch = self.outlook.watch
        if isinstance(view, CloseUp) and _is_joint(watch):
            camera = self._best_camera(view)
            return self.picture_from(camera, view, timeout_s) if camera else None
        if view is not PictureKind.FLOOR or not _is_joint(watch) or watch.calibration is None:
            return super().picture(view, timeout_s)
        with self._piecing, ThreadPoolExecutor(len(watch.calibration.cameras)) as pool:
            if time.monotonic() - self._mosaic[0] > _MOSAIC_KEEPS_S:
                jpegs = pool.map(
                    lambda camera: self.picture_from(camera, view, timeout_s), watch.calibration.cameras
                )
                made = mosaic(watch.calibration, list(jpegs))
                self._mosaic = time.monotonic(), made
            return self._mosaic[1]

    def record(self, folder: Path, seconds: float) -> None:
        if _is_joint(self.outlook.watch):
            raise InputError("A recording holds one camera's frames, and this hall has several.")
        super().record(folder, seconds)

    def posts(self) -> tuple[Post, ...]:
        """Every camera that is paired or surveyed. There are none if the server's own is the only one."""
        calibration = self.outlook.watch.calibration
        further = dict.fromkeys(
            [*self.exchange.roster.members, *(calibration.further if calibration else ())]
        )
        return tuple(map(self._post, (OWN_CAMERA, *further))) if further else ()

    def _best_camera(self, view: CloseUp) -> str | None:
        """Of the working cameras, the nearest that has the place in its picture, or else the nearest."""
        joint, now_s, place_in = self._joint, time.monotonic(), (view.x_in, view.y_in)

        def rank(remote: RemoteCamera) -> tuple[bool, float]:
            camera = remote.calibration.camera
            return not camera.sees(np.array(place_in)), math.dist(camera.position_in[:2], place_in)

        live = [each for each in joint[1].cameras.values() if each.is_live(now_s)] if joint else []
        return min(live, key=rank).name if live else None

    def _is_heard(self, node: str) -> bool:
        heard = self.exchange.heard.get(node)
        return (
            heard is not None
            and node in self.exchange.roster.members
            and time.monotonic() - heard.time_s < SILENT_S
        )

    def _post(self, camera: str) -> Post:
        exchange, joint = self.exchange, self._joint
        remote, heard = joint[1].cameras.get(camera) if joint else None, exchange.heard.get(camera)
        fault, rate = (
            (self._own_fault, self._own_rate)
            if joint
            else (self.outlook.fault, self.outlook.frames_per_second)
        )
        if camera != OWN_CAMERA and heard and self._is_heard(camera):
            fault, rate = heard.status.fault, heard.status.frames_per_second
        elif camera not in (OWN_CAMERA, *exchange.roster.members):
            fault = "It is no longer paired. Pair it again, or calibrate without it."
        elif camera != OWN_CAMERA:
            fault = (exchange.broker.trouble if exchange.broker else None) or _SILENT
        if remote and remote.is_live(time.monotonic()):
            fault = None
        elif remote and not fault:
            adrift = remote.latest and remote.latest.health.footing is Footing.LOST
            fault = _ADRIFT if adrift else "It is starting, or its sightings are coming too late."
        return Post(
            camera,
            self.name_of(camera),
            remote is not None,
            fault,
            0 if fault else round(rate),
            exchange.malformed[camera],
            exchange.late[camera],
        )

    def _order(self, order: Order) -> None:
        if isinstance(order, TrackerCommand) and _is_joint(self.outlook.watch):
            self._rulings.put(order)
        else:
            super()._order(order)

    def _pass_on(self, watch: Watch, bulletin: Bulletin, heard_s: float) -> None:
        if bulletin.sightings is None:
            super()._pass_on(watch, bulletin, heard_s)
        else:
            self._own_fault, self._own_rate = None, bulletin.frames_per_second
            self.exchange.post(OWN_CAMERA, watch, bulletin.sightings)

    def _fail(self, watch: Watch, fault: str) -> None:
        if _is_joint(watch):
            self._own_fault = fault
        else:
            super()._fail(watch, fault)

    def _run(self) -> None:
        try:
            while not self._closing:
                try:
                    self._step(self.outlook.watch)
                except Exception:
                    logging.getLogger(__name__).exception("The hub failed to take in its sightings.")
                time.sleep(_STEP_S)
                self.exchange.stirred.wait(_IDLE_S)
                self.exchange.stirred.clear()
        finally:
            self.exchange.close()

    def _step(self, watch: Watch) -> None:
        self.exchange.tend(watch)
        if not (_is_joint(watch) and watch.calibration and watch.fleet is not None):
            self._joint = None
        elif self._joint is None or self._joint[0] is not watch:
            self._joint = (
                watch,
                SeveralCameras(watch.calibration, watch.fleet, self._photograph),
                FloorTracker(watch.fleet),
            )
        if self._joint:
            self._track(*self._joint)
        if (posts := self.posts()) != self.outlook.posts:
            self._publish(watch, posts=posts)

    def _track(self, watch: Watch, source: SeveralCameras, tracker: FloorTracker) -> None:
        exchange = self.exchange
        while exchange.inbox:
            camera, orders, sightings, came_s = exchange.inbox.popleft()
            try:
                if (
                    orders is not watch
                    or camera not in source.cameras
                    or not source.hear(camera, sightings, came_s)
                ):
                    exchange.late[camera] += 1
            except ValueError:
                exchange.malformed[camera] += 1
        while not self._rulings.empty():
            if (ruling := self._rulings.get()).tag in tracker.fleet:
                ruling.apply(tracker)
        now_s = time.monotonic()
        source.look(now_s)
        report = replace(tracker.step(source, 0, now_s), masts_in=source.masts_in)
        heard = [each for each in source.cameras.values() if now_s - each.time_s < SILENT_S]
        if report.events or (heard and now_s - self._told_s >= _BULLETIN_S):
            rates = [post.frames_per_second for post in self.posts() if post.surveyed and not post.fault]
            self._told_s = now_s
            super()._pass_on(watch, Bulletin(report, min(rates, default=0), 0, None), now_s)
        elif not heard and self.outlook.fault is None and (self.outlook.report or self._own_fault):
            self._publish(watch, fault=_ALL_SILENT)

    def _photograph(self, remote: RemoteCamera, place_in: tuple[float, float]) -> Snapshot | None:
        crop = Crop(*window_px(remote.calibration.camera, place_in))
        try:
            jpeg = self.picture_from(remote.name, crop, _CLOSE_UP_S)
            return (
                Snapshot(
                    decode_picture(jpeg, "The close-up"), (crop.left, crop.top), remote.calibration.camera
                )
                if jpeg
                else None
            )
        except InputError:
            self.exchange.malformed[remote.name] += 1
            return None
