"""Starts, lists, zips and deletes the recordings in the data folder."""

import contextlib
import itertools
import shutil
import time
from collections.abc import Iterator
from pathlib import Path

from zipstream import ZipStream

from server.web.models import ApiModel
from tabletop import InputError
from tabletop.files.saving import has_room, with_utf8_names
from vision.lookout import FloorWatcher
from vision.lookout.recorder import SPARE_BYTES
from vision.recording import Recording

_LEAST_FRAMES = 30


class RecordingJson(ApiModel):
    name: str
    duration_s: float
    frames: int
    skipped: int
    """Frames that the tracker saw, and the disk had no time for."""
    calls: int
    size_bytes: int
    trouble: str | None = None


class Recordings(ApiModel):
    recordings: list[RecordingJson]
    """The finished recordings, newest first."""
    free_bytes: int


class RecordingsFolder:
    """The folder of recordings. An unknown name raises `KeyError`, and one under way `InputError`."""

    def __init__(self, folder: Path, lookout: FloorWatcher) -> None:
        self._folder, self._lookout = folder, lookout

    def start(self, seconds: float) -> None:
        """Starts a recording. Raises `InputError` if the disk is short, or the lookout cannot record."""
        calibration = self._lookout.outlook.watch.calibration
        width, height = calibration.camera.size_px if calibration else (0, 0)
        least_bytes = _LEAST_FRAMES * width * height
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{self._folder} cannot be made ({error.strerror}). Check the disk.") from None
        if not has_room(self._folder, SPARE_BYTES + least_bytes):
            raise InputError(
                f"The disk has {self._free_bytes() / 1e6:.0f} MB free, and a recording needs at least "
                f"{(SPARE_BYTES + least_bytes) / 1e6:.0f} MB. Delete old recordings, or free some space."
            )
        # A Pi has no clock of its own, so the same second can come round twice.
        stamp = time.strftime("%Y-%m-%d-%H%M%S")
        names = itertools.chain([stamp], (f"{stamp}-{count}" for count in itertools.count(2)))
        taken = self._folders()
        self._lookout.record(self._folder / next(name for name in names if name not in taken), seconds)

    def view(self) -> Recordings:
        listed = []
        for name in sorted(self._folders(), reverse=True):
            # It may be recording, or have been deleted from another phone.
            with contextlib.suppress(InputError, KeyError, OSError):
                listed.append(_describe(self._finished(name)))
        return Recordings(recordings=listed, free_bytes=self._free_bytes())

    def delete(self, name: str) -> None:
        folder = self._finished(name)
        try:
            shutil.rmtree(folder)
        except OSError as error:
            raise InputError(
                f"{folder} cannot be deleted ({error.strerror}). Check its permissions."
            ) from None

    def archive(self, name: str) -> Iterator[bytes]:
        """Returns a recording as a ZIP file, which is made as it is sent."""
        chunks: Iterator[bytes] = iter(ZipStream.from_path(self._finished(name)))
        return chunks

    def _folders(self) -> dict[str, Path]:
        return {path.name: path for path in with_utf8_names(self._folder.glob("*")) if path.is_dir()}

    def _finished(self, name: str) -> Path:
        progress = self._lookout.outlook.recording
        if progress and progress.running and progress.name == name:
            raise InputError("That recording is still under way. Stop it first.")
        return self._folders()[name]

    def _free_bytes(self) -> int:
        return shutil.disk_usage(next(p for p in (self._folder, *self._folder.parents) if p.exists())).free


def _describe(folder: Path) -> RecordingJson:
    size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    try:
        recording = Recording(folder)
    except InputError as error:
        return RecordingJson(
            name=folder.name, duration_s=0, frames=0, skipped=0, calls=0, size_bytes=size, trouble=str(error)
        )
    return RecordingJson(
        name=folder.name,
        duration_s=round(recording.duration_s, 1),
        frames=len(recording.camera.index),
        skipped=recording.skipped,
        calls=len(recording.live_calls),
        size_bytes=size,
    )
