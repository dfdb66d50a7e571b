"""Reads a video file's packets, and checks that they are all there."""

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import cast

import av
import av.format
import av.logging
from av.stream import Disposition, Stream
from av.video.stream import VideoStream

from tabletop import InputError
from vision.cameras.picture_series import DEFAULT_FPS

# FFmpeg plays a text file as a film of a terminal.
_TEXT_CODECS = ("ansi", "bintext", "idf", "xbin")
_NO_TIMESTAMPS = cast(int, av.format.Flags.no_timestamps.value)
# A stated length is rounded, and may count the silence that pads the sound.
_LENGTH_SLACK_S = 0.1
# A whole MPEG-TS file is made of blocks of one of these sizes.
_TRANSPORT_BLOCK_BYTES = (188, 192, 204)
_AVI_CHUNK_HEADER_BYTES = 8
_JPEG_END = b"\xff\xd9"


def unplayable(path: Path) -> InputError:
    return InputError(f"{path} is not a video, or is damaged. Copy it again, or save it as an MP4.")


@contextmanager
def _logged_errors() -> Iterator[list[tuple[int, str, str]]]:
    """Collects FFmpeg's errors. A demuxer that skips damage says so nowhere but in the log."""
    level = av.logging.get_level()
    av.logging.set_level(av.logging.ERROR)
    av.logging.set_skip_repeated(False)
    try:
        with av.logging.Capture() as errors:
            yield errors
    finally:
        av.logging.set_level(level)


class Container:
    """An open file and its one stream of moving pictures. Raises `InputError` if it has none."""

    def __init__(self, path: Path) -> None:
        # A playlist that poses as a video must not reach the network. A stream's own rate overrules ours.
        options = {"protocol_whitelist": "file", "fflags": "+genpts", "framerate": str(DEFAULT_FPS)}
        try:
            with _logged_errors() as errors:
                # Absolute, so that FFmpeg never takes the start of a name for a protocol.
                self._file = av.open(
                    str(path.absolute()), container_options=options, metadata_errors="replace"
                )
        except av.FFmpegError:
            raise unplayable(path) from None
        try:
            self.stream = self._moving_pictures(path)
        except InputError:
            self.close()
            raise
        self._format = self._file.format.name
        self.raw = bool(self._file.format.flags & _NO_TIMESTAMPS) or "_pipe" in self._format
        """Whether it is a bare stream, which stamps no frame with a time."""
        self.stamps_in_decoding_order = self.raw or self._format in ("avi", "asf")
        own_rate = self.stream.codec_context.framerate if self.raw else self.stream.average_rate
        self.untimed = self.raw and not own_rate
        self.period_s = 1 / Fraction(own_rate or self.stream.guessed_rate or DEFAULT_FPS)
        """The usual time between frames."""
        self.damaged = any(source == self._format for _, source, _ in errors)
        """Whether the demuxer has met damage, and so may have passed over whole packets."""
        self._broke_off = False
        self._picture_end_s = self._end_s = Fraction(0)

    def _moving_pictures(self, path: Path) -> VideoStream:
        stills = Disposition.attached_pic | Disposition.timed_thumbnails
        streams = [stream for stream in self._file.streams.video if not stream.disposition & stills]
        if not streams:
            if self._file.streams.audio:
                raise InputError(f"{path} holds sound but no video. Name a video.")
            raise unplayable(path)
        stream = max(streams, key=lambda stream: bool(stream.disposition & Disposition.default))
        if stream.codec_context is None:
            raise InputError(f"{path} is in a video format that cannot be decoded. Save it as an H.264 MP4.")
        if stream.codec_context.name in _TEXT_CODECS:
            raise unplayable(path)
        return stream

    def packets(self) -> Iterator[tuple["av.Packet[VideoStream]", Fraction]]:
        """Gives the picture's packets in decoding order, each with its time in seconds."""
        # The sound is read too, because the length that a file states is its longest stream's.
        packets = self._file.demux()
        next_s = Fraction(0)
        # FFmpeg stamps an AVI's packets by counting them, which goes wrong once it has passed over one.
        entries = self.stream.index_entries if self._format == "avi" else ()
        indexed = {entry.pos + _AVI_CHUNK_HEADER_BYTES: entry.timestamp for entry in entries}
        while True:
            try:
                with _logged_errors() as errors:
                    packet = next(packets, None)
            except av.FFmpegError:
                self._broke_off = True
                return
            self.damaged |= any(source == self._format for _, source, _ in errors)
            if packet is None:
                return
            if not packet.size:
                continue
            is_picture = packet.stream_index == self.stream.index
            stamp = packet.dts if self.stamps_in_decoding_order else packet.pts
            if packet.pos in indexed:
                self.damaged |= stamp != indexed[packet.pos]
                stamp = indexed[packet.pos]
            stamp_s = next_s if self.raw or stamp is None else stamp * packet.time_base
            end_s = stamp_s + ((packet.duration or 0) * packet.time_base or self.period_s * is_picture)
            self._end_s = max(self._end_s, end_s)
            if is_picture:
                next_s, self._picture_end_s = end_s, max(self._picture_end_s, end_s)
                self.damaged |= packet.is_corrupt
                self._broke_off = packet.is_corrupt or self._is_unfinished_jpeg(packet)
                yield packet, stamp_s  # type: ignore[misc]

    def _is_unfinished_jpeg(self, packet: "av.Packet[Stream]") -> bool:
        """The decoder may fill in a JPEG's missing end without complaint."""
        return self.raw and self.stream.codec_context.name == "mjpeg" and _JPEG_END not in bytes(packet)

    @property
    def states_its_length(self) -> bool:
        return bool(self.stream.frames or (self.stream.duration is None and self._file.duration))

    def is_cut_short(self) -> bool:
        """Says whether the file lacks an end that it promises. Ask once every packet has been read."""
        size = self._file.size
        if self._broke_off or (
            size and any(entry.pos + entry.size > size for entry in self.stream.index_entries)
        ):
            return True
        slack_s = self.period_s / 2 if self.damaged else max(1.5 * self.period_s, _LENGTH_SLACK_S)
        if self._format == "avi" and self.stream.time_base:
            # An AVI's index is at its end, but its header counts the ticks of its clock.
            return self._picture_end_s < self.stream.frames * self.stream.time_base - slack_s
        if self._format == "mpegts" and size:
            return all(size % block for block in _TRANSPORT_BLOCK_BYTES)
        # Matroska and FLV state only the whole file's length. A mere estimate would be the stream's too.
        if self._file.duration and (self.stream.duration is None or self.damaged):
            return self._end_s < Fraction(self._file.duration, av.time_base) - slack_s
        return False

    def close(self) -> None:
        self._file.close()
