"""Small videos, made and spoilt to order."""

from fractions import Fraction

import av
import numpy as np

FRAMES = 30
RATE = 12
# Fixed B-frames, so that the order of decoding is never the order of showing.
H264 = {"x264-params": "bframes=2:b-adapt=0:keyint=10:scenecut=0:qp=10"}
CODECS = {
    "libx264": ("yuv420p", H264),
    "libx265": ("yuv420p", {"x265-params": "log-level=none:keyint=10:info=0:qp=10:pools=none"}),
    "mjpeg": ("yuvj420p", {}),
    "mpeg4": ("yuv420p", {"bf": "2", "qmax": "3"}),
}


def numbered(count=FRAMES, shape=(48, 64)):
    """Noisy pictures whose brightness gives their number."""
    noise = np.random.default_rng(1).integers(0, 21, (count, *shape), np.uint8)
    return [picture + 7 * number for number, picture in enumerate(noise)]


def number_of(pixels):
    return round((pixels.mean() - 10) / 7)


def add_sound(file, seconds):
    """Adds a stream, and gives its packets of silence."""
    stream = file.add_stream("mp2" if file.format.name in ("avi", "mp2") else "aac", 48000, layout="mono")
    silence = av.AudioFrame.from_ndarray(np.zeros((1, 48000 * seconds), np.float32), "fltp", "mono")
    silence.sample_rate, silence.pts = 48000, 0
    return [*stream.encode(silence), *stream.encode()]


def write_film(path, codec="libx264", pictures=None, *, ticks=None, sound_s=0, prepare=None, muxer=None):
    """`ticks` are the frames' times in twelfths of a second. `prepare` may alter the stream."""
    pictures = numbered() if pictures is None else pictures
    pixel_format, options = CODECS.get(codec, ("yuv420p", {}))
    # With its index in front, an MP4 can still be opened when its end is gone.
    muxer = muxer or ({"movflags": "faststart"} if path.suffix == ".mp4" else {})
    with av.open(str(path), "w", options=muxer) as file:
        stream = file.add_stream(codec, RATE, options=dict(options))
        stream.height, stream.width = pictures[0].shape
        stream.pix_fmt = pixel_format
        if prepare:
            prepare(stream)
        sound = add_sound(file, sound_s) if sound_s else []
        for tick, picture in zip(ticks or range(len(pictures)), pictures, strict=True):
            frame = av.VideoFrame.from_ndarray(np.dstack([picture] * 3), "rgb24").reformat(
                format=stream.pix_fmt, dst_color_range=stream.color_range
            )
            frame.pts, frame.time_base = tick, Fraction(1, RATE)
            file.mux(stream.encode(frame))
        file.mux([*stream.encode(), *sound])
    return path


def spans(path):
    """Where each frame's packet starts and ends, in order of showing if the file tells it."""
    with av.open(str(path)) as file:
        packets = [packet for packet in file.demux(video=0) if packet.size]
        packets.sort(key=lambda packet: packet.pts or 0)
        return [(packet.pos, packet.pos + packet.size) for packet in packets]


def wipe(path, start, end):
    data = path.read_bytes()
    path.write_bytes(data[:start] + bytes(end - start) + data[end:])


def cut(path, size):
    path.write_bytes(path.read_bytes()[:size])
