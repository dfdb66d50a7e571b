"""Plays a video file as a source of frames."""

import logging
from collections.abc import Iterator
from pathlib import Path

from tabletop import InputError
from vision.cameras.camera import Camera, Frame
from vision.cameras.picture_series import DEFAULT_FPS
from vision.cameras.video.container import Container, unplayable
from vision.cameras.video.display import Display
from vision.cameras.video.timeline import Timeline
from vision.pictures import check_pixels

_log = logging.getLogger(__name__)


class VideoFile(Camera):
    """Plays a video as a player shows it, timed by `fps` if that is given and otherwise by its own stamps.

    Spoilt frames keep their numbers and times, but are left out and logged as a warning. A film that is cut
    short raises `InputError` after its last good frame.
    """

    live = False

    def __init__(self, path: Path, fps: float | None = None) -> None:
        self._path = path
        self._fps = fps
        self._played = self._closed = False
        # FFmpeg's own error would not tell a forbidden file from a damaged one.
        path.open("rb").close()
        self._container = Container(path)
        decoder = self._container.stream.codec_context
        try:
            # A film whose start is spoilt may not know its size yet.
            check_pixels(decoder.width or 1, decoder.height or 1, path)
        except InputError:
            self.close()
            raise

    def frames(self) -> Iterator[Frame]:
        if self._closed:
            return
        if self._played:
            self._container.close()
            self._container = Container(self._path)
        self._played = True
        container, timeline, display = self._container, Timeline(self._container), None
        lost: list[tuple[int, float]] = []
        for number, slot in enumerate(timeline.slots()):
            time_s = number / self._fps if self._fps else float(slot.time_s)
            if (picture := slot.picture) is None:
                lost.append((number, time_s))
                continue
            if display is None:
                display = Display(picture, container.stream.sample_aspect_ratio, self._path)
                self._warn_if_untimed()
            self._warn_of(lost)
            lost.clear()
            if (picture.width, picture.height) != display.stored_size:
                width, height = display.stored_size
                raise InputError(
                    f"{self._path} changes from {width} × {height} to {picture.width} × {picture.height} "
                    f"pixels at frame {number} ({time_s:.1f} s). Cut it in two there."
                )
            yield Frame(display.pixels(picture), number, time_s)
            if self._closed:
                return
        if display is None:
            raise unplayable(self._path)
        # Where no length is stated, a broken last frame is the only sign of a cut.
        if container.is_cut_short() or (timeline.ends_broken and not container.states_its_length):
            end_s = lost[0][1] if lost else time_s
            raise InputError(f"{self._path} is truncated: it breaks off at {end_s:.1f} s. Copy it again.")
        self._warn_of(lost)

    def _warn_if_untimed(self) -> None:
        if self._container.untimed and not self._fps:
            _log.warning(
                "%s states no frame rate, so %g frames a second is assumed. Give the true rate with --fps.",
                self._path,
                DEFAULT_FPS,
            )

    def _warn_of(self, lost: list[tuple[int, float]]) -> None:
        if not lost:
            return
        (first, first_s), (last, last_s) = lost[0], lost[-1]
        which = (
            f"frame {first} ({first_s:.1f} s) is"
            if first == last
            else f"frames {first} to {last} ({first_s:.1f} to {last_s:.1f} s) are"
        )
        _log.warning("%s is damaged: %s lost. Check any move made about then.", self._path, which)

    def close(self) -> None:
        self._closed = True
        self._container.close()
