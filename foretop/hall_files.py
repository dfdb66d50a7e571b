"""Reads the calibration and fleet that the server measures with, and again whenever they are saved."""

import contextlib
import os
import threading
from collections.abc import Callable, Collection, Iterator
from functools import partial
from pathlib import Path

from calibration import Calibration, read_calibration
from tabletop import Fleet, InputError, Units, read_fleet
from vision import Rangefinder
from vision.cameras import Camera
from vision.lookout import FloorWatcher, Watch


class HallFiles:
    def __init__(
        self,
        calibration_path: Path,
        fleet_path: Path,
        open_camera: Callable[..., Camera],
        *,
        camera: bool = True,
    ) -> None:
        """`open_camera` is given the calibration's `lens_position`. With no `camera`, none is wanted."""
        self._calibration_path, self._fleet_path = calibration_path, fleet_path
        self._open_camera, self._camera = open_camera, camera
        self._stamps_read = self._stamps()

    def changed(self) -> bool:
        return self._stamps() != self._stamps_read

    def read(self, required: Collection[Path] = ()) -> Watch:
        """Reads both files. A missing or faulty one becomes a step for the referee, or raises if required."""
        self._stamps_read = self._stamps()
        wanting: list[str] = []

        @contextlib.contextmanager
        def reading(path: Path, how_to_make: str) -> Iterator[None]:
            try:
                yield
            except InputError as error:
                if path in required:
                    raise
                wanting.append(str(error) if os.path.lexists(path) else how_to_make)

        calibration: Calibration | None = None
        fleet: Fleet | None = None
        with reading(self._calibration_path, "Lay out the anchors, and calibrate the hall."):
            if self._camera or os.path.lexists(self._calibration_path) or self._calibration_path in required:
                calibration = read_calibration(self._calibration_path)
        with reading(self._fleet_path, "List the ships in the fleet."):
            listed = read_fleet(self._fleet_path, calibration.units if calibration else Units.INCHES)
            if calibration:
                Rangefinder(calibration, listed)  # refuses a fleet that does not suit this floor
            fleet = listed
        lens_position = calibration.lens_position if calibration else None
        return Watch(
            partial(self._open_camera, lens_position=lens_position), calibration, fleet, tuple(wanting)
        )

    def follow(self, lookout: FloorWatcher, warn: Callable[[str], None], stopping: threading.Event) -> None:
        """Passes changes on to the lookout, and tells of each new trouble once."""
        told: tuple[str, ...] = ()
        while not stopping.is_set():
            if self.changed():
                lookout.assign(self.read())
            outlook = lookout.outlook
            troubles = (*outlook.watch.wanting, *filter(None, [outlook.fault]))
            for trouble in troubles:
                if trouble not in told:
                    warn(trouble)
            told = troubles
            stopping.wait(0.25)

    def _stamps(self) -> list[tuple[int, int] | None]:
        return [_stamp(path) for path in (self._calibration_path, self._fleet_path)]


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
