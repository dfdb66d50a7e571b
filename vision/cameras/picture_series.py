"""Plays a series of pictures as frames. Every frame is given, as fast as it is asked for."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from tabletop import InputError
from vision.cameras.camera import Camera, Frame
from vision.pictures import PICTURE_SUFFIXES, read_picture

DEFAULT_FPS = 10.0


def pictures_in(folder: Path) -> list[Path]:
    """Lists a folder's pictures in name order, with `frame-9` before `frame-10`, and no hidden files."""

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
    """A camera that plays picture files of one size. A bad one raises `InputError` in its turn."""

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
