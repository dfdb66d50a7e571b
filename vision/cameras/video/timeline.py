"""Works out where each decoded picture belongs in a film, counting those that were lost."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import av
from av.video.frame import PictureType, VideoFrame
from av.video.stream import VideoStream

from vision.cameras.video.container import Container

# A spoilt stamp may lie years ahead, so no more frames than this are counted into one gap.
_LONGEST_GAP = 100_000


@dataclass(frozen=True)
class Slot:
    """One frame's place in a film."""

    time_s: Fraction
    """From the first frame."""
    picture: VideoFrame | None
    """`None` if it was lost."""


class Timeline:
    """Decodes a film. A decoder may drop a picture without a word, so each packet is ticked off."""

    def __init__(self, container: Container) -> None:
        self._container = container
        self._waiting: dict[int, Fraction] = {}
        """The stamps of packets that have yet to give a picture, by their place in the file."""
        self._last_stamp_s: Fraction | None = None
        self._time_s = Fraction(0)
        self._latest = 0
        self._failed = False
        """Whether a packet has failed to decode since nothing was last waiting."""
        self.ends_broken = False
        """Whether the latest packet was spoilt. With B-frames, it need not be the last to be shown."""

    def slots(self) -> Iterator[Slot]:
        """Gives every frame's slot, in the order of showing."""
        # With more threads, FFmpeg does not flag every picture that it has patched up.
        self._container.stream.codec_context.thread_count = 1
        for index, (packet, stamp_s) in enumerate(self._container.packets()):
            # What an edit list trims off is decoded for the sake of later frames, but never shown.
            if not packet.is_discard:
                self._waiting[index] = stamp_s
            # The decoder copies this to the packet's picture, however it reorders them.
            packet.pts = self._latest = index
            self.ends_broken = False
            yield from self._decode(packet)
        yield from self._decode(None)
        for stamp_s in sorted(self._waiting.values()):
            if self._failed or not self._follows_closely(stamp_s, 0.75):
                yield self._slot(stamp_s, None)

    def _decode(self, packet: "av.Packet[VideoStream] | None") -> Iterator[Slot]:
        try:
            pictures = self._container.stream.decode(packet)
        except av.FFmpegError:
            self._failed = self.ends_broken = True
            return
        for picture in pictures:
            self.ends_broken |= picture.is_corrupt and picture.pts == self._latest
            # After damage, a decoder may let out a stale picture that has already been counted as lost.
            if picture.pts is not None and picture.pts in self._waiting:
                yield from self._place(picture, picture.pts)

    def _place(self, picture: VideoFrame, index: int) -> Iterator[Slot]:
        """Gives the slots of any frames lost before a picture, and then its own."""
        lost = self._overtaken(picture, index)
        if self._container.stamps_in_decoding_order:
            # Such stamps say when frames are due, but not which is due first.
            order = dict.fromkeys([*lost, index, *self._waiting])
            self._waiting = dict(zip(order, sorted(self._waiting.values()), strict=True))
        stamp_s = self._waiting.pop(index)
        lost_s = sorted(self._waiting.pop(other) for other in lost)
        if self._container.damaged and self._last_stamp_s is not None:
            # Packets that the demuxer passed over leave nothing but a gap.
            period_s = self._container.period_s
            steps = min(round((stamp_s - self._last_stamp_s) / period_s), _LONGEST_GAP)
            if steps - 1 > len(lost_s):
                lost_s = [self._last_stamp_s + step * period_s for step in range(1, steps)]
        # A second field or a hidden reference gives no picture of its own, but leaves no gap either.
        if self._failed or not self._follows_closely(stamp_s, 1.5):
            for other_s in lost_s:
                yield self._slot(other_s, None)
        self._failed &= bool(self._waiting)
        yield self._slot(stamp_s, None if picture.is_corrupt else picture)

    def _overtaken(self, picture: VideoFrame, index: int) -> list[int]:
        """Lists the waiting packets whose pictures would have come out before this one."""
        if self._container.stamps_in_decoding_order:
            # Only a B-frame is shown ahead of frames that were decoded before it.
            return [other for other in self._waiting if other < index and picture.pict_type != PictureType.B]
        last_s, stamp_s = self._last_stamp_s, self._waiting[index]
        return [
            other
            for other, other_s in self._waiting.items()
            if (other_s < stamp_s and (last_s is None or last_s <= other_s))
            or (other < index and picture.key_frame)
        ]

    def _follows_closely(self, stamp_s: Fraction, periods: float) -> bool:
        last_s = self._last_stamp_s
        return last_s is not None and stamp_s - last_s < periods * self._container.period_s

    def _slot(self, stamp_s: Fraction, picture: VideoFrame | None) -> Slot:
        if self._last_stamp_s is not None:
            # The clock starts again where two recordings were joined end to end.
            step_s = stamp_s - self._last_stamp_s
            self._time_s += step_s if step_s > 0 else self._container.period_s
        self._last_stamp_s = stamp_s
        return Slot(self._time_s, picture)
