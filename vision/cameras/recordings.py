"""Videos and series of pictures. Every frame is given, as fast as it is asked for."""

import itertools
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2

from tabletop import InputError
from vision.cameras.camera import Camera, Frame
from vision.cameras.captures import grey, open_capture
from vision.pictures import PICTURE_SUFFIXES, check_pixels, read_picture

DEFAULT_FPS = 10.0


def pictures_in(folder: Path) -> list[Path]:
    """A folder's pictures in name order, with `frame-9` before `frame-10`. Hidden files are left out."""

    def order(path: Path) -> tuple[list[str | int], str]:
        parts = re.split(r"([0-9]+)", path.stem.casefold())
        return [int(part) if index % 2 else part for index, part in enumerate(parts)], path.name

    paths = [
        path
        for path in folder.iterdir()
        if path.suffix.lower() in PICTURE_SUFFIXES and not path.name.startswith(".") and not path.is_dir()
    ]
    if not paths:
        raise InputError(f"{folder} holds no pictures. Name a folder of JPEG, PNG or PGM files.")
    return sorted(paths, key=order)


class PictureSeries(Camera):
    """Picture files of one size. A bad one raises `InputError` in its turn."""

    live = False

    def __init__(self, paths: Sequence[Path], fps: float | None = None) -> None:
        self._paths = paths
        self._fps = fps or DEFAULT_FPS

    def frames(self) -> Iterator[Frame]:
        shape = None
        for number, path in enumerate(self._paths):
            pixels = read_picture(path)
            shape = shape or pixels.shape
            if pixels.shape != shape:
                raise InputError(
                    f"{path} is {pixels.shape[1]} × {pixels.shape[0]} pixels, but the pictures before it are "
                    f"{shape[1]} × {shape[0]}. Keep only one camera's pictures in the folder."
                )
            yield Frame(pixels, number, number / self._fps)

    def close(self) -> None:
        self._paths = ()


class VideoFile(Camera):
    """A video, timed by `fps` if that is given and otherwise by its own timestamps."""

    live = False

    def __init__(self, path: Path, fps: float | None = None) -> None:
        self._path = path
        self._fps = fps
        self._closed = False
        # FFmpeg would not say that a file is forbidden, only that it failed.
        path.open("rb").close()
        self._capture = self._open()

    def _open(self) -> cv2.VideoCapture:
        # Absolute, so that FFmpeg never takes the start of a name for a protocol.
        capture = open_capture(str(self._path.absolute()), cv2.CAP_FFMPEG)
        # FFmpeg plays any text file as a film of a terminal.
        is_text = capture.get(cv2.CAP_PROP_FOURCC) == int.from_bytes(b"ansi", "little")
        if not capture.isOpened() or is_text:
            raise self._unplayable()
        width, height = capture.get(cv2.CAP_PROP_FRAME_WIDTH), capture.get(cv2.CAP_PROP_FRAME_HEIGHT)
        check_pixels(int(width), int(height), self._path)
        return capture

    def _unplayable(self) -> InputError:
        return InputError(f"{self._path} is not a video, or is damaged. Copy it again, or save it as an MP4.")

    def frames(self) -> Iterator[Frame]:
        if self._closed:
            return
        if self._capture.get(cv2.CAP_PROP_POS_FRAMES):
            self._capture.release()
            self._capture = self._open()
        capture = self._capture
        own_fps = rate if (rate := capture.get(cv2.CAP_PROP_FPS)) > 0 else DEFAULT_FPS
        promised = capture.get(cv2.CAP_PROP_FRAME_COUNT)
        start_s = time_s = 0.0
        for number in itertools.count():
            read, pixels = capture.read()
            if not read:
                break
            stamp_s = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            if number:
                time_s = stamp_s - start_s if stamp_s - start_s > time_s else time_s + 1 / own_fps
            else:
                start_s = stamp_s
            yield Frame(grey(pixels), number, number / self._fps if self._fps else time_s)
        if not capture.isOpened():
            return
        if not number:
            raise self._unplayable()
        # Some containers only estimate their count, so both the count and the time must fall well short.
        if max(number, time_s * own_fps + 1) < 0.9 * promised - 2:
            raise InputError(
                f"{self._path} is truncated: it ends after {number} of {promised:.0f} frames. Copy it again."
            )

    def close(self) -> None:
        self._closed = True
        self._capture.release()
