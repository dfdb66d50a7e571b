"""Plays the frames of a recording made from the referee's page, at the times they were taken."""

import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tabletop import InputError
from tabletop.files.text import read_small_file
from vision.cameras.camera import Camera, Frame
from vision.pictures import read_picture

FORMAT, VERSION = "foretop-recording", 1
HEADER_NAME, INDEX_NAME = "recording.json", "frames.jsonl"


def is_recording(folder: Path) -> bool:
    return (folder / HEADER_NAME).exists()


def frame_path(folder: Path, number: int) -> Path:
    return folder / "frames" / f"{number:06}.pgm"


def damaged(path: Path, place: str = "") -> InputError:
    return InputError(f"{path} is damaged{place}. Download the recording again, and unpack all of it.")


class RecordedFrames(Camera):
    """A camera that plays a recording. Raises `InputError` if that is damaged, or from a newer Foretop."""

    live = False

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.header = _header(folder / HEADER_NAME)
        self.index = _index(folder / INDEX_NAME)
        """A line for each frame."""
        self._closed = False

    def frames(self) -> Iterator[Frame]:
        if not self.index:
            raise InputError(f"{self.folder} ended before its first frame was saved. Make another recording.")
        for number, line in enumerate(self.index):
            if self._closed:
                return
            yield Frame(read_picture(frame_path(self.folder, number)), number, line["time_s"])

    def close(self) -> None:
        self._closed = True


def _header(path: Path) -> dict[str, Any]:
    data = read_small_file(path)
    try:
        header: dict[str, Any] = json.loads(data)
        known, newer = header["format"] == FORMAT, header["version"] > VERSION
    except (KeyError, RecursionError, TypeError, ValueError):
        raise damaged(path) from None
    if not known:
        raise damaged(path)
    if newer:
        raise InputError(f"{path} was written by a newer Foretop (format {header['version']}). Upgrade.")
    return header


def _index(path: Path) -> list[dict[str, Any]]:
    index: list[dict[str, Any]] = []
    # Whatever follows the last newline was cut short by a power cut or a full disk.
    for number, text in enumerate(read_small_file(path).split(b"\n")[:-1], 1):
        try:
            line = json.loads(text)
            in_order = (index[-1]["time_s"] if index else 0) <= line["time_s"] < math.inf
        except (KeyError, RecursionError, TypeError, ValueError):
            in_order = False
        if not in_order:
            raise damaged(path, f" at line {number}")
        index.append(line)
    return index
